"""Means and rates of samples that come in groups, such as deals that share hidden hands.

The groups are independent and may differ in size. Their members may go together in any way.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.stats.intervals import (
    Estimate,
    RatioSums,
    around,
    grouped_rate,
    rate,
    t_quantile,
)
from dragulji.analysis.stats.luck import Controls, Floats, fold_products, luck_weights


def group_totals(rows: NDArray[Any], groups: NDArray[Any]) -> NDArray[np.int64]:
    """A row for each group, from rows in the order of their groups."""
    firsts = np.unique(groups, return_index=True)[1]
    return np.add.reduceat(rows.astype(np.int64), firsts, axis=0)


@dataclass(frozen=True)
class GroupedRates:
    """Exact sums for an array of rates."""

    sums: NDArray[np.int64]  # [field of RatioSums, ...]

    @classmethod
    def of(cls, hits: NDArray[Any], tries: NDArray[Any], groups: NDArray[Any]) -> "GroupedRates":
        """`hits[sample, ...]`, and whether each sample counts."""
        top = group_totals(hits & tries, groups)
        bottom = group_totals(np.broadcast_to(tries, hits.shape), groups)
        parts = bottom > 0, top, bottom, top * top, top * bottom, bottom * bottom
        return cls(np.array([part.sum(axis=0) for part in parts]))

    def __add__(self, other: "GroupedRates") -> "GroupedRates":
        return GroupedRates(self.sums + other.sums)

    def counts(self, *at: int) -> RatioSums:
        return RatioSums(*np.moveaxis(self.sums, 0, -1)[at].tolist())

    def rate(self, *at: int) -> Estimate:
        sums = self.counts(*at)
        if sums.samples == sums.bottom:
            return rate(sums.top, sums.bottom)
        # As if the groups were of one size, with the same scatter.
        squares = sums.scatter + sums.top**2 / sums.samples
        return grouped_rate(sums.samples, sums.bottom / sums.samples, sums.top, squares)


@dataclass(frozen=True)
class GroupedProducts:
    """`fold_products` of the samples, which price the luck, and of their groups' totals."""

    of_samples: Any
    of_groups: Any  # None if each sample is a group
    groups: int

    @classmethod
    def of(cls, rows: NDArray[np.int64], numbers: NDArray[Any], size: int) -> "GroupedProducts":
        """Of the samples so numbered, in groups of `size`. A whole group lies in one fold."""
        groups, distinct = numbers // size, np.unique(numbers // size)
        totals = fold_products(group_totals(rows, groups), distinct) if size > 1 else None
        return cls(fold_products(rows, groups), totals, len(distinct))

    def __add__(self, other: "GroupedProducts") -> "GroupedProducts":
        totals = None if self.of_groups is None else self.of_groups + other.of_groups
        return GroupedProducts(
            self.of_samples + other.of_samples, totals, self.groups + other.groups
        )

    @property
    def count(self) -> int:
        return int(self.of_samples[:, 0, 0].sum())

    def only(self, columns: list[int]) -> "GroupedProducts":
        at = np.ix_(range(len(self.of_samples)), columns, columns)
        totals = None if self.of_groups is None else self.of_groups[at]
        return GroupedProducts(self.of_samples[at], totals, self.groups)

    def without_luck(self, controls: Controls) -> "SteadyGroups":
        samples = self.of_samples.astype(float)
        groups = samples if self.of_groups is None else self.of_groups.astype(float)
        weights = luck_weights(samples, controls)
        totals = np.sum([fold[0] @ each for fold, each in zip(samples, weights, strict=True)], 0)
        products = [each.T @ fold @ each for fold, each in zip(groups, weights, strict=True)]
        return SteadyGroups(totals, np.sum(products, axis=0), self.groups)


@dataclass(frozen=True)
class SteadyGroups:
    totals: Floats  # by column; the first is the number of samples
    products: Floats  # of the groups' totals
    groups: int

    def mean(self, mix: dict[int, float], claims: int = 1) -> Estimate:
        """Of the sum of these columns, each times its weight."""
        weights = np.zeros(len(self.totals))
        weights[list(mix)] = list(mix.values())
        crossed = self.products @ weights
        totals = np.array([self.totals @ weights, self.totals[0]])
        squares = np.array([weights @ crossed, crossed[0], self.products[0, 0]])
        sums = RatioSums(self.groups, *totals.tolist(), *squares.tolist())
        freedom = self.groups - 1
        return around(sums.value, sums.margin * t_quantile(freedom, claims) / t_quantile(freedom))
