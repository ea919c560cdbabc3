"""How much work a position gets, from a pilot of a few rollouts.

Work is reckoned from the turns played and never from a clock, so that one seed gives one answer.
"""

from dataclasses import replace
from typing import NamedTuple

from dragulji.analysis.advice.rollouts import MAX_ROLLOUTS
from dragulji.analysis.compute.judging import judged
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.errors import InputError
from dragulji.sim.play.job import Fields, Job, play_deals

_PILOTS = (1, 20)
_MOST_MEAN_ATTEMPTS = 200
_MOST_SPARES = 6
_GAMES_BEFORE_GIVING_UP = 130_000
_FEWEST_TO_JUDGE_BY = 400  # rollouts
# In microseconds of one core. With start-up, the budget keeps two cores under five seconds.
_BUDGET = 4_000_000
_A_TURN = {"random": 1.0, "greedy": 1.0, "valued": 5.0, "casual": 6.0, "learnt": 11.0}
_A_HAND = 5.0  # to deal and to settle


class Effort(NamedTuple):
    job: Job  # with the measures of luck that are worth their time
    most_rollouts: int  # if no precision is asked for


def plan_effort(job: Job, round_: int) -> Effort:
    pilot = _pilot(job)
    attempts = float(pilot["attempts"][:, 0].sum(axis=1).mean())
    # A spare start costs as much as sampling the position, and serves every option that stays in.
    staying = sum(branch.action not in ("pass", "drop") for branch in job.branches)
    spares = min(_MOST_SPARES, int((staying + (round_ == PASS_ROUND)) / 2 / attempts + 0.25))
    job = judged(job, spares)

    table, hero = (_A_TURN[policy.style] for policy in job.policies)
    a_turn = (hero + (job.seats - 1) * table) / job.seats
    turns = pilot["turns"].sum(axis=2).mean(axis=0)  # by option, with those before the position
    before = min(turns.min(), (round_ - 0.5) * job.seats)
    sampling = attempts * (1 + job.spare_starts) * (before * a_turn + job.seats * _A_HAND)
    a_rollout = sampling + (turns - before).sum() * a_turn + len(turns) * job.seats * _A_HAND / 2
    most = min(_GAMES_BEFORE_GIVING_UP // len(turns), int(round(_BUDGET / a_rollout, -2)))
    return Effort(job, max(_FEWEST_TO_JUDGE_BY, most))


def _pilot(job: Job) -> Fields:
    """Refuse at once a position that these opponents would almost never bring about."""
    job = replace(job, fields=("reached", "attempts", "turns"))
    for size in _PILOTS:
        fields = play_deals(job, MAX_ROLLOUTS, size)  # deals that no verdict rests on
        reached, attempts = fields["reached"][:, 0].sum(), fields["attempts"][:, 0].sum()
        if reached < size or (size > 1 and attempts > _MOST_MEAN_ATTEMPTS * size):
            raise InputError(
                _(
                    "this position is impossible or vanishingly rare at a table of {policy}: check "
                    "who passed or dropped, the round and the known cards, or name opponents who "
                    "play that way, such as strong:pass=never,drop=never",
                    policy=job.policies[0].name,
                )
            )
    return fields
