"""Whether figures differ, and how long a difference takes to show."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from dragulji.analysis.stats.intervals import Z95, Estimate, rate


def paired_rate_gain(gained: int, lost: int, count: int) -> Estimate:
    """The rise in a rate, from the pairs in which only the second hit, and only the first.

    Newcombe's method: the interval is put together from those of the two rates.
    """
    more, fewer = rate(gained, count), rate(lost, count)
    gain = more.value - fewer.value
    below = math.hypot(more.value - more.low, fewer.high - fewer.value)
    above = math.hypot(more.high - more.value, fewer.value - fewer.low)
    return Estimate(gain, gain - below, gain + above)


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
