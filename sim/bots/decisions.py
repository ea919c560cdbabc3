"""A policy as kernels read it, and the decisions that a built-in one makes from a view."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.actions import DISCARD, GO_OUT, PASS_ROUND
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.bots.casual_play import casual_discard, casual_takes_pile
from dragulji.sim.bots.keep_model import TERM_COUNT, fill_terms
from dragulji.sim.bots.learnt_play import Learnt, learnt_discard, learnt_goes_out, learnt_takes_pile
from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.bots.settings import ThumbSettings, Weights
from dragulji.sim.bots.simple_play import (
    greedy_discard,
    greedy_takes_pile,
    random_discard,
    random_takes_pile,
)
from dragulji.sim.bots.thumb_play import thumb_discard, thumb_takes_pile
from dragulji.sim.bots.valued_play import valued_discard, valued_goes_out, valued_takes_pile
from dragulji.sim.hand.bag import kinds, load, minus
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.layout import lay_down
from dragulji.sim.hand.search import list_ways, may_go, within
from dragulji.sim.machine.jit import inline, shared
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.observation.conditions import Condition, holds
from dragulji.sim.observation.features import describe_view
from dragulji.sim.observation.move import EncodedMove, card_move
from dragulji.sim.observation.user_view import DECISIONS, OwnCall
from dragulji.sim.observation.view import View

PLAY_STYLES = ("random", "greedy", "valued", "learnt", "casual", "thumb")
RANDOM, GREEDY, VALUED, LEARNT, CASUAL, THUMB = range(6)
# By style, so that a table waits for the compiler only on account of those who sit at it.
STYLE_KERNELS = {
    "valued": (valued_takes_pile, valued_goes_out, valued_discard),
    "learnt": (learnt_takes_pile, learnt_goes_out, learnt_discard),
    "casual": (valued_takes_pile, valued_discard, casual_takes_pile, casual_discard),
    "thumb": (thumb_takes_pile, thumb_discard),
}
NEVER_FOLDS, ALWAYS_FOLDS, BY_CONDITION, BY_MODEL = range(4)


class FoldRuleRecord(Record):
    kind: int
    condition: Condition
    weights: Annotated[Array, np.float64, MAX_PLAYERS, MAX_PLAYERS, TERM_COUNT]  # ahead, behind


class PolicyRecord(Record):
    number: int
    style: int
    overridden: int  # one bit for each decision that a user's function makes
    weights: Weights
    learnt: Learnt
    passing: FoldRuleRecord
    dropping: FoldRuleRecord
    calls: Annotated[Array, OwnCall, len(DECISIONS)]
    habits: ThumbSettings


@shared
def folds(policy: PolicyRecord, view: View, scratch: Scratch) -> bool:
    """Whether to pass in round one, or drop in round three."""
    rule = policy.passing if view.round == PASS_ROUND else policy.dropping
    if rule.kind <= ALWAYS_FOLDS:
        return rule.kind == ALWAYS_FOLDS
    facts = scratch.facts
    describe_view(view, facts)
    if rule.kind == BY_CONDITION:
        return holds(rule.condition, facts)
    fill_terms(facts, scratch.model_terms)
    keep_gain = 0.0
    for term in range(TERM_COUNT):
        keep_gain += rule.weights[facts.ahead, facts.behind, term] * scratch.model_terms[term]
    return keep_gain < 0.0


@inline
def takes_pile(policy: PolicyRecord, view: View, scratch: Scratch) -> bool:
    if policy.style == VALUED:
        return valued_takes_pile(view, policy.weights, scratch)
    if policy.style == LEARNT:
        return learnt_takes_pile(view, policy.weights, policy.learnt, scratch)
    if policy.style == GREEDY:
        scratch.pile_distance = view.distance - 1  # or it does not take it
        return greedy_takes_pile(view)
    if policy.style == CASUAL:
        return casual_takes_pile(view, policy.weights, scratch)
    if policy.style == THUMB:
        return thumb_takes_pile(view, policy.habits)
    return random_takes_pile(view)


@inline
def goes_out(policy: PolicyRecord, view: View, scratch: Scratch) -> bool:
    """Asked only of a player who can."""
    if policy.style == LEARNT:
        winning = winning_discard(view, scratch).card
        return learnt_goes_out(view, policy.weights, policy.learnt, winning, scratch)
    return policy.style != VALUED or valued_goes_out(view, policy.weights)


@inline
def discards(policy: PolicyRecord, view: View, scratch: Scratch) -> EncodedMove:
    if scratch.planned.ready:
        return EncodedMove(DISCARD, scratch.planned.card, scratch.planned.distance)
    if policy.style == VALUED:
        choice = valued_discard(view, policy.weights, scratch)
        return EncodedMove(DISCARD, choice.card, choice.distance)
    if policy.style == LEARNT:
        return learnt_discard(view, policy.weights, policy.learnt, scratch)
    if policy.style == RANDOM:
        return card_move(DISCARD, random_discard(view))
    if policy.style == THUMB:
        return card_move(DISCARD, thumb_discard(view, policy.habits))
    if policy.style == CASUAL:
        choice = casual_discard(view, policy.weights, scratch)
        return EncodedMove(DISCARD, choice.card, choice.distance)
    return greedy_discard(view)


@shared
def winning_discard(view: View, scratch: Scratch) -> EncodedMove:
    """Whatever the policy, going out leaves the winning hand that pays most."""
    hand, laying = load(view.hand), scratch.laying
    list_ways(view.rules, hand, 0, scratch.ways)
    winners, cards = 0, kinds(hand) & may_go(view.rules, scratch.ways)
    while cards:
        if within(view.rules, minus(hand, first_card(cards)), 0):
            winners |= 1 << first_card(cards)
        cards &= cards - 1
    best, best_worth = first_card(winners), -1
    if winners & winners - 1:
        while winners:
            card = first_card(winners)
            lay_down(view.rules, minus(hand, card), view.players, view.playing, True, laying)
            if laying.worth > best_worth:
                best, best_worth = card, laying.worth
            winners &= winners - 1
    return EncodedMove(GO_OUT, best, 0)
