"""Sampling in steps, and when to stop, such that the intervals still cover.

`sample(numbers)` gives sums over the samples so numbered. Sums are added with `+`.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

Sums = TypeVar("Sums", bound=Any)

# Late enough for the mean of heavy-tailed results to be close to normal, and its spread well known.
FIRST_LOOK = 1000
_SPARE = 1.02  # so that one more step is usually enough
_LEAST_GROWTH, _MOST_GROWTH = 1.4, 4


def sample_to_precision(
    sample: Callable[[range], Sums],
    margin_of: Callable[[Sums], float],
    error: float,
    most: int,
    first: int = FIRST_LOOK,
) -> Sums:
    """Until the margin is within `error`, or there are `most` samples.

    This is Chow and Robbins's fixed-width rule. It never sees the mean, so it cannot stop on a
    streak, and plain intervals stay valid.
    """
    done = min(first, most)
    sums = sample(range(done))
    while (margin := margin_of(sums)) > error and done < most:
        wanted = min(most, next_size(done, margin, error))
        sums += sample(range(done, wanted))
        done = wanted
    return sums


def next_size(done: int, margin: float, error: float) -> int:
    return math.ceil(min(_MOST_GROWTH * done, samples_needed(done, margin, error)))


def samples_needed(done: int, margin: float, error: float) -> float:
    return _SPARE * done * min(1e9, margin / error) ** 2


def doubling_looks(most: int, first: int = FIRST_LOOK) -> list[int]:
    """The last is at `most`, unless that would add little. Each multiplies the `claims`."""
    looks = [min(first, most)]
    while _LEAST_GROWTH * looks[-1] <= most:
        looks.append(min(2 * looks[-1], most))
    return looks
