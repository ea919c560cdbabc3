"""A run's hands and turns, and its outcomes by any feature."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from places import SAMPLES

import dragulji as dg
from dragulji.analysis.notation.parser import parse_card, parse_cards
from dragulji.analysis.runs import played_again
from dragulji.analysis.stats.intervals import RatioSums, grouped_rate
from dragulji.sim.hand.hands import distance
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import Branch, Job, Start, play_deals

LINEUP = ["greedy:pass=distance>=5", "greedy:drop=distance>=3", "strong", "greedy:pass=wilds==0"]


@pytest.fixture(scope="module")
def run():
    return dg.simulate(deals=1100, policy=LINEUP, seed=3)


@pytest.fixture(scope="module")
def turns(run):
    return run.turns()


def plain(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def check_against_record(hands, turns, record):
    """Follow the record's cards by hand."""
    hands, turns = (plain(each[each["deal"] == record["deal"]]) for each in (hands, turns))
    held, pile = [list(cards) for cards in record["dealt"]], []
    assert [sorted(hand["cards"].split(" ")) for hand in hands] == [sorted(each) for each in held]
    assert {row["open"] for row in (*hands, *turns)} == {record["open"]}
    rounds, thrower = [0] * len(held), None
    for turn, move in zip(turns, record["moves"], strict=True):
        seat, cards = move["seat"] - 1, held[move["seat"] - 1]
        rounds[seat] += 1
        assert sorted(turn["cards"].split(" ")) == sorted(cards)
        assert turn["distance"] == distance(
            parse_cards(cards), parse_card(record["open"]), dg.Rules()
        )
        assert (turn["round"], turn["chips"]) == (rounds[seat], record["chips"][seat])
        assert turn["pile_top"] == (pile[-1] if pile else None)
        for key in ("seat", "action", "drawn", "discard"):
            assert turn[key] == move.get(key)
        assert turn["out"] == move.get("out", False)
        if "drawn" in move:
            assert turn["took_pile"] == (move["action"] == "pile")
            assert thrower is None or thrower["discard_taken"] == turn["took_pile"]
            pile[len(pile) - turn["took_pile"] :] = [move["discard"]]
            cards.append(move["drawn"])
            cards.remove(move["discard"])
            thrower = turn
    assert thrower is None or not thrower["discard_taken"]


def test_hands_and_turns_agree_with_the_replays(run, turns):
    hands = run.hands()
    for deal in (*range(12), 499, 500, 1099):
        check_against_record(hands, turns, run.replay(deal).to_dict())
    assert set(turns["action"]) == {"pass", "drop", "stock", "pile"}
    assert turns["drawn"].count() == run.to_dict()["turns"]
    results = turns.merge(run.rows(), on=["deal", "seat"], suffixes=("", "_stored"))
    assert results["won"].equals(results["won_stored"])
    offered = turns.dropna(subset="pile_top")
    assert list(offered["pile_rank"]) == [card.rstrip("CSDH") for card in offered["pile_top"]]


def test_the_turns_of_a_run_from_an_earlier_release_are_its_recorded_moves():
    run = dg.load_run(SAMPLES / "run-v1-strong")
    hands, turns = run.hands(), run.turns()
    for record in json.loads((SAMPLES / "run-v1-strong.moves.json").read_text()):
        check_against_record(hands, turns, record)
    assert dg.load_run(SAMPLES / "run-v1").turns()["deal"].nunique() == 40


def test_only_turns_need_the_code_of_a_users_policy():
    run = dg.load_run(SAMPLES / "run-v1-own-policy")
    assert len(run.hands()) == run.deals * run.players
    with pytest.raises(dg.InputError, match="own code"):
        run.turns(batches=True)


@pytest.mark.parametrize("table", ["hands", "turns"])
def test_batches_ranges_threads_and_stored_rows_change_nothing(run, table, monkeypatch):
    whole = getattr(run, table)()
    monkeypatch.setattr(played_again, "DEALS_IN_A_BATCH", 300)
    batches = list(getattr(run, table)(batches=True, threads=1))
    assert max(batch["deal"].nunique() for batch in batches) == 300
    pd.testing.assert_frame_equal(pd.concat(batches, ignore_index=True), whole)
    totals_only = dg.simulate(deals=1100, policy=LINEUP, seed=3, rows=False)
    for source, deals, first, last in ((run, range(450, 1010), 450, 1009), (totals_only, 7, 0, 6)):
        part = whole[whole["deal"].between(first, last)].reset_index(drop=True)
        pd.testing.assert_frame_equal(getattr(source, table)(deals), part)


def test_long_and_void_deals_keep_all_their_turns():
    run = dg.simulate(9, 3, "random", rules=dg.Rules(max_rounds=40))
    turns = run.turns()
    assert len(turns) == run.to_dict()["turns"] == 3 * 9 * 40
    assert not turns["won"].any()


def test_deals_that_no_longer_come_out_the_same_are_refused(run, monkeypatch):
    other = dg.load_run(run._folder.path)
    other._folder.totals = lambda *_: run._totals  # which are no part's
    with pytest.raises(dg.InputError, match="deals 0-499: their checksum differs"):
        next(other.turns(batches=True))
    del other._folder.totals
    other.lineup = [dg.Policy("greedy")] * 4
    with pytest.raises(dg.InputError, match=r"no longer reproduces deal 6\d\d: seat"):
        other.turns(range(600, 700))
    with pytest.raises(dg.InputError, match=r"no longer reproduces deal \d+: seat"):
        other.turns()
    made = type(run.manifest).job
    monkeypatch.setattr(type(run.manifest), "job", lambda *given: replace(made(*given), seed=4))
    with pytest.raises(dg.InputError, match="no longer reproduces deal 0"):
        run.hands()


def test_bad_ranges_and_tables_too_large_are_refused_at_once(run, monkeypatch):
    for deals in (range(1101), range(0, 9, 2), range(5, 5), range(-1, 3), 0, 1101, [1, 2]):
        with pytest.raises(dg.InputError, match="deals must be"):
            run.turns(deals, batches=True)
    monkeypatch.setattr(played_again, "MAX_ROWS", 4000)
    assert len(run.hands(1000)) == 4000
    with pytest.raises(dg.InputError, match="batches=True"):
        run.hands()


def test_every_feature_is_what_a_pass_rule_would_see(run):
    names = [name for name in FACT_NAMES if name != "dropped"]
    rows = run.rows(names)
    policies = tuple(dg.Policy(each).seated(4, dg.Rules()) for each in LINEUP)
    fields = ("reached", *(f"at_{name}" for name in names))
    for seat in range(4):
        job = Job(dg.Rules(), policies, (Branch((0, 1, 2, 3)),), 3, fields, Start(1, seat))
        seen = {name: each[:, 0, seat] for name, each in play_deals(job, 0, 600).items()}
        own = rows[seat::4][:600][seen["reached"] == 1]
        for name in names:
            # Outs are counted as dealt, before anybody has shown a card.
            if seat == 0 or not name.endswith("_outs"):
                assert own[name].tolist() == seen[f"at_{name}"][seen["reached"] == 1].tolist(), name


def test_any_outcome_by_any_feature(run):
    rows = run.rows(["deal", "won", "status", "opening_round"])
    hands = run.hands().astype(str)
    gems = [
        {card[:-1] + suit for suit in ("DH" if card[-1] in "CS" else "CS")} for card in hands.open
    ]
    rows["honours"] = [
        sum(card[0] in "JQKA" and card not in {"JK", *wild} for card in cards.split())
        for cards, wild in zip(hands["cards"], gems, strict=True)
    ]
    rows["passed"] = rows["status"] == "passed"
    for of in ("won", "passed", "opening_round"):
        table = run.expected_chips(by="honours", of=of)
        groups = rows.dropna(subset=of).groupby("honours")[of]
        assert table[of].to_dict() == pytest.approx(groups.mean().to_dict())
        assert table["hands"].to_dict() == groups.size().to_dict()
    won = run.expected_chips("honours", of="won")
    assert (
        (won["won_low"] >= 0) & (won["won_low"] < won["won_high"]) & (won["won_high"] <= 1)
    ).all()
    assert run.plot_expected_chips("honours", of="won").get_ylabel() == "Won"
    for of, cause in (("status", "passed"), ("wonn", "did you mean 'won'"), ("policy", "outcome")):
        with pytest.raises(dg.InputError, match=cause):
            run.expected_chips(of=of)


@pytest.mark.parametrize("hits", [[4, 0] * 200, [1, 0, 0, 2] * 100, [1] * 50, [0] * 99 + [1]])
def test_a_rate_among_groups_of_any_sizes_is_the_grouped_rate_when_they_are_equal(hits):
    deals, total, squares = len(hits), sum(hits), int(np.square(hits).sum())
    sums = RatioSums(deals, total, 4 * deals, squares, 4 * total, 16 * deals)
    assert sums.as_rate() == pytest.approx(grouped_rate(deals, 4, total, squares))
