"""How much of a result was luck.

The luck of the cards has mean zero whoever plays, but it misses how moves happened to meet the
hidden hands, as when one of two equal discards is the one that the next player needs. What the
moves' prices leave of the result misses nothing, but takes on their errors. Where both can be had,
luck is their mean.
"""

from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.belief.recorded import public_game
from dragulji.analysis.evaluation.network import NO_LOSS, expert_record
from dragulji.analysis.model.move import KEEPING
from dragulji.analysis.policies.networks import shipped_evaluator
from dragulji.analysis.records.decisions import next_decision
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
_FIRST_SEATS_EDGE = 0.4  # chips a deal, and the last seat's loss; much the same at every table


class Luck(NamedTuple):
    whole: float
    of_cards: float


def tells_every_card(record: DealRecord) -> bool:
    return len(known_seats(record)) == len(record.dealt)


def luck_by_seat(deal: PositionCache, seats: list[int]) -> dict[int, Luck]:
    record = deal.record
    if not tells_every_card(record):
        own = {seat: float(luck_of_cards(deal, seat)[seat - 1]) for seat in seats}
        return {seat: Luck(luck, luck) for seat, luck in own.items()}
    whole = of_cards = luck_of_cards(deal, None)
    if record.chips and next_decision(record) is None:
        whole = (of_cards + np.array(record.chips, float) - due_to_play(deal)) / 2
    return {seat: Luck(float(whole[seat - 1]), float(of_cards[seat - 1])) for seat in seats}


def due_to_play(deal: PositionCache) -> Floats:
    """By seat: the chips that its place and everyone's moves can be expected to bring.

    What one player loses by a move, the rivals who keep their hands share.
    """
    moves, players = deal.record.turns, len(deal.record.dealt)
    due = np.linspace(_FIRST_SEATS_EDGE, -_FIRST_SEATS_EDGE, players)
    passers = {move.seat for move in moves if move.action == "pass"}
    still_in = set(range(1, players + 1))
    for point in deal.points:
        loss = deal.evaluation(point).losses.get(point.made or KEEPING, NO_LOSS).value
        rivals = still_in - {point.seat}
        gainers = rivals - passers or rivals
        due[point.seat - 1] -= loss
        due[[seat - 1 for seat in gainers]] += loss / len(gainers)
        still_in = rivals if moves[point.turn].leaves else still_in
    return due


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
        self._policy, self._bench = expert_record(players, rules), new(Bench)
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
