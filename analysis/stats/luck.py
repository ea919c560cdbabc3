"""Taking luck out of results, by regression on *controls*: measures of luck whose means are known.

Subtracting priced controls leaves the mean alone whatever the prices, so long as they were fitted
on other samples.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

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


def ridge_fit(gram: Floats, cross: Floats, ridge: float | Floats) -> Floats:
    """The weights of a regression, from its sums of products. `ridge` pulls each towards zero."""
    return np.asarray(np.linalg.solve(gram + ridge * np.eye(len(gram)), cross), float)


def luck_prices(luck: Floats, results: Floats) -> Floats:
    """For `luck[sample, control]` of mean zero. Subtract `luck @ prices` from other samples."""
    return np.asarray(np.linalg.lstsq(luck, results, rcond=None)[0], float)


def fold_products(rows: NDArray[np.int64], numbers: range) -> Any:
    """[fold, column, column] of the samples so numbered, whose first column is all ones.

    They are Python's integers, which add up exactly however the samples are split.
    """
    folds = np.array(numbers) % FOLDS
    parts = (rows[folds == fold] for fold in range(FOLDS))
    return np.stack([part.T @ part for part in parts]).astype(object)


def mean_without_luck(products: Any, column: int, controls: Controls, per: int = 1) -> Estimate:
    """The mean of `column / per`, from `fold_products`. Each fold is priced by the others."""
    folds = products.astype(float)
    whole = folds.sum(axis=0)
    total = squares = 0.0
    for fold in folds:
        prices = _prices(whole - fold, column, controls.units)
        weights = np.zeros(len(whole))
        weights[0], weights[column], weights[-len(prices) :] = prices @ controls.means, 1, -prices
        weights /= per
        total += float(fold[0] @ weights)
        squares += float(weights @ fold @ weights)
    return mean_from_sums(int(whole[0, 0]), total, squares)


def _prices(products: Floats, column: int, units: Floats) -> Floats:
    count, last = products[0, 0], slice(-len(units), None)
    if count < _LEAST_TO_FIT:
        return np.zeros(len(units))
    centred = products - np.outer(products[0], products[0]) / count
    gram = centred[last, last] / np.outer(units, units)
    return ridge_fit(gram, centred[last, column] / units, RIDGE) / units
