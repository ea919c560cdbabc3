"""The chips of a recorded deal: working them out, or checking that some hands could pay them.

A player's net chips are `players * gems - all gems`, plus for one still in `playing * melds - all
melds`, plus any fees. `gems` is what each other player pays them for gems, and `melds` is their
bonus less their penalty. Each is known where the hand is, and otherwise lies in a range.
"""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from dragulji.analysis.deals.course import MOST_SHOWN, Course
from dragulji.analysis.deals.record import DealRecord
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed, signed
from dragulji.sim.base.cards import COPIES, gems_of
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Chips, Rules
from dragulji.sim.hand.hands import best_layout, kept_gem_chips

_MOST_MELDS, _MOST_UNMELDED = 5, 12


class _Claim(NamedTuple):
    """What one seat's cards may be worth."""

    gems: frozenset[int]
    melds: range | None  # None for a player who left


def checked_chips(record: DealRecord, course: Course) -> tuple[int | None, ...] | None:
    """Return every seat's chips if the cards settle them, and otherwise those that are given."""
    given = {seat: each for seat, each in enumerate(record._chips or (), 1) if each is not None}
    players = len(record._dealt)
    if record._void:
        return _agreed(dict.fromkeys(course.held, 0), given, course)
    if course.winner is not None and not any(course.unnamed.values()):
        return _agreed(_due(course, record._rules), given, course)
    if len(given) == players and (total := sum(given.values())):
        raise InputError(_("the chips must add up to 0, not {total}", total=signed(total)))
    may_be_void = course.winner is None and not any(given.values())
    if given and not may_be_void and not _could_pay(given, course, record._rules):
        chips = listed(f"{course.player(seat)} {signed(each)}" for seat, each in given.items())
        raise InputError(
            _("after these moves, no hands could give these chips: {chips}", chips=chips)
        )
    return record._chips if given else None


def _agreed(due: Mapping[int, int], given: Mapping[int, int], course: Course) -> tuple[int, ...]:
    for seat, chips in given.items():
        if chips != due[seat]:
            raise InputError(
                _(
                    "by these rules the chips of {player} are {due}, not {given}",
                    player=course.player(seat),
                    due=signed(due[seat]),
                    given=signed(chips),
                )
            )
    return tuple(due.values())


def _due(course: Course, rules: Rules) -> dict[int, int]:
    claims = {seat: _claim(seat, course, rules) for seat in course.held}
    gems = {seat: min(claim.gems) for seat, claim in claims.items()}
    melds = {seat: claim.melds[0] for seat, claim in claims.items() if claim.melds}
    net = _fees(course, rules)
    for seat, each in gems.items():
        net[seat] += each * len(gems) - sum(gems.values())
    for seat, each in melds.items():
        net[seat] += each * len(melds) - sum(melds.values())
    return net


def _fees(course: Course, rules: Rules) -> dict[int, int]:
    net = dict.fromkeys(course.held, 0)
    for seat, action in course.left.items():
        net[seat] = -(rules.chips.pass_fee if action == "pass" else rules.chips.drop_fee)
    if course.winner is not None:
        net[course.winner] = -sum(net.values())
    return net


def _claim(seat: int, course: Course, rules: Rules) -> _Claim:
    cards, has_left = course.held[seat], seat in course.left
    goes_out = seat == course.winner and course.moves[-1].out
    if has_left and not course.unnamed[seat]:
        return _Claim(frozenset([kept_gem_chips(cards, course.open_card, rules)]), None)
    if course.winner is not None and not course.unnamed[seat]:
        table = len(course.held), len(course.still_in)
        laid = best_layout(cards, course.open_card, rules, *table, goes_out)
        assert laid is not None
        melds = laid.bonus - laid.penalty
        return _Claim(frozenset([laid.gems]), range(melds, melds + 1))
    # Until the deal is over, a player who is still in may yet throw a gem to another.
    holders = course.held if course.winner else course.left
    elsewhere = Counter(card for each in holders if each != seat for card in course.held[each])
    copies = (COPIES - elsewhere[gem] for gem in gems_of(course.open_card))
    gems = _gem_chips(rules.chips, *copies, MOST_SHOWN if has_left else 2 * COPIES)
    return _Claim(gems, None if has_left else _meld_chips(rules, goes_out))


@lru_cache(maxsize=256)
def _gem_chips(chips: Chips, first: int, second: int, most: int) -> frozenset[int]:
    """Return what a hand may be paid, with up to so many gems of each suit and in all."""
    worths = [(0, 0), (1, chips.gem), (2, chips.gem_pair), (3, chips.gem_pair + chips.gem)]
    worths.append((COPIES, chips.gem_super_group))
    return frozenset(
        x + y for a, x in worths for b, y in worths if a <= first and b <= second and a + b <= most
    )


@lru_cache(maxsize=16)
def _all_gem_chips(chips: Chips) -> frozenset[int]:
    """Return what the six gems may be paid in all, however they are shared out."""
    of_a_suit = {sum(each) for each in combinations_with_replacement((0, chips.gem), COPIES)}
    of_a_suit |= {chips.gem_pair, chips.gem_pair + chips.gem, chips.gem_super_group}
    return frozenset(first + second for first in of_a_suit for second in of_a_suit)


def _meld_chips(rules: Rules, goes_out: bool) -> range:
    chips = rules.chips
    flat = [chips.super_sequence] * (COPIES - 1) + [chips.super_group] * _MOST_MELDS
    best = sorted(flat + [chips.marriage] * COPIES)[1 - _MOST_MELDS :]
    most = sum(best) + chips.marriage * rules.marriage_in_opening
    if goes_out:
        return range(most + 1)
    most = max(most, sum(sorted(flat)[-_MOST_MELDS:]) - chips.no_opening)
    return range(-max(_MOST_UNMELDED, chips.no_opening), most + 1)


def _could_pay(given: Mapping[int, int], course: Course, rules: Rules) -> bool:
    claims, fees = {s: _claim(s, course, rules) for s in course.held}, _fees(course, rules)
    net = {seat: chips - fees[seat] for seat, chips in given.items()}
    leavers = {seat: chips for seat, chips in net.items() if seat in course.left}
    staying = {seat: chips for seat, chips in net.items() if seat not in leavers}
    return all(_is_within_reach(*each, claims, course, rules) for each in staying.items()) and any(
        _pays_the_leavers(leavers, claims, all_gems) for all_gems in _all_gem_chips(rules.chips)
    )


def _is_within_reach(
    seat: int, chips: int, claims: Mapping[int, _Claim], course: Course, rules: Rules
) -> bool:
    """Tell whether a player still in can have made these chips, before fees.

    Only the bounds are checked, since a table may miscount by a chip and pay that.
    """
    if course.winner is None:  # who else leaves is not known
        swing = max(_all_gem_chips(rules.chips)) + len(_meld_chips(rules, False))
        fee = max(rules.chips.pass_fee, rules.chips.drop_fee)
        return abs(chips) <= (len(claims) - 1) * (swing + fee)
    own, low, high = claims[seat], 0, 0
    for other in (claim for each, claim in claims.items() if each != seat):
        low += min(own.gems) - max(other.gems)
        high += max(own.gems) - min(other.gems)
        if own.melds and other.melds:
            low += own.melds[0] - other.melds[-1]
            high += own.melds[-1] - other.melds[0]
    return low <= chips <= high


def _pays_the_leavers(net: Mapping[int, int], claims: Mapping[int, _Claim], all_gems: int) -> bool:
    """Tell whether gems worth so much in all can give those who left their chips, before fees."""
    sums = {0}
    for seat, claim in claims.items():
        fitting = [g for g in claim.gems if net.get(seat) in (None, g * len(claims) - all_gems)]
        sums = {total + gems for total in sums for gems in fitting}
    return all_gems in sums
