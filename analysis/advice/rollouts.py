"""Play every option from the same sampled positions, until the answer is good enough."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.stats.intervals import Z95, Estimate
from dragulji.sim.base.errors import InputError
from dragulji.sim.game.state import OUT, PLAYING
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
# The first look is late enough for the mean of heavy-tailed results to be close to normal.
FIRST_LOOK = 1000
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

    def mean(self, measure: str, option: int, z: float = Z95) -> Estimate:
        at = MEASURES.index(measure), option
        return self._estimate(self.totals[at], self.squares[at], z)

    def edge(self, option: int, other: int, z: float = Z95) -> Estimate:
        squares = self.products[option, option] + self.products[other, other]
        difference = self.totals[0, option] - self.totals[0, other]
        return self._estimate(difference, squares - 2 * self.products[option, other], z)

    def is_clear(self, z: float) -> bool:
        best, *others = self.ranking()
        return all(self.edge(best, other, z).low > 0 for other in others)

    def _estimate(self, total: Any, squares: Any, z: float) -> Estimate:
        mean = float(total) / self.count
        variance = max(0.0, float(squares) - float(total) * mean) / max(1, self.count - 1)
        margin = z * math.sqrt(variance / self.count)
        return Estimate(mean, mean - margin, mean + margin)


@dataclass(frozen=True)
class Verdict:
    """A tally, and the standard errors that make a 95% interval given how it was gathered."""

    tally: RolloutSums
    z: float
    edge_z: float  # also allows for the best pair being picked from many


def tally_rollouts(fields: Fields, deals: range) -> RolloutSums:
    hero = {
        name: values.transpose(0, 2, 1)[fields["reached"][:, 0] == 1]
        for name, values in fields.items()
    }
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
                f"this position is impossible or vanishingly rare at a table of "
                f"{job.policies[0].name}: check who passed or dropped, the round and the known "
                "cards, or name opponents who play that way, such as strong:pass=never,drop=never"
            )


def fixed_rollouts(workers: Workers, job: Job, rollouts: int) -> Verdict:
    return Verdict(_play(workers, job, range(rollouts)), Z95, _z_for(_pairs(job)))


def rollouts_to_precision(workers: Workers, job: Job, error: float) -> Verdict:
    """Stopping looks only at the spread, never at the means, so plain intervals stay valid."""
    done, edge_z = 2 * FIRST_LOOK, _z_for(_pairs(job))
    tally = _play(workers, job, range(done))
    while True:
        best, second = tally.ranking()[:2]
        shown = (
            tally.mean("chips", best),
            tally.mean("chips", second),
            tally.edge(best, second, edge_z),
        )
        margin = max(estimate.margin for estimate in shown)
        if margin <= error:
            return Verdict(tally, Z95, edge_z)
        needed = 1.03 * done * min(1e9, margin / error) ** 2
        if needed > MAX_ROLLOUTS:
            raise InputError(f"an error of {error:g} needs over {MAX_ROLLOUTS:,} rollouts")
        tally += _play(workers, job, range(done, math.ceil(needed)))
        done = math.ceil(needed)


def rollouts_until_clear(workers: Workers, job: Job) -> Verdict:
    """Look after each doubling. The 5% of error is shared out over all looks and pairs."""
    looks = look_sizes(len(job.branches))
    z, edge_z = _z_for(len(looks)), _z_for(len(looks) * _pairs(job))
    tally = _play(workers, job, range(looks[0]))
    for done, size in pairwise(looks):
        if tally.is_clear(edge_z):
            break
        tally += _play(workers, job, range(done, size))
    return Verdict(tally, z, edge_z)


def look_sizes(options: int) -> list[int]:
    sizes = [FIRST_LOOK]
    while 2 * sizes[-1] * options <= _GAMES_BEFORE_GIVING_UP:
        sizes.append(2 * sizes[-1])
    return sizes


def _play(workers: Workers, job: Job, deals: range) -> RolloutSums:
    tally: RolloutSums = workers.total(job, deals, tally_rollouts, "Playing it out", chunk=250)
    return tally


def _pairs(job: Job) -> int:
    return math.comb(len(job.branches), 2)


def _z_for(intervals: int) -> float:
    """So that this many intervals all hold at once, 95% of the time (Bonferroni)."""
    return NormalDist().inv_cdf(1 - 0.025 / intervals)
