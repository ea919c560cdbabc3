"""A policy that is asked for one move at a time, and answers as it does in the deal loop."""

import threading
from typing import Any

import numpy as np
from numba import typeof, types

from dragulji.sim.base.actions import (
    DISCARD,
    DROP,
    DROP_ROUND,
    NOBODY,
    PASS,
    PASS_ROUND,
    IllegalMoveError,
)
from dragulji.sim.base.cards import LANE, NO_CARD
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.machine.jit import inline, kernel
from dragulji.sim.machine.records import Array, dtype_of, new_array
from dragulji.sim.observation.move import EncodedMove, plain_move
from dragulji.sim.observation.view import View, discardable
from dragulji.sim.play.choosing import (
    Consultation,
    Hook,
    chooses_to_fold,
    chosen_discard,
    chosen_draw,
)
from dragulji.sim.play.hooks import HOOK_SIGNATURE, explain_failure, hook_for
from dragulji.sim.play.seated_policy import SeatedPolicy, fill_policy

# The discard that a bot had in mind when it chose the pile: whether any, the card, the distance.
Plan = tuple[int, int, int]
NO_PLAN = (0, NO_CARD, 0)

_compiling = threading.Lock()


class Adviser:
    """Views are arrays of one `View`. Any number of threads may ask at once."""

    def __init__(self, policy: SeatedPolicy) -> None:
        self._policy = policy
        records = new_array(PolicyRecord, 1)
        fill_policy(records[0], 0, policy)
        self._records = records.view(np.ndarray)
        with _compiling:
            self._hook = hook_for([policy])

    def move(
        self, view: Any, deal: int, plan: Plan = NO_PLAN, *, stays: bool = False
    ) -> tuple[int, int, Plan]:
        """The action, its card, and the plan to give back after the draw. `stays` bars leaving."""
        desk = np.zeros(1, dtype_of(Consultation))
        arguments = self._records, view, desk, stays, *plan
        with _compiling:
            if not _asked.signatures:  # type: ignore[attr-defined]
                signature = (*map(typeof, arguments), types.FunctionType(HOOK_SIGNATURE))
                _asked.compile(signature)  # type: ignore[attr-defined]
                _asked.disable_compile()  # type: ignore[attr-defined]
        try:
            return _asked(*arguments, self._hook)
        except Exception as error:
            failed: Any = desk.view(np.recarray)[0]
            if failed.asking == NOBODY:
                raise
            raise explain_failure(error, [self._policy], failed, deal) from None


@inline
def _chosen(
    policy: PolicyRecord, view: View, desk: Consultation, stays: bool, hook: Hook
) -> EncodedMove:
    if view.drawn != NO_CARD:
        return chosen_discard(policy, view, desk, hook)
    may_leave = not stays and view.round in (PASS_ROUND, DROP_ROUND)
    if may_leave and chooses_to_fold(policy, view, desk, hook):
        return plain_move(PASS if view.round == PASS_ROUND else DROP)
    return chosen_draw(policy, view, desk, hook)


@kernel
def _asked(
    policies: Array,
    views: Array,
    desks: Array,
    stays: bool,
    ready: int,
    card: int,
    distance: int,
    hook: Hook,
) -> tuple[int, int, Plan]:
    view, desk = views[0], desks[0]
    planned, desk.asking = desk.scratch.planned, NOBODY
    planned.ready, planned.card, planned.distance = ready, card, distance
    move = _chosen(policies[0], view, desk, stays, hook)
    if move.action == DISCARD and not (
        0 <= move.card < 4 * LANE and discardable(view) >> move.card & 1
    ):
        raise IllegalMoveError
    return move.action, move.card, (planned.ready, planned.card, planned.distance)
