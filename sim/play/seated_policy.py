"""A policy in the form that a job carries: plain, picklable data, and its kernel record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.bots import decisions
from dragulji.sim.bots.learnt_play import chasing_bonus
from dragulji.sim.bots.settings import BONUS_SETTINGS
from dragulji.sim.machine.jit import ready
from dragulji.sim.network.layers import Layers, fill_network
from dragulji.sim.observation.conditions import parse_condition
from dragulji.sim.observation.user_view import DECISIONS
from dragulji.sim.play.choosing import Hook, ask_base

# "never", "always", a condition, or a keep model's weights as [ahead, behind, term].
FoldChoice = str | NDArray[np.float64]


class UsersFunction(Protocol):
    asks: int  # how much it needs to be told of the base policy's view

    def compiled(self, policy: str) -> Hook | None:
        """None if it must be interpreted. The policy's name is for an error."""

    def interpret(self, view: NDArray[np.uint8]) -> int:
        """Its answer, given a copy of the bytes of a `UserView`."""

    def arguments(self, values: Mapping[str, float]) -> tuple[float, ...]:
        """Those of the policy's parameters that it takes."""


@dataclass(frozen=True, eq=False)
class SeatedPolicy:
    name: str
    style: str
    settings: Mapping[str, float] = field(default_factory=dict)
    passing: FoldChoice = "never"
    dropping: FoldChoice = "never"
    functions: Mapping[str, UsersFunction] = field(default_factory=dict)  # by decision
    network: Layers | None = None  # for the learnt style
    parameters: Mapping[str, float] = field(default_factory=dict)  # of the functions
    chasing: Mapping[str, float] = field(default_factory=dict)  # by meld, for the learnt style


def fill_policy(record: decisions.PolicyRecord, number: int, policy: SeatedPolicy) -> None:
    record.number, record.style = number, decisions.PLAY_STYLES.index(policy.style)
    ready(*decisions.STYLE_KERNELS.get(policy.style, ()))
    for name, value in policy.settings.items():
        setattr(record.habits if record.style == decisions.THUMB else record.weights, name, value)
    if policy.network:
        fill_network(record.learnt.network, policy.network)
    if any(weight != 1 for weight in policy.chasing.values()):
        _fill_chasing(record, policy)
    _fill_fold_rule(record.passing, policy.passing)
    _fill_fold_rule(record.dropping, policy.dropping)
    record.overridden = sum(1 << DECISIONS.index(name) for name in policy.functions)
    for name, function in policy.functions.items():
        call, arguments = record.calls[DECISIONS.index(name)], function.arguments(policy.parameters)
        call["asks"] = function.asks
        if function.asks:
            ready(ask_base)
        call["function"], call["arguments"][: len(arguments)] = id(function), arguments


def _fill_fold_rule(rule: decisions.FoldRuleRecord, choice: FoldChoice) -> None:
    if not isinstance(choice, str):
        rule.kind = decisions.BY_MODEL
        rule.weights[...] = choice
    elif choice in ("never", "always"):
        rule.kind = decisions.NEVER_FOLDS if choice == "never" else decisions.ALWAYS_FOLDS
    else:
        steps = parse_condition(choice)
        rule.kind, rule.condition.length = decisions.BY_CONDITION, len(steps)
        rule.condition.steps[: len(steps)] = steps


def _fill_chasing(record: decisions.PolicyRecord, policy: SeatedPolicy) -> None:
    """Scale each meld's worth in the first cut, and add the rest to the network's rating."""
    ready(chasing_bonus)
    record.learnt.chases = True
    for name, value in {**policy.settings, "opening": 0}.items():
        setattr(record.learnt.chasing, name, value)
    for meld in BONUS_SETTINGS:
        weight = policy.chasing.get(meld, 1)
        setattr(record.learnt.chasing, meld, weight - 1)
        setattr(record.weights, meld, policy.settings[meld] * weight)
