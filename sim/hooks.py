"""Users' compiled decisions, gathered behind the one function that the deal loop calls."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from numba import njit, types
from numba.core.errors import NumbaError

from dragulji.sim.cards import ALL_CARDS, card_name
from dragulji.sim.errors import InputError
from dragulji.sim.jit import callback
from dragulji.sim.player import Player
from dragulji.sim.policy import DECISIONS, INHERIT, WHICH_DISCARD, Hook, IllegalMoveError
from dragulji.sim.records import type_of
from dragulji.sim.state import UserView, Workspace

HOOK_SIGNATURE = types.int64(types.int64, types.int64, type_of(UserView))


class PolicyError(InputError):
    """A user's policy failed or made an illegal move."""


@callback
def _no_user(strategy: int, decision: int, view: UserView) -> int:
    return INHERIT


def hook_for(players: Sequence[Player]) -> Hook:
    hook: Hook = _no_user
    for number, player in enumerate(players):
        for name, function in player.functions.items():
            _check_compiles(player.name, name, function)
            hook = _chained(number, DECISIONS.index(name), function, hook)
    return hook


def _check_compiles(policy: str, name: str, function: Any) -> None:
    try:
        if not function.signatures:
            function.compile((type_of(UserView),))
    except (NumbaError, TypeError) as error:
        # The first lines say what is wrong and where; the rest is numba's own call stack.
        cause = str(error).split("\nDuring:")[0].replace(str(type_of(UserView)), "view")
        raise PolicyError(
            f"policy {policy}: {name}(view) does not compile: {cause[:900]}"
        ) from None
    returned = function.nopython_signatures[0].return_type
    wanted = (types.Integer,) if name == "discard" else (types.Integer, types.Boolean)
    if not isinstance(returned, wanted):
        answer = "a card" if name == "discard" else "True or False"
        raise PolicyError(
            f"policy {policy}: {name}(view) must always return {answer}, or INHERIT, not {returned}"
        )


@lru_cache(maxsize=256)
def _chained(number: int, decision: int, function: Callable[[UserView], int], rest: Hook) -> Hook:
    def hook(asked_number: int, asked_decision: int, view: UserView) -> int:
        if asked_number == number and asked_decision == decision:
            return int(function(view))
        return rest(asked_number, asked_decision, view)

    compiled: Hook = njit(HOOK_SIGNATURE, nogil=True)(hook)
    return compiled


def explain_failure(error: Exception, players: Sequence[Player], work: Workspace) -> PolicyError:
    view: Any = work.sight
    answer = int(work.answer)
    if not isinstance(error, IllegalMoveError):
        what = f"raised {type(error).__name__}: {error}"
    elif work.decision != WHICH_DISCARD:
        what = f"returned {answer}, which is neither True nor False"
    elif answer not in ALL_CARDS:
        what = f"returned {answer}, which is not a card"
    elif view.barred >> answer & 1:
        what = f"threw back {card_name(answer)}, which it took from the pile"
    else:
        what = f"discarded {card_name(answer)}, which it does not hold"
    return PolicyError(
        f"policy {players[work.asking].name}, deal {work.deal}, seat {view.seat + 1}, "
        f"round {view['round']}: {DECISIONS[work.decision]}(view) {what}"
    )
