"""A strategy as kernels read it, and the five decisions that it makes from a view."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import LANE, MAX_PLAYERS
from dragulji.sim.bots.keep_model import TERM_COUNT, fill_terms
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.simple_play import (
    greedy_discard,
    greedy_takes_pile,
    random_discard,
    random_takes_pile,
)
from dragulji.sim.bots.valued_play import valued_discard, valued_goes_out, valued_takes_pile
from dragulji.sim.game.state import NOBODY, PASS_ROUND, Workspace
from dragulji.sim.hand.bag import kinds, load, minus
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.layout import lay_down
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, Record, copy_record
from dragulji.sim.seen.conditions import Condition, holds
from dragulji.sim.seen.features import describe_view
from dragulji.sim.seen.user_view import UserView

PLAY_STYLES = ("random", "greedy", "valued")
RANDOM, GREEDY, VALUED = range(3)
NEVER_FOLDS, ALWAYS_FOLDS, BY_CONDITION, BY_MODEL = range(4)
DECISIONS = ("should_pass", "should_drop", "take_pile", "discard", "go_out")
SHOULD_PASS, SHOULD_DROP, TAKE_PILE, WHICH_DISCARD, SHOULD_GO_OUT = range(5)
INHERIT = -2  # a user's answer that leaves the decision to the base policy; not NO_CARD

# Users' decisions, all behind one function of (strategy number, decision, view).
Hook = Callable[[int, int, UserView], int]


class IllegalMoveError(Exception):
    """The workspace says which policy, deal and move."""


class FoldRule(Record):
    kind: int
    condition: Condition
    weights: Annotated[Array, np.float64, MAX_PLAYERS, MAX_PLAYERS, TERM_COUNT]  # ahead, behind


class PolicyRecord(Record):
    number: int
    style: int
    overridden: int  # one bit for each decision that a user's function makes
    weights: Weights
    passing: FoldRule
    dropping: FoldRule


@helper
def _call_user(strategy: PolicyRecord, decision: int, work: Workspace, hook: Hook) -> int:
    view, shown = work.sight, work.user_view
    copy_record(shown._view, view)  # a copy, so that writing to it changes nothing
    shown.seat, shown.players, shown.playing = view.seat + 1, view.players, view.playing
    shown.round, shown.open_card, shown.pile_top = view.round, view.terms.open_card, view.pile_top
    shown.drawn, shown.stock_size, shown.distance = view.drawn, view.stock_height, view.distance
    work.asking, work.decision = strategy.number, decision
    answer = work.answer = hook(strategy.number, decision, shown)
    legal = 0b11 if decision != WHICH_DISCARD else kinds(load(view.hand)) & ~view.barred
    if answer != INHERIT and not (0 <= answer < 4 * LANE and legal >> answer & 1):
        raise IllegalMoveError
    work.asking = NOBODY
    return answer


@inline
def _ask_user(strategy: PolicyRecord, decision: int, work: Workspace, hook: Hook) -> int:
    if strategy.overridden >> decision & 1:
        return _call_user(strategy, decision, work, hook)
    return INHERIT


@helper
def folds(strategy: PolicyRecord, work: Workspace, hook: Hook) -> bool:
    """Whether to pass in round one, or drop in round three."""
    first = work.sight.round == PASS_ROUND
    answer = _ask_user(strategy, SHOULD_PASS if first else SHOULD_DROP, work, hook)
    if answer != INHERIT:
        return answer == 1
    rule = strategy.passing if first else strategy.dropping
    if rule.kind <= ALWAYS_FOLDS:
        return rule.kind == ALWAYS_FOLDS
    facts = work.facts
    describe_view(work.sight, facts)
    if rule.kind == BY_CONDITION:
        return holds(rule.condition, facts)
    fill_terms(facts, work.model_terms)
    keep_gain = 0.0
    for term in range(TERM_COUNT):
        keep_gain += rule.weights[facts.ahead, facts.behind, term] * work.model_terms[term]
    return keep_gain < 0.0


@inline
def takes_pile(strategy: PolicyRecord, work: Workspace, hook: Hook) -> bool:
    answer = _ask_user(strategy, TAKE_PILE, work, hook)
    if answer != INHERIT:
        return answer == 1
    if strategy.style == VALUED:
        return valued_takes_pile(work.sight, strategy.weights, work.worths, work.plan)
    if strategy.style == GREEDY:
        return greedy_takes_pile(work.sight)
    return random_takes_pile(work.sight)


@inline
def goes_out(strategy: PolicyRecord, work: Workspace, hook: Hook) -> bool:
    """Asked only of a player who can."""
    answer = _ask_user(strategy, SHOULD_GO_OUT, work, hook)
    if answer != INHERIT:
        return answer == 1
    return strategy.style != VALUED or valued_goes_out(work.sight, strategy.weights)


@inline
def with_distance(work: Workspace, card: int) -> tuple[int, int]:
    """The discard, and the distance that it leaves."""
    view = work.sight
    return card, view.distance + (
        not within(view.terms, minus(load(view.hand), card), view.distance)
    )


@inline
def discards(strategy: PolicyRecord, work: Workspace, hook: Hook, needless: int) -> tuple[int, int]:
    """The discard and the distance left. `needless` cards are known not to raise it."""
    view = work.sight
    card = _ask_user(strategy, WHICH_DISCARD, work, hook)
    if card == INHERIT:
        if work.plan.ready:
            return work.plan.card, work.plan.distance
        if strategy.style == VALUED:
            choice = valued_discard(view, strategy.weights, work.worths)
            return choice.card, choice.distance
        if strategy.style == GREEDY:
            card = greedy_discard(view, needless)
            if not view.barred:  # else the only needless card might be barred
                return card, view.distance
        else:
            card = random_discard(view)
    return with_distance(work, card)


@helper
def winning_discard(work: Workspace) -> int:
    """Whatever the policy, going out leaves the winning hand that pays most."""
    view, laying = work.sight, work.laying
    hand = load(view.hand)
    winners, cards = 0, kinds(hand)
    while cards:
        if within(view.terms, minus(hand, first_card(cards)), 0):
            winners |= 1 << first_card(cards)
        cards &= cards - 1
    best, best_worth = first_card(winners), -1
    if winners & winners - 1:
        while winners:
            card = first_card(winners)
            lay_down(view.terms, minus(hand, card), view.players, view.playing, True, laying)
            if laying.worth > best_worth:
                best, best_worth = card, laying.worth
            winners &= winners - 1
    return best
