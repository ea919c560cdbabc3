"""A report's folder. A file in it is ours only if the last report wrote exactly those bytes."""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from dragulji.analysis.files.safe_files import check_new, remove_lock
from dragulji.analysis.files.text_files import FilePath
from dragulji.sim.base.errors import InputError

LEDGER = ".dragulji-report.json"
LOCK = ".dragulji-report.lock"
_VERSION = 1
_DRAFTS = ".dragulji-draft-"

Ledger = dict[str, list[str]]  # the digests that each file may have


class ReportFolder:
    """`wanted` matches every name that this report might write; `known`, any report."""

    def __init__(
        self, path: FilePath, subfolders: list[str], wanted: re.Pattern[str], known: re.Pattern[str]
    ) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"a report's folder must be given as a path, not {path!r}")
        self.path = Path(path).expanduser()
        self._subfolders, self._wanted, self._known = subfolders, wanted, known

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other reports out, and refuse a folder where someone else's file is in the way.

        If the report fails, nothing that was made for it is left behind.
        """
        for name in ("", *self._subfolders):
            check_new(self.path / name / _DRAFTS)  # a name that is free wherever we can write
        folders = (*(self.path / name for name in self._subfolders), self.path, *self.path.parents)
        made = [folder for folder in folders if not folder.exists()]
        lock, had_lock = FileLock(self.path / LOCK, timeout=0), os.path.lexists(self.path / LOCK)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another report is being written to {self.path}; let it finish, or choose "
                "another folder with --out"
            ) from None
        except OSError as error:
            raise self._cannot_write(error) from None
        try:
            self._our_files()
            yield
        except BaseException:
            if not had_lock:
                with suppress(OSError):
                    remove_lock(lock)
            for folder in made:
                with suppress(OSError):
                    folder.rmdir()  # only if it was left empty
            raise
        finally:
            lock.release()

    def _our_files(self) -> Ledger:
        for name in self._subfolders:
            if (self.path / name).is_symlink():
                raise self._in_the_way(name)
        ours = {name: sums for name, sums in self._ledger().items() if self._digest(name) in sums}
        for folder in (self.path, *(self.path / name for name in self._subfolders)):
            for entry in sorted(folder.iterdir()) if folder.is_dir() else ():
                name = entry.relative_to(self.path).as_posix()
                # Some file systems take Index.html for index.html.
                if self._wanted.fullmatch(name.lower()) and name not in ours:
                    raise self._in_the_way(name)
        return ours

    def replace_with(self, files: Mapping[str, bytes]) -> None:
        """Swap the last report for these files, or leave it as it was. Claim the folder first."""
        old = self._our_files()
        new = {name: [_digest_of(data)] for name, data in files.items()}
        try:
            with self._drafts() as drafts:
                # The ledger first admits both reports, in case the process is killed midway.
                both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
                steps: list[tuple[str, bytes | None]] = [(LEDGER, _ledger_bytes(both))]
                steps += [*files.items(), *((name, None) for name in old if name not in new)]
                self._apply([*steps, (LEDGER, _ledger_bytes(new))], drafts)
        except OSError as error:
            raise self._cannot_write(error) from None

    @contextmanager
    def _drafts(self) -> Iterator[Path]:
        """Yield a new folder. On Windows, files moved out of one by `tempfile` stay private."""
        folder = self.path / f"{_DRAFTS}{secrets.token_hex(8)}"
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _apply(self, steps: list[tuple[str, bytes | None]], drafts: Path) -> None:
        """Write or remove each file. All that can fill the disk comes before the first change."""
        for number, (name, data) in enumerate(steps):
            if data is not None:
                (drafts / f"{number}.new").write_bytes(data)
            if (self.path / name).exists():
                shutil.copy2(self.path / name, drafts / f"{number}.old")
        begun = 0
        try:
            for begun, (name, data) in enumerate(steps):
                if data is None:
                    (self.path / name).unlink()
                else:
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    os.replace(drafts / f"{begun}.new", self.path / name)
        except BaseException:
            for number in range(begun, -1, -1):
                kept, file = drafts / f"{number}.old", self.path / steps[number][0]
                with suppress(OSError):
                    os.replace(kept, file) if kept.exists() else file.unlink()
            raise

    def _ledger(self) -> Ledger:
        path = self.path / LEDGER
        if not os.path.lexists(path):
            return {}
        try:
            table = json.loads(path.read_bytes())
            if table["version"] != _VERSION or path.is_symlink():
                raise ValueError
            files = table["files"].items()
            return {name: list(sums) for name, sums in files if self._known.fullmatch(name)}
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f"{path} is damaged or from a later version, so it is not known which files there "
                "are a report's; choose another folder with --out"
            ) from None

    def _digest(self, name: str) -> str:
        file = self.path / name
        linked = any(each.is_symlink() for each in (file, *file.parents)[: name.count("/") + 1])
        return _digest_of(file.read_bytes()) if file.is_file() and not linked else "none"

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"cannot write {self.path}: {error.strerror}")

    def _in_the_way(self, name: str) -> InputError:
        return InputError(
            f"{self.path / name} was not written by a report, or was changed since; "
            "move it, or choose another folder with --out"
        )


def _digest_of(data: bytes) -> str:
    # Git may change the line endings of a published report.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32]


def _ledger_bytes(files: Ledger) -> bytes:
    return (
        json.dumps({"version": _VERSION, "files": files}, indent=0, sort_keys=True) + "\n"
    ).encode()
