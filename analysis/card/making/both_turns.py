"""The first and third turns of one player, in the same deals. Any card can be tried on them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.keep_or_fold import (
    ROUNDS,
    KeepSamples,
    fitting_job,
    left_unplayed,
    take_samples,
)
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.hands.features import FactRows, meets
from dragulji.analysis.stats.regression import Floats
from dragulji.analysis.text.messages import _

Folding = Mapping[str, str] | Models  # by decision: a condition, or a solution's weights


@dataclass(frozen=True)
class BothTurns:
    """Of a player who never folds, so each hand that a card might keep comes to round three."""

    deals: range
    first: KeepSamples
    third: KeepSamples

    @property
    def earlier(self) -> NDArray[np.intp]:
        """For each row of `third`, its deal's row in `first`."""
        return np.searchsorted(self.first.deals, self.third.deals)

    def folds(self, folding: Folding) -> tuple[NDArray[np.bool], NDArray[np.bool]]:
        """The rows of `first` that are passed, and those of `third` that are dropped."""
        passed = _folds(folding["pass"], self.first)
        return passed, _folds(folding["drop"], self.third) & ~passed[self.earlier]

    def gain_and_luck(self, folding: Folding) -> Floats:
        """[deal, column]: chips over never folding, and then the luck that folding forwent."""
        columns = np.zeros((len(self.deals), 1 + self.first.luck.shape[1]))
        for samples, folded in zip((self.first, self.third), self.folds(folding), strict=True):
            forgone = np.column_stack([samples.gain, samples.luck])[folded]
            columns[samples.deals[folded] - self.deals.start] = -forgone
        return columns


def take_both_turns(solver: Solver, models: Models, deals: range, *, played: bool) -> BothTurns:
    """At the table of these models. Unless `played` both ways, they have no gain or luck."""
    label = _("Measuring the card") if played else _("Sampling hands")
    lineup, found = solver.table(models).with_heroes(solver.lineup.hero), []
    for decision in ROUNDS:
        job = fitting_job(lineup, decision, solver.seed)
        job = job if played else left_unplayed(job)
        found.append(KeepSamples.joined(solver.workers.run(job, deals, take_samples, label, 500)))
    return BothTurns(deals, *found)


def folded_by(condition: str, facts: FactRows) -> NDArray[np.bool]:
    return np.zeros(len(facts), bool) if condition == "never" else meets(condition, facts)


def _folds(rule: str | Floats, samples: KeepSamples) -> NDArray[np.bool]:
    return folded_by(rule, samples.facts) if isinstance(rule, str) else samples.values(rule) < 0
