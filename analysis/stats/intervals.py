"""Estimates with 95% intervals are made here: means, rates, ratios and quantiles.

A table holds the interval of `X` in the columns `X_low` and `X_high`.
"""

import math
from typing import Any, NamedTuple

from numpy.typing import ArrayLike, NDArray

Z95 = 1.959963984540054
# In hits squared. A smaller scatter among groups rests on too few of them to be trusted.
_LEAST_SCATTER = 30


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def ci95(self) -> list[float]:
        return [self.low, self.high]

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def entries(self, name: str) -> dict[str, float | list[float]]:
        """As JSON holds it."""
        return {name: self.value, f"{name}_ci95": self.ci95}

    def __str__(self) -> str:
        return f"{self.value:+.2f} ± {self.margin:.2f}"


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def around(value: float, margin: float) -> Estimate:
    return Estimate(value, value - margin, value + margin)


def t_quantile(freedom: float, claims: int = 1) -> float:
    """Half the width of an interval, in standard errors.

    As many intervals as `claims` then all hold at once, 95% of the time (Bonferroni).
    """
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - 0.025 / claims))


def mean_from_sums(count: float, total: float, squares: float, claims: int = 1) -> Estimate:
    """Of independent samples. What too few samples cannot tell is NaN."""
    mean = total / count if count else math.nan
    if count < 2:
        return around(mean, math.nan)
    variance = max(0.0, squares - total * mean) / (count - 1)
    return around(mean, t_quantile(count - 1, claims) * math.sqrt(variance / count))


def standard_error(mean: Estimate, count: float) -> float:
    """Of a mean of `count` samples, as one claim."""
    return mean.margin / t_quantile(count - 1)


def mean_of(samples: ArrayLike) -> Estimate:
    import numpy as np

    values = np.asarray(samples, dtype=float)
    return mean_from_sums(values.size, float(values.sum()), float(np.square(values).sum()))


def rate(hits: float, count: float) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    if not count:
        return UNKNOWN
    centre = (hits + Z95**2 / 2) / (count + Z95**2)
    margin = Z95 * math.sqrt(hits * (count - hits) / count + Z95**2 / 4) / (count + Z95**2)
    low, high = centre - margin if hits else 0.0, centre + margin if hits < count else 1.0
    return Estimate(hits / count, low, high)


def grouped_rate(groups: float, size: float, hits: float, squares: float) -> Estimate:
    """A rate among groups whose members go together, such as the seats of a deal.

    `squares` sums each group's hits squared. This is Wilson's interval at the number of independent
    samples that the groups are worth.
    """
    share = float(hits / (groups * size))
    variance = (squares / size**2 - groups * share**2) / max(1, groups - 1)
    if variance < 1e-12:
        return _rate_of_alike_groups(share, groups)
    worth = float(groups * share * (1 - share) / variance)
    if squares - hits**2 / groups < _LEAST_SCATTER:
        worth = min(worth, float(groups * size))
    return rate(share * worth, worth)._replace(value=share)


def _rate_of_alike_groups(share: float, groups: float) -> Estimate:
    """A rare unlike one may have been missed."""
    unlike = float(rate(0, groups).high)
    return Estimate(share, share * (1 - unlike), share + (1 - share) * unlike)


class RatioSums(NamedTuple):
    """Sums over independent samples, each of which adds to the top and the bottom of a ratio."""

    samples: float
    top: float
    bottom: float
    top_squares: float
    products: float
    bottom_squares: float

    @property
    def value(self) -> float:
        return self.top / self.bottom if self.bottom else math.nan

    @property
    def scatter(self) -> float:
        """The sum of the squares by which each top misses its share of the ratio."""
        ratio = self.value
        return max(0, self.top_squares - ratio * (2 * self.products - ratio * self.bottom_squares))

    @property
    def margin(self) -> float:
        """By the delta method. For a mean over clusters, it is the cluster-robust margin."""
        if self.samples < 2 or not self.bottom:
            return math.nan
        freedom = self.samples - 1
        error = math.sqrt(self.scatter * self.samples / freedom) / abs(self.bottom)
        return t_quantile(freedom) * error

    def as_rate(self) -> Estimate:
        """Where the top counts hits among the bottom: `grouped_rate`, for groups of any sizes."""
        share = self.value
        error = self.margin / t_quantile(self.samples - 1) if self.samples > 1 else 0.0
        if error < 1e-7:
            return _rate_of_alike_groups(share, self.samples)
        worth = share * (1 - share) / error**2
        if (error * self.bottom) ** 2 < _LEAST_SCATTER:
            worth = min(worth, self.bottom)
        return rate(share * worth, worth)._replace(value=share)


def grouped_quantile(values: NDArray[Any], share: float) -> Estimate:
    """Of whole numbers, `values[group, member]`, where the members of a group go together.

    Woodruff's interval: that of the share below the quantile, read back as quantiles.
    """
    import numpy as np

    value = float(np.quantile(values, share))
    margin = mean_of((values <= value).mean(axis=1)).margin
    if not 0 < share - margin <= share + margin < 1:
        return around(value, math.nan)
    low, high = np.quantile(values, [share - margin, share + margin]).tolist()
    # Between whole numbers, a quantile is never known to better than a half.
    return Estimate(value, min(low, value - 0.5), max(high, value + 0.5))


# With fewer deals than this, a few big wins can throw out both a mean and its interval.
THIN_DEALS = 100


def estimate_in(row: Any, name: str) -> Estimate:
    return Estimate(float(row[name]), float(row[f"{name}_low"]), float(row[f"{name}_high"]))


def negated(figure: Estimate) -> Estimate:
    return Estimate(-figure.value, -figure.high, -figure.low)


def sign_of(figure: Estimate) -> int:
    """1 or -1 if the whole interval lies on that side of zero, and otherwise 0."""
    return int(figure.low > 0) - int(figure.high < 0)


def reach_of(figure: Estimate) -> float:
    """The wider side of the interval."""
    return max(figure.high - figure.value, figure.value - figure.low)
