"""CPU time to a given interval, against a release: `python -m benchmarks.luck CHECKOUT`.

That time is in proportion to the seconds of a run times the square of its margin. Each checkout
answers from a process of its own, and they take turns. `--coverage` counts the intervals that hold.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import luck_cases
from benchmarks.tables import print_table

HERE = Path(__file__).resolve().parents[1]
_TRUTH_SEED, _TRUTH_SIZE = 10**6, 150


@contextmanager
def serving(checkout: Path, *flags: str) -> Iterator[Any]:
    """Gives a function from a case and a seed to its CPU seconds and margin."""
    command = [sys.executable, luck_cases.__file__, str(checkout), *flags]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # idle BLAS threads spin, on our clock
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=one_thread, **pipes) as process:

        def ask(case: str, seed: int) -> Any:
            print(json.dumps([case, seed]), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                sys.exit(f"{checkout} could not run '{case}'")
            return json.loads(answer)

        yield ask


def report_times(cases: list[str], baseline: Any, ours: Any, against: str, repeats: int) -> None:
    rows = []
    for case in cases:
        runs = [(baseline(case, seed), ours(case, seed)) for seed in range(repeats)]
        # Other work on the machine only ever adds time, so the quickest run is the truest.
        (old_time, old_variance), (time, variance) = (
            (min(seconds for seconds, _ in side), mean(margin**2 for _, margin in side))
            for side in zip(*runs, strict=True)
        )
        ratios = time / old_time, variance / old_variance
        rows.append((case, *(f"{each:.2f}" for each in (*ratios, ratios[0] * ratios[1]))))
    if rows:
        print_table(
            (f"Against {against}", "Time a sample", "Variance", "Time to an interval"), rows
        )


def report_coverage(seeds: int) -> None:
    rows = []
    for name, (run, size) in luck_cases.COVERAGE.items():
        truth = run(_TRUTH_SIZE * size, _TRUTH_SEED)[0]
        found = [run(size, seed) for seed in range(seeds)]
        held = sum(abs(value - truth) <= margin for value, margin in found)
        rows.append((name, size, f"{held} of {seeds}", f"{held / seeds:.1%}"))
    print_table(("Estimate", "Size", "Intervals that hold", "Share"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.luck", description=__doc__)
    parser.add_argument("checkout", nargs="?", type=Path, help="a folder that holds the release")
    parser.add_argument("--repeats", type=int, default=5, help="of each measurement (default 5)")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases that have this text")
    parser.add_argument("--coverage", type=int, metavar="SEEDS", help="instead: count intervals")
    options = parser.parse_args()
    if options.repeats < 1 or (options.coverage is not None and options.coverage < 1):
        parser.error("--repeats and --coverage must be above zero")
    if options.coverage:
        return report_coverage(options.coverage)
    if not options.checkout or not (options.checkout / "dragulji").is_dir():
        parser.error("give the folder of a checkout of Dragulji")
    released, expert = (
        [case for case in cases if options.only in case]
        for cases in (luck_cases.RELEASED, luck_cases.EXPERT)
    )
    with serving(HERE) as ours:
        with serving(options.checkout.resolve()) as release:
            report_times(released, release, ours, "the release", options.repeats)
        with serving(HERE, "--unjudged") as unjudged:
            report_times(expert, unjudged, ours, "no evaluator", options.repeats)


if __name__ == "__main__":
    main()
