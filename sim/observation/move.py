"""A move, as a player hands it to the game."""

from typing import NamedTuple

from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.machine.jit import inline

UNKNOWN_DISTANCE = -1


class EncodedMove(NamedTuple):
    action: int
    card: int  # for DISCARD and GO_OUT
    distance: int  # that a discard or the pile leaves. A bot that knows it saves the game a search


@inline
def plain_move(action: int) -> EncodedMove:
    return EncodedMove(action, NO_CARD, UNKNOWN_DISTANCE)


@inline
def card_move(action: int, card: int) -> EncodedMove:
    return EncodedMove(action, card, UNKNOWN_DISTANCE)
