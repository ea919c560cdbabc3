"""`make table-cards`: for one size, the loose solution, and both tables' cards and their worth."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from dragulji.analysis.card.edition import TABLES
from dragulji.analysis.card.making.solving import fit_wordings
from dragulji.analysis.card.shipped import measured_editions, solver_at
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.experiments.keep_or_fold import ROUNDS
from dragulji.analysis.experiments.solver import models_of
from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.policies.presets import shipped_count
from dragulji.analysis.solving.solve import with_models
from dragulji.analysis.text.counts import parse_count

# Cards are measured on the first deals of a seed, so they are fitted on deals far from those.
_FIRST_TO_FIT_ON = 10**9


def main(folder: Path, players: int, fitted: int, solved: int, measured: int) -> None:
    fitting = range(_FIRST_TO_FIT_ON, _FIRST_TO_FIT_ON + fitted)
    with open_workers() as workers, threadpool_limits(1):
        solvers = {table: solver_at(table, workers, players, seed=0) for table in TABLES}
        tight, solving = models_of(BEST_POLICY, players), range(fitting.stop, fitting.stop + solved)
        models = {"tight": tight, "loose": solvers["loose"].settled(tight, solving, False)}
        wordings = {table: fit_wordings(solvers[table], models[table], fitting) for table in TABLES}
        # The full card for a tight table is the one that the preset expert-card plays.
        counts = {decision: shipped_count(decision, players) for decision in ROUNDS}
        wordings["tight"] = replace(wordings["tight"], counts=counts)
        editions = measured_editions(solvers, models, wordings, measured)
    rivals = read_opponents(TABLES["loose"])
    solution = with_models(Policy(BEST_POLICY), models["loose"], solvers["loose"], rivals)
    solution.save(folder / f"loose-solved-{players}.toml")
    stored = {table: edition.to_dict() for table, edition in editions.items()}
    del stored["tight"]["wordings"]["counts"]
    write_new(folder / f"cards-{players}.json", f"{json.dumps(stored, indent=1)}\n".encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), *(parse_count("a count", each) for each in sys.argv[2:]))
