"""The deals that a report plays. Each study is played when a chapter first asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from dragulji.analysis.card.card import Card, card
from dragulji.analysis.card.edition import TABLES
from dragulji.analysis.card.shipped import shipped_edition, shipped_table
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.display.plots import sample_note
from dragulji.analysis.hands.classes import HAND_CLASS
from dragulji.analysis.matches.rotations import Edge, checked_plan, measure_edge
from dragulji.analysis.model.setting import Setting, rules_note
from dragulji.analysis.odds.odds import Odds, odds
from dragulji.analysis.policies.fold_rules import ADAPTIVE
from dragulji.analysis.policies.opponents import Opponents, read_opponents
from dragulji.analysis.policies.policy import Policy, without_folding
from dragulji.analysis.report.kinds import LOOSE, LOOSE_PLAYER, TIGHT
from dragulji.analysis.report.plan import ReportPlan
from dragulji.analysis.report.play import Play, read_play
from dragulji.analysis.rivals.profiles import digest_of
from dragulji.analysis.runs.run import Run
from dragulji.analysis.runs.simulation import simulate
from dragulji.analysis.stats.accumulator import ByClass
from dragulji.analysis.studies.card_play.study import CardPlay, card_play
from dragulji.analysis.studies.chasing import ChasePrices, chase_prices
from dragulji.analysis.studies.evenings import FEWEST_EVENINGS, Evenings, evenings
from dragulji.analysis.studies.folds import FoldRates, fold_rates
from dragulji.analysis.studies.gems import GemWorth, gem_worth
from dragulji.analysis.studies.house_rules import HouseRuleEffects, house_rule_effects
from dragulji.analysis.studies.keep import KeepValues, keep_values
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.base.progress import progress_bar

EVENING = 12  # deals
_ENTRANTS = ("expert", "strong", "thumb", "racer", "chaser", "casual", "greedy")
# For each study: its deals as a share of the report's, and the fewest that it can do with.
_EFFORT = {
    "play": (1, 1),
    "loose": (0.4, 1),
    "pass": (0.3, 20),
    "drop": (0.3, 20),
    "folds": (0.06, MAX_PLAYERS),
    "gems": (0.03, 20),
    "card": (0.1, 20),
    "odds": (0.1, 20),
    "chase": (0.4, 120),
    "lessons": (0.08, 20),
    "league": (0.03, 20),
    "evenings": (0.12, FEWEST_EVENINGS * EVENING),
    "rules": (0.8, 200),
}


def deals_for(plan: ReportPlan, study: str) -> int:
    share, fewest = _EFFORT[study]
    return max(fewest, round(share * plan.deals))


@dataclass(frozen=True)
class _Studies:
    """The results hold no words, so that they can be written out in any language."""

    plan: ReportPlan
    workers: Workers

    def played(self, study: str) -> Any:
        """Return the study if a chapter has asked for it, and otherwise None."""
        return vars(self).get(study)

    def effort(self, study: str, **more: Any) -> dict[str, Any]:
        plan = self.plan
        options = {"seed": plan.seed, "rules": plan.rules, "scheduler": self.workers}
        return {"deals": deals_for(plan, study), **options, **more}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"workers": None}


@dataclass(frozen=True)
class TableData(_Studies):
    """What is measured at one kind of table."""

    kind: str

    @cached_property
    def rivals(self) -> Opponents | None:
        return read_opponents(LOOSE_PLAYER) if self.kind == LOOSE else self.plan.opponents

    def plain_note(self, deals: int) -> str:
        """Name the sample, the players and any house rules of the plain deals."""
        policies = [LOOSE_PLAYER] if self.kind == LOOSE else [p.name for p in self.plan.policies]
        players = _("Players: {policies}.", policies=listed(dict.fromkeys(policies)))
        return f"{sample_note(deals)} {players} {rules_note(self.plan.rules)}".strip()

    @cached_property
    def plays(self) -> dict[int, Play]:
        return {size: read_play(self._plain_deals(size)) for size in self.plan.sizes}

    @cached_property
    def odds(self) -> dict[int, Odds]:
        """They are for the players of the plain deals."""
        table = {"policy": LOOSE_PLAYER} if self.kind == LOOSE else self._table
        return {size: odds(players=size, **self.effort("odds") | table) for size in self.plan.sizes}

    @cached_property
    def cards(self) -> dict[int, Card]:
        return {size: self._card(size) for size in self.plan.sizes}

    @cached_property
    def passing(self) -> KeepValues:
        return self._keep_values("pass", "seat")

    @cached_property
    def dropping(self) -> KeepValues:
        return self._keep_values("drop", "playing")

    @cached_property
    def folds(self) -> FoldRates:
        return fold_rates(self.plan.sizes, **self._table, **self.effort("folds"))

    @cached_property
    def gems(self) -> GemWorth:
        return gem_worth(self.plan.sizes, **self._table, **self.effort("gems"))

    @cached_property
    def chases(self) -> ChasePrices:
        """Among its own kind every seat is studied, so fewer deals do."""
        effort = self.effort("chase")
        effort["deals"] //= 1 if self.rivals else 4
        effort |= self._table | {"policy": _adapting(self.plan.policy)}
        return chase_prices(self.plan.sizes, **effort)

    @cached_property
    def card_play(self) -> CardPlay:
        rivals = self.rivals or Opponents((self.plan.policy,))
        return card_play(self.plan.sizes, self.plan.focus, rivals, **self.effort("lessons"))

    @cached_property
    def evenings(self) -> dict[int, Evenings]:
        options = self._table | self.effort("evenings")
        return {n: evenings(players=n, length=EVENING, **options) for n in self.plan.sizes}

    @cached_property
    def house_rules(self) -> HouseRuleEffects:
        return house_rule_effects(self.plan.focus, **self.effort("rules", opponents=self.rivals))

    @property
    def _table(self) -> dict[str, Any]:
        return {"policy": self.plan.policy, "opponents": self.rivals}

    def _plain_deals(self, size: int) -> Run:
        if self.kind == LOOSE:
            return simulate(size, policy=LOOSE_PLAYER, **self.effort("loose"))
        return self.plan.run or simulate(size, policy=self.plan.lineup(size), **self.effort("play"))

    def _card(self, size: int) -> Card:
        """A shipped card brings its own figures, which are then the same wherever they stand."""
        options = self.effort("card", opponents=self.rivals or TABLES[TIGHT])
        if table := shipped_table(Setting(size, self.plan.rules, self.rivals)):
            options |= {"deals": None, "seed": shipped_edition(table, size).seed}
        return card(size, **options)

    def _keep_values(self, decision: str, detail: str) -> KeepValues:
        cells = ByClass()
        options = self._table | self.effort(decision)
        if self.kind == LOOSE:  # tight folding would bring only freak hands to the third turn
            options["policy"] = _adapting(self.plan.policy)
        for size in self.plan.sizes:
            values = keep_values(size, decision=decision, by=(*HAND_CLASS, detail), **options)
            cells += values.cells
        return replace(values, cells=cells, sizes=self.plan.sizes, _samples=None)


@dataclass(frozen=True)
class Data(_Studies):
    @cached_property
    def tables(self) -> dict[str, TableData]:
        return {kind: TableData(self.plan, self.workers, kind) for kind in self.plan.kinds}

    @property
    def usual(self) -> TableData:
        """The first kind of table. What is measured only once is measured there."""
        return self.tables[self.plan.kinds[0]]

    @cached_property
    def league(self) -> dict[tuple[int, str, str], Edge]:
        """The edges of card play, by table size, challenger and table.

        Every pair meets at the focus table. At the others, the report's policy meets each rival.
        """
        plan, plays = self.plan, dict[str, Policy]()
        for policy in (*plan.policies, *map(Policy, _ENTRANTS)):
            plays.setdefault(digest_of(without_folding(policy).spec), _adapting(policy))
        entrants = {each.name: each for each in reversed(plays.values())}
        pairs = [
            (size, a, b)
            for size in plan.sizes
            for a in (reversed(entrants) if size == plan.focus else [plan.policy.name])
            for b in reversed(entrants)
            if a != b
        ]
        edges = {}
        with progress_bar("League", len(pairs)) as advance:
            for size, a, b in pairs:
                lineup = Setting(size, plan.rules, Opponents((entrants[b],))).seat(entrants[a])
                effort = checked_plan(size, deals_for(plan, "league"), None, plan.seed)
                edges[size, a, b] = measure_edge(self.workers, lineup, effort)
                advance(1)
        return edges


def _adapting(policy: Policy) -> Policy:
    """Return the same card play, with `expert`'s folding for the table where it sits."""
    return Policy(without_folding(policy), name=policy.name, pass_=ADAPTIVE, drop=ADAPTIVE)


def by_size(frames: Mapping[int, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=["players"])
