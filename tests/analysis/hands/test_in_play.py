"""Odds in play, and the simulator's dealing held against the exact odds."""

import math

import numpy as np
import pytest
from matplotlib import pyplot

import dragulji as dg
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.stats.intervals import grouped_rate, mean_of, rate
from dragulji.sim.base.actions import OUT
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD
from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.play.job import Branch, Job, Start, play_deals

HAND = "4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"
DEALT = {
    "opening": lambda rows: rows["opening_round"] == 0,
    "super_sequence": lambda rows: rows["super_sequence_round"] == 0,
    "super_group": lambda rows: rows["super_group_round"] == 0,
    "marriage_pair": lambda rows: rows["marriage_cards"] == 2,
    "gem": lambda rows: rows["gems"] > 0,
    "gem_pair": lambda rows: rows["gem_pair"] == 1,
    "gem_super_group": lambda rows: rows["gem_super_group_round"] == 0,
}


@pytest.mark.parametrize(
    ("open_name", "house"),
    [(None, {}), ("QH", {}), ("6S", {"gems_at_face_value": True, "wild_in_super_sequence": True})],
)
def test_dealt_frequencies_match_the_exact_odds(open_name, house):
    rules, deals = dg.Rules(**house), 20_000
    rounds = (f"{kind}_round" for kind in MELD_KINDS)
    job = Job(
        rules,
        (dg.Policy("greedy:pass=always").seated(9, rules),),
        (Branch((0,) * 9),),
        3,
        (*rounds, "marriage_cards", "gems", "gem_pair"),
        Start(open_card=CARD_BY_NAME.get(open_name, NO_CARD)),
    )
    rows = play_deals(job, 0, deals)
    for event, exact in dg.odds(open=open_name, rules=rules).exact["probability"][[*DEALT]].items():
        held = DEALT[event](rows)[:, 0]
        whole = mean_of(held.mean(axis=1))
        assert abs(whole.value - exact) < 2 * whole.margin, event
        assert (abs(held.mean(axis=0) - exact) < 4.5 * math.sqrt(exact / deals)).all(), event


def test_the_tables_agree_with_a_count_of_the_rows():
    result = dg.odds(policy="chaser:pass=distance>=6", players=3, deals=2500, seed=5, threads=3)
    rows = {name: values[:, 0] for name, values in play_deals(result._played.job, 0, 2500).items()}
    rows["out_round"] = np.where(rows["status"] == OUT, rows["rounds"], -1)
    rows["laid_out"] = rows["status"] == OUT
    table, by_round = result.in_play, result.by_round
    for event in (*MELD_KINDS, "out"):
        rounds = rows[f"{event}_round"]
        assert table.loc[event, "laid"] == pytest.approx((rows[f"laid_{event}"] > 0).mean())
        assert table.loc[event, "left_first"] == ((rounds < 0) & (rows["status"] > OUT)).mean()
        for round_ in (0, 4, 11):
            counts = ((rounds >= 0) & (rounds <= round_)).sum(axis=1)
            if event != "out" or round_:
                expected = grouped_rate(2500, 3, counts.sum(), (counts**2).sum())
                assert tuple(by_round.loc[event, round_])[:3] == pytest.approx(expected)
        assert by_round.loc[event, "held"].iloc[-1] == table.loc[event, "held"]
    assert list(table[["held", "ended_first", "left_first"]].sum(axis=1)) == pytest.approx([1] * 9)
    assert (table["laid"] <= table["held"]).all() and table.loc["opening", "left_first"] > 0


def test_a_grouped_rate_knows_what_its_groups_are_worth():
    assert grouped_rate(1000, 4, 4 * 300, 16 * 300) == pytest.approx(rate(300, 1000), abs=1e-4)
    counts = np.random.default_rng(1).binomial(4, 0.3, 1000)
    independent = grouped_rate(1000, 4, counts.sum(), (counts**2).sum())
    assert independent.margin == pytest.approx(rate(counts.sum(), 4000).margin, rel=0.06)
    assert grouped_rate(1000, 4, 0, 0) == pytest.approx(rate(0, 1000))


def test_the_first_draw_from_a_hand_matches_the_exact_odds():
    """The opening's outs are 3H and 7H. A seen one, last of all, must not be there to take."""
    result = dg.odds(HAND, open="7D", seen="7H 3H 3H", draws=1, policy="opener", deals=8000)
    exact, (found, low, high, _) = result.exact["probability"], result.by_round.loc["opening", 1]
    assert exact["opening"] == pytest.approx(3 / 142)
    assert abs(found - exact["opening"]) < high - low


def test_the_given_hand_is_kept_and_played():
    result = dg.odds(HAND, open="7D", policy="greedy:pass=always", players=3, deals=50)
    deal = record_deal(result._played.job, 7)[1].to_dict()
    assert sorted(deal["dealt"][0]) == sorted(HAND.split()) and deal["open"] == "7D"
    assert [move["action"] for move in deal["moves"]] == ["stock", "pass", "pass"]
    assert result.in_play.loc["out", "ended_first"] == 1


@pytest.mark.parametrize("cards", [f"{HAND} 7D", f"7D {HAND}"])
def test_a_meld_already_held_is_certain(cli, cards):
    flags = ["--open", "7D", "--hand", cards, "--policy", "racer", "--deals", 300, "--json"]
    found = cli("odds", *flags).json
    meld = found["in_play"]["super_sequence"]
    assert meld["held_ci95"] == [1, 1] and set(meld["by_round"]) == {1} and meld["laid"] < 1
    assert found["exact"]["super_sequence"] == 1 and found["deals"] == 300
    assert found["in_play"]["opening"]["by_round"][0] == 0


def test_seen_cards_count_for_a_fresh_deal_too():
    result = dg.odds(open="7D", seen="7D 7D", policy="chaser", players=2, deals=1500)
    assert result.in_play.loc["super_sequence", "held"] < 0.002
    assert result.in_play.loc["super_group", "held"] > 0.05


def test_void_deals_are_shown():
    result = dg.odds(policy="random", deals=40, rules=dg.Rules(max_rounds=1))
    assert result.to_dict()["void_deals"] == 40 and "40 void" in repr(result)
    pyplot.close(result.plot().figure)


def test_the_text_and_the_plot_say_which_odds_are_which(cli, tmp_path):
    out = cli("odds", "--policy", "greedy", "--deals", 200, "--plot", tmp_path / "odds.svg").out
    assert "after blind draws" in out and "odds in play" in out and "200 deals" in out
    assert "have an opening before the deal ends" in (tmp_path / "odds.svg").read_text()
    with pytest.raises(dg.InputError, match="need a policy"):
        _ = dg.odds().in_play


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--players", 1], "players must be"),
        (["--deals", "many"], "deals must be"),
        (["--policy", "racer"], "one --policy"),
        (["--players", 9, "--open", "7C", "--seen", "2D 3D 4D 5D 6D 8D " * 3], "a table of 9"),
    ],
)
def test_bad_questions_are_refused(cli, flags, message):
    outcome = cli("odds", "--policy", "greedy", *flags)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
