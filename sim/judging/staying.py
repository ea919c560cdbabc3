"""Discarding without going out, which a job's branch cannot be told to do."""

from dragulji.sim.base.actions import DISCARD
from dragulji.sim.game.step import apply
from dragulji.sim.machine.jit import kernel
from dragulji.sim.machine.records import Array
from dragulji.sim.seen.move import card_move


@kernel
def discard_and_stay(games: Array, card: int) -> None:
    for index in range(len(games)):
        apply(games[index], card_move(DISCARD, card))
