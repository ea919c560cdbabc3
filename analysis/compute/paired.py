"""Differences between branches that one player, the hero, plays from the same deals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.stats.intervals import Estimate, mean_from_sums
from dragulji.sim.play.job import Fields, Job


def hero_values(field: NDArray[np.int32], deals: range) -> NDArray[np.int32]:
    """[deal, branch] of a field, for a hero who takes each seat in turn."""
    seats = np.arange(deals.start, deals.stop) % field.shape[2]
    return field[np.arange(len(deals)), :, seats]


def hero_rows(fields: Fields) -> tuple[NDArray[np.intp], dict[str, NDArray[np.int64]]]:
    """The deals whose hero came to the start, and the hero's [deal, branch] of each field."""
    deals, heroes = np.nonzero(fields["reached"][:, 0])
    return deals, {name: field[deals, :, heroes].astype(np.int64) for name, field in fields.items()}


def paired_gain(workers: Workers, job: Job, deals: range, label: str) -> list[Estimate]:
    """The hero's chips a deal in each branch but the last, less those in the last."""
    totals, squares = workers.total(job, deals, _gain_sums, label, chunk=1000).tolist()
    return [mean_from_sums(len(deals), *sums) for sums in zip(totals, squares, strict=True)]


def _gain_sums(fields: Fields, deals: range) -> Any:
    chips = hero_values(fields["chips"], deals).astype(np.int64)
    gains = chips[:, :-1] - chips[:, -1:]
    return np.stack([gains.sum(axis=0), np.square(gains).sum(axis=0)])
