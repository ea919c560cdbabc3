"""A run's totals. They are whole numbers, so they add up alike in any order and any chunks."""

from dataclasses import dataclass
from operator import add

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.actions import DROPPED, PASSED
from dragulji.sim.play.job import Fields

TOTALLED_FIELDS = ("chips", "won", "status", "turns", "void", "digest")


@dataclass(frozen=True)
class Totals:
    deals: int
    void_deals: int
    turns: int
    turns_squared: int
    digest: int
    # One for each seat.
    chips: list[int]
    chips_squared: list[int]
    wins: list[int]
    passes: list[int]
    drops: list[int]

    @property
    def checksum(self) -> str:
        return f"{self.digest % 2**32:08x}"

    def __add__(self, other: "Totals") -> "Totals":
        sums = [
            list(map(add, mine, theirs)) if isinstance(mine, list) else mine + theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        ]
        return Totals(*sums)  # type: ignore[arg-type]


def no_totals(players: int) -> Totals:
    return Totals(0, 0, 0, 0, 0, *([0] * players for _ in range(5)))


def totals_of(fields: Fields, chunk: range) -> Totals:
    """The reducer for a run that keeps no rows."""
    chips, status = fields["chips"].astype(np.int64), fields["status"]
    turns = np.einsum("dbs->d", fields["turns"]).astype(np.int64)
    return Totals(
        deals=len(chunk),
        void_deals=int(fields["void"][:, 0, 0].sum()),
        turns=int(turns.sum()),
        turns_squared=int(turns @ turns),
        digest=int(fields["digest"].sum(dtype=np.int64)),
        chips=_by_seat(chips),
        chips_squared=_by_seat(chips * chips),
        wins=_by_seat(fields["won"]),
        passes=_by_seat(status == PASSED),
        drops=_by_seat(status == DROPPED),
    )


def _by_seat(values: NDArray[np.integer] | NDArray[np.bool]) -> list[int]:
    return [int(values[:, 0, seat].sum(dtype=np.int64)) for seat in range(values.shape[2])]
