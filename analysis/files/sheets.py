"""Finding the named columns in a CSV file, workbook or DataFrame, however it is laid out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from dragulji.analysis.files.grids import DELIMITERS, Grid, cell_text, csv_rows, workbook_grids
from dragulji.analysis.files.text_files import FilePath, decode_text, read_bytes
from dragulji.analysis.notation.parser import fold, parse_cards
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Sheet: TypeAlias = "FilePath | pd.DataFrame"

MAX_ROWS = 10_000
MAX_TITLE_ROWS = 50
_ZIP_MARK, _OLD_EXCEL_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Headings as `plain_words` leaves them. Where several are present, the first in this order counts.
_HEADINGS = {
    "deal": ("deal", "deal no", "deal number", "deljenje", "dijeljenje", "partija"),
    "open": ("open", "open card", "otvorena", "otvorena karta"),
    "player": ("player", "player name", "players", "igrac", "igraci", "name", "ime"),
    "status": ("status", "stanje", "ishod"),
    "cards": ("cards", "karte", "hand", "ruka"),
}
_CARD_SHAPE = re.compile(r"1?\d[ -]?[a-z?]{1,5}|[tjqka][a-z?]")
_TOTAL_WORDS = ("total", "totals", "grand total", "sum", "ukupno", "zbir", "svega")


@dataclass(frozen=True)
class Row:
    place: str  # how a message points to it, as in "row 7"
    cells: dict[str, str]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this row's place before any InputError raised inside."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.place}: {error}") from None


def plain_words(text: str) -> str:
    """Text without its case, diacritics or punctuation, for matching headings and statuses."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def read_sheet(sheet: Sheet, what: str, columns: Sequence[str]) -> list[Row]:
    """The rows below the header that have something in `columns`, one of which is `cards`."""
    if isinstance(sheet, str | PathLike):
        name, data = f"the {what} {sheet}", read_bytes(sheet, what)
        text = None if data.startswith((_ZIP_MARK, _OLD_EXCEL_MARK)) else decode_text(data, name)
        with _about(name):
            grid = _worksheet(data, columns) if text is None else _csv_grid(text, columns)
            return _rows(grid, (f"row {number}" for number in count(1)), columns)
    with _about(f"the {what}"):
        grid, places = _frame_grid(sheet)
        return _rows(grid, places, columns)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _csv_grid(text: str, columns: Sequence[str]) -> Iterable[list[str]]:
    """The text split by whichever delimiter reveals most of the header."""

    def columns_found(delimiter: str) -> int:
        return _best_header(csv_rows(text, delimiter, strict=False), columns)[0]

    return csv_rows(text, max(DELIMITERS, key=columns_found))


def _worksheet(data: bytes, columns: Sequence[str]) -> Grid:
    if data.startswith(_OLD_EXCEL_MARK):
        raise InputError("it is an old .xls file, or has a password; save it as .xlsx or CSV")
    grids = workbook_grids(data, most_rows=MAX_TITLE_ROWS + MAX_ROWS + 2)
    headers = {title: _best_header(grid, columns) for title, grid in grids.items()}
    filled = [
        title
        for title, (found, at) in headers.items()
        if found == len(columns) and any(map(any, grids[title][at + 1 :]))
    ]
    if len(filled) > 1:
        raise InputError(
            f"the worksheets {listed(map(repr, filled))} each have such a table; "
            "hide all but one, or save that one as CSV"
        )
    titles = filled or sorted(headers, key=lambda title: -headers[title][0])
    return grids[titles[0]] if titles else []


def _frame_grid(frame: object) -> tuple[Grid, list[str]]:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"give a path or a DataFrame, not {type(frame).__name__}")
    if len(frame) > MAX_ROWS:
        raise _too_long()
    places = ["the header", *(f"the row with index {label!r}" for label in frame.index)]
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [[cell_text(cell) for cell in row] for row in [list(frame.columns), *values]], places


def _best_header(grid: Iterable[list[str]], columns: Sequence[str]) -> tuple[int, int]:
    """Of the top rows, the first that names most of `columns`: how many, and where it is."""
    top = islice(grid, MAX_TITLE_ROWS + 1)
    scores = [(len(_headed(row, columns)), at) for at, row in enumerate(top)]
    return max(scores, key=lambda score: score[0], default=(0, 0))


def _headed(header: Sequence[str], columns: Sequence[str]) -> dict[str, list[int]]:
    """The positions under each column's heading."""
    words = [plain_words(cell[:100]) for cell in header]
    found = {}
    for column in columns:
        if heading := next((each for each in _HEADINGS[column] if each in words), None):
            found[column] = [at for at, word in enumerate(words) if word == heading]
    return found


def _rows(grid: Iterable[list[str]], places: Iterable[str], columns: Sequence[str]) -> list[Row]:
    lines = _within_limit(zip(places, grid, strict=False))
    if not lines:
        raise InputError("it is empty")
    _, header_at = _best_header((cells for _, cells in lines), columns)
    header = lines[header_at][1]
    positions = _positions(header, columns)
    if len(lines) - header_at - 1 > MAX_ROWS:
        raise _too_long()
    rows = []
    for place, cells in lines[header_at + 1 :]:
        row = Row(place, {c: cells[at] if at < len(cells) else "" for c, at in positions.items()})
        with row.blamed():
            row.cells["cards"] += _spilt_cards(cells, header, positions["cards"])
        if not _is_filler(row):
            rows.append(row)
    if not rows:
        raise InputError("it has no rows below the header")
    return rows


def _within_limit(lines: Iterable[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
    filled = ((place, cells) for place, cells in lines if any(cells))
    return list(islice(filled, MAX_TITLE_ROWS + MAX_ROWS + 2))


def _positions(header: Sequence[str], columns: Sequence[str]) -> dict[str, int]:
    found = _headed(header, columns)
    if not found:
        raise InputError(f"it has no header row naming the columns {listed(columns)}")
    for column in columns:
        if column not in found:
            present = ", ".join(repr(cell[:30]) for cell in header[:12] if cell)
            raise InputError(f"it has no column {column!r}; its header is {present}")
        if len(found[column]) > 1:
            raise InputError(f"it has more than one column {column!r}")
    return {column: found[column][0] for column in columns}


def _spilt_cards(cells: Sequence[str], header: Sequence[str], cards_at: int) -> str:
    """Cards that run on under blank headings: one to a cell, or split by unquoted commas."""
    last_heading = max(at for at, heading in enumerate(header) if heading)
    next_heading = next((at for at in range(cards_at + 1, len(header)) if header[at]), len(cells))
    overflows = next_heading == cards_at + 1 and any(cells[last_heading + 1 :])
    if overflows and _meant_as_cards(cells[next_heading]):
        raise InputError("it has more cells than the header; put its cards in quotation marks")
    return "".join(
        f" {cell}" for cell in cells[cards_at + 1 : next_heading] if _meant_as_cards(cell)
    )


def _meant_as_cards(text: str) -> bool:
    try:
        return bool(parse_cards(text))
    except InputError:
        # A mistyped card must reach the parser and be refused; a note must not.
        return _CARD_SHAPE.fullmatch(fold(text)) is not None


def _is_filler(row: Row) -> bool:
    """Whether the row is blank, a repeat of the header, a comment or a line of totals."""
    filled = [text for text in row.cells.values() if text]
    if all(plain_words(text[:100]) in _HEADINGS[column] for column, text in row.cells.items()):
        return True
    if not filled:
        return True
    if row.cells["cards"] or row.cells.get("status"):
        return False
    return filled[0].startswith(("#", "```")) or plain_words(filled[0]) in _TOTAL_WORDS


def _too_long() -> InputError:
    return InputError(f"it has over {MAX_ROWS:,} rows, the limit")
