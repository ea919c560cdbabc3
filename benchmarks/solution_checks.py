"""Checks on the shipped solutions. Each prints a table of the manual.

python -m benchmarks.solution_checks old-advice | crowd | cards
"""

import sys
from dataclasses import replace

import numpy as np

import dragulji as dg
from benchmarks.league import row
from dragulji.analysis.card.edition import KINDS, TABLES
from dragulji.analysis.card.making.measuring import try_out
from dragulji.analysis.card.shipped import shipped_edition, shipped_models, solver_at
from dragulji.analysis.compute.workers import Workers, open_workers
from dragulji.analysis.experiments.best_reply import fit
from dragulji.analysis.experiments.keep_or_fold import KeepSamples, take_samples
from dragulji.analysis.experiments.paired import paired_gain
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.stats.intervals import mean_of, rate
from dragulji.sim.play.job import Branch, Job
from dragulji.sim.play.seated_policy import SeatedPolicy

RULES, SEED = dg.Rules(), 2
DEALS, CROWD_DEALS, CROWD = 30_000, 20_000, 6


def seated(name: str, players: int) -> SeatedPolicy:
    return dg.Policy(name).seated(players, RULES)


def gains(workers: Workers, table: SeatedPolicy, heroes: list, players: int, deals: int) -> list:
    """Of each hero but the last, over the last."""
    branches = tuple(Branch((0,) * players, 1 + number) for number in range(len(heroes)))
    job = Job(RULES, (table, *heroes), branches, SEED, ("chips",))
    return paired_gain(workers, job, range(deals), "Measuring")


def old_advice(workers: Workers) -> None:
    """At a table of experts: the first-turn decisions that differ from strong's, and its cost."""
    for players in (2, 4, 6, 9):
        new, old = seated("expert", players), seated("strong", players)
        models = {"pass": new.passing, "drop": new.dropping}
        hands = Solver(workers, RULES, players, new, None, SEED).samples(
            models, "pass", range(DEALS)
        )
        differ = (hands.values(new.passing) < 0) != (hands.values(old.passing) < 0)
        changed = rate(int(differ.sum()), len(differ))
        advised = replace(new, passing=old.passing, dropping=old.dropping)
        (cost,) = gains(workers, new, [new, advised], players, DEALS)
        row((players, f"{changed.value:.1%} ± {100 * changed.margin:.1f}", cost))


def crowd_samples(workers: Workers, policy: SeatedPolicy) -> KeepSamples:
    """Third turns at a table of the policy's own kind where, for once, nobody passed."""
    job = decision_job(RULES, policy, policy, CROWD, "drop", SEED, any_history=True)
    job = replace(job, start=replace(job.start, passed=0))
    return KeepSamples.joined(workers.run(job, range(CROWD_DEALS), take_samples, "Sampling"))


def crowd(workers: Workers) -> None:
    """How well the model fits when all stay in, and what a better fit wins against greedy."""
    for name, card in (("strong", "card"), ("expert", "expert-card")):
        policy = seated(name, CROWD)
        samples = crowd_samples(workers, policy)
        values, dropped = samples.values(policy.dropping), samples.fact("dropped")
        misses = values - samples.gain
        row((f"`{name}`", *(mean_of(misses[np.minimum(dropped, 2) == n]) for n in range(3))))
        columns = np.column_stack([samples.terms(), samples.luck, samples.gain])
        sums = moments(samples.fact("ahead"), samples.fact("behind"), columns, values)
        refitted = replace(policy, dropping=fit(sums, CROWD, policy.dropping))
        heroes = [refitted, seated(card, CROWD), replace(policy, dropping="never"), policy]
        row((f"`{name}`", *gains(workers, seated("greedy", CROWD), heroes, CROWD, CROWD_DEALS)))


def cards(workers: Workers) -> None:
    """The shipped cards for four against greedy, which neither table's were fitted to."""
    greedy = read_opponents("greedy").seated(4, RULES)
    solver = replace(solver_at("loose", workers, 4, seed=0), opponents=greedy)
    ways = {
        f"{table} {kind}": shipped_edition(table, 4).wordings.conditions(kind)
        for table in TABLES
        for kind in KINDS
    }
    trial = try_out(solver, shipped_models("loose", 4), ways, range(DEALS))
    for table in TABLES:
        row((table.title(), *(trial.gain(f"{table} {kind}") for kind in KINDS)))


if __name__ == "__main__":
    with open_workers() as opened:
        {"old-advice": old_advice, "crowd": crowd, "cards": cards}[sys.argv[1]](opened)
