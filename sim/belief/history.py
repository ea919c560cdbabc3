"""What one player has seen of a deal so far: for Python, and for kernels."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Annotated, Any, NamedTuple

import numpy as np

from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.hand.bag import StoredBag, bag_of
from dragulji.sim.machine.records import Array, Record, new_array
from dragulji.sim.observation.history import MAX_TURNS


class ObservedTurn(NamedTuple):
    """Whose turn it was follows from those before. Only the last may lack its discard."""

    action: int  # PASS, DROP, STOCK or PILE
    drawn: int = NO_CARD  # where it was seen
    discard: int = NO_CARD
    first_gem: int = NO_CARD  # shown on leaving
    second_gem: int = NO_CARD


ACTION, DRAWN, THROWN, FIRST_GEM, SECOND_GEM = range(len(ObservedTurn._fields))


class ObservedHistory(NamedTuple):
    """It ends where the player who saw it, the hero, is to move."""

    open_card: int
    hand: tuple[int, ...]  # the hero's now
    turns: Sequence[ObservedTurn]
    buried: tuple[int, ...] = ()  # said to be in the pile, though no turn put them there
    # Its turns were invented to fit a description. A discard like a card that was taken is then
    # its hidden twin.
    is_made_up: bool = False


class ObservedHistoryRecord(Record):
    open_card: int
    hand: StoredBag
    buried: StoredBag
    is_made_up: int
    length: int
    turns: Annotated[Array, np.int8, MAX_TURNS, len(ObservedTurn._fields)]


def history_records(pasts: Sequence[ObservedHistory]) -> Any:
    records = new_array(ObservedHistoryRecord, len(pasts))
    # Whole columns, since setting one record's fields takes longer than sampling its hands.
    bag, width = cache(bag_of), len(ObservedTurn._fields)
    records.open_card = [past.open_card for past in pasts]
    records.is_made_up = [past.is_made_up for past in pasts]
    records.length = [len(past.turns) for past in pasts]
    records.hand = [bag(past.hand) for past in pasts]
    records.buried = [bag(past.buried) for past in pasts]
    turns = chain.from_iterable(past.turns for past in pasts)
    numbers = np.fromiter(chain.from_iterable(turns), np.int8)
    records.turns[np.arange(MAX_TURNS) < records.length[:, None]] = numbers.reshape(-1, width)
    return records
