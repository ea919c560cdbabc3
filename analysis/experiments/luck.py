"""The evaluator measures a job's luck, which then serves as a control variate."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from dragulji.analysis.policies.networks import shipped_evaluator
from dragulji.analysis.stats.accumulator import ControlVariate
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import JUDGED_LUCK, START_LUCK, Job

# Judging a draw costs about as much as three turns of the other styles, and saves less than that.
_SLOW_STYLES = ("valued", "learnt", "casual")
CHIPS_A_CARD = 5  # roughly what one good card is worth


def judged(job: Job, spare_starts: int = 0) -> Job:
    """Add JUDGED_LUCK, and START_LUCK if there are spares, unless the job is quicker without."""
    first = job.branches[0]
    styles = [
        job.policies[n].style for n in (first.by_seat(0) if first.from_hero else first.lineup)
    ]
    heroes = [job.policies[b.hero_plays].style for b in job.branches if b.hero_plays is not None]
    # The evaluator expects good cards to be used, so it says little of random play.
    if (
        2 * sum(style in _SLOW_STYLES for style in styles) < job.seats
        or "random" in styles + heroes
    ):
        return job
    fields = (*job.fields, JUDGED_LUCK, *[START_LUCK] * bool(spare_starts))
    return replace(job, fields=fields, evaluator=shipped_evaluator(), spare_starts=spare_starts)


def luck_control(luck: NDArray[Any]) -> ControlVariate:
    """Return the evaluator's measure of luck as a control variate."""
    return ControlVariate(luck, CHIPS_A_CARD * LUCK_SCALE)
