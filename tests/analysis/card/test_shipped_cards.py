"""The cards that ship, how their simple forms are chosen, and how they are measured."""

import json
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from places import ROOT

import dragulji as dg
from dragulji.analysis.card import shipping
from dragulji.analysis.card.edition import TABLES, Edition, other_table
from dragulji.analysis.card.glance import EXCEPTIONS, Glance, GlanceLine
from dragulji.analysis.card.making.both_turns import take_both_turns
from dragulji.analysis.card.making.glance_fitting import fit_glances
from dragulji.analysis.card.shipped import shipped_edition, shipped_models, solver_at
from dragulji.analysis.card.words import say_glance_line
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.experiments import keep_or_fold
from dragulji.analysis.experiments.paired import hero_values
from dragulji.analysis.hands.features import meets
from dragulji.analysis.policies.presets import shipped_count
from dragulji.sim.play.job import play_deals


@pytest.mark.parametrize(("players", "table"), [*product(range(2, 10), TABLES)])
def test_each_table_has_both_cards_without_playing_a_deal(players, table, monkeypatch):
    monkeypatch.delattr(Threads, "map")
    full, simple = (dg.card(players, opponents=TABLES[table], simple=s) for s in (False, True))
    assert (
        (full.table, full.deals)
        == (simple.table, simple.deals)
        == (table, shipped_edition(table, players).deals)
    )
    assert all(1 <= len(lines) <= 6 for lines in full.lines.values())
    assert sum(map(len, simple.lines.values())) <= 3
    for card in (full, simple):
        assert f"gains {card.gain:.2f} ± " in str(card) and card.gain_ci95[1] >= 0
        assert ("At a loose table" if table == "tight" else "At a tight table") in str(card)
    assert simple.to_dict()["full_card_cost"] == pytest.approx(full.gain - simple.gain)
    for decision, count in shipped_edition(table, players).wordings.counts.items():
        assert count.needs[-1][0] == 2 * (players - 1)
        assert table == "loose" or count == shipped_count(decision, players)


def test_the_manual_quotes_the_cards_own_figures():
    page = (ROOT / "docs" / "card.md").read_text(encoding="utf-8")
    for players, table in product(range(2, 10), TABLES):
        edition = shipped_edition(table, players)
        cells = re.search(rf"\| {table.title()} \| {players} \| (.*) \|", page)[1].split(" | ")
        gains = [edition.worth[kind].gain for kind in ("full", "simple")]
        gains.append(shipped_edition(other_table(table), players).worth["full"].other_table_cost)
        assert cells[::2] == [show_chips(gain, signed=False, digits=2) for gain in gains]
        assert f"from {edition.deals:,} deals at each table" in page


def test_a_list_of_the_same_opponents_gets_the_shipped_card():
    assert dg.card(opponents=["expert"] * 2).lines == dg.card(3, opponents="expert").lines
    assert dg.card(3).table == "loose"
    assert dg.card(opponents=["casual"] * 2).gain == dg.card(3, opponents="Casual").gain


def test_the_stored_figures_hold_on_other_deals():
    stored, fresh = (
        dg.card(4, opponents="casual", **how) for how in ({}, {"deals": 1500, "seed": 5})
    )
    assert fresh.lines == stored.lines and fresh.gain != stored.gain
    for name in ("gain", "cost", "other_table_gain", "other_table_cost"):
        low, high = fresh.to_dict()[f"{name}_ci95"]
        assert low < stored.to_dict()[name] < high


@pytest.mark.parametrize("table", TABLES)
def test_trying_a_card_on_both_turns_is_playing_it(table, monkeypatch):
    monkeypatch.setattr(keep_or_fold, "FOLDS_PLAYED_ON", 1)
    solver, models, deals = solver_at(table, Threads(1), 5, 3), shipped_models(table, 5), range(250)
    turns = take_both_turns(solver, models, deals, played=True)
    ways = [shipped_edition("tight", 5).wordings.conditions(kind) for kind in ("full", "simple")]
    for way in (models, *ways):
        hero = replace(solver.lineup.hero, passing=way["pass"], dropping=way["drop"])
        job = solver.table(models).with_heroes(hero, solver.lineup.hero).job(3, ("chips",))
        chips = hero_values(play_deals(job, 0, len(deals))["chips"], deals)
        assert turns.gain_and_luck(way)[:, 0].tolist() == (chips[:, 0] - chips[:, 1]).tolist()
    assert all(folded.sum() > 5 for folded in turns.folds(ways[0]))


def test_the_search_recovers_planted_lines(monkeypatch):
    planted = {
        "pass": Glance(
            (GlanceLine("two_short", unless="joker"), GlanceLine("one_short_few_outs", "stayed", 2))
        ),
        "drop": Glance((GlanceLine("unopened", "still_in", 3, "no_gem"),)),
    }
    solver = solver_at("tight", Threads(1), 5, 0)
    turns = take_both_turns(solver, shipped_models("tight", 5), range(1500), played=False)

    def values(samples, rule):
        return np.where(meets(rule.condition(), samples.facts), -9.0, 9.0)

    monkeypatch.setattr(keep_or_fold.KeepSamples, "values", values)
    assert fit_glances(turns, planted, 5) == planted


def test_every_line_that_the_search_may_choose_has_words_of_its_own():
    kinds = [("pass", hand) for hand in ("two_short", "one_short", "one_short_few_outs")]
    kinds += [("drop", hand) for hand in ("two_short", "unopened", "unopened_few_outs")]
    said = [
        say_glance_line(GlanceLine(hand, crowd, 2, unless), decision)
        for (decision, hand), unless in product(kinds, EXCEPTIONS)
        for crowd in ("anyone", "still_in", "stayed")[: 2 + (decision == "pass")]
    ]
    assert len(set(said)) == len(said) == 90


def test_the_recipe_writes_files_like_the_shipped_ones(tmp_path):
    shipping.main(tmp_path, 2, 300, 400, 100)
    stored = json.loads((tmp_path / "cards-2.json").read_text())
    loose = Edition.from_dict(stored["loose"])
    assert "counts" not in stored["tight"]["wordings"]  # they ship with the preset expert-card
    assert (loose.table, loose.deals) == ("loose", 100)
    assert "against 1 × casual" in dg.Policy(tmp_path / "loose-solved-2.toml").settings["pass"]
