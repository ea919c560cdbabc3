"""The best-paying way to lay a hand down: list the melds it can make, then try their combinations.

A meld is a mask. The joker's bit in it stands for any wild, and a lone card for three of it. Which
wilds fill the melds is chosen last, since only the gems among them pay.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.hand.bag import Bag, StoredBag, load, minus_all, minus_each, store, suited_copies
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    OPENING,
    RUN,
    count,
    group_at,
    group_starts,
    lowest,
    openings_lacking,
    partners,
    run_starts,
    same_rank,
)
from dragulji.sim.hand.terms import Terms, suit_gem_chips, wilds_in
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array, Record

MELD_KINDS = (
    "opening",
    "sequence",
    "group",
    "super_sequence",
    "super_group",
    "marriage",
    "gem_super_group",
)
AN_OPENING, SEQUENCE, GROUP, SUPER_SEQUENCE, SUPER_GROUP, MARRIAGE, GEM_SUPER_GROUP = range(7)
_MOST_MELDS = 5
_MOST_OPTIONS = 128  # 17 cards have at most 7 partners each, so under 60 pairs, and fewer triples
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
    most_gems: int  # that any layout could be paid
    option_count: int
    first_plain_pair: int
    options: Annotated[Array, np.int64, _MOST_OPTIONS]
    trial: Annotated[Array, np.int64, _MOST_MELDS]
    chosen: Annotated[Array, np.int64, _MOST_MELDS + 1]
    bonuses: Annotated[Array, np.int64, _MOST_MELDS + 1]
    rests: Annotated[Array, StoredBag, _MOST_MELDS + 1]


@inline
def meld_kind(terms: Terms, meld: int) -> int:
    naturals = meld & ~JOKER_BIT
    if count(meld) == 4:
        return AN_OPENING
    if count(meld) == 1:
        return GEM_SUPER_GROUP if meld & terms.gems else SUPER_GROUP
    if meld == terms.super_sequence:
        return SUPER_SEQUENCE
    if terms.wild_in_super_sequence and meld & terms.twin and not naturals & ~terms.super_sequence:
        return SUPER_SEQUENCE
    if meld & terms.marriage == terms.marriage:
        return MARRIAGE
    return GROUP if naturals & same_rank(naturals) else SEQUENCE


@inline
def is_married_opening(terms: Terms, meld: int) -> bool:
    married = meld & terms.marriage == terms.marriage
    return terms.marriage_in_opening != 0 and married and count(meld) == 4


@inline
def meld_bonus(terms: Terms, meld: int) -> int:
    if count(meld) == 1:
        return 0 if meld & terms.gems else terms.super_group_chips
    if not meld & (terms.twin | terms.marriage):
        return 0
    kind = meld_kind(terms, meld)
    if kind == MARRIAGE or is_married_opening(terms, meld):
        return terms.marriage_chips
    return terms.super_sequence_chips if kind == SUPER_SEQUENCE else 0


@inline
def is_pure(meld: int) -> bool:
    """Whether a meld of three can be the pure companion."""
    return count(meld) == 1 or run_starts(meld & ~JOKER_BIT) != 0


@inline
def _offer(laying: Laying, meld: int) -> None:
    laying.options[laying.option_count] = meld
    laying.option_count += 1


@inline
def _offer_pairs(terms: Terms, held: int, with_bonus: bool, laying: Laying) -> None:
    firsts = held & partners(held)
    while firsts:
        first = lowest(firsts)
        firsts ^= first
        seconds = firsts & partners(first)
        while seconds:
            meld = first | lowest(seconds) | JOKER_BIT
            if (meld_bonus(terms, meld) > 0) == with_bonus:
                _offer(laying, meld)
            seconds &= seconds - 1


@helper
def _list_options(terms: Terms, hand: Bag, with_opening: bool, laying: Laying) -> None:
    """Last come the plain pairs, which need a wild and earn no bonus: honours, then numbers."""
    laying.option_count = 0
    held = hand.once & terms.naturals
    pairable = held if with_opening and wilds_in(terms, hand) else 0
    sets = hand.thrice
    while sets:
        _offer(laying, lowest(sets))
        sets &= sets - 1
    listed_as_sequence = with_opening and not terms.mixed_super_sequence
    if held & terms.super_sequence == terms.super_sequence and not listed_as_sequence:
        _offer(laying, terms.super_sequence)
    if terms.wild_in_super_sequence and held & terms.twin:
        for flank in (terms.low_flank, terms.high_flank):
            if held & flank and not (with_opening and flank & partners(terms.twin)):
                _offer(laying, terms.twin | flank | JOKER_BIT)
    if with_opening:
        runs, groups = run_starts(held), group_starts(held)
        while runs:
            _offer(laying, lowest(runs) * RUN)
            runs &= runs - 1
        while groups:
            _offer(laying, group_at(lowest(groups)))
            groups &= groups - 1
    _offer_pairs(terms, pairable & (terms.marriage | terms.super_sequence), True, laying)
    laying.first_plain_pair = laying.option_count
    _offer_pairs(terms, pairable & HONOURS, False, laying)
    _offer_pairs(terms, pairable & ~HONOURS, False, laying)


@inline
def _half_chips_of_deadwood(terms: Terms, rest: Bag) -> int:
    return suited_copies(rest, ~terms.gems) + suited_copies(rest, HONOURS & ~terms.gems)


@inline
def _beats_best(
    gems: int, bonus: int, penalty: int, players: int, playing: int, laying: Laying
) -> bool:
    worth = gems * (players - 1) + (bonus - penalty) * (playing - 1)
    if worth != laying.worth:
        return worth > laying.worth
    return (gems, bonus, -penalty) > (laying.gems, laying.bonus, -laying.penalty)


@inline
def _most_gem_chips(terms: Terms, hand: Bag) -> int:
    most = 0
    for gem in (terms.first_gem, terms.second_gem):
        best = terms.gem_super_group_chips if hand.thrice & gem else 0
        for shown in range(suited_copies(hand, gem) + 1):
            best = max(best, suit_gem_chips(terms, shown))
        most += best
    return most


@inline
def _consider(
    terms: Terms, hand: Bag, rest: Bag, size: int, players: int, playing: int, laying: Laying
) -> None:
    """Keep the first `size` trial melds if they beat the best so far."""
    penalty = terms.no_opening_chips
    if size and count(laying.trial[0]) == 4:
        penalty = _half_chips_of_deadwood(terms, rest) >> 1
    if _beats_best(laying.most_gems, laying.bonuses[size], penalty, players, playing, laying):
        _place_gems(terms, hand, rest, size, penalty, players, playing, laying)


@helper
def _place_gems(
    terms: Terms,
    hand: Bag,
    rest: Bag,
    size: int,
    penalty: int,
    players: int,
    playing: int,
    laying: Laying,
) -> None:
    bonus, wild_melds, tripled = laying.bonuses[size], 0, 0
    for index in range(size):
        meld = laying.trial[index]
        wild_melds += count(meld & JOKER_BIT)
        tripled |= meld if count(meld) == 1 else 0
    first_spare = suited_copies(rest, terms.first_gem)
    second_spare = suited_copies(rest, terms.second_gem)
    for first in range(min(first_spare, wild_melds) + 1):
        fewest = max(0, wild_melds - first - hand.jokers)
        for second in range(fewest, min(second_spare, wild_melds - first) + 1):
            gems = 0
            for gem, unshown in (
                (terms.first_gem, first_spare - first),
                (terms.second_gem, second_spare - second),
            ):
                paid = suited_copies(hand, gem) - (0 if terms.gems_pay_held else unshown)
                gems += (
                    terms.gem_super_group_chips if tripled & gem else suit_gem_chips(terms, paid)
                )
            if _beats_best(gems, bonus, penalty, players, playing, laying):
                laying.worth = gems * (players - 1) + (bonus - penalty) * (playing - 1)
                laying.gems, laying.bonus = gems, bonus
                laying.penalty, laying.meld_count = penalty, size
                laying.first_gems_as_wilds, laying.second_gems_as_wilds = first, second
                for index in range(size):
                    laying.melds[index] = laying.trial[index]


@helper
def _try_combinations(
    terms: Terms,
    hand: Bag,
    opening: int,
    players: int,
    playing: int,
    going_out: bool,
    laying: Laying,
) -> None:
    """Depth-first over the options. In `rests`, `jokers` counts the melds that took a wild."""
    start = minus_each(hand, opening)
    _list_options(terms, start, opening != 0, laying)
    base = size = 1 if opening else 0
    laying.trial[0], laying.bonuses[size] = opening, meld_bonus(terms, opening)
    store(laying.rests[size], Bag(start.once, start.twice, start.thrice, 0))
    if not going_out:
        _consider(terms, hand, start, size, players, playing, laying)
    most_gems, wilds = laying.most_gems, wilds_in(terms, hand)
    option = 0
    while True:
        meld, rest = laying.options[option], load(laying.rests[size])
        exhausted = option == laying.option_count or size == _MOST_MELDS
        if not exhausted and option >= laying.first_plain_pair:
            # At best, every wild left makes a pair as dear as this one.
            pairs = min(wilds - rest.jokers, _MOST_MELDS - size)
            left = _half_chips_of_deadwood(terms, rest) - pairs * (4 if meld & HONOURS else 2)
            exhausted = (
                pairs == 0
                or (going_out and size + pairs < _MOST_MELDS)
                or not _beats_best(
                    most_gems, laying.bonuses[size], max(0, left) >> 1, players, playing, laying
                )
            )
        if exhausted:
            if size == base:
                return
            size -= 1
            option = laying.chosen[size] + 1
            continue
        wild_melds = rest.jokers + count(meld & JOKER_BIT)
        if count(meld) == 1:
            fits, rest = rest.thrice & meld != 0, minus_all(rest, meld)
        else:
            fits, rest = not meld & ~JOKER_BIT & ~rest.once, minus_each(rest, meld)
        if not fits or wild_melds > hand.jokers + suited_copies(rest, terms.gems):
            option += 1
            continue
        laying.trial[size], laying.chosen[size] = meld, option
        laying.bonuses[size + 1] = laying.bonuses[size] + meld_bonus(terms, meld)
        size += 1
        store(laying.rests[size], Bag(rest.once, rest.twice, rest.thrice, wild_melds))
        allowed = not going_out
        if going_out and size == _MOST_MELDS:
            for index in range(1, size):
                allowed |= is_pure(laying.trial[index])
        if allowed:
            _consider(terms, hand, rest, size, players, playing, laying)


@kernel
def lay_down(
    terms: Terms, hand: Bag, players: int, playing: int, going_out: bool, laying: Laying
) -> bool:
    """Fill `laying` with the best layout. False if the hand is to go out and cannot."""
    laying.worth, laying.most_gems = _NOTHING_YET, _most_gem_chips(terms, hand)
    openings = openings_lacking(hand.once, 0) & terms.opening_starts
    while True:
        # The last pass, with no opening, covers holding one back.
        opening = lowest(openings) * OPENING
        if opening or not going_out:
            _try_combinations(terms, hand, opening, players, playing, going_out, laying)
        if not openings:
            return laying.worth != _NOTHING_YET
        openings &= openings - 1


@inline
def gems_kept_on_folding(terms: Terms, hand: Bag) -> Bag:
    """Up to two gems: a pair of one suit if there is one."""
    pair = lowest(hand.twice & terms.gems)
    return Bag(pair, pair, 0, 0) if pair else Bag(hand.once & terms.gems, 0, 0, 0)
