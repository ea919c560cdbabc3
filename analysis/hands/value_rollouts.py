"""Many first turns, each kept and passed many times, in one job."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.many_starts import StartsInTurn
from dragulji.analysis.compute.paired import hero_rows, priced, steady_chips, steady_mean
from dragulji.analysis.compute.workers import Workers, split
from dragulji.analysis.policies.lineup import SeatedOpponents
from dragulji.analysis.stats.intervals import UNKNOWN
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Fields, Job, Start
from dragulji.sim.play.seated_policy import SeatedPolicy

_DEALS_IN_A_CHUNK = 1000
_LABEL = "Rolling the hands out"


@dataclass(frozen=True, eq=False)
class FirstTurns(Sequence[Start]):
    """A row for each hand. Seats count from 0."""

    open_cards: NDArray[np.int8]
    hands: NDArray[np.int8]
    seats: NDArray[np.int64]
    passed: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.hands)

    def __getitem__(self, row: Any) -> Any:
        return Start(
            PASS_ROUND,
            int(self.seats[row]),
            int(self.open_cards[row]),
            conditioned=True,
            passed=int(self.passed[row]),
            hand=tuple(self.hands[row].tolist()),
        )


def rolled_out(
    workers: Workers,
    turns: FirstTurns,
    hero: SeatedPolicy,
    table: SeatedOpponents,
    rules: Rules,
    rollouts: int,
    seed: int,
) -> dict[str, NDArray[Any]]:
    """The columns `rollout_gain`, its interval, and the `rollouts` behind it."""
    branches = tuple(table.branch(action=action) for action in ("keep", "pass"))
    policies, fields = (*table.policies, hero), ("reached", "chips")
    job = Job(rules, policies, branches, seed, fields, StartsInTurn(turns))
    deals, sums = range(len(turns) * rollouts), np.zeros((len(turns), 3), np.int64)
    if deals:
        # Luck is priced on one deal each of many hands.
        job, price = priced(workers, job, len(deals), _LABEL)
        job, chunks = replace(job, deals_per_start=rollouts), split(deals, _DEALS_IN_A_CHUNK)
        with (
            progress_bar(_LABEL, len(deals)) as advance,
            closing(workers.map(job, chunks, partial(_sums, rollouts, price))) as played,
        ):
            for chunk, part in played:
                sums[chunk.start // rollouts :][: len(part)] += part
                advance(len(chunk))
    means = np.reshape([steady_mean(*row) for row in sums.tolist()], (-1, 3))
    return dict(zip(UNKNOWN.columns("rollout_gain"), means.T, strict=True)) | {
        "rollouts": sums[:, 0]
    }


def _sums(rollouts: int, price: float, fields: Fields, chunk: range) -> tuple[range, Any]:
    """For each hand that the chunk touches: its deals, and the sum of their gains and squares."""
    deals, own = hero_rows(fields)
    keep, fold = steady_chips(own, price).T
    first, gain = chunk.start // rollouts, keep - fold
    sums = np.zeros((chunk[-1] // rollouts - first + 1, 3), np.int64)
    terms = np.column_stack([np.ones_like(gain), gain, gain**2])
    np.add.at(sums, (chunk.start + deals) // rollouts - first, terms)
    return chunk, sums
