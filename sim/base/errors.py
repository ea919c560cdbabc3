"""The error that bad input raises, and the checks that every entry point shares."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from numbers import Real


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


def unknown_name(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest real one."""
    choices = list(known)
    near = get_close_matches(str(name).lower(), choices, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {what} {name!r}; {hint}")


def one_of(what: str, name: object, known: Collection[str]) -> str:
    if not isinstance(name, str) or name not in known:
        raise unknown_name(what, name, known)
    return name


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`. 1e6 counts as whole; True does not."""
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise InputError(f"{what} must be a whole number, not {value!r}")
    number: int = int(value)  # type: ignore[call-overload]
    if not low <= number <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {number:,}")
    return number
