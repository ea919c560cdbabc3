"""The standings of an evening are read from what was typed, or from its earlier deals."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dragulji.analysis.evaluation.standings import MAX_DEALS_LEFT, Standings
from dragulji.analysis.model.position import Position
from dragulji.analysis.notation.parser import fold
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.sightings import players_in
from dragulji.analysis.text.counts import check_number, is_several
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

TypedStandings = str | Sequence[int] | Mapping[Any, int]
_MOST_CHIPS = 10**6
_ENTRY = re.compile(r"\s*(?:([^,;=:]+?)\s*[=:]\s*)?([-+]?\d{1,7})\s*(?:[,;]|\s|$)")


def read_standings(
    typed: TypedStandings | None,
    deals_left: int | None,
    position: Position,
    records: Sequence[DealRecord],
) -> Standings | None:
    """Return the standings by seat. `records` are those of the evening, this deal last."""
    if deals_left is None:
        if typed is not None:
            raise InputError(_("with standings, say how many deals follow this one: --deals-left"))
        return None
    left = check_number("deals_left", deals_left, 0, MAX_DEALS_LEFT)
    if typed is None and not records:
        raise InputError(_("give the chips so far, by seat: --standings"))
    chips = _so_far(records) if typed is None else _by_seat(typed, position)
    return Standings([check_number("standings", n, -_MOST_CHIPS, _MOST_CHIPS) for n in chips], left)


def _so_far(records: Sequence[DealRecord]) -> list[int]:
    totals = dict.fromkeys(players_in(records[-1]), 0)
    for place, record in enumerate(records[:-1], 1):
        for player, chips in zip(
            players_in(record), record.chips or [None] * len(record.dealt), strict=True
        ):
            if chips is None and player in totals:
                raise InputError(
                    _("deal {place} of the record lacks some chips; give --standings", place=place)
                )
            if player in totals:
                totals[player] += chips or 0
    return list(totals.values())


def _by_seat(typed: TypedStandings, position: Position) -> list[Any]:
    entries: list[tuple[Any, Any]] = []
    if isinstance(typed, str):
        text = typed.replace("−", "-").replace("–", "-")
        found = _ENTRY.findall(text) if not _ENTRY.sub("", text).strip() else []
        entries = [(who or None, int(chips)) for who, chips in found]
    elif isinstance(typed, Mapping):
        entries = list(typed.items())
    elif is_several(typed):
        entries = [(None, chips) for chips in typed]
    seats = {str(seat): seat for seat in range(1, position.players + 1)}
    seats |= {fold(name): seat for seat, name in enumerate(position.names or (), 1)}
    for who in (who for who, _chips in entries if who is not None and fold(str(who)) not in seats):
        raise InputError(
            _("standings: there is no seat or player {name!r} in this deal", name=str(who)[:40])
        )
    by_seat = {
        at if who is None else seats[fold(str(who))]: n for at, (who, n) in enumerate(entries, 1)
    }
    if len(entries) != position.players or len(by_seat) != len(entries):
        raise InputError(
            _(
                "standings needs the chips of all {players} players, as in 12,-5,0,-7 "
                "or Ana=12,Bora=-12",
                players=position.players,
            )
        )
    return [by_seat[seat] for seat in sorted(by_seat)]
