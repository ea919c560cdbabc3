"""What each of `thumb`'s rules is worth: the same deals, played with the rule and without it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.compute.paired import hero_values
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.policies.lineup import Opponents
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, without_folding
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, RatioSums, around, mean_from_sums
from dragulji.sim.base.rules import Rules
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


def lesson_worths(
    workers: Workers, rivals: Opponents, players: int, deals: int, seed: int, rules: Rules
) -> Worths:
    """One player takes each seat in turn, and plays every deal in each way."""
    ways = [Policy(THUMB), *map(without_rule, LESSONS), Policy(BEST_POLICY), Policy(YARDSTICK)]
    heroes = [without_folding(each)._seated(players, rules) for each in ways]
    job = rivals.never_folding().seated(players, rules).job(rules, heroes, seed, ("chips", "void"))
    totals, squares, changed, (products, void, *_) = workers.total(
        job, range(deals), _sums, f"{players} players", _CHUNK
    )
    *gains, thumb, expert = (
        mean_from_sums(deals, *sums) for sums in zip(totals, squares, strict=True)
    )
    ratio = RatioSums(deals, totals[-2], totals[-1], squares[-2], products, squares[-1])
    # The delta method needs a bottom that is well clear of zero.
    is_sound = expert.value > 2 * expert.margin
    return Worths(
        rivals=rivals.counted(players),
        deals=deals,
        void_deals=void,
        lessons={name: Worth(gains[at], changed[at]) for at, name in enumerate(LESSONS)},
        thumb_edge=thumb,
        expert_edge=expert,
        share=around(ratio.value, ratio.margin) if is_sound else UNKNOWN,
    )


def _sums(fields: Fields, deals: range) -> Any:
    """[sum, gain], for the gain of each rule and then the edges of thumb and expert.

    The last row has the sum of the products of the two edges, and the void deals.
    """
    chips = hero_values(fields["chips"], deals).astype(np.int64)
    gains = np.hstack([chips[:, :1] - chips[:, 1:-2], chips[:, [0, -2]] - chips[:, -1:]])
    rest = np.zeros(gains.shape[1], np.int64)
    rest[:2] = gains[:, -2] @ gains[:, -1], fields["void"].any(axis=(1, 2)).sum()
    sums = gains.sum(axis=0), (gains**2).sum(axis=0), (gains != 0).sum(axis=0), rest
    return np.stack(sums).astype(object)
