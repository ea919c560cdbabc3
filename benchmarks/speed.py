"""Turns a second, against OpenSpiel's gin rummy in the same run, and the cost of threads and files.

One-core figures use CPU time, as the baseline does. Threads are timed by the clock.
"""

import time
from collections.abc import Callable
from statistics import median

import dragulji as dg
from benchmarks import openspiel_turns
from benchmarks.tables import print_table
from benchmarks.timing import SEED, deals_lasting, interleaved, ratios, spread, table_of
from dragulji.analysis.compute.workers import split
from dragulji.analysis.runs.folder import TemporaryRunFolder
from dragulji.analysis.runs.parts import PartEncoder
from dragulji.analysis.runs.simulation import ROWS_IN_A_PART
from dragulji.sim.play.job import play_deals

NEVER_FOLDING = "strong:pass=never,drop=never"
TIMES_OPENSPIEL = {"greedy": 250, NEVER_FOLDING: 80, "strong": 80, "expert": 50}
AT_NINE_TOO = ("greedy", NEVER_FOLDING)
LEAST_GAIN_FROM_TWO_THREADS, MOST_FOR_PARQUET, MOST_AT_NINE = 1.8, 0.15, 1.5

Measure = Callable[[], float]


def report(repeats: int, seconds: float) -> None:
    tables = [(policy, 4) for policy in TIMES_OPENSPIEL] + [(policy, 9) for policy in AT_NINE_TOO]
    measures = {"OpenSpiel": lambda: _openspiel_turns(seconds)}
    measures |= {f"{policy} {seats}": _turns(policy, seats, seconds) for policy, seats in tables}
    deals = deals_lasting(table_of("greedy", 4)[1], 2 * seconds)
    measures |= {f"threads {count}": _deals_on_threads(deals, count) for count in (1, 2)}
    measures["Parquet"] = _parquet_cost(deals // 2)
    found = interleaved(measures, repeats)

    print(f"\nMedians of {repeats} interleaved repeats of about {seconds:g} s, seed {SEED}\n")
    rates = [("OpenSpiel gin rummy, simple bot", 2, *spread(found["OpenSpiel"], ",.0f"))]
    rates += [(name, seats, *spread(found[f"{name} {seats}"], ",.0f")) for name, seats in tables]
    print_table(("One core", "Players", "Turns a second", "Range"), rates)

    rows = []
    for policy, target in TIMES_OPENSPIEL.items():
        times = ratios(found[f"{policy} 4"], found["OpenSpiel"])
        rows.append(_judged(f"{policy}, times OpenSpiel", times, ".0f", target))
    gain = ratios(found["threads 2"], found["threads 1"])
    rows.append(_judged("Two threads, times one", gain, ".2f", LEAST_GAIN_FROM_TWO_THREADS))
    rows.append(_judged("Cost of Parquet, greedy", found["Parquet"], ".1%", None, MOST_FOR_PARQUET))
    for policy in AT_NINE_TOO:
        cost = ratios(found[f"{policy} 4"], found[f"{policy} 9"])
        rows.append(_judged(f"{policy}, a turn at nine to four", cost, ".2f", None, MOST_AT_NINE))
    print()
    print_table(("Measure", "Median", "Range", "Target", "Met"), rows)


def _judged(
    name: str, values: list[float], style: str, at_least: float | None, at_most: float = 0
) -> tuple[str, ...]:
    if at_least is None:
        target, met = f"at most {at_most:{style}}", median(values) <= at_most
    else:
        target, met = f"at least {at_least:{style}}", median(values) >= at_least
    return name, *spread(values, style), target, "yes" if met else "NO"


def _openspiel_turns(seconds: float) -> float:
    _, turns, cpu = openspiel_turns.measure(seconds)
    return float(turns / cpu)


def _turns(policy: str, players: int, seconds: float) -> Measure:
    _, job = table_of(policy, players)
    chunks = list(split(range(deals_lasting(job, seconds)), ROWS_IN_A_PART // players))

    def measure() -> float:
        started = time.process_time()
        turns = sum(play_deals(job, chunk.start, len(chunk))["turns"].sum() for chunk in chunks)
        return float(turns / (time.process_time() - started))

    return measure


def _deals_on_threads(deals: int, threads: int) -> Measure:
    def measure() -> float:
        started = time.perf_counter()
        dg.simulate(4, deals, "greedy", seed=SEED, rows=False, threads=threads)
        return deals / (time.perf_counter() - started)

    return measure


def _parquet_cost(deals: int) -> Measure:
    """Encoding and writing full-sized parts, as a share of playing them, timed part by part."""
    manifest, job = table_of("greedy", 4)
    encode, size = PartEncoder(manifest.id, manifest.names), ROWS_IN_A_PART // 4

    def measure() -> float:
        folder, playing, storing = TemporaryRunFolder(), 0.0, 0.0
        for first in range(0, max(1, deals), size):
            started = time.process_time()
            fields = play_deals(job, first, size)
            played = time.process_time()
            folder.save_part(encode(fields, range(first, first + size)))
            playing, storing = playing + played - started, storing + time.process_time() - played
        return storing / playing

    return measure
