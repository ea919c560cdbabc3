"""Findings follow from their tables. The tables here are made up to tempt them not to."""

import pandas as pd
import pytest

from dragulji.analysis.display.plots import Cell, claims_of
from dragulji.analysis.report.glossary import FirstUses, Term
from dragulji.analysis.report.sections.cards import wrong_card_advice
from dragulji.analysis.report.sections.chips import source_title
from dragulji.analysis.report.sections.fold_findings import fold_finding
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


def test_every_clear_drop_is_named_and_none_is_set_against_an_average():
    gains = grid([[20, 20, 20], [9, 9, 9], [8, 5, -2], [6, -3, cell(-7, 3)]], first_column=2)
    advice, evidence, *_ = fold_finding(gains, "drop")
    assert advice == "Drop a weak hand when many are still in."
    assert evidence.split(". ") == [
        "No opening and 3 outs or fewer, 3 and 4 players still in: dropping saves 3.0 ± 0.5 to "
        "7.0 ± 3.0 chips",
        "No opening and 4 to 6 outs, 4 players still in: dropping saves 2.0 ± 0.5 chips",
        "No other kind of hand clearly gains by dropping",
        "No opening and 3 outs or fewer, 2 players still in: keeping gains 6.0 ± 0.5 chips.",
    ]


def test_a_worse_hand_is_not_left_to_read_as_one_to_keep():
    gains = grid([[9, 9, 9]] * 3 + [[3, 3, -2], [2, 2, cell(-2, 3)]])
    said = fold_finding(gains, "pass").evidence
    assert "Two or more cards short of an opening, two gems or more: too close to call" in said


def test_a_fold_that_only_just_shows_among_many_cells_is_not_advised():
    gains = grid([[9, 9, 9]] * 4 + [[2, 1, -0.6]])
    assert fold_finding(gains, "pass").advice == "Seldom pass."
    assert "every" not in _keeping_title("pass", claims_of(gains), "4")
    assert "every" in _keeping_title("pass", claims_of(grid([[9, 9, 2]])), "4")


def test_a_slight_saving_is_told_but_does_not_turn_the_headline():
    found = fold_finding(grid([[9, 9, 9]] * 4 + [[2, 1, cell(-0.7, 0.3)]]), "pass")
    assert found.advice == "Seldom pass." and "passing saves 0.7 ± 0.3" in found.evidence


def test_the_fee_for_every_hand_lies_above_the_finest_class():
    assert "a fee of 10 or more" in fee_ceiling(9, [cell(6.16, 0.2), cell(8.41, 0.6)])
    assert "every" not in fee_ceiling(9, [cell(6.16, 0.2), cell(8.41, 3, deals=40)])


def chases(**usual):
    cells = {(4, meld, effort): cell(0, 0.1) for meld in TARGETS for effort in EFFORTS}
    return cells | {(4, meld, "usual"): each for meld, each in usual.items()}


def test_a_chase_on_the_edge_of_its_interval_is_no_gain():
    found = chase_finding(chases(super_group=cell(0.19, 0.189)), 4)
    assert "no clear gain" in found.evidence and "over 0.5 chips" in found.evidence


def test_the_smaller_chase_is_not_headlined_for_being_surer():
    found = chase_finding(chases(super_sequence=cell(0.3, 0.05), super_group=cell(2, 1)), 4)
    assert found.advice == "Hold cards for bonus melds."
    assert "super groups (+2.0 ± 1.0) and super sequences (+0.30" in found.evidence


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
