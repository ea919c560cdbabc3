"""`python -m benchmarks`: the simulator's speed; with flags, its memory and a cluster's cost."""

import argparse
import os
import platform
from importlib.metadata import version
from importlib.util import find_spec

from dragulji.analysis.text.counts import parse_count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--repeats", type=int, default=7, help="of each measurement (default 7)")
    parser.add_argument("--seconds", type=float, default=1, help="for each repeat (default 1)")
    parser.add_argument(
        "--memory",
        nargs="?",
        const="10M",
        metavar="DEALS",
        help="instead: peak memory and time at this many deals (default 10M), and at a tenth",
    )
    parser.add_argument(
        "--cluster",
        action="store_true",
        help="instead: Dask's overhead for each chunk, and the cost of a billion deals",
    )
    options = parser.parse_args()
    if options.repeats < 1 or not options.seconds > 0:
        parser.error("--repeats and --seconds must be above zero")
    try:
        deals = parse_count("--memory", options.memory, low=10) if options.memory else 0
    except ValueError as error:
        parser.error(str(error))
    speed_wanted = not options.memory and not options.cluster
    if speed_wanted and find_spec("pyspiel") is None:
        parser.error('the baseline needs OpenSpiel: install Dragulji with its "bench" extra')
    if options.cluster and find_spec("distributed") is None:
        parser.error('--cluster needs Dask: install Dragulji with its "cluster" extra')

    print(
        f"{_processor()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, numba {version('numba')}"
    )
    if speed_wanted:
        from benchmarks import speed

        speed.report(options.repeats, options.seconds)
    if options.memory:
        from benchmarks import memory

        memory.report(deals)
    if options.cluster:
        from benchmarks import cluster_cost

        cluster_cost.report(options.repeats, options.seconds)


def _processor() -> str:
    if os.path.exists("/proc/cpuinfo"):
        with open("/proc/cpuinfo", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("model name"):
                    return line.partition(":")[2].strip()
    return platform.machine()


if __name__ == "__main__":
    main()
