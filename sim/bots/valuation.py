"""What a hand is worth, in chips, to the policy family with settings.

    worth = chance of the opening * (penalty saved + gems + marriage) + other bonuses + the race

The chances are rough: a wanted copy turns up at a fixed `rate` in the turns that are left.
"""

from typing import NamedTuple

from dragulji.sim.bots.settings import Weights
from dragulji.sim.hand.bag import Bag, copies, load, minus_each, plus, rest_of_pack, suited_copies
from dragulji.sim.hand.bits import (
    JOKER_BIT,
    OPENING,
    SUITED,
    count,
    lowest,
    opening_cards,
    openings_lacking,
    run_completions,
    run_starts,
    runs_lacking,
)
from dragulji.sim.hand.deal_rules import DealRules, held_gem_chips
from dragulji.sim.hand.ways import PURE_READY, Prospects
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.vectors import as_float
from dragulji.sim.observation.features import holds_marriage, super_sequence_held
from dragulji.sim.observation.view import View

_USUAL_DEADWOOD = 2.5  # chips that a loser with an opening still pays each rival
_HALF_OUTS, _HALF_PURE_OUTS = 16.0, 6.0  # outs that halve the cost of having none
_RUN_DRAWS = 6.0
_MANY_OUTS = 64.0


class RunOutlook(NamedTuple):
    """Copies of what the chances of runs depend on, which a loop can keep in registers."""

    opening_starts: int
    run_starts: int
    naturals: int
    pair_trust: float  # in openings that lack two cards
    single_trust: float


class Outlook(NamedTuple):
    """What stays the same while one decision is weighed."""

    unseen: Bag
    per_draw: float  # chance of one given copy in one draw
    rate: float  # the same, over the draws counted on for the opening
    bonus_rate: float
    rivals: float  # opponents still in
    opponents: float
    speed: float
    runs: RunOutlook


class Holdings(NamedTuple):
    if_opened: float  # chips that hang on having an opening
    regardless: float


@inline
def chance(tries: float) -> float:
    """Close to 1 - exp(-tries), and cheaper."""
    return 1.0 - 1.0 / (1.0 + tries + 0.5 * tries * tries)


@inline
def has_opening(rules: DealRules, held: int) -> bool:
    return openings_lacking(held, 0) & rules.opening_starts != 0


@inline
def outlook_of(view: View, weights: Weights) -> Outlook:
    rules, hand = view.rules, load(view.hand)
    unseen = load(view.unseen) if weights.count_seen else rest_of_pack(plus(hand, rules.open_card))
    per_draw = 1.0 / max(1, copies(unseen, SUITED | JOKER_BIT))
    # Deals at small tables last more rounds.
    share = per_draw * (0.7 + 1.2 / view.playing) / (1.0 + weights.ageing * view.round)
    rate, bonus_rate = share * weights.horizon, share * weights.bonus_horizon
    speed = weights.speed_opened if has_opening(rules, hand.once) else weights.speed
    rivals, opponents = view.playing - 1.0, view.players - 1.0
    trust = weights.opening_singles * 4.0 * rate
    runs = RunOutlook(
        rules.opening_starts, rules.run_starts, rules.naturals, weights.opening_pairs, trust
    )
    return Outlook(unseen, per_draw, rate, bonus_rate, rivals, opponents, speed, runs)


@inline
def opening_chance(held: int, outlook: Outlook) -> float:
    starts, unseen, rate = outlook.runs.opening_starts, outlook.unseen, outlook.rate
    if openings_lacking(held, 0) & starts:
        return 1.0
    outs = suited_copies(unseen, opening_cards(openings_lacking(held, 1) & starts) & ~held)
    two_short = openings_lacking(held, 2) & starts
    # A window counts by the copies left of its scarcer card.
    pairs = (
        count(two_short & openings_lacking(held | unseen.once & SUITED, 0))
        + 2 * count(two_short & openings_lacking(held | unseen.twice & SUITED, 0))
        + 3 * count(two_short & openings_lacking(held | unseen.thrice & SUITED, 0))
    )
    singles = count(openings_lacking(held, 3) & starts)
    far = outlook.runs.pair_trust * as_float(pairs) + outlook.runs.single_trust * as_float(singles)
    return chance(rate * (as_float(outs) + rate * far))


@inline
def run_chance(held: int, outlook: Outlook) -> float:
    """The chance of a pure run among these cards."""
    if run_starts(held):
        return 1.0
    outs = suited_copies(outlook.unseen, run_completions(held) & outlook.runs.naturals)
    starts = count(runs_lacking(held, 2) & outlook.runs.run_starts)
    return chance(_RUN_DRAWS * outlook.per_draw * (as_float(outs) + 0.3 * as_float(starts)))


@inline
def _completion_chance(weights: Weights, lacking: int, outlook: Outlook) -> float:
    """The chance of getting the one or two lacking cards of a bonus meld."""
    first = chance(outlook.bonus_rate * suited_copies(outlook.unseen, lowest(lacking)))
    if count(lacking) == 1:
        return first
    second = chance(outlook.bonus_rate * suited_copies(outlook.unseen, lacking & lacking - 1))
    return min(1.0, weights.long_shots * second) * first


@inline
def bonus_cards(rules: DealRules, hand: Bag) -> int:
    """The cards whose loss can change `holdings`, short of breaking the opening."""
    marriage_run = rules.marriage << 1 | rules.marriage >> 1
    return rules.super_sequence | marriage_run | rules.gems | hand.twice | JOKER_BIT


@inline
def _cheapest_opening(rules: DealRules, hand: Bag) -> int:
    """The complete opening, if any, that uses up fewest bonus cards."""
    starts = openings_lacking(hand.once, 0) & rules.opening_starts
    dear = rules.super_sequence & ~hand.twice | hand.twice & ~rules.super_sequence | rules.marriage
    best = lowest(starts) * OPENING
    while starts:
        if count(lowest(starts) * OPENING & dear) < count(best & dear):
            best = lowest(starts) * OPENING
        starts &= starts - 1
    return best


@inline
def holdings(rules: DealRules, weights: Weights, hand: Bag, outlook: Outlook) -> Holdings:
    rest = minus_each(hand, _cheapest_opening(rules, hand))
    couple = hand if rules.marriage_in_opening else rest
    marriages = 0.0
    lacking = rules.marriage & ~couple.once
    if not lacking:
        marriages = 1.0 if holds_marriage(rules, couple) else chance(16.0 * outlook.bonus_rate)
        lacking = rules.marriage & ~couple.twice
    if count(lacking) <= 1:
        marriages += 0.8 * (_completion_chance(weights, lacking, outlook) if lacking else 1.0)

    sequences = 0.0
    while super_sequence_held(rules, rest):
        sequences += 1.0
        rest = minus_each(rest, super_sequence_held(rules, rest))
    lacking = rules.super_sequence & ~rest.once
    if count(lacking) <= 2:
        sequences += _completion_chance(weights, lacking, outlook)

    third_copy = chance(outlook.bonus_rate)
    twins = rest.twice & ~rest.thrice & outlook.unseen.once
    groups = count(rest.thrice & ~rules.gems) + count(twins & ~rules.gems) * third_copy
    gem_groups = count(rest.thrice & rules.gems) + count(twins & rules.gems) * third_copy

    per_gem_chip = weights.gems * outlook.opponents
    gems = per_gem_chip * held_gem_chips(rules, hand)
    gem_group_extra = rules.gem_super_group_chips - rules.gem_pair_chips - rules.gem_chips
    saved = weights.opening * max(0.5, rules.no_opening_chips - _USUAL_DEADWOOD)
    if_opened = outlook.rivals * (saved + weights.marriage * rules.marriage_chips * marriages)
    regardless = per_gem_chip * gem_group_extra * gem_groups + outlook.rivals * (
        weights.super_sequence * rules.super_sequence_chips * sequences
        + weights.super_group * rules.super_group_chips * groups
    )
    if rules.gems_pay_held:
        return Holdings(if_opened, regardless + gems)
    return Holdings(if_opened + gems, regardless)


@inline
def _race(weights: Weights, steps: float, outlook: Outlook) -> float:
    return outlook.rivals * (weights.sprint / (1.0 + steps) - outlook.speed * steps)


@inline
def race_worth(
    rules: DealRules, weights: Weights, distance: int, prospects: Prospects, outlook: Outlook
) -> float:
    """What being this near to going out is worth."""
    if distance == 0:
        return _race(weights, 0.0, outlook)
    wanted = prospects.any | rules.gems if prospects.any & JOKER_BIT else prospects.any
    outs = min(_MANY_OUTS, copies(outlook.unseen, wanted))
    steps = distance + weights.outs * _HALF_OUTS / (_HALF_OUTS + outs)
    if not prospects.pure & PURE_READY:
        pure_outs = suited_copies(outlook.unseen, prospects.pure)
        steps += weights.pure * _HALF_PURE_OUTS / (_HALF_PURE_OUTS + pure_outs)
    return _race(weights, steps, outlook)
