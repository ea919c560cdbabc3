"""Users' compiled decisions, gathered behind the one function that the deal loop calls."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from numba import njit, types

from dragulji.sim.base.actions import IllegalMoveError
from dragulji.sim.base.cards import ALL_CARDS, card_name
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.machine.jit import callback
from dragulji.sim.machine.records import dtype_of, type_of
from dragulji.sim.machine.streams import derive
from dragulji.sim.play.choosing import DECISIONS, INHERIT, WHICH_DISCARD, Desk, Hook
from dragulji.sim.play.seated_policy import SeatedPolicy
from dragulji.sim.seen.user_view import UserView

HOOK_SIGNATURE = types.int64(types.int64, types.int64, type_of(UserView))


class PolicyError(InputError):
    """A user's policy failed or made an illegal move."""


@callback
def _no_user(policy: int, decision: int, view: UserView) -> int:
    return INHERIT


def hook_for(policies: Sequence[SeatedPolicy]) -> Hook:
    hook: Hook = _no_user
    for number, policy in enumerate(policies):
        for name, function in policy.functions.items():
            _check_compiles(policy.name, name, function)
            hook = _chained(number, DECISIONS.index(name), function, hook)
    return hook


def _check_compiles(policy: str, name: str, function: Any) -> None:
    arguments = (type_of(UserView),)
    try:
        if arguments not in function.overloads:
            function.compile(arguments)
    except Exception as error:  # numba lets some failures through in their own classes
        raise PolicyError(
            f"policy {policy}: {name}(view) does not compile: {_compile_failure(error)}"
        ) from None
    returned = function.overloads[arguments].signature.return_type
    wanted = (types.Integer,) if name == "discard" else (types.Integer, types.Boolean)
    if not isinstance(returned, wanted):
        answer = "a card" if name == "discard" else "True or False"
        found = "None" if isinstance(returned, types.Optional | types.NoneType) else returned
        raise PolicyError(
            f"policy {policy}: {name}(view) must always return {answer}, or INHERIT, not {found}"
        )


def _compile_failure(error: Exception) -> str:
    """What is wrong and where, without numba's colours, passes and type names."""
    if isinstance(error, KeyError):
        fields = (name for name in dtype_of(UserView).names or () if not name.startswith("_"))
        return str(unknown_name("field of the view", error.args[0], fields))
    view = type_of(UserView)
    text = str(error).replace(repr(view), "view").replace(str(view), "view")
    text = re.sub(r"\x1b\[[0-9;]*m|Failed in nopython mode pipeline.*", "", text)
    lines = [line.strip() for line in text.splitlines() if line.strip()] or [repr(error)]
    cause = " ".join(lines[:2]) if lines[0].endswith(":") else lines[0]
    if "Cannot determine Numba type of <class 'function'>" in cause:
        cause = f"{cause.partition(':')[0]}; put @numba.njit on the functions that it calls"
    place = re.search(r'File "(.*?)", line (\d+)', text)
    return cause[:400] + (f" ({PurePath(place[1]).name}, line {place[2]})" if place else "")


@lru_cache(maxsize=256)
def _chained(number: int, decision: int, function: Callable[[UserView], int], rest: Hook) -> Hook:
    def hook(asked_number: int, asked_decision: int, view: UserView) -> int:
        if asked_number == number and asked_decision == decision:
            # Each decision of a turn gets its own stream, apart from the built-in policies'.
            view._view.random_key = derive(view._view.random_key, -2 - decision)
            return int(function(view))
        return rest(asked_number, asked_decision, view)

    compiled: Hook = njit(HOOK_SIGNATURE, nogil=True)(hook)
    return compiled


def explain_failure(
    error: Exception, policies: Sequence[SeatedPolicy], desk: Desk, deal: int
) -> PolicyError:
    view: Any = desk.user_view
    answer = int(desk.answer)
    if not isinstance(error, IllegalMoveError):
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
