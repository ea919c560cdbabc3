"""Reading a line-up of opponents, and seating it round the hero."""

import itertools

import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.policies.opponents import read_opponents, sizes_to_fit, table_size
from dragulji.sim.play.job import play_deals

MIXED = ["greedy", "greedy", "random"]


def test_a_list_implies_the_table_size_and_one_policy_fits_any():
    assert table_size(None, read_opponents(["greedy"] * 5)) == 6
    assert table_size(None, read_opponents(["greedy"])) == table_size(None, None) == 4
    assert table_size(9, read_opponents("greedy")) == 9
    assert sizes_to_fit(None, read_opponents(MIXED), (2, 9)) == [4]
    assert sizes_to_fit(None, read_opponents("greedy"), (2, 9)) == [2, 9]
    with pytest.raises(dg.InputError, match="3 opponents make a table of 4, not of 5"):
        sizes_to_fit([4, 5], read_opponents(MIXED))


@pytest.mark.parametrize(
    "opponents",
    [[], ["greedy"] * 9, itertools.repeat("greedy"), {"greedy": 2}, {"greedy", "random"}, [[]], 3],
)
def test_what_is_no_line_up_is_refused(opponents):
    with pytest.raises(dg.InputError):
        read_opponents(opponents)


def test_a_line_up_is_named_in_seat_order():
    assert read_opponents(MIXED).name == "2 × greedy, random"
    assert read_opponents(["greedy", "random", "greedy"]).name == "greedy, random, greedy"
    assert read_opponents(["greedy"] * 3).name == "greedy"
    assert read_opponents("greedy").counted(2) == "1 × greedy"


def test_opponents_follow_the_hero_round_the_table():
    table = ["racer", *MIXED]
    job = read_setting(4, MIXED, None).seat(dg.Policy("racer")).job(5, ("chips",))
    chips = play_deals(job, 0, 40)["chips"][:, 0]
    for hero in range(4):
        by_seat = np.roll(table, hero).tolist()
        assert [job.policies[n].name for n in job.branches[0].by_seat(hero)] == by_seat
        plain = dg.simulate(4, 40, by_seat, seed=5).rows()["chips"].to_numpy().reshape(40, 4)
        assert (chips[hero::4] == plain[hero::4]).all()
