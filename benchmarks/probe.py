"""Times one measure by the public API alone, so that it runs under any commit.

It reads a measure's name from each line of its input, and answers with CPU seconds.
"""

import sys
import time
from pathlib import Path

import dragulji as dg

DEALS = {"greedy": 30_000, "strong": 10_000, "expert": 4000}
ERROR = 0.6  # chips
HAND = "3H 4H 5H 8H QH KH 6D 8D 9C 9S 2S 3S AC 10C 7S JK"
# A draw in round 5 of four players, a drop among six, and a discard in round 4.
POSITIONS = (
    {"cards": HAND, "round": 5, "seat": 2, "pile": "4S", "taken": {3: "6C"}, "dropped": 0},
    {"cards": HAND, "round": 3, "seat": 4, "pile": "JD", "players": 6, "passed": 1},
    {"cards": f"{HAND} 5D", "round": 4, "seat": 3, "dropped": 0},
)
# Two drops and a discard, each in round 3.
ROOT = Path(__file__).parents[1]
RECORDS = (
    ROOT / "docs/examples/mid-deal.txt",
    ROOT / "tests/cases/records/tutor-drop.txt",
    ROOT / "tests/cases/records/suits-a.txt",
)


def measure(name: str, seed: int) -> None:
    kind, _, detail = name.partition(" ")
    if kind == "play":
        dg.simulate(4, DEALS[detail], detail, seed=seed, rows=False, threads=1)
    elif kind == "advise":
        for flags in POSITIONS:
            dg.advise(open="7D", opponents=detail, error=ERROR, seed=seed, threads=1, **flags)
    elif kind == "records":
        for record in RECORDS:
            dg.advise(record=record, opponents=detail, error=ERROR, seed=seed, threads=1)
    elif kind == "first":
        dg.simulate(4, 10, "expert")
    else:
        dg.advise(open="7D", rollouts=100, **POSITIONS[0])
        dg.review("docs/examples/evening.txt", quick=True)
        dg.Table().choice("expert")


if __name__ == "__main__":
    for seed, line in enumerate(sys.stdin):
        started = time.process_time() if seed else 0.0  # the first counts the imports too
        measure(line.strip(), seed)
        print(time.process_time() - started, flush=True)
