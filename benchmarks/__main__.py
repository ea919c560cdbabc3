"""`python -m benchmarks`: what the simulator costs. Name parts to run only those."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from shutil import which

from dragulji.analysis.text.counts import parse_count

PARTS = {
    "speed": "turns a second, against OpenSpiel, and the cycles of a turn",
    "threads": "two threads against one; it needs a quiet machine",
    "extras": "the cost of Parquet, and of nine players",
    "stages": "the share of each stage in a turn; it needs Linux's perf and nm",
    "compile": "the first compile",
    "memory": "peak memory and time at --deals, and at a tenth of that",
    "cluster": "Dask's overhead for each task, and the cost of a billion deals",
}
USUAL_PARTS = ["speed", "threads", "extras"]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:9}{about}" for name, about in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", help=f"default: {' '.join(USUAL_PARTS)}")
    parser.add_argument("--repeats", type=int, default=7, help="of each measurement (default 7)")
    parser.add_argument("--seconds", type=float, default=1, help="for each repeat (default 1)")
    parser.add_argument("--deals", default="10M", help="for memory (default 10M)")
    options = parser.parse_args()
    parts, repeats, seconds = options.parts or USUAL_PARTS, options.repeats, options.seconds
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; there are {', '.join(PARTS)}")
    if repeats < 1 or not seconds > 0:
        parser.error("--repeats and --seconds must be above zero")
    try:
        deals = parse_count("--deals", options.deals, low=10)
    except ValueError as error:
        parser.error(str(error))
    if "speed" in parts and find_spec("pyspiel") is None:
        parser.error('the baseline needs OpenSpiel: install Dragulji with its "bench" extra')
    if "cluster" in parts and find_spec("distributed") is None:
        parser.error('cluster needs Dask: install Dragulji with its "cluster" extra')
    if "stages" in parts and not (which("perf") and which("nm")):
        parser.error("stages needs the programs perf and nm")

    print(
        f"{_processor()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, numba {version('numba')}"
    )
    # Memory goes first, while this process is small: a child's peak starts from its parent's size.
    if "memory" in parts:
        import_module("benchmarks.memory").report(deals)
    if "compile" in parts:
        import_module("benchmarks.first_compile").report()
    for part, module, function in (
        ("speed", "speed", "report"),
        ("threads", "speed", "report_threads"),
        ("extras", "speed", "report_extras"),
        ("stages", "stages", "report"),
        ("cluster", "cluster_cost", "report"),
    ):
        if part in parts:
            getattr(import_module(f"benchmarks.{module}"), function)(repeats, seconds)


def _processor() -> str:
    if os.path.exists("/proc/cpuinfo"):
        with open("/proc/cpuinfo", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("model name"):
                    return line.partition(":")[2].strip()
    return platform.machine()


if __name__ == "__main__":
    main()
