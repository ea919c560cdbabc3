"""Prices, against slower ways of finding them."""

from itertools import pairwise

import numpy as np
import pytest
from recorded_deals import LEAVING, played

import dragulji as dg
from dragulji.analysis.belief.recorded import public_game
from dragulji.analysis.records.decisions import cut_at
from dragulji.analysis.review.positions import PositionCache

START = "players 3\nopen 7D\n1 hand 3H 4H 5H 6H QH KH JK 6D 8D 9C 9S 9D 2S 3S 4S AC\n"


@pytest.mark.parametrize("players", [3, 9])
def test_a_position_cut_from_a_longer_past_is_the_one_read_from_the_record(players):
    [record] = dg.read_records(played(players, LEAVING)[0])
    deal = PositionCache(record, Judge(players, dg.Rules()), 0)
    for moment in deal.moments:
        slow = public_game(cut_at(record, moment), dg.Rules())
        assert np.asarray(deal.game(moment)).tobytes() == np.asarray(slow).tobytes()


def test_a_worse_way_of_going_out_costs_exactly_what_it_does_not_lay():
    # Either the AH or the gem may go, and the gem pays only if it is laid.
    hand = "3H 4H 5H 6H QH KH 7S 6D 7D 8D 9C 9S 9D 2S 3S 4S"
    values = dg.move_values(f"players 3\nopen 7D\n1 hand {hand}\n1 draws AH\n")
    assert values.options.loc["out 7S"].tolist() == [4, 4, 4, True]
    assert values.losses["out AH"] == 0


def test_a_dearer_pass_loses_that_much_more_and_its_price_is_less_sure():
    usual, dear = (
        dg.move_values(START, rules=dg.Rules(chips={"pass_fee": fee})).options.loc["pass"]
        for fee in (4, 7)
    )
    assert dear.loss == pytest.approx(usual.loss + 3)
    assert dear.loss_low / dear.loss < usual.loss_low / usual.loss


def test_rollouts_agree_with_advice_and_follow_the_seed(monkeypatch):
    monkeypatch.setattr(rollouts, "BUDGET", 300)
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


def test_noise_in_picking_a_move_is_not_counted_as_a_loss(monkeypatch):
    """Among equal moves, the one that did best in a sample seems to gain in that sample alone."""
    generator, seen = np.random.default_rng(0), []

    def noise(self, moves, groups):
        seen.append(groups)
        return generator.normal(0, 3, (len(groups), len(moves)))

    monkeypatch.setattr(rollouts._Trial, "_play", noise)
    monkeypatch.setattr(rollouts, "BUDGET", 0)
    monkeypatch.setattr(rollouts, "_LEAST_DOUBT", -np.inf)
    found = dg.review(played(3, deals=6), seed=0).decisions.query("rollouts > 0 and made != best")
    assert len(found) > 40
    assert abs(found.loss.mean()) < 0.25
    assert (found.loss < 0).mean() > 0.3
    assert found.mistake.mean() < 0.1
    assert all(groups.start in (0, before.stop) for before, groups in pairwise(seen))
    assert any(groups.start for groups in seen)
