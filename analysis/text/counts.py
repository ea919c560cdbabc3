"""Counts as people type them, and their limits."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TypeGuard

from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS
from dragulji.sim.base.errors import InputError, whole_number

DEFAULT_PLAYERS = 4
Sizes = int | Iterable[int]

MAX_DEALS = 10**11
MAX_SEED = 2**63 - 1
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_COUNT = re.compile(r"(-?\d{1,18}(?:\.\d{1,9})?(?:e\+?\d{1,2})?)([kmb]?)")


def check_number(what: str, value: object, low: int, high: int) -> int:
    """`whole_number`, with the refusal that a player can meet in the language in force."""
    if type(value) is int and not low <= value <= high:
        values = {"what": what, "low": low, "high": high, "number": value}
        raise InputError(_("{what} must be from {low:,} to {high:,}, not {number:,}", **values))
    return whole_number(what, value, low, high)


def parse_count(what: str, value: int | float | str, low: int = 1, high: int = MAX_DEALS) -> int:
    """Read 1000000, 1_000_000, 1,000,000, 1e6, 1M or 250k."""
    if not isinstance(value, str):
        return check_number(what, value, low, high)
    text = re.sub(r"[\s_]", "", value.lower())
    if re.fullmatch(r"[1-9]\d{0,2}((,\d{3})+|(\.\d{3}){2,})", text):
        text = re.sub(r"[,.]", "", text)
    if re.fullmatch(r"\d{1,3}\.\d{3}", text):
        raise InputError(
            _("{what} {value!r} is ambiguous; write it without the dot", what=what, value=value)
        )
    match = _COUNT.fullmatch(text)
    number = Decimal(match[1]) * _SUFFIXES[match[2]] if match else None
    if number is None or number != number.to_integral_value():
        raise InputError(
            _(
                "{what} must be a whole number such as 50000, 250k or 1M, not {value!r}",
                what=what,
                value=value,
            )
        )
    return check_number(what, int(number), low, high)


def is_several(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether an argument is a list of values. A 0-d array claims to be iterable, but is not."""
    is_single = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_single


def check_players(players: object) -> int:
    return check_number("players", players, MIN_PLAYERS, MAX_PLAYERS)


def table_sizes(players: Sizes) -> list[int]:
    """One size or several, in order and each once."""
    given = players if is_several(players) else [players]
    sizes = sorted({check_players(size) for size in given})
    if not sizes:
        raise InputError("players must name at least one table size")
    return sizes


def check_seed(seed: object) -> int:
    return check_number("seed", seed, 0, MAX_SEED)
