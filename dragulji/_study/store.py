"""The history, in one SQLite file. It holds moves; positions are made by playing them again."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

FILE_NAME = "study.sqlite"
_APPLICATION = int.from_bytes(b"DRAG")

# Lists, rules and records are JSON, and times are seconds since 1970.
_TABLES = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        started REAL NOT NULL,
        seed INTEGER NOT NULL,
        rules TEXT NOT NULL,
        names TEXT NOT NULL,          -- the player, and then the rivals in their order of play
        opponents TEXT NOT NULL,      -- a preset for each rival
        first_seat INTEGER NOT NULL,  -- the player's, in deal 1
        length INTEGER NOT NULL       -- in deals
    )""",
    """CREATE TABLE deals (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        deal INTEGER NOT NULL,
        actions TEXT NOT NULL,        -- everyone's, as Table.apply takes them
        chips TEXT,                   -- in the order of the names, once the deal is over
        PRIMARY KEY (game, deal)
    )""",
    """CREATE TABLE drills (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        players INTEGER NOT NULL,
        record TEXT NOT NULL,         -- as the seat to move saw it
        rules TEXT NOT NULL,
        by_thumb TEXT,                -- the draw or discard that the rules of thumb make
        tries INTEGER NOT NULL,       -- a mistake at the table counts as the first
        streak INTEGER NOT NULL,      -- right answers since the last wrong one
        due_at REAL,                  -- null if it is not to come back
        due_after INTEGER NOT NULL    -- so many answers to drills must have been given
    )""",
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY,
        place TEXT NOT NULL UNIQUE,   -- the move or the try, so that each counts once
        at REAL NOT NULL,
        source TEXT NOT NULL,         -- table, drill or repeat
        kind TEXT NOT NULL,
        action TEXT,                  -- null, like the next two, after a hint
        loss REAL,
        mistake INTEGER
    )""",
)
# What turns each version into the next. A new file goes through them too.
_UPGRADES = (
    (
        # A game's key is made by the form that starts it, so that a repeat starts no second one.
        "ALTER TABLE games ADD key TEXT",
        "CREATE UNIQUE INDEX games_by_key ON games (key)",
        """ALTER TABLE drills ADD opponents TEXT NOT NULL DEFAULT '["expert"]'""",
    ),
)
STORE_VERSION = 1 + len(_UPGRADES)


class StoreError(InputError):
    """The file cannot be used now. Nothing of the request was kept."""


def default_folder() -> Path:
    return Path(os.environ.get("DRAGULJI_DATA") or user_data_path("dragulji", appauthor=False))


class Store:
    def __init__(self, folder: Path) -> None:
        """A file that is damaged, newer or someone else's is refused, and left as it is."""
        self.path = folder.expanduser() / FILE_NAME
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from None
        with self.reading() as history:
            if not _is_blank(history):
                self._check(history)
                if _pragma(history, "user_version") == STORE_VERSION:
                    return
        with self.writing() as history:
            if _is_blank(history):  # another server may have come first
                for table in _TABLES:
                    history.execute(table)
                history.execute(f"PRAGMA application_id = {_APPLICATION}")
                history.execute("PRAGMA user_version = 1")
            for upgrade in _UPGRADES[_pragma(history, "user_version") - 1 :]:
                for statement in upgrade:
                    history.execute(statement)
            history.execute(f"PRAGMA user_version = {STORE_VERSION}")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=10, isolation_level=None)) as history:
                history.row_factory = sqlite3.Row
                yield history
        except sqlite3.DatabaseError as error:
            raise self._unusable(error) from None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, one writer at a time, and on the disk before this returns."""
        with self.reading() as history:
            history.execute("PRAGMA foreign_keys = ON")
            # Deleting the journal is the commit, and only EXTRA syncs its folder after that.
            history.execute("PRAGMA synchronous = EXTRA")
            history.execute("BEGIN IMMEDIATE")
            yield history
            history.execute("COMMIT")

    def _check(self, history: sqlite3.Connection) -> None:
        if _pragma(history, "application_id") != _APPLICATION:
            raise self._unusable(_("it is not a history of Dragulji's"))
        if not 1 <= (version := _pragma(history, "user_version")) <= STORE_VERSION:
            raise self._unusable(
                _(
                    "it is version {found}, and this Dragulji reads version {known}; "
                    "upgrade Dragulji",
                    found=version,
                    known=STORE_VERSION,
                )
            )
        if _pragma(history, "quick_check") != "ok":
            raise self._unusable(_("it is damaged"))

    def _unusable(self, problem: object) -> StoreError:
        return StoreError(
            _(
                "{path} cannot be used ({problem}). It was left as it is; "
                "--data gives another folder",
                path=self.path,
                problem=problem,
            )
        )


def _is_blank(history: sqlite3.Connection) -> bool:
    has_tables = history.execute("SELECT 1 FROM sqlite_master").fetchone()
    return not has_tables and not _pragma(history, "application_id")


def _pragma(history: sqlite3.Connection, name: str) -> Any:
    return history.execute(f"PRAGMA {name}").fetchone()[0]
