"""`dragulji.tune`: optimise a policy's settings with CMA-ES."""

import math
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.paired import hero_values, paired_gain
from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, table_size
from dragulji.analysis.policies.policy import Policy, PolicyLike, check_policy_path
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.settings import FIXED_SETTINGS, SETTINGS
from dragulji.sim.play.job import Fields, Job

if TYPE_CHECKING:
    import pandas as pd

TUNED = tuple(name for name in SETTINGS if name not in FIXED_SETTINGS)
DEFAULT_GAMES, DEFAULT_GENERATIONS = 3_000_000, 30
_CANDIDATES = 14
_FIRST_STEP = 0.5  # in the logarithm of each setting
_SHARE_FOR_CHECKING = 0.1


@dataclass(frozen=True, repr=False)
class Tuning(Shown):
    """What `dragulji.tune` found."""

    policy: Policy
    _original: Policy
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

        rows = {name: (self._original.settings[name], self.policy.settings[name]) for name in TUNED}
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
            "settings": self.policy.settings,
        }

    def _finding(self) -> str:
        verdict = "" if self._gain.low > 0 else " That is no clear gain; more deals may find one."
        return (
            f"Tuning gains {self._gain} chips a deal over {self._original.name}, against a table "
            f"of {self._opponents.name} ({self._deals:,} fresh deals, 95% interval, "
            f"seed {self._seed}).{verdict}"
        )

    def _blocks(self) -> list[Block]:
        before, after = self._original.settings, self.policy.settings
        rows = [(name, f"{before[name]:g}", f"{after[name]:g}") for name in TUNED]
        return [TextTable(("Setting", "Before", "After"), rows), self._finding()]


def tune(
    policy: PolicyLike,
    *,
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
    plays against the best settings so far.
    """
    original, rivals = Policy(policy), opponents_if_any(opponents)
    players, seed = table_size(players, rivals), check_seed(seed)
    generations = parse_count("generations", generations, high=10_000)
    games = parse_count("deals", deals, low=2 * _CANDIDATES * generations)
    table = _Table(players, resolve_rules(rules), seed)
    if original._spec.style != "valued":
        raise InputError(f"{original.name} has no settings to tune; start from strong or opener")
    if out is not None:
        original._text()
        check_policy_path(out)

    per_generation = games // (generations * _CANDIDATES)
    search = _optimiser(seed)
    with open_workers(threads, scheduler) as workers:
        with progress_bar("Tuning", generations) as advance:
            for generation in range(generations):
                steps = search.ask()
                field = rivals or Opponents((_moved(original, search.mean),))
                first = generation * per_generation
                candidates = [_moved(original, step) for step in steps]
                chips = table.play(workers, candidates, field, range(first, first + per_generation))
                search.tell(steps, (-chips / per_generation).tolist())
                advance(1)
        tuned = Policy(_moved(original, search.mean), name=f"tuned {original.name}")
        fresh = range(games, games + max(2, int(games * _SHARE_FOR_CHECKING)))
        field = rivals or Opponents((original,))
        job = table.job([tuned, original], field)
        gain = paired_gain(workers, job, fresh, "Checking on fresh deals")[0]
    if out is not None:
        tuned.save(out)
    return Tuning(tuned, original, field, gain, len(fresh), seed)


@dataclass(frozen=True)
class _Table:
    players: int
    rules: Rules
    seed: int

    def job(self, candidates: list[Policy], field: Opponents) -> Job:
        """Every candidate plays the same deals in the same seat."""
        others = field.seated(self.players, self.rules)
        heroes = [each._seated(self.players, self.rules) for each in candidates]
        return others.job(self.rules, heroes, self.seed, ("chips",))

    def play(
        self, workers: Workers, candidates: list[Policy], field: Opponents, deals: range
    ) -> NDArray[np.int64]:
        job = self.job(candidates, field)
        return np.asarray(workers.total(job, deals, _total_chips, "This generation", chunk=200))


def _total_chips(fields: Fields, deals: range) -> Any:
    return hero_values(fields["chips"], deals).sum(axis=0, dtype=np.int64)


def _optimiser(seed: int) -> Any:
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
    search = cma.CMAEvolutionStrategy(np.zeros(len(TUNED)), _FIRST_STEP, options)
    return search


def _moved(original: Policy, steps: NDArray[np.float64]) -> Policy:
    """Scale each setting by exp(step). One that is 0 starts from its untuned value."""
    changes: dict[str, Any] = {}
    for name, step in zip(TUNED, steps, strict=True):
        start = original._spec.settings[name] or SETTINGS[name].start
        changes[name] = min(SETTINGS[name].high, float(f"{start * math.exp(step):.3g}"))
    return Policy(original, name=original.name, **changes)
