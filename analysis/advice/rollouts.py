"""Play every option from the same sampled positions, until the answer is good enough."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.judging import judged_controls
from dragulji.analysis.compute.paired import hero_rows
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.stats.luck import SteadySums, fold_products, without_luck
from dragulji.analysis.stats.stopping import (
    FIRST_LOOK,
    doubling_looks,
    sample_to_precision,
    sample_until,
    samples_needed,
)
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import OUT, PLAYING
from dragulji.sim.base.errors import InputError
from dragulji.sim.play.job import CHIP_FIELDS, CHIP_SOURCES, JUDGED_LUCK, START_LUCK, Fields, Job

CHIP_MEASURES = ("chips", *CHIP_SOURCES)
EVENTS = ("out", "no_opening", "void")
ROLLOUT_FIELDS = (
    *CHIP_FIELDS,
    "status",
    "laid_opening",
    "void",
    "reached",
)
MAX_ROLLOUTS = 10**8
_ROLLOUTS_A_CHUNK, _GAMES_A_CHUNK = 250, 2000


@dataclass(frozen=True)
class RolloutSums:
    """Exact sums over the rollouts."""

    hits: NDArray[np.int64]  # [event, option]
    # By fold. The columns are ones, each of CHIP_MEASURES for each option, and the controls.
    products: Any

    def __add__(self, other: "RolloutSums") -> "RolloutSums":
        return RolloutSums(self.hits + other.hits, self.products + other.products)

    @property
    def count(self) -> int:
        return int(self.products[:, 0, 0].sum())

    @property
    def _options(self) -> int:
        return int(self.hits.shape[1])

    @cached_property
    def _steady(self) -> SteadySums:
        controls = self.products.shape[1] - 1 - len(CHIP_MEASURES) * self._options
        return without_luck(self.products, judged_controls(controls))

    def ranking(self) -> list[int]:
        # Rounding keeps options that play alike in their order, whatever the last bits say.
        totals = self._steady.products[0, 1 : 1 + self._options].round(4)
        return [int(option) for option in np.argsort(-totals, kind="stable")]

    def mean(self, measure: str, option: int, claims: int = 1) -> Estimate:
        column = 1 + CHIP_MEASURES.index(measure) * self._options + option
        return self._steady.mean(column, claims=claims)

    def edge(self, option: int, other: int, claims: int = 1) -> Estimate:
        own, others = 1 + option, 1 + other
        squares = self.products[:, own, own] + self.products[:, others, others]
        if not (squares - 2 * self.products[:, own, others]).any():
            return Estimate(0.0, 0.0, 0.0)  # exactly: rounding must not make a tie clear
        return self._steady.mean(own, others, claims=claims)

    def is_clear(self, claims: int) -> bool:
        best, *others = self.ranking()
        return all(self.edge(best, other, claims).low > 0 for other in others)


@dataclass(frozen=True)
class Verdict:
    """A tally, and how many claims its intervals must allow for, given how it was gathered."""

    tally: RolloutSums
    claims: int  # one for each look that could have stopped it
    edge_claims: int  # also allows for the best pair being picked from many


def tally_rollouts(fields: Fields, deals: range) -> RolloutSums:
    reached, hero = hero_rows(fields)
    events = (
        hero["status"] == OUT,
        (hero["status"] == PLAYING) & (hero["laid_opening"] == 0) & (hero["void"] == 0),
        hero["void"],
    )
    columns = [np.ones(len(reached), np.int64), *(hero[name] for name in CHIP_FIELDS)]
    columns += [hero[JUDGED_LUCK]] if JUDGED_LUCK in hero else []
    columns += [hero[START_LUCK][:, 0]] if START_LUCK in hero else []
    products = fold_products(np.column_stack(columns), deals.start + reached)
    return RolloutSums(np.array(events, np.int64).sum(axis=1), products)


def fixed_rollouts(workers: Workers, job: Job, rollouts: int) -> Verdict:
    return Verdict(_play(workers, job, range(rollouts)), 1, _pairs(job))


def rollouts_to_precision(workers: Workers, job: Job, error: float) -> Verdict:
    def widest_shown(tally: RolloutSums) -> float:
        best, second = tally.ranking()[:2]
        shown = (
            tally.mean("chips", best),
            tally.mean("chips", second),
            tally.edge(best, second, _pairs(job)),
        )
        margin = max(estimate.margin for estimate in shown)
        if margin > error and samples_needed(tally.count, margin, error) > MAX_ROLLOUTS:
            raise InputError(
                _(
                    "an error of {error:g} needs over {most:,} rollouts",
                    error=error,
                    most=MAX_ROLLOUTS,
                )
            )
        return margin

    play = partial(_play, workers, job)
    tally = sample_to_precision(play, widest_shown, error, MAX_ROLLOUTS, 2 * FIRST_LOOK)
    return Verdict(tally, 1, _pairs(job))


def rollouts_until_clear(workers: Workers, job: Job, most: int) -> Verdict:
    """Look after each doubling. The 5% of error is shared out over all looks and pairs."""
    looks = doubling_looks(most)
    claims = len(looks) * _pairs(job)
    tally = sample_until(partial(_play, workers, job), lambda sums: sums.is_clear(claims), looks)
    return Verdict(tally, len(looks), claims)


def _play(workers: Workers, job: Job, deals: range) -> RolloutSums:
    chunk = min(_ROLLOUTS_A_CHUNK, _GAMES_A_CHUNK // len(job.branches))
    tally: RolloutSums = workers.total(job, deals, tally_rollouts, "Playing it out", chunk)
    return tally


def _pairs(job: Job) -> int:
    return math.comb(len(job.branches), 2)
