"""CSV text and Excel workbooks as plain grids of cell text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

Grid = list[list[str]]

DELIMITERS = ",;\t|"
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 30_000_000
# Formatting can stretch a worksheet far below its last value.
_MAX_WORKSHEET_ROWS = 1_048_576
# An apostrophe that is already there is escaped too, so that reading can undo just one.
_FORMULA = re.compile(r"['\s]*[-=+@]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_DIRECTION_MARKS = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class UnworkedFormula(str):
    """A formula that no spreadsheet has worked out, so that the file holds no value for it."""


def cell_text(value: object) -> str:
    """A cell as one line of text, free of anything that would steer a terminal."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = _DIRECTION_MARKS.sub("", _COLOUR_CODE.sub("", str(value)))
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
    return unicodedata.normalize("NFC", text).strip()


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. `csv_rows` takes it off."""
    return "'" + text if _FORMULA.match(text) else text


def _unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def csv_rows(text: str, delimiter: str, strict: bool = True) -> Iterator[list[str]]:
    """With `strict`, a stray quotation mark is refused: it would swallow the rows below it."""
    text = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for row in rows:
            done += 1
            yield [cell_text(_unescaped(cell)) for cell in row[:MAX_COLUMNS]]
    except csv.Error:
        if strict:
            raise InputError(
                _(
                    "row {number}: a quotation mark is not closed, or a cell is far too long",
                    number=done + 1,
                )
            ) from None


def workbook_grids(data: bytes, most_rows: int) -> dict[str, Grid]:
    """Each visible worksheet by name, cut off after `most_rows` rows with something in them."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    _("it unpacks to over {most} MB, the limit", most=MAX_UNPACKED_BYTES // 10**6)
                )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which play no part
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
                for data_only in (True, False)
            )
            grids = {}
            with closing(values), closing(formulas):
                for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True):
                    if sheet.sheet_state == "visible":
                        # Some programs record a wrong size, which would hide rows.
                        sheet.reset_dimensions()
                        twin.reset_dimensions()
                        grids[sheet.title] = _grid(sheet.iter_rows(), twin.iter_rows(), most_rows)
        return grids
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            _("it is damaged, or is no .xlsx workbook; save it as .xlsx or CSV")
        ) from None


def _grid(
    values: Iterable[Sequence[Any]], formulas: Iterable[Sequence[Any]], most_rows: int
) -> Grid:
    grid = []
    filled = 0
    for row, written in islice(zip(values, formulas, strict=True), _MAX_WORKSHEET_ROWS):
        grid.append(list(map(_stored_text, row[:MAX_COLUMNS], written)))
        filled += any(grid[-1])
        if filled >= most_rows:
            break
    return grid


def _stored_text(stored: Any, written: Any) -> str:
    # A formula whose result is empty text has the type "str".
    if written.data_type == "f" and stored.value is None and stored.data_type != "str":
        return UnworkedFormula("=")
    return cell_text(stored.value)
