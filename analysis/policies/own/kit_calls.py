"""What happens when a function of `dragulji.kit` is called from Python."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from numbers import Integral
from typing import Any, cast

import numpy as np
from numba import njit, types
from numba.extending import overload
from numpy.typing import NDArray

from dragulji.analysis.policies.own.python_view import PythonView
from dragulji.sim.base.cards import ALL_CARDS, MAX_PLAYERS, NO_CARD
from dragulji.sim.base.errors import InputError
from dragulji.sim.machine.jit import Function, kernel
from dragulji.sim.observation.user_view import UserView

_CARDS = frozenset((*ALL_CARDS, NO_CARD))


def checked_in_python(function: Function) -> Function:
    """Refuse a wrong view, card or seat. Compiled code calls the function itself."""
    signature, name = inspect.signature(function), function.__name__.lstrip("_")
    names = list(signature.parameters)

    @wraps(function)  # which carries over how a `helper` is compiled
    def checked(*arguments: Any, **keywords: Any) -> Any:
        if keywords or len(arguments) != len(names):
            bound = signature.bind(*arguments, **keywords)
            bound.apply_defaults()
            arguments = bound.args
        values = [_READERS[key](name, value) for key, value in zip(names, arguments, strict=True)]
        return (_compiled(function) if names[0] == "view" else function)(*values)

    if not vars(function):
        overload(checked, strict=False)(lambda *_, **__: function)
    return cast(Function, checked)


@cache
def _compiled(function: Any) -> Callable[..., Any]:
    """With its types fixed, it takes a view as bytes, many times faster than as a numpy record."""
    others = [types.int64] * (function.__code__.co_argcount - 1)
    is_helper = bool(vars(function))  # the rest make lists, which a kernel has no memory for
    compiled: Callable[..., Any] = (kernel if is_helper else njit)(function).compile(
        (UserView.numba_type(), *others)
    )
    return compiled


def _view(function: str, view: object) -> NDArray[np.uint8]:
    if isinstance(view, PythonView):
        return view.raw
    if isinstance(view, np.void) and "observed" in (view.dtype.names or ()):  # inside `objmode`
        return np.frombuffer(bytearray(view.tobytes()), np.uint8)
    raise InputError(
        f"kit.{function} takes the view that a decision function is given, and so works only "
        f"inside one; it was given {type(view).__name__}"
    )


def _card(function: str, card: Any) -> int:
    if not (_is_whole(card) and card in _CARDS):
        raise InputError(f'kit.{function} takes a card, such as kit.card("7D"), not {card!r}')
    return int(card)


def _seat(function: str, seat: Any) -> int:
    if not (_is_whole(seat) and 1 <= seat <= MAX_PLAYERS):
        raise InputError(f"kit.{function} takes a seat, counted from 1, not {seat!r}")
    return int(seat)


def _is_whole(value: object) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


_READERS = {"view": _view, "card": _card, "without": _card, "seat": _seat}
