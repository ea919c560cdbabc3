import csv
import random
from collections import Counter

import pytest
import referee
from awkward import HOUSES, awkward_hand, both_rules, numbers
from places import CASES

from dragulji.sim.base.cards import CARD_BY_NAME, card_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import hands


def score(layout):
    return layout.gems, layout.bonus, layout.penalty


@pytest.mark.parametrize("path", sorted(CASES.glob("hands*.csv")), ids=lambda path: path.stem)
def test_recorded_hands(path):
    key = path.stem.partition("-")[2]
    rules = Rules(**({key: "held" if key == "gems_pay" else True} if key else {}))
    for row in csv.DictReader(path.read_text().splitlines()):
        hand = numbers(row["cards"]), CARD_BY_NAME[row["open"]], rules
        found = hands.distance(*hand), *score(hands.best_layout(*hand, 4, 4))
        assert found == tuple(int(row[k]) for k in ("distance", "gems", "bonus", "penalty")), row


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_distance_of_awkward_hands_matches_the_referee(house):
    rules, referee_house = both_rules(house)
    rng = random.Random(str(house))
    for _ in range(25):
        open_card, cards = awkward_hand(rng)
        found = hands.distance(numbers(cards), CARD_BY_NAME[open_card], rules)
        assert found == referee.distance(cards, open_card, referee_house), (open_card, cards)


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_layouts_of_awkward_hands_match_the_referee(house):
    rules, referee_house = both_rules(house)
    rng = random.Random(f"layout {house}")
    for _ in range(40):
        open_card, cards = awkward_hand(rng)
        players = rng.randint(2, 9)
        table = players, rng.randint(1, players)
        laid = hands.best_layout(numbers(cards), CARD_BY_NAME[open_card], rules, *table)
        due = referee.best_score(cards, open_card, *table, house=referee_house)
        assert score(laid) == due, (open_card, cards, table)
        legal = {meld.cards for meld in referee.all_melds(open_card, referee_house)}
        assert {tuple(sorted(map(card_name, meld.cards))) for meld in laid.melds} <= legal
        shown = [card for meld in laid.melds for card in meld.cards]
        assert sorted([*shown, *laid.unmelded]) == sorted(numbers(cards))


@pytest.mark.parametrize("house", HOUSES, ids=str)
def test_the_nearest_win_is_a_win_that_the_pack_supplies(house):
    rules, referee_house = both_rules(house)
    rng = random.Random(f"nearest {house}")
    for _ in range(15):
        open_card, cards = awkward_hand(rng)
        hand = numbers(cards), CARD_BY_NAME[open_card], rules
        laid, missing = hands.nearest_win(*hand)
        winning = [card_name(card) for meld in laid.melds for card in meld.cards]
        assert len(missing) == hands.distance(*hand)
        assert Counter(winning) - Counter(cards) == Counter(map(card_name, missing))
        assert Counter([*winning, open_card]) <= Counter(referee.DECK)
        assert score(laid) == referee.best_score(winning, open_card, 2, 2, True, referee_house)


@pytest.mark.parametrize(
    ("why", "open_card", "cards", "distance"),
    [
        ("no third twin", "7D", "2H 3H 4H 5H 2C 3C 4C 9S 9H 9D KS KH KD 7D 7D AC", 2),
        ("gem super group", "7D", "2H 3H 4H 5H 7S 7S 9S 9H 9D KS KH KD QC QH QD 2C", 1),
        ("no 9-10-J", "7D", "2H 3H 4H 5H 2C 3C 4C 9S 10S JS KS KH KD QC QH QD", 1),
        ("K-A-2 as super", "AD", "2H 3H 4H 5H 2C 3C 4C KD AD 2D 9S 9H 9D QC QH QD", 0),
        ("mixed is not pure", "AD", "2H 3H 4H 5H 6C 6S 6D KD AD 2D 9S 9H 9C 8C 8H 8D", 1),
        ("no fourth copy", "7D", "2H 3H 4H 5H 2C 3C 4C 9S 9H 9D KS KH KD 2H 2H AC", 1),
    ],
)
def test_distance_at_the_seams(why, open_card, cards, distance):
    found = hands.distance(numbers(cards), CARD_BY_NAME[open_card], Rules())
    assert found == referee.distance(cards.split(), open_card) == distance, why
