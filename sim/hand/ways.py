"""The ways from a hand to its nearest winning hands, as the search lists them.

A way is an opening, a pure companion and some complete melds, with the cards that they leave for
fragments. Whether those do is settled only when it is asked, and for any one discard: the ways of
17 cards take in those of every 16 that keep the distance.
"""

from typing import Annotated, NamedTuple

import numpy as np

from dragulji.sim.hand.bag import Bag, StoredBag, minus_each, store
from dragulji.sim.hand.bits import (
    JOKER_BIT,
    SUITED,
    completions,
    first_card,
    only_if,
    partners,
)
from dragulji.sim.hand.fragments import (
    FREE_MELDS,
    first_pair,
    has_fragments,
    slots_without,
    spare_cards,
)
from dragulji.sim.machine.jit import inline, shared
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.machine.vectors import AT_ONCE, whole_vectors

FOUND, PURE_READY = 1 << 14, 1 << 15  # spare bits of a card mask
_ROOM = 60  # a mask can name them all
_Column = Annotated[Array, np.int64, _ROOM + AT_ONCE]


class Prospects(NamedTuple):
    """What the nearest winning hands lack. The masks are 0 if there is none within the slack.

    `pure` may hold PURE_READY. `any` holds FOUND, and the joker's bit stands for every wild. It is
    an estimate for policies, which can name a few cards too many or too few.
    """

    pure: int
    any: int
    openings: int  # every card of their openings, held or not
    sure: int  # if asked for: most of the natural cards that truly lower the distance, no others


class Ways(Record):
    hand: StoredBag
    listed: int
    loose: int  # takes in every natural card that could go without raising the distance
    # The prospects by the ways that there was no room to keep.
    earlier_pure: int
    earlier_any: int
    earlier_openings: int
    overflowed: int
    # Each way's pool, and what is asked of it.
    once: _Column
    twice: _Column
    thrice: _Column
    twins: _Column
    spare_cards: _Column
    pairs: _Column
    without_wild: _Column
    without_pair: _Column
    # Its prospects, but for what the fragments lack.
    pure: _Column
    lacks: _Column
    openings: _Column


@inline
def nothing_found() -> Prospects:
    return Prospects(0, 0, 0, 0)


@inline
def clear_ways(ways: Ways, hand: Bag) -> None:
    store(ways.hand, hand)
    ways.listed = ways.loose = ways.overflowed = 0
    ways.earlier_pure = ways.earlier_any = ways.earlier_openings = 0


@inline
def add_way(ways: Ways, laid: Prospects, pool: Bag, slots: int, slack: int, twins: int) -> None:
    without_wild, without_pair = slots_without(pool, slots, slack)
    if without_pair < 0:
        return
    if ways.listed == _ROOM:
        earlier = prospects_without(ways, 0, False)
        ways.earlier_pure, ways.earlier_any, ways.earlier_openings, _ = earlier
        ways.listed, ways.overflowed = 0, True
    at = np.uint64(ways.listed)
    ways.once[at], ways.twice[at], ways.thrice[at] = pool.once, pool.twice, pool.thrice
    ways.twins[at], ways.spare_cards[at] = twins, spare_cards(pool, slots, without_pair)
    ways.pairs[at] = slots - without_pair
    ways.without_wild[at], ways.without_pair[at] = without_wild, without_pair
    ways.pure[at], ways.lacks[at], ways.openings[at], _ = laid
    ways.listed += 1
    ways.loose |= pool.once


@inline
def _pool_without(ways: Ways, at: int, card: int) -> tuple[Bag, int]:
    """The pool, and its twins."""
    pool = Bag(ways.once[at] & SUITED, ways.twice[at] & SUITED, ways.thrice[at] & SUITED, 0)
    pool = minus_each(pool, card)
    return pool, (ways.twins[at] | ways.hand.thrice & card) & pool.twice


@inline
def _outs(ways: Ways, at: int, pool: Bag, twins: int) -> int:
    thirds = JOKER_BIT | twins | completions(pool.once)
    seconds = only_if(ways.without_pair[at] > 0, partners(pool.once))
    return int(ways.lacks[at] | only_if(ways.without_wild[at] > 0, thirds) | seconds)


@shared
def prospects_without(ways: Ways, card: int, with_sure: bool) -> Prospects:
    """Those of the hand less a natural card, given as a mask. After an overflow it must be 0."""
    return _gather(ways, card, True) if with_sure else _gather(ways, card, False)


@inline
def _gather(ways: Ways, card: int, with_sure: bool) -> Prospects:
    pure, outs, openings = ways.earlier_pure, ways.earlier_any, ways.earlier_openings
    sure, doubtful, listed = 0, 0, ways.listed
    # This loop has no branches, so it runs in vector instructions. It takes the first pairs that
    # it sees, and leaves for the exact test only the ways in which others might have done better.
    for at in range(whole_vectors(listed)):
        pool, twins = _pool_without(ways, at, card)
        possible = (at < listed) & (ways.once[at] & card == card)
        possible &= ways.spare_cards[at] >= (card != 0)
        rest, missing, thirds = pool, ways.pairs[at], 0
        for _ in range(FREE_MELDS):
            pair = first_pair(rest.once)
            rest, missing = minus_each(rest, pair), missing - (pair != 0)
            thirds |= completions(pair)
        fills = possible & (missing <= 0)
        pure |= only_if(fills, ways.pure[at])
        outs |= only_if(fills, _outs(ways, at, pool, twins))
        openings |= only_if(fills, ways.openings[at])
        if with_sure:
            # A third card is sure to help if its pair leaves enough others.
            thirds |= twins & rest.once
            any_pair = (missing < 0) | (ways.pairs[at] <= 1)
            thirds |= only_if(any_pair, twins | completions(pool.once))
            sure |= only_if(fills & (ways.without_wild[at] > 0), thirds)
            sure |= only_if(fills & (ways.without_pair[at] > 0), partners(rest.once))
        left_out = rest.once & partners(pool.once)
        hope = left_out & (left_out - 1 | rest.twice) | only_if(ways.without_wild[at] > 0, twins)
        doubtful |= only_if(possible & (missing > 0) & (hope != 0), 1 << at)
    while doubtful:
        at = first_card(doubtful)
        doubtful &= doubtful - 1
        pool, twins = _pool_without(ways, at, card)
        if has_fragments(pool, ways.pairs[at], twins, ways.without_wild[at]):
            pure, openings = pure | ways.pure[at], openings | ways.openings[at]
            outs |= _outs(ways, at, pool, twins)
    return Prospects(pure, outs, openings, sure)
