import csv
import random
import re
from collections import Counter

import pytest
import referee
from places import CASES

import dragulji as dg

HAND = "4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"
WINNER = "3H 4H 5H 6H 6D 7D 8D QH KH JK 9C 9S 9D 2S 3S 7S"


def rows_of(name):
    with (CASES / name).open() as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("hands.csv", ""),
        ("hands-gems_pay.csv", 'gems_pay = "held"'),
        ("hands-gems_at_face_value.csv", "gems_at_face_value = true"),
        ("hands-marriage_in_opening.csv", "marriage_in_opening = true"),
        ("hands-wild_in_super_sequence.csv", "wild_in_super_sequence = true"),
        ("hands-withhold_opening.csv", "withhold_opening = true"),
    ],
)
def test_the_reference_hands(cli, tmp_path, name, rule):
    (tmp_path / "rules.toml").write_text(rule)
    found = cli("hand", "--file", CASES / name, "--rules", tmp_path / "rules.toml", "--json").json
    for case, hand in zip(rows_of(name), found, strict=True):
        held = Counter(case["cards"].split())
        assert (hand["open"], Counter(hand["cards"])) == (case["open"], held)
        for figure in ("distance", "gems", "bonus", "penalty"):
            assert hand[figure] == int(case[figure]), case
        laid = [card for meld in hand["layout"]["melds"] for card in meld["cards"]]
        assert Counter(laid + hand["layout"]["unmelded"]) == held
        nearest = Counter(card for meld in hand["nearest_win"]["melds"] for card in meld["cards"])
        assert nearest - held == Counter(hand["nearest_win"]["missing"])
        assert (nearest.total(), (nearest - held).total()) == (16, hand["distance"])


@pytest.mark.parametrize("case", rows_of("outs.csv"))
def test_the_reference_outs(cli, case):
    outs = cli("hand", *case["cards"].split(), "--open", case["open"], "--json").json["outs"]
    assert sorted(f"{card}:{left}" for card, left in outs.items()) == sorted(case["outs"].split())


def test_discards_are_ranked_by_distance_then_by_the_copies_that_can_still_come():
    chance = random.Random(5)
    for _ in range(6):
        pack = chance.sample(referee.DECK, 30)
        open_card = next(card for card in pack[17:] if card != "JK")
        hand = dg.Hand(pack[:17], open=open_card)
        options = hand.discards.to_dict("records")
        assert sorted(option["discard"] for option in options) == sorted(set(hand.cards))
        for option in options:
            kept = hand.cards
            kept.remove(option["discard"])
            after = dg.Hand(kept, open=open_card)
            assert option["distance"] == after.distance
            assert option["outs"] == Counter(after.outs) - Counter([option["discard"]])
        ranks = [(option["distance"], -sum(option["outs"].values())) for option in options]
        assert ranks == sorted(ranks)
        assert (hand.distance, hand.outs) == (options[0]["distance"], options[0]["outs"])


def test_the_text_marks_gems_and_gaps(cli):
    text = cli("hand", HAND.lower().replace("qh", "dama herc"), "--open", "7 karo").out
    assert "Hand: 9C JC AC 6D 8D 2S 3S 9S 4H 5H 6H 8H QH KH (7S) JK" in text
    assert "Distance 3" in text and len(re.findall(r"\[\w\w\w?\]\s", text)) == 3


def test_a_winning_discard_comes_first(cli):
    text = cli("hand", WINNER, "KC", "--open", "7D").out
    assert "discard: KC" in text and "this is a winning hand" in text and "net +9" in text


@pytest.mark.parametrize(
    ("open_card", "run"), [("AH", "KH AH 2H"), ("2H", "AH 2H 3H"), ("7D", "4H JK 6H")]
)
def test_melds_are_shown_as_they_lie(open_card, run):
    hand = dg.Hand(f"3C 4C 5C 6C 9C QC 5S 8S JS 3D KD 2S 10H {run}", open=open_card)
    assert run in list(hand.layout["cards"])


def test_a_hand_draws_itself():
    page = dg.Hand(HAND, open="7D")._repr_html_()
    assert 'title="7S (gem)"' in page and page.count('(missing)" aria') == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([HAND], "--open"),
        (["--open", "7D"], "give the hand's cards"),
        ([HAND[3:], "--open", "7D"], "not 15"),
        ([HAND, "2C 3C", "--open", "7D"], "not 18"),
        ([HAND[9:], "7D 7D 7D", "--open", "7D"], "3 copies of 7D"),
        ([HAND, "--open", "7D", "--players", 10], "players must be from 2 to 9"),
        ([HAND, "--file", CASES / "hands.csv"], "--file"),
        (["--file", CASES / "tables.csv"], "row 2: a hand has 16 or 17 cards, not 1"),
    ],
)
def test_bad_hands_are_refused(cli, arguments, message):
    outcome = cli("hand", *arguments)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


def test_among_equally_fast_discards_a_joker_goes_before_a_gem(cli):
    cards = "3D JC 7S AS JK 4D 2D AH JC 2S JD 6D JH JK JK KC QS"
    first, second, *_ = dg.Hand(cards, "7H").to_dict()["discards"]
    assert (first.pop("discard"), second.pop("discard")) == ("JK", "7S") and first == second
    assert "ranking is by speed" in cli("hand", cards, "--open", "7H").out


def test_equal_hands_are_equal():
    hand, same = dg.Hand(HAND, "7D"), dg.Hand(HAND.lower().split()[::-1], "7 karo")
    others = [
        dg.Hand(WINNER, "7D"),
        dg.Hand(HAND, "7H"),
        dg.Hand(HAND, "7D", players=5),
        dg.Hand(HAND, "7D", rules=dg.Rules(gems_pay="held")),
        HAND,
    ]
    assert hand == same and hand not in others and len({hand, same, *others}) == 6


def test_an_opening_is_laid_even_where_keeping_it_back_would_pay_more():
    differing = 0
    for case in rows_of("hands-withhold_opening.csv"):
        hand, cards = dg.Hand(case["cards"], case["open"]), case["cards"].split()
        due = referee.best_score(cards, case["open"], 4, 4)
        assert (hand.gems, hand.bonus, hand.penalty) == (due.gems, due.bonus, due.penalty)
        differing += hand.penalty != int(case["penalty"])
    assert differing
