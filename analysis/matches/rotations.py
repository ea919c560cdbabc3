"""One challenger against a table of another policy, with as much luck taken out as is fair.

Each deal is played once with the challenger in each seat, and that group is one sample. A table of
the other policy alone would sum to zero over the group, so it is a paired baseline that need not be
played. What luck is left is regressed away on *controls*, whose means are known exactly.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.hands.exact_odds import holding_odds_for_any_open
from dragulji.analysis.stats.intervals import Estimate, grouped_rate, mean_from_sums, t_quantile
from dragulji.analysis.text.counts import MAX_DEALS, check_players, check_seed, parse_count
from dragulji.sim.base.cards import COPIES, HAND_SIZE, JOKERS, PACK_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.state import DROPPED, LUCK_SCALE, PASSED
from dragulji.sim.play.job import CHIP_FIELDS, CHIP_SOURCES, LUCK_FIELDS, Branch, Fields, Job
from dragulji.sim.play.seated_policy import SeatedPolicy

DEFAULT_GAMES = 40_000
SMALLEST_ERROR = 0.001
RATES = ("win_rate", "pass_rate", "drop_rate", "void_rate")

_DEALT = ("opening_gap", "gem_pair", "gems", "wilds")
_FIELDS = (*CHIP_FIELDS, "won", "status", "void", *_DEALT, *LUCK_FIELDS)
# A group's columns, each summed over its games. The controls follow them.
_COLUMNS = ("one", "chips_squared", *CHIP_FIELDS, *RATES)
_CONTROLS = slice(len(_COLUMNS), None)

_FOLDS = 10
_LEAST_TO_FIT = 100  # with fewer groups, noise in the coefficients costs more than they save
_RIDGE = 1.0  # in cards squared; keeps a control that seldom varies from getting a wild coefficient
_FIRST_LOOK = 1000  # groups, so that the width that stops a run is itself well measured
_GAMES_PER_CHUNK = 2000


@dataclass(frozen=True)
class MatchPlan:
    """How much to play."""

    players: int
    seed: int
    groups: int  # with `error`, the most
    error: float | None = None


@dataclass(frozen=True)
class Edge:
    """The challenger's chips a game."""

    games: int
    void_games: int
    chips: Estimate
    sources: dict[str, Estimate]
    rates: dict[str, Estimate]
    variance_ratio: float  # infinite where the groups do not vary, as between equal policies

    def columns(self) -> dict[str, float]:
        row = {**self.chips.columns("edge"), "deals": self.games, "void_deals": self.void_games}
        row["variance_ratio"] = self.variance_ratio
        for name, estimate in self.rates.items():
            row |= estimate.columns(name)
        return row

    def to_dict(self) -> dict[str, Any]:
        return {
            "deals": self.games,
            "void_deals": self.void_games,
            **self.chips.entries("edge"),
            "variance_ratio": self.variance_ratio,
            "sources": [
                {"source": name, **each.entries("edge")} for name, each in self.sources.items()
            ],
            **{k: v for name in RATES for k, v in self.rates[name].entries(name).items()},
        }


def checked_plan(
    players: int, deals: int | str | None, error: float | None, seed: int
) -> MatchPlan:
    """`deals` counts games, and is rounded up to whole groups: two at least, for an interval."""
    players = check_players(players)
    if error is not None and (
        isinstance(error, bool)
        or not isinstance(error, Real)
        or not SMALLEST_ERROR <= error < math.inf
    ):
        raise InputError(f"error must be at least {SMALLEST_ERROR} chips, not {error!r}")
    if deals is None:
        deals = DEFAULT_GAMES if error is None else MAX_DEALS
    groups = max(2, -(-parse_count("deals", deals) // players))
    return MatchPlan(players, check_seed(seed), groups, error)


def rotation_job(
    challenger: SeatedPolicy, others: SeatedPolicy, rules: Rules, plan: MatchPlan
) -> Job:
    seats = range(plan.players)
    branches = tuple(Branch(tuple(int(seat != mine) for seat in seats)) for mine in seats)
    return Job(rules, (challenger, others), branches, plan.seed, _FIELDS)


def measure_edge(
    workers: Workers, challenger: SeatedPolicy, others: SeatedPolicy, rules: Rules, plan: MatchPlan
) -> Edge:
    """With an error to reach, the rule that stops looks at the interval's width alone.

    That is Chow and Robbins's fixed-width rule: never seeing the edge, it cannot stop on a streak.
    """
    job = rotation_job(challenger, others, rules, plan)
    label, chunk = f"{challenger.name} against {others.name}", _GAMES_PER_CHUNK // plan.players
    played, products = 0, 0
    wanted = plan.groups if plan.error is None else min(plan.groups, _FIRST_LOOK)
    while True:
        products += workers.total(job, range(played, wanted), products_by_fold, label, chunk)
        played, edge = wanted, edge_from_products(products, plan.players, rules)
        if plan.error is None or edge.chips.margin <= plan.error or played == plan.groups:
            return edge
        needed = 1.02 * played * (edge.chips.margin / plan.error) ** 2
        wanted = min(plan.groups, 4 * played, math.ceil(needed))


def group_rows(fields: Fields) -> NDArray[np.int64]:
    """A row for each group: `_COLUMNS`, the controls of the dealt hands, and those of the draws."""
    own = {name: np.einsum("gss->gs", values).astype(np.int64) for name, values in fields.items()}
    summed = [
        own["chips"] ** 2,
        *(own[name] for name in CHIP_FIELDS),
        own["won"],
        own["status"] == PASSED,
        own["status"] == DROPPED,
        own["void"],
        own["opening_gap"] == 0,
        *(own[name] for name in _DEALT[1:]),
        *(own[name] for name in LUCK_FIELDS),
        *(fields[name].sum(axis=2, dtype=np.int64) - own[name] for name in LUCK_FIELDS),
    ]
    ones = np.ones(len(own["chips"]), np.int64)
    return np.column_stack([ones, *(values.sum(axis=1) for values in summed)])


def products_by_fold(fields: Fields, chunk: range) -> Any:
    """Sums of products of the columns. Python's integers add up exactly, however they are split."""
    rows, folds = group_rows(fields), np.array(chunk) % _FOLDS
    parts = (rows[folds == fold] for fold in range(_FOLDS))
    return np.stack([part.T @ part for part in parts]).astype(object)


@lru_cache(maxsize=16)
def dealt_means(rules: Rules) -> tuple[float, ...]:
    """Of one hand: holding the opening, holding a gem pair, its gems, and its wilds."""
    odds = holding_odds_for_any_open(HAND_SIZE, rules)
    share, gems = HAND_SIZE / (PACK_SIZE - 1), 2 * COPIES
    opening, gem_pair = float(odds["opening"][-1]), float(odds["gem_pair"][-1])
    return opening, gem_pair, share * gems, share * (gems + JOKERS)


def edge_from_products(products: Any, players: int, rules: Rules) -> Edge:
    folds = products.astype(float)
    whole = folds.sum(axis=0)
    groups = int(whole[0, 0])
    games = groups * players
    totals = dict(zip(_COLUMNS, whole[0], strict=False))
    means = np.zeros(len(whole) - len(_COLUMNS))
    means[: len(_DEALT)] = players * np.array(dealt_means(rules))

    chips, *sources = (_controlled_mean(folds, name, means, players) for name in CHIP_FIELDS)
    plain_variance = (totals["chips_squared"] / games - (totals["chips"] / games) ** 2) / games
    variance = (chips.margin / t_quantile(groups - 1)) ** 2
    return Edge(
        games=games,
        void_games=int(totals["void_rate"]),
        chips=chips,
        sources=dict(zip(CHIP_SOURCES, sources, strict=True)),
        rates={name: _grouped_rate(whole, name, players) for name in RATES},
        variance_ratio=float(plain_variance / variance) if variance else math.inf,
    )


def _controlled_mean(folds: Any, name: str, means: Any, players: int) -> Estimate:
    """Each fold is corrected with coefficients fitted on the other folds, so there is no bias."""
    column, whole = _COLUMNS.index(name), folds.sum(axis=0)
    total = squares = 0.0
    for fold in folds:
        slopes = _fitted_slopes(whole - fold, column)
        weights = np.zeros(len(whole))
        weights[0], weights[column], weights[_CONTROLS] = slopes @ means, 1, -slopes
        weights /= players
        total += float(fold[0] @ weights)
        squares += float(weights @ fold @ weights)
    return mean_from_sums(int(whole[0, 0]), total, squares)


def _fitted_slopes(products: Any, column: int) -> Any:
    count = products[0, 0]
    if count < _LEAST_TO_FIT:
        return np.zeros_like(products[0, _CONTROLS])
    centred = products - np.outer(products[0], products[0]) / count
    units = np.array([1] * len(_DEALT) + [LUCK_SCALE] * 2 * len(LUCK_FIELDS), float)
    spread = centred[_CONTROLS, _CONTROLS] / np.outer(units, units) + _RIDGE * np.eye(len(units))
    return np.linalg.solve(spread, centred[_CONTROLS, column] / units) / units


def _grouped_rate(whole: Any, name: str, players: int) -> Estimate:
    column = _COLUMNS.index(name)
    return grouped_rate(whole[0, 0], players, whole[0, column], whole[column, column])
