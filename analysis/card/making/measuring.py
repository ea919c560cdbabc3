"""What cards are worth at a table. Each deal is played once each way, for any number of cards."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dragulji.analysis.card.edition import KINDS, CardWorth, Wordings
from dragulji.analysis.card.making.both_turns import Folding, take_both_turns
from dragulji.analysis.compute.judging import judged_controls
from dragulji.analysis.compute.workers import split
from dragulji.analysis.solving.best_reply import Models
from dragulji.analysis.solving.equilibrium import Solver
from dragulji.analysis.stats.intervals import Estimate, RatioSums, around
from dragulji.analysis.stats.luck import SteadySums, fold_products, without_luck
from dragulji.sim.game.outcome import LUCK_SCALE

_DEALS_IN_MEMORY = 50_000
_SOLUTION = "solution"


@dataclass(frozen=True)
class Trial:
    """The gains over never folding of some ways to fold, all in the same deals."""

    names: list[str]
    sums: SteadySums

    def gain(self, name: str, less: str | None = None) -> Estimate:
        return self.sums.mean(self._column(name), None if less is None else self._column(less))

    def share(self, name: str, of: str) -> Estimate | None:
        whole, top, bottom = self.gain(of), self._column(name), self._column(of)
        if not whole.low > 2 * whole.margin:
            return None
        pairs = (0, 0), (0, top), (0, bottom), (top, top), (top, bottom), (bottom, bottom)
        ratio = RatioSums(*(float(self.sums.products[at]) for at in pairs))
        return around(ratio.value, ratio.margin)

    def _column(self, name: str) -> int:
        return 1 + self.names.index(name)


def try_out(solver: Solver, models: Models, ways: Mapping[str, Folding], deals: range) -> Trial:
    """At the table of these models."""
    products = 0
    for part in split(deals, _DEALS_IN_MEMORY):
        turns = take_both_turns(solver, models, part, played=True)
        found = [turns.gain_and_luck(way) for way in ways.values()]
        gains, luck = [each[:, 0] for each in found], [each[:, 1:] * LUCK_SCALE for each in found]
        rows = np.rint(np.column_stack([np.ones(len(part)), *gains, *luck])).astype(np.int64)
        products += fold_products(rows, part)
    controls = judged_controls(rows.shape[1] - 1 - len(ways))
    return Trial(list(ways), without_luck(products, controls))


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
