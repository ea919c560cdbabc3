"""How often the intervals of `advise` hold, over many seeds: `python -m benchmarks.race`.

Each position is played out once, at length. Every seed then draws its samples from that pool, whose
means are therefore the truth.
"""

from dataclasses import replace
from itertools import count
from typing import Any
from unittest.mock import patch

import numpy as np

import dragulji as dg
from benchmarks.tables import print_table
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.evaluation.plan import RolloutPlan, plan_rollouts
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.records.decisions import last_position
from dragulji.analysis.records.sightings import Company
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.play.job import HELD_CARDS, TURN_LOG, Job, play_deals

SEEDS, POOL = 400, 4000
POSITIONS = {"a draw in round 4": 16, "a discard in round 4": 17}  # by the cards held


class Pool(Threads):
    def __init__(self, plan: RolloutPlan) -> None:
        self.branches, self.chains = plan.job.branches, POOL // plan.chain
        job = replace(plan.job, fields=tuple(set(plan.job.fields) - {TURN_LOG}))
        self.fields = play_deals(job, 0, self.chains * plan.chain)
        self.fields[HELD_CARDS].fill(NO_CARD)
        # A pool's luck does not quite cancel, as that of all deals does.
        luck = self.fields["judged_luck"]
        luck -= luck.mean(axis=0).round().astype(luck.dtype)
        chips = self.fields["chips"][:, :, plan.position.seat - 1].mean(axis=0)
        self.truth = dict(zip(map(str, plan.options), chips, strict=True))
        self.chain = plan.chain

    def total(self, job: Job, deals: range, reduce: Any, label: str, chunk: int = 0) -> Any:
        assert job.deals_per_start == self.chain
        chains = np.random.default_rng([job.seed, deals.start]).choice(self.chains, len(deals))
        rows = (self.chain * chains[:, None] + np.arange(self.chain)).ravel()[: len(deals)]
        played = [self.branches.index(branch) for branch in job.branches]
        fields = {name: values[rows] for name, values in self.fields.items()}
        return reduce({n: v if n == HELD_CARDS else v[:, played] for n, v in fields.items()}, deals)


def position(cards: int) -> Any:
    """From the first deal in which all four stay until round 4."""
    for seed in count():
        table = dg.Table(4, seed)
        while not table.over and (table.round, len(table.cards)) < (4, cards):
            table.apply(table.choice("expert"))
        moves = table.record().to_dict()["moves"]
        if not table.over and not any(move["action"] in ("pass", "drop") for move in moves):
            return table.record()


def shares(cards: int) -> list[str]:
    record = position(cards)
    asked = last_position(record, Company(read_opponents("expert")))
    plan = plan_rollouts(asked, asked.legal_moves, dg.Policy("expert"), 0)
    pool = Pool(plan)
    truth = pool.truth
    ranked = sorted(truth, key=truth.__getitem__, reverse=True)
    played, found = ranked[len(ranked) // 2], []
    for seed in range(1, SEEDS + 1):
        with patch("dragulji.analysis.evaluation.evaluate.plan_rollouts") as planned:
            planned.return_value = replace(plan, job=replace(plan.job, seed=seed))
            advice = dg.advise(record=record, played=played, scheduler=pool)
        options, loss = advice.options, truth[advice.best] - truth[played]
        real = options.index.map(truth)
        low, high = advice.loss_ci95 or (0, 0)
        found.append(
            [
                ranked[0] in advice.equal,
                np.mean((options.chips_low <= real) & (real <= options.chips_high)),
                advice.edge_ci95[0] <= real[0] - real[1] <= advice.edge_ci95[1],
                low <= loss <= high,
                (advice.loss or 0) - max(0, loss),
            ]
        )
    *held, excess = np.mean(found, axis=0)
    return [*(f"{share:.0%}" for share in held), f"{excess:+.2f}"]


if __name__ == "__main__":
    print_table(
        ("Position", "Best in equal", "Chips hold", "Edge holds", "Loss holds", "Excess loss"),
        [(name, *shares(cards)) for name, cards in POSITIONS.items()],
    )
