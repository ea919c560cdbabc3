"""The course of training: each generation judges the player as it stands, and improves on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.policies.lineup import Opponents, SeatedOpponents
from dragulji.analysis.policies.policy import Policy, without_folding
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.learnt.network import Layers
from dragulji.sim.play.job import Fields
from dragulji.sim.play.lessons import LessonJob
from dragulji.sim.play.seated_policy import SeatedPolicy

# The learner's turns that follow each option. More lean less on the evaluator, but add noise.
_HORIZON, _HORIZON_AT_BIG_TABLES, _BIG_TABLE = 2, 1, 6
_GROWTH = 1.8  # later generations, which count for most, get more deals
_SHARE_FOR_POSITIONS = 0.4
_SHARE_WITH_FOLDING = 0.3  # the rest is played with nobody leaving
_PASSES = 3
_DEALS_A_CHUNK = 250


class Networks(NamedTuple):
    player: Layers | None  # None while the starting policy still plays as itself
    evaluator: Layers | None


@dataclass(frozen=True)
class Course:
    start: Policy
    opponents: Opponents | None  # None: the learner's own kind
    sizes: Sequence[int]
    rules: Rules
    deals: int
    generations: int
    seed: int

    def deals_of(self, generation: int) -> range:
        """No deal serves twice."""
        ends = np.cumsum([0, *_GROWTH ** np.arange(self.generations)])
        return range(*(round(self.deals * end / ends[-1]) for end in ends[generation:][:2]))


def improve(workers: Workers, course: Course, networks: Networks, generation: int) -> Networks:
    from dragulji.analysis.training.fitting import fit_choices, fit_positions

    deals, seed = course.deals_of(generation), course.seed + generation
    cut = int(len(deals) * _SHARE_FOR_POSITIONS)
    positions = _lessons(workers, course, networks, deals[:cut], choices=False)
    evaluator = fit_positions(*positions, networks.evaluator, _PASSES, seed)
    del positions
    choices = _lessons(
        workers, course, networks._replace(evaluator=evaluator), deals[cut:], choices=True
    )
    return Networks(fit_choices(*choices, networks.player, _PASSES, seed), evaluator)


def _lessons(
    workers: Workers, course: Course, networks: Networks, deals: range, choices: bool
) -> tuple[Any, Any]:
    parts: list[Fields] = []
    label = "Trying moves" if choices else "Playing for the evaluator"
    with progress_bar(label, len(deals)) as advance:
        for size, folding, part in _shares(course.sizes, deals):
            others, learner = _table(course, networks.player, size, folding)
            horizon = (_HORIZON if size < _BIG_TABLE else _HORIZON_AT_BIG_TABLES) if choices else 0
            job = LessonJob(
                course.rules,
                (*others.policies, learner),
                (others.branch(),),
                course.seed,
                (),
                evaluator=networks.evaluator,
                horizon=horizon,
            )
            parts += workers.run(job, part, _as_they_are, f"{size} players", _DEALS_A_CHUNK)
            advance(len(part))
    inputs, results = (
        np.concatenate([part.pop(key) for part in parts]) for key in ("inputs", "results")
    )
    return inputs, results


def _shares(sizes: Sequence[int], deals: range) -> Iterator[tuple[int, bool, range]]:
    for number, size in enumerate(sizes):
        part = deals[number * len(deals) // len(sizes) : (number + 1) * len(deals) // len(sizes)]
        cut = int(len(part) * _SHARE_WITH_FOLDING)
        yield size, True, part[:cut]
        yield size, False, part[cut:]


def _table(
    course: Course, player: Layers | None, size: int, folding: bool
) -> tuple[SeatedOpponents, SeatedPolicy]:
    """The opponents, and the learner."""
    learner = (course.start if folding else without_folding(course.start))._seated(
        size, course.rules
    )
    if player:
        learner = replace(learner, style="learnt", network=player)
    if not course.opponents:
        return SeatedOpponents.alike(learner, size), learner
    others = course.opponents if folding else course.opponents.never_folding()
    return others.seated(size, course.rules), learner


def _as_they_are(fields: Fields, deals: range) -> Fields:
    return fields
