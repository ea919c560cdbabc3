"""The public history of a deal: all that everyone at the table has seen happen."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.base.rules import MAX_ROUNDS
from dragulji.sim.hand.bag import StoredBag
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.records import Array, Record, dtype_of

MAX_TURNS = MAX_PLAYERS * MAX_ROUNDS
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]


class PublicTurn(Record):
    round: Int16
    reshuffles: Int16  # so far, with any that this turn's draw caused
    seat: Int8
    action: Int8  # PASS, DROP, STOCK or PILE
    offered: Int8  # the top of the pile, which was taken or declined; or NO_CARD
    discard: Int8  # NO_CARD for one who left, or has yet to discard


class SeatHistory(Record):
    """One player's turns, summed up."""

    status: int
    shown: StoredBag  # cards taken from the pile and still held; after leaving, the gems kept
    pickups: int
    pile_streak: int  # pile draws since the last stock draw, in finished turns
    # Masks of cards.
    took: int
    declined: int
    threw: int


class History(Record):
    reshuffles: int
    seats: Annotated[Array, SeatHistory, MAX_PLAYERS]
    length: int
    turns: Annotated[Array, PublicTurn, MAX_TURNS]  # last, so that copies can stop at `length`


TURN_BYTES = dtype_of(PublicTurn).itemsize


@inline
def unused_bytes(length: int) -> int:
    """At the end of any record that ends in a history of this length."""
    return TURN_BYTES * (MAX_TURNS - length)
