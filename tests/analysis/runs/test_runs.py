"""`simulate`, `summary` and `replay`, and the tables of a run."""

import gc
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from places import ROOT, SAMPLES
from scipy import stats

import dragulji as dg
from dragulji.analysis.runs import run as run_module
from dragulji.analysis.runs.parts import COLUMNS

SAMPLE = SAMPLES / "run-v1"
LINEUP = ["greedy:pass=distance>=5", "greedy:drop=distance>=4", "greedy"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "three"
    dg.simulate(deals=9000, policy=LINEUP, seed=2, out=folder)
    return folder


@pytest.fixture(scope="module")
def run(stored):
    return dg.load_run(stored)


@pytest.fixture(scope="module")
def rows(stored):
    """As pandas reads them, without us."""
    return pd.read_parquet(stored / "deals")


def test_summary_prints_what_simulate_did_with_or_without_rows(cli, stored):
    again = ("simulate", "--deals", "9k", "--seed", 2, "--policy", *LINEUP)
    assert cli("summary", stored, "--json").json == cli(*again, "--json").json
    assert cli("summary", stored).out == cli(*again).out


def test_the_summary_agrees_with_the_rows(run, rows):
    result, summary = run.to_dict(), run.summary()
    assert (result["deals"], result["turns"]) == (9000, rows["turns"].sum())
    assert summary["policy"].tolist() == LINEUP
    for seat, own in rows.groupby("seat"):
        figures = result["seats"][seat - 1]
        interval = stats.ttest_1samp(own["chips"], 0).confidence_interval()
        assert figures["chips_ci95"] == pytest.approx(list(interval))
        assert summary.loc[seat, ["chips_low", "chips_high"]].tolist() == figures["chips_ci95"]
        assert figures["win_rate"] == own["won"].mean()
        assert figures["pass_rate"] == (own["status"] == "passed").mean()
        assert figures["drop_rate"] == (own["status"] == "dropped").mean()


def test_the_rows_read_plainly_and_never_is_null(run, rows, stored):
    assert list(rows) == list(COLUMNS)
    assert rows[["deal", "seat"]].to_numpy().tolist() == [
        [deal, seat] for deal in range(9000) for seat in (1, 2, 3)
    ]
    passed = rows[rows["status"] == "passed"]
    assert len(passed) and passed["round3_distance"].isna().all()
    assert rows["opening_round"].isna().any() and rows["opening_round"].min() == 0
    pd.testing.assert_frame_equal(run.rows(), rows, check_dtype=False, check_categorical=False)
    manifest = json.loads((stored / "manifest.json").read_text())
    assert (manifest["version"], manifest["seed"], manifest["deals"]) == (2, 2, 9000)
    assert manifest["rules"] == dg.Rules().to_dict()
    assert manifest["policies"][0]["pass"] == {"3": "distance>=5"}


def test_batches_have_one_shape_and_whole_deals(run):
    batches = list(run.batches())
    assert len(batches) > 16
    assert all((batch.dtypes == batches[0].dtypes).all() for batch in batches)
    assert all(batch["seat"].iloc[[0, -1]].tolist() == [1, 3] for batch in batches)


@pytest.mark.parametrize("by", [["wilds"], ["round3_opening_gap", "status"], ["policy", "won"]])
def test_expected_chips_has_intervals_clustered_by_deal(run, by):
    table, groups = run.expected_chips(by=by), run.rows().groupby(by, dropna=False, observed=True)
    assert list(map(str, table.index)) == list(map(str, groups.size().index))
    for (_, own), row in zip(groups, table.itertuples(), strict=True):
        residuals = (own["chips"] - own["chips"].mean()).groupby(own["deal"]).sum()
        deals = len(residuals)
        assert (row.hands, row.deals) == (len(own), deals)
        assert row.chips == pytest.approx(own["chips"].mean())
        if deals == 1:
            assert np.isnan(row.chips_low)
            continue
        error = np.sqrt((residuals**2).sum() * deals / (deals - 1)) / len(own)
        assert row.chips_high - row.chips == pytest.approx(stats.t.ppf(0.975, deals - 1) * error)


def test_a_group_of_whole_deals_has_no_error_at_all(run):
    table = run.expected_chips("rounds", of="chips_gems").query("deals > 1")
    assert not table[["chips_gems", "chips_gems_low", "chips_gems_high"]].any(axis=None)


def test_meld_frequencies_and_deal_lengths_agree_with_the_rows(run, rows):
    melds = run.meld_frequencies()
    for kind, row in melds.iterrows():
        arrived = rows[f"{kind}_round"]
        stages = {"dealt": arrived == 0, "held": arrived.notna(), "laid": rows[f"laid_{kind}"] > 0}
        for stage, hits in stages.items():
            assert row[f"{stage}_low"] < row[stage] == hits.mean() < row[f"{stage}_high"]
            error = hits.groupby(rows["deal"]).mean().sem()
            width = row[f"{stage}_high"] - row[f"{stage}_low"]
            assert width == pytest.approx(2 * 1.96 * error, rel=0.05)
    exact = dg.odds().exact["probability"]["opening"]
    assert melds["dealt"]["opening"] == pytest.approx(exact, abs=0.006)
    lengths = run.deal_lengths()
    assert lengths["deals"].to_dict() == rows["rounds"][::3].value_counts().to_dict()
    assert (lengths["share_low"] < lengths["deals"] / 9000).all()


def test_the_plot_draws_the_table_on_the_callers_axes(run):
    from matplotlib.figure import Figure

    ax = Figure().add_subplot()
    assert run.plot_expected_chips(["distance", "gem_pair"], ax=ax) is ax
    table = run.expected_chips(["distance", "gem_pair"]).query("deals >= 30 and gem_pair == 0")
    assert list(ax.containers[0].lines[0].get_ydata()) == table["chips"].tolist()


def test_a_policys_name_stays_text():
    from matplotlib.figure import Figure

    run = dg.simulate(2, 40, [dg.Policy("greedy", name="<b>$\\x$\x1b[31m"), "random"])
    for html in (run._repr_html_(), run.replay(0)._repr_html_()):
        assert "&lt;b&gt;$" in html and "<b>$" not in html
    assert "\x1b" not in str(run.replay(0))
    figure = Figure()
    run.plot_expected_chips("policy", ax=figure.add_subplot())
    figure.draw_without_rendering()


def test_replay_shows_every_move(cli, run, stored):
    text, moves = cli("replay", stored, "--deal", 17).out, run.replay(17).moves
    assert text.count("discards") == moves["discard"].count() > 0
    assert f"Round {moves['round'].max()}\n" in text
    listed = cli("replay", stored, "--deal", "8999, 499-500", "--json").json
    assert listed == [run.replay(deal).to_dict() for deal in (8999, 499, 500)]


def test_temporary_rows_go_with_the_run():
    run = dg.simulate(2, 10, "greedy")
    folder, batches = run._folder.path, run.batches()
    del run
    assert len(next(batches)) == 20
    del batches
    gc.collect()
    assert not folder.exists()


def test_one_deal_has_no_interval(cli):
    result = cli("simulate", "--deals", 1, "--policy", "greedy", "--json").json
    assert result["seats"][0]["chips_ci95"] == [None, None]
    assert "nan" not in cli("simulate", "--deals", 1, "--policy", "greedy").out


def test_a_version_1_run_still_opens_and_replays():
    run = dg.load_run(SAMPLE)
    assert (run.players, run.deals, run.checksum) == (3, 40, "a52efbe4")
    assert run.expected_chips()["chips"].tolist() == pytest.approx(run.summary()["chips"].tolist())
    passes = sum((run.replay(deal).moves["action"] == "pass").sum() for deal in range(40))
    assert passes == (run.rows()["status"] == "passed").sum() > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--players 1", "players must be from 2 to 9, not 1"),
        ("--players 10", "players must be from 2 to 9, not 10"),
        ("--deals 0", "deals must be from 1 to"),
        ("--deals 1e12", "deals must be from 1 to"),
        ("--deals lots", "deals must be a whole number"),
        ("--seed -1", "seed must be from 0"),
        ("--threads 0", "threads must be from 1"),
        ("--policy gredy", "did you mean 'greedy'"),
        ("--policy greedy:pas=always", "did you mean 'pass'"),
        ("--players 3 --policy greedy --policy random", "2 policies for 3 players"),
        ("greedy", "unexpected argument 'greedy'"),
        ("--rules house.toml", "did you mean 'gems_pay'"),
        ("--out house.toml", "house.toml already exists"),
        ("--out house.toml/run", "house.toml is not a folder"),
        ("--out .", "is not empty, and is not a run"),
        ("--resume", "is not a run: there is no such folder"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    cli, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    Path("house.toml").write_text('gem_pay = "held"')
    outcome = cli("simulate", "--out", "new/run", *arguments.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
    assert os.listdir() == ["house.toml"]


def test_an_unwritable_folder_is_refused(cli, tmp_path, monkeypatch):
    tmp_path.chmod(0o500)
    if os.access(tmp_path, os.W_OK):  # permissions do not bind root
        monkeypatch.setattr(os, "access", lambda path, mode, **_: not mode & os.W_OK)
    for out in (tmp_path, tmp_path / "run"):
        outcome = cli("simulate", "--out", out)
        assert outcome.status == 2 and f"{tmp_path} is not writable" in outcome.err


@pytest.mark.parametrize(
    ("deal", "message"),
    [("9000", "from 0 to 8,999"), ("9-3", "or a range"), ("1,000", "ambiguous"), ("x", "a number")],
)
def test_replay_refuses_a_deal_it_cannot_mean(cli, stored, deal, message):
    outcome = cli("replay", stored, "--deal", deal)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


def test_tables_refuse_what_they_cannot_give(run, monkeypatch):
    monkeypatch.setattr(run_module, "MAX_CELLS", 30_000)
    assert len(run.rows("chips")) == 27_000
    for call, message in [
        (run.rows, "use batches"),
        (lambda: run.expected_chips(["distanse"]), "did you mean 'distance'"),
        (lambda: run.expected_chips("deal"), "sum to zero"),
        (lambda: run.expected_chips([]), "at least one"),
        (lambda: run.plot_expected_chips(["seat", "open_card"]), "put it first"),
        (dg.simulate(2, 5, "greedy", rows=False).meld_frequencies, "only its totals"),
        (lambda: dg.simulate(resume=True), "needs --out"),
    ]:
        with pytest.raises(dg.InputError, match=message):
            call()


def test_the_manual_lists_every_column():
    page = (ROOT / "docs" / "runs.md").read_text(encoding="utf-8")
    assert [name for name in COLUMNS if f"`{name.removeprefix('round3_')}`" not in page] == []
