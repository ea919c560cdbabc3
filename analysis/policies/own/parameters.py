"""The named numbers that a user's decision function takes after the view."""

import inspect
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from dragulji.sim.base.errors import InputError
from dragulji.sim.observation.user_view import MAX_PARAMETERS

_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_LARGEST_WHOLE = 2**53  # they reach a kernel as floats


@dataclass(frozen=True)
class Parameter:
    """A default with limits: `def discard(view, caution=kit.Parameter(1.0, 0, 5))`.

    It takes whole numbers only if all of the three that are given are written as such.
    """

    value: float
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        given = [self.value, *(limit for limit in (self.low, self.high) if limit is not None)]
        if not all(_is_number(each) and not math.isnan(each) for each in given):
            raise InputError(f"a Parameter takes a number and its limits, not {given}")
        low, high = self.limits()
        if not (low <= self.value <= high and low < high):
            raise InputError(f"a Parameter needs low <= value <= high and low < high: {self}")

    def limits(self) -> tuple[float, float]:
        if isinstance(self.value, bool | np.bool_):
            return 0, 1
        return (
            -math.inf if self.low is None else self.low,
            math.inf if self.high is None else self.high,
        )

    def is_whole(self) -> bool:
        given = (self.value, self.low, self.high)
        return all(isinstance(each, Integral | np.bool_ | None) for each in given)

    def read(self, name: str, typed: object) -> float:
        """The value as the function gets it: an int if it is whole."""
        number, (low, high) = as_number(typed), self.limits()
        if not (low <= number <= high and math.isfinite(number)):
            span = f" from {low:g} to {high:g}" * (math.isfinite(low) or math.isfinite(high))
            raise InputError(f"{name} must be a number{span}, not {typed!r}")
        if self.is_whole() and (number % 1 or abs(number) > _LARGEST_WHOLE):
            raise InputError(
                f"{name} must be a whole number, not {typed!r}; to allow fractions, "
                f"write its default as {float(self.value)}"
            )
        return int(number) if self.is_whole() else number


def as_number(value: Any) -> float:
    """NaN if it is none."""
    try:
        return float(_WORDS.get(value.strip().lower(), value) if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def setting_key(typed: str) -> str:
    return re.sub(r"[ -]", "_", typed.strip().lower()).rstrip("_")


def declared_by(decision: str, function: Callable[..., Any]) -> dict[str, Parameter]:
    """By the name of the argument. A default that is no number is left as it is."""
    try:
        signature = inspect.signature(function)
        signature.bind("the view")
    except ValueError:  # written in C
        return {}
    except TypeError:
        raise InputError(
            f"{decision}= takes a function of one argument, the view; any other needs a default"
        ) from None
    found = {
        each.name: each.default if isinstance(each.default, Parameter) else Parameter(each.default)
        for each in list(signature.parameters.values())[1:]
        if each.kind != each.POSITIONAL_ONLY
        and (
            isinstance(each.default, Parameter)
            or (_is_number(each.default) and math.isfinite(each.default))
        )
    }
    if len(found) > MAX_PARAMETERS:
        raise InputError(f"{decision}= takes {MAX_PARAMETERS} parameters at most, not {len(found)}")
    return found


def _is_number(value: object) -> bool:
    return isinstance(value, Real | np.bool_)
