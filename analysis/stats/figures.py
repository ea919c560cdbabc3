"""Reading estimates: out of a table's columns, and against zero."""

from typing import Any

from dragulji.analysis.stats.intervals import Estimate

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
