"""`hand_values`, against what the simulator's own players see and do."""

import numpy as np
import pandas as pd
import pytest

import dragulji as dg
from dragulji.analysis.experiments.keep_or_fold import model_gains
from dragulji.analysis.hands.features import first_turn_facts
from dragulji.analysis.notation.card_columns import read_plain
from dragulji.analysis.notation.parser import parse_cards
from dragulji.analysis.stats.intervals import mean_of
from dragulji.sim.base.cards import CARD_BY_NAME
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import Branch, Job, Start, play_deals

HAND = "4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"
ONE = pd.DataFrame({"open": ["7D"], "cards": [HAND]})


@pytest.fixture(scope="module")
def run():
    return dg.simulate(4, 400, "expert", seed=2)


def test_features_and_the_sign_of_the_gain_are_those_of_experts_first_turn(run):
    first = run.rows(["seat", "passed", *FACT_NAMES[:-1]]).query("seat == 1")
    values = dg.hand_values(run.hands().query("seat == 1"))
    pd.testing.assert_frame_equal(values[[*FACT_NAMES[:-1]]], first[[*FACT_NAMES[:-1]]])
    assert (values["keep_gain"] < 0).equals(first["passed"].rename("keep_gain"))
    assert 40 < first["passed"].sum() < 360


def test_a_later_seats_gain_is_the_mean_over_the_tops_of_the_pile():
    cards = [CARD_BY_NAME[name] for name in HAND.split()]
    pack = [name for name in CARD_BY_NAME if name not in ("JK", "7S", "7C")] * 3
    for name in ("7D", *HAND.split()[:-2]):
        pack.remove(name)
    tops, size = [CARD_BY_NAME[name] for name in pack], len(pack)
    opens, hands = np.full(size, CARD_BY_NAME["7D"]), np.tile(cards, (size, 1))
    facts = first_turn_facts(dg.Rules(), 6, opens, hands, 3, 1, tops)
    weights = dg.Policy("expert").seated(6, dg.Rules()).passing
    each = model_gains(facts, weights)
    found = dg.hand_values(ONE, 6, 4, passed=1)
    assert found["keep_gain"].item() == pytest.approx(each.mean()) and each.std() > 0.5
    assert found[["playing", "ahead", "behind"]].to_numpy().tolist() == [[5, 2, 2]]


def test_the_users_columns_and_index_are_kept(run):
    hands = run.hands(3).assign(gems="mine").set_axis(list("aabbccddeeff"))
    before = hands.copy()
    values = dg.hand_values(hands, seat="seat")
    assert hands.equals(before) and values.index.equals(hands.index)
    assert values.iloc[:, :5].set_axis(hands.columns, axis=1).equals(hands)
    assert values.columns[4] == "gems_given" and values.columns.is_unique
    assert list(values["behind"]) == [3, 2, 1, 0] * 3
    third = dg.hand_values(hands, seat=3)
    assert third["seat"].equals(hands["seat"])
    assert list(third["keep_gain"][2::4]) == list(values["keep_gain"][2::4])
    assert dg.hand_values(values, seat="seat").equals(values)
    empty = dg.hand_values(hands[:0], rollouts=5)
    assert empty.empty and {"keep_gain", "rollout_gain"} < set(empty)


def test_the_quick_reader_agrees_with_the_parser_on_all_that_it_reads(run):
    hands = run.hands(60)["cards"]
    symbols = hands.str.translate(str.maketrans("CSDH", "♣♠♦♥"))
    texts = pd.concat([hands, hands.str.lower(), symbols, " " + hands.str.replace(" ", ", ")])
    assert read_plain(texts, 16).tolist() == [parse_cards(text, (16,)) for text in texts]


def test_any_notation_gives_the_same_values():
    written = [HAND.split(), HAND.replace("7S", "(7S)").replace("JK", "joker"), HAND.lower()]
    hands = pd.DataFrame({" Open card": ["7 karo", "7♦", "7D"], "Cards": written})
    assert set(dg.hand_values(hands)["keep_gain"]) == set(dg.hand_values(ONE)["keep_gain"])


def test_rollouts_are_the_deals_of_each_hands_own_job(run):
    hands, opponents = run.hands(1)[:3], ["greedy:pass=distance>=5", "greedy:pass=wilds==0"]
    options = {"policy": "greedy", "opponents": opponents, "rollouts": 450, "seed": 7}
    values = dg.hand_values(hands.assign(gone=[0, 0, 1]), seat="seat", passed="gone", **options)
    policies = tuple(dg.Policy(each).seated(3, dg.Rules()) for each in ("greedy", *opponents))
    for seat, row in values.iterrows():
        cards = tuple(parse_cards(row["cards"]))
        start = Start(
            1, seat, CARD_BY_NAME[row["open"]], True, row["gone"], hand=cards, max_attempts=99
        )
        lineup = tuple((other - seat) % 3 for other in range(3))
        branches = Branch(lineup, action="keep"), Branch(lineup, action="pass")
        job = Job(dg.Rules(), policies, branches, 7, ("chips",), start)
        keep, passing = play_deals(job, 450 * seat, 450)["chips"][:, :, seat].T
        expected = mean_of(keep - passing).columns("rollout_gain") | {"rollouts": 450}
        assert row[[*expected]].to_dict() == pytest.approx(expected)


def test_a_pass_that_the_opponents_would_never_make_is_still_rolled_out():
    values = dg.hand_values(ONE, seat=2, passed=1, opponents="greedy", rollouts=9)
    assert values["rollouts"].item() == 9


def test_the_solved_gain_is_what_rollouts_find_on_average(run):
    values = dg.hand_values(run.hands(150), seat="seat", rollouts=4)
    for _, group in values.groupby(values["keep_gain"] > 0):
        error = mean_of(group["rollout_gain"] - group["keep_gain"])
        assert abs(error.value) < 2 * error.margin < abs(group["keep_gain"].mean())


@pytest.mark.parametrize(
    ("hands", "options", "cause"),
    [
        (ONE.rename(columns={"cards": "card"}), {}, "unknown column 'cards'"),
        (ONE.assign(cards=None).set_axis(["x"]), {}, "row 'x': its cell in the column cards"),
        (ONE.assign(open="JK"), {}, "row 0: the open card cannot be a joker"),
        (ONE.assign(cards=HAND + " 2C"), {}, "16 cards, not 17"),
        (ONE.assign(cards=HAND.replace("4H", "zzz")), {}, "row 0: cannot read"),
        (ONE.assign(cards=HAND.replace("4H 5H 6H", "7D 7D 7D")), {}, "3 copies of 7D"),
        (ONE.assign(cards="JK " * 7 + HAND[:26]), {}, "7 copies of JK"),
        (ONE, {"seat": 5}, "seat must be from 1 to 4"),
        (ONE.assign(at=1.5), {"seat": "at"}, "row 0: seat must be from 1 to 4, not 1.5"),
        (ONE, {"seat": 2, "passed": 2}, "2 cannot have passed before seat 2"),
    ],
)
def test_bad_hands_are_refused_by_row(hands, options, cause):
    with pytest.raises(dg.InputError, match=cause):
        dg.hand_values(hands, **options)
