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
    first_card,
    group_completions,
    only_if,
    partners,
    run_completions,
)
from dragulji.sim.hand.fragments import (
    FREE_MELDS,
    first_pair,
    has_fragments,
    slots_without,
    spare_cards,
)
from dragulji.sim.machine.jit import inline, kernel
from dragulji.sim.machine.records import Array, Record

FOUND, PURE_READY = 1 << 14, 1 << 15  # spare bits of a card mask
_AT_ONCE = 4  # ways in a vector instruction
_ROOM = 60  # a mask can name them all
_Column = Annotated[Array, np.int64, _ROOM + _AT_ONCE]


class Prospects(NamedTuple):
    """What the nearest winning hands lack. The masks are 0 if there is none within the slack.

    `pure` may hold PURE_READY. `any` holds FOUND, and the joker's bit stands for every wild. It is
    an estimate for policies, which can name a few cards too many or too few.
    """

    pure: int
    any: int
    openings: int  # every card of their openings, held or not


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
    return Prospects(0, 0, 0)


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
        ways.earlier_pure, ways.earlier_any, ways.earlier_openings = prospects_without(ways, 0)
        ways.listed, ways.overflowed = 0, True
    at = np.uint64(ways.listed)
    ways.once[at], ways.twice[at], ways.thrice[at] = pool.once, pool.twice, pool.thrice
    ways.twins[at], ways.spare_cards[at] = twins, spare_cards(pool, slots, without_pair)
    ways.pairs[at] = slots - without_pair
    ways.without_wild[at], ways.without_pair[at] = without_wild, without_pair
    ways.pure[at], ways.lacks[at], ways.openings[at] = laid
    ways.listed += 1
    ways.loose |= pool.once


@inline
def _pool_without(ways: Ways, at: int, card: int) -> tuple[Bag, int]:
    """The pool, and its twins."""
    pool = minus_each(Bag(ways.once[at], ways.twice[at], ways.thrice[at], 0), card)
    return pool, (ways.twins[at] | ways.hand.thrice & card) & pool.twice


@inline
def _outs(ways: Ways, at: int, pool: Bag, twins: int) -> int:
    thirds = JOKER_BIT | twins | run_completions(pool.once) | group_completions(pool.once)
    seconds = only_if(ways.without_pair[at] > 0, partners(pool.once))
    return int(ways.lacks[at] | only_if(ways.without_wild[at] > 0, thirds) | seconds)


@kernel
def prospects_without(ways: Ways, card: int) -> Prospects:
    """Those of the hand less a natural card, given as a mask. After an overflow it must be 0."""
    pure, outs, openings = ways.earlier_pure, ways.earlier_any, ways.earlier_openings
    doubtful, listed = 0, ways.listed
    # This loop has no branches, so it runs in vector instructions. It takes the first pairs that
    # it sees, and leaves for the exact test only the ways in which others might have done better.
    for at in range(listed + _AT_ONCE - 1 & -_AT_ONCE):
        pool, twins = _pool_without(ways, at, card)
        possible = (at < listed) & (ways.once[at] & card == card)
        possible &= ways.spare_cards[at] >= (card != 0)
        rest, missing = pool, ways.pairs[at]
        for _ in range(FREE_MELDS):
            pair = first_pair(rest.once)
            rest, missing = minus_each(rest, pair), missing - (pair != 0)
        fills = possible & (missing <= 0)
        pure |= only_if(fills, ways.pure[at])
        outs |= only_if(fills, _outs(ways, at, pool, twins))
        openings |= only_if(fills, ways.openings[at])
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
    return Prospects(pure, outs, openings)
