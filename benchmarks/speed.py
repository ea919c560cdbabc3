"""Turns a second, against OpenSpiel's gin rummy in the same run, and the cost of threads and files.

One-core figures use CPU time, as the baseline does. Threads are timed by the clock.
"""

import time
from collections.abc import Callable
from statistics import median

import dragulji as dg
from benchmarks.tables import print_table
from benchmarks.timing import (
    SEED,
    cycles_a_second,
    deals_lasting,
    interleaved,
    ratios,
    spread,
    table_of,
    turns_a_second,
)
from dragulji.analysis.runs.folder import TemporaryRunFolder
from dragulji.analysis.runs.parts import PartEncoder
from dragulji.analysis.runs.simulation import ROWS_IN_A_PART
from dragulji.sim.play.job import play_deals

TIMES_OPENSPIEL = {"greedy": 600, "strong": 170, "expert": 50}
AT_NINE_TOO = ("greedy", "strong:pass=never,drop=never")
LEAST_GAIN_FROM_TWO_THREADS, MOST_FOR_PARQUET, MOST_AT_NINE = 1.8, 0.15, 1.5
_JUDGED = ("Median", "Range", "Target", "Met")

Measure = Callable[[], float]


def report(repeats: int, seconds: float) -> None:
    measures = {"OpenSpiel": lambda: _openspiel_turns(seconds), "clock": cycles_a_second}
    measures |= {policy: turns_a_second(policy, 4, seconds) for policy in TIMES_OPENSPIEL}
    found = _measured("Four players on one core", measures, repeats, seconds)

    def rates(name: str) -> tuple[str, str]:
        cycles = median(ratios(found["clock"], found[name]))
        return f"{median(found[name]):,.0f}", f"{cycles:,.0f}"

    rows = [("OpenSpiel gin rummy", *rates("OpenSpiel"), "1", "", "", "")]
    for policy, target in TIMES_OPENSPIEL.items():
        _, *judged = _judged(policy, ratios(found[policy], found["OpenSpiel"]), ".0f", target)
        rows.append((policy, *rates(policy), *judged))
    print_table(("Policy", "Turns a second", "Cycles a turn", "Times", *_JUDGED[1:]), rows)
    print(f"\nThe clock ran at {median(found['clock']) / 1e9:.2f} GHz.")


def report_threads(repeats: int, seconds: float) -> None:
    deals = deals_lasting(table_of("greedy", 4)[1], 2 * seconds)
    measures = {f"{count}": _deals_on_threads(deals, count) for count in (1, 2)}
    found = _measured("Four greedy players", measures, repeats, 2 * seconds)
    gain = ratios(found["2"], found["1"])
    row = _judged("Two threads, times one", gain, ".2f", LEAST_GAIN_FROM_TWO_THREADS)
    print_table(("Measure", *_JUDGED), [row])


def report_extras(repeats: int, seconds: float) -> None:
    tables = [(policy, seats) for policy in AT_NINE_TOO for seats in (4, 9)]
    measures = {f"{name} {seats}": turns_a_second(name, seats, seconds) for name, seats in tables}
    measures["Parquet"] = _parquet_cost(deals_lasting(table_of("greedy", 4)[1], seconds))
    found = _measured("One core", measures, repeats, seconds)
    rows = [_judged("Cost of Parquet, greedy", found["Parquet"], ".1%", None, MOST_FOR_PARQUET)]
    for policy in AT_NINE_TOO:
        cost = ratios(found[f"{policy} 4"], found[f"{policy} 9"])
        rows.append(_judged(f"{policy}, a turn at nine to four", cost, ".2f", None, MOST_AT_NINE))
    print_table(("Measure", *_JUDGED), rows)


def _measured(
    title: str, measures: dict[str, Measure], repeats: int, seconds: float
) -> dict[str, list[float]]:
    found = interleaved(measures, repeats)
    print(f"\n{title}: medians of {repeats} interleaved repeats of {seconds:g} s, seed {SEED}\n")
    return found


def _judged(
    name: str, values: list[float], style: str, at_least: float | None, at_most: float = 0
) -> tuple[str, ...]:
    if at_least is None:
        target, met = f"at most {at_most:{style}}", median(values) <= at_most
    else:
        target, met = f"at least {at_least:{style}}", median(values) >= at_least
    return name, *spread(values, style), target, "yes" if met else "NO"


def _openspiel_turns(seconds: float) -> float:
    from benchmarks import openspiel_turns

    _, turns, cpu = openspiel_turns.measure(seconds)
    return float(turns / cpu)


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
