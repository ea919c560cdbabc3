"""Peak memory and time at two sizes of run, each step in a fresh process. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tables import print_table

# A child's peak starts from its parent's size, so this module must not import the simulator.
SEED = 1
MOST_MEGABYTES, MOST_GROWTH = 1000, 1.2
_TABLE = (
    "import sys, dragulji; dragulji.load_run(sys.argv[1]).expected_chips(['distance', 'wilds'])"
)


def report(deals: int) -> None:
    _measure(_steps(1, Path("unused"))["simulate"])  # any compiling is done before measuring
    (small, _), (large, stored) = _run(deals // 10), _run(deals)
    rows = []
    for step, (peak, seconds) in large.items():
        small_peak, small_seconds = small[step]
        met = peak < MOST_MEGABYTES and peak <= MOST_GROWTH * small_peak
        memory = f"{small_peak:.0f}", f"{peak:.0f}", f"{peak / small_peak:.2f}"
        rows.append(
            (step, *memory, f"{small_seconds:.1f}", f"{seconds:.1f}", "yes" if met else "NO")
        )
    print(f"\nFour greedy players on every core, seed {SEED}; one run of each size\n")
    sizes = f"{deals // 10:,}", f"{deals:,}"
    print_table(
        ("Deals", *(f"MB, {n}" for n in sizes), "Ratio", *(f"s, {n}" for n in sizes), "Met"), rows
    )
    print(f"\nTarget: under {MOST_MEGABYTES:,} MB, at a ratio of at most {MOST_GROWTH}.")
    print(f"The larger run took {stored / 1e6:,.0f} MB of disk, {stored / deals:.0f} bytes a deal.")


def _steps(deals: int, out: Path) -> dict[str, list[str]]:
    simulate = [
        "-m",
        "dragulji",
        "simulate",
        "--policy=greedy",
        f"--deals={deals}",
        f"--seed={SEED}",
    ]
    return {
        "simulate": simulate,
        "simulate --out": [*simulate, f"--out={out}"],
        "summary": ["-m", "dragulji", "summary", str(out)],
        "expected_chips": ["-c", _TABLE, str(out)],
    }


def _run(deals: int) -> tuple[dict[str, tuple[float, float]], int]:
    with tempfile.TemporaryDirectory() as folder:
        steps = {name: _measure(step) for name, step in _steps(deals, Path(folder)).items()}
        return steps, sum(path.stat().st_size for path in Path(folder).rglob("*.parquet"))


def _measure(arguments: list[str]) -> tuple[float, float]:
    """Peak resident megabytes, and seconds."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 1e6, time.perf_counter() - started
