import csv
import io
import random
import re
from collections import Counter

import openpyxl
import pandas as pd
import pytest
import referee
from places import CASES, ROOT

import dragulji as dg
from dragulji.analysis.files.sheets import MAX_ROWS
from dragulji.analysis.scoring.payments import square_up

TABLES = CASES / "tables.csv"
EVENING = (ROOT / "docs" / "examples" / "evening.csv").read_text("utf-8")
HEADER, *ROWS = [line.split(",") for line in EVENING.splitlines()]
TOTALS = {"Ana": 48, "Bora": -16, "Ceca": -9, "Đorđe": -23}


@pytest.fixture
def settle(cli, tmp_path):
    def run(content, *flags):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "sheet").write_bytes(data)
        return cli("settle", tmp_path / "sheet", *flags)

    return run


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(*worksheets):
    book = openpyxl.Workbook()
    for rows in worksheets:
        worksheet = book.create_sheet()
        for row in rows:
            worksheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_the_reference_tables(cli):
    found = cli("settle", TABLES, "--json").json
    due = pd.read_csv(TABLES)
    assert [(deal["deal"], deal["chips"]) for deal in found["deals"]] == [
        (deal, dict(zip(rows["player"], rows["chips"], strict=True)))
        for deal, rows in due.groupby("deal")
    ]
    assert found["totals"] == due.groupby("player")["chips"].sum().to_dict()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_dataframe_gives_tables_that_add_up():
    due = pd.read_csv(TABLES)
    result = dg.settle(due.set_index(["deal", "player"]))
    assert list(result.deals["chips"]) == list(due["chips"])
    assert list(result.deals["total"]) == list(due.groupby("player")["chips"].cumsum())
    for table in (result.payments, result.transfers):
        got, paid = (table.groupby(side)["chips"].sum() for side in ("payee", "payer"))
        assert got.sub(paid, fill_value=0).to_dict() == result.totals["chips"].to_dict()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("house", [{}, {"gems_pay": "held", "marriage_in_opening": True}])
def test_house_rules_agree_with_the_referee(house):
    sheet = pd.read_csv(TABLES, keep_default_na=False).query("deal <= 15")
    due = []
    for _, rows in sheet.groupby("deal"):
        seats = [{"status": row.status, "cards": row.cards.split()} for row in rows.itertuples()]
        due += referee.settle(rows["open"].iloc[0], seats, referee.House(**house))
    assert list(dg.settle(sheet, rules=dg.Rules(**house)).deals["chips"]) == due


def test_each_payment_has_its_reason_and_follows_the_chip_values():
    chips = {"pass_fee": 6, "drop_fee": 9, "no_opening": 20, "marriage": 7, "gem_pair": 8}
    paid = dg.settle(pd.DataFrame(ROWS, columns=HEADER), rules=dg.Rules(chips=chips)).payments
    assert set(paid.query("deal == 1")[["reason", "chips"]].itertuples(index=False)) == {
        *(("gems", 2), ("gems", 8), ("super sequence", 4), ("super group", 2), ("marriage", 7)),
        *(("unmelded cards", 4), ("no opening", 20), ("passing", 6)),
    }
    assert paid.query("reason == 'dropping'").to_numpy().tolist() == [
        [2, "Bora", "Ceca", 9, "dropping", ""]
    ]


def test_transfers_clear_any_totals_in_fewer_payments_than_players():
    chance = random.Random(2)
    for _ in range(300):
        nets = [chance.randint(-9, 9) for _ in range(chance.randint(1, 8))]
        totals = dict(zip("abcdefghi", [*nets, -sum(nets)], strict=False))
        left, transfers = Counter(totals), square_up(totals)
        for payer, payee, chips in transfers:
            assert chips > 0
            left.update({payer: chips, payee: -chips})
        assert not any(left.values()) and len(transfers) < len(totals)
    assert len(square_up({"a": 5, "b": 4, "c": -4, "d": -3, "e": -2})) == 3


FIRST_ROWS_ONLY = [row if row[2] == "Ana" else ["", "", *row[2:]] for row in ROWS]
SERBIAN = {"out": "Izašla", "playing": "игра", "passed": "PAS", "dropped": "odustao"}
SAVED_FORMS = {
    "semicolons, cp1250": as_csv([HEADER, *ROWS], ";").encode("cp1250"),
    "tabs, UTF-16": as_csv([HEADER, *ROWS], "\t").encode("utf-16"),
    "sep line, BOM": ("sep=;\n" + as_csv([HEADER, *ROWS], ";")).encode("utf-8-sig"),
    "title, blanks, total": as_csv(
        [["Friday, at Ana's"], [], HEADER, *ROWS[:4], [""] * 5, HEADER, *ROWS[4:], ["Total"]]
    ),
    "first rows only": as_csv([HEADER, *FIRST_ROWS_ONLY]),
    "sorted by player": as_csv([HEADER, *sorted(ROWS, key=lambda row: row[2])]),
    "columns reversed": as_csv([*row[::-1], "note"] for row in [HEADER, *ROWS]),
    "Serbian": as_csv(
        [["Deljenje", "OTVORENA KARTA", " Igrač ", "Status", "Карте"]]
        + [[f"{row[0]}.", *row[1:3], SERBIAN[row[3]], row[4]] for row in ROWS]
    ),
    "unquoted commas": EVENING.replace(" ", ", "),
    "pasted from a chat": f"```csv\n{EVENING}```",
    "a note with no heading": EVENING.replace("7C 7C", "7C 7C,came late,12"),
    "a card to a cell": as_xlsx([HEADER, *(row[:4] + row[4].split() for row in ROWS)]),
    "workbook": as_xlsx([["Notes"]], [["Friday"], *(["", *r] for r in [HEADER, *FIRST_ROWS_ONLY])]),
    "a name respelt": EVENING.replace("KS,Đorđe", "KS,Ђорђе").replace("KS,Ana", "KS, ana"),
    # His 7Ds and 5S went back into the stock, so others may end up with them.
    "a passed hand in full": EVENING.replace("7C 7C", "7C 7C 7S 7D 7D 5S" + " 4D 4S 6C 6S 8C" * 2),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_sheets_as_people_save_them(settle, form):
    assert settle(SAVED_FORMS[form], "--json").json["totals"] == TOTALS


def test_readings_that_could_be_wrong_are_announced(settle, tmp_path):
    assert "'odustao' is read as dropped" in settle(SAVED_FORMS["Serbian"]).err
    assert "'Đorđe' and 'Ђорђе' are read as one player" in settle(SAVED_FORMS["a name respelt"]).err
    with pytest.warns(UserWarning, match="one player"):
        dg.settle(tmp_path / "sheet")


REFUSED = {
    r"row 2 \(deal 1\): Ana is out.*lacks \w+ to make": EVENING.replace("KH JK", "KH 2D"),
    r"rows 2 and 3 \(deal 1\).*one winner": EVENING.replace("Bora,playing", "Bora,out"),
    r"rows 2, 3 and 4 \(deal 1\).*no winner": EVENING.replace("Ana,out", "Ana,playing"),
    "no winner: all have left": "deal,open,player,status,cards\n1,7D,A,pas\n1,7D,B,pas",
    r"rows 3 and 4 .*4 copies of 5S": EVENING.replace("2C 3C 5C", "5S 3C 5C"),
    r"rows 4 and 5 .*4 copies of 7C": EVENING.replace("2C 3C 5C", "7C 7C 5C"),
    "3 copies of 7D.*besides the open card": EVENING.replace("2C 3C 5C", "7D 7D 5C"),
    "row 4: Ceca has 15 cards": EVENING.replace("2C 3C 5C", "3C 5C"),
    "row 2: Ana has 17 cards.*discard": EVENING.replace("KH JK", "KH JK 2D"),
    "row 5: .*kept gems, which here are 7C and 7S": EVENING.replace("7C 7C", "7H"),
    "row 5: unknown status 'gone'": EVENING.replace("passed", "gone"),
    "row 5: cannot read the card '7N'": EVENING.replace("7C 7C", "7N"),
    "row 5: cannot read the card '7X'": EVENING.replace("7C 7C", "7C,7X"),
    "row 5: the player's name is missing": EVENING.replace("Đorđe", ""),
    "rows 2 and 5 .*Ana is listed twice": EVENING.replace("Đorđe", "ANA"),
    "row 6: the open card is KS, but deal 1": EVENING.replace("2,KS", ",KS"),
    "row 2: deal 1 has no open card": EVENING.replace(",7D,", ",,"),
    "row 2: the deal is missing": EVENING.replace("1,7D,Ana", ",7D,Ana"),
    "at least 2 players": as_csv([HEADER, ROWS[0]]),
    "row 11 .*9 players at most": as_csv([HEADER, *([1, "7D", n, "pas"] for n in range(10))]),
    "no column 'status'; its header is 'deal'": EVENING.replace("status", "mood"),
    "more than one column 'cards'": EVENING.replace("cards", "cards,Cards"),
    "no header row": as_csv(ROWS),
    "no rows below the header": as_csv([HEADER]),
    "is empty": "\n",
    "row 5: a quotation mark": EVENING.replace("7C 7C", '7C 7C,"note'),
    "row 2: cell F2 .* holds '7C'": "deal,open,player,status,cards,note\n1,7D,A,pas,7C,7C,late",
    "over 10,000 rows": as_csv([HEADER, *[ROWS[3]] * (MAX_ROWS + 1)]),
    "worksheets 'Sheet1' and 'Sheet2'": as_xlsx([HEADER, *ROWS], [HEADER, *ROWS]),
    "damaged": as_xlsx([HEADER, *ROWS])[:900],
    r"old \.xls": b"\xd0\xcf\x11\xe0" + bytes(600),
}


@pytest.mark.parametrize("message", REFUSED)
def test_impossible_sheets_are_refused_with_row_and_reason(settle, tmp_path, message):
    outcome = settle(REFUSED[message], "--csv", tmp_path / "scored.csv")
    assert (outcome.status, outcome.out) == (2, "") and re.search(message, outcome.err)
    assert not (tmp_path / "scored.csv").exists()


def test_names_stay_text(settle, tmp_path):
    names = {"Ana": "=1+1", "Bora": "[red]B[/x]", "Ceca": "<b>C</b>", "Đorđe": "\x1b[2JNA"}
    sheet = as_csv([HEADER, *([*row[:2], names[row[2]], *row[3:]] for row in ROWS)])
    text = settle(sheet, "--csv", tmp_path / "scored.csv").out
    assert "\n[red]B[/x] " in text and "\x1b" not in text
    assert ",'=1+1," in (tmp_path / "scored.csv").read_text("utf-8")
    page = dg.settle(tmp_path / "sheet")._repr_html_()
    assert "&lt;b&gt;C" in page and "<b>C" not in page
    assert "already exists" in settle(sheet, "--csv", tmp_path / "sheet").err


def test_python_settles_in_the_language_asked_for(cli):
    sheet = ROOT / "docs" / "examples" / "evening.csv"
    serbian = dg.settle(sheet, lang="sr")
    assert str(serbian).strip() == cli("settle", sheet, "--lang", "sr").out.strip()
    assert "Za poravnanje" in serbian._repr_html_()
    assert "To square up" in str(dg.settle(sheet))
    assert serbian.to_dict() == dg.settle(sheet).to_dict()
    with pytest.raises(dg.InputError, match="language"):
        dg.settle(sheet, lang="fr")
