"""Differences between branches that one player, the hero, plays from the same deals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.judging import CHIPS_A_CARD, judged, judged_controls
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.stats.intervals import Estimate, mean_from_sums
from dragulji.analysis.stats.luck import RIDGE, fold_products, without_luck
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import DEALT_CARDS, JUDGED_LUCK, TURN_LOG, Fields, Job

STEADY_PARTS = 64  # of a chip. With luck taken out, chips stay whole numbers of these
_SHARE_FOR_PRICING, _FEWEST_FOR_PRICING, _MOST_FOR_PRICING = 0.05, 100, 600


def hero_values(field: NDArray[np.int32], deals: range) -> NDArray[np.int32]:
    """[deal, branch] of a field, for a hero who takes each seat in turn."""
    seats = np.arange(deals.start, deals.stop) % field.shape[2]
    return field[np.arange(len(deals)), :, seats]


def hero_rows(fields: Fields) -> tuple[NDArray[np.intp], dict[str, NDArray[np.int64]]]:
    """The deals whose hero came to the start, and the hero's [deal, branch] of each field."""
    deals, heroes = np.nonzero(fields["reached"][:, 0])
    names = (name for name in fields if name not in (DEALT_CARDS, TURN_LOG))
    return deals, {name: fields[name][deals, :, heroes].astype(np.int64) for name in names}


def paired_gain(workers: Workers, job: Job, deals: range, label: str) -> list[Estimate]:
    """The hero's chips a deal in each branch but the last, less those in the last."""
    gains = len(job.branches) - 1
    products = workers.total(judged(job), deals, _gain_products, label, chunk=1000)
    steady = without_luck(products, judged_controls(products.shape[1] - 1 - gains))
    return [steady.mean(1 + gain) for gain in range(gains)]


def _gain_products(fields: Fields, deals: range) -> Any:
    """The control of a difference in chips is the difference in luck."""
    names = [name for name in ("chips", JUDGED_LUCK) if name in fields]
    own = (hero_values(fields[name], deals).astype(np.int64) for name in names)
    columns = [np.ones(len(deals), np.int64), *(each[:, :-1] - each[:, -1:] for each in own)]
    return fold_products(np.column_stack(columns), deals)


def priced(workers: Workers, job: Job, deals: int, label: str) -> tuple[Job, float]:
    """The job to play, and what a chip of its judged luck is worth, from deals after the `deals`.

    It is for results that are sorted into classes, many of them too thin to fit a price on.
    """
    size, judging = min(_MOST_FOR_PRICING, int(deals * _SHARE_FOR_PRICING)), judged(job)
    if size < _FEWEST_FOR_PRICING or not judging.evaluator:
        return job, 0.0
    squares, products = workers.total(judging, range(deals, deals + size), _price_sums, label, 100)
    return judging, LUCK_SCALE * products / (squares + RIDGE * (CHIPS_A_CARD * LUCK_SCALE) ** 2)


def _price_sums(fields: Fields, deals: range) -> Any:
    own = hero_rows(fields)[1]
    luck, chips = ((own[n] - own[n][:, :1]).astype(object) for n in (JUDGED_LUCK, "chips"))
    return np.array([(luck * luck).sum(), (luck * chips).sum()], object)


def steady_chips(own: dict[str, NDArray[np.int64]], price: float) -> NDArray[np.int64]:
    """The chips of `hero_rows` less their priced luck, in STEADY_PARTS."""
    luck = own.get(JUDGED_LUCK, 0) * (price * STEADY_PARTS / LUCK_SCALE)
    return np.asarray(STEADY_PARTS * own["chips"] - np.rint(luck).astype(np.int64))


def steady_mean(count: int, total: int, squares: int) -> Estimate:
    """In chips, from sums in STEADY_PARTS."""
    return mean_from_sums(count, total / STEADY_PARTS, squares / STEADY_PARTS**2)
