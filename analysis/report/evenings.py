"""Evenings: a run's deals taken in blocks, with everyone moving up a seat after each deal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, grouped_quantile

LENGTHS = (10, 30, 100)
SPREAD = (0.05, 0.25, 0.75, 0.95)
COVERED = 0.95  # the share of evenings that the chips to bring must last through
FEWEST_EVENINGS = 20


@dataclass(frozen=True)
class Evenings:
    count: int
    bad: Estimate  # one evening in twenty ends below this
    good: Estimate  # and one in twenty above this
    bring: Estimate


def running_totals(chips: NDArray[Any], length: int) -> NDArray[np.int64]:
    """[evening, deal, player] from `chips[deal, seat]`. Seat 1 is the next dealer."""
    deals, players = len(chips) // length * length, chips.shape[1]
    seats = (np.arange(players) - np.arange(deals)[:, None]) % players
    by_player = np.take_along_axis(chips[:deals], seats, axis=1)
    return by_player.reshape(-1, length, players).cumsum(axis=1, dtype=np.int64)


def evenings_of(chips: NDArray[Any], length: int) -> Evenings:
    totals = running_totals(chips, length)
    if len(totals) < FEWEST_EVENINGS:
        return Evenings(len(totals), UNKNOWN, UNKNOWN, UNKNOWN)
    results, deepest_debts = totals[:, -1], -totals.min(axis=1, initial=0)
    bad, good = (grouped_quantile(results, share) for share in (SPREAD[0], SPREAD[-1]))
    return Evenings(len(totals), bad, good, grouped_quantile(deepest_debts, COVERED))
