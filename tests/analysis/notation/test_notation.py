import csv
import random
import re

import pytest
from places import CASES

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

TYPED = list(csv.DictReader((CASES / "typed.csv").read_text("utf-8").splitlines()))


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
        ("K D", "KD"),
        ("2JK 7H 3džokera", "JK JK 7H JK JK JK"),
        ("tri 7H", "7H 7H 7H"),
        ("trefK trefA JK", "KC AC JK"),
        ("3 H 2x D H", "3H QH QH"),
        ("aceS kingH, two kings of hearts 4♥5♥JK7♥", "AS KH KH KH 4H 5H JK 7H"),
        ("K D A H", "KD AH"),
        ("A D K D 7 D", "AD KD 7D"),
        ("KD 7 herc", "KD 7H"),
        ("K, D, A herc", "KH QH AH"),
        ("KDA♥ KDŽ pik", "KH QH AH KS QS JS"),
        ("herc K D pik 3 JK 5", "KH QH 3S JK 5S"),
        ("♠A K Q ♥10 9", "AS KS QS 10H 9H"),
        ("♠ AK ♥ - ♦ 7", "AS KS 7D"),
        ("HA DK S7 D10", "AH KD 7S 10D"),
        ("4-5-6H 8910s", "4H 5H 6H 8S 9S 10S"),
        ("3 4 herc, pik dama", "3H 4H QS"),
        ("7Hx2 8S x 2, 3×9C 2*JK", "7H 7H 8S 8S 9C 9C 9C JK JK"),
        ("5S 2x 7H 8H", "5S 7H 7H 8H"),
        ("7H 2x, 8H (x3)", "7H 7H 8H 8H 8H"),
        ("dve dame pik i tri džokera", "QS QS JK JK JK"),
        ("baba žir, dečka u zelju, keca herca", "QC JS AH"),
        ("pikova dama", "QS"),
        ("as kralj dama herc", "AH KH QH"),
        ("7к 8т 9п", "7D 8C 9S"),
        ("JK=4S džoker kao 4 pik, *(5H) 2 3 JK(4) tref", "JK JK JK 2C 3C JK"),
        ("QH KH (7S) | [2C] 2S JK [4S] | * 7H", "QH KH 7S 2C 2S JK 4S JK 7H"),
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
        ("7С", "7C or 7S"),
        ("7 С", "7C or 7S"),
        ("КН", "as KH"),
        ("12 herc", "QH or JH"),
        ("1S", "AS or 10S"),
        ("7H herc", "'herc': it has no rank"),
        ("3H 4 5S", "'4': it has no suit"),
        ("3H Q K", "'Q': it has no suit"),
        ("7 8 hrec", "'hrec'"),
        ("7H*", "one with 7H and one with 7H JK"),
        ("2S JK (4S)", "one with JK and one with JK 4S"),
        ("3-6 herc", "one with 3H 6H and one with 3H 4H 5H 6H"),
        ("herc 3, 4, 5 pik", "two readings"),
        ("herc 7 8, 2 JK", "two readings"),
        ("7 D 8 herc", "two readings"),
        ("7 S K D A herc", "two readings"),
        ("9t jk", "two readings"),
        ("10 J D K h", "two readings"),
        ("tri 7 herc", "two readings"),
        ("DK", "one with KD and one with QD"),
        ("4S(JK)", "two readings"),
        ("7 8 herc x2", "which card the count"),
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


@pytest.mark.parametrize("case", TYPED, ids=lambda case: case["text"])
def test_the_reference_cases(case):
    counts = [len(case["cards"].split())] if case["may_refuse"] else []
    assert show_cards(parse_cards(case["text"], counts)) == case["cards"]


@pytest.mark.parametrize(
    ("typed", "count", "meant"),
    [
        ("K D A herc", 2, "KD AH"),
        ("3-6 herc", 4, "3H 4H 5H 6H"),
        ("3-6 herc", 2, "3H 6H"),
        ("2S3S*", 3, "2S 3S JK"),
        ("JK (7S)", 2, "JK 7S"),
        ("JK as 4S", 1, "JK"),
        ("KD 7 herc", 3, "KD 7H"),
        ("JK(4S)", 2, "JK"),
    ],
)
def test_the_count_rules_readings_out_but_makes_none_up(typed, count, meant):
    assert show_cards(parse_cards(typed, [count])) == meant


def test_the_open_card_tells_a_role_from_a_gem():
    typed = "2S 3S JK (4S) 2H 3H 7C(4H) QH KH (7S)"
    assert (
        show_cards(parse_cards(typed, open_card=parse_card("7D"))) == "2S 3S JK 2H 3H 7C QH KH 7S"
    )


@pytest.mark.parametrize("typed", ["JK (7S)", "QH KH JK (7S) 2C", "JK (7C) JK (7S)", "6S JK (7S)"])
def test_a_marked_gem_after_a_joker_is_a_card(typed):
    cards = re.findall(r"\w+", typed)
    for counts in ((), (len(cards) - 1, len(cards))):
        assert show_cards(parse_cards(typed, counts, parse_card("7D"))).split() == cards


@pytest.mark.parametrize("typed", ["5S 6S JK (7S)", "6S JK (7S) 8S", "7H 7D JK (7S)"])
def test_a_gem_that_would_fill_the_jokers_meld_may_be_its_role(typed):
    with pytest.raises(InputError, match="two readings"):
        parse_cards(typed, (3, 4), parse_card("7D"))
    assert len(parse_cards(typed, (4,), parse_card("7D"))) == 4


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
