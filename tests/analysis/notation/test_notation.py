import random
import re

import pytest

from dragulji import InputError
from dragulji.analysis.notation.parser import (
    MAX_CARD_TEXT,
    check_copies,
    parse_card,
    parse_cards,
    parse_open_card,
    show_cards,
)
from dragulji.sim.base.cards import ALL_CARDS, card_name


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10H TH th 10♥ 10♥️ 10❤️ 10♡ １０Ｈ", "10H " * 8),
        ("JK jk joker Joker * 🃏 džoker dzoker DŽOKER џокер ǆoker", "JK " * 11),
        ("7-karo 7karo 7 karo 7–KARO 7 каро sedmica karo", "7D " * 6),
        ("Dpik, dama herc, kec tref, žandar karo, kralj pik", "QS QH AC JD KS"),
        ("Дпик, дама херц, кец треф, жандар каро, краљ пик", "QS QH AC JD KS"),
        ("zandar-pik Žherc z\u030candar tref Jkaro", "JS JH JC JD"),
        ("KD DD DH AD", "KD QD QH AD"),
        ("кец H, ДH", "AH QH"),
        ("as herc AS aspik as ♦ AS D pik", "AH AS AS AD AS QS"),
        ("4H-5H-6H,7S;8S\t9S\n2c\u00a03c\u200b4c\ufeff", "4H 5H 6H 7S 8S 9S 2C 3C 4C"),
        ("4♥5♥10♥Q♠🃏 4H5H **", "4H 5H 10H QS JK 4H 5H JK JK"),
        ("queen of spades, Ten of Hearts, 7 d", "QS 10H 7D"),
        ("🂡🃍 🂺", "AS QD 10H"),
        ("['7D', 'JK']", "7D JK"),
        (["7 karo", "jk"], "7D JK"),
        (" ", ""),
    ],
)
def test_cards_as_people_type_them(typed, meant):
    assert show_cards(parse_cards(typed)) == meant.strip()


def test_any_hand_survives_any_separator_and_case():
    chance = random.Random(1)
    for _ in range(300):
        cards = chance.choices(ALL_CARDS, k=16)
        text = chance.choice([" ", ",", ", ", "-", " - ", ""]).join(map(card_name, cards))
        assert parse_cards(chance.choice([str.lower, str.upper, str.title])(text)) == cards


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("7K", "for karo write 7D"),
        ("DP", "for pik write QS"),
        ("7С", "7C or 7S"),
        ("7 С", "7C or 7S"),
        ("КН", "write KH"),
        ("12 herc", "QH or JH"),
        ("1S", "AS or 10S"),
        ("H7", "rank comes first, as in 7H"),
        ("herc 7", "'herc': it has no rank"),
        ("7 8 9 herc", "'7': it has no suit"),
        ("kralj", "it has no suit"),
        ("7?", "UTF-8"),
        ("4H 15X", "'15X'"),
        ("\x1b[2J", r"'\x1b'"),
        ("7H " * MAX_CARD_TEXT, "at most"),
        ([7], "must be text"),
        (None, "must be text"),
    ],
)
def test_what_is_unclear_is_refused_with_its_readings(typed, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_cards(typed)


def test_one_card_is_one_card():
    assert card_name(parse_card("dama pik")) == "QS"
    with pytest.raises(InputError, match="found 2: 7D 8D"):
        parse_card("7D 8D")
    with pytest.raises(InputError, match=r"open card.*found none"):
        parse_open_card("")
    with pytest.raises(InputError, match="cannot be a joker"):
        parse_open_card("*")


@pytest.mark.parametrize(("card", "most"), [("7D", 2), ("7H", 3), ("JK", 6)])
def test_no_more_copies_than_the_pack_holds(card, most):
    check_copies(parse_cards([card] * most), parse_card("7D"))
    with pytest.raises(InputError, match=f"{most + 1} copies of {card}"):
        check_copies(parse_cards([card] * (most + 1)), parse_card("7D"))
