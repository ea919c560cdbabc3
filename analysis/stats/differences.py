"""Whether figures differ, and how long a difference takes to show."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from dragulji.analysis.stats.intervals import UNKNOWN, Z95, Estimate


def paired_rate_gain(gained: int, lost: int, count: int) -> Estimate:
    """Estimate the rise in a rate, from the pairs in which only the second hit, or only the first.

    This is Tango's score interval for paired proportions.
    """
    from scipy.optimize import brentq

    if not count:
        return UNKNOWN

    def excess(rise: float, side: int) -> float:
        """Return how far the score of this rise lies beyond the limit on that side."""
        slope = (2 * count - gained + lost) * rise - gained - lost
        root = math.sqrt(max(0.0, slope**2 + 8 * count * lost * rise * (1 - rise)))
        likeliest_loss = (root - slope) / (4 * count)
        variance = count * (2 * likeliest_loss + rise * (1 - rise))
        return side * (count * rise - gained + lost) - Z95 * math.sqrt(max(0.0, variance))

    gain = (gained - lost) / count
    low, high = (
        float(side) if gain == side else brentq(excess, gain + side * 1e-12, side, args=(side,))
        for side in (-1, 1)
    )
    return Estimate(gain, low, high)


def means_differ(means: Sequence[Estimate]) -> bool:
    """Cochran's test, of independent means. The best of many often beats the worst by chance."""
    import numpy as np
    from scipy.special import chdtrc

    values = np.array([mean.value for mean in means])
    errors = np.array([mean.margin / Z95 for mean in means])
    if len(means) < 2 or not (errors > 0).all():
        return False
    scatter = np.sum(((values - np.average(values, weights=errors**-2)) / errors) ** 2)
    return bool(chdtrc(len(means) - 1, scatter) < 0.05)


def samples_to_show(mean: Estimate, variance: float, sure: float) -> Estimate:
    """How many samples make their total this sure to have the sign of a mean that is not zero."""
    size = abs(mean.value)
    spread = NormalDist().inv_cdf(sure) ** 2 * variance
    return Estimate(
        *(math.ceil(spread / end**2) for end in (size, size + mean.margin, size - mean.margin))
    )
