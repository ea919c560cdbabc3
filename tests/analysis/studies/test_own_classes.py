"""`keep_values` by a condition or a function, at a mixed table, and its samples."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import dragulji as dg
from dragulji.analysis.stats.intervals import mean_of
from dragulji.analysis.studies import keep
from dragulji.sim.play.job import Branch, Job, Start, play_deals

FOLDER = "greedy:pass=opening_gap>=2 and wilds<=1,drop=opening_gap>=2"
SMALL = {"policy": FOLDER, "deals": 2100, "seed": 4}


def longest_suit(hands):
    return pd.concat([hands["cards"].str.count(suit) for suit in "CSDH"], axis=1).max(axis=1)


def test_the_table_is_a_groupby_of_the_samples():
    by = [longest_suit, "wilds>=2 or gem_pair", "opening"]
    values = dg.keep_values([2, 3], by=by, **SMALL)
    samples, table = values.samples, values.table
    assert table.index.names == ["players", "longest_suit", *by[1:]]
    assert list(samples["longest_suit"]) == list(longest_suit(samples))
    assert list(samples[by[1]]) == list((samples["wilds"] >= 2) | (samples["gem_pair"] == 1))
    assert samples["gain"].equals(samples["keep"] - samples["fold"])
    groups = samples.groupby(table.index.names)["gain"]
    assert table["deals"].to_dict() == groups.size().to_dict()
    for key, gains in groups:
        found = table.loc[key, ["gain", "gain_low", "gain_high"]].tolist()
        assert found == pytest.approx(mean_of(gains), nan_ok=True)
    assert "Longest suit" in str(values) and by[1] in str(values)
    pyplot.close(values.plot().figure)


def test_a_condition_and_the_same_function_give_one_table():
    by_condition = dg.keep_values(by="distance<=3", threads=1, **SMALL).table
    shuffled = dg.keep_values(by=lambda hands: (hands["distance"] <= 3)[::-1], **SMALL).table
    assert shuffled.index.names == ["players", "class"]
    assert by_condition.equals(shuffled) and list(by_condition.loc[4].index) == [False, True]


def test_categories_keep_their_order_and_null_is_a_class():
    def gain(hands):
        assert "gain" not in hands
        return pd.cut(hands["honours"], [1, 4, 16], labels=["few", "a lot"])

    table = dg.keep_values(by=gain, **SMALL).table
    assert list(table.index.get_level_values("gain_class")[:2]) == ["few", "a lot"]
    assert len(table) == 3 and table["deals"].sum() > 2000


@pytest.mark.parametrize(("decision", "round_"), [("pass", 1), ("drop", 3)])
def test_samples_hold_the_cards_at_the_choice(decision, round_):
    samples = dg.keep_values(decision=decision, **SMALL).samples
    turns = dg.simulate(4, 2100, FOLDER, seed=4).turns()
    own = turns[(turns["round"] == round_) & (turns["seat"] == turns["deal"] % 4 + 1)]
    columns = ["deal", "seat", "open", "cards", "distance"]
    pd.testing.assert_frame_equal(samples[columns], own[columns].reset_index(drop=True))
    played = np.where(own["action"] == decision, samples["fold"], samples["keep"])
    assert list(played) == list(own["chips"])


@pytest.mark.parametrize("decision", ["pass", "drop"])
def test_luck_is_taken_out_of_the_samples_as_out_of_the_table(decision):
    values = dg.keep_values(2, decision=decision, by="seat", policy="strong", deals=2000)
    samples = values.samples
    assert (samples["gain"] % 1 != 0).mean() > 0.5
    assert list(values.table["gain"]) == pytest.approx(list(samples.groupby("seat")["gain"].mean()))


def test_opponents_sit_in_order_after_the_player():
    names = ["greedy", "greedy:pass=always", "greedy:pass=wilds==0"]
    values = dg.keep_values(policy=names[0], opponents=names[1:], deals=90)
    policies, gains = tuple(dg.Policy(n).seated(3, dg.Rules()) for n in names), {}
    for seat in range(3):
        lineup = tuple((other - seat) % 3 for other in range(3))
        branches = Branch(lineup, action="keep"), Branch(lineup, action="pass")
        job = Job(dg.Rules(), policies, branches, 0, ("chips", "reached"), Start(1, seat))
        chips, reached = (each[:, :, seat] for each in play_deals(job, 0, 90).values())
        gains |= {d: chips[d, 0] - chips[d, 1] for d in range(seat, 90, 3) if reached[d, 0]}
    assert values.samples.set_index("deal")["gain"].to_dict() == gains
    assert "against greedy:pass=always" in str(values)


def test_a_study_too_large_for_samples_still_has_its_table(monkeypatch):
    whole = dg.keep_values(by="gems>0", **SMALL).table
    monkeypatch.setattr(keep, "MAX_SAMPLES", 2000)
    values = dg.keep_values(by="gems>0", **SMALL)
    assert values.table.equals(whole)
    with pytest.raises(dg.InputError, match="at most"):
        _ = values.samples
    with pytest.raises(dg.InputError, match="at most"):
        dg.keep_values(by=longest_suit, **SMALL)


@pytest.mark.parametrize(
    ("by", "cause"),
    [
        ("honors>3", "did you mean 'honours'"),
        ("honors", "did you mean 'honours'"),
        (lambda hands: hands["colour"], "KeyError"),
        (lambda hands: 3, "must give a Series"),
        (lambda hands: hands[["gems", "wilds"]], "not DataFrame"),
        (lambda hands: hands["gems"][:5], "gave 5 classes"),
        (lambda hands: hands.set_index("cards")["gems"], "keep the index"),
        (lambda hands: hands["cards"].str.split(), "cannot be put in order"),
    ],
)
def test_bad_classes_are_refused(by, cause):
    with pytest.raises(dg.InputError, match=cause):
        dg.keep_values(by=by, policy=FOLDER, deals=20)
