"""The course of training: each generation judges the player as it stands, and improves on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.policies.policy import Policy, without_folding
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.network.layers import Layers
from dragulji.sim.play.job import Fields
from dragulji.sim.play.training_samples import TrainingJob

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
class TrainingPlan:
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


def improve(workers: Workers, plan: TrainingPlan, networks: Networks, generation: int) -> Networks:
    from dragulji.analysis.training.fitting import fit_choices, fit_positions

    deals, seed = plan.deals_of(generation), plan.seed + generation
    cut = int(len(deals) * _SHARE_FOR_POSITIONS)
    positions = _training_samples(workers, plan, networks, deals[:cut], choices=False)
    evaluator = fit_positions(*positions, networks.evaluator, _PASSES, seed)
    del positions
    choices = _training_samples(
        workers, plan, networks._replace(evaluator=evaluator), deals[cut:], choices=True
    )
    return Networks(fit_choices(*choices, networks.player, _PASSES, seed), evaluator)


def _training_samples(
    workers: Workers, plan: TrainingPlan, networks: Networks, deals: range, choices: bool
) -> tuple[Any, Any]:
    parts: list[Fields] = []
    label = "Trying moves" if choices else "Playing for the evaluator"
    with progress_bar(label, len(deals)) as advance:
        for size, folding, part in _shares(plan.sizes, deals):
            lineup = _lineup(plan, networks.player, size, folding)
            horizon = (_HORIZON if size < _BIG_TABLE else _HORIZON_AT_BIG_TABLES) if choices else 0
            job = TrainingJob(
                plan.rules,
                (*lineup.rivals, lineup.hero),
                (lineup.branch(),),
                plan.seed,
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


def _lineup(plan: TrainingPlan, player: Layers | None, size: int, folding: bool) -> Lineup:
    setting = Setting(size, plan.rules, plan.opponents)
    if folding:
        lineup = setting.seat(plan.start)
    else:
        lineup = setting.never_folding(plan.start).seat(without_folding(plan.start))
    learner = replace(lineup.hero, style="learnt", network=player) if player else lineup.hero
    return (
        lineup.with_heroes(learner) if plan.opponents else Lineup.alike(learner, size, plan.rules)
    )


def _as_they_are(fields: Fields, deals: range) -> Fields:
    return fields
