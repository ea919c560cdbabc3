"""The estimates that `benchmarks.luck` times. Each gives a value and its margin.

As a script, it runs them with the Dragulji of any checkout, so it imports that only when called.
"""

import json
import sys
import time
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

HAND = "4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"
_WARM_UP = 100


def _module(now: str, released: str) -> Any:
    try:
        return import_module(f"dragulji.{now}")
    except ModuleNotFoundError:
        return import_module(f"dragulji.{released}")


def seated(name: str, players: int) -> Any:
    dg = import_module("dragulji")
    policy = dg.Policy(name)
    return (getattr(policy, "_seated", None) or policy._player)(players, dg.Rules())


def _call(function: str, *arguments: Any, **options: Any) -> Any:
    return getattr(import_module("dragulji"), function)(*arguments, threads=1, **options)


def _edge(result: Any) -> tuple[float, float]:
    return result.edge, result.edge_ci95[1] - result.edge


def _mean_row(table: Any, name: str) -> tuple[float, float]:
    """Over the rows, each by its deals."""
    squares = (table[f"{name}_high"] - table[name]) ** 2
    return table[name].mean(), np.average(squares, weights=table["deals"]) ** 0.5


def advice(policy: str, cards: str, size: int, seed: int, **position: Any) -> tuple[float, float]:
    table = {"open": "7D", "opponents": policy, "policy": policy, **position}
    found = _call("advise", cards, rollouts=size, seed=seed, **table)
    if cards == HAND:
        return _edge(found)
    # Which two discards lead is chance, so the margin is that of the best one's chips.
    return _mean_row(found.options[:1].assign(deals=size), "chips")


def comparison(a: str, b: str, players: int, size: int, seed: int) -> tuple[float, float]:
    return _edge(_call("compare", a, b, players=players, deals=size, seed=seed))


def keeping(policy: str, size: int, seed: int) -> tuple[float, float]:
    return _mean_row(
        _call("keep_values", 4, by="opening", policy=policy, deals=size, seed=seed).table, "gain"
    )


def gem(policy: str, size: int, seed: int) -> tuple[float, float]:
    table = _call("gem_worth", 4, policy=policy, deals=size, seed=seed).table
    return _mean_row(table.loc[[(4, "keep")]], "worth")


def chasing(size: int, seed: int) -> tuple[float, float]:
    table = _call("chase_prices", 4, policy="strong", deals=size, seed=seed).table
    return _mean_row(table.query("held == 'any'"), "gain")


def paired(hero: str, table: str, size: int, seed: int) -> tuple[float, float]:
    jobs, rules = _module("sim.play.job", "sim.job"), import_module("dragulji").Rules()
    branches = tuple(jobs.Branch((0,) * 4, number) for number in (1, 0))
    job = jobs.Job(rules, (seated(table, 4), seated(hero, 4)), branches, seed, ("chips",))
    workers = _module("analysis.compute.workers", "analysis.workers").Threads(1)
    measure = _module("analysis.compute.paired", "analysis.paired").paired_gain
    gain = measure(workers, job, range(size), "")[0]
    return gain.value, gain.margin


def solving(policy: str, players: int, size: int, seed: int) -> tuple[float, float]:
    """The margin of the fitted keep-minus-pass is in proportion to what the fit leaves over."""
    sampling = _module("analysis.solving.keep_samples", "analysis.keep_samples")
    player, rules = seated(policy, players), import_module("dragulji").Rules()
    job = sampling.decision_job(rules, player, player, players, "pass", seed)
    fields = _module("sim.play.job", "sim.job").play_deals(job, 0, size)
    samples = sampling.take_samples(fields, range(size))
    columns = np.column_stack([samples.values(player.passing), samples.luck])
    left = samples.gain - columns @ np.linalg.lstsq(columns, samples.gain, rcond=None)[0]
    return samples.gain.mean(), 1.96 * left.std() / len(left) ** 0.5


def _shared(policy: str, scale: float) -> dict[str, tuple[Any, int]]:
    stubborn = f"{policy}:pass=never,drop=never"
    cases = {
        "advise, keep or pass": (partial(advice, policy, HAND, seat=3, passed=1), 3000),
        "advise, stock or pile": (partial(advice, policy, HAND, round=4, seat=2, pile="8H"), 2000),
        "advise, 17 cards": (partial(advice, policy, f"{HAND} KD", round=4, seat=2), 1000),
        "solve's fit, 2 players": (partial(solving, policy, 2), 6000),
        "solve's fit, 4 players": (partial(solving, policy, 4), 4000),
        "solve's fit, 9 players": (partial(solving, policy, 9), 3000),
        "paired gain of folding": (partial(paired, stubborn, policy), 3000),
        "keep_values": (partial(keeping, policy), 4000),
        "gem_worth": (partial(gem, policy), 4000),
    }
    return {f"{policy}: {name}": (run, int(size * scale)) for name, (run, size) in cases.items()}


def _comparisons(*matches: tuple[str, str, int, int]) -> dict[str, tuple[Any, int]]:
    return {
        f"compare {a} {b}, {players} players": (partial(comparison, a, b, players), games)
        for a, b, players, games in matches
    }


RELEASED = {
    **_shared("strong", 1),
    "strong: chase_prices": (chasing, 2000),
    **_comparisons(
        ("opener", "greedy", 4, 12_000),
        ("strong", "chaser", 2, 6000),
        ("strong", "opener", 4, 6000),
        ("strong", "opener", 9, 6000),
        ("opener", "random", 9, 6000),
        ("random", "strong", 9, 6000),
    ),
}
EXPERT = _shared("expert", 0.5) | _comparisons(("expert", "strong", 4, 4000))
COVERAGE = {
    "advise, strong, keep or pass": (partial(advice, "strong", HAND, seat=3, passed=1), 200),
    "compare strong chaser, 2 players": (partial(comparison, "strong", "chaser", 2), 400),
}


def _serve(checkout: str, *flags: str) -> None:
    sys.path[0] = checkout
    if "--unjudged" in flags:
        import_module("dragulji.analysis.experiments.luck")._SLOW_STYLES = ()
    warm = set()
    for line in sys.stdin:
        case, seed = json.loads(line)
        run, size = (RELEASED | EXPERT)[case]
        if case not in warm:
            warm.add(case)
            run(_WARM_UP, seed)
        started = time.process_time()
        margin = run(size, seed)[1]
        print(json.dumps([time.process_time() - started, float(margin)]), flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
