"""Checking a record completes it, and works out its chips or checks that some hands could pay them.

A player's net chips are `players * gems - all gems`, plus for one still in `playing * melds - all
melds`, plus any fees. `gems` is what each other player pays them for gems, and `melds` is their
bonus less their penalty. Each is known where the hand is, and otherwise lies in a range.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.replayer import MOST_SHOWN, RecordError, Replayer, replay
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed, signed
from dragulji.sim.base.cards import COPIES, gems_of
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Chips, Rules, with_rule
from dragulji.sim.hand.hands import best_layout, kept_gem_chips


def checked(record: DealRecord) -> DealRecord:
    """Return the record with what follows from it: cards from the pile, `void` and the chips."""
    replayer = replay(record)
    moves, void = tuple(replayer.turns), replayer.void or record.void
    if [each.discard for each in moves] != [each.discard for each in record.turns[: len(moves)]]:
        # A discard that was missed has been named by its taker, and may tell more.
        return checked(replace(record, turns=moves, void=void))
    record = replace(record, turns=moves, void=void)
    try:
        return replace(record, chips=_checked_chips(record, replayer))
    except InputError as error:
        refusal = RecordError(error, ("chips", 0))
    if record.version == 1:
        withheld = replace(record, rules=with_rule(record.rules, "withhold_opening", True))
        with suppress(InputError):
            return replace(withheld, chips=_checked_chips(withheld, replayer))
    raise refusal


_MOST_MELDS, _MOST_UNMELDED = 5, 12


class _Claim(NamedTuple):
    """What one seat's cards may be worth."""

    gems: frozenset[int]
    melds: range | None  # None for a player who left


def _checked_chips(record: DealRecord, replayer: Replayer) -> tuple[int | None, ...] | None:
    """Return every seat's chips if the cards settle them, and otherwise those that are given."""
    given = {seat: each for seat, each in enumerate(record.chips or (), 1) if each is not None}
    players = len(record.dealt)
    if record.void:
        return _agreed(dict.fromkeys(replayer.held, 0), given, replayer)
    if replayer.winner is not None and not any(replayer.unnamed.values()):
        return _agreed(_due(replayer, record.rules), given, replayer)
    if len(given) == players and (total := sum(given.values())):
        raise InputError(_("the chips must add up to 0, not {total}", total=signed(total)))
    may_be_void = replayer.winner is None and not any(given.values())
    if given and not may_be_void and not _could_pay(given, replayer, record.rules):
        chips = listed(f"{replayer.player(seat)} {signed(each)}" for seat, each in given.items())
        raise InputError(
            _("after these moves, no hands could give these chips: {chips}", chips=chips)
        )
    return record.chips if given else None


def _agreed(
    due: Mapping[int, int], given: Mapping[int, int], replayer: Replayer
) -> tuple[int, ...]:
    for seat, chips in given.items():
        if chips != due[seat]:
            raise InputError(
                _(
                    "by these rules the chips of {player} are {due}, not {given}",
                    player=replayer.player(seat),
                    due=signed(due[seat]),
                    given=signed(chips),
                )
            )
    return tuple(due.values())


def _due(replayer: Replayer, rules: Rules) -> dict[int, int]:
    claims = {seat: _claim(seat, replayer, rules) for seat in replayer.held}
    gems = {seat: min(claim.gems) for seat, claim in claims.items()}
    melds = {seat: claim.melds[0] for seat, claim in claims.items() if claim.melds}
    net = _fees(replayer, rules)
    for seat, each in gems.items():
        net[seat] += each * len(gems) - sum(gems.values())
    for seat, each in melds.items():
        net[seat] += each * len(melds) - sum(melds.values())
    return net


def _fees(replayer: Replayer, rules: Rules) -> dict[int, int]:
    net = dict.fromkeys(replayer.held, 0)
    for seat, action in replayer.left.items():
        net[seat] = -(rules.chips.pass_fee if action == "pass" else rules.chips.drop_fee)
    if replayer.winner is not None:
        net[replayer.winner] = -sum(net.values())
    return net


def _claim(seat: int, replayer: Replayer, rules: Rules) -> _Claim:
    cards, has_left = replayer.held[seat], seat in replayer.left
    goes_out = seat == replayer.winner and replayer.turns[-1].out
    if has_left and not replayer.unnamed[seat]:
        return _Claim(frozenset([kept_gem_chips(cards, replayer.open_card, rules)]), None)
    if replayer.winner is not None and not replayer.unnamed[seat]:
        table = len(replayer.held), len(replayer.still_in)
        laid = best_layout(cards, replayer.open_card, rules, *table, goes_out)
        assert laid is not None
        melds = laid.bonus - laid.penalty
        return _Claim(frozenset([laid.gems]), range(melds, melds + 1))
    # Until the deal is over, a player who is still in may yet throw a gem to another.
    holders = replayer.held if replayer.winner else replayer.left
    elsewhere = Counter(card for each in holders if each != seat for card in replayer.held[each])
    copies = (COPIES - elsewhere[gem] for gem in gems_of(replayer.open_card))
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


def _could_pay(given: Mapping[int, int], replayer: Replayer, rules: Rules) -> bool:
    claims, fees = {s: _claim(s, replayer, rules) for s in replayer.held}, _fees(replayer, rules)
    net = {seat: chips - fees[seat] for seat, chips in given.items()}
    leavers = {seat: chips for seat, chips in net.items() if seat in replayer.left}
    staying = {seat: chips for seat, chips in net.items() if seat not in leavers}
    return all(
        _is_within_reach(*each, claims, replayer, rules) for each in staying.items()
    ) and any(
        _pays_the_leavers(leavers, claims, all_gems) for all_gems in _all_gem_chips(rules.chips)
    )


def _is_within_reach(
    seat: int, chips: int, claims: Mapping[int, _Claim], replayer: Replayer, rules: Rules
) -> bool:
    """Tell whether a player still in can have made these chips, before fees.

    Only the bounds are checked, since a table may miscount by a chip and pay that.
    """
    if replayer.winner is None:  # who else leaves is not known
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
