"""Sampling the hidden cards to fit what one player knows."""

from collections import Counter

import numpy as np
import pytest
from awkward import numbers

from dragulji import Policy, Rules
from dragulji.analysis.records.played import record_deal
from dragulji.sim.base.cards import ALL_CARDS, CARD_BY_NAME, copies_in_play
from dragulji.sim.hand.bag import cards_of, load
from dragulji.sim.play import job as jobs
from dragulji.sim.play.job import Branch, Job, Start, play_deals

HAND = tuple(numbers("4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"))
OPEN = CARD_BY_NAME["7D"]
PICKY = "greedy:pass=opening_gap>=2,drop=distance>=4"


def job_from(start, players=4, fields=("chips", "reached"), policy=PICKY, action="keep"):
    player = Policy(policy).seated(players, Rules())
    return Job(Rules(), (player,), (Branch((0,) * players, action=action),), 3, fields, start)


def known(**changes):
    fixed = {"open_card": OPEN, "hand": HAND, "conditioned": True, "max_attempts": 3000}
    return Start(**fixed | {"round": 1, "hero": 2, "passed": 0} | changes)


@pytest.mark.parametrize(("round_", "playing"), [(1, 3), (3, 2)])
def test_fitted_hands_match_deals_picked_out_of_plain_play(round_, playing):
    fields = ("reached", "at_playing", "status", "opening_gap", "distance", "wilds", "chips")
    policy = "greedy:pass=opening_gap>=2"
    plain = play_deals(job_from(Start(round=round_, hero=2), 4, fields, policy), 0, 30_000)
    picked = plain["at_playing"][:, 0, 2] == playing
    start = Start(round=round_, hero=2, conditioned=True, passed=4 - playing, max_attempts=100)
    fitted = play_deals(job_from(start, 4, fields, policy), 50_000, 6000)
    assert (fitted["at_playing"][:, 0, 2] == playing).all()
    for name in fields[2:]:
        for seats in ([0, 1, 3], [2]):
            a, b = plain[name][picked][:, 0, seats].sum(1), fitted[name][:, 0, seats].sum(1)
            error = np.sqrt(a.var() / len(a) + b.var() / len(b))
            assert abs(a.mean() - b.mean()) <= 4 * error, (name, seats)


def test_whoever_kept_holds_a_hand_worth_keeping():
    fields = play_deals(job_from(known(hero=8), 9, ("reached", "opening_gap")), 0, 100)
    assert fields["reached"][:, 0, 8].all()
    assert fields["opening_gap"][:, 0, :8].max() == 1


@pytest.mark.parametrize(
    ("players", "changes"),
    [
        (4, {"hero": 0, "buried": tuple(numbers("3H 3H"))}),
        (4, {"passed": 1, "hand": (*HAND, CARD_BY_NAME["KS"])}),
        (9, {"hero": 8, "passed": 5, "hand": HAND[:2]}),
    ],
)
def test_no_card_is_made_or_lost(players, changes):
    job = job_from(known(**changes), players)
    for deal in range(25):
        fields, work = jobs._run(job, deal, 1, 0, None)
        game, stock = work.game, work.game.stock
        assert fields["reached"].sum() == 1
        in_stock = [c for c in stock.cards[: stock.block_start[stock.blocks]].tolist() if c >= 0]
        seats = game.seats.view(np.recarray)[:players]
        held = [card for seat in seats for card in cards_of(load(seat.hand))]
        cards = Counter([*in_stock, *held, *game.pile[: game.pile_height].tolist()])
        assert len(in_stock) == stock.height
        assert cards == {card: copies_in_play(card, OPEN) for card in ALL_CARDS}


def test_cards_seen_before_the_first_move_cannot_be_taken():
    job = job_from(known(hero=0, buried=tuple(numbers("3H"))))
    assert {record_deal(job, deal)[1].to_dict()["moves"][0]["action"] for deal in range(5)} == {
        "stock"
    }
