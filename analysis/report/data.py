"""All the simulating that a report needs. The sections only read what is gathered here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from dragulji.analysis.card.card import Card, card
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.hands.odds import Odds, odds
from dragulji.analysis.matches.rotations import Edge, checked_plan, measure_edge
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy
from dragulji.analysis.report.plan import ReportPlan
from dragulji.analysis.report.play import Play, chips_by_seat, read_play
from dragulji.analysis.runs.simulation import simulate
from dragulji.analysis.studies.chase_prices import TARGETS, ChasePrices
from dragulji.analysis.studies.chasing import chase_prices
from dragulji.analysis.studies.classes import HAND_CLASS
from dragulji.analysis.studies.folds import FoldRates, rates_in_runs
from dragulji.analysis.studies.gems import GemWorth, gem_worth
from dragulji.analysis.studies.house_rules import HouseRuleEffects, house_rule_effects
from dragulji.analysis.studies.keep import keep_values
from dragulji.analysis.studies.keep_values import KeepValues
from dragulji.sim.base.progress import progress_bar

NEVER_FOLDS = "never-fold"
_RIVALS = ("expert", "expert-card", NEVER_FOLDS, "strong", "opener", "racer", "chaser", "greedy")
# For each study: its deals as a share of the report's, the fewest it can do with, and roughly
# its share of the time.
_EFFORT = {
    "play": (1, 1, 28),
    "pass": (0.35, 20, 17),
    "drop": (0.3, 20, 10),
    "gems": (0.03, 20, 5),
    "card": (0.1, 20, 7),
    "odds": (0.1, 20, 3),
    "chase": (0.04, 30, 8),
    "league": (0.03, 20, 14),
    "rules": (0.5, 200, 8),
}


@dataclass(frozen=True)
class Data:
    plan: ReportPlan
    plays: Mapping[int, Play]
    chips: Mapping[int, NDArray[Any]]  # [deal, seat] at a table of the one policy
    folds: FoldRates
    passing: KeepValues
    dropping: KeepValues
    gems: GemWorth
    cards: Mapping[int, Card]
    odds: Mapping[int, Odds]
    chaser: Policy
    chases: ChasePrices
    league: Mapping[tuple[int, str, str], Edge]  # by table size, challenger and table
    house_rules: HouseRuleEffects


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
        by_seat, by_playing = (*HAND_CLASS, "seat"), (*HAND_CLASS, "playing")
        return Data(
            plan=plan,
            plays={run.players: read_play(run) for run in runs},
            chips={run.players: chips_by_seat(run) for run in alike},
            folds=rates_in_runs(runs),
            passing=keep_values(players=sizes, by=by_seat, policy=policy, **table, **study("pass")),
            dropping=keep_values(
                players=sizes,
                decision="drop",
                by=by_playing,
                policy=policy,
                **table,
                **study("drop"),
            ),
            gems=gem_worth(players=sizes, policy=policy, **table, **study("gems")),
            cards={size: card(players=size, **table, **study("card")) for size in sizes},
            odds={
                size: odds(policy=policy, players=size, **table, **study("odds")) for size in sizes
            },
            chaser=chaser,
            chases=chase_prices(players=sizes, policy=chaser, **table, **study("chase")),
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
            challenger, table = (entrants[name]._seated(size, plan.rules) for name in (a, b))
            effort = checked_plan(size, games, None, plan.seed)
            edges[size, a, b] = measure_edge(workers, challenger, table, plan.rules, effort)
            advance(1)
    return edges


def by_size(frames: Mapping[int, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["players"])
