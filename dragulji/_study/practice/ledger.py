"""What each decision cost, and when a mistake comes back."""

import json
import sqlite3
import time
from dataclasses import dataclass, fields

import dragulji as dg
from dragulji._study.desk import choice_of
from dragulji._study.pricing import LEAVING, kind_of
from dragulji.analysis.evaluation.evaluate import Evaluation, is_mistake
from dragulji.analysis.model.move import Move
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.stats.intervals import Estimate
from dragulji.sim.base.rules import stored_rules

_DAY = 24 * 3600
# A mistake comes back after so many other drills. Each right answer then earns the next pause.
DRILLS_BETWEEN = 3
PAUSES = (0.75 * _DAY, 7 * _DAY)


@dataclass(frozen=True)
class Exercise:
    kind: str
    players: int
    record: str
    rules: str
    by_thumb: str | None
    opponents: str

    @classmethod
    def at(cls, table: dg.Table, kind: str, opponents: list[str]) -> "Exercise":
        by_thumb = None if kind in LEAVING else choice_of(table, "thumb")
        record = table.record(table.seat)
        stored = json.dumps(record.to_dict()), json.dumps(record.rules.to_dict())
        return cls(kind, len(table.chips), *stored, by_thumb, json.dumps(opponents))

    @classmethod
    def stored(cls, drill: sqlite3.Row) -> "Exercise":
        return cls(*(drill[each.name] for each in fields(cls)))

    def deal(self) -> DealRecord:
        return dg.read_records(self.record.encode(), stored_rules(json.loads(self.rules)))[0]

    def keep(self, history: sqlite3.Connection, was_missed: bool = False) -> int:
        due = (time.time(), answers_given(history) + DRILLS_BETWEEN) if was_missed else (None, 0)
        what = self.kind, self.players, self.record, self.rules, self.by_thumb
        added = history.execute(
            "INSERT INTO drills VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?)",
            (*what, was_missed, *due, self.opponents),
        )
        return added.lastrowid or 0


@dataclass(frozen=True)
class Attempt:
    place: str
    source: str
    kind: str
    move: Move
    loss: Estimate | None  # None if there was no choice
    to_repeat: Exercise | None = None

    def keep(self, history: sqlite3.Connection) -> bool:
        """Only the first at a place counts: a move made after a warning is the tutor's."""
        if self.loss is None:
            return False
        what = self.source, self.kind, str(self.move), self.loss.value, is_mistake(self.loss)
        added = history.execute(
            "INSERT OR IGNORE INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (self.place, time.time(), *what),
        ).rowcount
        if added and self.to_repeat:
            self.to_repeat.keep(history, was_missed=True)
        return bool(added)


def table_decision(
    place: str, table: dg.Table, opponents: list[str], prices: Evaluation, made: Move
) -> Attempt:
    kind, loss = kind_of(prices, made), prices.losses[made] if len(prices.losses) > 1 else None
    again = Exercise.at(table, kind, opponents) if prices.is_mistake(made) else None
    return Attempt(place, "table", kind, made, loss, again)


def note_hint(history: sqlite3.Connection, place: str, kind: str) -> None:
    history.execute(
        "INSERT OR IGNORE INTO decisions VALUES (NULL, ?, ?, 'table', ?, NULL, NULL, NULL)",
        (place, time.time(), kind),
    )


def reschedule(history: sqlite3.Connection, drill: sqlite3.Row, is_right: bool) -> None:
    streak, due_at, due_after = drill["streak"] + 1, None, 0
    if not is_right:
        streak, due_at, due_after = 0, time.time(), answers_given(history) + DRILLS_BETWEEN
    elif drill["tries"] and streak <= len(PAUSES):
        due_at = time.time() + PAUSES[streak - 1]
    history.execute(
        "UPDATE drills SET tries = tries + 1, streak = ?, due_at = ?, due_after = ? WHERE id = ?",
        (streak, due_at, due_after, drill["id"]),
    )


def answers_given(history: sqlite3.Connection) -> int:
    count: int = history.execute(
        "SELECT count(*) FROM decisions WHERE source != 'table'"
    ).fetchone()[0]
    return count


def mistakes_waiting(history: sqlite3.Connection) -> int:
    count: int = history.execute("SELECT count(due_at) FROM drills").fetchone()[0]
    return count
