"""What policies would do at a stepped table."""

from functools import lru_cache
from os import PathLike
from typing import Any

from dragulji.analysis.policies.opponents import Policies, read_opponents
from dragulji.analysis.policies.policy import Policy, PolicyLike, policy_from_spec
from dragulji.analysis.policies.spec import PolicySpec
from dragulji.analysis.rivals.seating import adapted
from dragulji.sim.base.actions import PILE
from dragulji.sim.base.rules import Rules
from dragulji.sim.evaluation.adviser import NO_PLAN, Adviser, Plan


class Choices:
    """For one deal. A copy of it, like a copy of its table, starts with no plans."""

    def __init__(self, players: int, rules: Rules, deal: int) -> None:
        self._table = players, rules
        self._deal = deal
        self._named: dict[object, Policy] = {}  # so that a file is read once a deal
        self._planned: tuple[Adviser, int, Plan] | None = None  # with the turn that it is for

    def move(
        self, policy: PolicyLike, view: Any, before_pile: Any, opponents: Policies | None = None
    ) -> tuple[int, int]:
        """`before_pile` is the view before this turn's draw, if that was from the pile."""
        adviser, plan = self._adviser(policy, opponents), NO_PLAN
        turns = int(view["history"]["length"][0])
        if before_pile is not None:
            # A bot settles on its discard while it weighs the pile, and then keeps to it.
            if self._planned and self._planned[:2] == (adviser, turns):
                plan = self._planned[2]
            else:
                plan = adviser.move(before_pile, self._deal, stays=True)[2]
        action, card, plan = adviser.move(view, self._deal, plan)
        if action == PILE:
            self._planned = adviser, turns + 1, plan
        return action, card

    def _adviser(self, given: PolicyLike, opponents: Policies | None) -> Adviser:
        policy, rivals = self._read(given), None
        if isinstance(opponents, list | tuple) and len(opponents) > 1:
            rivals = read_opponents([*map(self._read, opponents)])
        elif opponents is not None:
            rivals = read_opponents(opponents)
        others = rivals.at(self._table[0]) if rivals else [policy] * (self._table[0] - 1)
        return _adviser(
            policy.spec, policy.name, tuple(each.spec for each in others), self._table[1]
        )

    def _read(self, given: PolicyLike) -> Policy:
        if not isinstance(given, str | PathLike):
            return Policy(given)
        if given not in self._named:
            self._named[given] = Policy(given)
        return self._named[given]

    def __reduce__(self) -> tuple[Any, ...]:
        return Choices, (*self._table, self._deal)


@lru_cache(maxsize=64)
def _adviser(spec: PolicySpec, name: str, rivals: tuple[PolicySpec, ...], rules: Rules) -> Adviser:
    others = [policy_from_spec(each, "rival") for each in rivals]
    return Adviser(
        adapted(policy_from_spec(spec, name), others, rules).seated(len(rivals) + 1, rules)
    )
