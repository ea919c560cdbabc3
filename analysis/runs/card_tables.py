"""The tables of a run's hands and of its turns, from chunks of deals played again."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dragulji.analysis.notation.card_columns import (
    card_column,
    coded_column,
    hands_text,
    rank_column,
    text_column,
)
from dragulji.sim.base.actions import ACTIONS, PASS, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.play.job import DEALT_CARDS, TURN_LOG, Fields
from dragulji.sim.play.turn_log import TURN_COLUMNS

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
