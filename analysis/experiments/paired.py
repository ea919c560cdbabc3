"""One player, the hero, plays several branches of the same deals, which are compared in pairs."""

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.luck import CHIPS_A_CARD, judged, luck_control
from dragulji.analysis.stats.accumulator import RIDGE, Accumulator
from dragulji.analysis.stats.intervals import Estimate
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import DEALT_CARDS, HELD_CARDS, JUDGED_LUCK, TURN_LOG, Fields, Job

CHIP_PARTS = 64  # of a chip. With luck taken out, chips stay whole numbers of these
_SHARE_FOR_THE_PILOT, _SMALLEST_PILOT, _LARGEST_PILOT = 0.05, 100, 600


def hero_values(field: NDArray[np.int32], deals: range) -> NDArray[np.int32]:
    """[deal, branch] of a field, for a hero who takes each seat in turn."""
    seats = np.arange(deals.start, deals.stop) % field.shape[2]
    return field[np.arange(len(deals)), :, seats]


def chips_from_hero(fields: Fields, deals: range) -> NDArray[np.int32]:
    """Return the first branch's chips by [deal, player], from a hero in each seat in turn."""
    chips = fields["chips"][:, 0]
    seats = (np.array(deals)[:, None] + np.arange(chips.shape[1])) % chips.shape[1]
    return np.take_along_axis(chips, seats, axis=1)


def hero_rows(fields: Fields) -> tuple[NDArray[np.intp], dict[str, NDArray[np.int64]]]:
    """The deals whose hero came to the start, and the hero's [deal, branch] of each field."""
    deals, heroes = np.nonzero(fields["reached"][:, 0])
    names = (name for name in fields if name not in (DEALT_CARDS, HELD_CARDS, TURN_LOG))
    return deals, {name: fields[name][deals, :, heroes].astype(np.int64) for name in names}


def paired_sums(workers: Workers, job: Job, deals: range, label: str) -> Accumulator:
    """Sum the hero's chips in each branch less those in the last, in columns named by branch."""
    sums: Accumulator = workers.total(judged(job), deals, _gains, label, chunk=1000)
    return sums


def paired_gain(workers: Workers, job: Job, deals: range, label: str) -> Estimate:
    """Estimate the hero's chips a deal in the first branch, less those in the last."""
    return paired_sums(workers, job, deals, label).mean(0)


def _gains(fields: Fields, deals: range) -> Accumulator:
    """The control of a difference in chips is the difference in luck."""

    def gaps(name: str) -> dict[int, NDArray[np.int32]]:
        own = hero_values(fields[name], deals)
        return dict(enumerate((own[:, :-1] - own[:, -1:]).T))

    luck = gaps(JUDGED_LUCK) if JUDGED_LUCK in fields else {}
    controls = {(JUDGED_LUCK, branch): luck_control(each) for branch, each in luck.items()}
    return Accumulator.of(gaps("chips"), deals, controls)


def with_pilot(workers: Workers, job: Job, deals: int, label: str) -> tuple[Job, float]:
    """Return the job to play, and the coefficient of its luck, fitted on deals after the `deals`.

    It is for results that are sorted into classes, many of them too thin to fit one on.
    """
    size, judging = min(_LARGEST_PILOT, int(deals * _SHARE_FOR_THE_PILOT)), judged(job)
    if size < _SMALLEST_PILOT or not judging.evaluator:
        return job, 0.0
    sums = workers.total(judging, range(deals, deals + size), _pilot_sums, label, 100)
    squares = sums.product(JUDGED_LUCK, JUDGED_LUCK) + RIDGE * (CHIPS_A_CARD * LUCK_SCALE) ** 2
    return judging, LUCK_SCALE * sums.product(JUDGED_LUCK, "chips") / squares


def _pilot_sums(fields: Fields, deals: range) -> Accumulator:
    own = hero_rows(fields)[1]
    gaps = {name: (own[name] - own[name][:, :1]).ravel() for name in (JUDGED_LUCK, "chips")}
    return Accumulator.of(gaps, range(len(gaps["chips"])))


def adjusted_chips(own: dict[str, NDArray[np.int64]], coefficient: float) -> NDArray[np.int64]:
    """Return the chips of `hero_rows` with their luck taken out, in CHIP_PARTS."""
    luck = own.get(JUDGED_LUCK, 0) * (coefficient * CHIP_PARTS / LUCK_SCALE)
    return np.asarray(CHIP_PARTS * own["chips"] - np.rint(luck).astype(np.int64))


def in_chips(sums: Accumulator, column: str) -> Estimate:
    """Estimate the mean of a column of `adjusted_chips`, in chips."""
    return sums.mean({column: 1 / CHIP_PARTS})
