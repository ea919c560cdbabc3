"""Exact sums of keep-minus-fold, for each class of hands."""

from collections.abc import Iterable
from dataclasses import dataclass

from dragulji.analysis.compute.paired import STEADY_PARTS, steady_mean
from dragulji.analysis.stats.intervals import Estimate, RatioSums, around

Key = tuple[int, ...]


@dataclass(frozen=True)
class ClassSums:
    """Over the deals of one class. `keep` and `gain` are in STEADY_PARTS of a chip.

    `slope` is what a deal's gain rises by for each chip of fee.
    """

    deals: int
    void: int
    keep: int
    keep_squared: int
    gain: int
    gain_squared: int
    slope: int
    slope_squared: int
    gain_by_slope: int

    def __add__(self, other: "ClassSums") -> "ClassSums":
        return ClassSums(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    def figures(self, fee: int) -> dict[str, Estimate]:
        return {
            "gain": steady_mean(self.deals, self.gain, self.gain_squared),
            "keep": steady_mean(self.deals, self.keep, self.keep_squared),
            "turning_fee": self._turning_fee(fee),
        }

    def _turning_fee(self, fee: int) -> Estimate:
        """Where the line through the mean gain crosses zero."""
        squares = self.gain_squared, self.gain_by_slope, self.slope_squared
        ratio = RatioSums(self.deals, self.gain, self.slope, *squares)
        return around(fee - ratio.value / STEADY_PARTS, ratio.margin / STEADY_PARTS)


class Classes(dict[Key, ClassSums]):
    def __add__(self, other: "Classes") -> "Classes":
        return gathered([*self.items(), *other.items()])


def gathered(items: Iterable[tuple[Key, ClassSums]]) -> Classes:
    cells = Classes()
    for key, sums in items:
        cells[key] = cells[key] + sums if key in cells else sums
    return cells
