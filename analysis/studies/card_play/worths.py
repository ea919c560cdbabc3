"""What each of `thumb`'s rules is worth: the same deals, played with the rule and without it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.paired import hero_values
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, without_folding
from dragulji.analysis.stats.accumulator import Accumulator
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate
from dragulji.sim.play.job import Fields

THUMB, YARDSTICK = "thumb", "greedy"
# Each is the setting of `thumb` that switches a rule off at 0.
LESSONS = (
    "throw_loners",
    "take_outs",
    "leave_melds",
    "break_melds",
    "keep_bonuses",
    "give_up_round",
    "watch_pickups",
)
_CHUNK = 250


class Worth(NamedTuple):
    gain: Estimate  # in chips a deal
    changed: int  # the deals whose chips it changed


@dataclass(frozen=True)
class Worths:
    """Against one table, where nobody folds."""

    rivals: str
    deals: int
    void_deals: int  # in any of the ways that they were played
    lessons: Mapping[str, Worth]
    thumb_edge: Estimate  # over greedy in the same seat
    expert_edge: Estimate
    share: Estimate  # of expert's edge that thumb keeps; unknown unless that edge is clear


def without_rule(lesson: str) -> Policy:
    return Policy(f"{THUMB}:{lesson}=0")


def lesson_worths(workers: Workers, setting: Setting, deals: int, seed: int) -> Worths:
    """One player takes each seat in turn, and plays every deal in each way."""
    ways = [Policy(THUMB), *map(without_rule, LESSONS), Policy(BEST_POLICY), Policy(YARDSTICK)]
    job = (
        setting.never_folding(ways[0])
        .seat(*map(without_folding, ways))
        .job(seed, ("chips", "void"))
    )
    sums = workers.total(job, range(deals), _sums, f"{setting.players} players", _CHUNK)
    expert = sums.mean("expert")
    return Worths(
        rivals=setting.rivals.counted(setting.players) if setting.rivals else "",
        deals=deals,
        void_deals=sums.total("void"),
        lessons={name: Worth(sums.mean(name), sums.total((name, "changed"))) for name in LESSONS},
        thumb_edge=sums.mean("thumb"),
        expert_edge=expert,
        # The delta method needs a bottom that is well clear of zero.
        share=sums.ratio("thumb", "expert") if expert.value > 2 * expert.margin else UNKNOWN,
    )


def _sums(fields: Fields, deals: range) -> Accumulator:
    """Sum the gain of each rule, and the edges of thumb and expert over the yardstick."""
    thumb, *without, expert, yardstick = hero_values(fields["chips"], deals).T
    gains = {name: thumb - each for name, each in zip(LESSONS, without, strict=True)}
    changed: dict[Any, Any] = {(name, "changed"): gain != 0 for name, gain in gains.items()}
    edges = {"thumb": thumb - yardstick, "expert": expert - yardstick}
    void: Any = fields["void"].any(axis=(1, 2))
    return Accumulator.of(changed | gains | edges | {"void": void}, deals)
