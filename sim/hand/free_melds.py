"""The last stage of the hand search: the melds that may be of any kind.

These functions work on a *pool*: a Bag of natural cards whose `jokers` counts every spare wild.
`slots` is the number of melds to fill and `slack` the number of cards they may lack.
"""

from dragulji.sim.hand.bag import Bag, minus_all, minus_each, suited_copies
from dragulji.sim.hand.bits import (
    JOKER_BIT,
    RUN,
    SUITED,
    count,
    first_card,
    group_at,
    group_completions,
    group_starts,
    lowest,
    partners,
    run_cards,
    run_completions,
    run_starts,
)
from dragulji.sim.machine.jit import inline

FOUND = 1 << 14  # a spare bit of a card mask
# Complete melds are numbered: runs by start, then groups by start, then super groups by card.
_GROUPS, _SUPER_GROUPS, _NO_MELD = 64, 128, 192


@inline
def most_complete_melds(pool: Bag) -> int:
    """An upper bound on the complete natural melds that the pool makes at once."""
    melded = run_cards(run_starts(pool.once)) | group_completions(pool.once) | pool.thrice
    return suited_copies(pool, melded) * 43 >> 7  # a third, for up to 127


@inline
def _has_pair(held: int) -> bool:
    return held & partners(held) != 0


@inline
def _has_two_pairs(pool: Bag) -> bool:
    # Any card with a partner is in some largest set of pairs, so one first card is enough.
    first = lowest(pool.once & partners(pool.once))
    others = pool.once & partners(first)
    while others:
        if _has_pair(minus_each(pool, first | lowest(others)).once):
            return True
        others &= others - 1
    return False


@inline
def _has_pairs(pool: Bag, pairs: int) -> bool:
    """Whether there are that many separate pairs, up to three, which a wild would complete."""
    if pairs <= 1:
        return pairs <= 0 or _has_pair(pool.once)
    if pairs == 2:
        return _has_two_pairs(pool)
    first = lowest(pool.once & partners(pool.once))
    others = pool.once & partners(first)
    while others:
        if _has_two_pairs(minus_each(pool, first | lowest(others))):
            return True
        others &= others - 1
    return False


@inline
def _fill_with_fragments(pool: Bag, slots: int, slack: int, twins: int, collect: bool) -> int:
    """Fill each slot with at most two naturals and a wild."""
    without_wild = max(0, slots - pool.jokers)
    without_pair = slack - without_wild
    if without_pair > 0 and suited_copies(pool, SUITED) < 2 * slots - without_pair:
        return 0
    pairs = slots - without_pair
    twins &= pool.twice
    chosen = 0
    # Two identical cards take no wild, so they can only have a slot that has none.
    while count(chosen) > without_wild or not _has_pairs(
        minus_all(pool, chosen), pairs - count(chosen)
    ):
        chosen = (chosen - twins) & twins  # the next subset
        if not chosen:
            return 0
    outs = FOUND
    if collect and without_wild:
        outs |= JOKER_BIT | twins | run_completions(pool.once) | group_completions(pool.once)
    if collect and without_pair:
        outs |= partners(pool.once)
    return outs


@inline
def _next_meld(pool: Bag, at_least: int) -> int:
    if at_least < _GROUPS:
        starts = run_starts(pool.once) >> at_least
        if starts:
            return at_least + first_card(starts)
        at_least = _GROUPS
    if at_least < _SUPER_GROUPS:
        starts = group_starts(pool.once) >> at_least - _GROUPS
        if starts:
            return at_least + first_card(starts)
        at_least = _SUPER_GROUPS
    starts = pool.thrice >> at_least - _SUPER_GROUPS
    return at_least + first_card(starts) if starts else _NO_MELD


@inline
def _without_meld(pool: Bag, meld: int) -> Bag:
    start = 1 << (meld & 63)
    if meld >= _SUPER_GROUPS:
        return minus_all(pool, start)
    return minus_each(pool, start * RUN if meld < _GROUPS else group_at(start))


@inline
def fill_free_melds(
    pool: Bag, slots: int, slack: int, twins: int, collect: bool
) -> tuple[int, int]:
    """(0, 0) if the slots cannot be filled; else FOUND and, with `collect`, the cards that would
    help, and then the cards left outside the complete melds.

    `twins` are the cards of which a third copy can still be had.
    """
    needed = slots - pool.jokers - slack  # complete natural melds
    outs = loose = 0
    if needed > most_complete_melds(pool):
        return 0, 0
    if needed <= 0:
        outs = _fill_with_fragments(pool, slots, slack, twins, collect)
        loose = pool.once if outs else 0
    first = _next_meld(pool, 0) if collect or not outs else _NO_MELD
    while first < _NO_MELD and slots >= 1:
        after_one = _without_meld(pool, first)
        if needed <= 1:
            found = _fill_with_fragments(after_one, slots - 1, slack, twins, collect)
            if found and not collect:
                return found, 0
            outs, loose = outs | found, loose | (after_one.once if found else 0)
        second = _next_meld(after_one, first)
        while second < _NO_MELD and slots >= 2:
            after_two, found = _without_meld(after_one, second), 0
            if needed <= 2:
                found = _fill_with_fragments(after_two, slots - 2, slack, twins, collect)
            if slots == 3 and _next_meld(after_two, second) < _NO_MELD:
                found |= FOUND
            if found and not collect:
                return found, 0
            outs, loose = outs | found, loose | (after_two.once if found else 0)
            second = _next_meld(after_one, second + 1)
        first = _next_meld(pool, first + 1)
    return outs, loose
