"""Forced moves, many starts in one job, and the cards and turns that a job can return."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from awkward import numbers

import dragulji as dg
from dragulji.sim.base.actions import ACTIONS
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD
from dragulji.sim.hand import hands
from dragulji.sim.play.job import DEALT_CARDS, TURN_LOG, Branch, Job, Start, play_deals
from dragulji.sim.play.turn_log import TURN_COLUMNS

HAND = tuple(numbers("4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"))
OPEN = CARD_BY_NAME["7D"]


def job_of(start, *branches, policy="greedy", fields=("chips",)):
    seated = dg.Policy(policy).seated(3, dg.Rules())
    forced = tuple(Branch((0, 0, 0), None, *each) for each in branches or [()])
    return Job(dg.Rules(), (seated,), forced, 5, fields, start)


def first_turn(hand, **more):
    return Start(1, 0, OPEN, conditioned=True, passed=0, hand=hand, **more)


@pytest.mark.parametrize(
    ("drawn", "action", "card"),
    [
        ("2C", "discard", "3C"),
        ("2C", "out", "2C"),
        ("2C", "pass", None),
        ("2C", "stock", None),
        (None, "pile", None),
        (None, "drop", None),
    ],
)
def test_a_forced_move_is_checked_like_any_other(drawn, action, card):
    start = first_turn((*HAND, *numbers(drawn or "")))
    with pytest.raises(dg.InputError, match=f"'{action}.*' is not legal for seat 1 in round 1"):
        play_deals(job_of(start, ("keep",), (action, CARD_BY_NAME.get(card, NO_CARD))), 0, 1)


def test_many_starts_play_as_each_does_alone():
    held = [(*HAND[:15], card) for card in numbers("7S 7H 2C JK")]
    starts = [first_turn(held[0]), first_turn(held[1], first_deal=0), *map(first_turn, held[2:])]
    job = replace(job_of(starts, ("keep",), ("pass",)), deals_per_start=5)
    alone = [
        play_deals(replace(job, start=first_turn(hand)), first, 5)["chips"]
        for hand, first in zip(held, (0, 0, 10, 15), strict=True)
    ]
    assert (play_deals(job, 0, 20)["chips"] == np.concatenate(alone)).all()
    assert (play_deals(job, 3, 9)["chips"] == np.concatenate(alone)[3:12]).all()


@pytest.mark.parametrize("policy", ["strong", "random"])  # the second overflows the first log
def test_the_turn_log_follows_the_dealt_cards(policy):
    fields = ("turns", "status", "open_card", DEALT_CARDS, TURN_LOG)
    played = play_deals(job_of(Start(), policy=policy, fields=fields), 7, 6)
    held = [[Counter(hand) for hand in deal] for deal in played[DEALT_CARDS].tolist()]
    turns, tops = np.zeros((6, 1, 3), int), [NO_CARD] * 6
    for row in played[TURN_LOG].tolist():
        turn, cards = dict(zip(TURN_COLUMNS, row, strict=False)), row[len(TURN_COLUMNS) :]
        deal, seat = turn["index"], turn["seat"]
        assert Counter(cards) == held[deal][seat] and turn["pile_top"] == tops[deal]
        open_card = int(played["open_card"][deal, 0, 0])
        assert turn["distance"] == hands.distance(cards, open_card, dg.Rules())
        if ACTIONS[turn["action"]] in ("stock", "pile"):
            held[deal][seat] += Counter([turn["drawn"]])
            held[deal][seat] -= Counter([turn["discard"]])
            turns[deal, 0, seat] += 1
            tops[deal] = turn["discard"]
    assert (turns == played["turns"]).all() and turns.any()
