"""What happens when a function of `dragulji.kit` is called from Python, outside any decision."""

import inspect
from functools import wraps
from numbers import Integral
from typing import Any, cast

import numpy as np
from numba.extending import overload

from dragulji.sim.base.cards import ALL_CARDS, NO_CARD
from dragulji.sim.base.errors import InputError
from dragulji.sim.machine.jit import Function


def checked_in_python(function: Function) -> Function:
    """Refuse a wrong view or card. Compiled code calls the function itself."""
    signature = inspect.signature(function)

    @wraps(function)  # which carries over how a `helper` is compiled
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for name, value in signature.bind(*arguments, **keywords).arguments.items():
            (_check_view if name == "view" else _check_card)(function.__name__, value)
        return function(*arguments, **keywords)

    if not vars(function):
        overload(checked, strict=False)(lambda *_, **__: function)
    return cast(Function, checked)


def _check_view(function: str, view: object) -> None:
    if not (isinstance(view, np.void) and "_view" in (view.dtype.names or ())):
        raise InputError(
            f"kit.{function} takes the view that a decision function is given, and so works only "
            f"inside one; it was given {type(view).__name__}"
        )


def _check_card(function: str, card: object) -> None:
    if isinstance(card, bool) or not (isinstance(card, Integral) and card in (*ALL_CARDS, NO_CARD)):
        raise InputError(f'kit.{function} takes a card, such as kit.card("7D"), not {card!r}')
