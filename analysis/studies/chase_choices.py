"""These kernels find the discards at which a draw to a bonus meld can be kept or given up.

A *draw* lacks one card of its meld. The choice arises when a card of it is *spare*: throwing that
card would cost no step of distance, and nothing of the way to an opening.
"""

from dragulji.sim.base.actions import PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.hand.bag import Bag, empty_bag, minus, plus
from dragulji.sim.hand.bits import JOKER_BIT, count, first_card, partners
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.hand.search import distance, within
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array
from dragulji.sim.observation.features import holds_marriage, nearest_openings, opening_outs
from dragulji.sim.play.turn_log import TURN_COLUMNS

MELDS = ("super_sequence", "super_group", "marriage")
COSTS = ("nothing", "a pair", "opening outs", "a step")  # of keeping, the dearest that applies
# What `find_choices` gives of each. The cards are masks.
CHOICE_COLUMNS = ("row", "meld", "draw", "spare", "lacking", "opening_gap", "distance")
_INDEX, _ACTION, _DRAWN, _DISCARD = map(TURN_COLUMNS.index, ("index", "action", "drawn", "discard"))
_CARDS = len(TURN_COLUMNS)


@inline
def _hand_after_draw(turn: Array) -> Bag:
    hand = plus(empty_bag(), turn[_DRAWN])
    for place in range(_CARDS, _CARDS + HAND_SIZE):
        hand = plus(hand, turn[place])
    return hand


@helper
def _draw_to(meld: int, rules: DealRules, hand: Bag) -> tuple[int, int]:
    """Return the cards that a draw to the meld needs, and those that would finish it."""
    if meld == 1:
        pairs = hand.twice & ~hand.thrice & ~rules.gems
        return pairs, pairs
    cards = rules.super_sequence if meld == 0 else rules.marriage
    lacking = cards & ~hand.once
    if meld == 2 and not lacking and not holds_marriage(rules, hand):
        lacking = (cards << 1 | cards >> 1) & ~cards | rules.gems | JOKER_BIT
    elif count(lacking) != 1:
        return 0, 0
    return cards & hand.once & ~hand.twice, lacking


@helper
def _opening_loss(rules: DealRules, hand: Bag, card: int) -> int:
    """Return how many kinds of out to an opening the discard loses; all, if it widens the gap."""
    left, outs = minus(hand, card).once, count(opening_outs(rules, hand.once))
    if nearest_openings(rules, left)[0] > nearest_openings(rules, hand.once)[0]:
        return max(1, outs)
    return outs - count(opening_outs(rules, left))


@kernel
def find_choices(rules_by_open_card: Array, open_cards: Array, log: Array, found: Array) -> int:
    """Fill a row of `found` for each choice in the log of turns, and return how many there are."""
    rows = 0
    for row in range(len(log)):
        turn = log[row]
        if not STOCK <= turn[_ACTION] <= PILE or turn[_DISCARD] == NO_CARD:
            continue
        rules, hand = rules_by_open_card[open_cards[turn[_INDEX]]], _hand_after_draw(turn)
        steps = distance(rules, hand)
        for meld in range(len(MELDS) if steps else 0):
            draw, lacking = _draw_to(meld, rules, hand)
            spare, untried = 0, draw & ~((turn[_ACTION] == PILE) << turn[_DRAWN])
            while untried and not (spare and meld == 1):
                card, untried = first_card(untried), untried & untried - 1
                if not _opening_loss(rules, hand, card) and within(rules, minus(hand, card), steps):
                    spare |= 1 << card
            if spare:
                draw, lacking = (spare, spare) if meld == 1 else (draw, lacking)  # one pair of them
                gap = nearest_openings(rules, hand.once)[0]
                for column, value in enumerate((row, meld, draw, spare, lacking, gap, steps)):
                    found[rows, column] = value
                rows += 1
    return rows


@kernel
def cost_discards(rules_by_open_card: Array, open_cards: Array, turns: Array, costs: Array) -> None:
    """Fill each row with the steps and the outs that the discard lost, and its place in COSTS."""
    for row in range(len(turns)):
        rules, hand = rules_by_open_card[open_cards[row]], _hand_after_draw(turns[row])
        card = turns[row, _DISCARD]
        left = minus(hand, card)
        steps, outs = (
            distance(rules, left) - distance(rules, hand),
            _opening_loss(rules, hand, card),
        )
        paired = (partners(left.once & ~rules.gems) & ~left.once) >> card & 1
        costs[row, 0], costs[row, 1], costs[row, 2] = (
            steps,
            outs,
            3 if steps else 2 if outs else paired,
        )


@kernel
def find_idle(rules_by_open_card: Array, open_cards: Array, turns: Array, idle: Array) -> None:
    """Note whether each discard is a second copy, or has no partner outside its bonus meld."""
    for row in range(len(turns)):
        rules, card = rules_by_open_card[open_cards[row]], turns[row, _DISCARD]
        left = minus(_hand_after_draw(turns[row]), card).once & ~rules.gems
        meld = rules.marriage if rules.marriage >> card & 1 else rules.super_sequence
        idle[row] = not (partners(left & ~meld) & ~left) >> card & 1
