"""A policy in the form that a job carries: plain, picklable data, and its kernel record."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.play import policy
from dragulji.sim.seen.conditions import parse_condition

# "never", "always", a condition, or a keep model's weights as [ahead, behind, term].
FoldChoice = str | NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class SeatedPolicy:
    name: str
    style: str
    settings: Mapping[str, float] = field(default_factory=dict)
    passing: FoldChoice = "never"
    dropping: FoldChoice = "never"
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # njit, by decision


def fill_policy(strategy: policy.PolicyRecord, number: int, player: SeatedPolicy) -> None:
    strategy.number, strategy.style = number, policy.PLAY_STYLES.index(player.style)
    for name, value in player.settings.items():
        setattr(strategy.weights, name, value)
    _fill_fold_rule(strategy.passing, player.passing)
    _fill_fold_rule(strategy.dropping, player.dropping)
    strategy.overridden = sum(1 << policy.DECISIONS.index(name) for name in player.functions)


def _fill_fold_rule(rule: policy.FoldRule, choice: FoldChoice) -> None:
    if not isinstance(choice, str):
        rule.kind = policy.BY_MODEL
        rule.weights[...] = choice
    elif choice in ("never", "always"):
        rule.kind = policy.NEVER_FOLDS if choice == "never" else policy.ALWAYS_FOLDS
    else:
        steps = parse_condition(choice)
        rule.kind, rule.condition.length = policy.BY_CONDITION, len(steps)
        rule.condition.steps[: len(steps)] = steps
