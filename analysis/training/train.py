"""`dragulji.train`: learn card play for a table, as a policy."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from dragulji.analysis.compute.paired import paired_gain
from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, sizes_to_fit
from dragulji.analysis.policies.networks import PlayerNetwork, shipped_evaluator
from dragulji.analysis.policies.policy import (
    Policy,
    PolicyLike,
    check_policy_path,
    policy_from_spec,
    without_folding,
)
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count
from dragulji.analysis.training.checkpoints import Checkpoint
from dragulji.analysis.training.generations import Course, Networks, improve
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice, progress_bar

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_DEALS, DEFAULT_GENERATIONS = 600_000, 2
MOST_DEALS_A_GENERATION = 3_000_000  # its lessons are held in memory
_FEWEST_DEALS_A_TABLE = 200
_SHARE_FOR_CHECKING = 0.1


@dataclass(frozen=True, repr=False)
class Training(Shown):
    """What `dragulji.train` made."""

    policy: Policy
    _course: Course
    _gains: dict[int, Estimate]
    _checked_deals: int

    @property
    def gains(self) -> "pd.DataFrame":
        """By table size: chips a deal over the starting policy, on fresh deals, nobody leaving."""
        import pandas as pd

        rows = {size: gain.columns("gain") for size, gain in self._gains.items()}
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("players")
        return table.assign(deals=self._checked_deals)

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji train --json` prints."""
        course = self._course
        return {
            "start": course.start.name,
            "opponents": (course.opponents or course.start).name,
            "seed": course.seed,
            "gains": [
                {"players": size, **gain.entries("gain"), "deals": self._checked_deals}
                for size, gain in self._gains.items()
            ],
        }

    def _blocks(self) -> list[Block]:
        course, rows = self._course, [(size, str(gain)) for size, gain in self._gains.items()]
        clear = any(gain.low > 0 for gain in self._gains.values())
        return [
            TextTable(("Players", "Gain"), rows, ()),
            f"Chips a deal over {course.start.name}, at a table of "
            f"{(course.opponents or course.start).name} with nobody leaving "
            f"({self._checked_deals:,} fresh deals a table, 95% intervals, seed {course.seed})."
            + ("" if clear else " That is no clear gain; more deals may find one."),
        ]


def train(
    policy: PolicyLike = "expert",
    *,
    players: Sizes | None = None,
    opponents: Policies | None = None,
    deals: int | str = DEFAULT_DEALS,
    generations: int | str = DEFAULT_GENERATIONS,
    out: FilePath | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Training:
    """Learn to draw and discard better than `policy`, against `opponents` or else its own kind.

    With `out`, a checkpoint is kept beside that file, and the same call takes up where it stopped.
    """
    course = checked_course(policy, players, opponents, deals, generations, seed, rules)
    if out is not None:
        check_policy_path(out)
    checkpoint = None if out is None else Checkpoint(out, course)
    with open_workers(threads, scheduler) as workers:
        player = follow(workers, course, checkpoint).player
        assert player is not None
        spec = replace(
            course.start._spec, style="learnt", settings={}, network=PlayerNetwork(player)
        )
        trained = policy_from_spec(spec, f"trained {course.start.name}")
        each = max(100, int(course.deals * _SHARE_FOR_CHECKING / len(course.sizes)))
        fresh = range(course.deals, course.deals + each)
        gains = {size: _gain(workers, course, trained, size, fresh) for size in course.sizes}
    if out is not None and checkpoint:
        trained.save(out)
        checkpoint.remove()
    return Training(trained, course, gains, each)


def checked_course(
    policy: PolicyLike,
    players: Sizes | None,
    opponents: Policies | None,
    deals: int | str,
    generations: int | str,
    seed: int,
    rules: RulesLike,
) -> Course:
    start, rivals = Policy(policy), opponents_if_any(opponents)
    sizes = sizes_to_fit(players, rivals)
    if start._spec.style != "learnt" and start._spec.settings != Policy("strong")._spec.settings:
        raise InputError(
            f"training starts from expert, strong or a trained policy, not {start.name}"
        )
    start._text()  # refuses one with its user's code
    generations = parse_count("generations", generations, high=12)
    course = Course(
        start,
        rivals,
        sizes,
        resolve_rules(rules),
        parse_count("deals", deals),
        generations,
        check_seed(seed),
    )
    if len(course.deals_of(0)) < _FEWEST_DEALS_A_TABLE * len(sizes):
        raise InputError(
            f"{course.deals:,} deals leave the first generation under {_FEWEST_DEALS_A_TABLE} a "
            "table; give more deals, or fewer generations"
        )
    if len(course.deals_of(generations - 1)) > MOST_DEALS_A_GENERATION:
        raise InputError(
            f"the last generation would have over {MOST_DEALS_A_GENERATION:,} deals, the limit; "
            "give fewer deals, or more generations"
        )
    if not (find_spec("jax") and find_spec("optax")):
        raise InputError('training needs JAX: install Dragulji with its "train" extra')
    return course


def follow(workers: Workers, course: Course, checkpoint: Checkpoint | None) -> Networks:
    network = course.start._spec.network
    networks = Networks(network.layers, shipped_evaluator()) if network else Networks(None, None)
    done, networks = (checkpoint and checkpoint.read()) or (0, networks)
    if done:
        notice(f"Going on after generation {done} of {course.generations}.")
    with progress_bar("Training", course.deals) as advance:
        for generation in range(course.generations):
            if generation >= done:
                networks = improve(workers, course, networks, generation)
                if checkpoint:
                    checkpoint.write(generation + 1, networks)
                notice(f"Generation {generation + 1} of {course.generations} is done.")
            advance(len(course.deals_of(generation)))
    return networks


def _gain(workers: Workers, course: Course, trained: Policy, size: int, deals: range) -> Estimate:
    others = (course.opponents or Opponents((course.start,))).never_folding()
    heroes = [without_folding(each)._seated(size, course.rules) for each in (trained, course.start)]
    job = others.seated(size, course.rules).job(course.rules, heroes, course.seed, ("chips",))
    return paired_gain(workers, job, deals, f"Checking at {size} players")[0]
