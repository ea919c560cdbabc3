"""Luck, and the chances of the draws that it is measured against."""

from collections import Counter

import numpy as np
import pytest
from recorded_deals import LEAVING, as_seen_by, played

import dragulji as dg
from dragulji.analysis.belief.recorded import public_game
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.review.draw_odds import StockWatch
from dragulji.analysis.review.positions import PositionCache
from dragulji.analysis.stats.intervals import mean_of
from dragulji.sim.base.actions import ACTIONS, DISCARD, GO_OUT
from dragulji.sim.base.cards import ALL_CARDS, CARD_BY_NAME, JOKER, NO_CARD, card_name, gems_of
from dragulji.sim.game.stepper import Stepper
from dragulji.sim.hand.bag import cards_of, load

RULES = dg.Rules()
NEARLY = "3H 4H 5H 6H QH KH JK 6D 8D 9C 9S 9D 2S 3S 4S AC".split()  # noqa: SIM905


def draws(deal):
    """For each draw that the record tells: the odds given, and the cards that really could come."""
    [record], players = dg.read_records(deal), len(deal["dealt"])
    seen, watch = PositionCache(record, Company(), 0), StockWatch(record)
    true = Stepper(players, players, deal["deal"], RULES)
    for moment in (each for each in seen.points if not each.has_drawn):
        move, game, stock = record.turns[moment.turn], None, true.game.stock
        if move.action == "stock" and move.drawn is not None:
            game, block = public_game(seen.position(moment)), stock.places[stock.height - 1]
            cards = cards_of(load(stock.left.view(np.recarray)[block]))
            pile = true.game.pile[: true.game.pile_height - 1].tolist()
            yield watch.odds(game), Counter(cards if stock.height else pile), true.game
        watch.follow(move, game)
        true.apply(ACTIONS.index(move.action), NO_CARD)
        if move.discard is not None:
            true.apply(GO_OUT if move.out else DISCARD, move.discard)


@pytest.mark.parametrize("policy", ["greedy", LEAVING])
def test_with_every_card_known_the_odds_are_the_stock_s_own(policy):
    places = set()
    for deal in played(9, policy):
        for odds, cards, game in draws(deal):
            assert {c: odds[c] for c in np.flatnonzero(odds)} == pytest.approx(
                {card: copies / cards.total() for card, copies in cards.items()}
            )
            top = game.stock.places[game.stock.height - 1]
            places.add("reshuffled" if game.seen.history.reshuffles else "given up" if top else "")
    assert ("given up" if policy == LEAVING else "reshuffled") in places


@pytest.mark.parametrize("players", [4, 9])
def test_one_seat_s_odds_of_a_wild_are_right_on_average(players):
    errors = []
    for deal in played(players, LEAVING, deals=25):
        wilds = [JOKER, *gems_of(CARD_BY_NAME[deal["open"]])]
        found = list(draws(as_seen_by(deal, 2)))
        assert all(odds.sum() == pytest.approx(1) for odds, _cards, _game in found)
        errors.append(
            sum(
                odds[wilds].sum() - sum(map(c.__getitem__, wilds)) / c.total()
                for odds, c, _ in found
            )
        )
    assert mean_of(errors).low < 0 < mean_of(errors).high


def test_the_luck_of_a_draw_averages_zero_and_the_winning_card_is_luckiest():
    start = {"open": "7D", "dealt": [NEARLY, None, None], "moves": []}
    unseen = Counter({card_name(card): 6 if card == JOKER else 3 for card in ALL_CARDS})
    unseen -= Counter([*NEARLY, "7D"])
    deals = [start | {"moves": [{"seat": 1, "action": "stock", "drawn": card}]} for card in unseen]
    before, *after = dg.review([start, *deals], quick=True).deals.luck
    luck = dict(zip(unseen, np.array(after) - before, strict=True))
    assert before > 5
    assert sum(luck[card] * copies for card, copies in unseen.items()) == pytest.approx(0, abs=1e-6)
    assert set(sorted(luck, key=luck.get)[-4:]) == {"7D", "7C", "7S", "JK"}


def test_the_luck_of_the_deal_averages_zero_as_the_hands_go_round():
    deal = played(4)[0]
    turned = [
        {"open": deal["open"], "dealt": deal["dealt"][at:] + deal["dealt"][:at], "moves": []}
        for at in range(4)
    ]
    luck = dg.review(turned, quick=True).deals
    assert luck.luck.abs().max() > 1
    assert list(luck.groupby("seat").luck.sum()) == pytest.approx([0] * 4, abs=1e-6)


def test_luck_sums_to_zero_and_takes_out_most_of_the_variance():
    found = dg.review(played(4, "strong", deals=25), quick=True).deals
    assert found.groupby("deal").luck.sum().abs().max() < 1e-6
    assert found.chips.var() > 2 * (found.chips - found.luck).var()
