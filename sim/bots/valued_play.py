"""Draws and discards of the policy family with settings: take the move that leaves most worth."""

from typing import NamedTuple

from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.valuation import (
    Outlook,
    bonus_cards,
    has_opening,
    holdings,
    opening_chance,
    outlook_of,
    race_worth,
    run_chance,
)
from dragulji.sim.hand.bag import (
    Bag,
    kinds,
    load,
    minus,
    minus_all,
    minus_each,
    plus,
    suited_copies,
)
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    OPENING,
    RUN,
    adjacent,
    first_card,
    group_completions,
    lowest,
    one_apart,
    only_if,
    opening_cards,
    openings_lacking,
    partners,
    run_cards,
    run_completions,
    run_starts,
    take_card,
)
from dragulji.sim.hand.search import after_discard, prospects_of, within
from dragulji.sim.hand.terms import Terms, wilds_in
from dragulji.sim.hand.ways import nothing_found
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array
from dragulji.sim.seen.features import nearest_openings, super_group_outs, super_sequence_outs
from dragulji.sim.seen.view import View

# After this many pile draws in a row a player turns to the stock, so no table can cycle.
MAX_PILE_STREAK = 5
_LAST_ROUND_TO_DELAY = 15
_WILDS_IN_A_WIN = 3
_OUTS_OF_A_MELD = 12  # what breaking a complete meld counts as
# Runs and pairs count for this much in a hand that will not open, and in full in one that has.
_WORTH_UNOPENED, _WORTH_OF_OPENING = 0.3, 0.7
_ROUND_OF_HALF_DEADWOOD = 8.0  # by then, deadwood counts at half its face value
_HONOUR_CHIPS, _NUMBER_CHIPS = 1.0, 0.5
_SHELTERED = 0.5  # the share of its penalty that a card risks if a wild could meld it
_GOOD_FEED = 3  # a card that finishes the next player's run, against one that only lies near
_WORST_WORTH = -1e18


class Choice(NamedTuple):
    card: int
    distance: int
    worth: float


@inline
def _completions(held: int) -> int:
    return run_completions(held) | group_completions(held)


@inline
def _in_all(starts: int, meld: int) -> int:
    """The cards that are in every one of these runs: all cards, if there is no run."""
    cards = -1
    while starts:
        cards &= lowest(starts) * meld
        starts &= starts - 1
    return cards


@helper
def rate_discards(
    view: View, weights: Weights, hand: Bag, cards: int, outlook: Outlook, worths: Array
) -> None:
    """Fill `worths` with what each discard leaves, apart from the race.

    Each term is worked out only for the cards that change it.
    """
    terms = view.terms
    opening = opening_chance(terms, weights, hand.once, outlook)
    whole = holdings(terms, weights, hand, outlook)
    gap, openings = nearest_openings(terms, hand.once)
    beside = minus_each(minus_all(hand, terms.gems), lowest(openings) * OPENING if gap <= 1 else 0)
    run = run_chance(terms, beside.once, outlook)
    usefulness = _WORTH_UNOPENED + _WORTH_OF_OPENING * opening
    per_run = 0.0 if beside.thrice else weights.runs * outlook.rivals * usefulness
    in_bonuses = bonus_cards(terms, hand)
    in_run = beside.once & ~beside.twice & _in_all(run_starts(beside.once), RUN)
    in_opening = hand.once & ~hand.twice & _in_all(0 if gap else openings, OPENING)
    touching = cards & (in_bonuses | in_run | in_opening)
    each = cards & ~touching
    while each:
        card, each = take_card(each)
        worths[card] = whole.regardless + opening * whole.if_opened
    each = touching
    while each:
        card, each = take_card(each)
        left = whole
        if in_bonuses >> card & 1:
            left = holdings(terms, weights, minus(hand, card), outlook)
        chance, worth = opening, left.regardless
        if in_run >> card & 1:
            worth -= per_run * (run - run_chance(terms, beside.once ^ 1 << card, outlook))
        if in_opening >> card & 1:
            chance = opening_chance(terms, weights, hand.once ^ 1 << card, outlook)
        worths[card] = worth + chance * left.if_opened
    deadwood = weights.shed * outlook.rivals * opening * view.round
    deadwood /= view.round + _ROUND_OF_HALF_DEADWOOD
    link = weights.links * outlook.rivals * usefulness
    _rate_loose_cards(terms, hand, cards, deadwood, link, outlook, worths)
    wanted = view.history.seats[view.next_seat].shown.once
    feeds = adjacent(wanted) | one_apart(wanted) | terms.twin | terms.marriage
    feeds_well = run_completions(wanted) | terms.gems | JOKER_BIT
    each = cards & (feeds | feeds_well)
    while each:
        card, each = take_card(each)
        worths[card] -= weights.feed * ((feeds >> card & 1) + _GOOD_FEED * (feeds_well >> card & 1))


@inline
def _rate_loose_cards(
    terms: Terms,
    hand: Bag,
    cards: int,
    deadwood: float,
    link: float,
    outlook: Outlook,
    worths: Array,
) -> None:
    """Add the penalty that each discard sheds, and take off the links that it breaks."""
    held = hand.once & ~terms.gems
    melded = run_cards(run_starts(held)) | group_completions(held)
    loose = held & (~melded | hand.twice) & ~hand.thrice
    loose_outs = _completions(loose)
    # A wild will spare one of the pairs its penalty.
    sheltered = only_if(wilds_in(terms, hand) > 0, partners(loose))
    linked = ~hand.twice | melded
    each = cards & loose
    while each:
        card, each = take_card(each)
        points = _HONOUR_CHIPS if HONOURS >> card & 1 else _NUMBER_CHIPS
        points *= _SHELTERED if sheltered >> card & 1 else 1.0
        lost = loose_outs & ~_completions(loose ^ 1 << card & linked)
        worths[card] = worths[card] + deadwood * points - link * suited_copies(outlook.unseen, lost)
    each = cards & ~loose
    while each:
        card, each = take_card(each)
        worths[card] -= link * _OUTS_OF_A_MELD


@inline
def worth_throwing(terms: Terms, hand: Bag, barred: int) -> int:
    """The mask of the discards to weigh: no wild, while a winning hand could use them all."""
    cards = kinds(hand) & ~barred
    if wilds_in(terms, hand) <= _WILDS_IN_A_WIN:
        return cards & ~(terms.gems | JOKER_BIT) or cards
    return cards


@inline
def best_of(cards: int, worths: Array) -> int:
    best, most = 0, _WORST_WORTH
    while cards:
        card = first_card(cards)
        best, most = card if worths[card] > most else best, max(most, worths[card])
        cards &= cards - 1
    return best


@helper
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
    terms, worths, ways = view.terms, scratch.worths, scratch.ways
    cards = worth_throwing(terms, hand, barred)
    rate_discards(view, weights, hand, cards, outlook, worths)
    # No discard adds outs, and one that costs a step is given the same outs for want of a search.
    counts_outs = 0 < distance <= weights.foresight
    prospects = prospects_of(terms, hand, distance, ways) if counts_outs else nothing_found()
    race_kept = race_worth(terms, weights, distance, prospects, outlook)
    race_lost = race_worth(terms, weights, distance + 1, prospects, outlook)
    may_go = ways.loose | terms.gems | JOKER_BIT if counts_outs else cards
    if cards & ~may_go:  # these all cost a step, so only the best of them counts
        cards = cards & may_go | 1 << best_of(cards & ~may_go, worths)
    best = Choice(0, 0, to_beat)
    while cards:
        card = best_of(cards, worths)
        cards ^= 1 << card
        if worths[card] + race_kept <= best.worth:
            break
        if counts_outs:
            left = after_discard(terms, card, distance, ways, scratch.spare_ways)
            keeps = left.any != 0
            race = race_worth(terms, weights, distance, left, outlook) if keeps else race_lost
        else:
            keeps = within(terms, minus(hand, card), distance)
            race = race_kept if keeps else race_lost
        if worths[card] + race > best.worth:
            best = Choice(card, distance if keeps else distance + 1, worths[card] + race)
    return best


@inline
def valued_discard(view: View, weights: Weights, scratch: Scratch) -> Choice:
    hand, outlook = load(view.hand), outlook_of(view, weights)
    return best_discard(
        view, weights, hand, view.distance, view.barred, _WORST_WORTH, outlook, scratch
    )


@helper
def valued_takes_pile(view: View, weights: Weights, scratch: Scratch) -> bool:
    """If so, `scratch.planned` may get the discard to follow."""
    terms, hand, top = view.terms, load(view.hand), view.pile_top
    taken = plus(hand, top)
    distance = view.distance - within(terms, taken, view.distance - 1)
    if distance == 0 and view.distance > 0:
        return True
    if view.history.seats[view.seat].pile_streak >= MAX_PILE_STREAK:
        return False
    if (
        has_opening(terms, taken.once)
        and not has_opening(terms, hand.once)
        and weights.opening >= 1
    ):
        return True
    outlook = outlook_of(view, weights)
    opening, now = (
        opening_chance(terms, weights, hand.once, outlook),
        holdings(terms, weights, hand, outlook),
    )
    then = holdings(terms, weights, taken, outlook)
    opening_outs = opening_cards(openings_lacking(hand.once, 1) & terms.opening_starts) & ~hand.once
    from_stock = suited_copies(outlook.unseen, opening_outs) * (1.0 - opening) * now.if_opened
    gem = weights.gems * terms.gem_chips * outlook.opponents * opening
    from_stock += suited_copies(outlook.unseen, terms.gems) * gem
    to_beat = opening * now.if_opened + now.regardless + weights.pile_margin * outlook.rivals
    to_beat += weights.stock_hope * outlook.per_draw * from_stock
    # Near the end, a card that finishes a meld can widen the wait without lowering the distance.
    may_widen = distance <= weights.foresight and _completions(hand.once & ~terms.gems) >> top & 1
    if distance == view.distance and not may_widen:
        standing = opening_chance(terms, weights, taken.once, outlook) * then.if_opened
        if standing + then.regardless <= to_beat:
            return False
    prospects = nothing_found()
    if 0 < distance <= weights.foresight:
        prospects = prospects_of(terms, hand, view.distance, scratch.ways)
    to_beat += race_worth(terms, weights, view.distance, prospects, outlook)
    choice = best_discard(
        view, weights, taken, distance, view.barred | 1 << top, to_beat, outlook, scratch
    )
    if choice.worth <= to_beat:
        return False
    planned = scratch.planned
    planned.ready, planned.card, planned.distance = True, choice.card, choice.distance
    return True


@helper
def valued_goes_out(view: View, weights: Weights) -> bool:
    """Wait only if the next draw promises more than the chip a rival that a round's risk costs."""
    if weights.delay == 0 or view.round > _LAST_ROUND_TO_DELAY:
        return True
    terms, hand, outlook = view.terms, load(view.hand), outlook_of(view, weights)
    unseen = outlook.unseen
    sequences = suited_copies(unseen, super_sequence_outs(terms, hand))
    groups = suited_copies(unseen, super_group_outs(hand))
    bonuses = weights.super_sequence * terms.super_sequence_chips * sequences
    bonuses += weights.super_group * terms.super_group_chips * groups
    gems = weights.gems * terms.gem_chips * suited_copies(unseen, terms.gems)
    promise = outlook.per_draw * (bonuses * outlook.rivals + gems * outlook.opponents)
    return weights.delay * promise <= outlook.rivals
