"""What each discard leaves, in chips and apart from the race."""

from dragulji.sim.bots.scratch import DiscardSheet, Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.valuation import Outlook, bonus_cards, holdings, opening_chance, run_chance
from dragulji.sim.hand.bag import Bag, kinds, minus, minus_all, minus_each, suited_copies
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    OPENING,
    SUITED,
    adjacent,
    completions,
    first_card,
    group_completions,
    lowest,
    one_apart,
    only_if,
    partners,
    run_cards,
    run_completions,
    run_starts,
    take_card,
)
from dragulji.sim.hand.deal_rules import DealRules, wilds_in
from dragulji.sim.machine.jit import inline, shared
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.vectors import as_float, whole_vectors
from dragulji.sim.observation.features import nearest_openings
from dragulji.sim.observation.view import View

WORST_WORTH = -1e18
_WILDS_IN_A_WIN = 3
_OUTS_OF_A_MELD = 12  # what breaking a complete meld counts as
# Runs and pairs count for this much in a hand that will not open, and in full in one that has.
_WORTH_UNOPENED, _WORTH_OF_OPENING = 0.3, 0.7
_ROUND_OF_HALF_DEADWOOD = 8.0  # by then, deadwood counts at half its face value
_HONOUR_CHIPS, _NUMBER_CHIPS = 1.0, 0.5
_SHELTERED = 0.5  # the share of its penalty that a card risks if a wild could meld it
_GOOD_FEED = 3.0  # a card that finishes the next player's run, against one that only lies near


@inline
def worth_throwing(rules: DealRules, hand: Bag, barred: int) -> int:
    """The mask of the discards to weigh: no wild, while a winning hand could use them all."""
    cards = kinds(hand) & ~barred
    if wilds_in(rules, hand) <= _WILDS_IN_A_WIN:
        return cards & ~(rules.gems | JOKER_BIT) or cards
    return cards


@inline
def best_of(cards: int, worths: Array) -> int:
    best, most = 0, WORST_WORTH
    while cards:
        card, cards = take_card(cards)
        best, most = card if worths[card] > most else best, max(most, worths[card])
    return best


@inline
def _list_discards(
    rules: DealRules, weights: Weights, hand: Bag, cards: int, outlook: Outlook, sheet: DiscardSheet
) -> int:
    """Give each a row, with the holdings that it leaves. Return how many there are."""
    rows, changing = 0, cards & bonus_cards(rules, hand)
    plain, left = cards ^ changing, holdings(rules, weights, hand, outlook)
    while plain:
        sheet.cards[rows] = lowest(plain)
        sheet.if_opened[rows], sheet.worths[rows] = left
        plain, rows = plain & plain - 1, rows + 1
    while changing:
        left = holdings(rules, weights, minus(hand, first_card(changing)), outlook)
        sheet.cards[rows] = lowest(changing)
        sheet.if_opened[rows], sheet.worths[rows] = left
        changing, rows = changing & changing - 1, rows + 1
    return rows


@shared
def rate_discards(
    view: View, weights: Weights, hand: Bag, cards: int, outlook: Outlook, scratch: Scratch
) -> None:
    """Fill `scratch.worths` for these cards."""
    rules, sheet = view.rules, scratch.sheet
    rows = _list_discards(rules, weights, hand, cards, outlook, sheet)
    opening, held = opening_chance(hand.once, outlook), hand.once & ~rules.gems
    melded = run_cards(run_starts(held)) | group_completions(held)
    loose = held & (~melded | hand.twice) & ~hand.thrice
    # A wild will spare one of the pairs its penalty.
    sheltered = only_if(wilds_in(rules, hand) > 0, partners(loose))
    gap, openings = nearest_openings(rules, hand.once)
    beside = minus_each(minus_all(hand, rules.gems), only_if(gap <= 1, lowest(openings) * OPENING))
    run = run_chance(beside.once, outlook)
    usefulness = _WORTH_UNOPENED + _WORTH_OF_OPENING * opening
    per_run = 0.0 if beside.thrice else weights.runs * outlook.rivals * usefulness
    wanted, per_feed = view.history.seats[view.next_seat].shown.once, weights.feed
    feeds = adjacent(wanted) | one_apart(wanted) | rules.twin | rules.marriage
    feeds_well = run_completions(wanted) | rules.gems | JOKER_BIT
    link = weights.links * outlook.rivals * usefulness
    deadwood = weights.shed * outlook.rivals * opening * view.round
    deadwood /= view.round + _ROUND_OF_HALF_DEADWOOD
    # One loop for all this would not fit in the registers.
    for row in range(whole_vectors(rows) if per_run else 0):
        runnable = minus_each(beside, sheet.cards[row]).once & SUITED
        sheet.worths[row] -= per_run * (run - run_chance(runnable, outlook))
    for row in range(whole_vectors(rows)):
        left = minus_each(hand, sheet.cards[row]).once & SUITED
        sheet.worths[row] += opening_chance(left, outlook) * sheet.if_opened[row]
    for row in range(whole_vectors(rows)):
        card, worth = sheet.cards[row], sheet.worths[row]
        points = _HONOUR_CHIPS if card & HONOURS else _NUMBER_CHIPS
        points *= _SHELTERED if card & sheltered else 1.0
        worth += deadwood * points if card & loose else 0.0
        lost = completions(loose) & ~completions(loose & ~(card & (~hand.twice | melded)) & SUITED)
        links = suited_copies(outlook.unseen, lost) if card & loose else _OUTS_OF_A_MELD
        feeding = (1.0 if card & feeds else 0.0) + (_GOOD_FEED if card & feeds_well else 0.0)
        sheet.worths[row] = worth - link * as_float(links) - per_feed * feeding
    for row in range(rows):
        scratch.worths[take_card(sheet.cards[row])[0]] = sheet.worths[row]
