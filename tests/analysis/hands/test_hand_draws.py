"""Seen cards, the draws that widen the wait, and a hand's features, against the referee."""

import random
from collections import Counter
from functools import cache

import pytest
import referee
import slow_deals
from places import ROOT

import dragulji as dg
from dragulji.sim.base.cards import CARD_BY_NAME
from dragulji.sim.hand.hands import distance

HAND = "3H 4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S AC 7S JK"
ONE_SHORT = "3H 4H 5H 6H 5S 5S 5S QC KC AC 9C 9S 9D 2S 2S JD"


def slow_widening(cards, open_card, seen, is_nearer, keeps_distance):
    def copies_of_outs(hand, live):
        return sum(copies for card, copies in live.items() if is_nearer([*hand, card]))

    live = Counter(referee.DECK) - Counter([open_card, *cards, *seen])
    now, found = copies_of_outs(cards, live), {}
    for draw in (card for card in live if not is_nearer([*cards, card])):
        rests = {card: [*(Counter(cards) - Counter([card])).elements(), draw] for card in cards}
        after = {
            card: copies_of_outs(rest, live - Counter([draw]))
            for card, rest in rests.items()
            if keeps_distance(rest)
        }
        if (most := max(after.values(), default=0)) > now:
            found[draw] = (live[draw], {card for card in after if after[card] == most}, most)
    return now, found


def widening_of(hand):
    rows = hand.to_dict()["widening"]
    found = {r["draw"]: (r["copies"], set(r["discards"]), r["copies_left"]) for r in rows}
    assert [r["copies_left"] for r in rows] == sorted(r["copies_left"] for r in rows)[::-1]
    return sum(hand.outs.values()), found


def test_widening_draws_are_the_referees():
    live = ["JK", "2S", "3S", "4S", "QD", "KD", "7H", "JC"]  # few, since the referee is slow
    cards = ONE_SHORT.split()
    rest = Counter(referee.DECK) - Counter(["7D", *cards])
    seen = [card for card in rest.elements() if card not in live]

    @cache
    def wins(hand):
        return any(map(referee.goes_out, referee.layouts(list(hand), "7D")))

    def is_nearer(hand):
        return wins(tuple(sorted(hand)))

    def keeps_distance(hand):  # another would have no winning draw either
        return True

    expected = slow_widening(cards, "7D", seen, is_nearer, keeps_distance)
    assert expected[1] and widening_of(dg.Hand(cards, "7D", seen=seen)) == expected


@pytest.mark.parametrize("house", [{}, {"gems_at_face_value": True}])
def test_widening_draws_are_those_found_by_trying_everything(house):
    chooser, rules, draws = random.Random(len(house)), dg.Rules(**house), 0
    for _ in range(1 if house else 2):
        pack = chooser.sample(referee.DECK, 60)
        open_card = next(card for card in pack[50:] if card != "JK")
        hand = dg.Hand(pack[:16], open_card, seen=pack[16:50], rules=rules)

        def gain(cards, hand=hand):
            numbers = [CARD_BY_NAME[card] for card in cards]
            return hand.distance - distance(numbers, CARD_BY_NAME[hand.open], rules)

        expected = slow_widening(
            hand.cards, open_card, hand.seen, lambda c: gain(c) > 0, lambda c: gain(c) == 0
        )
        assert widening_of(hand) == expected
        draws += len(expected[1])
    assert draws


def test_seen_cards_are_no_outs_and_change_the_best_discard(cli):
    seen = ["--seen", "4S 4S 4S", "--seen", "8 tref"]
    found = cli("hand", HAND, "--open", "7D", *seen, "--json").json
    assert found["outs"] == Counter(dg.Hand(HAND, "7D").outs) - Counter(found["seen"])
    assert "4S" not in found["outs"] and "4S" not in found["nearest_win"]["missing"]
    assert len(found["nearest_win"]["missing"]) == found["distance"] == 2
    cards = ONE_SHORT.replace("2S JD", "3S JD QD")
    assert dg.Hand(cards, "7D", seen="4S 4S 4S").discards["discard"][0] in ("2S", "3S")
    assert dg.Hand(cards, "7D", seen="KD KD KD AD AD AD").discards["discard"][0] in ("JD", "QD")
    assert dg.Hand(HAND, "7D", seen="8C") != dg.Hand(HAND, "7D")
    assert "4 copies of 3H" in cli("hand", HAND, "--open", "7D", "--seen", "3H 3H 3H").err


def test_a_hand_with_no_outs_left_is_still_shown():
    outs = Counter(dg.Hand(ONE_SHORT, "7D").outs)
    hand = dg.Hand(ONE_SHORT, "7D", seen=list(outs.elements()))
    assert (hand.distance, hand.outs) == (1, {}) and "(0 in all)" in str(hand)
    assert "Draws that widen" in hand._repr_html_()


def test_features_are_those_of_the_slow_reading():
    chooser = random.Random(2)
    for _ in range(12):
        pack = chooser.sample(referee.DECK, 50)
        open_card = next(card for card in pack[40:] if card != "JK")
        hand = dg.Hand(pack[:16], open_card, seen=pack[16:40])
        table = slow_deals.Table(open_card, [Counter(pack[:16])], [Counter()], [], pack[16:40])
        expected = slow_deals.features(table, 0) | {"distance": hand.distance}
        assert expected.items() <= hand.features.items()
        assert "honours" in hand.features and not {"seat", "pile_helps"} & set(hand.features)


def test_hand_and_settle_speak_serbian(cli):
    assert "QH i KH" in cli("hand", HAND, "--open", "7D", "--lang", "sr").out
    assert "QH i KH" in str(dg.Hand(HAND, "7D", lang="sr"))
    settle = ("settle", ROOT / "docs" / "examples" / "evening.csv")
    assert cli(*settle, "--lang", "sr").out not in ("", cli(*settle).out)
    assert "unknown language" in cli(*settle, "--lang", "fr").err
