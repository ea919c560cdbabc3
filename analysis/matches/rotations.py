"""One challenger against the rest of a table, with as much luck taken out as is fair.

Each deal is played once with the challenger in each seat, and that group is one sample. A table of
one other policy would sum to zero over the group, so it is a paired baseline that need not be
played. A mixed table moves round with the challenger. What luck is left is regressed away on
*controls*, whose means are known exactly, whoever plays.

Between very unlike policies, the games of one deal end alike wherever the challenger sits, and
sharing it wastes them. If the first groups show that, each later game gets a deal of its own.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.judging import CHIPS_A_CARD, judged
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.hands.exact_odds import holding_odds_for_any_open
from dragulji.analysis.policies.lineup import RestOfTable, in_each_seat
from dragulji.analysis.stats.intervals import (
    Estimate,
    around,
    grouped_rate,
    mean_from_sums,
    standard_error,
)
from dragulji.analysis.stats.luck import FOLDS, Controls, fold_products, luck_weights, without_luck
from dragulji.analysis.stats.stopping import sample_to_precision
from dragulji.analysis.text.counts import MAX_DEALS, check_players, check_seed, parse_count
from dragulji.sim.base.actions import DROPPED, PASSED
from dragulji.sim.base.cards import COPIES, HAND_SIZE, JOKERS, PACK_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import (
    CHIP_FIELDS,
    CHIP_SOURCES,
    JUDGED_LUCK,
    LUCK_FIELDS,
    Branch,
    Fields,
    Job,
)
from dragulji.sim.play.seated_policy import SeatedPolicy

DEFAULT_GAMES = 40_000
SMALLEST_ERROR = 0.001
RATES = ("win_rate", "pass_rate", "drop_rate", "void_rate")

_DEALT = ("opening_gap", "gem_pair", "gems", "wilds")
_FIELDS = (*CHIP_FIELDS, "won", "status", "void", *_DEALT, *LUCK_FIELDS)
# A group's columns, each summed over its games. The controls follow them.
_COLUMNS = ("one", "games", "chips_squared", *CHIP_FIELDS, *RATES)
_GAMES_PER_CHUNK = 2000
PILOT_GROUPS = 100
_BATCHES = 20 * FOLDS
_LEAST_GAIN_FROM_SHARING = 1.15  # above 1, since controls remove more from separate deals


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
    shares_deals: bool = True  # False if the games after the pilot had a deal each
    batches: tuple[float, ...] = ()  # the edge in each batch of deals, for pairing

    def over(self, other: "Edge", claims: int = 1) -> Estimate:
        """Estimate how far this edge exceeds another on the same deals, by paired batch means."""
        gaps = np.array([a - b for a, b in zip(self.batches, other.batches, strict=False)])
        spread = mean_from_sums(len(gaps), gaps.sum(), gaps @ gaps, claims)
        return around(self.chips.value - other.chips.value, spread.margin)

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


@dataclass(frozen=True)
class GroupSums:
    products: Any  # `fold_products` of the groups' rows
    batches: NDArray[np.int64]  # [batch, column]: the rows, summed by their number modulo _BATCHES

    def __add__(self, other: "GroupSums") -> "GroupSums":
        return GroupSums(self.products + other.products, self.batches + other.batches)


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
    challenger: SeatedPolicy, table: RestOfTable, rules: Rules, plan: MatchPlan
) -> Job:
    others = in_each_seat(table, plan.players)
    moving = others.branch()
    branches = tuple(Branch(moving.by_seat(mine), judged=mine) for mine in range(plan.players))
    return judged(Job(rules, (*others.policies, challenger), branches, plan.seed, _FIELDS))


def measure_edge(
    workers: Workers, challenger: SeatedPolicy, table: RestOfTable, rules: Rules, plan: MatchPlan
) -> Edge:
    others, players = in_each_seat(table, plan.players), plan.players
    job, chunk = rotation_job(challenger, others, rules, plan), _GAMES_PER_CHUNK // players
    label = f"{challenger.name} against {', '.join(each.name for each in others.policies)}"
    piloted = min(PILOT_GROUPS, plan.groups)
    pilot: GroupSums = workers.total(job, range(piloted), group_sums, label, chunk)
    # Either design is unbiased, and the pilot's weight is fixed, so its games can count too.
    shares = piloted == plan.groups or _sharing_pays(pilot.products)
    if not shares:
        job = replace(job, branches=(others.branch(),))
    each = 1 if shares else players  # deals a group

    def play(groups: range) -> GroupSums:
        deals = range(max(piloted, groups.start) * each, groups.stop * each)
        if not deals:
            return pilot
        later: GroupSums = workers.total(job, deals, group_sums, label, chunk * each)
        return later if groups.start else pilot + later

    def edge(sums: GroupSums) -> Edge:
        found = edge_from_products(sums.products, players, rules)
        return replace(found, shares_deals=shares, batches=_batch_edges(sums, players, rules))

    if plan.error is None:
        return edge(play(range(plan.groups)))
    return edge(
        sample_to_precision(play, lambda sums: edge(sums).chips.margin, plan.error, plan.groups)
    )


def _sharing_pays(pilot: Any) -> bool:
    """Whether a group's total varies clearly less than that of as many independent games."""
    whole = pilot.sum(axis=0)
    chips, games = _COLUMNS.index("chips"), whole[0, _COLUMNS.index("games")]
    apart = whole[0, _COLUMNS.index("chips_squared")] - whole[0, chips] ** 2 / games
    together = whole[chips, chips] - whole[0, chips] ** 2 / whole[0, 0]
    return bool(apart >= _LEAST_GAIN_FROM_SHARING * together)


def group_rows(fields: Fields) -> NDArray[np.int64]:
    """A row for each group: `_COLUMNS`, the controls of the dealt hands, and those of the draws."""
    players = fields["chips"].shape[2]
    games = {name: values.reshape(-1, players, players) for name, values in fields.items()}
    games["opening_gap"] = (games["opening_gap"] == 0).astype(np.int32)
    own = {name: np.einsum("gss->gs", values).astype(np.int64) for name, values in games.items()}
    summed = [
        np.ones_like(own["chips"]),
        own["chips"] ** 2,
        *(own[name] for name in CHIP_FIELDS),
        own["won"],
        own["status"] == PASSED,
        own["status"] == DROPPED,
        own["void"],
        *(own[name] for name in _DEALT),
        *(games[name].sum(axis=2, dtype=np.int64) - own[name] for name in _DEALT),
        *(own[name] for name in (*LUCK_FIELDS, JUDGED_LUCK) if name in own),
    ]
    ones = np.ones(len(own["chips"]), np.int64)
    return np.column_stack([ones, *(values.sum(axis=1) for values in summed)])


def group_sums(fields: Fields, chunk: range) -> GroupSums:
    rows = group_rows(fields)
    numbers = chunk.start * len(rows) // len(chunk) + np.arange(len(rows))
    batches = np.zeros((_BATCHES, rows.shape[1]), np.int64)
    np.add.at(batches, numbers % _BATCHES, rows)
    return GroupSums(fold_products(rows, numbers), batches)


def _batch_edges(sums: GroupSums, players: int, rules: Rules) -> tuple[float, ...]:
    controls = group_controls(players, rules, sums.batches.shape[1])
    weights, chips = luck_weights(sums.products.astype(float), controls), _COLUMNS.index("chips")
    return tuple(
        float(batch @ weights[number % FOLDS][:, chips] / batch[0] / players)
        for number, batch in enumerate(sums.batches)
        if batch[0]
    )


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
    steady = without_luck(products, group_controls(players, rules, len(whole)))
    chips, *sources = (steady.mean(_COLUMNS.index(name), per=players) for name in CHIP_FIELDS)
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


def group_controls(players: int, rules: Rules, columns: int) -> Controls:
    """For rows of that width, which end in judged luck only if the evaluator was asked."""
    own = [players * mean for mean in dealt_means(rules)]
    dealt = [*own, *((players - 1) * mean for mean in own)]
    draws = columns - len(_COLUMNS) - len(dealt)
    units = [LUCK_SCALE] * len(LUCK_FIELDS) + [CHIPS_A_CARD * LUCK_SCALE]
    return Controls(np.array(dealt + [0] * draws), np.array([1.0] * len(dealt) + units[:draws]))


def _grouped_rate(whole: Any, name: str, players: int) -> Estimate:
    column = _COLUMNS.index(name)
    return grouped_rate(whole[0, 0], players, whole[0, column], whole[column, column])
