"""The fitted club is played, for what each member wins there and for how often folding pays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.paired import chips_from_hero
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.solving.fold_counts import COUNTED, count_folds
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.actions import DROP_ROUND
from dragulji.sim.base.rules import Rules, with_rule
from dragulji.sim.play.job import Branch, Job
from dragulji.sim.play.workspace import MOST_TABLES

DEALS_FOR_CHIPS, DEALS_FOR_FOLDS = 8000, 1500


def chips_at_club(
    workers: Workers,
    members: Sequence[Policy],
    deals_sat: Floats,
    players: int,
    rules: Rules,
    seed: int,
) -> Floats:
    """Return each member's chips a deal, at tables drawn by how often each attends."""
    waits = np.random.default_rng(seed).exponential(1 / deals_sat, (MOST_TABLES, len(members)))
    tables = np.random.default_rng(seed).permuted(waits.argsort(axis=1)[:, :players], axis=1)
    policies = list({each.spec: each for each in members}.values())
    numbers = np.array([[each.spec for each in policies].index(member.spec) for member in members])
    seated = tuple(each.seated(players, rules) for each in policies)
    branch = Branch((0,) * players, from_hero=True)
    job = Job(rules, seated, (branch,), seed, ("chips",), tables=numbers[tables].astype(np.uint8))
    chips = np.concatenate(
        workers.run(job, range(DEALS_FOR_CHIPS), chips_from_hero, "Playing the club")
    )
    who = tables[np.arange(DEALS_FOR_CHIPS) % MOST_TABLES].ravel()
    totals, counts = (np.bincount(who, each, len(members)) for each in (chips.ravel(), None))
    return np.asarray(totals / (counts + 100))  # a guest's few deals would be all noise


def right_folding(workers: Workers, rivals: Sequence[Policy], rules: Rules, seed: int) -> Floats:
    """Return the shares of its deals that `expert` passes and drops among these rivals."""
    lineup = Setting(len(rivals) + 1, rules, Opponents(tuple(rivals))).seat(Policy(BEST_POLICY))
    job = replace(lineup.job(seed, COUNTED), rules=with_rule(rules, "max_rounds", DROP_ROUND))
    counts = workers.total(job, range(DEALS_FOR_FOLDS), count_folds, "Folding", 500).sum(axis=0)
    return np.asarray(counts[1:3] / counts[0])
