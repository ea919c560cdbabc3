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
from dragulji.analysis.stats.intervals import Estimate, grouped_rate, standard_error
from dragulji.analysis.stats.luck import Controls, fold_products, mean_without_luck
from dragulji.analysis.stats.stopping import sample_to_precision
from dragulji.analysis.text.counts import MAX_DEALS, check_players, check_seed, parse_count
from dragulji.sim.base.actions import DROPPED, PASSED
from dragulji.sim.base.cards import COPIES, HAND_SIZE, JOKERS, PACK_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import CHIP_FIELDS, CHIP_SOURCES, LUCK_FIELDS, Branch, Fields, Job
from dragulji.sim.play.seated_policy import SeatedPolicy

DEFAULT_GAMES = 40_000
SMALLEST_ERROR = 0.001
RATES = ("win_rate", "pass_rate", "drop_rate", "void_rate")

_DEALT = ("opening_gap", "gem_pair", "gems", "wilds")
_FIELDS = (*CHIP_FIELDS, "won", "status", "void", *_DEALT, *LUCK_FIELDS)
# A group's columns, each summed over its games. The controls follow them.
_COLUMNS = ("one", "chips_squared", *CHIP_FIELDS, *RATES)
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
    job = rotation_job(challenger, others, rules, plan)
    label, chunk = f"{challenger.name} against {others.name}", _GAMES_PER_CHUNK // plan.players

    def play(groups: range) -> Any:
        return workers.total(job, groups, products_by_fold, label, chunk)

    def edge(products: Any) -> Edge:
        return edge_from_products(products, plan.players, rules)

    if plan.error is None:
        return edge(play(range(plan.groups)))
    return edge(
        sample_to_precision(play, lambda sums: edge(sums).chips.margin, plan.error, plan.groups)
    )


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
    return fold_products(group_rows(fields), chunk)


@lru_cache(maxsize=16)
def dealt_means(rules: Rules) -> tuple[float, ...]:
    """Of one hand: holding the opening, holding a gem pair, its gems, and its wilds."""
    odds = holding_odds_for_any_open(HAND_SIZE, rules)
    share, gems = HAND_SIZE / (PACK_SIZE - 1), 2 * COPIES
    opening, gem_pair = float(odds["opening"][-1]), float(odds["gem_pair"][-1])
    return opening, gem_pair, share * gems, share * (gems + JOKERS)


def edge_from_products(products: Any, players: int, rules: Rules) -> Edge:
    whole = products.astype(float).sum(axis=0)
    groups = int(whole[0, 0])
    games = groups * players
    totals = dict(zip(_COLUMNS, whole[0], strict=False))
    controls = _controls(players, rules)
    chips, *sources = (
        mean_without_luck(products, _COLUMNS.index(name), controls, players) for name in CHIP_FIELDS
    )
    plain_variance = (totals["chips_squared"] / games - (totals["chips"] / games) ** 2) / games
    variance = standard_error(chips, groups) ** 2
    return Edge(
        games=games,
        void_games=int(totals["void_rate"]),
        chips=chips,
        sources=dict(zip(CHIP_SOURCES, sources, strict=True)),
        rates={name: _grouped_rate(whole, name, players) for name in RATES},
        variance_ratio=float(plain_variance / variance) if variance else math.inf,
    )


def _controls(players: int, rules: Rules) -> Controls:
    draws = 2 * len(LUCK_FIELDS)
    return Controls(
        means=np.array([players * mean for mean in dealt_means(rules)] + [0] * draws),
        units=np.array([1.0] * len(_DEALT) + [LUCK_SCALE] * draws),
    )


def _grouped_rate(whole: Any, name: str, players: int) -> Estimate:
    column = _COLUMNS.index(name)
    return grouped_rate(whole[0, 0], players, whole[0, column], whole[column, column])
