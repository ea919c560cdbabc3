"""The recipe of `reports/`, in two steps, so that new wording needs no new deals.

python -m dragulji.analysis.report.publishing play CACHE
python -m dragulji.analysis.report.publishing write CACHE FOLDER
"""

import pickle
import sys
from pathlib import Path

import matplotlib

from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.report.compose import Contents, compose
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.forms import PUBLISHED
from dragulji.analysis.report.plan import ReportPlan, checked_plan
from dragulji.analysis.report.report import folder_for, write_editions
from dragulji.analysis.text.messages import LANGUAGES
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS


def play(cache: Path, plan: ReportPlan) -> None:
    cache.parent.mkdir(parents=True, exist_ok=True)
    with open_workers(None, None) as workers:
        data = Data(plan, workers)
        compose(data, Contents(), ())  # which plays every study
    draft = cache.with_suffix(".draft")
    draft.write_bytes(pickle.dumps(data))
    draft.replace(cache)


def write(cache: Path, out: Path) -> None:
    """The cache is a pickle, and no stored format: it is for the checkout that made it."""
    folder = folder_for(out, PUBLISHED, LANGUAGES)
    with folder.claimed():
        write_editions(pickle.loads(cache.read_bytes()), Contents(), folder, PUBLISHED, LANGUAGES)


if __name__ == "__main__":
    matplotlib.use("Agg")
    match sys.argv[1:]:
        case ["play", cache]:
            sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1)
            play(Path(cache), checked_plan(sizes, None, None, None, False, None, None))
        case ["write", cache, out] if Path(cache).is_file():
            write(Path(cache), Path(out))
        case _:
            sys.exit(__doc__)
