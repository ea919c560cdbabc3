"""The middle stage of the hand search: the melds of three beside an opening.

Each set of complete melds is tried. If none of them can be the pure companion, it is a fragment.
"""

from typing import NamedTuple

from dragulji.sim.hand.bag import (
    Bag,
    minus_all,
    minus_each,
    plus_each,
    suited_copies,
    with_jokers,
)
from dragulji.sim.hand.bits import (
    RUN,
    alike,
    count,
    first_card,
    group_at,
    group_starts,
    lowest,
    only_if,
    run_cards,
    run_starts,
    runs_through,
    runs_within,
)
from dragulji.sim.hand.fragments import fragments_fill
from dragulji.sim.hand.ways import PURE_READY, Prospects, Ways, add_way
from dragulji.sim.machine.jit import inline

# Complete melds are numbered: runs by start, then super groups by card, then groups by start.
_SUPER_GROUPS, _GROUPS, _NO_MELD = 64, 128, 192
_GROUP_IN_EACH_BYTE = _GROUPS * 0x01010101


class Supply(NamedTuple):
    """What the pack can still give, as masks."""

    twins: int  # held exactly twice, with a third to be had
    no_super_group: int
    one_left: int
    none_left: int
    gems_of_a_suit: int  # a count: the most that could start a gem super group


@inline
def most_complete_melds(pool: Bag) -> int:
    """An upper bound on the complete natural melds that the pool makes at once."""
    melded = run_cards(run_starts(pool.once)) | group_at(group_starts(pool.once))
    copies = count(melded | pool.thrice) + count(melded & pool.twice | pool.thrice)
    return (copies + count(pool.thrice)) * 43 >> 7  # a third, for up to 127


@inline
def _next_meld(pool: Bag, at_least: int) -> int:
    if at_least < _SUPER_GROUPS:
        starts = run_starts(pool.once) >> at_least
        if starts:
            return at_least + first_card(starts)
        at_least = _SUPER_GROUPS
    if at_least < _GROUPS:
        starts = pool.thrice >> (at_least & 63)
        if starts:
            return at_least + first_card(starts)
        at_least = _GROUPS
    starts = group_starts(pool.once) >> (at_least & 63)
    return at_least + first_card(starts) if starts else _NO_MELD


@inline
def _without_meld(pool: Bag, meld: int) -> Bag:
    start = 1 << (meld & 63)
    if meld & _SUPER_GROUPS:
        return minus_all(pool, start)
    return minus_each(pool, group_at(start) if meld & _GROUPS else start * RUN)


@inline
def _with_meld(pool: Bag, meld: int) -> Bag:
    start = 1 << (meld & 63)
    if meld & _SUPER_GROUPS:
        return Bag(pool.once | start, pool.twice | start, pool.thrice | start, pool.jokers)
    return plus_each(pool, group_at(start) if meld & _GROUPS else start * RUN)


@inline
def _finish(
    pool: Bag, slots: int, slack: int, twins: int, pure: int, laid: Prospects, ways: Ways | None
) -> bool:
    if ways is None:
        return fragments_fill(pool, slots, slack, twins)
    lacks = laid.any | pure & ~PURE_READY
    add_way(ways, Prospects(pure, lacks, laid.openings, 0), pool, slots, slack, twins)
    return False


@inline
def _try_companions(
    whole: Bag,
    pool: Bag,
    runs: int,
    sets: int,
    slots: int,
    slack: int,
    supply: Supply,
    laid: Prospects,
    ways: Ways | None,
) -> bool:
    """Those that lack cards, or are of gems. None may lack a card that a complete meld took."""
    most = slack - max(0, slots - pool.jokers)
    gems = only_if(supply.gems_of_a_suit >= 3 - most, supply.gems_of_a_suit)
    if slots < 0 or (most <= 0 and not gems):
        return False
    gone = whole.once ^ pool.once
    runs &= runs_within(pool.once, most) & ~run_starts(pool.once) & ~runs_through(gone)
    sets &= only_if(most >= 1, pool.twice) | only_if(most >= 2, pool.once)
    sets &= ~(whole.twice ^ pool.twice | whole.thrice)
    while runs | sets | gems:
        if runs:
            starts = alike(lowest(runs), runs, pool.once, 3)
            meld, lacks = lowest(runs) * RUN, run_cards(starts) & ~pool.once
            rest, gap, runs = minus_each(pool, meld), count(meld & ~pool.once), runs ^ starts
        elif sets:
            lacks, sets = lowest(sets), sets & sets - 1
            rest, gap = minus_all(pool, lacks), 3 - suited_copies(pool, lacks)
        else:
            rest, gap, gems = with_jokers(pool, pool.jokers - gems), 3 - gems, 0
            lacks = 0 if gap else PURE_READY
        if _finish(rest, slots, slack - gap, supply.twins, lacks, laid, ways):
            return True
    return False


@inline
def try_melds(
    whole: Bag,
    opening: int,
    legal_runs: int,
    slots: int,
    slack: int,
    supply: Supply,
    laid: Prospects,
    ways: Ways | None,
) -> bool:
    """Fill the pure companion and `slots` free melds from the pool that the opening leaves."""
    runs = legal_runs & ~runs_through(supply.none_left | supply.one_left & opening)
    sets = ~(opening | supply.no_super_group)
    needed = slots - whole.jokers - slack + (supply.gems_of_a_suit < 3)
    pool, taken, meld = whole, 0, 0
    chosen = 0  # a stack of the melds taken, a byte each
    while True:
        meld = _next_meld(pool, meld) if taken <= slots else _NO_MELD
        if meld != _NO_MELD:
            pool, chosen, taken = _without_meld(pool, meld), chosen << 8 | meld, taken + 1
            continue
        if taken >= needed:
            left, has_pure = slots - taken, count(chosen & _GROUP_IN_EACH_BYTE) < taken
            if has_pure and _finish(pool, left + 1, slack, supply.twins, PURE_READY, laid, ways):
                return True
            # Beside a pure meld, a companion of natural cards was just tried as a fragment.
            tried = has_pure and ways is None and supply.gems_of_a_suit < 2
            if not tried and _try_companions(
                whole, pool, runs, sets, left, slack, supply, laid, ways
            ):
                return True
        if not taken:
            return False
        meld = chosen & 0xFF
        pool, chosen, taken, meld = _with_meld(pool, meld), chosen >> 8, taken - 1, meld + 1
