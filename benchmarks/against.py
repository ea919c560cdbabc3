"""Compare the working copy's speed with that of any commit, interleaved in one run.

    python -m benchmarks.against COMMIT [play] [advice] [compile]

The commit is unpacked under out/, and runs with this environment's libraries.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.tables import print_table
from benchmarks.timing import interleaved, ratios, spread

ROOT = Path(__file__).parents[1]
PARTS = {
    "play": ("play greedy", "play strong", "play expert"),
    "advice": ("advise expert", "advise casual", "records expert", "records casual"),
    "compile": (),
}


def unpacked(commit: str) -> Path:
    def git(*arguments: str) -> bytes:
        return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout

    name = git("rev-parse", "--short", f"{commit}^{{commit}}").decode().strip()
    folder = ROOT / "out" / "against" / name
    if not (folder / "pyproject.toml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x"], input=git("archive", name), cwd=folder, check=True)
    return folder


@contextmanager
def probe(tree: Path, **environment: str) -> Iterator[Callable[[str], float]]:
    """Yield a function that times a measure in a process which imports that tree."""
    command = [sys.executable, "-P", str(ROOT / "benchmarks" / "probe.py")]
    env = os.environ | {"PYTHONPATH": str(tree), "OPENBLAS_NUM_THREADS": "1"} | environment
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tree, env=env, text=True, **pipes) as child:

        def seconds(measure: str) -> float:
            print(measure, file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield seconds


def warm_rows(trees: list[Path], measures: list[str], repeats: int) -> Iterator[tuple[str, ...]]:
    with ExitStack() as stack:
        then, now = (stack.enter_context(probe(tree)) for tree in trees)
        for measure in measures:
            both = {"then": partial(then, measure), "now": partial(now, measure)}
            if measure == "advise casual":
                both["unknown"] = partial(now, "advise unknown")
            interleaved(both, 1)  # which compiles
            found = interleaved(both, repeats)
            yield row(measure, found["then"], found["now"])
            if "unknown" in found:
                yield row("advise unknown, against casual now", found["now"], found["unknown"])


def cold_rows(trees: list[Path], repeats: int) -> Iterator[tuple[str, ...]]:
    first, whole = ([], []), ([], [])
    for repeat in range(repeats):
        for at in (0, 1)[:: -1 if repeat % 2 else 1]:
            with tempfile.TemporaryDirectory() as to, probe(trees[at], NUMBA_CACHE_DIR=to) as time:
                first[at].append(time("first"))
                whole[at].append(first[at][-1] + time("rest"))
    yield row("first simulate", *first)
    yield row("that, then advise, review and choice", *whole)


def row(name: str, then: list[float], now: list[float]) -> tuple[str, ...]:
    return name, f"{median(then):.2f}", f"{median(now):.2f}", *spread(ratios(then, now), ".2f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)!r}")
    trees = [unpacked(options.commit), ROOT]
    measures = [each for part in options.parts for each in PARTS[part]]
    rows = list(warm_rows(trees, measures, options.repeats)) if measures else []
    rows += cold_rows(trees, options.repeats) if "compile" in options.parts else []
    print(f"CPU seconds; medians of {options.repeats} interleaved repeats\n")
    print_table(("Measure", options.commit, "Now", "Times faster", "Range"), rows)


if __name__ == "__main__":
    main()
