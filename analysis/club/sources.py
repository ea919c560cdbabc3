"""A club's sheets and records are read into one list of deals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from dragulji.analysis.display.layout_views import has_opening
from dragulji.analysis.notation.parser import fold
from dragulji.analysis.policies.club_file import MAX_MEMBERS
from dragulji.analysis.records.record import DealRecord, known_seats
from dragulji.analysis.records.sightings import sightings_of
from dragulji.analysis.records.sources import is_record_file, read_records, read_with_default
from dragulji.analysis.rivals.evidence import Sighting, lost_heavily
from dragulji.analysis.scoring.names import PlayerNames, likely_misspellings
from dragulji.analysis.scoring.payments import SettledDeal
from dragulji.analysis.scoring.settlement import settle_with_notices
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice
from dragulji.sim.base.rules import Rules, differ_in_play

MAX_SOURCES = 10_000
_SHEETS, _RECORDS = (".csv", ".tsv", ".xlsx"), (".txt", ".json")
_ENDS = {"passed": "pass", "dropped": "drop"}


@dataclass(frozen=True)
class ClubDeal:
    """One deal, with each list in the order of `names`."""

    names: tuple[str, ...]
    chips: tuple[int, ...] | None  # None unless everyone's are known
    sightings: tuple[Sighting, ...]
    shows_endings: tuple[str, ...]  # those of whom it would be known if they had no opening
    record: DealRecord | None = None


def read_club_deals(sources: Any, rules: Rules | None) -> tuple[list[ClubDeal], Rules]:
    """Return the deals, with one spelling of each name, and the rules that they share."""
    items = list(_items(sources))
    deals, house = {}, rules
    for at, item in enumerate(items):
        if not _is_sheet(item):
            records = read_records(item, rules)
            house = house or next((each.rules for each in records if each.states_rules), None)
            deals[at] = records
    house = house or Rules()
    found: list[ClubDeal] = []
    for at, item in enumerate(items):
        label = str(item) if _is_path(item) else _("item {place} of the list", place=at + 1)
        if at not in deals:
            found += _sheet_deals(item, label, house)
            continue
        is_stated = house == Rules() or all(each.states_rules for each in deals[at])
        records = deals[at] if is_stated else read_with_default(item, house)
        found += (_record_deal(each, label, house) for each in records)
    if not found:
        raise InputError(_("give at least one score sheet or record"))
    return _with_one_spelling(_without_repeats(found)), house


def _items(sources: Any) -> Iterator[Any]:
    """Yield each source. A folder stands for the sheets and records in it."""
    is_list = is_several(sources) and not isinstance(sources, dict) and not _is_frame(sources)
    given = list(islice(sources, MAX_SOURCES + 1)) if is_list else [sources]
    if len(given) > MAX_SOURCES:
        raise InputError(_("a club takes {most:,} sources at most", most=MAX_SOURCES))
    for item in given:
        if _is_path(item) and (folder := Path(item).expanduser()).is_dir():
            files = sorted(each for each in folder.iterdir() if each.name[0] not in ".~")
            yield from (each for each in files if each.suffix.lower() in _SHEETS + _RECORDS)
        else:
            yield item


def _is_frame(item: object) -> bool:
    return hasattr(item, "columns")


def _is_path(item: object) -> bool:
    return isinstance(item, PathLike) or (
        isinstance(item, str) and "\n" not in item and 0 < len(item) < 256
    )


def _is_sheet(item: Any) -> bool:
    if _is_path(item):
        return str(item).lower().endswith((*_SHEETS, ".xls")) and not is_record_file(item)
    return _is_frame(item)


def _record_deal(record: DealRecord, label: str, rules: Rules) -> ClubDeal:
    if keys := differ_in_play(record.rules, rules):
        raise InputError(
            _(
                "{file}: its rules differ from those of the other deals in {key}",
                file=label,
                key=keys[0],
            )
        )
    if not record.names:
        raise InputError(_("{file}: a club's records must name the players", file=label))
    chips = tuple(each for each in record.chips or () if each is not None)
    sightings = tuple(sightings_of(record, with_hands=True))
    shown = tuple(record.names[seat - 1] for seat in known_seats(record)) if record.chips else ()
    return ClubDeal(
        record.names, chips if len(chips) == len(sightings) else None, sightings, shown, record
    )


def _sheet_deals(sheet: Any, label: str, rules: Rules) -> list[ClubDeal]:
    try:
        settlement, notices = settle_with_notices(sheet, rules)
    except InputError as error:
        raise InputError(str(error) if label in str(error) else f"{label}: {error}") from None
    for each in notices:
        notice(f"{label}: {each}")
    return [_sheet_deal(each, rules) for each in settlement.settled]


def _sheet_deal(settled: SettledDeal, rules: Rules) -> ClubDeal:
    seats, chips = settled.deal.seats, tuple(settled.chips.values())
    statuses = [seat.status for seat in seats]
    ends = [_ENDS.get(status, "") for status in statuses]
    sightings = [Sighting(len(seats), len(seats) - ends.count("pass"))] * len(seats)
    # With plain chips, a blank beside others' statuses is a player who stayed in.
    for at, seat in enumerate(seats if any(statuses) else ()):
        seen = sightings[at]._replace(passed=ends[at] == "pass")
        if ends[at] != "pass" and seen.stayers > 1:
            seen = seen._replace(dropped=ends[at] == "drop")
        if not ends[at] and seat.status != "out" and "out" in statuses:
            if seat.player in settled.layouts:
                seen = seen._replace(unopened=not has_opening(settled.layouts[seat.player]))
            elif seat.short:
                seen = seen._replace(unopened=not seat.short.opening)
            else:
                heavily = lost_heavily(chips, statuses.index("out"), at, ends, rules)
                seen = seen._replace(lost_heavily=heavily)
        sightings[at] = seen
    names = tuple(seat.player for seat in seats)
    return ClubDeal(names, chips, tuple(sightings), () if settled.deal.by_chips else names)


def _with_one_spelling(deals: list[ClubDeal]) -> list[ClubDeal]:
    names = PlayerNames(deal.names for deal in deals)
    spelt = [
        replace(
            deal,
            names=tuple(map(names.player, deal.names)),
            shows_endings=tuple(map(names.player, deal.shows_endings)),
        )
        for deal in deals
    ]
    if len({name for deal in spelt for name in deal.names}) > MAX_MEMBERS:
        raise InputError(_("a club has {most} members at most", most=MAX_MEMBERS))
    for each in names.notices():
        notice(each)
    for usual, rare, _at in likely_misspellings([deal.names for deal in spelt]):
        notice(
            _(
                "{rare} may be a slip for {usual}; they are counted as two players.",
                rare=repr(rare),
                usual=repr(usual),
            )
        )
    return spelt


def _without_repeats(deals: list[ClubDeal]) -> list[ClubDeal]:
    """A deal that is both on a sheet and in a record counts once, as the record."""
    kept: dict[object, ClubDeal] = {}
    for at, deal in sorted(enumerate(deals), key=lambda each: not each[1].record):
        # Few players, or few different chips, can tie by chance.
        is_telling = deal.chips and len(set(deal.chips)) >= 3 and len(deal.chips) >= 4
        key = (
            frozenset(zip(map(fold, deal.names), deal.chips or (), strict=False))
            if is_telling
            else at
        )
        earlier = kept.setdefault(key, deal)
        if earlier is not deal and not _is_same(earlier, deal):
            kept[at] = deal
    if repeats := len(deals) - len(kept):
        notice(
            ngettext(
                "{n:,} deal was given twice, and counts once.",
                "{n:,} deals were given twice, and count once.",
                repeats,
            )
        )
    chosen = {*map(id, kept.values())}
    return [deal for deal in deals if id(deal) in chosen]


def _is_same(first: ClubDeal, second: ClubDeal) -> bool:
    """Of two deals with the same chips. Two rows of sheets are taken at their word."""
    if first.record and second.record:
        return first.record.open_card == second.record.open_card
    return first.record is not None
