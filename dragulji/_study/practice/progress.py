"""Chips lost for each decision, over time and by kind."""

import math
import sqlite3
from collections.abc import Sequence

from dragulji._study.desk import Desk, Json
from dragulji._study.practice.drills import say_waiting
from dragulji._study.pricing import KINDS
from dragulji._study.request import ApiRequest
from dragulji.analysis.display.figures import show_chips, show_number
from dragulji.analysis.evaluation.words import say_kind
from dragulji.analysis.stats.intervals import mean_of
from dragulji.analysis.text.messages import _

_FEWEST_POINTS, _MOST_POINTS, _USUAL_RUN = 4, 12, 5


def progress(desk: Desk, request: ApiRequest) -> Json:
    """Drills are picked to be hard, so they are never mixed with play."""
    with desk.store.reading() as history:
        rows = history.execute(
            "SELECT * FROM decisions WHERE loss IS NOT NULL ORDER BY id"
        ).fetchall()
        waiting = say_waiting(history)
    return {
        "waiting": waiting,
        **{
            source: [
                _of_kind(kind, [r for r in rows if (r["source"], r["kind"]) == (source, kind)])
                for kind in KINDS
            ]
            for source in ("table", "drill")
        },
    }


def _of_kind(kind: str, rows: Sequence[sqlite3.Row]) -> Json:
    """Each point is an equal run of decisions, so that one evening already shows a course."""
    points = min(_MOST_POINTS, max(_FEWEST_POINTS, len(rows) // _USUAL_RUN), len(rows))
    runs = [rows[len(rows) * at // points : len(rows) * (at + 1) // points] for at in range(points)]
    whole = _point(rows) if rows else {"count": 0}
    return {"kind": kind, "title": say_kind(kind), **whole, "points": [*map(_point, runs)]}


def _point(rows: Sequence[sqlite3.Row]) -> Json:
    mean, mistakes = mean_of([row["loss"] for row in rows]), sum(row["mistake"] for row in rows)
    has_interval = math.isfinite(mean.margin) and mean.margin > 0
    return {
        "at": rows[-1]["at"],
        "count": len(rows),
        "loss": mean.value,
        "text": show_chips(mean, False, 2) if has_interval else show_number(mean.value, 2, False),
        "mistakes": _("{part} of {whole}", part=mistakes, whole=len(rows)),
    }
