"""How much of a result was luck."""

import numpy as np

from dragulji.analysis.deals.record import DealRecord, known_seats
from dragulji.analysis.review.draw_odds import StockWatch
from dragulji.analysis.review.judge import Floats
from dragulji.analysis.review.sightings import Sightings

# How many times the hidden hands are imagined.
_TABLES_FOR_THE_DEAL, _TABLES_FOR_A_DRAW = 32, 2


def tells_every_card(record: DealRecord) -> bool:
    return len(known_seats(record)) == len(record._dealt)


def luck_by_seat(deal: Sightings, seats: list[int]) -> dict[int, float]:
    if not tells_every_card(deal.record):
        return {seat: float(luck_of_cards(deal, seat)[seat - 1]) for seat in seats}
    luck = luck_of_cards(deal, None)
    return {seat: float(luck[seat - 1]) for seat in seats}


def luck_of_cards(deal: Sightings, seat: int | None) -> Floats:
    """Over the deal and each draw: the worth of what came, less the mean of what might have.

    It is by seat. Given a seat, it is that one's own cards alone, as it saw them.
    """
    record, judge = deal.seen_by(seat) if seat else deal.record, deal.judge
    watch = StockWatch(record, judge.rules)

    def keys(turn: int, tables: int) -> list[int]:
        return [deal.seed_for(seat, turn, table) for table in range(tables)] if seat else [0]

    luck = judge.deal_luck(record._open_card, watch.hands, keys(-1, _TABLES_FOR_THE_DEAL))
    for moment in deal.moments:
        if moment.has_drawn:
            continue
        move, game = record._moves[moment.turn], None
        if move.action == "stock" and move.drawn is not None:
            game = deal.game(moment)
            odds = watch.odds(game)
            cards = [move.drawn, *np.flatnonzero(odds).tolist()]
            tables = keys(moment.turn, _TABLES_FOR_A_DRAW)
            worths = judge.draw_worths(game, watch.hands, cards, tables)
            luck += worths[move.drawn] - (odds[:, None] * worths).sum(axis=0)
        watch.follow(move, game)
    return luck
