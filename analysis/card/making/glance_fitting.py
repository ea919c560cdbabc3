"""Choosing the simple card's lines: every set of them is tried on the solution's values."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.card.glance import EXCEPTIONS, Glance, GlanceLine
from dragulji.analysis.card.making.both_turns import BothTurns
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.keep_or_fold import KeepSamples
from dragulji.analysis.hands.features import meets
from dragulji.analysis.stats.regression import Floats

# The kinds of hand that each line may be about.
_PASS_LINES = (("two_short",), ("one_short_few_outs", "one_short"))
_DROP_LINE = ("two_short", "unopened_few_outs", "unopened")
# What a line or a clause of one must be worth: a share of the solution's gain, and chips a deal.
_SHARE_FOR_A_CLAUSE, _CHIPS_FOR_A_CLAUSE = 0.005, 0.002
_READ = ("opening_gap", "pile_opens", "finishing_outs", "wilds", "gems", "ahead", "playing")


@dataclass(frozen=True)
class _Menu:
    """The choices for one line, the first of which is to do without it."""

    lines: list[tuple[GlanceLine, ...]]
    clauses: NDArray[np.int64]
    folds: NDArray[np.bool]  # [choice, cell]; hands that no line tells apart share a cell
    cell_of: NDArray[np.intp]

    def best(self, gains: Floats, price: float) -> tuple[float, tuple[GlanceLine, ...]]:
        """Given what folding each hand gains."""
        worth = self.folds @ np.bincount(self.cell_of, gains, self.folds.shape[1])
        worth = (worth - price * self.clauses).round(6)
        return float(worth.max()), self.lines[int(worth.argmax())]


def fit_glances(turns: BothTurns, models: Models, players: int) -> dict[str, Glance]:
    def by_first_row(gains: Floats) -> Floats:
        return np.asarray(np.bincount(earlier, gains, len(turns.first.deals)), float)

    earlier, dropping = turns.earlier, -turns.third.values(models["drop"])
    # The solution values a kept hand as one that will be dropped when it should be.
    solved_drop = by_first_row(np.maximum(dropping, 0))
    passing = solved_drop - turns.first.values(models["pass"])
    price = _SHARE_FOR_A_CLAUSE * np.maximum(passing, solved_drop).sum()
    price += _CHIPS_FOR_A_CLAUSE * len(turns.deals)
    menus = [_menu(turns.first, hands, ("still_in", "stayed"), players) for hands in _PASS_LINES]
    drops = _menu(turns.third, _DROP_LINE, ("still_in",), players)

    def completed(choice: int) -> tuple[float, dict[str, Glance]]:
        dropped = by_first_row(dropping * drops.folds[choice, drops.cell_of])
        (first, far), (second, near) = (menu.best(passing - dropped, price) for menu in menus)
        worth = first + second + dropped.sum() - price * drops.clauses[choice]
        return round(worth, 6), {"pass": Glance(far + near), "drop": Glance(drops.lines[choice])}

    return max(map(completed, range(len(drops.lines))), key=lambda each: each[0])[1]


def _menu(samples: KeepSamples, hands: Sequence[str], crowds: Sequence[str], players: int) -> _Menu:
    sizes = [(crowd, n) for crowd in crowds for n in range(1 + (crowd == "still_in"), players)]
    lines = [
        GlanceLine(hand, *size, unless)
        for hand, size, unless in product(hands, [("anyone", 0), *sizes], EXCEPTIONS)
    ]
    read = np.column_stack([*map(samples.fact, _READ), samples.fact("ready_bonus") > 0])
    _cells, firsts, cell_of = np.unique(read, axis=0, return_index=True, return_inverse=True)
    folds = [meets(line.condition(), samples.facts[firsts]) for line in lines]
    return _Menu(
        [(), *((line,) for line in lines)],
        np.array([0, *map(_clauses, lines)]),
        np.array([np.zeros(len(firsts), bool), *folds]),
        cell_of.ravel(),
    )


def _clauses(line: GlanceLine) -> int:
    return 1 + bool(line.rivals) + bool(line.unless) + (line.unless == "joker_or_bonus")
