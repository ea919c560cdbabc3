"""A move, as a player hands it to the game."""

from typing import NamedTuple

from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.machine.jit import inline

UNKNOWN_DISTANCE = -1


class Move(NamedTuple):
    action: int
    card: int  # for DISCARD and GO_OUT
    distance: int  # that a discard or the pile leaves. A bot that knows it saves the game a search


@inline
def plain_move(action: int) -> Move:
    return Move(action, NO_CARD, UNKNOWN_DISTANCE)


@inline
def card_move(action: int, card: int) -> Move:
    return Move(action, card, UNKNOWN_DISTANCE)
