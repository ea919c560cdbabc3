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
from functools import lru_cache, partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.luck import judged, luck_control
from dragulji.analysis.hands.exact_odds import holding_odds_for_any_open
from dragulji.analysis.stats.accumulator import FOLDS, Accumulator, ControlVariate, rows_of
from dragulji.analysis.stats.intervals import (
    Estimate,
    around,
    grouped_rate,
    mean_from_sums,
    standard_error,
)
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

DEFAULT_GAMES = 40_000
SMALLEST_ERROR = 0.001
RATES = ("win_rate", "pass_rate", "drop_rate", "void_rate")

_DEALT = ("opening_gap", "gem_pair", "gems", "wilds")
_FIELDS = (*CHIP_FIELDS, "won", "status", "void", *_DEALT, *LUCK_FIELDS)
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
    groups: Accumulator
    batches: NDArray[np.int64]  # [batch, column]: the rows, summed by their number modulo _BATCHES

    def __add__(self, other: "GroupSums") -> "GroupSums":
        return GroupSums(self.groups + other.groups, self.batches + other.batches)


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


def rotation_job(lineup: Lineup, seed: int) -> Job:
    moving = lineup.branch()
    branches = (Branch(moving.by_seat(mine), judged=mine) for mine in range(lineup.players))
    return judged(lineup.job(seed, _FIELDS, branches))


def measure_edge(workers: Workers, lineup: Lineup, plan: MatchPlan) -> Edge:
    players, reduce = plan.players, partial(group_sums, lineup.rules)
    job, chunk = rotation_job(lineup, plan.seed), _GAMES_PER_CHUNK // players
    label = f"{lineup.hero.name} against {', '.join(each.name for each in lineup.rivals)}"
    piloted = min(PILOT_GROUPS, plan.groups)
    pilot: GroupSums = workers.total(job, range(piloted), reduce, label, chunk)
    # Either design is unbiased, and the pilot's weight is fixed, so its games can count too.
    shares = piloted == plan.groups or _sharing_pays(pilot.groups)
    if not shares:
        job = replace(job, branches=(lineup.branch(),))
    each = 1 if shares else players  # deals a group

    def play(groups: range) -> GroupSums:
        deals = range(max(piloted, groups.start) * each, groups.stop * each)
        if not deals:
            return pilot
        later: GroupSums = workers.total(job, deals, reduce, label, chunk * each)
        return later if groups.start else pilot + later

    def edge(sums: GroupSums) -> Edge:
        return replace(edge_of(sums, players), shares_deals=shares)

    if plan.error is None:
        return edge(play(range(plan.groups)))
    return edge(
        sample_to_precision(play, lambda sums: edge(sums).chips.margin, plan.error, plan.groups)
    )


def _sharing_pays(pilot: Accumulator) -> bool:
    """Tell whether a group's total varies clearly less than that of as many independent games."""
    apart = pilot.total("chips_squared") - pilot.total("chips") ** 2 / pilot.total("games")
    together = pilot.product("chips", "chips") - pilot.total("chips") ** 2 / pilot.count
    return apart >= _LEAST_GAIN_FROM_SHARING * together


def group_sums(rules: Rules, fields: Fields, chunk: range) -> GroupSums:
    """Sum each group's games. The controls are of the dealt hands, and of the draws."""
    players = fields["chips"].shape[2]
    games = {name: values.reshape(-1, players, players) for name, values in fields.items()}
    games["opening_gap"] = (games["opening_gap"] == 0).astype(np.int32)
    own = {name: np.einsum("gss->gs", values).astype(np.int64) for name, values in games.items()}
    by_game = {"games": np.ones_like(own["chips"]), "chips_squared": own["chips"] ** 2}
    by_game |= {name: own[name] for name in CHIP_FIELDS}
    ends = own["won"], own["status"] == PASSED, own["status"] == DROPPED, own["void"]
    by_game |= dict(zip(RATES, ends, strict=True))
    results = {name: values.sum(axis=1) for name, values in by_game.items()}

    controls: dict[Any, ControlVariate] = {}
    for name, mean in zip(_DEALT, dealt_means(rules), strict=True):
        mine, everyones = own[name].sum(axis=1), games[name].sum(axis=(1, 2))
        controls[name] = ControlVariate(mine, 1, players * mean)
        controls["rivals", name] = ControlVariate(
            everyones - mine, 1, players * (players - 1) * mean
        )
    controls |= {name: ControlVariate(own[name].sum(axis=1), LUCK_SCALE) for name in LUCK_FIELDS}
    if JUDGED_LUCK in own:
        controls[JUDGED_LUCK] = luck_control(own[JUDGED_LUCK].sum(axis=1))

    groups = len(own["chips"])
    numbers = chunk.start * groups // len(chunk) + np.arange(groups)
    rows = rows_of([*results.values(), *(each.values for each in controls.values())])
    batches = np.zeros((_BATCHES, rows.shape[1]), np.int64)
    np.add.at(batches, numbers % _BATCHES, rows)
    return GroupSums(Accumulator.of(results, numbers, controls), batches)


@lru_cache(maxsize=16)
def dealt_means(rules: Rules) -> tuple[float, ...]:
    """Of one hand: holding the opening, holding a gem pair, its gems, and its wilds."""
    odds = holding_odds_for_any_open(HAND_SIZE, rules)
    share, gems = HAND_SIZE / (PACK_SIZE - 1), 2 * COPIES
    opening, gem_pair = float(odds["opening"][-1]), float(odds["gem_pair"][-1])
    return opening, gem_pair, share * gems, share * (gems + JOKERS)


def edge_of(sums: GroupSums, players: int) -> Edge:
    groups, games = sums.groups, sums.groups.total("games")
    chips, *sources = (groups.mean({name: 1 / players}) for name in CHIP_FIELDS)
    plain = (groups.total("chips_squared") / games - (groups.total("chips") / games) ** 2) / games
    variance = standard_error(chips, groups.count) ** 2
    return Edge(
        games=games,
        void_games=groups.total("void_rate"),
        chips=chips,
        sources=dict(zip(CHIP_SOURCES, sources, strict=True)),
        rates={
            name: grouped_rate(
                groups.count, players, groups.total(name), groups.product(name, name)
            )
            for name in RATES
        },
        variance_ratio=plain / variance if variance else math.inf,
        batches=tuple(
            groups.adjusted_total(batch, number % FOLDS, "chips") / batch[0] / players
            for number, batch in enumerate(sums.batches)
            if batch[0]
        ),
    )
