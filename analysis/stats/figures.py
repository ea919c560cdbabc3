"""Estimates as they are read out of tables and written into sentences."""

import math
from typing import Any

from dragulji.analysis.stats.intervals import Estimate

# With fewer deals than this, a few big wins can throw out both a mean and its interval.
THIN_DEALS = 100
UNKNOWN = Estimate(math.nan, math.nan, math.nan)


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


def show_number(value: float, digits: int = 1, signed: bool = True) -> str:
    if not math.isfinite(value):
        return "–"
    rounded = round(value, digits) or 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{digits}f}".replace("-", "−")


def show_chips(figure: Estimate, signed: bool = True, digits: int | None = None) -> str:
    """To as many decimals as the interval warrants."""
    reach = reach_of(figure)
    if digits is None:
        digits = 2 if reach < 0.25 else 1
    value = show_number(figure.value, digits, signed)
    if not math.isfinite(figure.value):
        return value
    return f"{value} ± {f'{reach:,.{digits}f}' if math.isfinite(reach) else '?'}"


def show_share(figure: Estimate) -> str:
    if not math.isfinite(figure.value):
        return "–"
    reach = 100 * reach_of(figure)
    digits = 3 if 0 < reach < 0.01 else 2 if reach < 0.1 else 1
    return f"{show_number(100 * figure.value, digits, False)}% ± {reach:.{digits}f}"
