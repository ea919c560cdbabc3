"""`python -m benchmarks.workbench`: the cost of a run's hands and turns, and of valuing hands.

All figures are CPU time on one thread.
"""

import argparse
import time
from collections.abc import Callable
from statistics import median

import dragulji as dg
from benchmarks.tables import print_table
from benchmarks.timing import SEED, deals_lasting, interleaved, ratios, spread, table_of

POLICIES = ("greedy", "strong", "expert")
MOST_TIMES_SIMULATING, MOST_FOR_TEN_TIMES = 3, 10
HANDS_VALUED, MOST_SECONDS_TO_VALUE = 100_000, 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workbench", description=__doc__)
    parser.add_argument("--repeats", type=int, default=7, help="of each measurement (default 7)")
    parser.add_argument("--seconds", type=float, default=1, help="of simulating (default 1)")
    options = parser.parse_args()
    if options.repeats < 1 or not options.seconds > 0:
        parser.error("--repeats and --seconds must be above zero")
    rows = [row for policy in POLICIES for row in _tables(policy, options.repeats, options.seconds)]
    rows += _values(options.repeats)
    print(f"Four players; medians of {options.repeats} interleaved repeats, seed {SEED}\n")
    print_table(("Measure", "Median", "Range", "Target", "Met"), rows)


def _tables(policy: str, repeats: int, seconds: float) -> list[tuple[str, ...]]:
    deals = 10 * max(1, deals_lasting(table_of(policy, 4)[1], seconds) // 10)
    large, small = (dg.simulate(4, size, policy, seed=SEED) for size in (deals, deals // 10))
    small.turns(1)  # any compiling is done before measuring
    measures = {
        "simulate": lambda: dg.simulate(4, deals, policy, seed=SEED, rows=False, threads=1),
        "hands": lambda: large.hands(threads=1),
        "turns": lambda: large.turns(threads=1),
        "a tenth of hands": lambda: small.hands(threads=1),
        "a tenth of turns": lambda: small.turns(threads=1),
    }
    found = interleaved({name: _timed(work) for name, work in measures.items()}, repeats)
    rows = []
    for table in ("hands", "turns"):
        cost = ratios(found[table], found["simulate"])
        growth = ratios(found[table], found[f"a tenth of {table}"])
        name = f"{policy}, {table}()"
        rows.append(_judged(f"{name}: times simulating", cost, MOST_TIMES_SIMULATING))
        rows.append(_judged(f"{name}: {deals:,} deals to a tenth", growth, MOST_FOR_TEN_TIMES))
    return rows


def _values(repeats: int) -> list[tuple[str, ...]]:
    hands = dg.simulate(4, HANDS_VALUED // 4, "greedy:pass=always", rows=False).hands()
    dg.hand_values(hands[:1])
    measures = {
        "first": lambda: dg.hand_values(hands),
        "a tenth": lambda: dg.hand_values(hands[: HANDS_VALUED // 10]),
        "last": lambda: dg.hand_values(hands, seat=4),
    }
    found = interleaved({name: _timed(work) for name, work in measures.items()}, repeats)
    name, growth = f"hand_values, {HANDS_VALUED:,} hands", ratios(found["first"], found["a tenth"])
    return [
        _judged(f"{name}: seconds in seat 1", found["first"], MOST_SECONDS_TO_VALUE),
        _judged(f"{name}: seconds in seat 4", found["last"], MOST_SECONDS_TO_VALUE),
        _judged(f"{name} to a tenth", growth, MOST_FOR_TEN_TIMES),
    ]


def _timed(work: Callable[[], object]) -> Callable[[], float]:
    def measure() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return measure


def _judged(name: str, values: list[float], most: float) -> tuple[str, ...]:
    met = "yes" if median(values) <= most else "NO"
    return name, *spread(values, ".2f"), f"at most {most}", met


if __name__ == "__main__":
    main()
