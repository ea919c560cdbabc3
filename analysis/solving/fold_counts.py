"""How often the hero passes and drops, in each seat."""

from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.paired import hero_values
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.stats.intervals import rate
from dragulji.sim.base.actions import DROPPED, PASSED
from dragulji.sim.play.job import Fields

if TYPE_CHECKING:
    import pandas as pd

COUNTED = ("status", "void")


def count_folds(fields: Fields, deals: range) -> Any:
    """By seat: the hero's deals, passes, drops and void deals, from the COUNTED fields."""
    players = fields["status"].shape[2]
    status, void = (hero_values(fields[name], deals)[:, 0] for name in COUNTED)
    seats = np.array(deals) % players
    chosen = (seats, seats[status == PASSED], seats[status == DROPPED], seats[void != 0])
    return np.column_stack([np.bincount(each, minlength=players) for each in chosen])


def fold_counts(solver: Solver, models: Models, deals: range) -> list[list[int]]:
    job = solver.table(models).job(solver.seed, COUNTED)
    counts: list[list[int]] = solver.workers.total(job, deals, count_folds, "Counting").tolist()
    return counts


def rates_by_seat(counts: list[list[int]]) -> "pd.DataFrame":
    import pandas as pd

    rows = [
        {"seat": seat, "deals": deals}
        | rate(passes, deals).columns("pass_rate")
        | rate(drops, deals).columns("drop_rate")
        for seat, (deals, passes, drops, _void) in enumerate(counts, 1)
    ]
    return pd.DataFrame(rows).set_index("seat")
