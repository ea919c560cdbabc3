"""Writing files whole or not at all, and never over something that is there."""

import io
import math
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dragulji.analysis.files.grids import escape_formula
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.text.messages import _, local_digits
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from filelock import BaseFileLock

_OTHER_FORMATS = (
    ".xls",
    ".xlsm",
    ".xlsb",
    ".ods",
    ".numbers",
    ".json",
    ".parquet",
    ".pdf",
    ".html",
)


def check_new(path: FilePath) -> None:
    """Refuse, before a long job, a path that `write_new` would refuse. Writes nothing."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the file to write must be given as a path, not {type(path).__name__}")
    file = Path(path).expanduser()
    if os.path.lexists(file):
        raise _exists(path)
    folder = next(parent for parent in file.absolute().parents if os.path.lexists(parent))
    if not folder.is_dir():
        raise InputError(
            _("cannot write {file}: {folder} is not a folder", file=path, folder=folder)
        )
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(
            _("cannot write {file}: the folder {folder} is not writable", file=path, folder=folder)
        )


def write_new(path: FilePath, data: bytes) -> None:
    """Create the file, and any missing folders. No reader ever sees it half written."""
    check_new(path)
    file = Path(path).expanduser()
    draft = file.with_name(f".{secrets.token_hex(8)}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            _publish(draft, file)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise _exists(path) from None
    except OSError as error:
        raise InputError(
            _("cannot write {file}: {reason}", file=path, reason=error.strerror)
        ) from None


def remove_lock(lock: "BaseFileLock") -> None:
    """Release a lock that is held, and delete its file unless another process has taken it."""
    file = Path(lock.lock_file)
    try:
        file.unlink(missing_ok=True)  # while it is held, so that nobody else has it
    except PermissionError:
        # Windows deletes no open file. So there, releasing it first cannot harm the next holder.
        lock.release()
        with suppress(PermissionError):
            file.unlink(missing_ok=True)
    lock.release()


def csv_bytes(frame: "pd.DataFrame", delimiter: str | None = None) -> bytes:
    """Return the table as a CSV file that a spreadsheet opens in the language in force.

    No text in it can run as a formula. The index is written only if it has a name.
    """
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    inert = frame.astype(object).map(_as_cell).rename(columns=_as_cell)
    # Where the decimal mark is a comma, spreadsheets part the columns by semicolons.
    delimiter = delimiter or (";" if local_digits(".") == "," else ",")
    text = inert.to_csv(index=False, sep=delimiter, lineterminator="\n")
    # Without the byte-order mark, Excel misreads names such as Đorđe.
    return text.encode("utf-8-sig", errors="replace")


def check_new_table(path: FilePath) -> None:
    """Refuse a path that `write_table` would refuse. Writes nothing."""
    if Path(path).suffix.lower() in _OTHER_FORMATS:
        raise InputError(
            _("cannot write {file}: give a name that ends in .csv or .xlsx", file=path)
        )
    check_new(path)


def write_table(path: FilePath, frame: "pd.DataFrame") -> None:
    """A new workbook if the name ends in .xlsx, and otherwise a new CSV file."""
    check_new_table(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        write_new(path, _workbook(frame))
    else:
        write_new(path, csv_bytes(frame, "\t" if suffix == ".tsv" else None))


def _workbook(frame: "pd.DataFrame") -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row in [list(frame.columns), *frame.astype(object).to_numpy().tolist()]:
        sheet.append(row)
    for cells in sheet.iter_rows():
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _publish(draft: Path, file: Path) -> None:
    try:
        # Unlike a rename, a link fails if the name was taken in the meantime.
        os.link(draft, file)
    except FileExistsError:
        raise
    except OSError:
        # FAT and some network drives have no links: claim the name, then move in.
        file.touch(exist_ok=False)
        draft.replace(file)


def _as_cell(value: object) -> object:
    if isinstance(value, str):
        return escape_formula(value)
    if isinstance(value, float) and not math.isnan(value):
        return local_digits(str(value))
    return value


def _exists(path: FilePath) -> InputError:
    return InputError(_("{file} already exists; choose another name or remove it first", file=path))
