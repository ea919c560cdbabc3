"""Taking luck out of results, by regression on *controls*: measures of luck whose means are known.

Subtracting priced controls leaves the mean alone whatever the prices, so long as they were fitted
on other samples.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dragulji.analysis.stats.intervals import Estimate, mean_from_sums

Floats = NDArray[np.float64]

FOLDS = 10
RIDGE = 1.0  # in units squared; keeps a control that seldom varies from getting a wild price
_LEAST_TO_FIT = 100  # with fewer samples, noise in the prices costs more than they save


@dataclass(frozen=True)
class Controls:
    """The last columns of a table of samples."""

    means: Floats
    units: Floats  # what one card's worth of luck reads as, in each column

    @classmethod
    def of_mean_zero(cls, count: int, unit: float) -> "Controls":
        return cls(np.zeros(count), np.full(count, unit))


def ridge_fit(gram: Floats, cross: Floats, ridge: float | Floats) -> Floats:
    """The weights of a regression, from its sums of products. `ridge` pulls each towards zero."""
    return np.asarray(np.linalg.solve(gram + ridge * np.eye(len(gram)), cross), float)


def luck_prices(luck: Floats, results: Floats) -> Floats:
    """For `luck[sample, control]` of mean zero. Subtract `luck @ prices` from other samples."""
    return np.asarray(np.linalg.lstsq(luck, results, rcond=None)[0], float)


def fold_products(rows: NDArray[np.int64], numbers: ArrayLike) -> Any:
    """[fold, column, column] of the samples so numbered, whose first column is all ones.

    They are Python's integers, which add up exactly however the samples are split.
    """
    folds = np.asarray(numbers) % FOLDS
    parts = (rows[folds == fold] for fold in range(FOLDS))
    return np.stack([part.T @ part for part in parts]).astype(object)


@dataclass(frozen=True)
class SteadySums:
    """Sums of products of the columns that are not controls, with the luck taken out of each.

    All are regressed on the same controls, so parts still add up to their total, and a difference
    is as steady as if it had been regressed itself.
    """

    products: Floats

    def mean(self, column: int, less: int | None = None, per: int = 1, claims: int = 1) -> Estimate:
        """Of `(column - less) / per`."""
        weights = np.zeros(len(self.products))
        weights[column] = 1
        if less is not None:
            weights[less] -= 1
        total, squares = self.products[0] @ weights, weights @ self.products @ weights
        count = round(self.products[0, 0])
        return mean_from_sums(count, float(total) / per, float(squares) / per**2, claims)


def without_luck(products: Any, controls: Controls) -> SteadySums:
    """From `fold_products`. Each fold is priced by the others."""
    folds = products.astype(float)
    kept = folds.shape[1] - len(controls.means)
    steady = np.zeros((kept, kept))
    for fold, weights in zip(folds, luck_weights(folds, controls), strict=True):
        steady += weights.T @ fold @ weights
    return SteadySums(steady)


def luck_weights(folds: Floats, controls: Controls) -> list[Floats]:
    """For each fold, the matrix that turns its rows into those with the luck taken out."""
    whole, found = folds.sum(axis=0), []
    kept = len(whole) - len(controls.means)
    for fold in folds:
        prices = _prices(whole - fold, kept, controls.units)
        weights = np.vstack([np.eye(kept), -prices])
        weights[0] += controls.means @ prices
        found.append(weights)
    return found


def _prices(products: Floats, kept: int, units: Floats) -> Floats:
    """[control, column]"""
    count = products[0, 0]
    if count < _LEAST_TO_FIT or not len(units):
        return np.zeros((len(units), kept))
    centred = products - np.outer(products[0], products[0] / count)
    centred[0] = centred[:, 0] = 0
    gram = centred[kept:, kept:] / np.outer(units, units)
    return ridge_fit(gram, centred[kept:, :kept] / units[:, None], RIDGE) / units[:, None]
