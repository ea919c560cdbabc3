"""Any hand, in any style, reads back the same or is refused: never as another hand."""

import random
from contextlib import suppress
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragulji import InputError
from dragulji.analysis.notation.parser import parse_cards
from dragulji.sim.base.cards import ALL_CARDS, JOKER, LANE

NUMBERS = "2 3 4 5 6 7 8 9"
SHORT_RANKS = [f"{NUMBERS} 10 J Q K A", f"{NUMBERS} T J Q K A", f"{NUMBERS} 10 Ž D K A"]
RANKS = [*SHORT_RANKS, f"{NUMBERS} 10 dečko baba kralj kec", f"{NUMBERS} 10 pub dama kralj as"]
SUITS = ["C S D H", "♣ ♠ ♦ ♥", "tref pik karo herc", "žir zelje kocka srce", "t p k h"]
JOKERS = ["JK", "Dž", "džoker", "*", "JK(4S)", "JK=9H"]


def written(cards, chance):
    grouped, suit_first, joined, counted = (chance.random() < 0.5 for _ in range(4))
    ranks = chance.choice(SHORT_RANKS if joined else RANKS).split()
    suits = chance.choice(SUITS[:-1] if suit_first else SUITS).split()
    if suits[2] in "Dk" and grouped:
        ranks = SHORT_RANKS[0].split()  # nobody lets one letter be a rank and a suit in one list
    joker, inner = chance.choice(JOKERS), "" if joined else " "
    link = chance.choice([" ", ": "]) if suit_first and not joined else inner
    parts = []
    for _, group in groupby(cards, lambda c: (c == JOKER, c // LANE) if grouped else c):
        group = list(group)
        suit, names = suits[group[0] // LANE], [ranks[card % LANE % 13] for card in group]
        if group[0] == JOKER:
            parts += [joker] * len(group)
            continue
        run = inner.join(names) if grouped else names[0]
        text = f"{suit}{link}{run}" if suit_first else f"{run}{link}{suit}"
        copies = 1 if grouped else len(group)
        parts += [f"{copies}x {text}"] if counted and copies > 1 else [text] * copies
    return chance.choice([" ", ", ", "\n"]).join(parts)


@pytest.mark.parametrize("counts", [(), (16,), (16, 17)])
def test_a_hand_reads_back_the_same_or_is_refused(counts):
    chance, read = random.Random(3), 0
    for _ in range(700):
        cards = chance.sample([*ALL_CARDS * 3, *[JOKER] * 3], chance.choice(counts or (3, 16)))
        if chance.random() < 0.7:
            cards.sort(reverse=chance.random() < 0.5)
        text = written(cards, chance)
        with suppress(InputError):
            assert sorted(parse_cards(text, counts)) == sorted(cards), text
            read += 1
    assert read > 600


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("0123467JQKADTdktpshx×*♥()[]=:,- ž\u0301Дс", max_size=14))
def test_any_text_gives_cards_or_a_refusal(text):
    with suppress(InputError):
        assert set(parse_cards(text, (16,), ALL_CARDS[0])) <= set(ALL_CARDS)
