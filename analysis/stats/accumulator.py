"""The accumulator holds exact sums over samples, and turns them into estimates.

Samples may come in clusters, such as the deals that share one set of hidden hands. The cluster is
then the unit of sampling. A control variate is a measure of luck whose mean is known. Subtracting
a multiple of it leaves a result's mean alone, so long as the coefficient was fitted on other
samples. So the samples are dealt into folds, and each fold is adjusted by the others.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dragulji.analysis.stats.intervals import (
    Estimate,
    RatioSums,
    around,
    grouped_rate,
    rate,
    t_quantile,
)
from dragulji.analysis.stats.regression import Floats, ridge_fit

FOLDS = 10
RIDGE = 1.0  # in units squared; it keeps a control that seldom varies from a wild coefficient
_LEAST_TO_FIT = 100  # with fewer samples, noise in the coefficients costs more than they save

Column = Hashable
ClassKey = tuple[int, ...]


class ControlVariate(NamedTuple):
    values: NDArray[Any]
    unit: float  # what one card's worth of luck reads as
    mean: float = 0.0


@dataclass(frozen=True, eq=False)
class Accumulator:
    """Sums of products of whole-number columns, which add up alike however the samples are split.

    The products are by [fold, column, column]: first a column of ones, then the results, and then
    the controls. Without controls there is one fold.
    """

    results: tuple[Column, ...]
    controls: Mapping[Column, tuple[float, float]]  # the unit and the mean of each
    of_samples: Any
    of_clusters: Any  # None if each sample is a cluster
    clusters: int

    @classmethod
    def of(
        cls,
        results: Mapping[Any, NDArray[Any]],
        numbers: ArrayLike,
        controls: Mapping[Any, ControlVariate] | None = None,
        cluster_size: int = 1,
    ) -> "Accumulator":
        """Sum up the samples with these rising numbers, which fix their clusters and folds."""
        controls, cluster = controls or {}, np.asarray(numbers) // cluster_size
        rows = rows_of([*results.values(), *(each.values for each in controls.values())])
        folds, distinct = FOLDS if controls else 1, np.unique(cluster)
        clustered = None
        if cluster_size > 1:
            clustered = _products(cluster_totals(rows, cluster), distinct, folds)
        known = {name: (each.unit, each.mean) for name, each in controls.items()}
        return cls(tuple(results), known, _products(rows, cluster, folds), clustered, len(distinct))

    def __add__(self, other: "Accumulator") -> "Accumulator":
        clustered = None if self.of_clusters is None else self.of_clusters + other.of_clusters
        samples, clusters = self.of_samples + other.of_samples, self.clusters + other.clusters
        return Accumulator(self.results, self.controls, samples, clustered, clusters)

    @property
    def count(self) -> int:
        return int(self.of_samples[:, 0, 0].sum())

    def total(self, column: Column) -> int:
        """Return the plain sum of a column, with no luck taken out."""
        return int(self.of_samples[:, 0, self._place(column)].sum())

    def product(self, first: Column, second: Column) -> int:
        """Return the plain sum of the products of two columns."""
        return int(self.of_samples[:, self._place(first), self._place(second)].sum())

    def mean(self, mix: Column | Mapping[Any, float], claims: int = 1) -> Estimate:
        """Estimate the mean of a column, or of a weighted sum of columns, adjusted for luck.

        All columns are regressed on the same controls, so parts still add up to their total.
        """
        sums = self._ratio_sums(self._weights(mix), np.eye(1 + len(self.results))[0])
        widening = t_quantile(self.clusters - 1, claims) / t_quantile(self.clusters - 1)
        return around(sums.value, sums.margin * widening)

    def difference(self, first: Column, second: Column, claims: int = 1) -> Estimate:
        """Estimate how far one column exceeds another. Columns that never differ give exactly 0."""
        squares = self.product(first, first) + self.product(second, second)
        if self.clusters > 1 and squares == 2 * self.product(first, second):
            return Estimate(0.0, 0.0, 0.0)
        return self.mean({first: 1, second: -1}, claims)

    def ratio(self, top: Column | Mapping[Any, float], bottom: Column) -> Estimate:
        """Estimate the ratio of two means, by the delta method."""
        sums = self._ratio_sums(self._weights(top), self._weights(bottom))
        return around(sums.value, sums.margin)

    def only(self, columns: Iterable[Column]) -> "Accumulator":
        """Return what the same samples give for just these results and controls."""
        wanted = set(columns)
        results = tuple(name for name in self.results if name in wanted)
        controls = {name: each for name, each in self.controls.items() if name in wanted}
        places = [0, *map(self._place, (*results, *controls))]
        at = np.ix_(range(len(self.of_samples)), places, places)
        clustered = None if self.of_clusters is None else self.of_clusters[at]
        return Accumulator(results, controls, self.of_samples[at], clustered, self.clusters)

    def adjusted_total(self, totals: NDArray[Any], fold: int, column: Column) -> float:
        """Adjust a column's total over some samples of one fold, given the totals of their rows."""
        return float(totals @ self._adjustments[fold][:, self._place(column)])

    def _place(self, column: Column) -> int:
        return 1 + (*self.results, *self.controls).index(column)

    def _weights(self, mix: Column | Mapping[Any, float]) -> Floats:
        weights = np.zeros(1 + len(self.results))
        for column, weight in mix.items() if isinstance(mix, Mapping) else [(mix, 1.0)]:
            weights[self._place(column)] = weight
        return weights

    def _ratio_sums(self, top: Floats, bottom: Floats) -> RatioSums:
        totals, products = self._adjusted
        pairs = (top, top), (top, bottom), (bottom, bottom)
        squares = (float(first @ products @ second) for first, second in pairs)
        return RatioSums(self.clusters, float(totals @ top), float(totals @ bottom), *squares)

    @cached_property
    def _adjusted(self) -> tuple[Floats, Floats]:
        """The results' totals, and the products of the clusters' totals, with luck taken out."""
        samples = self.of_samples.astype(float)
        clusters = samples if self.of_clusters is None else self.of_clusters.astype(float)
        folds = list(zip(samples, clusters, self._adjustments, strict=True))
        totals = np.sum([own[0] @ adjust for own, _both, adjust in folds], axis=0)
        return totals, np.sum([adjust.T @ both @ adjust for _own, both, adjust in folds], axis=0)

    @cached_property
    def _adjustments(self) -> list[Floats]:
        """For each fold, the matrix that turns its rows into adjusted results."""
        folds, kept = self.of_samples.astype(float), 1 + len(self.results)
        units, means = np.reshape([*self.controls.values()], (-1, 2)).T
        whole, found = folds.sum(axis=0), []
        for fold in folds:
            coefficients = _coefficients(whole - fold, kept, units)
            found.append(np.vstack([np.eye(kept), -coefficients]))
            found[-1][0] += means @ coefficients
        return found


class ByClass(dict[ClassKey, Accumulator]):
    """Each class of samples has an accumulator. Classes are too thin to fit their own controls."""

    @classmethod
    def of(cls, results: Mapping[Any, NDArray[Any]], codes: Sequence[NDArray[Any]]) -> "ByClass":
        """Sum up the samples by class. A class is one combination of the codes."""
        rows = rows_of([*results.values()])
        keys, places = np.unique(np.column_stack(codes), axis=0, return_inverse=True)
        sums = np.zeros((len(keys), rows.shape[1], rows.shape[1]), np.int64)
        for column in range(rows.shape[1]):
            np.add.at(sums[:, column], places.ravel(), rows * rows[:, [column]])
        return cls(
            (tuple(key), Accumulator(tuple(results), {}, own[None], None, own[0, 0]))
            for key, own in zip(keys.tolist(), sums.astype(object), strict=True)
        )

    @classmethod
    def gathered(cls, items: Iterable[tuple[ClassKey, Accumulator]]) -> "ByClass":
        """Add up the accumulators that share a key."""
        classes = cls()
        for key, sums in items:
            classes[key] = classes[key] + sums if key in classes else sums
        return classes

    def __add__(self, other: "ByClass") -> "ByClass":
        return self.gathered([*self.items(), *other.items()])


def cluster_totals(rows: NDArray[Any], clusters: NDArray[Any]) -> NDArray[np.int64]:
    """Return a row for each cluster, from rows in the order of their clusters."""
    firsts = np.unique(clusters, return_index=True)[1]
    return np.add.reduceat(rows.astype(np.int64), firsts, axis=0)


@dataclass(frozen=True)
class RateArray:
    """Exact sums for a whole array of rates, where no products between them are needed."""

    sums: NDArray[np.int64]  # [field of RatioSums, ...]

    @classmethod
    def of(cls, hits: NDArray[Any], tries: NDArray[Any], clusters: NDArray[Any]) -> "RateArray":
        """Sum up `hits[sample, ...]`. `tries` says whether each sample counts."""
        top = cluster_totals(hits & tries, clusters)
        bottom = cluster_totals(np.broadcast_to(tries, hits.shape), clusters)
        parts = bottom > 0, top, bottom, top * top, top * bottom, bottom * bottom
        return cls(np.array([part.sum(axis=0) for part in parts]))

    def __add__(self, other: "RateArray") -> "RateArray":
        return RateArray(self.sums + other.sums)

    def counts(self, *at: int) -> RatioSums:
        return RatioSums(*np.moveaxis(self.sums, 0, -1)[at].tolist())

    def rate(self, *at: int) -> Estimate:
        sums = self.counts(*at)
        if sums.samples == sums.bottom:
            return rate(sums.top, sums.bottom)
        # As if the clusters were of one size, with the same scatter.
        squares = sums.scatter + sums.top**2 / sums.samples
        return grouped_rate(sums.samples, sums.bottom / sums.samples, sums.top, squares)


def rows_of(columns: Sequence[NDArray[Any]]) -> NDArray[np.int64]:
    return np.column_stack([np.ones(len(columns[0]), np.int64), *columns]).astype(np.int64)


def _products(rows: NDArray[np.int64], numbers: NDArray[Any], folds: int) -> Any:
    """Return them as Python's integers, which never overflow as they are added up."""
    parts = (rows[numbers % folds == fold] for fold in range(folds))
    return np.stack([part.T @ part for part in parts]).astype(object)


def _coefficients(products: Floats, kept: int, units: Floats) -> Floats:
    """Return the coefficients by [control, result]."""
    count = products[0, 0]
    if count < _LEAST_TO_FIT or not len(units):
        return np.zeros((len(units), kept))
    centred = products - np.outer(products[0], products[0] / count)
    centred[0] = centred[:, 0] = 0
    gram = centred[kept:, kept:] / np.outer(units, units)
    return ridge_fit(gram, centred[kept:, :kept] / units[:, None], RIDGE) / units[:, None]
