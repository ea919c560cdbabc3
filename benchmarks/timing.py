"""Measuring on a noisy machine: take turns, compare within a turn, and report the median."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from numba import njit

from dragulji.analysis.compute.workers import split
from dragulji.analysis.policies.opponents import for_each_seat, read_policies
from dragulji.analysis.runs.manifest import Manifest, new_manifest
from dragulji.analysis.runs.parts import PART_FIELDS
from dragulji.analysis.runs.simulation import ROWS_IN_A_PART
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Job, play_deals, prepare

SEED = 1
_TRIAL_DEALS = 1000
_CHAIN_STEPS, _CYCLES_A_STEP = 20_000_000, 4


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
    lineup = for_each_seat(read_policies(policy), players)
    manifest = new_manifest(deals, SEED, Rules(), lineup)
    job = manifest.job(lineup, PART_FIELDS)
    prepare(job)
    return manifest, job


def deals_lasting(job: Job, seconds: float) -> int:
    started = time.process_time()
    play_deals(job, 0, _TRIAL_DEALS)
    return max(1, round(seconds * _TRIAL_DEALS / (time.process_time() - started)))


def turns_a_second(policy: str, players: int, seconds: float) -> Callable[[], float]:
    _, job = table_of(policy, players)
    chunks = list(split(range(deals_lasting(job, seconds)), ROWS_IN_A_PART // players))

    def measure() -> float:
        started = time.process_time()
        turns = sum(play_deals(job, chunk.start, len(chunk))["turns"].sum() for chunk in chunks)
        return float(turns / (time.process_time() - started))

    return measure


@njit
def _chain(steps: int, value: int, first: int, second: int) -> int:
    for _ in range(steps):
        value = (((value + first) ^ second) + second) ^ first
    return value


def cycles_a_second() -> float:
    """Virtual machines hide their counters, so time steps that must each wait one cycle."""
    _chain(1, 1, 3, 5)
    started = time.process_time()
    _chain(_CHAIN_STEPS, 1, 3, 5)
    return _CHAIN_STEPS * _CYCLES_A_STEP / (time.process_time() - started)
