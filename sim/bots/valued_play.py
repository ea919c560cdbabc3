"""Draws and discards of the policy family with settings: take the move that leaves most worth."""

from typing import NamedTuple

from dragulji.sim.bots.discard_values import WORST_WORTH, best_of, rate_discards, worth_throwing
from dragulji.sim.bots.scratch import KeptHand, Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.valuation import (
    Outlook,
    bonus_cards,
    has_opening,
    holdings,
    opening_chance,
    outlook_of,
    race_worth,
)
from dragulji.sim.hand.bag import (
    Bag,
    load,
    minus,
    plus,
    store,
    suited_copies,
)
from dragulji.sim.hand.bits import (
    completions,
    opening_cards,
    openings_lacking,
)
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.hand.search import after_discard, may_go, prospects_of, within
from dragulji.sim.hand.ways import Prospects, nothing_found
from dragulji.sim.machine.jit import inline, on_demand, shared
from dragulji.sim.observation.features import super_group_outs, super_sequence_outs
from dragulji.sim.observation.view import View

# After this many pile draws in a row a player turns to the stock, so no table can cycle.
MAX_PILE_STREAK = 5
_LAST_ROUND_TO_DELAY = 15


class Choice(NamedTuple):
    card: int
    distance: int
    worth: float


@inline
def _remember(rules: DealRules, hand: Bag, prospects: Prospects, kept: KeptHand) -> None:
    store(kept.hand, hand)
    kept.open_card, kept.pure, kept.lacks = rules.open_card, prospects.pure, prospects.any


@inline
def _present_prospects(view: View, scratch: Scratch) -> Prospects:
    hand, kept = load(view.hand), scratch.kept[view.seat]
    if load(kept.hand) == hand and kept.open_card == view.rules.open_card:
        return Prospects(kept.pure, kept.lacks, 0, 0)
    return prospects_of(view.rules, hand, view.distance, False, scratch.ways)


@shared
def best_discard(
    view: View,
    weights: Weights,
    hand: Bag,
    distance: int,
    barred: int,
    to_beat: float,
    outlook: Outlook,
    scratch: Scratch,
) -> Choice:
    """Search the discards in order of promise, until the rest cannot catch up or pass `to_beat`."""
    rules, worths, ways = view.rules, scratch.worths, scratch.ways
    cards = worth_throwing(rules, hand, barred)
    rate_discards(view, weights, hand, cards, outlook, scratch)
    # No discard adds outs, and one that costs a step is given the same outs for want of a search.
    counts_outs = 0 < distance <= weights.foresight
    prospects = prospects_of(rules, hand, distance, False, ways) if counts_outs else nothing_found()
    race_kept = race_worth(rules, weights, distance, prospects, outlook)
    race_lost = race_worth(rules, weights, distance + 1, prospects, outlook)
    cheap = may_go(rules, ways) if counts_outs else cards
    if cards & ~cheap:  # these all cost a step, so only the best of them counts
        cards = cards & cheap | 1 << best_of(cards & ~cheap, worths)
    best = Choice(0, 0, to_beat)
    while cards:
        card = best_of(cards, worths)
        cards ^= 1 << card
        if worths[card] + race_kept <= best.worth:
            break
        left = nothing_found()
        if counts_outs:
            left = after_discard(rules, card, distance, False, ways, scratch.spare_ways)
            keeps = left.any != 0
            race = race_worth(rules, weights, distance, left, outlook) if keeps else race_lost
        else:
            keeps = within(rules, minus(hand, card), distance)
            race = race_kept if keeps else race_lost
        if worths[card] + race > best.worth:
            best = Choice(card, distance if keeps else distance + 1, worths[card] + race)
            if left.any:
                _remember(rules, minus(hand, card), left, scratch.kept[view.seat])
    return best


@on_demand
def valued_discard(view: View, weights: Weights, scratch: Scratch) -> Choice:
    hand, outlook = load(view.hand), outlook_of(view, weights)
    return best_discard(
        view, weights, hand, view.distance, view.barred, WORST_WORTH, outlook, scratch
    )


@on_demand
def valued_takes_pile(view: View, weights: Weights, scratch: Scratch) -> bool:
    """If so, `scratch.planned` may get the discard to follow."""
    rules, hand, top = view.rules, load(view.hand), view.pile_top
    taken = plus(hand, top)
    distance = scratch.pile_distance = view.distance - within(rules, taken, view.distance - 1)
    if distance == 0 and view.distance > 0:
        return True
    if view.history.seats[view.seat].pile_streak >= MAX_PILE_STREAK:
        return False
    if (
        has_opening(rules, taken.once)
        and not has_opening(rules, hand.once)
        and weights.opening >= 1
    ):
        return True
    outlook = outlook_of(view, weights)
    opening, now = (
        opening_chance(hand.once, outlook),
        holdings(rules, weights, hand, outlook),
    )
    openings = openings_lacking(taken.once, 0) ^ openings_lacking(hand.once, 0)
    then = now
    if openings & rules.opening_starts or bonus_cards(rules, taken) >> top & 1:
        then = holdings(rules, weights, taken, outlook)
    opening_outs = opening_cards(openings_lacking(hand.once, 1) & rules.opening_starts) & ~hand.once
    from_stock = suited_copies(outlook.unseen, opening_outs) * (1.0 - opening) * now.if_opened
    gem = weights.gems * rules.gem_chips * outlook.opponents * opening
    from_stock += suited_copies(outlook.unseen, rules.gems) * gem
    to_beat = opening * now.if_opened + now.regardless + weights.pile_margin * outlook.rivals
    to_beat += weights.stock_hope * outlook.per_draw * from_stock
    # Near the end, a card that finishes a meld can widen the wait without lowering the distance.
    may_widen = distance <= weights.foresight and completions(hand.once & ~rules.gems) >> top & 1
    if distance == view.distance and not may_widen:
        standing = opening_chance(taken.once, outlook) * then.if_opened
        if standing + then.regardless <= to_beat:
            return False
    prospects = nothing_found()
    if 0 < distance <= weights.foresight:
        prospects = _present_prospects(view, scratch)
    to_beat += race_worth(rules, weights, view.distance, prospects, outlook)
    choice = best_discard(
        view, weights, taken, distance, view.barred | 1 << top, to_beat, outlook, scratch
    )
    if choice.worth <= to_beat:
        return False
    planned = scratch.planned
    planned.ready, planned.card, planned.distance = True, choice.card, choice.distance
    return True


@on_demand
def valued_goes_out(view: View, weights: Weights) -> bool:
    """Wait only if the next draw promises more than the chip a rival that a round's risk costs."""
    if weights.delay == 0 or view.round > _LAST_ROUND_TO_DELAY:
        return True
    rules, hand, outlook = view.rules, load(view.hand), outlook_of(view, weights)
    unseen = outlook.unseen
    sequences = suited_copies(unseen, super_sequence_outs(rules, hand))
    groups = suited_copies(unseen, super_group_outs(hand))
    bonuses = weights.super_sequence * rules.super_sequence_chips * sequences
    bonuses += weights.super_group * rules.super_group_chips * groups
    gems = weights.gems * rules.gem_chips * suited_copies(unseen, rules.gems)
    promise = outlook.per_draw * (bonuses * outlook.rivals + gems * outlook.opponents)
    return weights.delay * promise <= outlook.rivals
