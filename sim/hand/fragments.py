"""The last stage of the hand search: melds of which at most two natural cards are held.

These functions work on a *pool*: a Bag of natural cards whose `jokers` counts every spare wild.
`slots` is the number of melds to fill and `slack` the number of cards they may lack. `twins` are
the cards held twice of which a third copy can still be had.
"""

from dragulji.sim.base.cards import LANE
from dragulji.sim.hand.bag import Bag, minus_all, minus_each, suited_copies
from dragulji.sim.hand.bits import NEIGHBOUR_STARTS, RUN_STARTS, count, lowest
from dragulji.sim.machine.jit import helper, inline

FREE_MELDS = 3  # those that may be of any kind


@inline
def _lowest_paired(held: int) -> int:
    """The lowest card with a partner. Its partners are all above it, which halves the work."""
    in_suit = held >> 1 & NEIGHBOUR_STARTS | held >> 2 & RUN_STARTS
    return lowest(held & (in_suit | held >> LANE | held >> 2 * LANE | held >> 3 * LANE))


@inline
def partners_above(card: int) -> int:
    in_suit = (card & NEIGHBOUR_STARTS) << 1 | (card & RUN_STARTS) << 2
    return in_suit | card << LANE | card << 2 * LANE | card << 3 * LANE


@inline
def first_pair(held: int) -> int:
    """Two cards that a wild would complete, or 0."""
    first = _lowest_paired(held)
    return first | lowest(held & partners_above(first))


@inline
def _has_two_pairs(pool: Bag) -> bool:
    # Any card with a partner is in some largest set of pairs, so one first card is enough.
    first = _lowest_paired(pool.once)
    others = pool.once & partners_above(first)
    while others:
        if _lowest_paired(minus_each(pool, first | lowest(others)).once):
            return True
        others &= others - 1
    return False


@inline
def _has_pairs(pool: Bag, pairs: int) -> bool:
    """Whether there are that many separate pairs, up to three."""
    if pairs <= 1:
        return pairs <= 0 or _lowest_paired(pool.once) != 0
    if pairs == 2:
        return _has_two_pairs(pool)
    first = _lowest_paired(pool.once)
    others = pool.once & partners_above(first)
    while others:
        if _has_two_pairs(minus_each(pool, first | lowest(others))):
            return True
        others &= others - 1
    return False


@helper
def _has_pairs_with_twins(pool: Bag, pairs: int, twins: int, most_twins: int) -> bool:
    chosen = lowest(twins)
    while chosen:
        left = pairs - count(chosen)
        if count(chosen) <= most_twins and _has_pairs(minus_all(pool, chosen), left):
            return True
        chosen = (chosen - twins) & twins  # the next subset
    return False


@inline
def has_fragments(pool: Bag, pairs: int, twins: int, without_wild: int) -> bool:
    """Two identical cards count as a pair too, but only in a slot that has no wild."""
    if _has_pairs(pool, pairs):
        return True
    twins &= pool.twice
    return (
        without_wild > 0 and twins != 0 and _has_pairs_with_twins(pool, pairs, twins, without_wild)
    )


@inline
def slots_without(pool: Bag, slots: int, slack: int) -> tuple[int, int]:
    """How many slots must do without a wild, and then how many more cards may be missing."""
    without_wild = max(0, slots - pool.jokers)
    return without_wild, slack - without_wild


@inline
def spare_cards(pool: Bag, slots: int, without_pair: int) -> int:
    return suited_copies(pool, -1) - (2 * slots - without_pair)


@inline
def fragments_fill(pool: Bag, slots: int, slack: int, twins: int) -> bool:
    """Whether each slot can be filled with at most two naturals and a wild."""
    without_wild, without_pair = slots_without(pool, slots, slack)
    if without_pair < 0 or (without_pair > 0 and spare_cards(pool, slots, without_pair) < 0):
        return False
    return has_fragments(pool, slots - without_pair, twins, without_wild)
