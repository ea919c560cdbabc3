"""Measuring on a noisy machine: take turns, compare within a turn, and report the median."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from dragulji.analysis.policies.lineup import read_policies, seated
from dragulji.analysis.runs.manifest import Manifest, new_manifest
from dragulji.analysis.runs.parts import PART_FIELDS
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Job, play_deals, prepare

SEED = 1
_TRIAL_DEALS = 1000


def interleaved(
    measures: Mapping[str, Callable[[], float]], repeats: int
) -> dict[str, list[float]]:
    """Every second pass runs backwards, so that a drift in speed favours nothing."""
    results: dict[str, list[float]] = {name: [] for name in measures}
    with progress_bar("Measuring", repeats * len(measures)) as advance:
        for repeat in range(repeats):
            for name in list(measures)[:: -1 if repeat % 2 else 1]:
                results[name].append(measures[name]())
                advance(1)
    return results


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    return [top / bottom for top, bottom in zip(above, below, strict=True)]


def spread(values: Sequence[float], style: str) -> tuple[str, str]:
    """The median, and the least to the greatest."""
    return f"{median(values):{style}}", f"{min(values):{style}} to {max(values):{style}}"


def table_of(policy: str, players: int, deals: int = 1) -> tuple[Manifest, Job]:
    """A compiled job that settles each deal and records every column of a stored run."""
    lineup = seated(read_policies(policy), players)
    manifest = new_manifest(deals, SEED, Rules(), lineup)
    job = manifest.job(lineup, PART_FIELDS)
    prepare(job)
    return manifest, job


def deals_lasting(job: Job, seconds: float) -> int:
    started = time.process_time()
    play_deals(job, 0, _TRIAL_DEALS)
    return max(1, round(seconds * _TRIAL_DEALS / (time.process_time() - started)))
