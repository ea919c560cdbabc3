"""`dragulji.train`: learn card play for a table, as a policy."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.experiments.paired import paired_gain
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.networks import PlayerNetwork, shipped_evaluator
from dragulji.analysis.policies.opponents import Policies, opponents_if_any, sizes_to_fit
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
from dragulji.analysis.training.generations import Networks, TrainingPlan, improve
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice, progress_bar

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_DEALS, DEFAULT_GENERATIONS = 600_000, 2
MOST_DEALS_A_GENERATION = 3_000_000  # its lessons are held in memory
_FEWEST_DEALS_A_TABLE = 200
_SHARE_FOR_CHECKING = 0.1


@dataclass(frozen=True, repr=False)
class Training(Result):
    """What `dragulji.train` made."""

    policy: Policy
    _course: TrainingPlan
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
        plan = self._course
        return {
            "start": plan.start.name,
            "opponents": (plan.opponents or plan.start).name,
            "seed": plan.seed,
            "gains": [
                {"players": size, **gain.entries("gain"), "deals": self._checked_deals}
                for size, gain in self._gains.items()
            ],
        }

    def blocks(self) -> list[Block]:
        plan, rows = self._course, [(size, str(gain)) for size, gain in self._gains.items()]
        clear = any(gain.low > 0 for gain in self._gains.values())
        return [
            TextTable(("Players", "Gain"), rows, ()),
            f"Chips a deal over {plan.start.name}, at a table of "
            f"{(plan.opponents or plan.start).name} with nobody leaving "
            f"({self._checked_deals:,} fresh deals a table, 95% intervals, seed {plan.seed})."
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
    plan = checked_course(policy, players, opponents, deals, generations, seed, rules)
    if out is not None:
        check_policy_path(out)
    checkpoint = None if out is None else Checkpoint(out, plan)
    with open_workers(threads, scheduler) as workers:
        player = follow(workers, plan, checkpoint).player
        assert player is not None
        spec = replace(
            plan.start.spec,
            style="learnt",
            settings={},
            network=PlayerNetwork(player),
            discard_settings=plan.start.spec.discard_settings or plan.start.spec.settings,
        )
        trained = policy_from_spec(spec, f"trained {plan.start.name}")
        each = max(100, int(plan.deals * _SHARE_FOR_CHECKING / len(plan.sizes)))
        fresh = range(plan.deals, plan.deals + each)
        gains = {size: _gain(workers, plan, trained, size, fresh) for size in plan.sizes}
    if out is not None and checkpoint:
        trained.save(out)
        checkpoint.remove()
    return Training(trained, plan, gains, each)


def checked_course(
    policy: PolicyLike,
    players: Sizes | None,
    opponents: Policies | None,
    deals: int | str,
    generations: int | str,
    seed: int,
    rules: RulesLike,
) -> TrainingPlan:
    start, rivals = Policy(policy), opponents_if_any(opponents)
    sizes = sizes_to_fit(players, rivals)
    if start.spec.style != "learnt" and start.spec.settings != Policy("strong").spec.settings:
        raise InputError(
            f"training starts from expert, strong or a trained policy, not {start.name}"
        )
    start.to_toml()  # refuses one with its user's code
    generations = parse_count("generations", generations, high=12)
    plan = TrainingPlan(
        start,
        rivals,
        sizes,
        resolve_rules(rules),
        parse_count("deals", deals),
        generations,
        check_seed(seed),
    )
    if len(plan.deals_of(0)) < _FEWEST_DEALS_A_TABLE * len(sizes):
        raise InputError(
            f"{plan.deals:,} deals leave the first generation under {_FEWEST_DEALS_A_TABLE} a "
            "table; give more deals, or fewer generations"
        )
    if len(plan.deals_of(generations - 1)) > MOST_DEALS_A_GENERATION:
        raise InputError(
            f"the last generation would have over {MOST_DEALS_A_GENERATION:,} deals, the limit; "
            "give fewer deals, or more generations"
        )
    if not (find_spec("jax") and find_spec("optax")):
        raise InputError('training needs JAX: install Dragulji with its "train" extra')
    return plan


def follow(workers: Workers, plan: TrainingPlan, checkpoint: Checkpoint | None) -> Networks:
    network = plan.start.spec.network
    networks = Networks(network.layers, shipped_evaluator()) if network else Networks(None, None)
    done, networks = (checkpoint and checkpoint.read()) or (0, networks)
    if done:
        notice(f"Going on after generation {done} of {plan.generations}.")
    with progress_bar("Training", plan.deals) as advance:
        for generation in range(plan.generations):
            if generation >= done:
                networks = improve(workers, plan, networks, generation)
                if checkpoint:
                    checkpoint.write(generation + 1, networks)
                notice(f"Generation {generation + 1} of {plan.generations} is done.")
            advance(len(plan.deals_of(generation)))
    return networks


def _gain(
    workers: Workers, plan: TrainingPlan, trained: Policy, size: int, deals: range
) -> Estimate:
    setting = Setting(size, plan.rules, plan.opponents).never_folding(plan.start)
    job = setting.seat(*map(without_folding, (trained, plan.start))).job(plan.seed, ("chips",))
    return paired_gain(workers, job, deals, f"Checking at {size} players")
