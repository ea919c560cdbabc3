"""Where a job's branches part, and what is known there: for Python, and for kernels."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.actions import NOBODY
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.hand.bag import StoredBag, bag_of, store
from dragulji.sim.machine.records import Array, Record

ANY_COUNT = -1


@dataclass(frozen=True)
class Start:
    """Up to here, the first branch's policies play. Seats count from 0."""

    round: int = 0  # 0 is before the first move
    hero: int | None = None  # None gives each seat its turn, by deal number
    open_card: int = NO_CARD
    # With `conditioned`, the others' hands are sampled to fit this count (None: any count).
    conditioned: bool = False
    passed: int | None = None
    # These are for round 1, and need `hero`, `open_card` and `conditioned`.
    hand: tuple[int, ...] = ()  # made up to 16 at random; a seventeenth is the one just drawn
    buried: tuple[int, ...] = ()  # out of reach until a reshuffle
    max_attempts: int = 1  # for each deal; if none succeeds, its fields are all zero
    # Among many starts, those with the same `first_deal` meet the same luck. None: its own deals.
    first_deal: int | None = None
    # For each of two branches, the mask of the cards that the hero's coming discard may not be.
    barred: tuple[int, int] = (0, 0)
    watched: int = 0  # the mask of the cards whose unseen copies are counted, as `outs_left`
    without: int = 0  # the mask of the cards that the hero is not dealt; it needs attempts


class GameSource(ABC):
    """Starts that are whole games, each played on with new luck. The hero is the seat to move."""

    @abstractmethod
    def games(self, job: Any, first: int, count: int, stop: NDArray[np.uint8] | None) -> Array:
        """A `Game` record for each of these deals."""


class StartRecord(Record):
    open_card: int  # NO_CARD deals one
    hero: int  # whose turn it is; NOBODY takes each seat in turn
    at_round: int
    conditioned: int  # whether `passed` is given
    passed: int  # ANY_COUNT picks a count at random for each deal
    hand: StoredBag  # what is known of the hero's
    drawn: int  # the hero's seventeenth card, or NO_CARD
    buried: StoredBag
    placed: StoredBag  # every card named above
    barred: Annotated[Array, np.int64, 2]
    watched: int
    without: int
    max_attempts: int
    deal_shift: int  # from a job's number for a deal to the number that fixes its luck


def fill_start(record: StartRecord, start: Start, own_first_deal: int) -> None:
    record.open_card, record.at_round = start.open_card, start.round
    record.hero = NOBODY if start.hero is None else start.hero
    record.conditioned, record.max_attempts = start.conditioned, start.max_attempts
    record.passed = ANY_COUNT if start.passed is None else start.passed
    record.drawn = start.hand[HAND_SIZE] if len(start.hand) > HAND_SIZE else NO_CARD
    record.deal_shift = 0 if start.first_deal is None else start.first_deal - own_first_deal
    record.barred[:], record.watched, record.without = start.barred, start.watched, start.without
    store(record.hand, bag_of(start.hand[:HAND_SIZE]))
    store(record.buried, bag_of(start.buried))
    placed = (*start.hand, *start.buried, start.open_card)
    store(record.placed, bag_of(card for card in placed if card != NO_CARD))
