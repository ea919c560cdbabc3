"""With the standings, a move is priced by the chance of winning the evening."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.paired import chips_from_hero
from dragulji.analysis.text.messages import _

TOP = "top"
TOP_PARTS = 24  # of a percentage point. Each rollout's chance is a whole number of these
MAX_DEALS_LEFT = 200
_ENDINGS_A_ROLLOUT, _ENDINGS, _DEALS = 200, 20_000, 4000
_FIRST_DEAL = 10**9  # deals that no rollout meets


@dataclass(frozen=True)
class Standings:
    chips: Sequence[int]  # so far, by seat
    deals_left: int  # after this one


@dataclass(frozen=True, eq=False)
class Endings:
    """Ways for the evening to end, but for this deal. Later deals are played for chips."""

    totals: NDArray[np.int32]  # by [ending, seat]
    hero: int

    def top_chances(self, chips: NDArray[Any], deals: NDArray[Any]) -> NDArray[np.int64]:
        """Return the hero's chance in TOP_PARTS, from this deal's `chips[deal, option, seat]`."""
        count = min(_ENDINGS_A_ROLLOUT, len(self.totals))
        met = self.totals[(deals[:, None] * count + np.arange(count)) % len(self.totals)]
        chances = []
        for option in range(chips.shape[1]):
            totals = met + chips[:, option, None]
            leads = totals == totals.max(axis=-1, keepdims=True)
            chances.append((leads[..., self.hero] / leads.sum(axis=-1)).mean(axis=1))
        return np.asarray(np.rint(100 * TOP_PARTS * np.column_stack(chances)), np.int64)


def endings_of(
    workers: Workers, lineup: Lineup, standings: Standings, hero: int, seed: int
) -> Endings:
    """Draw the later deals from a pool that is played at this table, with the deal going round."""
    players, totals = lineup.players, np.array([standings.chips], np.int32)
    if not standings.deals_left:
        return Endings(totals, hero)
    first, each = _FIRST_DEAL - _FIRST_DEAL % players, _DEALS // players
    job = lineup.job(seed, ("chips",))
    played = workers.run(
        job, range(first, first + each * players), chips_from_hero, _("Playing"), 500
    )
    pool = np.concatenate(played).reshape(each, players, players)  # [deal, the hero's seat, player]
    lots, later = np.random.default_rng(seed), np.zeros((_ENDINGS, players), np.int32)
    for step in range(1, standings.deals_left + 1):
        later += pool[lots.integers(each, size=_ENDINGS), (hero - step) % players]
    return Endings(totals + np.roll(later, hero, axis=1), hero)
