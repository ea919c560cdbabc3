"""The terms of one deal, as kernels read them: the rules, and all that the open card settles."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from dragulji.sim.base import cards
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import Bag, suited_copies
from dragulji.sim.hand.bits import (
    OPENING_STARTS,
    RUN,
    RUN_STARTS,
    SUITED,
    lowest,
    openings_through,
    runs_through,
)
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.records import Record, new, new_array


class DealRules(Record):
    open_card: int
    # Masks of cards.
    twin: int  # the open card
    low_flank: int
    high_flank: int
    super_sequence: int
    marriage: int  # the queen and king
    first_gem: int
    second_gem: int
    gems: int
    naturals: int  # cards that may stand for themselves
    # Masks of starts.
    run_starts: int
    opening_starts: int
    # Switches.
    mixed_super_sequence: int  # it joins numbers to honours
    gems_pay_held: int
    gems_at_face_value: int
    marriage_in_opening: int
    wild_in_super_sequence: int
    withhold_opening: int
    reshuffles: int
    max_rounds: int
    # Chips.
    pass_fee_chips: int
    drop_fee_chips: int
    no_opening_chips: int
    super_sequence_chips: int
    super_group_chips: int
    marriage_chips: int
    gem_chips: int
    gem_pair_chips: int
    gem_super_group_chips: int


@lru_cache(maxsize=1024)
def deal_rules(open_card: int, rules: Rules) -> DealRules:
    terms = new(DealRules)
    low, high = (1 << card for card in cards.flanks_of(open_card))
    first_gem, second_gem = (1 << card for card in cards.gems_of(open_card))
    always_wild = 0 if rules.gems_at_face_value else first_gem | second_gem
    super_sequence = low | 1 << open_card | high
    start = lowest(super_sequence) & RUN_STARTS

    terms.open_card, terms.twin = open_card, 1 << open_card
    terms.low_flank, terms.high_flank, terms.super_sequence = low, high, super_sequence
    terms.marriage = sum(1 << card for card in cards.marriage_of(open_card))
    terms.first_gem, terms.second_gem, terms.gems = first_gem, second_gem, first_gem | second_gem
    terms.naturals = SUITED & ~always_wild
    terms.run_starts = RUN_STARTS & ~runs_through(always_wild)
    terms.opening_starts = OPENING_STARTS & ~openings_through(always_wild)
    terms.mixed_super_sequence = start * RUN != super_sequence
    terms.gems_pay_held = rules.gems_pay == "held"
    terms.gems_at_face_value = rules.gems_at_face_value
    terms.marriage_in_opening = rules.marriage_in_opening
    terms.wild_in_super_sequence = rules.wild_in_super_sequence
    terms.withhold_opening = rules.withhold_opening
    terms.reshuffles = rules.empty_stock == "reshuffle"
    terms.max_rounds = rules.max_rounds
    for name, value in asdict(rules.chips).items():
        setattr(terms, f"{name}_chips", value)
    return terms


@lru_cache(maxsize=16)
def rules_by_open_card(rules: Rules) -> Any:
    table = new_array(DealRules, 4 * cards.LANE)
    for open_card in cards.SUITED_CARDS:
        table[open_card] = deal_rules(open_card, rules)
    return table


@inline
def wilds_in(terms: DealRules, hand: Bag) -> int:
    return hand.jokers + suited_copies(hand, terms.gems)


@inline
def suit_gem_chips(terms: DealRules, gems: int) -> int:
    """What gems of one suit pay, outside a gem super group."""
    return (gems >> 1) * terms.gem_pair_chips + (gems & 1) * terms.gem_chips


@inline
def held_gem_chips(terms: DealRules, hand: Bag) -> int:
    """What the hand's gems would pay if all were shown, outside a gem super group."""
    first = suit_gem_chips(terms, suited_copies(hand, terms.first_gem))
    return first + suit_gem_chips(terms, suited_copies(hand, terms.second_gem))
