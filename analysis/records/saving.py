"""Records as the text of a file, in either form."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import MAX_FILE_BYTES
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.text_form.writing import text_of
from dragulji.analysis.text.messages import _
from dragulji.sim.base.progress import notice


def records_text(records: Sequence[DealRecord], language: str) -> str:
    return text_of([record.to_dict() for record in records], language)


def save_records(path: Path, records: Sequence[DealRecord], language: str) -> None:
    """A new file: JSON if its name ends in .json, and otherwise the text form."""
    if path.suffix.lower() == ".json":
        text = "[\n" + ",\n".join(_json_of(record.to_dict()) for record in records) + "\n]\n"
    else:
        text = records_text(records, language)
    data = text.encode(errors="replace")
    write_new(path, data)
    if len(data) > MAX_FILE_BYTES:
        notice(
            _(
                "{file} is over {most} MB, so Dragulji cannot read it back; write fewer deals.",
                file=path,
                most=MAX_FILE_BYTES // 10**6,
            )
        )


def _json_of(deal: dict[str, Any]) -> str:
    """With a line for each move."""
    moves = ",".join(f"\n  {json.dumps(move)}" for move in deal.pop("moves"))
    return f'{json.dumps(deal, ensure_ascii=False)[:-1]}, "moves": [{moves}]}}'
