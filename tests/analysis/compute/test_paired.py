"""Estimates with judged luck taken out agree with plain ones, are narrower, and cover."""

import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.experiments import luck
from dragulji.analysis.experiments.paired import paired_gain
from dragulji.analysis.stats.intervals import Estimate
from dragulji.sim.play.job import Branch, Job, play_deals

FAIR = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"
TABLE = {"open": "7D", "opponents": "opener", "policy": "opener", "players": 2}


def figure(row, name):
    return Estimate(*(float(row[name + end]) for end in ("", "_low", "_high")))


def paired(threads):
    heroes = tuple(dg.Policy(name).seated(2, dg.Rules()) for name in ("opener", "racer"))
    job = Job(dg.Rules(), heroes, (Branch((0, 0), 1), Branch((0, 0), 0)), 1, ("chips",))
    return paired_gain(Threads(threads), job, range(2000), "")


def advice(threads):
    options = dg.advise(FAIR, rollouts=1000, threads=threads, **TABLE).options
    assert options.filter(regex="^chips_[a-z]+s$").sum(axis=1).tolist() == pytest.approx(
        options.chips.tolist()
    )
    return figure(options.loc["keep"], "chips")


def keeping(threads):
    table = dg.keep_values(2, by="opening", policy="opener", deals=3000, threads=threads).table
    return figure(table.loc[2, "2+ short"], "gain")


def gem(threads):
    table = dg.gem_worth(2, policy="opener", deals=1500, threads=threads).table
    return figure(table.loc[2, "keep"], "worth")


def chasing(threads):
    table = dg.chase_prices(2, deals=3000, policy="opener", threads=threads).table
    row = table.query("meld == 'marriage' and not opened").iloc[0]
    return figure(row, "gain")


@pytest.mark.parametrize("estimate", [paired, advice, keeping, gem, chasing])
def test_judging_narrows_an_estimate_without_moving_it_on_any_threads(estimate, monkeypatch):
    steady = estimate(1)
    assert estimate(3) == steady
    monkeypatch.setattr(luck, "_SLOW_STYLES", ())
    plain = estimate(2)
    assert steady.margin < 0.9 * plain.margin
    # Both rest on the same deals, so they differ only by the mean of the luck that was taken out.
    assert abs(steady.value - plain.value) < 1.3 * (plain.margin**2 - steady.margin**2) ** 0.5


class Replayed(Threads):
    """Serves each seed's deals from one pool of played ones, so that the truth is known."""

    def __init__(self, size):
        self.size, self.pool = size, None

    def total(self, job, deals, reduce, label, chunk):
        self.pool = self.pool or play_deals(job, 0, self.size)
        picks = np.random.default_rng([job.seed, deals.start]).integers(self.size, size=len(deals))
        return reduce({name: values[picks] for name, values in self.pool.items()}, deals)


def test_judged_advice_covers_the_truth_95_times_in_100():
    pool = Replayed(10_000)

    def edge(seed, rollouts):
        found = dg.advise(FAIR, rollouts=rollouts, seed=seed, scheduler=pool, **TABLE)
        assert found.best == "keep"
        return found

    truth = edge(0, 200_000).edge
    intervals = [edge(seed, 300).edge_ci95 for seed in range(1, 301)]
    assert 0.92 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.98


def test_judged_comparisons_cover_the_truth_95_times_in_100():
    pool = Replayed(8000)

    def run(seed, games):
        return dg.compare("racer", "opener", players=2, deals=games, seed=seed, scheduler=pool)

    truth = run(0, 300_000).edge
    intervals = [run(seed, 600).edge_ci95 for seed in range(1, 301)]
    assert 0.92 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.98
