"""The learnt player's network, asked about every legal move and not just the few that it weighs."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.actions import DISCARD, DROP_ROUND, GO_OUT, PASS_ROUND, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE, LANE, NO_CARD
from dragulji.sim.bots.decisions import PolicyRecord, winning_discard
from dragulji.sim.bots.discard_values import best_of, rate_discards, worth_throwing
from dragulji.sim.bots.learnt_play import learnt_discard, learnt_goes_out, learnt_takes_pile
from dragulji.sim.bots.options import (
    MOST_PILE_OPTIONS,
    OPTION_WIDTH,
    STEP_COST,
    STEP_COST_OPENED,
    begin_offers,
    offer,
    offer_discards,
)
from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.bots.valuation import outlook_of
from dragulji.sim.hand.bag import Bag, kinds, load, minus, plus
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.layout import lay_down
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.network.layers import OUTPUT_FRACTION_BITS, output, run_hidden
from dragulji.sim.network.shapes import shape_within
from dragulji.sim.observation.features import Facts, describe_view
from dragulji.sim.observation.move import EncodedMove, plain_move
from dragulji.sim.observation.view import View, discardable


class RatedMove(Record):
    action: int
    card: int
    distance: int  # that it leaves; for the stock, the present one
    idle: int  # a top card that the learnt player leaves without a look
    chips: float  # only differences within a position mean anything


class Ratings(Record):
    """Every legal move but leaving."""

    count: int
    chosen_action: int  # what the learnt player does if it stays in
    chosen_card: int
    facts: Facts  # where the player may leave
    moves: Annotated[Array, RatedMove, 2 * (HAND_SIZE + 1)]
    costly: Annotated[Array, np.int64, 4 * LANE]  # by card: the steps of distance that it loses


@helper
def learnt_move(policy: PolicyRecord, view: View, scratch: Scratch) -> EncodedMove:
    """The learnt player's draw or discard."""
    weights, learnt = policy.weights, policy.learnt
    if view.drawn == NO_CARD:
        return plain_move(PILE if learnt_takes_pile(view, weights, learnt, scratch) else STOCK)
    if view.distance == 0:
        winning = winning_discard(view, scratch)
        if learnt_goes_out(view, weights, learnt, winning.card, scratch):
            return winning
    return learnt_discard(view, weights, learnt, scratch)


@helper
def _chips(policy: PolicyRecord, view: View, scratch: Scratch) -> float:
    """Of the best option offered."""
    best = -np.inf
    for number in range(scratch.option_count):
        units = scratch.options[number].units
        run_hidden(policy.learnt.network, units, OPTION_WIDTH)
        best = max(best, output(policy.learnt.network, units, 0) / (1 << OUTPUT_FRACTION_BITS))
    return best * (view.playing - 1)


@helper
def _chips_of(
    policy: PolicyRecord,
    view: View,
    move: EncodedMove,
    left: Bag,
    shortfall: float,
    scratch: Scratch,
) -> float:
    scratch.option_count = 0
    place = shape_within(view.rules, left, move.distance, scratch.shapes)
    offer(view, place, move.action, move.card, shortfall / (view.playing - 1), scratch)
    return _chips(policy, view, scratch)


@inline
def _note(out: Ratings, move: EncodedMove, chips: float, idle: bool) -> None:
    rated = out.moves[out.count]
    rated.action, rated.card, rated.distance = move
    rated.chips, rated.idle = chips, idle
    out.count += 1


@inline
def _rate_draws(policy: PolicyRecord, view: View, scratch: Scratch, out: Ratings) -> None:
    idle = scratch.option_count == 0
    rules, hand, top = view.rules, load(view.hand), view.pile_top
    blind = EncodedMove(STOCK, NO_CARD, view.distance)
    _note(out, blind, _chips_of(policy, view, blind, hand, 0.0, scratch), False)
    if top == NO_CARD:
        return
    taken = plus(hand, top)
    distance = view.distance - within(rules, taken, view.distance - 1)
    scratch.option_count = 0
    if distance == 0 and view.distance > 0:
        cards = kinds(taken)
        while not within(rules, minus(taken, first_card(cards)), 0):
            cards &= cards - 1
        out_by = EncodedMove(GO_OUT, first_card(cards), 0)
        chips = _chips_of(policy, view, out_by, minus(taken, out_by.card), 0.0, scratch)
    else:
        offer_discards(
            view, policy.weights, taken, distance, 1 << top, PILE, MOST_PILE_OPTIONS, scratch
        )
        chips = _chips(policy, view, scratch)
    _note(out, EncodedMove(PILE, NO_CARD, distance), chips, idle)


@inline
def _rate_discards(policy: PolicyRecord, view: View, scratch: Scratch, out: Ratings) -> None:
    """The network is told how far behind its best the first cut puts each."""
    rules, hand, worths = view.rules, load(view.hand), scratch.worths
    rate_discards(
        view, policy.weights, hand, discardable(view), outlook_of(view, policy.weights), scratch
    )
    step_cost = (view.playing - 1) * (STEP_COST_OPENED if view.distance <= 2 else STEP_COST)
    for card in range(4 * LANE):
        if discardable(view) >> card & 1:
            out.costly[card] = not within(rules, minus(hand, card), view.distance)
            worths[card] -= step_cost * out.costly[card]
    best = worths[best_of(worth_throwing(rules, hand, view.barred), worths)]
    for card in range(4 * LANE):
        if discardable(view) >> card & 1:
            move = EncodedMove(DISCARD, card, view.distance + out.costly[card])
            shortfall = max(0.0, best - worths[card])
            chips = _chips_of(policy, view, move, minus(hand, card), shortfall, scratch)
            _note(out, move, chips, False)


@inline
def _rate_going_out(policy: PolicyRecord, view: View, scratch: Scratch, out: Ratings) -> None:
    """The network rates the best way. The others differ from it by exactly what they lay down."""
    hand, laying, best = load(view.hand), scratch.laying, winning_discard(view, scratch)
    chips = _chips_of(policy, view, best, minus(hand, best.card), 0.0, scratch)
    lay_down(view.rules, minus(hand, best.card), view.players, view.playing, True, laying)
    chips -= laying.worth
    for card in range(4 * LANE):
        if kinds(hand) >> card & 1 and within(view.rules, minus(hand, card), 0):
            lay_down(view.rules, minus(hand, card), view.players, view.playing, True, laying)
            _note(out, EncodedMove(GO_OUT, card, 0), chips + laying.worth, False)


@kernel
def rate_moves(policy: PolicyRecord, view: View, scratch: Scratch, out: Ratings) -> None:
    """Fill `out`. The policy must be a learnt one."""
    out.count = 0
    chosen = learnt_move(policy, view, scratch)  # and leaves the options that it weighed
    out.chosen_action, out.chosen_card = chosen.action, chosen.card
    begin_offers(view, scratch)
    if view.drawn != NO_CARD:
        _rate_discards(policy, view, scratch, out)
        if view.distance == 0:
            _rate_going_out(policy, view, scratch, out)
        return
    _rate_draws(policy, view, scratch, out)
    if view.round in (PASS_ROUND, DROP_ROUND):
        describe_view(view, out.facts)
