"""What judging luck saves, and whether the intervals cover: `python -m benchmarks.luck`.

The time to a given interval is in proportion to a run's seconds times the square of its margin.
"""

import argparse
import time
from functools import partial
from unittest.mock import patch

import numpy as np

import dragulji as dg
from benchmarks.tables import print_table
from dragulji.analysis.experiments.keep_or_fold import fitting_job, take_samples
from dragulji.analysis.model.setting import read_setting
from dragulji.sim.play.job import play_deals

HAND = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"
_TRUTH_SEED, _TRUTH_SIZE, _WARM_UP = 10**6, 150, 100


def _edge(result):
    return result.edge, result.edge_ci95[1] - result.edge


def _mean_row(table, name):
    squares = (table[f"{name}_high"] - table[name]) ** 2
    return table[name].mean(), np.average(squares, weights=table["deals"]) ** 0.5


def advice(policy, size, seed):
    table = {"open": "7D", "opponents": policy, "policy": policy, "seat": 3, "passed": 1}
    return _edge(dg.advise(HAND, rollouts=size, seed=seed, **table))


def comparison(a, b, players, size, seed):
    return _edge(dg.compare(a, b, players=players, deals=size, seed=seed))


def keeping(size, seed):
    return _mean_row(dg.keep_values(4, by="opening", deals=size, seed=seed).table, "gain")


def gem(size, seed):
    return _mean_row(dg.gem_worth(4, deals=size, seed=seed).table.loc[[(4, "keep")]], "worth")


def solving(players, size, seed):
    """The margin of the fitted keep-minus-pass is in proportion to what the fit leaves over."""
    lineup = read_setting(players, None, None).seat(dg.Policy("expert"))
    samples = take_samples(play_deals(fitting_job(lineup, "pass", seed), 0, size), range(size))
    columns = np.column_stack([samples.values(lineup.hero.passing), samples.luck])
    left = samples.gain - columns @ np.linalg.lstsq(columns, samples.gain, rcond=None)[0]
    return samples.gain.mean(), 1.96 * left.std() / len(left) ** 0.5


SAVINGS = {
    "advise, keep or pass": (partial(advice, "expert"), 1500),
    **{f"solve's fit, {n} players": (partial(solving, n), 2000) for n in (2, 4, 9)},
    "keep_values": (keeping, 2000),
    "gem_worth": (gem, 2000),
    "compare expert strong": (partial(comparison, "expert", "strong", 4), 4000),
}
COVERAGE = {
    "advise, strong, keep or pass": (partial(advice, "strong"), 200),
    "compare strong chaser, 2 players": (partial(comparison, "strong", "chaser", 2), 400),
}


def _cost(run, size, repeats):
    """Return the seconds of the quickest run, and the mean variance."""
    run(_WARM_UP, 0)
    seconds, variances = [], []
    for seed in range(repeats):
        started = time.process_time()
        variances.append(run(size, seed)[1] ** 2)
        seconds.append(time.process_time() - started)
    return np.array([min(seconds), np.mean(variances)])


def report_savings(repeats):
    rows = []
    for name, (run, size) in SAVINGS.items():
        with patch("dragulji.analysis.experiments.luck._SLOW_STYLES", ()):
            plain = _cost(run, size, repeats)
        ratios = _cost(run, size, repeats) / plain
        rows.append((name, *(f"{each:.2f}" for each in (*ratios, ratios.prod()))))
    print_table(("Against no evaluator", "Time a sample", "Variance", "Time to an interval"), rows)


def report_coverage(seeds):
    rows = []
    for name, (run, size) in COVERAGE.items():
        truth = run(_TRUTH_SIZE * size, _TRUTH_SEED)[0]
        found = [run(size, seed) for seed in range(seeds)]
        held = sum(abs(value - truth) <= margin for value, margin in found)
        rows.append((name, size, f"{held} of {seeds}", f"{held / seeds:.1%}"))
    print_table(("Estimate", "Size", "Intervals that hold", "Share"), rows)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.luck", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="of each measurement (default 3)")
    parser.add_argument("--coverage", type=int, metavar="SEEDS", help="instead: count intervals")
    options = parser.parse_args()
    if options.coverage:
        report_coverage(options.coverage)
    else:
        report_savings(options.repeats)


if __name__ == "__main__":
    main()
