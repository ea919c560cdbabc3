"""Findings follow from their tables. The tables here are made up to tempt them not to."""

import re

import pandas as pd
import pytest

import dragulji as dg
from dragulji.analysis.display.plots import Cell, claims_of
from dragulji.analysis.report.glossary import FirstUses, Term
from dragulji.analysis.report.sections.cards import card_findings, wrong_card_advice
from dragulji.analysis.report.sections.chips import source_title
from dragulji.analysis.report.sections.keep import fee_ceiling
from dragulji.analysis.report.sections.league import league_finding, league_title
from dragulji.analysis.report.sections.rules import rules_finding
from dragulji.analysis.stats.intervals import around
from dragulji.analysis.studies.keep import _keeping_title


def cell(value, margin=0.5, deals=1000):
    return Cell(around(value, margin), deals)


def grid(rows, first_column=0):
    return {
        (row, column): value if isinstance(value, Cell) else cell(value)
        for row, values in enumerate(rows)
        for column, value in enumerate(values, first_column)
    }


def test_a_fold_that_only_just_shows_among_many_cells_is_not_advised():
    gains = grid([[9, 9, 9]] * 4 + [[2, 1, -0.6]])
    assert "every" not in _keeping_title("pass", claims_of(gains), "4")
    assert "every" in _keeping_title("pass", claims_of(grid([[9, 9, 2]])), "4")


def test_the_fee_for_every_hand_lies_above_the_finest_class():
    assert "a fee of 10 or more" in fee_ceiling(9, [cell(6.16, 0.2), cell(8.41, 0.6)])
    assert "every" not in fee_ceiling(9, [cell(6.16, 0.2), cell(8.41, 3, deals=40)])


@pytest.mark.parametrize(
    ("closest", "title"), [(0.55, "No table clearly"), (1, "me wins at every")]
)
def test_beating_every_table_does_not_rest_on_a_tie(closest, title):
    edges = dict(enumerate(map(cell, [3, 3, 3, 2, 2, closest])))
    assert league_title("me", claims_of(edges), list(edges)).startswith(title)


def test_the_league_finding_is_of_the_size_asked_for():
    cells = {(size, "me", "greedy"): cell(size) for size in (2, 4)} | {(4, "me", "you"): cell(-1)}
    two, four = (league_finding(cells, size, "me") for size in (2, 4))
    assert two[:2] == (
        "Practise: skill pays.",
        "At a table of greedy, me makes +2.0 ± 0.5 chips a deal.",
    )
    assert four.advice == "There is better play." and "you, me makes −1.0" in four.evidence


@pytest.mark.parametrize(("fees", "named"), [(2.8, False), (1, True)])
def test_the_source_that_earns_most_does_not_rest_on_a_tie(fees, named):
    sources = {"gems": cell(0), "bonuses": cell(0), "penalties": cell(3), "fees": cell(fees)}
    assert ("earns most from the others' penalties" in source_title(2, sources)) == named


@pytest.mark.parametrize(("control", "matters"), [(0.0, True), (0.3, False)])
def test_a_house_rule_must_cost_more_than_solving_again_does(control, matters):
    table = pd.DataFrame({"cost": [control, 0.4]}, ["no change", "gems_pay = held"])
    table = table.assign(cost_low=table["cost"] - 0.1, cost_high=table["cost"] + 0.1)
    evidence = rules_finding(4, table).evidence
    assert ("loses 0.40 ± 0.10" in evidence) == matters != ("clear difference" in evidence)
    assert "gems_pay" not in evidence


@pytest.mark.parametrize(("loose_card", "advised"), [(0.4, True), (1.2, False)])
def test_the_card_for_those_in_doubt_must_clearly_cost_less(loose_card, advised):
    said = wrong_card_advice(around(1.3, 0.1), around(loose_card, 0.1))
    assert ("in doubt" in said) == advised == ("take the loose card" in said)


def test_only_the_first_use_of_a_word_is_linked_in_any_of_its_forms():
    terms = [Term("o", "", "uvodn* sekvenc*, uvod", ""), Term("e", "", "expert", "")]
    words = FirstUses(lambda text, anchor: f"[{text}|{anchor}]", terms)
    text = '<p class="expert">expert-card expert:pass=never Uvodnu sekvencu, uvod, expert.</p>'
    assert words.linked(text) == text.replace("Uvodnu sekvencu", "[Uvodnu sekvencu|o]").replace(
        " expert.", " [expert|e]."
    )
    assert words.linked("expert") == "expert"


@pytest.mark.parametrize("players", [4, 5, 6, 9])
@pytest.mark.parametrize("rivals", ["casual", "expert"])
def test_the_hands_that_a_finding_folds_are_folded_by_the_card(players, rivals):
    card = dg.card(players, opponents=rivals)
    passing, dropping = card_findings(card)
    assert (dropping.advice == "Do not drop.") == (card.lines["drop"] == ["Always keep."])
    needed = {int(each) for each in re.findall(r"[Kk]eep with (-?\d+) or more", passing.evidence)}
    answers = [card.ask(record=dg.Table(players, 4, deal).record()) for deal in range(100)]
    passed = [each.reason for each in answers if each.action == "pass"]
    assert passed and {int(re.search(r"you need (-?\d+)", each)[1]) for each in passed} <= needed
