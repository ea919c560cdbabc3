"""Asking a card about a hand: by its words, and as the engine plays it."""

import random
from collections import Counter

import numpy as np
import pytest
from card_hands import as_typed, random_question

import dragulji as dg
from dragulji.analysis.card.counting import count_hand
from dragulji.analysis.hands.features import fact_columns, first_turn_facts
from dragulji.analysis.model.described import described_position
from dragulji.analysis.model.setting import Setting

FILLER = "2C 10C KC 2D 9D 2S JS"


@pytest.fixture(scope="module")
def card():
    return dg.card(4, opponents="expert")


@pytest.mark.parametrize(
    ("cards", "told", "counts", "action"),
    [
        # Two outs of the same suit, and runs that the gem 7S bars.
        ("5H 6H 7H 6S 8S 9S AD AD KS", {}, {"out": 6, "half_opening": 3}, "keep"),
        # The open card and a discard take two outs off; a bare king and queen are half an opening.
        (
            "5D 6D 8D QH KH 4C 9S 9S 9H",
            {"seat": 4, "seen": "7D"},
            {"out": 1, "half_opening": 6},
            "pass",
        ),
    ],
)
def test_hands_scored_by_the_words_alone(card, cards, told, counts, action):
    answer = card.ask(f"{cards} {FILLER}", open="7D", **told)
    found = answer.items.set_index("item")["count"]
    assert found[found > 0].to_dict() == counts
    assert (answer.points, answer.action) == (4 * counts["out"] + counts["half_opening"], action)


def test_a_card_is_in_one_super_meld_and_a_wild_still_counts_in_a_marriage(card):
    hand = "6D 6D 6D 7D 8D QH KH 7C JK 2C 10C KC 2S JS 4H 9H"
    answer = card.ask(hand, open="7D", round=3, seen="5D 9D 9D")
    assert answer.items.set_index("item")["points"].to_dict() == {
        "out": 12,
        "joker": 2,
        "gem": -3,
        "super_sequence": 12,
        "super_group": 0,
        "marriage": 9,
    }
    assert (answer.points, answer.need, answer.rivals) == (32, 22, 3)
    assert answer.reason == "Keep: your score is 32, and you need 22."


def test_the_top_of_the_pile_can_finish_the_opening(card):
    hand = dg.Hand(f"5H 6H 8H 6S 8S 9S AD AD KS {FILLER}", "7D")
    answer = card.ask(hand, seat=4, pile="7H")
    assert (answer.action, answer.points, answer.need) == ("keep", None, None)
    assert "the top of the pile finishes an opening, 5H 6H 7H 8H." in str(answer)
    assert card.ask(hand, seat=4, pile="7S").action == "pass"


@pytest.mark.parametrize(
    "rules",
    [
        dg.Rules(),
        dg.Rules(gems_at_face_value=True, wild_in_super_sequence=True),
        dg.Rules(chips={"super_group": 5, "marriage": 1}),
    ],
)
def test_the_cards_found_add_up_to_the_engines_features(rules):
    rng = random.Random(1)
    questions = [random_question(rng, 4) for _ in range(400)]
    opens, hands = (np.array([each[key] for each in questions]) for key in ("open", "cards"))
    expected = fact_columns(first_turn_facts(rules, 4, opens[:, 0], hands, 0, 0))
    spots = [
        described_position(Setting(4, rules), each["cards"], each["open"])
        for each in map(as_typed, questions)
    ]
    found = fact_columns(np.vstack([count_hand(spot).facts for spot in spots]))
    for name in ("opening_gap", "finishing_outs", "opening_pairs", "wilds", "gems", "ready_bonus"):
        assert found[name].tolist() == expected[name].tolist(), name
    assert len(set(found["ready_bonus"])) > 5


@pytest.mark.parametrize("simple", [False, True])
def test_the_answer_to_a_record_is_what_the_cards_policy_does(simple):
    card, made = dg.card(6, simple=simple), Counter()
    for deal in range(12):
        table = dg.Table(players=6, seed=2, deal=deal)
        while not table.over and table.round <= 3:
            if {"pass", "drop"} & {*table.legal_actions}:
                choice = table.choice(card.policy)
                action = card.ask(record=table.record(table.seat)).action
                assert action == (choice if choice in ("pass", "drop") else "keep")
                made[action] += 1
            table.apply(table.choice("casual"))
    assert min(made[action] for action in ("keep", "pass", "drop")) >= 5


@pytest.mark.parametrize(
    ("told", "message"),
    [
        ({"open": None}, "give the hand and the open card"),
        ({"cards": f"{FILLER} {FILLER} 3H 4H 5H"}, "16 cards held before drawing, not 17"),
        ({"round": 2}, "not for round 2"),
        ({"seat": 5}, "seat must be from 1 to 4"),
        ({"seat": 2, "passed": 2}, "only 1 player can have acted"),
        ({"dropped": 1}, "nobody drops before round 3"),
        ({"seat": 4, "passed": 3}, "already over"),
        ({"pile": "5H"}, "the pile is empty"),
        ({"seat": 2, "pile": "5H 6H"}, "top card alone"),
        ({"seen": "2C 2C"}, "4 copies of 2C"),
        ({"record": "open 7D"}, "leave out: cards, open"),
    ],
)
def test_an_impossible_question_is_refused(card, told, message):
    with pytest.raises(dg.InputError, match=message):
        card.ask(**{"cards": f"{FILLER} {FILLER} 3H 4H", "open": "7D"} | told)


def test_a_record_must_stop_at_a_decision_of_the_cards_table(card):
    table = dg.Table(players=4)
    with pytest.raises(dg.InputError, match="record is of a table of 4"):
        dg.card(5).ask(record=table.record())
    table.apply("stock")
    with pytest.raises(dg.InputError, match="before drawing"):
        card.ask(record=table.record())
