"""The few moves that the learnt player weighs, each as the inputs of its network.

Strong's rating of the discards makes the first cut, since a full look at a hand is dear.
"""

from dragulji.sim.base.actions import DISCARD, GO_OUT, PILE, STOCK
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.bots.discard_values import best_of, rate_discards, worth_throwing
from dragulji.sim.bots.scratch import MOST_OPTIONS, Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.valuation import outlook_of
from dragulji.sim.bots.valued_play import MAX_PILE_STREAK
from dragulji.sim.hand.bag import Bag, load, minus, plus
from dragulji.sim.hand.bits import JOKER_BIT
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline, shared
from dragulji.sim.network.hand_features import HAND_INPUTS, bonus_outs, describe_hand_inputs
from dragulji.sim.network.layers import feed
from dragulji.sim.network.shapes import shape_after_discard, shape_within
from dragulji.sim.network.table_features import (
    MOVE_COUNT,
    TABLE_COUNT,
    describe_move,
    describe_table,
    rivals_tastes,
)
from dragulji.sim.observation.view import View

OPTION_INPUTS = HAND_INPUTS + MOVE_COUNT + TABLE_COUNT
OPTION_WIDTH = -(-OPTION_INPUTS // 16) * 16  # whole vectors
MOST_PILE_OPTIONS = 3
# In chips a rival, by strong's rating: what a step of distance costs, and how far behind the best
# discard another may be and still get a look.
STEP_COST, STEP_COST_OPENED, _WINDOW = 0.35, 1.0, 1.0
_SHORTFALL_PARTS = 16
_LAST_ROUND_TO_DELAY = 15


@inline
def _took_pile(view: View) -> bool:
    return view.drawn != NO_CARD and view.history.turns[view.history.length - 1].action == PILE


@shared
def offer(
    view: View, place: int, action: int, card: int, shortfall: float, scratch: Scratch
) -> None:
    """`place` is that of the shape which the move leaves."""
    option, shape, move = (
        scratch.options[scratch.option_count],
        scratch.shapes.known[place],
        scratch.move,
    )
    scratch.option_count += 1
    option.action, option.card, option.distance = action, card, shape.distance
    describe_hand_inputs(view.rules, shape, load(view.unseen), scratch.traits)
    describe_move(view, shape, card, (scratch.unwanted, scratch.wanted), move)
    move.blind, move.goes_out = action == STOCK, action == GO_OUT
    move.from_pile = action == PILE or _took_pile(view)
    move.shortfall = int(_SHORTFALL_PARTS * shortfall)
    feed(option.units, 0, scratch.traits, HAND_INPUTS)
    feed(option.units, HAND_INPUTS, move, MOVE_COUNT)
    feed(option.units, HAND_INPUTS + MOVE_COUNT, scratch.table, TABLE_COUNT)


@shared
def offer_discards(
    view: View,
    weights: Weights,
    hand: Bag,
    distance: int,
    barred: int,
    action: int,
    most: int,
    scratch: Scratch,
) -> None:
    rules, worths, rivals = view.rules, scratch.worths, view.playing - 1.0
    cards = worth_throwing(rules, hand, barred)
    rate_discards(view, weights, hand, cards, outlook_of(view, weights), scratch)
    step_cost = rivals * (STEP_COST_OPENED if distance <= 2 else STEP_COST)
    costly, offered, best = 0, 0, 0.0
    while cards and offered < most:
        card = best_of(cards, worths)
        if offered and worths[card] < best - _WINDOW * rivals:
            return
        if costly >> card & 1:
            place = shape_within(rules, minus(hand, card), distance + 1, scratch.shapes)
        else:
            place = shape_after_discard(rules, hand, card, distance, scratch.shapes)
        if place < 0:
            costly |= 1 << card
            worths[card] -= step_cost
            continue
        best = best if offered else worths[card]
        offer(view, place, action, card, (best - worths[card]) / rivals, scratch)
        cards, offered = cards ^ 1 << card, offered + 1


@inline
def begin_offers(view: View, scratch: Scratch) -> None:
    describe_table(view, view.seat, scratch.table)
    scratch.unwanted, scratch.wanted = rivals_tastes(view)


@helper
def list_draws(view: View, weights: Weights, scratch: Scratch) -> None:
    """The stock, and then the pile with each discard. A draw with no options is the stock's."""
    rules, hand, top = view.rules, load(view.hand), view.pile_top
    scratch.option_count = 0
    if top == NO_CARD:
        return
    place = shape_within(rules, hand, view.distance, scratch.shapes)
    shape, taken = scratch.shapes.known[place], plus(hand, top)
    helps = within(rules, taken, view.distance - 1)
    scratch.pile_distance = view.distance - helps
    wins = helps and view.distance == 1
    useful = shape.opening_outs | shape.opening_steps | shape.pair_outs | bonus_outs(shape)
    useful |= rules.gems | JOKER_BIT
    cycling = view.history.seats[view.seat].pile_streak >= MAX_PILE_STREAK
    if not wins and (cycling or not (helps or useful >> top & 1)):
        return
    if wins:
        scratch.option_count, scratch.options[0].action = 1, PILE
        scratch.options[0].card = NO_CARD
        return
    begin_offers(view, scratch)
    offer(view, place, STOCK, NO_CARD, 0.0, scratch)
    barred = view.barred | 1 << top
    offer_discards(
        view, weights, taken, view.distance - helps, barred, PILE, MOST_PILE_OPTIONS, scratch
    )


@shared
def list_discards(view: View, weights: Weights, winning: int, scratch: Scratch) -> None:
    """Going out by the `winning` discard, unless that is NO_CARD; then the plain discards."""
    hand, most = load(view.hand), MOST_PILE_OPTIONS if _took_pile(view) else MOST_OPTIONS
    scratch.option_count = 0
    begin_offers(view, scratch)
    if winning != NO_CARD:
        place = shape_within(view.rules, minus(hand, winning), 0, scratch.shapes)
        offer(view, place, GO_OUT, winning, 0.0, scratch)
        most = 1 if view.round <= _LAST_ROUND_TO_DELAY else 0
    offer_discards(view, weights, hand, view.distance, view.barred, DISCARD, most, scratch)
