"""Playing a run's deals again, move by move."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dragulji.analysis.deals.played import record_deal
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.runs.folder import RunFolder
from dragulji.analysis.runs.manifest import Manifest
from dragulji.analysis.runs.parts import COLUMNS, PART_FIELDS, Part, Table, rows_table
from dragulji.analysis.runs.replayed import Replay
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.play.job import ENGINE_VERSION, Fields

MAX_REPLAYS = 10_000


def parse_deals(text: str, deals: int) -> list[int]:
    """Read `17`, `0-199` or `3,8,20-25`, for a run of that many deals."""
    wanted: list[int] = []
    if re.fullmatch(r"\s*[1-9]\d{0,2}(,\d{3})+\s*", text):
        raise InputError(f"--deal {text!r} is ambiguous; drop the comma, or put a space after it")
    for item in text.split(","):
        match = re.fullmatch(r"(\d{1,15})(?:(?:-|–|\.\.)(\d{1,15}))?", re.sub(r"[\s_]", "", item))
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(f"--deal takes a number or a range, as in 17 or 0-199, not {text!r}")
        first, last = int(match[1]), check_deal(int(match[2] or match[1]), deals)
        if len(wanted) + last - first >= MAX_REPLAYS:
            raise InputError(f"--deal takes at most {MAX_REPLAYS:,} deals at a time")
        wanted += range(first, last + 1)
    return wanted


def check_deal(deal: object, deals: int) -> int:
    return whole_number("the deal's number in this run", deal, 0, deals - 1)


def replay_deals(
    manifest: Manifest,
    folder: RunFolder | None,
    lineup: Sequence[Policy],
    deals: Iterable[int],
    seat: int | None = None,
) -> Iterator[Replay]:
    """Play each deal again, and check it against its stored rows if there are any."""
    seat = None if seat is None else whole_number("seat", seat, 1, manifest.players)
    job, parts = manifest.job(lineup, PART_FIELDS), folder.listed_parts() if folder else []
    part: Part | None = None
    for deal in deals:
        if folder and not (part and deal in part.deals):
            part = next((part for part in parts if deal in part.deals), None)
            if not part:
                raise InputError(f"no part of the run holds deal {deal}; {folder.how_to_finish()}")
            stored = folder.rows(manifest, part, COLUMNS)
        fields, record = record_deal(job, deal)
        alone = range(deal, deal + 1)
        if part:
            rows = check_reproduced(manifest, fields, alone, stored, part.deals[0], "cannot replay")
        else:
            rows = rows_table(fields, alone, manifest.names).to_pylist()
        yield Replay(record, rows, job.rules, seat)


def check_reproduced(
    manifest: Manifest, fields: Fields, deals: range, stored: Table, first_stored: int, lead: str
) -> list[dict[str, Any]]:
    """The rows of deals just played, provided that they equal the stored ones."""
    rows: list[dict[str, Any]] = rows_table(fields, deals, manifest.names).to_pylist()
    before = stored.slice((deals.start - first_stored) * manifest.players, len(rows)).to_pylist()
    for now, was in zip(rows, before, strict=True):
        for column in COLUMNS:
            if column != "policy" and now[column] != was[column]:
                raise InputError(
                    f"{lead}: today's engine no longer reproduces deal {now['deal']}: seat "
                    f"{now['seat']} has {column} {now[column]}, but {was[column]} is stored. The "
                    f"run was played by Dragulji {manifest.packages.get('dragulji')} with engine "
                    f"version {manifest.engine_version}; this is engine version {ENGINE_VERSION}"
                )
    return rows
