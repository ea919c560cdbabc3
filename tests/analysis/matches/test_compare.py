import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import pyplot
from sklearn.linear_model import Ridge

import dragulji as dg
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.matches import rotations
from dragulji.analysis.matches.rotations import edge_of, group_sums, rotation_job
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.stats.accumulator import RIDGE
from dragulji.analysis.stats.intervals import mean_from_sums, mean_of
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import LUCK_FIELDS, Branch, Job, play_deals

RULES = dg.Rules()
FOLDER = "greedy:pass=opening_gap>=2"


def players_of(*names, seats, rules=RULES):
    return tuple(dg.Policy(name).seated(seats, rules) for name in names)


def job_of(a, b, seats, seed=1, rules=RULES):
    return rotation_job(read_setting(seats, b, rules).seat(dg.Policy(a)), seed)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_the_edge_and_variance_ratio_agree_with_plain_sampling():
    job = Job(
        RULES,
        players_of("opener", "greedy", seats=3),
        (Branch((0, 1, 1)), Branch((1, 0, 1)), Branch((1, 1, 0))),
        seed=2,
        fields=("chips",),
    )
    chips = play_deals(job, 0, 9000)["chips"]
    plain = mean_of([chips[deal, deal % 3, deal % 3] for deal in range(9000)])
    result = dg.compare("opener", "greedy", players=3, deals=9000, seed=1)
    margin = result.edge_ci95[1] - result.edge
    assert abs(result.edge - plain.value) < 1.6 * math.hypot(margin, plain.margin)
    assert result.variance_ratio == pytest.approx((plain.margin / margin) ** 2, rel=0.08)
    assert result.variance_ratio > 2
    assert result.table["edge"].drop("total").sum() == pytest.approx(result.edge)


def test_the_sums_give_what_a_regression_on_the_rows_gives():
    fields = play_deals(job_of("opener", FOLDER, 3), 0, 600)

    def own(name):
        return sum(fields[name][:, seat, seat].astype(float) for seat in range(3))

    openings = (fields["opening_gap"][:, 0] == 0).sum(axis=1)
    dealt = np.column_stack([openings, own("gem_pair"), own("gems"), own("wilds")])
    dealt -= 3 * np.array(rotations.dealt_means(RULES))
    luck = [own(name) / LUCK_SCALE for name in LUCK_FIELDS]
    controls = np.column_stack([dealt, 2 * dealt, *luck])
    chips, corrected = own("chips") / 3, []
    for fold in range(10):
        held = np.arange(600) % 10 == fold
        slopes = Ridge(alpha=RIDGE).fit(controls[~held], chips[~held]).coef_
        corrected += list(chips[held] - controls[held] @ slopes)
    edge = edge_of(group_sums(RULES, fields, range(600)), 3)
    assert list(edge.chips) == pytest.approx(list(mean_of(corrected)), abs=1e-6)
    assert edge.rates["win_rate"].value == pytest.approx(own("won").mean() / 3)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    ("seats", "rules"), [(3, RULES), (9, dg.Rules(gems_at_face_value=True, gems_pay="held"))]
)
def test_every_control_has_its_stated_mean(seats, rules, shared):
    """Passing puts blocks into the stock and nine players reshuffle it: both change the draws."""
    job = job_of("chaser", "greedy:pass=distance>=6,drop=distance>=5", seats, rules=rules)
    groups = 45_000 // seats**2
    if not shared:
        job, groups = replace(job, branches=(Branch((1,) * seats, 0),)), groups * seats
    sums = group_sums(rules, play_deals(job, 0, groups), range(groups)).groups
    assert len(sums.controls) == 8 + len(LUCK_FIELDS)
    for name, (_unit, mean) in sums.controls.items():
        estimate = mean_from_sums(sums.count, sums.total(name), sums.product(name, name))
        assert abs(estimate.value - mean) < 1.9 * estimate.margin


def test_unlike_policies_stop_sharing_deals_and_beat_plain_sampling(monkeypatch):
    def run(**more):
        return dg.compare("random", "opener", players=9, deals=4500, **more)

    apart = run(threads=1)
    assert apart.variance_ratio > 1 and "a new deal for each game" in repr(apart)
    monkeypatch.setattr(rotations, "_GAMES_PER_CHUNK", 154)
    assert run(threads=3).to_dict() == apart.to_dict()
    monkeypatch.setattr(rotations, "_LEAST_GAIN_FROM_SHARING", 0)
    shared = run()
    assert shared.variance_ratio < 0.8 * apart.variance_ratio
    assert abs(shared.edge - apart.edge) < 2 * (shared.edge_ci95[1] - shared.edge)
    assert apart.table["edge"].drop("total").sum() == pytest.approx(apart.edge)


class Replayed(Threads):
    """Serves the games of a seed by drawing from a pool of played groups, whose mean is known."""

    def __init__(self, pool):
        self.pool = pool

    def total(self, job, deals, reduce, label, chunk):
        picks = np.random.default_rng([job.seed, deals.start]).integers(30_000, size=len(deals))
        return reduce({name: values[picks] for name, values in self.pool.items()}, deals)


def test_the_interval_covers_the_truth_95_times_in_100():
    truth = dg.compare(FOLDER, "greedy", players=2, deals=100_000, seed=10_000).edge
    runs = [dg.compare(FOLDER, "greedy", players=2, deals=500, seed=seed) for seed in range(400)]
    covered = np.mean([run.edge_ci95[0] <= truth <= run.edge_ci95[1] for run in runs])
    assert 0.92 <= covered <= 0.98


def test_stopping_at_an_error_keeps_the_coverage():
    pool = play_deals(job_of(FOLDER, "greedy", 2), 0, 30_000)
    truth = edge_of(group_sums(RULES, pool, range(30_000)), 2).chips
    error = 4 * truth.margin
    runs = [
        dg.compare(FOLDER, "greedy", players=2, error=error, seed=seed, scheduler=Replayed(pool))
        for seed in range(300)
    ]
    margins = [run.edge_ci95[1] - run.edge for run in runs]
    assert 0.93 * error < np.median(margins) and max(margins) <= error
    assert len({run.deals for run in runs}) > 100
    covered = np.mean([run.edge_ci95[0] <= truth.value <= run.edge_ci95[1] for run in runs])
    assert 0.915 <= covered <= 0.985


def test_threads_and_chunks_change_nothing(monkeypatch):
    def run(threads):
        return dg.compare("racer", FOLDER, players=2, error=0.2, threads=threads).to_dict()

    first = run(1)
    monkeypatch.setattr(rotations, "_GAMES_PER_CHUNK", 154)
    assert run(3) == first and first["deals"] > 2000
    assert pickle.loads(pickle.dumps(group_sums)) is group_sums


def test_a_policy_has_exactly_no_edge_over_itself(cli):
    found = cli("compare", "random", "random", "--players", 2, "--deals", 21, "--json").json
    assert (found["edge_ci95"], found["variance_ratio"], found["deals"]) == ([0, 0], None, 22)
    assert "play alike" in cli("compare", "strong", "strong", "--deals", 600).out


def test_void_deals_are_counted_and_stay_in_the_average():
    rules = dg.Rules(max_rounds=1)
    result = dg.compare("greedy:pass=always", "greedy", players=3, deals=90, rules=rules)
    assert result.void_deals == 90 and result.edge == 0 and "90 void" in repr(result)


def test_deals_limit_a_run_to_an_error(cli):
    out = cli("compare", "opener", "greedy", "--error", 0.01, "--deals", "1k").out
    assert "1,000 games" in out and "before the error of 0.01" in out


def test_a_tournament_holds_each_pairs_comparison(cli, tmp_path):
    names = ["opener", "greedy", "greedy:pass=always"]
    flags = ["--players", 3, "--deals", 1500, "--seed", 4, "--plot", tmp_path / "league.svg"]
    pairs = cli("tournament", *names, *flags, "--json").json["pairs"]
    result = dg.tournament(names, players=3, deals=1500, seed=4)
    alone = dg.compare("greedy", "opener", players=3, deals=1500, seed=4)
    assert len(pairs) == 6 and result.matrix.loc["greedy", "opener"] == alone.edge < 0
    assert all(result.matrix.loc[pair["a"], pair["b"]] == pair["edge"] for pair in pairs)
    assert list(result.matrix.index) == names and result.matrix.loc["opener", "opener"] == 0
    assert result.plot().get_title("left").startswith("opener beats every other")
    assert (tmp_path / "league.svg").exists()


def test_a_sweep_of_a_setting_changes_the_challenger_only():
    result = dg.sweep(
        "Marriage", np.array([0, 3]), policy="chaser:marriage=3", deals=800, players=2
    )
    alone = dg.compare("chaser:marriage=0", "chaser:marriage=3", deals=800, players=2)
    assert result.table["edge"].to_dict() == {0: alone.edge, 3: 0} and alone.edge != 0
    assert list(result.plot().lines[0].get_ydata()) == [alone.edge, 0]


def test_a_sweep_of_a_rule_changes_the_table():
    result = dg.sweep("pass_fee", [0, 10], policy="greedy:pass=always", deals=400)
    assert result.table["edge"].diff()[10] == pytest.approx(-10, abs=0.2)
    assert list(result.table["pass_rate"]) == [1, 1]
    assert "highest at pass_fee=0" in result.plot().get_title("left")
    words = dg.sweep("gems_pay", ["melded", "held"], policy="racer", deals=40)
    assert [t.get_text() for t in words.plot(column="win_rate").get_xticklabels()] == [
        "melded",
        "held",
    ]


def test_names_stay_text():
    odd = dg.Policy("opener", name="<b>$x^$[red]")
    for result in (dg.compare(odd, "greedy", deals=40), dg.tournament([odd, "racer"], deals=40)):
        assert "<b>$" not in result._repr_html_() and odd.name in repr(result)
        result.plot().figure.canvas.draw()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "strog", "greedy"], "did you mean 'strong'"),
        (["compare", "strong", "greedy", "--players", 10], "players must be from 2 to 9"),
        (["compare", "strong", "greedy", "--deals", 0], "deals must be from 1"),
        (["compare", "strong", "greedy", "--error", 0], "error must be at least"),
        (["compare", "strong", "greedy", "--error", "nan"], "error must be at least"),
        (["compare", "strong", "greedy", "--seed", -1], "seed must be"),
        (["tournament", "strong"], "2 to 20 policies, not 1"),
        (["tournament", "greedy", "racer", "greedy"], "named greedy"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, arguments, message):
    outcome = cli(*arguments, "--plot", tmp_path / "plot.png")
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("mariage", [1], "did you mean 'marriage'"),
        ("marriage", [1, 99], "from 0 to 20"),
        ("chips.marriage", [1.5], "whole number"),
        ("marriage", "123", "must be a list"),
        ("marriage", range(10**9), "1 to 200 values"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_play(name, values, message):
    with pytest.raises(dg.InputError, match=message):
        dg.sweep(name, values, deals=10**10)
