"""One part of a run: the rows of a range of deals, as Parquet.

A part's name holds its first and last deal and the CRC-32 of its bytes. Its footer holds the run's
id and the part's totals. So each part can be checked alone, and no index has to be kept in step.
"""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from dragulji.analysis.runs.manifest import FORMAT_VERSION
from dragulji.analysis.runs.totals import Totals, totals_of
from dragulji.sim.base.actions import NEVER, STATUSES
from dragulji.sim.base.cards import LANE, RANKS, SUITED_CARDS, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.play.job import STORED_FIELDS, Fields

PART_FIELDS = (*STORED_FIELDS, "digest")
COLUMNS = ("deal", "seat", "policy", *STORED_FIELDS)
NULLABLE = tuple(name for name in COLUMNS if name.startswith("round3_") or name.endswith("_round"))
LABELS = {"open_card": tuple(map(card_name, SUITED_CARDS)), "status": STATUSES}
_FLAGS = ("won", "void")
_FOOTER_KEY = b"dragulji"
_NAME = re.compile(r"(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")

Table = Any  # pyarrow has no type hints


class PartError(InputError):
    """A part is missing, damaged or out of place."""


@dataclass(frozen=True)
class Part:
    deals: range
    crc: int

    @property
    def name(self) -> str:
        return f"{self.deals[0]:012d}-{self.deals[-1]:012d}-{self.crc:08x}.parquet"


@dataclass(frozen=True)
class NewPart:
    part: Part
    totals: Totals
    data: bytes


@dataclass(frozen=True)
class PartEncoder:
    """The reducer for a run that keeps its rows."""

    run_id: str
    names: tuple[str, ...]

    def __call__(self, fields: Fields, chunk: range) -> NewPart:
        totals = totals_of(fields, chunk)
        footer = {
            "version": FORMAT_VERSION,
            "run": self.run_id,
            "first_deal": chunk.start,
            "totals": vars(totals),
        }
        table = rows_table(fields, chunk, self.names)
        labelled = ["policy", *LABELS]
        sink = pa.BufferOutputStream()
        pq.write_table(
            table.replace_schema_metadata({_FOOTER_KEY: json.dumps(footer)}),
            sink,
            # Bit packing makes these small numbers nearly as short as zstd does, and sooner.
            compression="none",
            use_dictionary=labelled,
            column_encoding={
                name: "DELTA_BINARY_PACKED" for name in COLUMNS if name not in (*labelled, *_FLAGS)
            },
            write_statistics=["deal"],
            write_batch_size=1 << 14,
        )
        data = sink.getvalue().to_pybytes()
        return NewPart(Part(chunk, zlib.crc32(data)), totals, data)


def part_named(name: str) -> Part | None:
    match = _NAME.fullmatch(name)
    if not match or match[1] > match[2]:
        return None
    return Part(range(int(match[1]), int(match[2]) + 1), int(match[3], 16))


def show_deals(deals: range) -> str:
    return f"deal {deals[0]}" if len(deals) == 1 else f"deals {deals[0]}-{deals[-1]}"


def read_totals(folder: Path, part: Part, run_id: str) -> Totals:
    return _open(folder, part, run_id)[1]


def read_rows(folder: Path, part: Part, run_id: str, columns: Sequence[str]) -> Table:
    return _open(folder, part, run_id)[0].read(list(columns), use_threads=False)


def rows_table(fields: Fields, chunk: range, names: Sequence[str]) -> Table:
    """One row for each seat of each deal."""
    distinct = list(dict.fromkeys(names))
    policies = np.array([distinct.index(name) for name in names], np.int8)
    columns = {
        "deal": _numbers(np.arange(chunk.start, chunk.stop, dtype=np.int64).repeat(len(names))),
        "seat": _numbers(np.tile(np.arange(1, len(names) + 1, dtype=np.int32), len(chunk))),
        "policy": _labels(np.tile(policies, len(chunk)), distinct),
    }
    for name in STORED_FIELDS:
        values = fields[name].ravel()
        if name == "open_card":
            columns[name] = _labels(values - values // LANE * (LANE - RANKS), LABELS[name])
        elif name in LABELS:
            columns[name] = _labels(values, LABELS[name])
        elif name in _FLAGS:
            columns[name] = pa.Array.from_buffers(pa.bool_(), len(values), [None, _bits(values)])
        else:
            columns[name] = _numbers(values, values != NEVER if name in NULLABLE else None)
    schema = pa.schema(
        pa.field(name, column.type, nullable=name in NULLABLE) for name, column in columns.items()
    )
    return pa.Table.from_arrays(list(columns.values()), schema=schema)


def stored_values(table: Table, name: str) -> NDArray[Any]:
    """A stored field as the engine numbers it: this undoes `rows_table`."""
    column = table[name].combine_chunks()
    if name not in LABELS:
        plain = column.fill_null(NEVER) if column.null_count else column
        return np.asarray(plain.to_numpy(zero_copy_only=False))
    numbers = SUITED_CARDS if name == "open_card" else range(len(STATUSES))
    codes = [numbers[LABELS[name].index(label)] for label in column.dictionary.to_pylist()]
    return np.asarray(np.take(codes, column.indices.to_numpy()))


def _open(folder: Path, part: Part, run_id: str) -> tuple[Any, Totals]:
    def fault(what: str) -> PartError:
        return PartError(f"the part {folder / part.name} ({show_deals(part.deals)}) {what}")

    try:
        data = (folder / part.name).read_bytes()
    except FileNotFoundError:
        raise fault("is missing") from None
    except OSError as error:  # it may be sound, so a resume must not set it aside
        raise InputError(f"cannot read the part {folder / part.name}: {error.strerror}") from None
    if zlib.crc32(data) != part.crc:
        raise fault("is damaged")
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        footer = json.loads(file.metadata.metadata[_FOOTER_KEY])
        totals, place = Totals(**footer["totals"]), (footer["run"], footer["first_deal"])
    except (pa.ArrowException, KeyError, TypeError, ValueError):
        raise fault("is damaged") from None
    if place[0] != run_id:
        raise fault("belongs to another run")
    if (place[1], totals.deals) != (part.deals.start, len(part.deals)):
        raise fault("holds other deals than its name says")
    return file, totals


# These wrap numpy's memory directly: pa.array would copy it, and import pandas.
def _numbers(values: NDArray[Any], present: NDArray[np.bool] | None = None) -> Any:
    buffers = [None if present is None else _bits(present), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _labels(codes: NDArray[Any], labels: Sequence[str]) -> Any:
    texts = [label.encode(errors="replace") for label in labels]
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(texts))]
    words = pa.Array.from_buffers(pa.string(), len(texts), buffers)
    return pa.DictionaryArray.from_arrays(_numbers(codes.astype(np.int8)), words)


def _bits(values: NDArray[Any]) -> Any:
    return pa.py_buffer(np.packbits(values.astype(bool, copy=False), bitorder="little"))
