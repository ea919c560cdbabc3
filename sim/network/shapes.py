"""The shape of 16 cards: all that can be said of them without knowing which cards are live.

Finding it takes a search, and hands come back turn after turn, so shapes are remembered.
"""

from typing import Annotated, NamedTuple

import numpy as np

from dragulji.sim.hand.bag import (
    Bag,
    StoredBag,
    load,
    minus,
    minus_all,
    minus_each,
    plus,
    store,
    suited_copies,
)
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    OPENING,
    RUN,
    SUITED,
    adjacent,
    count,
    first_card,
    group_at,
    group_completions,
    group_starts,
    lowest,
    only_if,
    opening_cards,
    openings_lacking,
    partners,
    run_cards,
    run_completions,
    run_starts,
)
from dragulji.sim.hand.deal_rules import DealRules, wilds_in
from dragulji.sim.hand.fragments import first_pair
from dragulji.sim.hand.layout import Laying, lay_down
from dragulji.sim.hand.search import after_discard, list_ways, may_go, prospects_of, within
from dragulji.sim.hand.ways import PURE_READY, Prospects, Ways, nothing_found
from dragulji.sim.machine.jit import helper, inline, shared
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.machine.streams import derive
from dragulji.sim.observation.features import holds_marriage, safe_bonus, super_sequence_held

_OUTS_SOUGHT_WITHIN = 3  # further from going out, that is slow
_OUTS_CHECKED_WITHIN = 2  # the search names some too many; one hand in fifty is still a little off
_REMEMBERED = 1024
_TABLE_TO_LAY_AT = 4


class Shape(Record):
    hand: StoredBag
    open_card: int
    distance: int
    pure_ready: int
    openings: int
    melds: int
    runs: int
    pairs: int
    deadwood: int
    laid_gems: int
    laid_bonus: int
    safe_bonus: int
    marriages: int
    # Masks of cards.
    outs: int
    pure_outs: int
    opening_outs: int
    opening_steps: int
    loose: int
    singles: int
    pair_outs: int
    run_outs: int
    spare_outs: int
    sequence_lacks: int
    group_outs: int
    marriage_lacks: int


class Shapes(Record):
    """Valid for one set of rules. What it remembers changes the speed, and never an answer."""

    known: Annotated[Array, Shape, _REMEMBERED]
    marks: Annotated[Array, np.uint8, _REMEMBERED]  # a few bits of each: they stay in the cache
    laying: Laying
    ways: Ways
    drawn_ways: Ways  # of the 17 cards whose discards were last asked about
    drawn_open_card: int


class _Sorted(NamedTuple):
    loose: Bag
    melds: int
    runs: int


@inline
def _look_up(rules: DealRules, hand: Bag, shapes: Shapes) -> tuple[int, bool]:
    """The hand's place in `known`, and whether it is there."""
    place, mark = _place_and_mark(hand)
    shape = shapes.known[place]
    if shapes.marks[place] != mark:
        return place, False
    return place, load(shape.hand) == hand and shape.open_card == rules.open_card


@inline
def _place_and_mark(hand: Bag) -> tuple[int, int]:
    bits = derive(hand.once ^ hand.twice << 3 ^ hand.thrice << 2, hand.jokers)
    return bits >> 8 & _REMEMBERED - 1, bits & 0xFF


@shared
def shape_within(rules: DealRules, hand: Bag, slack: int, shapes: Shapes) -> int:
    """Where in `known` the hand's shape is, until the next call; or -1 if its distance exceeds
    `slack`. The distance must be at least that."""
    place, is_known = _look_up(rules, hand, shapes)
    shape, prospects = shapes.known[place], nothing_found()
    if is_known:
        return place if shape.distance == slack else -1
    if 0 < slack <= _OUTS_SOUGHT_WITHIN:
        prospects = prospects_of(rules, hand, slack, slack <= _OUTS_CHECKED_WITHIN, shapes.ways)
        if not prospects.any:
            return -1
    elif not within(rules, hand, slack):
        return -1
    _describe(rules, hand, slack, prospects, shapes)
    return place


@helper
def shape_after_discard(
    rules: DealRules, hand: Bag, card: int, distance: int, shapes: Shapes
) -> int:
    """As `shape_within`, at the whole hand's own distance. One search serves all its discards."""
    left, ways = minus(hand, card), shapes.drawn_ways
    listed = load(ways.hand) == hand and shapes.drawn_open_card == rules.open_card
    if listed and not may_go(rules, ways) >> card & 1:
        return -1
    place, is_known = _look_up(rules, left, shapes)
    if not 0 < distance <= _OUTS_SOUGHT_WITHIN or is_known:
        return shape_within(rules, left, distance, shapes)
    if not listed:
        shapes.drawn_open_card = rules.open_card
        list_ways(rules, hand, distance, ways)
    checked = distance <= _OUTS_CHECKED_WITHIN
    prospects = after_discard(rules, card, distance, checked, ways, shapes.ways)
    if not prospects.any:
        return -1
    _describe(rules, left, distance, prospects, shapes)
    return place


@inline
def _true_outs(rules: DealRules, hand: Bag, distance: int, prospects: Prospects) -> int:
    outs = prospects.any & (SUITED | JOKER_BIT)
    doubtful = outs & rules.naturals & ~(prospects.pure | prospects.openings | prospects.sure)
    while doubtful:
        card = first_card(doubtful)
        doubtful &= doubtful - 1
        if not within(rules, plus(hand, card), distance - 1):
            outs ^= 1 << card
    return outs


@inline
def _cheapest_opening(rules: DealRules, hand: Bag, starts: int) -> int:
    """Of these openings, the one that leaves most in melds and bonuses."""
    best, most = lowest(starts) * OPENING, -1
    while starts & starts - 1 or (starts and most >= 0):
        rest = minus_each(hand, lowest(starts) * OPENING)
        left = count(run_starts(rest.once)) + count(group_starts(rest.once))
        left += 2 * count(rest.thrice) + 3 * (super_sequence_held(rules, rest) != 0)
        left += rest.once & rules.marriage == rules.marriage
        if left > most:
            best, most = lowest(starts) * OPENING, left
        starts &= starts - 1
    return best


@inline
def _sorted(pool: Bag, groups_first: bool) -> _Sorted:
    """Take out complete melds, greedily."""
    melds = runs = 0
    while True:
        run, group = run_starts(pool.once), group_starts(pool.once)
        if group and (groups_first or not run):
            pool = minus_each(pool, group_at(lowest(group)))
        elif run:
            pool, runs = minus_each(pool, lowest(run) * RUN), runs + 1
        else:
            return _Sorted(pool, melds, runs)
        melds += 1


@shared
def _describe(
    rules: DealRules, hand: Bag, distance: int, prospects: Prospects, shapes: Shapes
) -> None:
    place, mark = _place_and_mark(hand)
    shape, laying, shapes.marks[place] = shapes.known[place], shapes.laying, mark
    store(shape.hand, hand)
    shape.open_card, shape.distance = rules.open_card, distance
    shape.outs = prospects.any & (SUITED | JOKER_BIT)
    if 0 < distance <= _OUTS_CHECKED_WITHIN:
        shape.outs = _true_outs(rules, hand, distance, prospects)
    shape.outs |= rules.gems if shape.outs & JOKER_BIT else 0
    shape.pure_outs = prospects.pure & SUITED

    held = openings_lacking(hand.once, 0) & rules.opening_starts
    one_short = openings_lacking(hand.once, 1) & rules.opening_starts
    two_short = openings_lacking(hand.once, 2) & rules.opening_starts
    shape.openings = count(held)
    shape.opening_outs = 0 if held else opening_cards(one_short) & ~hand.once
    shape.opening_steps = 0 if held else opening_cards(two_short) & ~hand.once & ~shape.opening_outs
    opening = _cheapest_opening(rules, hand, held or one_short)
    rest = minus_each(hand, opening)

    shape.safe_bonus = safe_bonus(rules, rest)
    couple = hand if rules.marriage_in_opening else rest
    shape.marriages = holds_marriage(rules, couple)
    shape.marriage_lacks = rules.marriage & ~(couple.twice if shape.marriages else couple.once)
    if not shape.marriage_lacks and not shape.marriages:
        shape.marriage_lacks = adjacent(rules.marriage) & ~rules.marriage | JOKER_BIT
    shape.group_outs = rest.twice & ~rest.thrice
    pool = minus_all(rest, rules.gems)
    sequence = super_sequence_held(rules, pool)
    pool = minus_each(pool, sequence)
    shape.sequence_lacks = rules.super_sequence & ~pool.once
    triples = count(pool.thrice)
    pool = minus_all(pool, pool.thrice)

    best = by_runs = _sorted(pool, False)
    if run_cards(run_starts(pool.once)) & group_at(group_starts(pool.once)):
        by_groups = _sorted(pool, True)
        best = by_groups if by_groups.melds > by_runs.melds else by_runs
    shape.melds = best.melds + triples + (sequence != 0)
    shape.runs = by_runs.runs + triples + (sequence != 0 and not rules.mixed_super_sequence)
    shape.pure_ready = prospects.pure & PURE_READY != 0 if prospects.any else shape.runs > 0
    loose = shape.loose = best.loose.once
    shape.singles = loose & ~partners(loose)
    shape.run_outs = run_completions(loose) & rules.naturals
    shape.pair_outs = shape.run_outs | group_completions(loose)
    shape.spare_outs = (
        run_completions(pool.once) | group_completions(pool.once)
    ) & ~shape.pair_outs
    _count_deadwood(rules, hand, best.loose, shape)
    shape.laid_gems = shape.laid_bonus = 0
    if held:
        lay_down(rules, hand, _TABLE_TO_LAY_AT, _TABLE_TO_LAY_AT, False, laying)
        shape.laid_gems, shape.laid_bonus = laying.gems, laying.bonus - laying.penalty


@inline
def _count_deadwood(rules: DealRules, hand: Bag, loose: Bag, shape: Shape) -> None:
    """Pair up the loose cards, honours first, and let the wilds meld what pairs they can."""
    shape.pairs, wilds = 0, wilds_in(rules, hand)
    shape.deadwood = suited_copies(loose, SUITED) + suited_copies(loose, HONOURS)
    for cards, half_chips in ((HONOURS, 4), (SUITED, 2)):
        pair = first_pair(loose.once & cards)
        while pair:
            loose = minus_each(loose, pair)
            shape.pairs += 1
            shape.deadwood -= only_if(shape.pairs <= wilds, half_chips)
            pair = first_pair(loose.once & cards)
