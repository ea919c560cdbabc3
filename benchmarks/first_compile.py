"""The CPU time of commands that find no compiled kernel. Needs Linux or macOS."""

import os
import resource
import subprocess
import sys
import tempfile

from benchmarks.tables import print_table

MOST_SECONDS = 60
HAND = "3H 4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S AC 7S JK"
COMMANDS = {"hand": [HAND, "--open", "7D"], "simulate": ["--deals", "10"]}


def report() -> None:
    rows = []
    for command, arguments in COMMANDS.items():
        with tempfile.TemporaryDirectory() as cache:
            first, again = (_cpu_seconds([command, *arguments], cache) for _ in range(2))
        rows.append(
            (command, f"{first:.1f}", f"{again:.1f}", "yes" if first < MOST_SECONDS else "NO")
        )
    print("\nCPU seconds, from an empty cache; one run each\n")
    print_table(("Command", "First", "Again", f"Under {MOST_SECONDS}"), rows)


def _cpu_seconds(arguments: list[str], cache: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command, env = [sys.executable, "-m", "dragulji", *arguments], {"NUMBA_CACHE_DIR": cache}
    subprocess.run(command, env=os.environ | env, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
