"""What may be said of a whole table of figures: which are clear, "every", and "the most".

Among twenty intervals one misses, and it is the one that a reader's eye picks. So all claims are
read from intervals that are widened to hold together 95% of the time (Bonferroni). That needs no
independence, so it suits figures that share their deals.
"""

import math
from collections.abc import Collection, Mapping
from statistics import NormalDist
from typing import Generic, TypeVar

from dragulji.analysis.stats.intervals import Z95, Estimate, sign_of

Key = TypeVar("Key")


class Claims(Generic[Key]):
    """Of 95% intervals. A `thin` figure supports no claim, and bars those about the whole table."""

    def __init__(self, figures: Mapping[Key, Estimate], thin: Collection[Key] = ()) -> None:
        sound = {k: f for k, f in figures.items() if k not in thin and math.isfinite(f.margin)}
        scale = NormalDist().inv_cdf(1 - 0.025 / max(1, len(sound))) / Z95
        self._wide = {
            key: Estimate(value, value - scale * (value - low), value + scale * (high - value))
            for key, (value, low, high) in sound.items()
        }
        self._is_whole = 0 < len(sound) == len(figures)

    def sign(self, key: Key) -> int:
        """1 or -1 if that figure is clearly on that side of zero, and otherwise 0."""
        return sign_of(self._wide[key]) if key in self._wide else 0

    def clear(self, sign: int) -> list[Key]:
        """In the table's order."""
        return [key for key in self._wide if self.sign(key) == sign]

    def every(self, sign: int) -> bool:
        return self._is_whole and len(self.clear(sign)) == len(self._wide)

    def exceeds(self, key: Key, other: Key) -> bool:
        known = key in self._wide and other in self._wide
        return known and self._wide[key].low > self._wide[other].high

    def most(self, sign: int = 1) -> Key | None:
        """The figure that is clearly above all the others, or for -1 below them."""
        for key in self._wide if self._is_whole else ():
            pairs = ((key, other)[::sign] for other in self._wide if other != key)
            if all(self.exceeds(*pair) for pair in pairs):
                return key
        return None

    @property
    def ceiling(self) -> float:
        """What every figure lies below; NaN if that is not known."""
        return max(each.high for each in self._wide.values()) if self._is_whole else math.nan
