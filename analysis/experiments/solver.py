"""The solver finds best replies for passing and dropping, by sampling each decision in turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.best_reply import Models, damped_replies, moments
from dragulji.analysis.experiments.keep_or_fold import (
    ROUNDS,
    KeepSamples,
    fitting_job,
    left_unplayed,
    take_samples,
)
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.policies.fold_rules import MODEL_SHAPE
from dragulji.analysis.policies.policy import Policy, PolicyLike
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.keep_model import TERM_NAMES
from dragulji.sim.play.job import Fields
from dragulji.sim.play.seated_policy import SeatedPolicy

# Histories that are rare in play still need an answer, so some deals are spent on them.
_SHARE_OF_ANY_HISTORY = 0.12
_GROWTH, _STEPS_OF_GROWTH = 1.15, 11  # later steps, which count for most, get more deals
_STEPS_TO_SETTLE = 4


@dataclass(frozen=True)
class Solver:
    """It solves for the line-up's hero. In an equilibrium, the rivals fold as the hero does."""

    workers: Workers
    lineup: Lineup
    seed: int
    is_equilibrium: bool

    def hero(self, models: Models) -> SeatedPolicy:
        return replace(self.lineup.hero, passing=models["pass"], dropping=models["drop"])

    def table(self, models: Models) -> Lineup:
        """Return the line-up in which the hero folds by these models."""
        if self.is_equilibrium:
            return Lineup.alike(self.hero(models), self.lineup.players, self.lineup.rules)
        return self.lineup.with_heroes(self.hero(models))

    def replies(
        self, start: Models, deals: range, steps: int, near_start: bool = False
    ) -> Iterator[Models]:
        """Yield the models after each step. No deal serves in two steps."""
        ends = np.cumsum([0, *_GROWTH ** np.minimum(np.arange(steps), _STEPS_OF_GROWTH)])
        bounds = (ends * len(deals) / ends[-1]).astype(int).tolist()

        def sample(models: Models, step: int) -> Models:
            part = deals[bounds[step] : bounds[step + 1]]
            halves = part[: len(part) // 2], part[len(part) // 2 :]
            return {
                d: self._moments(models, d, half) for d, half in zip(ROUNDS, halves, strict=True)
            }

        return damped_replies(sample, start, self.lineup.players, steps, near_start)

    def settled(self, known: Models, deals: range, near_start: bool = True) -> Models:
        """The end of a few replies that start from the solution of a like table."""
        *_earlier, models = self.replies(known, deals, _STEPS_TO_SETTLE, near_start)
        return models

    def samples(self, models: Models, decision: str, deals: range) -> KeepSamples:
        """The decision as it comes up in play, without what comes of it."""
        job = left_unplayed(fitting_job(self.table(models), decision, self.seed))
        return KeepSamples.joined(self.workers.run(job, deals, take_samples, "Sampling hands", 500))

    def _moments(self, models: Models, decision: str, deals: range) -> Floats:
        rare = int(len(deals) * _SHARE_OF_ANY_HISTORY) if self.is_equilibrium else 0
        reduce, sums = partial(_sample_moments, models[decision]), np.zeros(())
        for any_history, part in ((True, deals[:rare]), (False, deals[rare:])):
            if part:
                job = fitting_job(self.table(models), decision, self.seed, any_history=any_history)
                sums = sums + self.workers.total(job, part, reduce, f"Keep or {decision}")
        return sums


def models_of(solved: PolicyLike, players: int, rules: Rules | None = None) -> Models:
    """Return the keep models that the policy plays."""
    shipped = Policy(solved).seated(players, rules or Rules())
    assert not isinstance(shipped.passing, str) and not isinstance(shipped.dropping, str)
    return {"pass": shipped.passing, "drop": shipped.dropping}


def first_guess() -> Models:
    """Fold the hands that lack two cards of every opening."""
    weights = np.zeros(MODEL_SHAPE)
    weights[..., TERM_NAMES.index("constant")] = 1
    weights[..., TERM_NAMES.index("far")] = -2
    return dict.fromkeys(ROUNDS, weights)


def _sample_moments(weights: Floats, fields: Fields, deals: range) -> Floats:
    samples = take_samples(fields, deals)
    columns = np.column_stack([samples.terms(), samples.luck, samples.gain])
    return moments(samples.fact("ahead"), samples.fact("behind"), columns, samples.values(weights))
