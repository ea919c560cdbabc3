"""`read_records` gives checked records from wherever a record may be given."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from os import PathLike
from typing import Any, NamedTuple

from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import MAX_FILE_BYTES, FilePath, decode_text, read_text
from dragulji.analysis.model.position import Position
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.policies.opponents import Policies, named_opponents
from dragulji.analysis.records.checking import checked
from dragulji.analysis.records.decisions import last_position
from dragulji.analysis.records.json_form import record_from
from dragulji.analysis.records.limits import MAX_RECORDS, check_deal_count
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.replayer import RecordError
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.records.text_form.lines import LINE_BREAK
from dragulji.analysis.records.text_form.reading import WrittenDeal, read_deals
from dragulji.analysis.records.text_form.splitting import has_headers, split_deals
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice
from dragulji.sim.base.rules import Rules, changed_rules

RecordSource = DealRecord | FilePath | Mapping[str, Any] | Iterable[Any]
_Check = Callable[[DealRecord], DealRecord]

# JSON that was pasted from a chat or a page may bring these along.
_FENCE_OR_COMMENT = re.compile(r"^(?:```|//|#).*", re.MULTILINE)
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[][{"]|$))')  # a chat starts with [21:00]
_LONGEST_FILE_NAME = 255
_SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls")


class _Batch(NamedTuple):
    """The deals of one file or object, counted but not yet read."""

    deals: int
    read: Callable[[_Check], list[DealRecord]]


def read_records(source: RecordSource, rules: RulesLike = None) -> list[DealRecord]:
    """Read the deals of a record, and check each against its rules.

    `source` is the text form or JSON, a path to either, a dict, a record, or a list of these.
    `rules` are for records that state none. A record that states other rules is refused.
    """
    return _read(source, None if rules is None else resolve_rules(rules), must_agree=True)


def read_with_default(source: RecordSource, rules: Rules) -> list[DealRecord]:
    """Read as `read_records` does, but let a record state other rules than these."""
    return _read(source, rules, must_agree=False)


def read_evening(
    source: RecordSource, opponents: Policies | None, rules: RulesLike
) -> tuple[list[DealRecord], Company]:
    """Read the deals, and who sits at their table. A club's rules serve where none are stated."""
    named = named_opponents(opponents)
    if rules is None and named and named.club:
        return read_with_default(source, named.club.rules), Company(named)
    return read_records(source, rules), Company(named)


def read_position(source: RecordSource, opponents: Policies | None, rules: RulesLike) -> Position:
    """Return the position where the last deal stops, with all that earlier ones tell of rivals."""
    (*earlier, last), company = read_evening(source, opponents, rules)
    return last_position(last, company.after(*earlier))


def is_record_file(path: FilePath) -> bool:
    """Tell whether the file is meant as a deal record, sound or not."""
    try:
        text = read_text(path, "record")
    except InputError:
        return False
    return '"moves"' in text if _JSON_START.match(text) else has_headers(text)


def _read(source: RecordSource, rules: Rules | None, must_agree: bool) -> list[DealRecord]:
    is_list = is_several(source) and not isinstance(source, Mapping)
    items = list(islice(source, MAX_RECORDS + 1)) if is_list else [source]  # type: ignore[arg-type]
    check_deal_count(len(items))
    batches, deals, withheld = [], 0, 0
    for place, item in enumerate(items, 1):
        batches.append(_batch_of(item, place if len(items) > 1 else None))
        check_deal_count(deals := deals + batches[-1].deals)

    def check(record: DealRecord) -> DealRecord:
        nonlocal withheld
        if rules and not record.states_rules:
            record = replace(record, rules=rules, states_rules=True)
        elif rules and must_agree:
            _check_same_rules(record, rules)
        found = checked(record)
        withheld += found.rules != record.rules
        return found

    records = [record for batch in batches for record in batch.read(check)]
    if withheld:
        notice(
            ngettext(
                "The chips of {n:,} deal fit only if an opening was kept back, so it is read "
                "with the house rule withhold_opening.",
                "The chips of {n:,} deals fit only if an opening was kept back, so they are read "
                "with the house rule withhold_opening.",
                withheld,
            )
        )
    return records


def _check_same_rules(record: DealRecord, given: Rules) -> None:
    for key, stated in changed_rules(record.rules, given).items():
        if key != "withhold_opening" or record.version > 1:  # version 1 could not state it
            reason = _(
                "the record's rules have {key} = {stated}, but the rules given have {given}; "
                "leave those out, and the record's own are used",
                key=key,
                stated=str(stated).lower(),
                given=str(changed_rules(given, record.rules)[key]).lower(),
            )
            raise RecordError(reason, ("rules", 0))


def _batch_of(item: object, place: int | None) -> _Batch:
    """`place` is where the item stands in a list of several."""
    if isinstance(item, bytes):
        return _batch_of_text(decode_text(item, "record"))
    if isinstance(item, str) and _is_content(item):
        return _batch_of_text(item)
    if not isinstance(item, str | PathLike):
        return _Batch(1, lambda check: [_from_object(item, check, place)])
    if (
        os.fspath(item).lower().endswith(_SHEET_ENDINGS)
        and os.path.isfile(item)
        and not is_record_file(item)
    ):
        raise InputError(
            _("{file} is a sheet, not a deal record; 'dragulji settle' scores a sheet", file=item)
        )
    text = read_text(item, "record")
    with _naming(item):
        batch = _batch_of_text(text)

    def read(check: _Check) -> list[DealRecord]:
        with _naming(item):
            return batch.read(check)

    return _Batch(batch.deals, read)


@contextmanager
def _naming(file: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _is_content(text: str) -> bool:
    start = text.strip("\ufeff \t\r\n")
    looks_written = not start or start[0] in "[{" or LINE_BREAK.search(start)
    return bool(looks_written or len(text) > _LONGEST_FILE_NAME) and not os.path.isfile(text[:4096])


def _batch_of_text(text: str) -> _Batch:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(_("a record may be {most} MB at most", most=MAX_FILE_BYTES // 10**6))
    bare = _FENCE_OR_COMMENT.sub("", text.lstrip("\ufeff"))
    if _JSON_START.match(bare):
        deals = _parse_json(bare)
        check_deal_count(len(deals))

        def read_json(check: _Check) -> list[DealRecord]:
            with written_as(bare):
                return [
                    _from_object(deal, check, place if len(deals) > 1 else None)
                    for place, deal in enumerate(deals, 1)
                ]

        return _Batch(len(deals), read_json)
    drafts = split_deals(text)
    return _Batch(len(drafts), lambda check: [_from_written(d, check) for d in read_deals(drafts)])


def _from_written(deal: WrittenDeal, check: _Check) -> DealRecord:
    as_json = deal.to_dict()
    try:
        return check(record_from(as_json))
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


def _from_object(deal: object, check: _Check, place: int | None) -> DealRecord:
    """`place` is where it stands in a list of several."""
    if callable(record_of := getattr(deal, "record", None)):  # a replayed deal or a table
        deal = record_of()
    if not isinstance(deal, DealRecord | Mapping):
        raise InputError(
            _(
                "a deal record must be text, a path, a dict or a record, not {kind}",
                kind=type(deal).__name__,
            )
        )
    try:
        if isinstance(deal, DealRecord):
            return check(deal)
        with written_as(deal):
            return check(record_from(deal))
    except InputError as error:
        number = deal.number if isinstance(deal, DealRecord) else deal.get("deal")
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
