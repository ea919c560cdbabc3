"""`read_records`: checked records from wherever a record may be given."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from os import PathLike
from typing import Any

from dragulji.analysis.deals.checking import RecordError, checked
from dragulji.analysis.deals.json_form import record_from
from dragulji.analysis.deals.limits import MAX_RECORDS, check_deal_count
from dragulji.analysis.deals.record import DealRecord
from dragulji.analysis.deals.text_form.reading import WrittenDeal, written_deals
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import MAX_FILE_BYTES, FilePath, decode_text, read_text
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

RecordSource = DealRecord | FilePath | Mapping[str, Any] | Iterable[Any]

# JSON that was pasted from a chat or a page may bring these along.
_FENCE_OR_COMMENT = re.compile(r"^(?:```|//|#).*", re.MULTILINE)


def read_records(source: RecordSource, rules: RulesLike = None) -> list[DealRecord]:
    """The deals of a record, each checked against the rules.

    `source` is the text form or JSON, a path to either, a dict, a record, or a list of these.
    """
    in_force = resolve_rules(rules)
    is_list = is_several(source) and not isinstance(source, Mapping)
    items = list(islice(source, MAX_RECORDS + 1)) if is_list else [source]  # type: ignore[arg-type]
    check_deal_count(len(items))
    records: list[DealRecord] = []
    for place, item in enumerate(items, 1):
        if isinstance(item, str | bytes | PathLike):
            records += _from_text_or_file(item, in_force)
        else:
            records.append(_from_object(item, in_force, place if len(items) > 1 else None))
        check_deal_count(len(records))
    return records


def _from_text_or_file(source: bytes | FilePath, rules: Rules) -> list[DealRecord]:
    if isinstance(source, bytes):
        return _from_text(decode_text(source, "record"), rules)
    if isinstance(source, str) and _is_content(source):
        return _from_text(source, rules)
    text = read_text(source, "record")
    try:
        return _from_text(text, rules)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _is_content(text: str) -> bool:
    start = text.strip("\ufeff \t\r\n")
    looks_written = not start or start[0] in "[{" or "\n" in start or "\r" in start
    return looks_written and not os.path.isfile(text[:4096])


def _from_text(text: str, rules: Rules) -> list[DealRecord]:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(_("a record may be {most} MB at most", most=MAX_FILE_BYTES // 10**6))
    bare = _FENCE_OR_COMMENT.sub("", text.lstrip("\ufeff"))
    if not bare.lstrip().startswith(("[", "{")):
        return [_from_written(deal, rules) for deal in written_deals(text)]
    deals = _parse_json(bare)
    check_deal_count(len(deals))
    return [
        _from_object(deal, rules, place if len(deals) > 1 else None)
        for place, deal in enumerate(deals, 1)
    ]


def _from_written(deal: WrittenDeal, rules: Rules) -> DealRecord:
    as_json = deal.to_dict()
    try:
        return checked(record_from(as_json), rules)
    except InputError as error:
        line = deal.lines.get(error.part) if isinstance(error, RecordError) else None
        raise (line or deal.start).refusal(error) from None


def _parse_json(text: str) -> list[Any]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            _(
                "line {line}, column {column}: this is not valid JSON",
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except (RecursionError, ValueError):
        raise InputError(_("this JSON is not a deal record")) from None
    return value if isinstance(value, list) else [value]


def _from_object(deal: object, rules: Rules, place: int | None) -> DealRecord:
    """`place` is where it stands in a list of several."""
    deal = getattr(deal, "_record", deal)  # that of a replayed deal or a table
    if not isinstance(deal, DealRecord | Mapping):
        raise InputError(
            _(
                "a deal record must be text, a path, a dict or a record, not {kind}",
                kind=type(deal).__name__,
            )
        )
    try:
        return checked(deal if isinstance(deal, DealRecord) else record_from(deal), rules)
    except InputError as error:
        number = deal._number if isinstance(deal, DealRecord) else deal.get("deal")
        raise InputError(_located(error, number, place)) from None


def _located(error: InputError, number: object, place: int | None) -> str:
    places = []
    if isinstance(number, int):
        places.append(_("deal {number}", number=number))
    elif place is not None:
        places.append(_("item {place} of the list", place=place))
    key, index = error.part if isinstance(error, RecordError) else ("", 0)
    if key == "moves":
        places.append(_("move {number}", number=index + 1))
    elif key == "dealt":
        places.append(_("hand {number}", number=index))
    return f"{', '.join(places)}: {error}" if places else str(error)
