"""The kinds of meld, and those that a hand can make.

A meld is a mask. The joker's bit in it stands for any wild, and a lone card for three of it.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.hand.bag import (
    Bag,
)
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    RUN,
    count,
    group_at,
    group_starts,
    lowest,
    only_if,
    partners,
    run_starts,
    same_rank,
)
from dragulji.sim.hand.deal_rules import DealRules, wilds_in
from dragulji.sim.hand.fragments import first_pair, partners_above
from dragulji.sim.machine.jit import inline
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
_MOST_OPTIONS = 64  # 17 cards make at most 17 groups and 11 runs, and a few melds with a bonus


class Options(Record):
    length: int
    melds: Annotated[Array, np.int64, _MOST_OPTIONS]


@inline
def meld_kind(rules: DealRules, meld: int) -> int:
    naturals = meld & ~JOKER_BIT
    if count(meld) == 4:
        return AN_OPENING
    if count(meld) == 1:
        return GEM_SUPER_GROUP if meld & rules.gems else SUPER_GROUP
    if meld == rules.super_sequence:
        return SUPER_SEQUENCE
    if rules.wild_in_super_sequence and meld & rules.twin and not naturals & ~rules.super_sequence:
        return SUPER_SEQUENCE
    if meld & rules.marriage == rules.marriage:
        return MARRIAGE
    return GROUP if naturals & same_rank(naturals) else SEQUENCE


@inline
def is_married_opening(rules: DealRules, meld: int) -> bool:
    married = meld & rules.marriage == rules.marriage
    return rules.marriage_in_opening != 0 and married and count(meld) == 4


@inline
def meld_bonus(rules: DealRules, meld: int) -> int:
    if count(meld) == 1:
        return 0 if meld & rules.gems else rules.super_group_chips
    if not meld & (rules.twin | rules.marriage):
        return 0
    kind = meld_kind(rules, meld)
    if kind == MARRIAGE or is_married_opening(rules, meld):
        return rules.marriage_chips
    return rules.super_sequence_chips if kind == SUPER_SEQUENCE else 0


@inline
def is_pure(meld: int) -> bool:
    """Whether a meld of three can be the pure companion."""
    return count(meld) == 1 or run_starts(meld & ~JOKER_BIT) != 0


@inline
def _offer(options: Options, meld: int) -> None:
    options.melds[options.length] = meld
    options.length += 1


@inline
def _offer_bonus_pairs(rules: DealRules, held: int, options: Options) -> None:
    pair = first_pair(held)
    while pair:
        if meld_bonus(rules, pair | JOKER_BIT) > 0:
            _offer(options, pair | JOKER_BIT)
        pair = _pair_from(held, lowest(pair), (pair & pair - 1) << 1)


@inline
def _pair_from(held: int, first: int, second: int) -> int:
    """Pairs go in the order of their first card, and then of their second."""
    seconds = only_if(held & first != 0, held & partners_above(first) & -second)
    return first | lowest(seconds) if seconds else first_pair(held & -(first << 1))


@inline
def plain_pair(held: int, last: int, again: bool) -> int:
    """The next after `last`, or with `again` perhaps the same. Honours come first."""
    first, second = lowest(last), (last & last - 1) << (not again)
    if last & ~HONOURS:
        return _pair_from(held & ~HONOURS, first, second)
    return _pair_from(held & HONOURS, first or 1, second) or first_pair(held & ~HONOURS)


@inline
def list_options(rules: DealRules, hand: Bag, with_opening: bool, options: Options) -> None:
    """All but the plain pairs, which need a wild and earn no bonus."""
    options.length = 0
    held = hand.once & rules.naturals
    pairable = held if with_opening and wilds_in(rules, hand) else 0
    sets = hand.thrice
    while sets:
        _offer(options, lowest(sets))
        sets &= sets - 1
    listed_as_sequence = with_opening and not rules.mixed_super_sequence
    if held & rules.super_sequence == rules.super_sequence and not listed_as_sequence:
        _offer(options, rules.super_sequence)
    if rules.wild_in_super_sequence and held & rules.twin:
        for flank in (rules.low_flank, rules.high_flank):
            if held & flank and not (with_opening and flank & partners(rules.twin)):
                _offer(options, rules.twin | flank | JOKER_BIT)
    if with_opening:
        runs, groups = run_starts(held), group_starts(held)
        while runs:
            _offer(options, lowest(runs) * RUN)
            runs &= runs - 1
        while groups:
            _offer(options, group_at(lowest(groups)))
            groups &= groups - 1
    _offer_bonus_pairs(rules, pairable & (rules.marriage | rules.super_sequence), options)
