"""Means and rates with 95% intervals. In tables, X's interval is the columns X_low and X_high."""

import math
from typing import NamedTuple

from numpy.typing import ArrayLike

Z95 = 1.959963984540054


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


def t_quantile(freedom: float) -> float:
    """Half the width of a 95% interval, in standard errors."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def mean_from_sums(count: float, total: float, squares: float) -> Estimate:
    """Of independent samples. What too few samples cannot tell is NaN."""
    mean = total / count if count else math.nan
    if count < 2:
        return Estimate(mean, math.nan, math.nan)
    variance = max(0.0, squares - total * mean) / (count - 1)
    margin = t_quantile(count - 1) * math.sqrt(variance / count)
    return Estimate(mean, mean - margin, mean + margin)


def mean_of(samples: ArrayLike) -> Estimate:
    import numpy as np

    values = np.asarray(samples, dtype=float)
    return mean_from_sums(values.size, float(values.sum()), float(np.square(values).sum()))


def rate(hits: float, count: float) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    if not count:
        return Estimate(math.nan, math.nan, math.nan)
    centre = (hits + Z95**2 / 2) / (count + Z95**2)
    margin = Z95 * math.sqrt(hits * (count - hits) / count + Z95**2 / 4) / (count + Z95**2)
    low, high = centre - margin if hits else 0.0, centre + margin if hits < count else 1.0
    return Estimate(hits / count, low, high)


def grouped_rate(groups: float, size: int, hits: float, squares: float) -> Estimate:
    """A rate among groups whose members go together, such as the seats of a deal.

    `squares` sums each group's hits squared. This is Wilson's interval at the number of independent
    samples that the groups are worth.
    """
    share = float(hits / (groups * size))
    variance = (squares / size**2 - groups * share**2) / max(1, groups - 1)
    if variance < 1e-12:  # every group was alike, but a rare unlike one may have been missed
        unlike = float(rate(0, groups).high)
        return Estimate(share, share * (1 - unlike), share + (1 - share) * unlike)
    worth = float(groups * share * (1 - share) / variance)
    return rate(share * worth, worth)._replace(value=share)
