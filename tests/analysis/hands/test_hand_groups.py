"""A hand in the groups that a player holds it in."""

import dragulji as dg


def held(cards):
    return [(g["kind"], " ".join(g["cards"]), g["lacks"]) for g in dg.Hand(cards, "7D").groups]


def test_the_nearest_opening_comes_first_and_a_lone_card_keeps_no_wild():
    groups = held("4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S")
    assert groups[0] == ("opening", "4H 5H 6H", 1) and groups[-1][0] is None
    for kind, cards, lacks in groups:
        assert not (kind and lacks and {"JK", "7S"} & set(cards.split()))


def test_groups_hold_each_card_once_and_a_win_is_five_whole_melds():
    wins = 0
    for deal in range(4):
        table = dg.Table(3, seed=2, deal=deal)
        while not table.over:
            hand = dg.Hand(table.cards, table.open)
            if table.round % 3 == 1 or any(a.startswith("out") for a in table.legal_actions):
                cards = [card for group in hand.groups for card in group["cards"]]
                assert sorted(cards) == sorted(table.cards)
                whole = [len(g["cards"]) for g in hand.groups if g["kind"] and not g["lacks"]]
                assert (whole == [4, 3, 3, 3, 3]) == (hand.distance == 0)
                wins += hand.distance == 0
            table.apply(table.choice("racer"))
    assert wins >= 4
