"""The study of card play, held against plain runs and stepped tables."""

from collections import Counter

import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.stats.intervals import mean_of
from dragulji.analysis.studies.card_play.examples import find_examples
from dragulji.analysis.studies.card_play.pickups import read_pickups
from dragulji.analysis.studies.card_play.worths import LESSONS, lesson_worths
from dragulji.sim.base.actions import ACTIONS
from dragulji.sim.base.cards import CARD_BY_NAME, JOKER, NO_CARD, card_name, gems_of

EXPERT = "expert:pass=never,drop=never"
RULES = dg.Rules(chips={"no_opening": 20})


def runs_by_seat(hero, rival, players, deals):
    lineups = ([hero if s == seat else rival for s in range(players)] for seat in range(players))
    return [dg.simulate(players, deals, each, seed=4, rules=RULES) for each in lineups]


def test_the_worths_are_differences_between_plain_runs():
    deals = 600

    def chips(hero):
        runs = runs_by_seat(hero, "greedy", 2, deals)
        by_seat = [run.rows()["chips"].to_numpy()[seat::2] for seat, run in enumerate(runs)]
        return np.where(np.arange(deals) % 2, by_seat[1], by_seat[0]).astype(float)

    found = lesson_worths(Threads(2), read_setting(2, "greedy:pass=always", RULES), deals, 4)
    thumb, expert, greedy = map(chips, ("thumb", EXPERT, "greedy"))
    for lesson in LESSONS:
        gains = thumb - chips(f"thumb:{lesson}=0")
        assert found.lessons[lesson].gain == pytest.approx(mean_of(gains))
        assert found.lessons[lesson].changed == np.count_nonzero(gains)
    assert found.thumb_edge == pytest.approx(mean_of(thumb - greedy))
    assert found.expert_edge == pytest.approx(mean_of(expert - greedy))
    share = (thumb - greedy).sum() / (expert - greedy).sum()
    margin = mean_of(thumb - greedy - share * (expert - greedy)).margin / found.expert_edge.value
    assert (found.share.value, found.share.margin) == pytest.approx((share, margin))


def test_the_pickups_are_those_of_a_walk_through_the_turns():
    def side(card):
        return card // 16, card % 16 > 8

    offered, hit = Counter(), Counter()
    for hero, run in enumerate(runs_by_seat("thumb", "racer", 3, 45)):
        for (deal, seat), turns in run.turns().groupby(["deal", "seat"]):
            if deal % 3 != hero or seat == hero + 1:
                continue
            wilds, picked, refused = {JOKER, *gems_of(CARD_BY_NAME[turns["open"].iloc[0]])}, [], []
            for turn in turns.itertuples():
                top, thrown = CARD_BY_NAME.get(turn.pile_top), CARD_BY_NAME[turn.discard]
                if top is not None and top not in wilds:
                    fits = {
                        "refused": top in refused,
                        "near": any(side(c) == side(top) and 0 < abs(c - top) < 3 for c in picked),
                        "same_rank": any(c != top and c % 16 == top % 16 for c in picked),
                        "other": True,
                    }
                    kind = next(kind for kind in fits if fits[kind])
                    held = {CARD_BY_NAME[name] for name in turn.cards.split()}
                    opens = top not in held and any(
                        len(held & set(run)) >= 2
                        for run in (range(low, low + 4) for low in range(top - 3, top + 1))
                        if all(side(c) == side(top) and c % 16 < 13 and c not in wilds for c in run)
                    )
                    tell = "taken" if turn.took_pile else "left"
                    offered.update([kind, tell])
                    hit.update({kind: int(turn.took_pile), tell: int(opens)})
                    (picked if turn.took_pile else refused).append(top)
                picked, refused = [c for c in picked if c != thrown], [*refused, thrown]
    found = read_pickups(Threads(1), read_setting(3, "racer", RULES), 45, 4)
    for kind, (share, cards) in (found.taken | found.for_opening).items():
        assert (cards, share.value) == (offered[kind], pytest.approx(hit[kind] / cards)), kind


def test_an_example_is_a_real_turn_where_the_rule_matters_and_expert_agrees():
    def written(action, card):
        return ACTIONS[action] + ("" if card == NO_CARD else f" {card_name(card)}")

    examples = find_examples(3, 12, 4, RULES)
    assert {"throw_loners", "take_outs", "leave_melds"} <= examples.keys()
    for lesson, example in examples.items():
        table, draws = dg.Table(3, 4, example.deal, RULES), example.pile_top != NO_CARD
        while (table.round, table.seat, len(table.cards) == 16) != (
            example.round,
            example.seat,
            draws,
        ):
            table.apply(table.choice("thumb"))
        assert table.cards == [*map(card_name, example.hand)]
        assert not draws or table.pile_top == card_name(example.pile_top)
        assert table.choice("thumb") == table.choice(EXPERT) == written(*example.move)
        assert table.choice(f"thumb:{lesson}=0") == written(*example.otherwise)
        assert example.move != example.otherwise
        if lesson == "take_outs":
            held = {*example.hand, example.pile_top}
            assert example.outs and held.isdisjoint(example.outs)
            for out in example.outs:
                runs = (set(range(low, low + 4)) for low in range(out - 3, out + 1))
                assert any(run - held == {out} for run in runs)
