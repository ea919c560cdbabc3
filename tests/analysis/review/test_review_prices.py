"""Prices, against slower ways of finding them."""

import pytest
from recorded_deals import LEAVING, played

import dragulji as dg
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.records.decisions import cut_at, last_position
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.review import review as reviewing
from dragulji.analysis.review.positions import PositionCache

START = "players 3\nopen 7D\n1 hand 3H 4H 5H 6H QH KH JK 6D 8D 9C 9S 9D 2S 3S 4S AC\n"


@pytest.mark.parametrize("players", [3, 9])
def test_a_position_met_on_the_way_is_the_one_read_from_the_record_cut_there(players):
    [record] = dg.read_records(played(players, LEAVING)[0])
    experts = Company(read_opponents("expert"))
    deal = PositionCache(record, experts, 0)
    for point in deal.points:
        assert deal.position(point) == last_position(cut_at(record, point), experts)


def test_a_worse_way_of_going_out_costs_exactly_what_it_does_not_lay():
    # Either the AH or the gem may go, and the gem pays only if it is laid.
    hand = "3H 4H 5H 6H QH KH 7S 6D 7D 8D 9C 9S 9D 2S 3S 4S"
    values = dg.move_values(f"players 3\nopen 7D\n1 hand {hand}\n1 draws AH\n")
    assert values.options.loc["out 7S"].tolist() == [4, 4, 4, True]
    assert values.losses["out AH"] == 0


def test_a_dearer_pass_loses_about_that_much_more():
    usual, dear = (
        dg.move_values(START, rules=dg.Rules(chips={"pass_fee": fee})).options.loc["pass"]
        for fee in (4, 7)
    )
    assert usual.loss + 2 < dear.loss < usual.loss + 5  # the winner collects the fees too


def test_rollouts_agree_with_advice_and_follow_the_seed(monkeypatch):
    monkeypatch.setattr(reviewing, "BUDGET", 1_000_000)
    first, again, other = (
        dg.review(START + "1 KS QH\n", seed=seed, threads=threads).decisions.iloc[0]
        for seed, threads in ((1, 1), (1, 2), (2, 2))
    )
    assert first.equals(again)
    assert first.loss != other.loss
    advice = dg.advise(record=START + "1 draws KS\n", rollouts=400).options
    theirs = advice.chips[first.best] - advice.chips["discard QH"]
    assert first.rollouts > 0
    assert first.loss == pytest.approx(theirs, abs=1.5)
    assert theirs > 2.5
