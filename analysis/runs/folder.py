"""A run's folder: finding what is sound in it, and adding to it as its one writer."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from dragulji.analysis.files.safe_files import check_new, remove_lock, write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.runs.manifest import MANIFEST_NAME, Manifest
from dragulji.analysis.runs.parts import (
    NewPart,
    Part,
    PartError,
    Table,
    part_named,
    read_rows,
    read_totals,
    show_deals,
)
from dragulji.analysis.runs.totals import Totals, no_totals
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import progress_bar

_LOCK_NAME = ".lock"
_DRAFTS = ".*.part"  # as `write_new` names them; pandas and DuckDB pass them by
_PARQUET_MARK = b"PAR1"
_MOST_FAULTS_NAMED = 5


@dataclass
class Contents:
    """The sound parts of a run, and what is wrong with the others."""

    totals: Totals
    parts: list[Part] = field(default_factory=list)
    faults: dict[Part, str] = field(default_factory=dict)
    strays: list[Path] = field(default_factory=list)

    def gaps(self, deals: int) -> list[range]:
        return _gaps(self.parts, deals)

    def problems(self, deals: int) -> list[str]:
        absent = _gaps([*self.parts, *self.faults], deals)
        found = [*self.faults.values(), *(f"no part holds {show_deals(gap)}" for gap in absent)]
        found += [
            f"{stray} is not one of its parts, but pandas would read it as one (move it away)"
            for stray in self.strays
        ]
        more = len(found) - _MOST_FAULTS_NAMED
        return found[:_MOST_FAULTS_NAMED] + [f"and {more:,} more like these"] * (more > 0)


class RunFolder:
    def __init__(self, path: FilePath) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"a run's folder must be given as a path, not {path!r}")
        self.shown = Path(path).expanduser()
        self.path = self.shown.absolute()  # a notebook may change directory later
        self._parts = self.path / "deals"

    def has_run(self) -> bool:
        return (self.path / MANIFEST_NAME).exists()

    def listed_parts(self) -> list[Part]:
        """By name alone, in order."""
        names = os.listdir(self._parts) if self._parts.is_dir() else []
        return [part for name in sorted(names) if (part := part_named(name))]

    def rows(self, manifest: Manifest, part: Part, columns: Sequence[str]) -> Table:
        try:
            return read_rows(self._parts, part, manifest.id, columns)
        except PartError as error:
            raise PartError(f"{error}; {self.how_to_finish()}") from None

    def totals(self, manifest: Manifest, part: Part) -> Totals:
        try:
            return read_totals(self._parts, part, manifest.id)
        except PartError as error:
            raise PartError(f"{error}; {self.how_to_finish()}") from None

    def examine(self, manifest: Manifest) -> Contents:
        """Read and check every part."""
        contents, listed = Contents(no_totals(manifest.players)), self.listed_parts()
        with progress_bar("Checking the run", len(listed)) as advance:
            for part in listed:
                try:
                    totals = read_totals(self._parts, part, manifest.id)
                    if contents.parts and part.deals.start < contents.parts[-1].deals.stop:
                        raise PartError(f"the part {self._parts / part.name} repeats deals")
                except PartError as error:
                    contents.faults[part] = str(error)
                else:
                    contents.parts.append(part)
                    contents.totals += totals
                advance(1)
        entries = sorted(self._parts.iterdir()) if self._parts.is_dir() else []
        contents.strays = [
            each for each in entries if not part_named(each.name) and _has_rows(each)
        ]
        return contents

    def how_to_finish(self) -> str:
        return f"to play what it lacks: dragulji simulate --out {self.shown} --resume"

    def check_free(self) -> None:
        """Refuse a place where a new run cannot go. Writes nothing."""
        if self.has_run():
            raise InputError(
                f"{self.shown} already holds a run; choose another folder, "
                "or add --resume to finish or extend it"
            )
        if self.path.is_dir():
            ours = {self.path / _LOCK_NAME, *self.path.glob(_DRAFTS)}
            if any(entry not in ours for entry in self.path.iterdir()):
                raise InputError(f"{self.shown} is not empty, and is not a run; choose another")
            check_new(self.shown / MANIFEST_NAME)
        else:
            check_new(self.shown)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the one writer. The system frees the lock even if this process is killed.

        If bad input stops a new run before its first part, nothing of it is left behind.
        """
        made = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
        lock = FileLock(self.path / _LOCK_NAME, timeout=0)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"another process is writing {self.shown}; let it finish") from None
        except OSError as error:
            raise InputError(f"cannot write {self.shown}: {error.strerror}") from None
        is_new = not self.has_run()
        try:
            yield
        except InputError:
            if is_new and not self.listed_parts():
                self._remove_empty_run(made, lock)
            raise
        finally:
            lock.release()

    def save_manifest(self, manifest: Manifest) -> None:
        draft = self.path / ".manifest.part"
        draft.unlink(missing_ok=True)
        write_new(draft, manifest.to_bytes())
        draft.replace(self.path / MANIFEST_NAME)

    def save_part(self, new: NewPart) -> None:
        write_new(self._parts / new.part.name, new.data)

    def tidy(self, contents: Contents) -> None:
        """Delete half-written drafts, and move faulty and stray parts out of every reader's way."""
        for draft in (*self.path.glob(_DRAFTS), *self._parts.glob(_DRAFTS)):
            draft.unlink()
        for entry in (*(self._parts / part.name for part in contents.faults), *contents.strays):
            aside = self.path / "set-aside"
            aside.mkdir(exist_ok=True)
            places = (aside / f"{entry.name}.{number}" for number in count(1))
            entry.rename(next(new for new in places if not new.exists()))
        contents.faults.clear()
        contents.strays.clear()

    def _remove_empty_run(self, made: list[Path], lock: BaseFileLock) -> None:
        with suppress(OSError):
            (self.path / MANIFEST_NAME).unlink(missing_ok=True)
            remove_lock(lock)
            for folder in [self._parts] * self._parts.exists() + made:
                folder.rmdir()


class TemporaryRunFolder(RunFolder):
    """A folder that is deleted with the object. So a pickle holds its files, not its path."""

    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        super().__init__(tempfile.mkdtemp(prefix="dragulji-run-"))
        weakref.finalize(self, _delete_if_ours, self.path, os.getpid())
        for name, data in (files or {}).items():
            write_new(self.path / name, data)

    def __reduce__(self) -> tuple[object, ...]:
        names = [MANIFEST_NAME, *(f"{self._parts.name}/{p.name}" for p in self.listed_parts())]
        try:
            return type(self), ({name: (self.path / name).read_bytes() for name in names},)
        except OSError as error:
            raise InputError(
                f"cannot read the run's rows in {self.path}: {error.strerror}"
            ) from None


def _delete_if_ours(folder: Path, maker: int) -> None:
    if os.getpid() == maker:  # a forked child inherits the object, but not the right to delete
        shutil.rmtree(folder, ignore_errors=True)


def _has_rows(entry: Path) -> bool:
    """Whether it is Parquet by name or by content, or a folder with some in it."""
    if entry.is_dir():
        return any(_has_rows(file) for file in entry.rglob("*") if file.is_file())
    if entry.match(_DRAFTS) or not entry.is_file():
        return False
    if entry.suffix.lower() == ".parquet" and not entry.name.startswith("."):
        return True
    with suppress(OSError), entry.open("rb") as stream:
        return stream.read(len(_PARQUET_MARK)) == _PARQUET_MARK
    return False


def _gaps(parts: list[Part], deals: int) -> list[range]:
    gaps, reached = [], 0
    for part in sorted(parts, key=lambda part: part.deals.start):
        gaps.append(range(reached, min(part.deals.start, deals)))
        reached = max(reached, part.deals.stop)
    return [gap for gap in (*gaps, range(reached, deals)) if gap]
