"""Exact distance: is there a winning hand of which these cards lack at most `slack`?

Branch and bound over the opening, then the pure companion, then the free melds. A meld may as well
take every card of its own that is held, since that never lessens the overlap; so a card is missing
only when no copy is left in the hand, and the pack's supply matters only for the few melds that
need a certain card beside other melds: super groups and mixed super sequences.
"""

from typing import NamedTuple

from dragulji.sim.hand.bag import Bag, minus_all, minus_each, plus_each, suited_copies, with_jokers
from dragulji.sim.hand.bits import (
    JOKER_BIT,
    OPENING,
    RUN,
    count,
    lowest,
    openings_lacking,
    openings_through,
    run_starts,
    runs_lacking,
    runs_through,
)
from dragulji.sim.hand.free_melds import FOUND, fill_free_melds, most_complete_melds
from dragulji.sim.hand.terms import Terms, wilds_in
from dragulji.sim.machine.jit import helper, inline, kernel

PURE_READY = 1 << 15  # a spare bit of a card mask
_FREE_MELDS = 3


class Prospects(NamedTuple):
    """What the nearest winning hands lack. The masks are 0 if there is none within the slack.

    `pure` may hold PURE_READY. `any` holds FOUND, and the joker's bit stands for every wild. It is
    an estimate for policies, which can name a few cards too many or too few.
    """

    pure: int
    any: int
    loose: int  # takes in every natural card that could go without raising the distance
    openings: int  # starts; a part of the hand at the same distance can use no others
    runs: int


class Windows(NamedTuple):
    """The starts of the openings and pure runs to try."""

    openings: int
    runs: int


@inline
def nothing_found() -> Prospects:
    return Prospects(0, 0, 0, 0, 0)


@inline
def _both(a: Prospects, b: Prospects) -> Prospects:
    return Prospects(
        a.pure | b.pure, a.any | b.any, a.loose | b.loose, a.openings | b.openings, a.runs | b.runs
    )


class _Supply(NamedTuple):
    """What the pack can still give, as masks."""

    twins: int  # held exactly twice, with a third to be had
    no_super_group: int
    one_left: int
    none_left: int
    gems_of_a_suit: int  # a count: the most that could start a gem super group


@inline
def _least_lacking(pool: Bag, slots: int, supply: _Supply) -> int:
    """A lower bound on what the pure companion and the free melds lack."""
    free = slots - pool.jokers - most_complete_melds(pool)
    if run_starts(pool.once) | pool.thrice or supply.gems_of_a_suit == 3:
        return max(0, free + 1)
    return 1 + max(0, free)


@inline
def _try_companions(
    windows: Windows,
    pool: Bag,
    opening: int,
    slots: int,
    slack: int,
    supply: _Supply,
    collect: bool,
) -> Prospects:
    starts = windows.runs & ~runs_through(supply.none_left | supply.one_left & opening)
    untouched = ~(opening | supply.no_super_group)
    free_lack = max(0, slots - pool.jokers - most_complete_melds(pool))
    pure = outs = loose = used_runs = 0
    at_least, more = pool.thrice, 0
    tried, found = pool, 0
    for gap in range(min(3, slack - free_lack) + 1):
        runs = runs_lacking(pool.once, gap) & starts
        sets = at_least & ~more & untouched
        gems = supply.gems_of_a_suit if supply.gems_of_a_suit == 3 - gap else 0
        while runs | sets | gems:
            start = lowest(runs)
            if runs:
                meld = start * RUN
                rest, lacks = minus_each(pool, meld), meld & ~pool.once
                runs &= runs - 1
            elif sets:
                rest, lacks = minus_all(pool, lowest(sets)), lowest(sets)
                sets &= sets - 1
            else:
                rest, lacks = with_jokers(pool, pool.jokers - gems), 0
                gems = 0
            if rest != tried or gap == 3:  # neighbouring runs often take the same cards
                found, left = fill_free_melds(rest, slots, slack - gap, supply.twins, collect)
                tried, loose = rest, loose | left
            if found:
                if not collect:
                    return Prospects(0, FOUND, 0, 0, 0)
                pure |= lacks if gap else PURE_READY
                outs, used_runs = outs | found, used_runs | start
        at_least, more = pool.twice if gap == 0 else pool.once, at_least
    return Prospects(pure, outs | pure & ~PURE_READY, loose, 0, used_runs)


@helper
def _try_openings(
    windows: Windows, pool: Bag, slots: int, slack: int, supply: _Supply, collect: bool
) -> Prospects:
    starts = windows.openings & ~openings_through(supply.none_left)
    found_so_far = nothing_found()
    for gap in range(min(4, slack - _least_lacking(pool, slots, supply)) + 1):
        openings = openings_lacking(pool.once, gap) & starts
        while openings:
            opening = lowest(openings) * OPENING
            openings &= openings - 1
            rest = minus_each(pool, opening)
            if _least_lacking(rest, slots, supply) > slack - gap:
                continue
            found = _try_companions(windows, rest, opening, slots, slack - gap, supply, collect)
            if found.any:
                if not collect:
                    return found
                own = Prospects(0, opening & ~pool.once, 0, lowest(opening), 0)
                found_so_far = _both(found_so_far, _both(found, own))
    return found_so_far


@inline
def _full_supply(terms: Terms, pool: Bag, gems_of_a_suit: int) -> _Supply:
    return _Supply(pool.twice & ~pool.thrice & ~terms.twin, terms.twin, 0, 0, gems_of_a_suit)


@inline
def _super_sequence_form(terms: Terms, form: int) -> int:
    """0 is none, 1 the natural one, 2 and 3 those with a wild at an end."""
    if form <= 1:
        return form * terms.super_sequence
    return terms.twin | JOKER_BIT | (terms.low_flank if form == 2 else terms.high_flank)


@helper
def _try_mixed_super_sequences(
    terms: Terms,
    windows: Windows,
    pool: Bag,
    slots: int,
    slack: int,
    gems_of_a_suit: int,
    collect: bool,
) -> Prospects:
    """Set aside none, one or two of them, and search the rest."""
    forms = 1 if not terms.mixed_super_sequence else 4 if terms.wild_in_super_sequence else 2
    found_so_far = nothing_found()
    for first_form in range(forms):
        for second_form in range(first_form + 1):
            first = _super_sequence_form(terms, first_form)
            second = _super_sequence_form(terms, second_form)
            rest, slots_left, slack_left, lacks = pool, slots, slack, 0
            for meld in (first, second):
                if meld:
                    held = meld & (rest.once | (JOKER_BIT if rest.jokers else 0))
                    if count(meld & rest.once) < 2:  # a lone card can start any other meld
                        slack_left = -1
                    lacks |= meld & ~held
                    slots_left -= 1
                    slack_left -= 3 - count(held)
                    rest = with_jokers(
                        minus_each(rest, meld), rest.jokers - count(held & JOKER_BIT)
                    )
            if slack_left < 0 or slots_left < 0:
                continue
            supply = _Supply(
                _full_supply(terms, pool, 0).twins,
                terms.twin | first | second,
                (first & second | first & terms.twin) & ~JOKER_BIT,
                second & terms.twin,
                min(gems_of_a_suit, rest.jokers),
            )
            found = _try_openings(windows, rest, slots_left, slack_left, supply, collect)
            if found.any:
                if not collect:
                    return found
                found_so_far = _both(found_so_far, _both(found, Prospects(0, lacks, 0, 0, 0)))
    return found_so_far


@helper
def _try_gem_uses(
    terms: Terms, windows: Windows, hand: Bag, slack: int, collect: bool
) -> Prospects:
    """Try each way of taking gems out of the wilds: at face value, or for a free super group."""
    first_held = suited_copies(hand, terms.first_gem)
    second_held = suited_copies(hand, terms.second_gem)
    found_so_far = nothing_found()
    for first in range(first_held + 1):
        for second in range(second_held + 1):
            pool = with_jokers(minus_all(hand, terms.gems), wilds_in(terms, hand) - first - second)
            slots, slack_left = _FREE_MELDS, slack
            gems_of_a_suit = 0
            for gem, used, held in (
                (terms.first_gem, first, first_held),
                (terms.second_gem, second, second_held),
            ):
                if terms.gems_at_face_value:
                    for _ in range(used):
                        pool = plus_each(pool, gem)
                elif used == 0:
                    gems_of_a_suit = max(gems_of_a_suit, held)
                elif used == held and held >= 2:
                    slots -= 1
                    slack_left -= 3 - held
                else:
                    slack_left = -1
            if slack_left < 0:
                continue
            found = _try_mixed_super_sequences(
                terms, windows, pool, slots, slack_left, gems_of_a_suit, collect
            )
            if found.any and not collect:
                return found
            found_so_far = _both(found_so_far, found)
    return found_so_far


@kernel
def search_among(terms: Terms, windows: Windows, hand: Bag, slack: int, collect: bool) -> Prospects:
    """Stop at the first winning hand within `slack`, or with `collect` visit them all."""
    gems = hand.once & terms.gems
    mixed = terms.mixed_super_sequence and count(hand.once & terms.super_sequence) >= 2
    if mixed or hand.twice & gems or (gems and terms.gems_at_face_value):
        return _try_gem_uses(terms, windows, hand, slack, collect)
    pool = with_jokers(minus_all(hand, gems), hand.jokers + count(gems))
    supply = _full_supply(terms, pool, 1 if gems else 0)
    return _try_openings(windows, pool, _FREE_MELDS, slack, supply, collect)


@inline
def search(terms: Terms, hand: Bag, slack: int, collect: bool) -> Prospects:
    windows = Windows(terms.opening_starts, terms.run_starts)
    return search_among(terms, windows, hand, slack, collect)


@inline
def within(terms: Terms, hand: Bag, slack: int) -> bool:
    """Whether the hand's distance is at most `slack`."""
    return slack >= 0 and search(terms, hand, slack, False).any != 0


@kernel
def distance(terms: Terms, hand: Bag) -> int:
    slack = 0
    while not within(terms, hand, slack):
        slack += 1
    return slack
