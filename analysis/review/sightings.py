"""A record's moments as their players saw them, each worked out once."""

import hashlib
from typing import Any

from dragulji.analysis.deals.moments import Moment, cut_at, moments_of
from dragulji.analysis.deals.record import DealRecord, seen_from
from dragulji.analysis.reading.recorded import public_game
from dragulji.analysis.review.judge import Judge
from dragulji.analysis.review.prices import Prices, network_prices


class Sightings:
    def __init__(self, record: DealRecord, judge: Judge, seed: int) -> None:
        self.record, self.judge, self._seed = record, judge, seed
        self.moments = list(moments_of(record))
        self._views: dict[int, DealRecord] = {}
        self._games: dict[Moment, Any] = {}
        self._prices: dict[Moment, Prices] = {}

    def seen_by(self, seat: int) -> DealRecord:
        if seat not in self._views:
            self._views[seat] = seen_from(self.record, seat)
        return self._views[seat]

    def before(self, moment: Moment) -> DealRecord:
        """All that the player knew, and nothing else."""
        return cut_at(self.seen_by(moment.seat), moment)

    def game(self, moment: Moment) -> Any:
        if moment not in self._games:
            self._games[moment] = public_game(self.before(moment), self.judge.rules)
        return self._games[moment]

    def prices(self, moment: Moment) -> Prices:
        if moment not in self._prices:
            self._prices[moment] = network_prices(self.judge, self.game(moment))
        return self._prices[moment]

    def seed_for(self, seat: int, *purpose: int) -> int:
        """It hangs on nothing that the seat did not see, and on no other deal."""
        hand = sorted(self.record._dealt[seat - 1] or ())
        text = repr((self._seed, self.record._open_card, hand, seat, purpose))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])
