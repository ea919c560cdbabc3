"""All the simulating that a report needs. The sections only read what is gathered here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd
from numpy.typing import NDArray

from dragulji.analysis.card.card import Card, card
from dragulji.analysis.card.shipped import shipped_edition, shipped_table
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.hands.classes import HAND_CLASS
from dragulji.analysis.matches.rotations import Edge, checked_plan, measure_edge
from dragulji.analysis.model.setting import Setting, read_setting
from dragulji.analysis.odds.odds import Odds, odds
from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy
from dragulji.analysis.report.kinds import LOOSE, LOOSE_PLAYER
from dragulji.analysis.report.plan import ReportPlan
from dragulji.analysis.report.play import Play, chips_by_seat, read_play
from dragulji.analysis.runs.simulation import simulate
from dragulji.analysis.stats.accumulator import ByClass
from dragulji.analysis.studies.card_play.study import CardPlay, card_play
from dragulji.analysis.studies.chasing import ChasePrices, chase_prices
from dragulji.analysis.studies.folds import FoldRates, rates_in_runs
from dragulji.analysis.studies.gems import GemWorth, gem_worth
from dragulji.analysis.studies.house_rules import HouseRuleEffects, house_rule_effects
from dragulji.analysis.studies.keep import KeepValues, keep_values
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules

_Found = TypeVar("_Found")

NEVER_FOLDS = "never-fold"
_RIVALS = ("expert", "expert-card", NEVER_FOLDS, "strong", "racer", "chaser", "casual", "greedy")
# For each study: its deals as a share of the report's, the fewest it can do with, and roughly
# its share of the time.
_EFFORT = {
    "play": (1, 1, 14),
    "loose": (0.4, 1, 7),
    "pass": (0.35, 20, 22),
    "drop": (0.4, 20, 16),
    "gems": (0.03, 20, 4),
    "card": (0.1, 20, 1),
    "odds": (0.1, 20, 2),
    "chase": (0.08, 30, 7),
    "lessons": (0.13, 20, 20),
    "league": (0.04, 20, 12),
    "rules": (0.8, 200, 6),
}


@dataclass(frozen=True)
class TableData:
    """What is measured at each kind of table."""

    plays: Mapping[int, Play]
    chips: Mapping[int, NDArray[Any]]  # [deal, seat] at a table of the one policy
    passing: KeepValues
    dropping: KeepValues
    gems: GemWorth
    cards: Mapping[int, Card]


@dataclass(frozen=True)
class Data:
    """It holds no words, so that it can be written out in any language."""

    plan: ReportPlan
    tables: Mapping[str, TableData]  # by kind
    folds: FoldRates
    odds: Mapping[int, Odds]
    chaser: Policy
    chases: ChasePrices
    card_play: CardPlay
    league: Mapping[tuple[int, str, str], Edge]  # by table size, challenger and table
    house_rules: HouseRuleEffects

    @property
    def usual(self) -> TableData:
        """The first kind of table. What is measured only once is measured there."""
        return self.tables[self.plan.kinds[0]]


def deals_for(plan: ReportPlan, study: str) -> int:
    share, fewest, _ = _EFFORT[study]
    return max(fewest, round(share * plan.deals))


def gather(plan: ReportPlan, workers: Workers) -> Data:
    sizes, policy = plan.sizes, plan.policy
    chaser = policy if TARGETS.keys() <= policy.settings.keys() else Policy(DEFAULT_POLICY)
    table: dict[str, Any] = {"opponents": plan.opponents and plan.opponents.policies}
    with _studies(plan, workers) as study:
        options = study("play")
        runs = [plan.run or simulate(size, policy=plan.lineup(size), **options) for size in sizes]
        # Players who take turns in every seat must all play alike.
        alike = (
            [simulate(size, policy=policy, **options) for size in sizes] if plan.opponents else runs
        )
        plain = {plan.kinds[0]: (runs, alike)}
        against = {plan.kinds[0]: table}
        if LOOSE in plan.kinds:
            loose = [simulate(size, policy=LOOSE_PLAYER, **study("loose")) for size in sizes]
            plain[LOOSE], against[LOOSE] = (loose, loose), {"opponents": LOOSE_PLAYER}

        def at_each(measure: Callable[..., _Found], name: str, **more: Any) -> dict[str, _Found]:
            return {kind: measure(**rest, **more, **study(name)) for kind, rest in against.items()}

        cards = {size: at_each(_card, "card", players=size) for size in sizes}
        players = {kind: dict.fromkeys(sizes, policy) for kind in plan.kinds}
        if LOOSE in players:
            players[LOOSE] = {size: _following(policy, cards[size][LOOSE]) for size in sizes}
        passing, dropping = (
            {
                kind: _keep_values(players[kind], decision, by, **rest, **study(decision))
                for kind, rest in against.items()
            }
            for decision, by in (("pass", "seat"), ("drop", "playing"))
        )
        gems = at_each(gem_worth, "gems", players=sizes, policy=policy)
        tables = {
            kind: TableData(
                plays={run.players: read_play(run) for run in plain[kind][0]},
                chips={run.players: chips_by_seat(run) for run in plain[kind][1]},
                passing=passing[kind],
                dropping=dropping[kind],
                gems=gems[kind],
                cards={size: cards[size][kind] for size in sizes},
            )
            for kind in plan.kinds
        }
        return Data(
            plan=plan,
            tables=tables,
            folds=rates_in_runs(runs),
            odds={
                size: odds(policy=policy, players=size, **table, **study("odds")) for size in sizes
            },
            chaser=chaser,
            chases=chase_prices(players=sizes, policy=chaser, **table, **study("chase")),
            card_play=card_play(
                sizes, plan.focus, plan.opponents or Opponents((policy,)), **study("lessons")
            ),
            league=_league(plan, workers, study("league")["deals"]),
            house_rules=house_rule_effects(players=plan.focus, **table, **study("rules")),
        )


@contextmanager
def _studies(plan: ReportPlan, workers: Workers) -> Iterator[Callable[[str], dict[str, Any]]]:
    """Yield a function that gives a study's options, and counts the one before it as done."""
    with progress_bar("Report", sum(time for *_, time in _EFFORT.values())) as advance:
        begun: list[str] = []

        def options(study: str) -> dict[str, Any]:
            if begun and study != begun[-1]:
                advance(_EFFORT[begun[-1]][-1])
            begun.append(study)
            deals = deals_for(plan, study)
            return {"deals": deals, "seed": plan.seed, "rules": plan.rules, "scheduler": workers}

        yield options


def _card(players: int, opponents: Any, rules: Rules, **effort: Any) -> Card:
    """A shipped card brings its own figures, which are then the same wherever they stand."""
    if table := shipped_table(read_setting(players, opponents, rules)):
        effort |= {"deals": None, "seed": shipped_edition(table, players).seed}
    return card(players, opponents=opponents, rules=rules, **effort)


def _following(policy: Policy, made: Card) -> Policy:
    """Folding as at a tight table would bring only freak hands to a loose table's third turn."""
    folding: dict[str, Any] = {each: made.policy.settings[each] for each in ("pass", "drop")}
    return Policy(policy, name=policy.name, **folding)


def _keep_values(
    players: Mapping[int, Policy], decision: str, detail: str, **options: Any
) -> KeepValues:
    """With a policy for each table size."""
    cells = ByClass()
    for size, policy in players.items():
        by = (*HAND_CLASS, detail)
        values = keep_values(size, decision=decision, by=by, policy=policy, **options)
        cells += values.cells
    return replace(values, cells=cells, sizes=list(players), _samples=None)


def _league(plan: ReportPlan, workers: Workers, games: int) -> dict[tuple[int, str, str], Edge]:
    """Every pair at the focus table; at the others, the report's policy against each rival."""
    entrants = {policy.name: policy for policy in plan.policies}
    for name in _RIVALS:
        source = "expert:pass=never,drop=never" if name == NEVER_FOLDS else name
        entrants.setdefault(name, Policy(source, name=name))
    pairs = [
        (size, a, b)
        for size in plan.sizes
        for a in (entrants if size == plan.focus else [plan.policy.name])
        for b in entrants
        if a != b
    ]
    edges = {}
    with progress_bar("League", len(pairs)) as advance:
        for size, a, b in pairs:
            lineup = Setting(size, plan.rules, Opponents((entrants[b],))).seat(entrants[a])
            effort = checked_plan(size, games, None, plan.seed)
            edges[size, a, b] = measure_edge(workers, lineup, effort)
            advance(1)
    return edges


def by_size(frames: Mapping[int, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["players"])
