"""The job that prices a position, and how much work it gets, from a pilot of a few rollouts.

Work is reckoned from the turns played and never from a clock, so that one seed gives one answer.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from dragulji.analysis.belief.rivals import setting_at
from dragulji.analysis.belief.starts import start_of
from dragulji.analysis.evaluation.standings import Endings
from dragulji.analysis.experiments.luck import judged
from dragulji.analysis.experiments.paired import hero_rows
from dragulji.analysis.hands.features import FactRows
from dragulji.analysis.model.move import FROM_PILE, Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.stats.stopping import FIRST_LOOK
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.play.job import (
    CHIP_FIELDS,
    FACT_FIELDS,
    HELD_CARDS,
    TURN_LOG,
    Job,
    Start,
    play_deals,
)
from dragulji.sim.play.seated_policy import SeatedPolicy
from dragulji.sim.play.turn_log import TURN_COLUMNS

MAX_ROLLOUTS = 10**8
LEAST_CHAINS = 40
BONUS_MELDS = ("super_sequence", "super_group", "marriage", "gem_super_group")
_FIELDS = ("chips", "reached")
_DETAILS = (
    *CHIP_FIELDS[1:],
    "status",
    "laid_opening",
    "void",
    HELD_CARDS,
    *(f"laid_{meld}" for meld in BONUS_MELDS),
)
_PILOT, _FIRST_PILOT_DEAL = 10, 3 * MAX_ROLLOUTS  # deals that no verdict rests on
_MOST_SPARES, _LONGEST_CHAIN = 6, 16
# The variance that is left in a gap between moves once the hidden hands are fixed, over the rest.
# It decides how many deals should share a sample. In one move's chips, the hands count for more.
_LUCK_TO_HANDS, _LUCK_TO_HANDS_IN_CHIPS = 6, 1
_SMALLEST_LOOK = 200
_SHARE_OF_FIRST_LOOK = 0.4  # of the budget; the rest goes to the options that it leaves in
_MOST_GAMES = 130_000

# Costs are in microseconds of one core.
_BUDGET, _FIRST_TURN_BUDGET = 6_000_000, 1_200_000
_A_TURN = {"random": 1.0, "greedy": 1.0, "valued": 5.0, "casual": 6.0, "thumb": 2.0, "learnt": 6.0}
_A_HAND = 5.0  # to deal and to settle
_A_TURN_IN_PYTHON = 200.0
_A_COPY = 25.0  # for each seat: to begin from a sampled game, and to sum up its hands
_PLAYS_A_TURN, _MORE_PLAYS_A_ROUND, _LEAST_TURN = 25, 6, 3.0  # in sampling the hidden cards


@dataclass(frozen=True)
class RolloutPlan:
    """How a position is rolled out. Each `chain` of deals shares hidden hands, so is one sample."""

    position: Position
    job: Job  # with a branch for each option, and the measures of luck that are worth their time
    costs: Mapping[Move, float]  # of playing one deal out
    sampling: float  # the cost of one deal's hidden cards
    names: Mapping[int, int]  # the job is of the canonical form, where each card has this name
    facts: FactRows  # of the hand, in a few samples of what the position leaves open
    endings: Endings | None = None  # with these, the options race for the evening and not for chips

    @property
    def options(self) -> tuple[Move, ...]:
        return tuple(self.costs)

    @property
    def chain(self) -> int:
        return self.job.deals_per_start

    @property
    def budget(self) -> float:
        """The work to spend if no precision is asked for. Only a first look can exceed it."""
        return min(_budget(self.position), _MOST_GAMES / len(self.costs) * self.cost(self.costs))

    @property
    def first_look(self) -> int:
        """In rollouts."""
        affordable = self.affords(self.costs, _SHARE_OF_FIRST_LOOK * self.budget)
        wanted = min(FIRST_LOOK, max(_SMALLEST_LOOK, affordable))
        return self.whole_chains(max(wanted, LEAST_CHAINS * self.chain))

    def job_for(self, options: Iterable[Move]) -> Job:
        """The same deals, with only these branches."""
        branches = dict(zip(self.costs, self.job.branches, strict=True))
        return replace(self.job, branches=tuple(branches[option] for option in options))

    def cost(self, options: Iterable[Move]) -> float:
        """Of one rollout of each."""
        return self.sampling + sum(self.costs[option] for option in options)

    def affords(self, options: Iterable[Move], work: float) -> int:
        """How many rollouts of each, in round figures and whole chains."""
        step = self.chain if self.chain > 1 else 50
        return int(work / self.cost(options)) // step * step

    def whole_chains(self, rollouts: int) -> int:
        return -(-rollouts // self.chain) * self.chain


def plan_rollouts(
    position: Position,
    moves: Iterable[Move],
    policy: Policy,
    seed: int,
    rollouts: int | None = None,
    budget: float | None = None,
    for_chips: bool = False,
) -> RolloutPlan:
    """Plan the rollouts of these moves, with `policy` playing the hero's later turns.

    Give `rollouts` if their number is already known. With a `budget`, only the chips are found.
    With `for_chips`, each move's own chips must be precise, and not just the gaps between them.
    """
    canonical, names = position.canonical()
    options = sorted(moves, key=lambda move: (move.code, names[move.card]))
    lineup = setting_at(position).seat(policy)
    table = lineup.branch()
    branches = (replace(table, action=each.action, card=names[each.card]) for each in options)
    follows = any(each.throws or each == FROM_PILE for each in options)
    fields = _FIELDS if budget else (*_FIELDS, *_DETAILS, *[TURN_LOG] * follows)
    job = lineup.job(seed, fields, branches, start=start_of(canonical))
    a_turn = float(np.mean([_cost_of_turn(job.policies[number]) for number in table.by_seat(0)]))
    attempts, turns, facts = _pilot(job, position)
    costs = dict(zip(options, turns * a_turn + job.seats * _A_HAND / 2, strict=True))

    if isinstance(job.start, Start):
        # A spare start costs as much as sampling the position, and serves each option that stays.
        served = sum(not option.leaves for option in options) + (position.round == PASS_ROUND)
        job = judged(job, min(_MOST_SPARES, int(served / 2 / attempts + 0.25)))
        before = (position.round - 1) * job.seats + position.seat - 1
        a_start = attempts * (before * a_turn + job.seats * _A_HAND)
        return RolloutPlan(position, job, costs, (1 + job.spare_starts) * a_start, names, facts)

    a_sample, a_deal = _cost_of_sample(position, a_turn), job.seats * _A_COPY + sum(costs.values())
    luck = _LUCK_TO_HANDS_IN_CHIPS if for_chips else _LUCK_TO_HANDS
    chain = math.ceil(math.sqrt(luck * a_sample / a_deal))
    fitting = int(
        ((budget or _budget(position)) / 2 / LEAST_CHAINS - a_sample) / a_deal
    )  # the first look
    chain = max(1, min(chain, fitting, _LONGEST_CHAIN, (rollouts or MAX_ROLLOUTS) // LEAST_CHAINS))
    job = judged(replace(job, deals_per_start=chain))
    return RolloutPlan(position, job, costs, job.seats * _A_COPY + a_sample / chain, names, facts)


def _cost_of_turn(policy: SeatedPolicy) -> float:
    in_python = any(each.compiled(policy.name) is None for each in policy.functions.values())
    return _A_TURN[policy.style] + in_python * _A_TURN_IN_PYTHON


def _cost_of_sample(position: Position, a_turn: float) -> float:
    """Each turn that a rival has had is played over and over, and later ones more often."""
    left = position.passed + (position.dropped or 0)
    turns = left + (position.players - 1 - left) * (position.round - 0.5)
    plays = (_PLAYS_A_TURN + _MORE_PLAYS_A_ROUND * position.round) / (
        1 + (position.history is None)
    )
    return turns * plays * max(a_turn, _LEAST_TURN)


def _budget(position: Position) -> float:
    """With start-up, two cores answer a first turn in two seconds, and any other in five."""
    quick = position.round == PASS_ROUND and not position.has_drawn
    return _FIRST_TURN_BUDGET if quick else _BUDGET


def _pilot(job: Job, position: Position) -> tuple[float, np.ndarray, FactRows]:
    """Return the mean tries that a deal takes to sample, each option's mean turns, and facts."""
    job = replace(job, fields=("reached", "attempts", TURN_LOG, *FACT_FIELDS), deals_per_start=2)
    fields = play_deals(job, _FIRST_PILOT_DEAL, _PILOT)
    log = dict(zip(TURN_COLUMNS, fields[TURN_LOG].T, strict=False))
    played = (log["round"] > position.round) | (log["seat"] >= position.seat - 1) & (
        log["round"] == position.round
    )
    turns = np.bincount(log["branch"][played], minlength=len(job.branches))
    own = hero_rows(fields)[1]
    facts = np.column_stack([own[name][:, 0] for name in FACT_FIELDS]).astype(np.int32)
    return max(1.0, float(fields["attempts"][:, 0].sum() / _PILOT)), turns / _PILOT, facts
