"""One list of ways answers for every discard, as a search of each would."""

import random

import pytest
from awkward import HOUSES, awkward_hand, both_rules, numbers

from dragulji.sim.base.cards import CARD_BY_NAME, copies_in_play
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import hands
from dragulji.sim.hand.bag import bag_of, minus
from dragulji.sim.hand.bits import SUITED, cards_in
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.hand.search import after_discard, distance, may_go, prospects_of
from dragulji.sim.hand.ways import Ways
from dragulji.sim.machine.records import new


def check_discards(cards, open_card, rules):
    """Return the whole hand's ways, and how many outs were said to be sure."""
    terms, hand, ways, sure = deal_rules(open_card, rules), bag_of(cards), new(Ways), 0
    near = distance(terms, hand)
    assert prospects_of(terms, hand, near, False, ways).any
    for card in set(cards):
        found = after_discard(terms, card, near, True, ways, new(Ways))
        assert found[:3] == prospects_of(terms, minus(hand, card), near, False, new(Ways))[:3]
        assert bool(found.any) == (distance(terms, minus(hand, card)) == near)
        assert not found.any or may_go(terms, ways) >> card & 1
        left = [*cards]
        left.remove(card)
        for out in cards_in((found.sure | found.pure) & terms.naturals):
            if left.count(out) < copies_in_play(out, open_card):
                assert hands.distance([*left, out], open_card, rules) == near - 1
                sure += 1
    return ways, sure


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_each_discard_of_an_awkward_hand(house):
    (rules, _), rng, sure = both_rules(house), random.Random(f"ways {house}"), 0
    for _ in range(12):
        open_card, cards = awkward_hand(rng)
        cards, open_card = numbers(cards), CARD_BY_NAME[open_card]
        drawable = [
            card for card in cards_in(SUITED) if cards.count(card) < copies_in_play(card, open_card)
        ]
        sure += check_discards([*cards, rng.choice(drawable)][:17], open_card, rules)[1]
    assert sure > 100


def test_a_hand_with_more_ways_than_there_is_room_for():
    cards = numbers("2C 5C 8C JC 3S 6S 9S QS 4D 7D 10D KD 2H 5H 8H AH 6H")
    ways, _ = check_discards(cards, CARD_BY_NAME["JH"], Rules())
    assert ways.overflowed
