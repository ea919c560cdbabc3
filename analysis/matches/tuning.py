"""`dragulji.tune`: optimise a policy's settings with CMA-ES."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.experiments.paired import hero_values, paired_gain
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.matches.tunable import moved, names_to_tune, what_is_tuned
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import Opponents, Policies, opponents_if_any, table_size
from dragulji.analysis.policies.policy import Policy, PolicyLike
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.sim.base.progress import notice, progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Fields, Job

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES, DEFAULT_GENERATIONS = 3_000_000, 30
_CANDIDATES = 14
_FIRST_STEP = 0.5
_SHARE_FOR_CHECKING = 0.1


@dataclass(frozen=True, repr=False)
class Tuning(Result):
    """What `dragulji.tune` found."""

    policy: Policy
    _original: Policy
    _names: tuple[str, ...]
    _opponents: Opponents
    _gain: Estimate
    _deals: int
    _seed: int

    @property
    def gain(self) -> float:
        """Chips a deal over the original, in the same seats and on deals not tuned on."""
        return self._gain.value

    @property
    def gain_ci95(self) -> list[float]:
        return self._gain.ci95

    @property
    def settings(self) -> "pd.DataFrame":
        """Each tuned setting, `before` and `after`."""
        import pandas as pd

        before, after = self._original.settings, self.policy.settings
        rows = {name: (before[name], after[name]) for name in self._names}
        table = pd.DataFrame.from_dict(rows, orient="index", columns=["before", "after"])
        return table.rename_axis("setting")

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji tune --json` prints."""
        return {
            "gain": self.gain,
            "gain_ci95": self.gain_ci95,
            "deals": self._deals,
            "seed": self._seed,
            "opponents": self._opponents.name,
            "tuned": list(self._names),
            "settings": self.policy.settings,
        }

    def _finding(self) -> str:
        verdict = "" if self._gain.low > 0 else " That is no clear gain; more deals may find one."
        return (
            f"Tuning gains {self._gain} chips a deal over {self._original.name}, against a table "
            f"of {self._opponents.name} ({self._deals:,} fresh deals, 95% interval, "
            f"seed {self._seed}).{verdict}"
        )

    def blocks(self) -> list[Block]:
        before, after = self._original.settings, self.policy.settings
        rows = [(name, f"{before[name]:g}", f"{after[name]:g}") for name in self._names]
        said = f"{self._finding()} {what_is_tuned(self._original, self._names)}".rstrip()
        return [TextTable(("Setting", "Before", "After"), rows), said]


def tune(
    policy: PolicyLike,
    *,
    settings: str | Iterable[str] | None = None,
    players: int | None = None,
    opponents: Policies | None = None,
    deals: int | str = DEFAULT_GAMES,
    generations: int | str = DEFAULT_GENERATIONS,
    out: FilePath | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Tuning:
    """Find the settings that win most at this table. `deals` counts the games played in tuning.

    `opponents` is one policy, or a list in seat order after the player. With none, each generation
    plays against the best settings so far. `settings` names what to tune, or is "all"; by default
    it is the policy's own parameters, or if it has none the built-in settings.
    """
    original, rivals = Policy(policy), opponents_if_any(opponents)
    players, seed = table_size(players, rivals), check_seed(seed)
    generations = parse_count("generations", generations, high=10_000)
    games = parse_count("deals", deals, low=2 * _CANDIDATES * generations)
    table = _Trials(players, resolve_rules(rules), seed)
    names = names_to_tune(original, settings)
    if out is not None:
        original.file_text(out)
    if original.spec.functions and settings is None and names != tuple(original.spec.declared):
        notice("Note: your functions declare no parameters, so only built-in settings are tuned.")

    per_generation = games // (generations * _CANDIDATES)
    search = _optimiser(seed, len(names))
    with open_workers(threads, scheduler) as workers:
        with progress_bar("Tuning", generations) as advance:
            for generation in range(generations):
                steps = search.ask()
                field = rivals or Opponents((moved(original, names, search.mean),))
                first = generation * per_generation
                candidates = [moved(original, names, step) for step in steps]
                chips = table.play(workers, candidates, field, range(first, first + per_generation))
                search.tell(steps, (-chips / per_generation).tolist())
                advance(1)
        tuned = Policy(moved(original, names, search.mean), name=f"tuned {original.name}")
        fresh = range(games, games + max(2, int(games * _SHARE_FOR_CHECKING)))
        field = rivals or Opponents((original,))
        job = table.job([tuned, original], field)
        gain = paired_gain(workers, job, fresh, "Checking on fresh deals")
    if out is not None:
        tuned.save(out)
    return Tuning(tuned, original, names, field, gain, len(fresh), seed)


@dataclass(frozen=True)
class _Trials:
    players: int
    rules: Rules
    seed: int

    def job(self, candidates: list[Policy], field: Opponents) -> Job:
        """Every candidate plays the same deals in the same seat."""
        return Setting(self.players, self.rules, field).seat(*candidates).job(self.seed, ("chips",))

    def play(
        self, workers: Workers, candidates: list[Policy], field: Opponents, deals: range
    ) -> NDArray[np.int64]:
        job = self.job(candidates, field)
        return np.asarray(workers.total(job, deals, _total_chips, "This generation", chunk=200))


def _total_chips(fields: Fields, deals: range) -> Any:
    return hero_values(fields["chips"], deals).sum(axis=0, dtype=np.int64)


def _optimiser(seed: int, size: int) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import cma

    generator = np.random.default_rng(seed)

    def normals(*shape: int) -> Any:
        # cma samples along its eigenvectors, whose signs differ between BLAS kernels. Turning the
        # draws back by them first makes that the covariance's symmetric root, which is unique.
        return generator.standard_normal(shape) @ search.sm.B

    options = {
        "popsize": _CANDIDATES,
        "randn": normals,
        "seed": math.nan,  # leaves numpy's global generator alone
        "verbose": -9,
    }
    # It needs two dimensions at least; a spare one moves nothing.
    search = cma.CMAEvolutionStrategy(np.zeros(max(2, size)), _FIRST_STEP, options)
    return search
