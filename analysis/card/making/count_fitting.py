"""Fitting a card's point count to a solution."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.experiments.keep_or_fold import KeepSamples
from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.analysis.stats.regression import Floats

# Rivals are counted in halves. Among good players, about half of those yet to decide will pass.
HALF, WHOLE = 1, 2
_CHOICES = {
    "out": (2, 3, 4),
    "pair": (0, 1),
    "joker": range(4),
    "gem": range(-5, 3),
    "bonus": range(4),
}
# In chips a decision: what a further threshold, or a further thing to count, must be worth.
_PRICE_OF_A_STEP, _PRICE_OF_AN_ITEM = 0.003, 0.001
_PRICE_OF_PAIRS = 0.012  # they take longest to count
_PRICE_OF_HALF_RIVALS = 0.01


def is_opened(samples: KeepSamples) -> NDArray[np.bool_]:
    gap = samples.fact("opening_gap")
    return np.asarray((gap == 0) | ((gap == 1) & (samples.fact("pile_opens") == 1)))


def counted_items(samples: KeepSamples) -> NDArray[np.int64]:
    """A column for each thing that earns points."""
    fact = samples.fact
    items = fact("finishing_outs"), fact("opening_pairs"), fact("wilds") - fact("gems")
    return np.column_stack([*items, fact("gems"), fact("ready_bonus")]).astype(np.int64)


def fit_count(
    samples: KeepSamples, values: Floats, players: int, undecided: Sequence[int]
) -> PointCount:
    """Try every small set of points, each with its best thresholds.

    `undecided` lists the halves that a rival who has yet to decide may count for.
    """
    fits = (_fit(samples, values, players, halves) for halves in undecided)
    return max(fits, key=lambda fit: fit[0] - _PRICE_OF_HALF_RIVALS * (fit[1].undecided == HALF))[1]


def _fit(
    samples: KeepSamples, values: Floats, players: int, undecided: int
) -> tuple[float, PointCount]:
    open_to_doubt = ~is_opened(samples)
    halves = 2 * samples.fact("ahead") + undecided * samples.fact("behind")
    rows = np.column_stack([counted_items(samples), halves])[open_to_doubt]
    cells, cell_of = np.unique(rows, axis=0, return_inverse=True)
    worth = np.bincount(cell_of.ravel(), values[open_to_doubt], len(cells)) / max(1, len(values))
    levels = np.arange(undecided, 2 * players - 1, undecided)
    level_of = np.searchsorted(levels, cells[:, -1])

    def scored(weights: tuple[int, ...]) -> tuple[float, tuple[int, ...], list[int]]:
        gain, needs = _best_needs(cells[:, :-1] @ weights, level_of, worth, len(levels))
        price = _PRICE_OF_AN_ITEM * np.count_nonzero(weights) + _PRICE_OF_PAIRS * weights[1]
        return round(gain - price, 9), weights, needs

    best, weights, needs = max(map(scored, product(*_CHOICES.values())), key=lambda each: each[0])
    steps = {need: int(most) for most, need in zip(levels, needs, strict=True)}
    out, pair, joker, gem, bonus = weights
    needed = tuple((most, need) for need, most in steps.items())
    return best, PointCount(out, pair, joker, gem, bonus, undecided, needed)


def _best_needs(
    points: NDArray[np.int64], level_of: NDArray[np.intp], worth: Floats, levels: int
) -> tuple[float, list[int]]:
    """The points to need at each level of rivals, never falling, by dynamic programming."""
    low = int(points.min(initial=0))
    table = np.zeros((levels, int(points.max(initial=0)) - low + 2))
    np.add.at(table, (level_of, points - low), worth)
    kept = table[:, ::-1].cumsum(axis=1)[:, ::-1]  # the gain from keeping this many points or more
    totals = [kept[0]]
    for level in range(1, levels):
        stepped = np.maximum.accumulate(totals[-1]) - _PRICE_OF_A_STEP
        totals.append(kept[level] + np.maximum(totals[-1], stepped))
    needs = [int(totals[-1].argmax())]
    for before in reversed(totals[:-1]):
        lower = int(before[: needs[0] + 1].argmax())
        needs.insert(0, lower if before[lower] - _PRICE_OF_A_STEP > before[needs[0]] else needs[0])
    return float(totals[-1].max()), [need + low if need else ANY_HAND for need in needs]
