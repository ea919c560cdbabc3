"""Luck is what the cards brought: each hand's and draw's worth, less that of what might have come.

It has mean zero whoever plays, under any rules, however good or bad those worths are.
"""

from typing import Any

import numpy as np

from dragulji.analysis.belief.recorded import public_game
from dragulji.analysis.evaluation.network import expert_record
from dragulji.analysis.policies.networks import shipped_evaluator
from dragulji.analysis.records.record import DealRecord, known_seats, seen_from
from dragulji.analysis.review.draw_odds import Hands, StockWatch
from dragulji.analysis.review.positions import PositionCache
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.cards import LANE
from dragulji.sim.base.rules import Rules
from dragulji.sim.evaluation.values import Bench, add_deal_luck, add_draw_values
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.machine.records import new
from dragulji.sim.network.layers import fill_network

# How many times the hidden hands are imagined.
_TABLES_FOR_THE_DEAL, _TABLES_FOR_A_DRAW = 32, 2


def tells_every_card(record: DealRecord) -> bool:
    return len(known_seats(record)) == len(record.dealt)


def luck_by_seat(deal: PositionCache, seats: list[int]) -> dict[int, float]:
    """Return each seat's luck: in all the cards if they are known, or else in its own."""
    whole = luck_of_cards(deal, None) if tells_every_card(deal.record) else None
    return {
        seat: float((luck_of_cards(deal, seat) if whole is None else whole)[seat - 1])
        for seat in seats
    }


def luck_of_cards(deal: PositionCache, seat: int | None) -> Floats:
    """Over the deal and each draw: the worth of what came, less the mean of what might have.

    It is by seat. Given a seat, it is that one's own cards alone, as it saw them.
    """
    record = seen_from(deal.record, seat) if seat else deal.record
    watch, values = StockWatch(record), _CardValues(len(record.dealt), record.rules)
    hand = sorted(record.dealt[seat - 1] or ()) if seat else []

    def keys(turn: int, tables: int) -> list[int]:
        purposes = ((record.open_card, hand, seat, (turn, table)) for table in range(tables))
        return [deal.seed_for(*each) for each in purposes] if seat else [0]

    luck = values.deal_luck(record.open_card, watch.hands, keys(-1, _TABLES_FOR_THE_DEAL))
    for point in deal.points:
        if point.has_drawn:
            continue
        turn, game = record.turns[point.turn], None
        if turn.action == "stock" and turn.drawn is not None:
            game = public_game(deal.position(point))
            odds = watch.odds(game)
            cards = [turn.drawn, *np.flatnonzero(odds).tolist()]
            found = values.of_draws(game, watch.hands, cards, keys(point.turn, _TABLES_FOR_A_DRAW))
            luck += found[turn.drawn] - (odds[:, None] * found).sum(axis=0)
        watch.follow(turn, game)
    return luck


class _CardValues:
    """The evaluator's values of hands and draws, for one thread. A key imagines hidden hands."""

    def __init__(self, players: int, rules: Rules) -> None:
        self._players, self._rules = players, rules
        self._policy, self._bench = expert_record(players), new(Bench)
        fill_network(self._bench.evaluator.network, shipped_evaluator())

    def of_draws(self, game: Any, hands: Hands, cards: list[int], keys: list[int]) -> Floats:
        """Return by [card, seat] what each player can expect if that card is drawn."""
        values, mask = np.zeros((4 * LANE, self._players)), sum(1 << card for card in set(cards))
        for key in keys:
            add_draw_values(self._policy, game, hands, mask, key, self._bench, values)
        return values / len(keys)

    def deal_luck(self, open_card: int, hands: Hands, keys: list[int]) -> Floats:
        """Return each seat's luck in the hands that were dealt."""
        luck, rules = np.zeros(self._players), rules_by_open_card(self._rules)
        for key in keys:
            add_deal_luck(self._policy, rules, open_card, hands, key, self._bench, luck)
        return luck / len(keys)
