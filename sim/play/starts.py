"""Where a job's branches part, and what is known there: for Python, and for kernels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from dragulji.sim.base.actions import NOBODY
from dragulji.sim.base.cards import HAND_SIZE, MAX_PLAYERS, NO_CARD
from dragulji.sim.hand.bag import StoredBag, bag_of, store
from dragulji.sim.machine.records import Array, Record

ANY_COUNT = -1


@dataclass(frozen=True)
class Start:
    """Up to here, the first branch's policies play. Seats count from 0."""

    round: int = 0  # 0 is before the first move
    hero: int | None = None  # None gives each seat its turn, by deal number
    open_card: int = NO_CARD
    # With `conditioned`, the others' hands are sampled to fit these counts (None: any count).
    conditioned: bool = False
    passed: int | None = None
    dropped: int | None = None
    # These need `hero`, `open_card` and `conditioned`.
    hand: tuple[int, ...] = ()  # a seventeenth card is the one just drawn
    pile_top: int = NO_CARD
    buried: tuple[int, ...] = ()
    taken: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    shown: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    max_attempts: int = 1  # for each deal; if none succeeds, its fields are all zero
    # Among many starts, those with the same `first_deal` meet the same luck. None: its own deals.
    first_deal: int | None = None


class StartRecord(Record):
    open_card: int  # NO_CARD deals one
    hero: int  # whose turn it is; NOBODY takes each seat in turn
    at_round: int
    conditioned: int  # whether the two counts below are given
    passed: int  # ANY_COUNT picks a count at random for each deal
    dropped: int  # ANY_COUNT accepts any
    hand_known: int
    drawn: int  # the hero's seventeenth card, or NO_CARD
    pile_top: int  # NO_CARD leaves it to the history
    buried: StoredBag  # cards seen going onto the pile
    known: Annotated[Array, StoredBag, MAX_PLAYERS]  # the hero's hand; others' pile draws or gems
    showing: int  # mask of the seats whose known cards are the gems kept on folding
    placed: StoredBag  # every card named above
    max_attempts: int
    deal_shift: int  # from a job's number for a deal to the number that fixes its luck


def fill_start(record: StartRecord, start: Start, own_first_deal: int) -> None:
    record.open_card, record.at_round = start.open_card, start.round
    record.hero = NOBODY if start.hero is None else start.hero
    record.conditioned, record.hand_known = start.conditioned, bool(start.hand)
    record.passed = ANY_COUNT if start.passed is None else start.passed
    record.dropped = ANY_COUNT if start.dropped is None else start.dropped
    record.drawn = start.hand[HAND_SIZE] if len(start.hand) > HAND_SIZE else NO_CARD
    record.pile_top, record.max_attempts = start.pile_top, start.max_attempts
    record.deal_shift = 0 if start.first_deal is None else start.first_deal - own_first_deal
    record.showing = sum(1 << seat for seat in start.shown)
    store(record.buried, bag_of(start.buried))
    known = {**start.taken, **start.shown}
    placed = [*start.hand, *start.buried, start.pile_top, start.open_card, *sum(known.values(), ())]
    store(record.placed, bag_of(card for card in placed if card != NO_CARD))
    if start.hand:
        known[record.hero] = start.hand[:HAND_SIZE]
    for seat, cards in known.items():
        store(record.known.view(np.recarray)[seat], bag_of(cards))
