"""The keep-or-fold experiment plays one seat's decision both ways, from the same deal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.luck import judged
from dragulji.analysis.experiments.paired import CHIP_PARTS, adjusted_chips, hero_rows
from dragulji.analysis.stats.accumulator import ByClass
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.actions import DROP, DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.bots.keep_model import TERM_COUNT, fill_term_rows
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.observation.features import Facts
from dragulji.sim.play.job import (
    DEALT_CARDS,
    EXTRA_FIELDS,
    FACT_FIELDS,
    JUDGED_LUCK,
    LUCK_FIELDS,
    TURN_LOG,
    Fields,
    Job,
    Start,
)
from dragulji.sim.play.turn_log import TURN_COLUMNS

ROUNDS = {"pass": PASS_ROUND, "drop": DROP_ROUND}
# What a fold brings is nearly known at once, yet playing on costs a whole deal.
FOLDS_PLAYED_ON = 4  # one in this many
_HARDLY_EVER = 1000
# With these fields the samples have each hand's cards, and with these its `slope` and `void`.
CARD_FIELDS = {"pass": ("open_card", DEALT_CARDS), "drop": ("open_card", TURN_LOG)}
FEE_FIELDS = ("status", "won", "void")


@dataclass(frozen=True)
class KeepSamples:
    """The table of samples has a row for each deal in which the hero came to the decision.

    What the job's fields did not ask for has no columns.
    """

    deals: NDArray[np.int64]
    facts: NDArray[np.int32]  # in the order of FACT_NAMES
    extras: NDArray[np.int32]  # the open card, and then EXTRA_FIELDS
    cards: NDArray[np.int8]
    keep: Floats  # chips, less any luck that a pilot's coefficient took out
    gain: Floats  # of keeping over folding
    luck: Floats  # of the draws after keeping, by control variate
    fees: NDArray[np.int8]  # what the gain rises by for each chip of fee; whether either is void

    @classmethod
    def joined(cls, parts: Sequence["KeepSamples"]) -> "KeepSamples":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def where(self, rows: NDArray[np.bool_]) -> "KeepSamples":
        return KeepSamples(*(column[rows] for column in vars(self).values()))

    def fact(self, name: str) -> NDArray[np.int32]:
        return self.facts[:, FACT_NAMES.index(name)]

    def terms(self) -> Floats:
        return keep_terms(self.facts)

    def values(self, weights: Floats) -> Floats:
        """Return what a keep model makes of each row. It folds below zero."""
        return model_gains(self.facts, weights)

    def by_class(self, codes: Sequence[NDArray[Any]]) -> ByClass:
        """Sum `keep` and `gain` in CHIP_PARTS, and any `slope` and `void`, for each class."""
        chips = {"keep": CHIP_PARTS * self.keep, "gain": CHIP_PARTS * self.gain}
        return ByClass.of(chips | dict(zip(("slope", "void"), self.fees.T, strict=False)), codes)


def keep_terms(facts: NDArray[np.int32]) -> Floats:
    """Return the keep model's terms for each row of facts."""
    terms = np.empty((len(facts), TERM_COUNT))
    fill_term_rows(np.ascontiguousarray(facts).view(dtype_of(Facts)).ravel(), terms)
    return terms


def model_gains(facts: NDArray[np.int32], weights: Floats) -> Floats:
    """Return what a keep model expects keeping to gain, for each row of facts."""
    ahead, behind = (facts[:, FACT_NAMES.index(name)] for name in ("ahead", "behind"))
    return np.asarray(np.einsum("st,st->s", keep_terms(facts), weights[ahead, behind]))


def keep_or_fold_job(
    lineup: Lineup,
    decision: str,
    seed: int,
    fields: tuple[str, ...] = (),
    start: Start | Sequence[Start] | None = None,
    folds_played_on: int = 1,
) -> Job:
    """Return the job whose branches keep and fold. It starts where the decision comes in play."""
    keeping = lineup.branch(action="keep")
    branches = keeping, replace(keeping, action=decision, played_on=folds_played_on)
    start = Start(round=ROUNDS[decision]) if start is None else start
    return lineup.job(seed, ("chips", "reached", *FACT_FIELDS, *fields), branches, start=start)


def fitting_job(
    lineup: Lineup, decision: str, seed: int, *, any_history: bool = False, extras: bool = False
) -> Job:
    """Return the cheapest job whose samples a model can be fitted to, with their luck measured.

    With `any_history`, every count of earlier passes is as likely, however rare in play.
    """
    fields = ("open_card", *EXTRA_FIELDS) if extras else ()
    start = Start(round=ROUNDS[decision], conditioned=any_history)
    job = judged(keep_or_fold_job(lineup, decision, seed, fields, start, FOLDS_PLAYED_ON))
    return job if job.evaluator else replace(job, fields=(*job.fields, *LUCK_FIELDS))


def left_unplayed(job: Job) -> Job:
    """Return the job stopped at the decision, so that its samples have no gain or luck."""
    return replace(job, branches=(replace(job.branches[-1], played_on=_HARDLY_EVER),))


def take_samples(fields: Fields, deals: range, coefficient: float = 0.0) -> KeepSamples:
    """Reduce a chunk of a keep-or-fold job. `coefficient` is that of `with_pilot`."""
    reached, hero = hero_rows(fields)

    def columns(names: tuple[str, ...]) -> NDArray[np.int32]:
        rows = np.array([hero[name][:, 0] for name in names if name in hero], np.int32)
        return np.ascontiguousarray(rows.reshape(len(rows), len(reached)).T)

    chips = adjusted_chips(hero, coefficient) / CHIP_PARTS
    return KeepSamples(
        deals=deals.start + reached.astype(np.int64),
        facts=columns(FACT_FIELDS),
        extras=columns(("open_card", *EXTRA_FIELDS)),
        cards=_cards_at_choice(fields, reached, hero["at_seat"][:, 0] - 1).astype(np.int8),
        keep=chips[:, 0],
        gain=chips[:, 0] - chips[:, -1],
        luck=columns(() if coefficient else (JUDGED_LUCK, *LUCK_FIELDS)) / LUCK_SCALE,
        fees=_fees(fields, reached, hero).astype(np.int8),
    )


def _fees(fields: Fields, deals: NDArray[np.intp], hero: dict[str, NDArray[np.int64]]) -> Any:
    if "won" not in hero:
        return np.zeros((len(deals), 0))
    # Folding costs the fee, unless the deal is void; winning earns it from all who folded alike.
    alike = fields["status"][deals, 0] == hero["status"][:, -1:]
    slope = 1 - hero["void"][:, -1] + hero["won"][:, 0] * alike.sum(axis=1)
    return np.column_stack([slope, hero["void"].max(axis=1)])


def _cards_at_choice(fields: Fields, deals: NDArray[np.intp], heroes: NDArray[Any]) -> Any:
    if DEALT_CARDS in fields:
        return fields[DEALT_CARDS][deals, heroes]
    if TURN_LOG not in fields:
        return np.zeros((len(deals), 0))
    log = fields[TURN_LOG]
    turn = dict(zip(TURN_COLUMNS, log.T, strict=False))
    # The first drop in a deal's second branch is the hero's.
    drops = np.flatnonzero((turn["branch"] == 1) & (turn["action"] == DROP))
    return log[drops[np.searchsorted(turn["index"][drops], deals)], -HAND_SIZE:]
