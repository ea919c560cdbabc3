"""Seeded hands that crowd the seams of the rules: twins, gems, many wilds, mixed runs."""

import random
from collections import Counter

import referee

from dragulji.sim.base.cards import CARD_BY_NAME
from dragulji.sim.base.rules import Rules

HOUSES = [
    {},
    {"gems_pay": "held"},
    {"gems_at_face_value": True},
    {"marriage_in_opening": True},
    {"wild_in_super_sequence": True},
    {"withhold_opening": True},
    {"gems_at_face_value": True, "wild_in_super_sequence": True, "marriage_in_opening": True},
]


def numbers(cards):
    return [CARD_BY_NAME[card] for card in (cards.split() if isinstance(cards, str) else cards)]


def both_rules(house):
    return Rules(**house), referee.House(**house)


def awkward_hand(rng: random.Random):
    """An open card and 16 cards."""
    rank = rng.choice([*referee.RANKS, "10", "J", "A", "2", "K"])
    suit = rng.choice(referee.SUITS)
    open_card, at = rank + suit, referee.RANKS.index(rank)
    pack = list((Counter(referee.DECK) - Counter([open_card])).elements())
    reach = rng.choice([1, 2, 3])
    near = {referee.RANKS[(at + step) % 13] for step in range(-reach, reach + 1)}
    wild, close, own_suit, honour = (rng.choice([1, 6, 40]) for _ in range(4))

    def weight(card):
        if card == referee.JOKER or card in referee.gems_of(open_card):
            return wild * 4
        married = card[:-1] in referee.HONOURS and card[-1] == referee.SISTER_SUIT[suit]
        return (close if card[:-1] in near else 1) * (
            own_suit if card[-1] == suit else honour if married else 1
        )

    pack.sort(key=lambda card: rng.expovariate(weight(card)))
    return open_card, pack[:16]
