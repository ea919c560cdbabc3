"""The values of `pass=` and `drop=`, and their form in a policy file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.text.counts import check_players
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.keep_model import TERM_COUNT, TERM_NAMES
from dragulji.sim.observation.conditions import parse_condition

FOLDS = ("pass", "drop")
ADAPTIVE = "adaptive"  # it becomes a keep model when the policy is seated at a table
SHIPPED = (ADAPTIVE, "solved", "card")
MODEL_SHAPE = (MAX_PLAYERS, MAX_PLAYERS, TERM_COUNT)
MODEL_DIGITS = 3


@dataclass(frozen=True, eq=False)
class KeepModel:
    """Fitted keep-minus-fold values for one table size, and the rules they were fitted under."""

    weights: NDArray[np.float64]  # [rivals ahead, rivals behind, term]
    rules: Rules
    opponents: str = ""  # the table that it replies to, in words; empty for its own kind


# A word or a condition, or one rule for each table size.
FoldRule = str | Mapping[int, str | KeepModel]


def situations(players: int) -> list[tuple[int, int]]:
    """Every (rivals ahead, rivals behind) that a player can meet."""
    pairs = [(ahead, behind) for ahead in range(players) for behind in range(players - ahead)]
    return pairs[1:]


def share_in(rule: FoldRule) -> float | None:
    """Return the share of the hands that a rule such as `20%` folds."""
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*%\s*", rule) if isinstance(rule, str) else None
    if match and float(match[1]) > 100:
        raise InputError(f"a share of the hands is at most 100%, not {rule}")
    return float(match[1]) / 100 if match else None


def read_fold_rule(decision: str, value: object) -> FoldRule:
    if isinstance(value, Mapping):
        rules: dict[int, str | KeepModel] = {}
        for size, rule in value.items():
            players = check_players(int(size) if str(size).isdigit() else size)
            if isinstance(rule, Mapping):
                rule = _read_model(rule, players)
            rules[players] = rule if isinstance(rule, KeepModel) else _read_text(decision, rule)
        return rules
    return _read_text(decision, value)


def write_fold_rule(rule: FoldRule) -> Any:
    if isinstance(rule, str):
        return rule
    return {
        str(players): each if isinstance(each, str) else _write_model(each, players)
        for players, each in rule.items()
    }


def show_fold_rule(rule: FoldRule) -> str:
    if isinstance(rule, str):
        return rule
    tables = {each.opponents if isinstance(each, KeepModel) else "" for each in rule.values()}
    against = f" against {min(tables)}" if len(tables) == 1 and all(tables) else ""
    return f"fitted for {', '.join(map(str, rule))} players{against}"


def _read_text(decision: str, value: object) -> str:
    if isinstance(value, bool):
        return "always" if value else "never"
    if not isinstance(value, str):
        raise InputError(
            f"{decision} must be never, always, adaptive, solved, card, 20% or a condition"
        )
    if value.strip().lower() in ("never", "always", *SHIPPED):
        return value.strip().lower()
    if share_in(value) is None:
        parse_condition(value)
    return value.strip()


def _write_model(model: KeepModel, players: int) -> dict[str, Any]:
    weights = {
        f"{ahead}_ahead_{behind}_behind": " ".join(
            f"{weight:.{MODEL_DIGITS}f}" for weight in model.weights[ahead, behind]
        )
        for ahead, behind in situations(players)
    }
    table = {"terms": " ".join(TERM_NAMES), "weights": weights, "rules": model.rules.to_dict()}
    return table | ({"opponents": model.opponents} if model.opponents else {})


def _read_model(table: Mapping[str, Any], players: int) -> KeepModel:
    weights = np.zeros(MODEL_SHAPE)
    try:
        names = table["terms"].split()
        for name in names:
            if name not in TERM_NAMES:
                raise unknown_name("model term", name, TERM_NAMES)
        columns = [TERM_NAMES.index(name) for name in names]
        for ahead, behind in situations(players):
            row = table["weights"][f"{ahead}_ahead_{behind}_behind"].split()
            for column, weight in zip(columns, row, strict=True):
                weights[ahead, behind, column] = float(weight)
        if not np.isfinite(weights).all():
            raise ValueError("a weight is not a number")
        return KeepModel(weights, Rules(**table["rules"]), str(table.get("opponents", "")))
    except KeyError as error:
        raise InputError(f"the fitted model for {players} players lacks {error}") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"the fitted model for {players} players is damaged: {error}") from None
