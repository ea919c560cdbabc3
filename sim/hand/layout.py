"""The best-paying way to lay a hand down: list the melds it can make, then try their combinations.

Which wilds fill the melds is chosen last, since only the gems among them pay.
"""

from typing import Annotated, NamedTuple

import numpy as np

from dragulji.sim.hand.bag import (
    Bag,
    StoredBag,
    load,
    minus_all,
    minus_each,
    store,
    suited_copies,
    with_jokers,
)
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    OPENING,
    count,
    lowest,
    openings_lacking,
)
from dragulji.sim.hand.deal_rules import DealRules, suit_gem_chips, wilds_in
from dragulji.sim.hand.melds import Options, is_pure, list_options, meld_bonus, plain_pair
from dragulji.sim.machine.jit import helper, inline, shared
from dragulji.sim.machine.records import Array, Record

_MOST_MELDS = 5
_NOTHING_YET = -(1 << 60)


class Laying(Record):
    """The best layout found, and the room needed to find it."""

    gems: int
    bonus: int
    penalty: int
    meld_count: int
    melds: Annotated[Array, np.int64, _MOST_MELDS]
    first_gems_as_wilds: int
    second_gems_as_wilds: int

    worth: int
    options: Options
    trial: Annotated[Array, np.int64, _MOST_MELDS]
    chosen: Annotated[Array, np.int64, _MOST_MELDS + 1]
    bonuses: Annotated[Array, np.int64, _MOST_MELDS + 1]
    rests: Annotated[Array, StoredBag, _MOST_MELDS + 1]


class _Stakes(NamedTuple):
    """What stays the same while one hand is laid down."""

    hand: Bag
    wilds: int
    most_gems: int  # that any layout could be paid
    opponents: int
    rivals: int  # those still in
    going_out: bool


@inline
def _half_chips_of_deadwood(rules: DealRules, rest: Bag) -> int:
    return suited_copies(rest, ~rules.gems) + suited_copies(rest, HONOURS & ~rules.gems)


@inline
def _beats_best(gems: int, bonus: int, penalty: int, table: _Stakes, laying: Laying) -> bool:
    worth = gems * table.opponents + (bonus - penalty) * table.rivals
    if worth != laying.worth:
        return worth > laying.worth
    return (gems, bonus, -penalty) > (laying.gems, laying.bonus, -laying.penalty)


@inline
def _most_gem_chips(rules: DealRules, hand: Bag) -> int:
    most = 0
    for gem in (rules.first_gem, rules.second_gem):
        best = rules.gem_super_group_chips if hand.thrice & gem else 0
        for shown in range(suited_copies(hand, gem) + 1):
            best = max(best, suit_gem_chips(rules, shown))
        most += best
    return most


@inline
def _consider(rules: DealRules, rest: Bag, size: int, table: _Stakes, laying: Laying) -> None:
    """Keep the first `size` trial melds if they beat the best so far."""
    penalty = rules.no_opening_chips
    if size and count(laying.trial[0]) == 4:
        penalty = _half_chips_of_deadwood(rules, rest) >> 1
    if _beats_best(table.most_gems, laying.bonuses[size], penalty, table, laying):
        _place_gems(rules, rest, size, penalty, table, laying)


@helper
def _place_gems(
    rules: DealRules, rest: Bag, size: int, penalty: int, table: _Stakes, laying: Laying
) -> None:
    hand = table.hand
    bonus, wild_melds, tripled = laying.bonuses[size], 0, 0
    for index in range(size):
        meld = laying.trial[index]
        wild_melds += count(meld & JOKER_BIT)
        tripled |= meld if count(meld) == 1 else 0
    first_spare = suited_copies(rest, rules.first_gem)
    second_spare = suited_copies(rest, rules.second_gem)
    for first in range(min(first_spare, wild_melds) + 1):
        fewest = max(0, wild_melds - first - hand.jokers)
        for second in range(fewest, min(second_spare, wild_melds - first) + 1):
            gems = 0
            for gem, unshown in (
                (rules.first_gem, first_spare - first),
                (rules.second_gem, second_spare - second),
            ):
                paid = suited_copies(hand, gem) - (0 if rules.gems_pay_held else unshown)
                gems += (
                    rules.gem_super_group_chips if tripled & gem else suit_gem_chips(rules, paid)
                )
            if _beats_best(gems, bonus, penalty, table, laying):
                laying.worth = gems * table.opponents + (bonus - penalty) * table.rivals
                laying.gems, laying.bonus = gems, bonus
                laying.penalty, laying.meld_count = penalty, size
                laying.first_gems_as_wilds, laying.second_gems_as_wilds = first, second
                for index in range(size):
                    laying.melds[index] = laying.trial[index]


@inline
def _lay(
    rules: DealRules, meld: int, bonus: int, rest: Bag, size: int, table: _Stakes, laying: Laying
) -> None:
    """Add a meld to the `size` on trial, and consider the result."""
    laying.trial[size] = meld
    laying.bonuses[size + 1] = laying.bonuses[size] + bonus
    store(laying.rests[size + 1], rest)
    allowed = not table.going_out
    if table.going_out and size + 1 == _MOST_MELDS:
        for index in range(1, _MOST_MELDS):
            allowed |= is_pure(laying.trial[index])
    if allowed:
        _consider(rules, rest, size + 1, table, laying)


@inline
def _has_wilds(rules: DealRules, rest: Bag, table: _Stakes) -> bool:
    return rest.jokers <= table.hand.jokers + suited_copies(rest, rules.gems)


@inline
def _try_plain_pairs(rules: DealRules, base: int, table: _Stakes, laying: Laying) -> None:
    """Depth-first, from the `base` melds on trial."""
    size, last, again = base, 0, True
    while True:
        rest, pair = load(laying.rests[size]), 0
        pairs = min(table.wilds - rest.jokers, _MOST_MELDS - size)
        if pairs > 0 and not (table.going_out and size + pairs < _MOST_MELDS):
            pair = plain_pair(rest.once & rules.naturals, last, again)
        if pair:
            # At best, every wild left makes a pair as dear as this one.
            left = _half_chips_of_deadwood(rules, rest) - pairs * (4 if pair & HONOURS else 2)
            if _beats_best(table.most_gems, laying.bonuses[size], max(0, left) >> 1, table, laying):
                rest = with_jokers(minus_each(rest, pair), rest.jokers + 1)
                last, again = pair, _has_wilds(rules, rest, table)
                if again:
                    _lay(rules, pair | JOKER_BIT, 0, rest, size, table, laying)
                    size += 1
                continue
        if size == base:
            return
        size -= 1
        last, again = laying.trial[size] & ~JOKER_BIT, False


@inline
def _try_combinations(rules: DealRules, opening: int, table: _Stakes, laying: Laying) -> None:
    """Depth-first over the options. In `rests`, `jokers` counts the melds that took a wild."""
    start = minus_each(table.hand, opening)
    list_options(rules, start, opening != 0, laying.options)
    base = size = 1 if opening else 0
    laying.trial[0], laying.bonuses[size] = opening, meld_bonus(rules, opening)
    store(laying.rests[size], with_jokers(start, 0))
    if not table.going_out:
        _consider(rules, start, size, table, laying)
    option = 0
    while True:
        if option == laying.options.length or size == _MOST_MELDS:
            if opening and table.wilds:
                _try_plain_pairs(rules, size, table, laying)
            if size == base:
                return
            size -= 1
            option = laying.chosen[size] + 1
            continue
        meld, rest = laying.options.melds[option], load(laying.rests[size])
        rest = with_jokers(rest, rest.jokers + count(meld & JOKER_BIT))
        if count(meld) == 1:
            fits, rest = rest.thrice & meld != 0, minus_all(rest, meld)
        else:
            fits, rest = not meld & ~JOKER_BIT & ~rest.once, minus_each(rest, meld)
        if fits and _has_wilds(rules, rest, table):
            laying.chosen[size] = option
            _lay(rules, meld, meld_bonus(rules, meld), rest, size, table, laying)
            size += 1
        else:
            option += 1


@shared
def lay_down(
    rules: DealRules, hand: Bag, players: int, playing: int, going_out: bool, laying: Laying
) -> bool:
    """Fill `laying` with the best layout. False if the hand is to go out and cannot."""
    laying.worth = _NOTHING_YET
    wilds, most_gems = wilds_in(rules, hand), _most_gem_chips(rules, hand)
    table = _Stakes(hand, wilds, most_gems, players - 1, playing - 1, going_out)
    openings = openings_lacking(hand.once, 0) & rules.opening_starts
    may_lay_none = not going_out and (not openings or rules.withhold_opening != 0)
    while True:
        opening = lowest(openings) * OPENING  # none in the last pass
        if opening or may_lay_none:
            _try_combinations(rules, opening, table, laying)
        if not openings:
            return laying.worth != _NOTHING_YET
        openings &= openings - 1


@inline
def gems_kept_on_folding(rules: DealRules, hand: Bag) -> Bag:
    """Up to two gems: a pair of one suit if there is one."""
    pair = lowest(hand.twice & rules.gems)
    return Bag(pair, pair, 0, 0) if pair else Bag(hand.once & rules.gems, 0, 0, 0)
