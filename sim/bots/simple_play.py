"""The two policies without settings: `random` and the yardstick, `greedy`."""

from dragulji.sim.base.actions import DISCARD
from dragulji.sim.hand.bag import copies, load, minus, plus
from dragulji.sim.hand.bits import (
    EVERY_SUIT,
    HONOURS,
    JOKER_BIT,
    adjacent,
    first_card,
    group_completions,
    lowest,
    one_apart,
    run_completions,
    same_rank,
)
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.streams import below, derive
from dragulji.sim.observation.move import EncodedMove, card_move
from dragulji.sim.observation.view import View, discardable

EDGES = HONOURS | EVERY_SUIT * 0b100000001  # with the 2 and the 10: in fewest runs


@inline
def random_takes_pile(view: View) -> bool:
    return below(derive(view.random_key, 0), 2) == 1


@helper
def random_discard(view: View) -> int:
    hand = load(view.hand)
    cards = discardable(view)
    left = below(derive(view.random_key, 1), copies(hand, cards))
    while left >= copies(hand, lowest(cards)):
        left -= copies(hand, lowest(cards))
        cards &= cards - 1
    return first_card(cards)


@inline
def greedy_takes_pile(view: View) -> bool:
    return within(view.rules, plus(load(view.hand), view.pile_top), view.distance - 1)


@inline
def _prefer(cards: int, preferred: int) -> int:
    return cards & preferred or cards


@inline
def greedy_discard(view: View) -> EncodedMove:
    """Of the cards that keep the distance, the least connected.

    First go the cards that are no wild, then those in no complete meld; then spare copies and
    cards with no neighbour in their suit, with none two away, with none of their rank; then edges.
    """
    rules, hand = view.rules, load(view.hand)
    held, spare = hand.once & ~rules.gems, hand.twice & ~hand.thrice
    melded = (run_completions(held) | group_completions(held) | hand.thrice) & ~spare
    beside, apart, ranked = adjacent(held) & ~spare, one_apart(held) & ~spare, same_rank(held)
    untried = discardable(view)
    while True:
        cards = _prefer(_prefer(untried, held), ~melded)
        cards = _prefer(_prefer(_prefer(cards, ~beside), ~apart), ~(ranked | spare))
        card = first_card(_prefer(cards, EDGES | JOKER_BIT))
        untried ^= 1 << card
        # With a card barred, every other one might raise the distance.
        if not untried and view.barred:
            return card_move(DISCARD, card)
        needless = view.needless >> card & 1 or not untried
        if needless or within(rules, minus(hand, card), view.distance):
            return EncodedMove(DISCARD, card, view.distance)
