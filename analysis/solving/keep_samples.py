"""Samples of keep-minus-fold: one seat's decision played both ways from the same deal."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.judging import judged
from dragulji.analysis.compute.paired import hero_rows
from dragulji.analysis.policies.lineup import RestOfTable, in_each_seat
from dragulji.analysis.stats.luck import Floats
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.keep_model import TERM_COUNT, fill_term_rows
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.play.job import (
    EXTRA_FIELDS,
    FACT_FIELDS,
    JUDGED_LUCK,
    LUCK_FIELDS,
    Fields,
    Job,
    Start,
)
from dragulji.sim.play.seated_policy import SeatedPolicy
from dragulji.sim.seen.conditions import FACT_NAMES
from dragulji.sim.seen.features import Facts

ROUNDS = {"pass": PASS_ROUND, "drop": DROP_ROUND}
# One in this many. What a fold brings is nearly known at once, yet playing on costs a whole deal.
_FOLDS_PLAYED_ON = 4
_HARDLY_EVER = 1000


@dataclass(frozen=True)
class Samples:
    """One row for each deal in which the hero came to the decision."""

    deals: NDArray[np.int64]
    facts: NDArray[np.int32]  # in the order of FACT_NAMES
    extras: NDArray[np.int32]
    gain: Floats  # of keeping over folding
    luck: Floats  # of the draws after the decision; mean zero

    def fact(self, name: str) -> NDArray[np.int32]:
        return self.facts[:, FACT_NAMES.index(name)]

    def terms(self) -> Floats:
        terms = np.empty((len(self.facts), TERM_COUNT))
        fill_term_rows(np.ascontiguousarray(self.facts).view(dtype_of(Facts)).ravel(), terms)
        return terms

    def values(self, weights: Floats) -> Floats:
        """What a keep model makes of each row. It folds below zero."""
        rows = weights[self.fact("ahead"), self.fact("behind")]
        return np.asarray(np.einsum("st,st->s", self.terms(), rows))


def decision_job(
    rules: Rules,
    table: RestOfTable,
    hero: SeatedPolicy,
    players: int,
    decision: str,
    seed: int,
    *,
    any_history: bool = False,
    extras: bool = False,
) -> Job:
    """With `any_history`, every count of earlier passes is as likely, however rare in play."""
    others = in_each_seat(table, players)
    keeping = others.branch(action="keep")
    branches = keeping, replace(keeping, action=decision, played_on=_FOLDS_PLAYED_ON)
    fields = ("chips", "reached", *FACT_FIELDS)
    fields += ("open_card", *EXTRA_FIELDS) if extras else ()
    start = Start(round=ROUNDS[decision], conditioned=any_history)
    job = judged(Job(rules, (*others.policies, hero), branches, seed, fields, start))
    return job if job.evaluator else replace(job, fields=(*fields, *LUCK_FIELDS))


def left_unplayed(job: Job) -> Job:
    """A `decision_job` that stops at the decision, so that its samples have no gain or luck."""
    return replace(job, branches=(replace(job.branches[-1], played_on=_HARDLY_EVER),))


def take_samples(fields: Fields, deals: range) -> Samples:
    """The reducer for a `decision_job`."""
    reached, hero = hero_rows(fields)

    def columns(names: tuple[str, ...]) -> NDArray[np.int32]:
        rows = np.array([hero[name][:, 0] for name in names if name in hero], np.int32)
        return np.ascontiguousarray(rows.reshape(len(rows), len(reached)).T)

    chips = hero["chips"].astype(float)
    return Samples(
        deals=deals.start + reached.astype(np.int64),
        facts=columns(FACT_FIELDS),
        extras=columns(("open_card", *EXTRA_FIELDS)),
        gain=chips[:, 0] - chips[:, -1],
        luck=columns((JUDGED_LUCK, *LUCK_FIELDS)) / LUCK_SCALE,
    )


def join_samples(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
