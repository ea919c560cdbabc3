"""`sweep` over several names at once."""

import pytest
from matplotlib import pyplot

import dragulji as dg

TABLE = ["greedy", "racer"]
PASSES = ["never", "opening_gap>=2", "always"]


def test_each_point_of_a_grid_is_the_comparison_that_it_names():
    grid = {"Pass": PASSES, "pass_fee": range(0, 40, 20)}
    result = dg.sweep(grid, policy="greedy", opponents=TABLE, deals=150)
    edges = result.table["edge"]
    assert edges.index.names == ["pass", "pass_fee"] and len(edges) == 6
    for (rule, fee), edge in edges.items():
        rules = dg.Rules(chips={"pass_fee": fee})
        assert edge == dg.compare(f"greedy:pass={rule}", TABLE, deals=150, rules=rules).edge

    ax = result.plot(column="pass_rate")
    assert [tick.get_text() for tick in ax.get_yticklabels()] == PASSES
    figures = {tuple(map(round, text.get_position())): text.get_text() for text in ax.texts[::2]}
    assert [figures[1, row] for row in (0, 2)] == ["0.0", "+100"]
    pyplot.close("all")


def test_a_grid_names_a_best_point_only_if_it_is_clear():
    def finding(grid):
        return str(dg.sweep(grid, policy="greedy:pass=always", opponents="greedy", deals=200))

    clear = finding({"pass_fee": [0, 9], "gem": [2], "drop": ["never"]})
    assert "highest at pass_fee=0, gem=2, drop=never" in clear
    assert "2 of the 4 points are in a tie" in finding({"pass_fee": [0, 9], "drop_fee": [1, 2]})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({},), "one dict"),
        (({"feed": [1]}, [1]), "one dict"),
        (("feed",), "values must be a list"),
        (({"feed": 1, "shed": [1]},), "values must be a list"),
        (({"feed": [1], "shedd": [1]},), "did you mean 'shed'"),
        (({"pass_fee": [1], "chips.pass_fee": [2]},), "twice"),
        (({"feed": [1, 1.0], "shed": [1]},), "feed=1 twice"),
        (({"feed": range(10), "horizon": range(21)},), "has 210"),
        (({"feed": [1], "pass": ["never", "distanse>3"]},), "distance"),
    ],
)
def test_a_bad_grid_is_refused_before_any_play(arguments, message):
    with pytest.raises(dg.InputError, match=message):
        dg.sweep(*arguments, deals=10**10)


def test_each_value_is_held_against_the_best_in_pairs():
    rules = ["distance>=6", "distance>=7", "distance>5"]
    table = dg.sweep("pass", rules, policy="greedy", opponents="greedy", deals=4000).table
    assert list(table["vs_best"]) == pytest.approx(list(table["edge"] - table["edge"].max()))
    margins = table["vs_best_high"] - table["vs_best"]
    assert margins.iloc[0] == pytest.approx(margins.iloc[2], abs=1e-9)  # they play alike
    assert margins.min() == 0 < margins.max()
