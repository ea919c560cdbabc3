"""Finding the named columns in a CSV file, workbook or DataFrame, however it is laid out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from dragulji.analysis.files.grids import (
    DELIMITERS,
    Grid,
    UnworkedFormula,
    cell_text,
    csv_rows,
    workbook_grids,
)
from dragulji.analysis.files.headings import (
    HEADINGS,
    SheetColumns,
    names_a_total,
    one_card_columns,
    plain_words,
)
from dragulji.analysis.files.sheet_rows import (
    RowPlace,
    SheetRow,
    StrayCell,
    meant_as_cards,
    mentions_cards,
    reads_as_cards,
)
from dragulji.analysis.files.text_files import FilePath, decode_text, read_bytes
from dragulji.analysis.notation.refusals import quoted
from dragulji.analysis.notation.spellings import RANKS, fold
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Sheet: TypeAlias = "FilePath | pd.DataFrame"
_Line = tuple[RowPlace, list[str]]

MAX_ROWS = 10_000
MAX_TITLE_ROWS = 50
_ZIP_MARK, _OLD_EXCEL_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NUMBER = re.compile(r"'?[-+−–(]? ?\d+(?:[.,]\d+)?\)?")
_NO_PLAYERS = ("note", "notes", "comment", "napomena", "date", "datum", "time", "check", "provera")


def read_sheet(sheet: Sheet, columns: SheetColumns) -> tuple[list[SheetRow], list[str]]:
    """The rows below the header that have something in them, and notices for the user."""
    if not isinstance(sheet, str | PathLike):
        return _rows(_frame_lines(sheet), columns)
    data = read_bytes(sheet)
    text = None if data.startswith((_ZIP_MARK, _OLD_EXCEL_MARK)) else decode_text(data, str(sheet))
    try:
        grid = _worksheet(data, columns) if text is None else _csv_grid(text, columns)
        return _rows(zip(map(RowPlace, count(1)), grid, strict=False), columns)
    except InputError as error:
        raise InputError(f"{sheet}: {error}") from None


def _csv_grid(text: str, columns: SheetColumns) -> Iterable[list[str]]:
    """The text split by whichever delimiter reveals most of the header."""

    def columns_found(delimiter: str) -> int:
        return _best_header(csv_rows(text, delimiter, strict=False), columns)[0]

    return csv_rows(text, max(DELIMITERS, key=columns_found))


def _worksheet(data: bytes, columns: SheetColumns) -> Grid:
    if data.startswith(_OLD_EXCEL_MARK):
        raise InputError(_("it is an old .xls file, or has a password; save it as .xlsx or CSV"))
    grids = workbook_grids(data, most_rows=MAX_TITLE_ROWS + MAX_ROWS + 2)
    headers = {title: _best_header(grid, columns) for title, grid in grids.items()}
    filled = [
        title
        for title, (found, at) in headers.items()
        if found and any(map(any, grids[title][at + 1 :]))
    ]
    titles = sorted(filled or headers, key=lambda title: -headers[title][0])
    # A worksheet with some of the columns is a summary; one with as many is another evening.
    enough = min(headers[titles[0]][0], len(columns.needed) + 2) if filled else 0
    if len(tables := [title for title in filled if headers[title][0] >= enough]) > 1:
        raise InputError(
            _(
                "the worksheets {titles} each have such a table; "
                "hide all but one, or save that one as CSV",
                titles=listed(map(repr, tables)),
            )
        )
    return grids[titles[0]] if titles else []


def _frame_lines(frame: object) -> list[_Line]:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(_("give a path or a DataFrame, not {kind}", kind=type(frame).__name__))
    if len(frame) > MAX_ROWS:
        raise _too_long()
    places = [RowPlace(label, in_frame=True) for label in ["header", *frame.index]]
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    grid = [[cell_text(cell) for cell in row] for row in [list(frame.columns), *values]]
    return list(zip(places, grid, strict=True))


def _best_header(grid: Iterable[list[str]], columns: SheetColumns) -> tuple[int, int]:
    """Of the top rows, the first that names most of `columns`: how many, and where it is."""
    top = islice(grid, MAX_TITLE_ROWS + 1)
    scores = [(len(columns.found_in(row)) * (len(row) > 1), at) for at, row in enumerate(top)]
    return max(scores, key=lambda score: score[0], default=(0, 0))


def _rows(all_lines: Iterable[_Line], columns: SheetColumns) -> tuple[list[SheetRow], list[str]]:
    lines = list(
        islice((line for line in all_lines if any(line[1])), MAX_TITLE_ROWS + MAX_ROWS + 2)
    )
    if not lines:
        raise InputError(_("it is empty"))
    header_at = _best_header((line[1] for line in lines), columns)[1]
    # pandas calls a column with no heading "Unnamed: 5".
    header = [re.sub(r"^Unnamed: \d+$", "", cell) for cell in lines[header_at][1]]
    body = [line for line in lines[header_at + 1 :] if line[1] != lines[header_at][1]]
    if len(body) > MAX_ROWS:
        raise _too_long()
    notices = [
        notice
        for place, cells in lines[:header_at]
        for notice in SheetRow(place, {}, _strays(place, cells, [], ())).account_for_strays(False)
    ]
    found = columns.found_in(header)
    if columns.by_player and "deal" in found and not found.keys() & {"player", "status", "cards"}:
        rows = list(_rows_by_player(body, header, found, columns))
        if len({row.place for row in rows}) > 1:
            notices.append(_("Each row is read as the chips of one deal, not as running totals."))
    else:
        _check_header(header, found, columns)
        rows = _without_fillers(_row(*line, header, found, columns) for line in body)
    if not rows:
        raise InputError(_("it has no rows below the header"))
    return rows, notices


def _check_header(header: list[str], found: dict[str, list[int]], columns: SheetColumns) -> None:
    if not found:
        names = listed(columns.needed)
        raise InputError(_("it has no header row naming the columns {names}", names=names))
    for column in columns.names:
        if len(found.get(column, ())) > 1 and column in (
            *columns.needed,
            "open",
            "status",
            "cards",
        ):
            raise InputError(_("it has more than one column {name}", name=repr(column)))
    needed = columns.needed
    if columns.optional and "chips" not in found:
        needed += ("open", "status")
    for column in needed:
        if column not in found and not (column == "cards" and one_card_columns(header)):
            present = ", ".join(quoted(cell) for cell in header[:12] if cell)
            raise InputError(
                _(
                    "it has no column {name}; its header is {header}",
                    name=repr(column),
                    header=present,
                )
            )


def _row(
    place: RowPlace,
    cells: list[str],
    header: list[str],
    found: dict[str, list[int]],
    columns: SheetColumns,
) -> SheetRow:
    width = max(len(cells), len(header))
    cells, header = cells + [""] * (width - len(cells)), header + [""] * (width - len(header))
    read = {column: list(found.get(column, ())) for column in columns.names}
    read["cards"] = sorted({*read["cards"], *one_card_columns(header)})
    for column in ("cards", "left", "gems", "bonus"):
        if read.get(column):
            read[column] += _run_on(cells, header, read[column])
    if "chips" in read:  # cards that spill into this column are strays
        read["chips"] = [at for at in read["chips"] if not mentions_cards(cells[at])]
    used = {at for positions in read.values() for at in positions}
    return SheetRow(
        place,
        {column: ", ".join(cells[at] for at in read[column] if cells[at]) for column in read},
        _strays(place, cells, header, used),
        [place.cell(at, header[at]) for at in sorted(used) if _is_needed_formula(cells, at, read)],
        [(at, header[at], text) for at, text in enumerate(cells) if text and at not in used],
    )


def _is_needed_formula(cells: list[str], at: int, read: dict[str, list[int]]) -> bool:
    """Beside cards, chips are worked out again and need no stored value."""
    recomputed = at in read.get("chips", ()) and any(cells[each] for each in read["status"])
    return isinstance(cells[at], UnworkedFormula) and not recomputed


def _run_on(cells: list[str], header: list[str], positions: list[int]) -> list[int]:
    """Cards that run on under blank headings: one to a cell, or split by unquoted commas."""
    start = positions[-1] + 1
    end = next((at for at in range(start, len(header)) if header[at]), len(header))
    cards = [at for at in range(start, end) if meant_as_cards(cells[at])]
    with_ranks = [at for at in range(start, end) if at in cards or fold(cells[at]) in RANKS]
    if with_ranks != cards and reads_as_cards(
        ", ".join(cells[at] for at in positions + with_ranks)
    ):
        return with_ranks
    return cards


def _strays(
    place: RowPlace, cells: Sequence[str], header: Sequence[str], used: Iterable[int]
) -> list[StrayCell]:
    strays = []
    for at in sorted(set(range(len(cells))).difference(used)):
        text, heading = cells[at], header[at] if at < len(header) else ""
        if isinstance(text, UnworkedFormula):
            if not names_a_total(heading):
                strays.append(StrayCell(place.cell(at, heading), None, only_cards=False))
        elif text and mentions_cards(text):
            strays.append(StrayCell(place.cell(at, heading), text, reads_as_cards(text)))
    return strays


def _without_fillers(rows: Iterable[SheetRow]) -> list[SheetRow]:
    """Leave out blank rows, repeats of the header, comments and totals, unless they hold cards."""
    kept = []
    under_totals = False  # below "Total" in the deal column, each player may have a row
    for row in rows:
        filled = {column: text for column, text in row.cells.items() if text}
        if row.cells.get("deal"):
            under_totals = names_a_total(row.cells["deal"])
        is_header = all(plain_words(text[:100]) in HEADINGS[name] for name, text in filled.items())
        has_play = any(
            re.search(r"[^\W\d]", text) and not names_a_total(text)
            for name, text in filled.items()
            if name not in ("deal", "open", "player")
        )
        is_total = under_totals or any(map(names_a_total, filled.values()))
        first = next(iter(filled.values()), "")
        is_comment = first.startswith(("#", "```")) and "chips" not in filled
        if not is_header and (has_play or not (is_total or is_comment)):
            kept.append(row)
        elif strays := [stray for stray in row.strays if stray.text]:
            kept.append(SheetRow(row.place, dict.fromkeys(row.cells, ""), strays))
    return kept


def _rows_by_player(
    body: list[_Line], header: list[str], found: dict[str, list[int]], columns: SheetColumns
) -> Iterator[SheetRow]:
    """A row for each player's chips, from a sheet with a row for each deal."""
    named = {at for positions in found.values() for at in positions}
    players = [
        at
        for at, name in enumerate(header)
        if name and at not in named and not names_a_total(name)
        if plain_words(name) not in _NO_PLAYERS
        if any(_NUMBER.fullmatch(cell) for line in body for cell in line[1][at : at + 1])
    ]
    if len(players) < 2:
        _check_header(header, found, columns)
    for place, line in body:
        cells = line + [""] * (len(header) - len(line))
        shared = {name: cells[found[name][0]] for name in ("deal", "open") if name in found}
        if any(names_a_total(cell) for cell in cells[: players[0]]) or cells[0].startswith("```"):
            continue
        strays = _strays(place, cells, header, [*players, *found.get("open", ())])
        for at in players:
            if cells[at].strip("-–—/xX"):
                own = shared | {"player": header[at], "chips": cells[at]}
                unworked = isinstance(cells[at], UnworkedFormula)
                formulas = [place.cell(at, header[at])] if unworked else []
                yield SheetRow(place, dict.fromkeys(columns.names, "") | own, strays, formulas)


def _too_long() -> InputError:
    return InputError(_("it has over {most:,} rows, the limit", most=MAX_ROWS))
