"""Score sheets as people really keep them: in short, as plain chips, with totals and slips."""

import re

import openpyxl
import pandas as pd
import pytest
from places import CASES, ROOT

import dragulji as dg
from dragulji.analysis.hands.hand import read_hands
from dragulji.analysis.scoring.settlement import settle_with_notices

EXAMPLES = ROOT / "docs" / "examples"
EVENING, SHORT, CHIPS = (
    (EXAMPLES / f"{name}.csv").read_text("utf-8") for name in ("evening", "short", "chips")
)
TOTALS = {"Ana": 48, "Bora": -16, "Ceca": -9, "Đorđe": -23}
IN_ONE_COLUMN = """deljenje;otvorena;igrač;status;karte
1;7k;Ana;izašla;6 7 8 karo, dragulji 7p, marijaž
;;Bora;igra;kazna 4, super grupa
;;Ceca;bez uvodne;
;;Đorđe;pas;2x 7t
2;Kp;Ana;igra;10t 3 9 9 pik 6h Jh, dragulj K herc, premija 4
;;Bora;drop;-
;;Ceca;izašla;4t 4t 4t + Ž D K tref
;;Đorđe;igra;Bez uvodne
"""
LONG_CHIPS = "deal,player,chips\n1,Ana,+48\n,Bora,−16\n,Ceca,(9)\n,Đorđe,-23.0\n"


@pytest.fixture
def settle(tmp_path):
    def run(text, rules=None):
        (tmp_path / "sheet.csv").write_text(text, "utf-8")
        result, notices = settle_with_notices(tmp_path / "sheet.csv", rules)
        return result.to_dict()["totals"], " ".join(notices)

    return run


def case(name):
    return (CASES / "sheets" / f"{name}.csv").read_text("utf-8")


REFERENCE = "gems-in-own-column no-opening-in-words one-card-a-column subtotal-rows total-row"
KEPT = {name: case(name) for name in REFERENCE.split()} | {
    "short": SHORT,
    "short, in one column": IN_ONE_COLUMN,
    "gems as a count or chips": SHORT.replace(",7S,", ",1,").replace("7C 7C", "5 chips"),
    "chips, a row each": LONG_CHIPS + "Total,Ana,48\n,Bora,-16\n",
    "chips for one deal": "deal,open,player,status,cards,chips\n"
    + "\n".join(EVENING.splitlines()[1:5])
    + "\n2,,Ana,,,15\n,,Bora,,,-10\n,,Ceca,,,27\n,,Đorđe,,,-32",
}


@pytest.mark.parametrize("form", KEPT)
def test_the_same_evening_kept_another_way(settle, tmp_path, form):
    assert settle(KEPT[form]) == (TOTALS, "")
    if "column" in form and ";" not in KEPT[form]:
        assert dg.settle(pd.read_csv(tmp_path / "sheet.csv")).to_dict()["totals"] == TOTALS
    assert dg.settle(dg.settle(tmp_path / "sheet.csv").deals).to_dict()["totals"] == TOTALS


def test_a_column_of_chips_for_each_player(settle):
    totals, notices = settle(CHIPS + "Ukupno,48,-16,-9,-23\n")
    assert totals == TOTALS and "not as running totals" in notices


@pytest.mark.parametrize("house", [{}, {"gems_pay": "held"}])
def test_any_deal_noted_in_short_pays_as_its_cards_do(house):
    sheet = pd.read_csv(CASES / "tables.csv", keep_default_na=False).drop(columns="chips")
    full = settle_with_notices(sheet, dg.Rules(**house))[0]
    deals = {deal["deal"]: deal for deal in full.to_dict()["deals"]}
    for row in sheet.itertuples():
        if layout := deals[row.deal]["layouts"].get(row.player):
            opened = any(meld["kind"] == "opening" for meld in layout["melds"])
            left = f"left {' '.join(layout['unmelded']) or 0}" if opened else "no opening"
            melds = [card for meld in layout["melds"] if meld["bonus"] for card in meld["cards"]]
            noted = f"{left}; gems {layout['gems']} chips; bonus {' '.join(melds)}"
            sheet.loc[row.Index, "cards"] = noted
    short = settle_with_notices(sheet, dg.Rules(**house))[0]
    assert list(short.deals["chips"]) == list(full.deals["chips"])


REFUSED = {
    "row 5: cell F5 .*'chips'.* holds '7C'": case("gem-spills-into-note").replace("note", "chips"),
    "row 5: cell F5 .*'7C'.* looks like cards": case("gem-spills-into-note"),
    "row 6: cell H6 .* '7C'": SHORT.replace("bonus", "bonus,note").replace(
        "\n2,", "\n,,,,,,,7C\n2,"
    ),
    r"rows? 2 \(deal 1\): the chips add up to \+1": CHIPS.replace("33", "34"),
    "row 3: '-6.5' is not a whole number": LONG_CHIPS.replace("−16", "-6.5"),
    "row 3: the chips of Bora are missing": LONG_CHIPS.replace("−16", ""),
    "row 5: '2' for gems could count the gems or their chips": SHORT.replace("7C 7C", "2"),
    "row 2: 7H is no gem": SHORT.replace(",7S,", ",7H,"),
    "row 2: three of 7S pay 10 .* and 7": SHORT.replace(",7S,", ",3x 7S,"),
    "row 3: 5 cards are left over": SHORT.replace("3C 4C", "4C"),
    "row 4: give this player's 16 cards": SHORT.replace("no opening", "", 1),
    "row 4: a marriage cannot": SHORT.replace("no opening,,", "no opening,,marriage"),
    "row 6: JS QS KS is no super": SHORT.replace("QS KS AS", "JS QS KS"),
    "row 3: 5S 5S 5S could be left over or laid": re.sub("JC QC KC AC.*", "5S 5S 5S", EVENING),
    "(?s)3 problems.*row 3.*row 5.*row 8": EVENING.replace("AS 3C", "AS 3X")
    .replace("passed", "gone")
    .replace("2S JK", "2S 9D"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_unclear_or_impossible_is_refused(settle, message):
    with pytest.raises(dg.InputError, match=message):
        settle(REFUSED[message])


def test_a_formula_with_no_value_is_named():
    with pytest.raises(dg.InputError, match=r"cell E5 .* is a formula with no stored value"):
        dg.settle(CASES / "sheets" / "formula-without-value.xlsx")


NOTED = {
    "Ceca has 16 cards in deal 1, so": EVENING.replace("JD JK", "JD JK no opening"),
    "cell F10 holds 'saw 7C'": EVENING + ",,Total,,,saw 7C",
    "'Boar' in deal 2 may be a slip for 'Bora'": case("misspelt-name"),
    "Deal 3 is the same as deal 2": case("deal-pasted-twice"),
    "Ceca is missing from deal 2 alone": "deal,Ana,Bora,Ceca\n1,1,1,-2\n2,3,-3,\n3,2,2,-4",
    "cell F2 holds 'threw KS', whose cards": EVENING.replace("3S 7S", "3S 7S,threw KS"),
    "nothing is paid for 7S": SHORT.replace("no opening,,", "no opening,7S,", 1),
    "give Ana +33, where the sheet has +30": EVENING.replace("cards", "cards,chips").replace(
        "3S 7S", "3S 7S,30"
    ),
}


@pytest.mark.parametrize("notice", NOTED)
def test_likely_slips_are_noted(settle, notice):
    assert notice in settle(NOTED[notice])[1]


def test_names_in_one_deal_are_two_people(settle):
    totals, _ = settle("deal,player,chips\n1,Miša,5\n1,Misa,-5\n2,misa,1\n2,Миша,-1")
    assert totals == {"Miša": 4, "Misa": -4}


def test_a_workbook_is_written_as_one_with_inert_text(cli, tmp_path):
    (tmp_path / "in.csv").write_text(CHIPS.replace("Ana", "=1+1"), "utf-8")
    assert cli("settle", tmp_path / "in.csv", "--csv", tmp_path / "out.xlsx").status == 0
    name = openpyxl.load_workbook(tmp_path / "out.xlsx").active["C2"]
    assert (name.value, name.data_type) == ("=1+1", "s")
    assert dg.settle(tmp_path / "out.xlsx").to_dict()["totals"]["=1+1"] == 48
    assert ".csv or .xlsx" in cli("settle", tmp_path / "in.csv", "--csv", tmp_path / "a.xls").err
    assert not (tmp_path / "a.xls").exists()


def test_a_hand_list_shares_the_reader():
    cards = EVENING.splitlines()[1].split(",")[-1].split()
    columns = ["open", *(f"Karta {number}" for number in range(1, 17)), "note"]
    frame = pd.DataFrame([["7D", *cards, note] for note in ("", "2D", "JK")], columns=columns)
    assert read_hands(frame[:1], 4, None) == [dg.Hand(cards, "7D")]
    with pytest.raises(dg.InputError, match=r"(?s)index 1: column 'note'.*index 2"):
        read_hands(frame, 4, None)


TWO_ROWS = "deal,open,player,status,bonus,{}\n1,7D,Ana,out,{},{}\n,,Bora,bez uvodne,,\n"


@pytest.mark.parametrize(
    ("bonus", "chips"),
    [
        ("nema marijaža", 0),
        ("bez marijaža i super grupa", None),
        ("no marriage; super group", 2),
        ("marijaž: nema", 0),
        ("marriage: -; super group", 2),
        ("marijaž nema dragulja", 3),
        ("dragulji nema; marijaž", 3),
        ("marriage 2x", 6),
        ("bez 5S 5S 5S", None),
    ],
)
def test_a_meld_that_is_ruled_out_is_not_paid(settle, bonus, chips):
    sheet = TWO_ROWS.format("note", bonus, "")
    if chips is None:
        with pytest.raises(dg.InputError, match="rules out"):
            settle(sheet)
    else:
        assert settle(sheet) == ({"Ana": 12 + chips, "Bora": -12 - chips}, "")


@pytest.mark.parametrize(
    ("heading", "text", "noted"),
    [
        ("marijaž", "da", True),
        ("broj dragulja", "2", True),
        ("note", "super group", True),
        ("marijaž", "ne", False),
        ("marijaž", "0", False),
        ("platio", "da", False),
    ],
)
def test_a_bonus_in_a_column_that_is_not_read_gets_a_note(settle, heading, text, noted):
    totals, notices = settle(TWO_ROWS.format(heading, "", text))
    assert totals["Ana"] == 12
    assert ("cell F2" in notices) if noted else not notices


def test_a_total_under_another_name_gets_a_note(settle):
    assert settle(CHIPS + "Ukupan rezultat,48,-16,-9,-23\n")[0] == TOTALS
    assert "Deal kraj equals the sum" in settle(CHIPS + "kraj,48,-16,-9,-23\n")[1]
    assert settle(CHIPS.replace("deal", "R. br."))[0] == TOTALS


def test_a_full_hand_that_was_cut_short_gets_a_note(settle):
    assert "Bora has only 12 cards in deal 1" in settle(EVENING.replace(" 8H KD AS 3C", ""))[1]
