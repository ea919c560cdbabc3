"""How much of a result was luck.

The luck of the cards has mean zero whoever plays, but it misses how moves happened to meet the
hidden hands, as when one of two equal discards is the one that the next player needs. What the
moves' prices leave of the result misses nothing, but takes on their errors. Where both can be had,
luck is their mean.
"""

from typing import NamedTuple

import numpy as np

from dragulji.analysis.deals.moments import next_moment
from dragulji.analysis.deals.record import DealRecord, known_seats
from dragulji.analysis.review.draw_odds import StockWatch
from dragulji.analysis.review.judge import Floats
from dragulji.analysis.review.sightings import Sightings

# How many times the hidden hands are imagined.
_TABLES_FOR_THE_DEAL, _TABLES_FOR_A_DRAW = 32, 2
_FIRST_SEATS_EDGE = 0.4  # chips a deal, and the last seat's loss; much the same at every table


class Luck(NamedTuple):
    whole: float
    of_cards: float


def tells_every_card(record: DealRecord) -> bool:
    return len(known_seats(record)) == len(record._dealt)


def luck_by_seat(deal: Sightings, seats: list[int]) -> dict[int, Luck]:
    record = deal.record
    if not tells_every_card(record):
        own = {seat: float(luck_of_cards(deal, seat)[seat - 1]) for seat in seats}
        return {seat: Luck(luck, luck) for seat, luck in own.items()}
    whole = of_cards = luck_of_cards(deal, None)
    if record._chips and next_moment(record) is None:
        whole = (of_cards + np.array(record._chips, float) - due_to_play(deal)) / 2
    return {seat: Luck(float(whole[seat - 1]), float(of_cards[seat - 1])) for seat in seats}


def due_to_play(deal: Sightings) -> Floats:
    """By seat: the chips that its place and everyone's moves can be expected to bring.

    What one player loses by a move, the rivals who keep their hands share.
    """
    moves, players = deal.record._moves, deal.judge.players
    due = np.linspace(_FIRST_SEATS_EDGE, -_FIRST_SEATS_EDGE, players)
    passers = {move.seat for move in moves if move.action == "pass"}
    still_in = set(range(1, players + 1))
    for moment in deal.moments:
        loss, rivals = deal.prices(moment).losses[moment.made or ""].value, still_in - {moment.seat}
        gainers = rivals - passers or rivals
        due[moment.seat - 1] -= loss
        due[[seat - 1 for seat in gainers]] += loss / len(gainers)
        still_in = rivals if moves[moment.turn].leaves else still_in
    return due


def luck_of_cards(deal: Sightings, seat: int | None) -> Floats:
    """Over the deal and each draw: the worth of what came, less the mean of what might have.

    It is by seat. Given a seat, it is that one's own cards alone, as it saw them.
    """
    record, judge = deal.seen_by(seat) if seat else deal.record, deal.judge
    watch = StockWatch(record)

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
