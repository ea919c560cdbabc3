"""`make expert`: train from `strong` and against it, and write both networks to a folder."""

import sys
from pathlib import Path

from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.policies.networks import network_bytes
from dragulji.analysis.training.checkpoints import Checkpoint
from dragulji.analysis.training.train import checked_course, follow


def main(folder: Path, deals: str, generations: str, seed: str) -> None:
    plan = checked_course("strong", (2, 3, 4, 5, 9), "strong", deals, generations, int(seed), None)
    with open_workers() as workers:
        networks = follow(workers, plan, Checkpoint(folder / "networks", plan))
    for name, layers in networks._asdict().items():
        write_new(folder / f"{name}.weights", network_bytes(layers))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
