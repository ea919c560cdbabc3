"""Play every option from the same sampled positions, until the answer is good enough."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.paired import hero_rows
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.stats.intervals import Estimate, mean_from_sums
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
from dragulji.sim.play.job import CHIP_FIELDS, CHIP_SOURCES, Fields, Job, play_deals

MEASURES = ("chips", *CHIP_SOURCES, "out", "no_opening", "void")
ROLLOUT_FIELDS = (
    *CHIP_FIELDS,
    "status",
    "laid_opening",
    "void",
    "reached",
    "attempts",
)
MAX_ROLLOUTS = 10**8
_GAMES_BEFORE_GIVING_UP = 130_000
_MOST_MEAN_ATTEMPTS = 200
_PILOTS = (1, 20)


@dataclass(frozen=True)
class RolloutSums:
    """Exact sums over the rollouts."""

    count: int
    totals: NDArray[np.int64]  # [measure, option]
    squares: NDArray[np.int64]
    products: NDArray[np.int64]  # of chips, [option, option]

    def __add__(self, other: "RolloutSums") -> "RolloutSums":
        return RolloutSums(
            *(
                mine + theirs
                for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
            )
        )

    def ranking(self) -> list[int]:
        return [int(option) for option in np.argsort(-self.totals[0], kind="stable")]

    def mean(self, measure: str, option: int, claims: int = 1) -> Estimate:
        at = MEASURES.index(measure), option
        return mean_from_sums(self.count, int(self.totals[at]), int(self.squares[at]), claims)

    def edge(self, option: int, other: int, claims: int = 1) -> Estimate:
        squares = self.products[option, option] + self.products[other, other]
        squares -= 2 * self.products[option, other]
        difference = self.totals[0, option] - self.totals[0, other]
        return mean_from_sums(self.count, int(difference), int(squares), claims)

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
    hero = hero_rows(fields)[1]
    measures = np.array(
        [
            *(hero[name] for name in CHIP_FIELDS),
            hero["status"] == OUT,
            (hero["status"] == PLAYING) & (hero["laid_opening"] == 0) & (hero["void"] == 0),
            hero["void"],
        ],
        np.int64,
    )
    chips = measures[0]
    return RolloutSums(
        len(chips), measures.sum(axis=1), np.square(measures).sum(axis=1), chips.T @ chips
    )


def check_reachable(job: Job) -> None:
    """Refuse at once a position that these opponents would almost never bring about."""
    for size in _PILOTS:
        fields = play_deals(job, 0, size)
        reached, attempts = fields["reached"][:, 0].sum(), fields["attempts"][:, 0].sum()
        if reached < size or (size > 1 and attempts > _MOST_MEAN_ATTEMPTS * size):
            raise InputError(
                _(
                    "this position is impossible or vanishingly rare at a table of {policy}: check "
                    "who passed or dropped, the round and the known cards, or name opponents who "
                    "play that way, such as strong:pass=never,drop=never",
                    policy=job.policies[0].name,
                )
            )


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


def rollouts_until_clear(workers: Workers, job: Job) -> Verdict:
    """Look after each doubling. The 5% of error is shared out over all looks and pairs."""
    looks = doubling_looks(_GAMES_BEFORE_GIVING_UP / len(job.branches))
    claims = len(looks) * _pairs(job)
    tally = sample_until(partial(_play, workers, job), lambda sums: sums.is_clear(claims), looks)
    return Verdict(tally, len(looks), claims)


def _play(workers: Workers, job: Job, deals: range) -> RolloutSums:
    tally: RolloutSums = workers.total(job, deals, tally_rollouts, "Playing it out", chunk=250)
    return tally


def _pairs(job: Job) -> int:
    return math.comb(len(job.branches), 2)
