"""A record's moments as their players saw them, each worked out once."""

import hashlib
from typing import Any

from dragulji.analysis.deals.moments import Moment, cut_at, moments_of
from dragulji.analysis.deals.record import DealRecord, last_hand, seen_from
from dragulji.analysis.reading.recorded import reading_of
from dragulji.analysis.review.judge import Judge
from dragulji.analysis.review.prices import Prices, network_prices
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.reading.past import Past
from dragulji.sim.reading.retrace import game_after


class Sightings:
    def __init__(self, record: DealRecord, judge: Judge, seed: int) -> None:
        self.record, self.judge, self._seed = record, judge, seed
        self.moments = list(moments_of(record))
        self._views: dict[int, DealRecord] = {}
        self._pasts: dict[int, Past] = {}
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
            past = self._past_at(moment)
            self._games[moment] = game_after(past, self.judge.players, self.judge.rules)
        return self._games[moment]

    def _past_at(self, moment: Moment) -> Past:
        """Cut from the seat's longest past, which is quicker than reading each from the record."""
        if moment.seat not in self._pasts:
            last = next(each for each in reversed(self.moments) if each.seat == moment.seat)
            self._pasts[moment.seat] = reading_of(self.before(last), self.judge.rules).told
        whole = self._pasts[moment.seat]
        turns = list(whole.turns[: moment.turn])
        if moment.has_drawn:
            turns.append(whole.turns[moment.turn]._replace(discard=NO_CARD))
        return Past(whole.open_card, last_hand(self.before(moment), moment.seat), turns)

    def prices(self, moment: Moment) -> Prices:
        if moment not in self._prices:
            self._prices[moment] = network_prices(self.judge, self.game(moment))
        return self._prices[moment]

    def seed_for(self, seat: int, *purpose: int) -> int:
        """It hangs on nothing that the seat did not see, and on no other deal."""
        hand = sorted(self.record._dealt[seat - 1] or ())
        text = repr((self._seed, self.record._open_card, hand, seat, purpose))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])
