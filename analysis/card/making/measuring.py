"""What cards are worth at a table. Each deal is played once each way, for any number of cards."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np

from dragulji.analysis.card.edition import KINDS, CardWorth, Wordings
from dragulji.analysis.card.making.both_turns import Folding, take_both_turns
from dragulji.analysis.compute.workers import split
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.luck import luck_control
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.stats.accumulator import Accumulator
from dragulji.analysis.stats.intervals import Estimate
from dragulji.sim.game.outcome import LUCK_SCALE

_DEALS_IN_MEMORY = 50_000
_SOLUTION = "solution"


@dataclass(frozen=True)
class Trial:
    """The gains over never folding of some ways to fold, all in the same deals."""

    sums: Accumulator

    def gain(self, name: str, less: str | None = None) -> Estimate:
        return self.sums.mean(name) if less is None else self.sums.difference(name, less)

    def share(self, name: str, of: str) -> Estimate | None:
        whole = self.gain(of)
        return self.sums.ratio(name, of) if whole.low > 2 * whole.margin else None


def try_out(solver: Solver, models: Models, ways: Mapping[str, Folding], deals: range) -> Trial:
    """Try the ways of folding at the table of these models."""

    def sums_of(part: range) -> Accumulator:
        turns = take_both_turns(solver, models, part, played=True)
        found = {name: turns.gain_and_luck(way) for name, way in ways.items()}
        controls = {
            (name, kind): luck_control(np.rint(luck * LUCK_SCALE))
            for name, each in found.items()
            for kind, luck in enumerate(each[:, 1:].T)
        }
        return Accumulator.of({name: each[:, 0] for name, each in found.items()}, part, controls)

    return Trial(reduce(add, map(sums_of, split(deals, _DEALS_IN_MEMORY))))


def try_cards(
    solver: Solver, models: Models, own: Wordings, deals: range, visiting: Wordings | None = None
) -> Trial:
    """The table's solution and its own cards, and those that were made for another table."""
    ways: dict[str, Folding] = {_SOLUTION: models}
    ways |= {kind: own.conditions(kind) for kind in KINDS}
    if visiting:
        ways |= {f"visiting {kind}": visiting.conditions(kind) for kind in KINDS}
    return try_out(solver, models, ways, deals)


def worth_of(at_home: Trial, visiting: Trial | None = None) -> dict[str, CardWorth]:
    """By kind, from `try_cards` at the cards' own table, and at one that they visited."""
    found = {}
    for kind in KINDS:
        worth = CardWorth(
            at_home.gain(kind),
            at_home.gain(_SOLUTION, less=kind),
            at_home.share(kind, of=_SOLUTION),
            at_home.gain("full", less=kind) if kind == "simple" else None,
        )
        if visiting:
            gain, cost = visiting.gain(f"visiting {kind}"), visiting.gain(kind, f"visiting {kind}")
            worth = replace(worth, other_table_gain=gain, other_table_cost=cost)
        found[kind] = worth
    return found
