"""Users' decisions, compiled or not, gathered behind the one function that the deal loop calls."""

import ctypes
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numba import njit, objmode, types
from numba.extending import intrinsic

from dragulji.sim.base.actions import IllegalMoveError
from dragulji.sim.base.cards import ALL_CARDS, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.machine.jit import callback
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.observation.user_view import DECISIONS, UserView
from dragulji.sim.play.choosing import INHERIT, WHICH_DISCARD, Consultation, Hook
from dragulji.sim.play.seated_policy import SeatedPolicy, UsersFunction

HOOK_SIGNATURE = types.int64(UserView.numba_type())
_ViewBytes = ctypes.c_uint8 * dtype_of(UserView).itemsize

_interpreted: WeakValueDictionary[int, UsersFunction] = WeakValueDictionary()


class PolicyError(InputError):
    """A user's policy failed or made an illegal move."""


class DecisionError(Exception):
    """What a function did wrong, in words that follow its name."""


@callback
def _no_user(view: UserView) -> int:
    return INHERIT


def hook_for(policies: Sequence[SeatedPolicy]) -> Hook:
    """The same functions give the same hook, whichever policies and seats they are in."""
    compiled: dict[int, Hook] = {}
    hook: Hook = _no_user
    for policy in policies:
        for function in policy.functions.values():
            if code := function.compiled(policy.name):
                compiled[id(function)] = code
            else:
                _interpreted[id(function)], hook = function, _into_python()
    for number in sorted(compiled):
        hook = _chained(number, compiled[number], hook)
    return hook


@lru_cache(maxsize=256)
def _chained(number: int, function: Hook, rest: Hook) -> Hook:
    def hook(view: UserView) -> int:
        return int(function(view)) if view.call.function == number else rest(view)

    compiled: Hook = njit(HOOK_SIGNATURE, nogil=True)(hook)
    return compiled


@cache
def _into_python() -> Hook:
    def hook(view: UserView) -> int:
        # Only whole numbers cross over: numba may crash if Ctrl-C comes as it converts a record.
        number, address = view.call.function, _address_of(view)
        with objmode(answer="int64"):
            answer = _interpret(number, address)
        return answer

    compiled: Hook = njit(HOOK_SIGNATURE)(hook)
    return compiled


def _interpret(number: int, address: int) -> int:
    return _interpreted[number].interpret(np.array(_ViewBytes.from_address(address)))


def _typed_address(_: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], context.get_value_type(types.intp))

    return types.intp(record), generate


_address_of = intrinsic(_typed_address)


def explain_failure(
    error: Exception, policies: Sequence[SeatedPolicy], desk: Consultation, deal: int
) -> PolicyError:
    cause: BaseException | None = error
    while isinstance(cause, SystemError):  # Ctrl-C, if it came as numba was calling Python
        cause = cause.__cause__
    if isinstance(cause, KeyboardInterrupt):
        raise cause from None
    view: Any = desk.user_view
    answer = int(desk.answer)
    if isinstance(error, DecisionError):
        what = str(error)
    elif not isinstance(error, IllegalMoveError):
        what = f"raised {type(error).__name__}: {error}".removesuffix(": ")
    elif desk.decision != WHICH_DISCARD:
        what = f"returned {answer}, which is neither True nor False"
    elif answer not in ALL_CARDS:
        what = f"returned {answer}, which is not a card"
    elif view.observed.barred >> answer & 1:
        what = f"threw back {card_name(answer)}, which it took from the pile"
    else:
        what = f"discarded {card_name(answer)}, which it does not hold"
    return PolicyError(
        f"policy {policies[desk.asking].name}, deal {deal}, seat {view.observed.seat + 1}, "
        f"round {view.observed['round']}: {DECISIONS[desk.decision]}(view) {what}"
    )
