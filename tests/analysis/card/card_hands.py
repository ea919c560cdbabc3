"""Hands for asking cards about: as dealt, and rigged to hold what is awkward to count."""

import random

from dragulji.sim.base.cards import (
    ALL_CARDS,
    JOKER,
    LANE,
    SUITED_CARDS,
    card_name,
    copies_in_play,
    flanks_of,
    gems_of,
    marriage_of,
)


def random_question(rng: random.Random, players: int) -> dict:
    """The arguments of `Card.ask`, with cards as numbers."""
    open_card = rng.choice(SUITED_CARDS)
    queen, king = marriage_of(open_card)
    gem = rng.choice(gems_of(open_card))
    themes = [
        [open_card, *flanks_of(open_card)],
        [queen - 1, queen, king, king + 1],
        [queen, king],
        [*gems_of(open_card), JOKER],
        [card for card in range(gem - 3, gem + 4) if card in SUITED_CARDS],
        [card for card in range(open_card - 3, open_card + 3) if card in SUITED_CARDS],
        [LANE * rng.randrange(4) + rank for rank in (7, 8, 9, 10)],
        [rng.choice(ALL_CARDS)],
    ]
    liked = {card for theme in rng.sample(themes, rng.randrange(4)) for card in theme}
    pack = [card for card in ALL_CARDS for _ in range(copies_in_play(card, open_card))]
    pull = rng.choice((5, 15, 60))
    pack.sort(key=lambda card: rng.expovariate(pull if card in liked else 1))
    hand, rest = pack[:16], pack[16:]
    rest.sort(key=lambda card: rng.expovariate(6 if {card - 1, card + 1} <= {*hand} else 1))

    round, seat = rng.choice((1, 1, 3)), rng.randint(1, players)
    passed = rng.randint(0, min(players - 2, seat - 1 if round == 1 else players))
    has_pile = round == 3 or passed < seat - 1
    return {
        "cards": hand,
        "open": [open_card],
        "pile": rest[:has_pile],
        "seen": rest[1 : rng.choice((1, 5, 30))],
        "round": round,
        "seat": seat,
        "passed": passed,
    }


def as_typed(question: dict) -> dict:
    return {
        key: " ".join(map(card_name, value)) if isinstance(value, list) else value
        for key, value in question.items()
    }
