"""Each benchmark runs at a tiny size and prints its figures, so none loses touch with the code."""

import re
import sys
from importlib import import_module

import pytest

RUNS = {
    "calibration --positions 2 --players 3": "two or more",
    "cards --deals 60": "loose",
    "advice_followed book --deals 60": "9",
    "advice_followed chase --deals 60": "nothing",
    "club standings --count 2": "2",
    "folding targets --deals 60": "greedy",
    "review club --deals 3 --only casual": "house",
    "luck --coverage 1": "of 1",
    "review losses --deals 2 --only expert": "expert",
    "review luck --deals 3 --only opener": "opener",
    "review_scales --deals 1": "discard",
    "workbench --repeats 1 --seconds 0.02": "hand_values",
    "__main__ threads extras --repeats 1 --seconds 0.02": "Parquet",
}
SMALLER = {
    "luck": {"_TRUTH_SIZE": 1},
    "review": {"_GAMES_FOR_A_DEFICIT": 40},
    "workbench": {"HANDS_VALUED": 400},
}


@pytest.mark.parametrize("command", RUNS)
def test_a_benchmark_prints_its_figures(command, monkeypatch, capsys):
    name = command.split()[0]
    module = import_module(f"benchmarks.{name}")
    for constant, value in SMALLER.get(name, {}).items():
        monkeypatch.setattr(module, constant, value)
    monkeypatch.setattr(sys, "argv", command.split())
    module.main()
    assert re.search(rf"{RUNS[command]}.*\d\.\d", capsys.readouterr().out)


def test_the_race_benchmark_finds_the_best_move_among_the_equal_ones(monkeypatch):
    from benchmarks import race

    monkeypatch.setattr(race, "SEEDS", 2)
    monkeypatch.setattr(race, "POOL", 400)
    assert race.shares(16)[0] == "100%"
