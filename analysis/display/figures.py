"""Estimates as they are written into sentences and tables."""

import math

from dragulji.analysis.stats.intervals import Estimate, reach_of
from dragulji.analysis.text.wording import figure_text


def show_number(value: float, digits: int = 1, signed: bool = True) -> str:
    if not math.isfinite(value):
        return "–"
    rounded = round(value, digits) or 0.0
    sign = "+" if signed and rounded else ""
    return figure_text(rounded, f"{sign},.{digits}f").replace("-", "−")


def show_chips(figure: Estimate, signed: bool = True, digits: int | None = None) -> str:
    """To as many decimals as the interval warrants."""
    reach = reach_of(figure)
    if digits is None:
        digits = 2 if reach < 0.25 else 1
    value = show_number(figure.value, digits, signed)
    if not math.isfinite(figure.value):
        return value
    return f"{value} ± {show_number(reach, digits, False) if math.isfinite(reach) else '?'}"


def show_share(figure: Estimate) -> str:
    if not math.isfinite(figure.value):
        return "–"
    reach = 100 * reach_of(figure)
    digits = 3 if 0 < reach < 0.01 else 2 if reach < 0.1 else 1
    return (
        f"{show_number(100 * figure.value, digits, False)}% ± {figure_text(reach, f'.{digits}f')}"
    )


def chance_text(chance: Estimate) -> str:
    return f"{chance.value:.0%} ({100 * chance.low:.0f}–{100 * chance.high:.0f})"
