"""Writing files whole or not at all, and never over something that is there."""

import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from dragulji.analysis.files.text_files import FilePath
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")


def check_new(path: FilePath) -> None:
    """Refuse, before a long job, a path that `write_new` would refuse. Writes nothing."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the file to write must be given as a path, not {type(path).__name__}")
    file = Path(path).expanduser()
    if os.path.lexists(file):
        raise _exists(path)
    folder = next(parent for parent in file.absolute().parents if os.path.lexists(parent))
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: {folder} is not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {path}: the folder {folder} is not writable")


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
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def csv_text(frame: "pd.DataFrame") -> str:
    """The table as CSV, with no text that a spreadsheet would run as a formula.

    The index is written only if it has a name.
    """
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    inert = frame.astype(object).map(_as_inert).rename(columns=_as_inert)
    return inert.to_csv(index=False, lineterminator="\n")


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


def _as_inert(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value
    return value


def _exists(path: FilePath) -> InputError:
    return InputError(f"{path} already exists; choose another name or remove it first")
