"""What `dragulji record` says of the deals that it has checked."""

from collections.abc import Iterator, Sequence

from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.files.rules_file import rules_line
from dragulji.analysis.records.decisions import next_decision
from dragulji.analysis.records.record import DealRecord, known_seats, name_of
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import signed
from dragulji.sim.base.cards import card_name
from dragulji.sim.base.rules import Rules


def summary_blocks(records: Sequence[DealRecord]) -> Iterator[Block]:
    yield ngettext(
        "{n:,} deal, and nothing in it breaks the rules.",
        "{n:,} deals, and nothing in them breaks the rules.",
        len(records),
    )
    rows = [
        (
            index if record.number is None else record.number,
            card_name(record.open_card),
            len(record.turns),
            ", ".join(_label(record, seat) for seat in known_seats(record)),
            _standing(record),
            _chips(record),
        )
        for index, record in enumerate(records)
    ]
    headers = (_("Deal"), _("Open"), _("Turns"), _("Cards known"), _("Ends"), _("Chips"))
    yield TextTable(headers, rows, left=(1, 3, 4, 5), prose=True)
    for rules in dict.fromkeys(record.rules for record in records):
        if rules != Rules():
            yield _("House rules: {rules}.", rules=rules_line(rules))


def _label(record: DealRecord, seat: int) -> str:
    return name_of(record, seat) or _("seat {seat}", seat=seat)


def _chips(record: DealRecord) -> str:
    given = [(seat, each) for seat, each in enumerate(record.chips or (), 1) if each is not None]
    return ", ".join(f"{_label(record, seat)} {signed(chips)}" for seat, chips in given)


def _standing(record: DealRecord) -> str:
    if point := next_decision(record):
        player = _label(record, point.seat)
        if point.has_drawn:
            return _("{player} to discard in round {round}", player=player, round=point.round)
        return _("{player} to move in round {round}", player=player, round=point.round)
    if record.void:
        return _("void")
    if record.turns[-1].out:
        return _("{player} goes out", player=_label(record, record.turns[-1].seat))
    left = {move.seat for move in record.turns if move.leaves}
    winner = min(set(range(1, len(record.dealt) + 1)) - left)
    return _("only {player} is left", player=_label(record, winner))
