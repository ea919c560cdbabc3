"""Reading a score sheet into deals, and refusing one that no table could have produced."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike

from dragulji.analysis.files.headings import SheetColumns, plain_words
from dragulji.analysis.files.sheet_rows import BadRows, SheetRow, name_rows
from dragulji.analysis.files.sheets import Sheet, read_sheet
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import parse_open_card, show_cards
from dragulji.analysis.notation.refusals import quoted
from dragulji.analysis.records.sources import is_record_file
from dragulji.analysis.scoring.names import PlayerNames
from dragulji.analysis.scoring.notes import NOTE_COLUMNS, names_a_payment, read_notes
from dragulji.analysis.scoring.seats import GAVE_UP, SheetSeat, seat_by_cards, seat_by_chips
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed, signed
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

COLUMNS = SheetColumns(
    ("deal", "player"), ("open", "status", *NOTE_COLUMNS, "chips"), by_player=True
)
MAX_LABEL = 100


@dataclass
class SheetDeal:
    label: int | str
    by_chips: bool  # each player's net chips were noted, and no cards
    open_card: int | None = None  # known unless `by_chips`
    seats: list[SheetSeat] = field(default_factory=list)

    @property
    def winner(self) -> str | None:
        """The player who went out, or else the only one left. Plain chips may not say."""
        still_in = [seat for seat in self.seats if seat.still_in]
        winners = [seat for seat in still_in if seat.status == "out"] or still_in
        return winners[0].player if len(winners) == 1 else None

    def refusal(self, seats: Sequence[SheetSeat], reason: str) -> InputError:
        rows = name_rows([seat.row.place for seat in seats])
        return InputError(
            _("{rows} (deal {deal}): {reason}", rows=rows, deal=self.label, reason=reason)
        )


@dataclass(frozen=True)
class ScoreSheet:
    deals: list[SheetDeal]  # those with no bad row
    notices: list[str]  # readings that the user should know were made


def read_score_sheet(sheet: Sheet, rules: Rules, bad_rows: BadRows) -> ScoreSheet:
    try:
        rows, notices = read_sheet(sheet, COLUMNS)
    except InputError:
        _refuse_a_record(sheet)
        raise
    with written_as([row.cells[column] for row in rows for column in ("open", *NOTE_COLUMNS)]):
        return _read_rows(rows, notices, rules, bad_rows)


def _refuse_a_record(sheet: Sheet) -> None:
    if isinstance(sheet, str | PathLike) and is_record_file(sheet):
        raise InputError(
            _(
                "{file} is a deal record, not a score sheet; 'dragulji record' checks it and "
                "gives its chips, and 'dragulji review' prices its moves",
                file=sheet,
            )
        ) from None


def _read_rows(
    rows: list[SheetRow], notices: list[str], rules: Rules, bad_rows: BadRows
) -> ScoreSheet:
    groups = _by_deal(rows, bad_rows)
    if not groups and not bad_rows.problems:
        raise InputError(_("the score sheet has no row with a player"))
    for row in rows:
        if not _is_seat(row):
            notices += row.account_for_strays(could_belong=False)
    names = PlayerNames([row.cells["player"] for row in group] for group in groups.values())
    deals = []
    for label, group in groups.items():
        known_problems = len(bad_rows.problems)
        deal = _read_deal(label, group, names, rules, bad_rows)
        for seat in deal.seats:
            with bad_rows.blaming(seat.row):
                notices += _seat_notices(seat, deal)
        if len(bad_rows.problems) == known_problems:
            with bad_rows.blaming():
                _check_table(deal)
                deals.append(deal)
    statuses = (
        seat.row.cells["status"] for deal in deals if not deal.by_chips for seat in deal.seats
    )
    if gave_up := next((status for status in statuses if plain_words(status) in GAVE_UP), None):
        notices.append(
            _(
                "{status} is read as dropped on the third turn; "
                "write 'pas' for a player who passed on the first.",
                status=repr(gave_up),
            )
        )
    return ScoreSheet(deals, names.notices() + notices)


def _by_deal(rows: Sequence[SheetRow], bad_rows: BadRows) -> dict[int | str, list[SheetRow]]:
    """A row with no deal belongs to the deal above it. Deals with no players are left out."""
    groups: dict[int | str, list[SheetRow]] = {}
    label: int | str | None = None
    for row in rows:
        with bad_rows.blaming(row):
            if not _is_seat(row):
                row.check_formulas()
                if any(stray.only_cards for stray in row.strays):
                    row.account_for_strays(could_belong=True)
            if row.cells["deal"]:
                label = _deal_label(row.cells["deal"])
            elif label is None:
                raise InputError(_("the deal is missing; give it on each deal's first row"))
            groups.setdefault(label, []).append(row)
    return {label: group for label, group in groups.items() if any(map(_is_seat, group))}


def _deal_label(text: str) -> int | str:
    if len(text) > MAX_LABEL:
        raise InputError(_("the deal is over {most} characters, the limit", most=MAX_LABEL))
    number = re.fullmatch(r"(\d{1,15})(?:[.,]0*)?", text)
    return int(number[1]) if number else text


def _is_seat(row: SheetRow) -> bool:
    return any(row.cells[column] for column in ("player", "status", *NOTE_COLUMNS))


def _read_deal(
    label: int | str, rows: Sequence[SheetRow], names: PlayerNames, rules: Rules, bad_rows: BadRows
) -> SheetDeal:
    has_cards = any(row.cells[column] for row in rows for column in NOTE_COLUMNS)
    deal = SheetDeal(label, by_chips=not has_cards and any(row.cells["chips"] for row in rows))
    for row in rows:
        with bad_rows.blaming(row):
            row.check_formulas()
            _note_open_card(deal, row.cells["open"])
    if deal.open_card is None and not deal.by_chips:
        if not any(row.cells["open"] for row in rows):
            with bad_rows.blaming(rows[0]):
                raise InputError(_("deal {deal} has no open card", deal=label))
        return deal
    for row in filter(_is_seat, rows):
        with bad_rows.blaming(row):
            row.check_formulas()
            player = names.player(_player_name(row))
            if deal.by_chips or deal.open_card is None:
                deal.seats.append(seat_by_chips(row, player))
            else:
                deal.seats.append(seat_by_cards(row, player, deal.open_card, rules))
    return deal


def _note_open_card(deal: SheetDeal, text: str) -> None:
    card = parse_open_card(text) if text else deal.open_card
    if card is not None and deal.open_card is not None and card != deal.open_card:
        raise InputError(
            _(
                "the open card is {card}, but deal {deal} already has {earlier}; "
                "a new deal needs a number of its own",
                card=card_name(card),
                deal=deal.label,
                earlier=card_name(deal.open_card),
            )
        )
    deal.open_card = card


def _player_name(row: SheetRow) -> str:
    if not (name := row.cells["player"]):
        raise InputError(_("the player's name is missing"))
    if len(name) > MAX_LABEL:
        raise InputError(
            _("the player's name is over {most} characters, the limit", most=MAX_LABEL)
        )
    return name


def _seat_notices(seat: SheetSeat, deal: SheetDeal) -> list[str]:
    notices = seat.row.account_for_strays(could_belong=not (seat.in_full or deal.by_chips))
    where = {"player": seat.player, "deal": deal.label}
    if seat.short and seat.short.unpaid_gems:
        notices.append(
            _(
                "{player} has no opening in deal {deal}, so nothing is paid for {gems}.",
                gems=show_cards(seat.short.unpaid_gems),
                **where,
            )
        )
    if seat.in_full and seat.still_in and _has_more_than_cards(seat.row):
        notices.append(
            _(
                "{player} has 16 cards in deal {deal}, so the row's other notes are not used.",
                **where,
            )
        )
    if seat.short:
        notices += [
            _(
                "{cell} holds {text}, which is not counted; "
                "gems and bonus melds go in the columns 'gems' and 'bonus'.",
                cell=seat.row.place.cell(column, heading),
                text=quoted(text),
            )
            for column, heading, text in seat.row.unread
            if names_a_payment(heading, text)
        ]
    among_full_hands = any(each.in_full for each in deal.seats)
    left = seat.short.left if seat.short else []
    if among_full_hands and left and not read_notes(seat.row.cells).texts["left"]:
        notices.append(
            ngettext(
                "{player} has only {n} card in deal {deal}, and it is read as left over.",
                "{player} has only {n} cards in deal {deal}, and they are read as left over.",
                len(left),
                **where,
            )
        )
    blank = seat.short and not any(seat.row.cells[column] for column in NOTE_COLUMNS)
    if blank and seat.status == "out" and among_full_hands:
        notices.append(
            _("{player} has no cards in deal {deal}, and so is paid no gems or bonus.", **where)
        )
    return notices


def _has_more_than_cards(row: SheetRow) -> bool:
    notes = read_notes(row.cells)
    noted = (notes.texts[column] for column in ("left", "penalty", "bonus"))
    return notes.no_opening or bool(notes.melds) or any(noted)


def _check_table(deal: SheetDeal) -> None:
    seated: dict[str, SheetSeat] = {}
    for seat in deal.seats:
        if (earlier := seated.setdefault(seat.player, seat)) is not seat:
            raise deal.refusal([earlier, seat], _("{player} is listed twice", player=seat.player))
        if len(seated) > MAX_PLAYERS:
            raise deal.refusal([seat], _("a deal has 9 players at most"))
    if len(seated) < MIN_PLAYERS:
        raise deal.refusal(deal.seats, _("a deal needs at least 2 players"))
    if not deal.by_chips:
        _check_one_winner(deal)
    elif total := sum(seat.chips or 0 for seat in deal.seats):
        reason = _("the chips add up to {total}, but a deal sums to zero", total=signed(total))
        raise deal.refusal(deal.seats, reason)


def _check_one_winner(deal: SheetDeal) -> None:
    out = [seat for seat in deal.seats if seat.status == "out"]
    still_in = [seat for seat in deal.seats if seat.still_in]
    if len(out) > 1:
        players = listed(seat.player for seat in out)
        raise deal.refusal(
            out, _("{players} are each out, but a deal has one winner", players=players)
        )
    if not still_in:
        reason = _("there is no winner: all have left, but the last one's status is 'playing'")
        raise deal.refusal(deal.seats, reason)
    if not out and len(still_in) > 1:
        raise deal.refusal(still_in, _("there is no winner: several are playing and none is 'out'"))
