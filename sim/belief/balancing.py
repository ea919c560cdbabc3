"""Making each rival's hand as good as the one that was grown for it, at a crowded table.

Where most of a large table stays in, hardly a card is spare, and the last rivals would get what the
others left. So each hand is grown from all the plain cards. Two may then want the same copy, and
exchanges bring each hand back to the distance and the opening that it was grown with.
"""

from dragulji.sim.base.actions import NOBODY
from dragulji.sim.belief.determinization import HELD, CardSlot, Determinization, HiddenHand
from dragulji.sim.belief.exchange import exchange, overfills
from dragulji.sim.belief.initial import any_cell, any_cell_of
from dragulji.sim.bots.valuation import has_opening
from dragulji.sim.hand.bag import Bag, load, plus
from dragulji.sim.hand.bits import JOKER_BIT
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.hand.search import distance_near
from dragulji.sim.machine.jit import helper, inline

_TRIES_A_HAND, _PASSES = 4000, 2


@helper
def add_hidden_cards(determinization: Determinization, rival: HiddenHand, bag: Bag) -> Bag:
    """Return the bag with the cards that the rival is now guessed to hide."""
    for index in range(rival.cell_count):
        cell = determinization.cells[rival.cells[index]]
        if cell.leaves == HELD:
            bag = plus(bag, cell.card)
    return bag


@inline
def note_grown_hand(rules: DealRules, rival: HiddenHand, hand: Bag) -> None:
    rival.grown_distance = distance_near(rules, hand, 2)
    rival.grown_opening = has_opening(rules, hand.once)


@helper
def _shortfall(determinization: Determinization, seat: int) -> int:
    """Return how far the hand is from the grown one, for better or worse."""
    if seat == NOBODY or not determinization.rivals[seat].turn_count:
        return 0
    seen, rival = determinization.public.seen, determinization.rivals[seat]
    hand = add_hidden_cards(determinization, rival, load(seen.history.seats[seat].shown))
    steps = distance_near(seen.rules, hand, rival.grown_distance) - rival.grown_distance
    return int(abs(steps) + (has_opening(seen.rules, hand.once) != rival.grown_opening))


@inline
def _is_movable(determinization: Determinization, cell: CardSlot) -> bool:
    wilds = determinization.public.seen.rules.gems | JOKER_BIT
    return cell.leaves == HELD and not wilds >> cell.card & 1


@helper
def _balance_hand(determinization: Determinization, seat: int) -> None:
    """Keep each exchange that brings this hand nearer to its own, and takes no other further."""
    rival, shortfall = determinization.rivals[seat], _shortfall(determinization, seat)
    for _ in range(_TRIES_A_HAND):
        if not shortfall:
            return
        own = any_cell_of(determinization, rival)
        other = any_cell(determinization)
        if not (_is_movable(determinization, own) and _is_movable(determinization, other)):
            continue
        if other.holder == seat or overfills(determinization, own, other):
            continue
        is_misplaced = exchange(determinization, own, other) > 0
        after = shortfall if is_misplaced else _shortfall(determinization, seat)
        others = _shortfall(determinization, other.holder) if after < shortfall else 0
        exchange(determinization, own, other)
        if after < shortfall and others <= _shortfall(determinization, other.holder):
            exchange(determinization, own, other)
            shortfall = after


@helper
def balance_hands(determinization: Determinization, first: int) -> None:
    players = determinization.public.players
    for step in range(_PASSES * players):
        if determinization.rivals[(first + step) % players].cell_count:
            _balance_hand(determinization, (first + step) % players)
