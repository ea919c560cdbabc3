"""`casual` plays plausibly, slips, and seldom folds."""

import dragulji as dg


def test_casual_stands_between_strong_and_random():
    assert dg.compare("casual", "strong", deals=2000).edge_ci95[1] < -1
    assert dg.compare("casual", "random", deals=400).edge_ci95[0] > 10


def test_its_card_play_loses_to_the_same_ratings_without_slips():
    attentive = "strong:feed=0,count_seen=0,pass=never,drop=never"
    assert dg.compare("casual:pass=never,drop=never", attentive, deals=2000).edge_ci95[1] < 0


def test_casual_folds_seldom_and_only_hopeless_hands():
    rows = dg.simulate(4, 500, "casual").rows()
    assert 0.02 < rows["status"].isin(["passed", "dropped"]).mean() < 0.12
    assert (rows.loc[rows["status"] == "passed", "opening_gap"] >= 2).all()
