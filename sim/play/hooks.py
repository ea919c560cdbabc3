"""Users' decisions, compiled or not, gathered behind the one function that the deal loop calls."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from weakref import WeakValueDictionary

from numba import njit, objmode, types

from dragulji.sim.base.actions import IllegalMoveError
from dragulji.sim.base.cards import ALL_CARDS, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.machine.jit import callback
from dragulji.sim.machine.records import type_of
from dragulji.sim.play.choosing import INHERIT, WHICH_DISCARD, Desk, Hook
from dragulji.sim.play.seated_policy import SeatedPolicy, UsersFunction
from dragulji.sim.seen.user_view import DECISIONS, UserView

HOOK_SIGNATURE = types.int64(type_of(UserView))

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
        return int(function(view)) if view._call.function == number else rest(view)

    compiled: Hook = njit(HOOK_SIGNATURE, nogil=True)(hook)
    return compiled


@cache
def _into_python() -> Hook:
    def hook(view: UserView) -> int:
        number = view._call.function
        with objmode(answer="int64"):
            answer = _interpret(number, view)
        return answer

    compiled: Hook = njit(HOOK_SIGNATURE)(hook)
    return compiled


def _interpret(number: int, view: Any) -> int:
    return _interpreted[number].interpret(view)


def explain_failure(
    error: Exception, policies: Sequence[SeatedPolicy], desk: Desk, deal: int
) -> PolicyError:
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
    elif view._view.barred >> answer & 1:
        what = f"threw back {card_name(answer)}, which it took from the pile"
    else:
        what = f"discarded {card_name(answer)}, which it does not hold"
    return PolicyError(
        f"policy {policies[desk.asking].name}, deal {deal}, seat {view._view.seat + 1}, "
        f"round {view._view['round']}: {DECISIONS[desk.decision]}(view) {what}"
    )
