"""A run's deals are played again in bulk, for the hands and turns that its rows do not hold."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from dragulji.analysis.compute.workers import open_workers, split
from dragulji.analysis.notation.card_columns import (
    card_column,
    coded_column,
    hands_text,
    rank_column,
    text_column,
)
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.runs.folder import RunFolder
from dragulji.analysis.runs.manifest import Manifest
from dragulji.analysis.runs.parts import Part, show_deals, stored_values
from dragulji.analysis.runs.totals import Totals
from dragulji.analysis.text.counts import parse_count
from dragulji.sim.base.actions import ACTIONS, PASS, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.play.job import (
    DEALT_CARDS,
    ENGINE_VERSION,
    STORED_FIELDS,
    TURN_LOG,
    Fields,
    Job,
    play_deals,
)
from dragulji.sim.play.turn_log import TURN_COLUMNS

Made = TypeVar("Made")
Maker = Callable[[Fields, range], Made]
DEALS_IN_A_BATCH = 2000
_SPARE_ROUNDS = 3
_AS_DEALT = STORED_FIELDS[: STORED_FIELDS.index("round3_distance")]


@dataclass(frozen=True)
class PlayedDeals:
    """What is known of a run. One that kept only its totals has no folder and no parts."""

    manifest: Manifest
    folder: RunFolder | None
    parts: Sequence[Part]
    totals: Totals

    @property
    def turns_a_deal(self) -> float:
        """With passes and drops."""
        totals = self.totals
        return (totals.turns + sum(totals.passes) + sum(totals.drops)) / totals.deals

    def dealt_again(
        self, chunks: Sequence[range], make: Maker[Made], threads: int | None
    ) -> Iterator[Made]:
        """With `open_card` and DEALT_CARDS. No policy changes those, so everyone passes at once."""
        table = [Policy("greedy:pass=always")] * self.manifest.players
        job = self.manifest.job(table, (*_AS_DEALT, DEALT_CARDS))
        return self._checked(job, chunks, make, threads)

    def played_again(
        self,
        lineup: Sequence[Policy],
        fields: Sequence[str],
        chunks: Sequence[range],
        make: Maker[Made],
        threads: int | None,
    ) -> Iterator[Made]:
        deals = range(chunks[0].start, chunks[-1].stop)
        cuts_a_part = any(0 < len(_shared(deals, p.deals)) < len(p.deals) for p in self.parts)
        names = dict.fromkeys((*fields, "digest", *STORED_FIELDS * cuts_a_part))
        job = self.manifest.job(lineup, tuple(names))
        rounds = _SPARE_ROUNDS + round(self.turns_a_deal / job.seats)
        return self._checked(replace(job, usual_rounds=rounds), chunks, make, threads)

    def _checked(
        self, job: Job, chunks: Sequence[range], make: Maker[Made], threads: int | None
    ) -> Iterator[Made]:
        """A whole part is held against its digest where the job makes one, and else its rows.

        What is made of a chunk waits until all its deals have passed.
        """
        deals = range(chunks[0].start, chunks[-1].stop)
        parts = deque(part for part in self.parts if _shared(deals, part.deals))
        waiting: deque[tuple[range, Made]] = deque()
        digest, checked = 0, deals.start if parts else deals.stop
        with (
            open_workers(threads) as workers,
            closing(workers.map(job, chunks, partial(_with_fields, make))) as played,
        ):
            for chunk, (made, fields) in zip(chunks, played, strict=True):
                waiting.append((chunk, made))
                while parts and (shared := _shared(chunk, parts[0].deals)):
                    part, first = parts[0], shared.start - chunk.start
                    found = {name: each[first:][: len(shared)] for name, each in fields.items()}
                    if "digest" in found and _shared(deals, part.deals) == part.deals:
                        digest += int(found["digest"].sum(dtype=int))
                        if shared.stop == part.deals.stop:
                            self._check_digest(job, part, digest)
                            digest, checked = 0, shared.stop
                    else:
                        self._check_rows(part, shared, found)
                        checked = shared.stop
                    if shared.stop < part.deals.stop:
                        break
                    parts.popleft()
                while waiting and waiting[0][0].stop <= checked:
                    yield waiting.popleft()[1]

    def _check_digest(self, job: Job, part: Part, digest: int) -> None:
        assert self.folder is not None
        if digest != self.folder.totals(self.manifest, part).digest:
            fields = play_deals(replace(job, fields=STORED_FIELDS), part.deals[0], len(part.deals))
            self._check_rows(part, part.deals, fields)
            raise self._changed(f"the moves of {show_deals(part.deals)}: their checksum differs")

    def _check_rows(self, part: Part, deals: range, fields: Fields) -> None:
        assert self.folder is not None
        names, players = [name for name in fields if name in STORED_FIELDS], self.manifest.players
        rows = self.folder.rows(self.manifest, part, names)
        stored = rows.slice((deals.start - part.deals.start) * players, len(deals) * players)
        for name in names:
            differs = fields[name].ravel() != stored_values(stored, name)
            if differs.any():
                deal, seat = divmod(int(differs.argmax()), players)
                raise self._changed(f"deal {deals[deal]}: seat {seat + 1} differs in {name}")

    def _changed(self, what: str) -> InputError:
        manifest = self.manifest
        return InputError(
            f"cannot replay: today's engine no longer reproduces {what}. The run was played by "
            f"Dragulji {manifest.packages.get('dragulji')} with engine version "
            f"{manifest.engine_version}; this is engine version {ENGINE_VERSION}"
        )


def chunks_asked(deals: range | int | str | None, played: int) -> list[range]:
    """Of a range of a run's deals, or of a count of its first ones."""
    if not isinstance(deals, range):
        deals = range(played if deals is None else parse_count("deals", deals, high=played))
    if deals.step != 1 or not 0 <= deals.start < deals.stop <= played:
        raise InputError(f"deals must be an unbroken part of range(0, {played}), not {deals}")
    return list(split(deals, DEALS_IN_A_BATCH))


def _shared(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))


def _with_fields(make: Maker[Made], fields: Fields, chunk: range) -> tuple[Made, Fields]:
    return make(fields, chunk), {name: each for name, each in fields.items() if name != TURN_LOG}


# Plain arrays, which a thread can make, and which join quickly.
Piece = dict[str, Any]

MAX_ROWS = 20_000_000  # about two gigabytes
TURN_FIELDS = ("open_card", "won", "chips", TURN_LOG)
_ACTION_TYPE = pd.CategoricalDtype(list(ACTIONS[PASS : PILE + 1]))
_LABELLED: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("open", "pile_top", "drawn", "discard"), card_column),
    "pile_rank": rank_column,
    "action": lambda actions: coded_column(actions - PASS, _ACTION_TYPE),
}


def hands_piece(fields: Fields, chunk: range) -> Piece:
    players = fields[DEALT_CARDS].shape[1]
    return {
        "deal": np.arange(chunk.start, chunk.stop).repeat(players),
        "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), len(chunk)),
        "open": fields["open_card"].ravel().astype(np.int8),
        "cards": hands_text(fields[DEALT_CARDS].reshape(-1, HAND_SIZE)),
    }


def turns_piece(fields: Fields, chunk: range) -> Piece:
    log = fields[TURN_LOG]
    turn = dict(zip(TURN_COLUMNS, np.ascontiguousarray(log[:, : len(TURN_COLUMNS)].T), strict=True))
    own_row = turn["index"].astype(np.intp) * fields["chips"].shape[2] + turn["seat"]
    pile_top, took_pile = turn["pile_top"].astype(np.int8), turn["action"] == PILE
    # A deal's first draw is from the stock, so no discard is taken for the next deal's.
    draws = np.flatnonzero(turn["action"] >= STOCK)
    taken = np.zeros(len(log), bool)
    taken[draws[:-1]] = took_pile[draws[1:]]
    return {
        "deal": np.add(turn["index"], chunk.start, dtype=np.int64),
        "seat": turn["seat"] + 1,
        "round": turn["round"].copy(),
        "open": fields["open_card"].astype(np.int8).take(own_row),
        "cards": hands_text(log),
        "distance": turn["distance"].copy(),
        "pile_top": pile_top,
        "pile_rank": pile_top,
        "action": turn["action"].astype(np.int8),
        "took_pile": took_pile,
        "drawn": turn["drawn"].astype(np.int8),
        "discard": turn["discard"].astype(np.int8),
        "discard_taken": taken,
        "out": turn["out"].astype(bool),
        "won": fields["won"].astype(bool).take(own_row),
        "chips": fields["chips"].take(own_row),
    }


def as_tables(
    pieces: Iterator[Piece], chunks: Sequence[range], rows_a_deal: float, batches: bool
) -> pd.DataFrame | Iterator[pd.DataFrame]:
    if batches:
        return (_joined([piece]) for piece in pieces)
    deals = sum(map(len, chunks))
    if (rows := round(deals * rows_a_deal)) > MAX_ROWS:
        raise InputError(
            f"that is about {rows:,} rows, over the limit of {MAX_ROWS:,}; "
            "ask for fewer deals, or use batches=True"
        )
    made = []
    with progress_bar("Playing the run again", deals) as advance:
        for piece, chunk in zip(pieces, chunks, strict=True):
            made.append(piece)
            advance(len(chunk))
    return _joined(made)


def _joined(pieces: list[Piece]) -> pd.DataFrame:
    columns = {}
    for name in list(pieces[0]):
        parts = [piece.pop(name) for piece in pieces]  # so that no more than a column is held twice
        values = text_column(parts) if name == "cards" else np.concatenate(parts)
        columns[name] = _LABELLED[name](values) if name in _LABELLED else values
    return pd.DataFrame(columns, copy=False)
