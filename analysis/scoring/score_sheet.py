"""Reading a score sheet into deals, and refusing one that no table could have produced."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dragulji.analysis.files.sheets import Row, Sheet, plain_words, read_sheet
from dragulji.analysis.notation.parser import (
    check_copies,
    fold,
    parse_cards,
    parse_open_card,
    show_cards,
)
from dragulji.analysis.text.wording import counted, listed
from dragulji.sim.base.cards import HAND_SIZE, MAX_PLAYERS, MIN_PLAYERS, card_name, gems_of
from dragulji.sim.base.errors import InputError

COLUMNS = ("deal", "open", "player", "status", "cards")
MAX_LABEL = 100
MAX_KEPT_GEMS = 2

_GAVE_UP = ("odustao", "odustala", "odustaje", "odustajanje")
_STATUS_WORDS = {
    "out": (
        *("out", "went out", "won", "win", "winner"),
        *("izasao", "izasla", "izlaz", "zatvorio", "zatvorila"),
        *("pobeda", "pobednik", "pobednica", "pobedio", "pobedila", "pobjednik"),
    ),
    "playing": ("playing", "play", "played", "in", "lost", "igra", "igrao", "igrala", "u igri"),
    "passed": ("passed", "pass", "pas", "pasirao", "pasirala"),
    "dropped": ("dropped", "drop", *_GAVE_UP),
}
_STATUS_OF = {word: status for status, words in _STATUS_WORDS.items() for word in words}


@dataclass(frozen=True)
class Seat:
    row: Row
    player: str
    status: str
    cards: list[int]

    @property
    def still_in(self) -> bool:
        return self.status in ("out", "playing")


@dataclass
class SheetDeal:
    label: int | str
    open_card: int
    seats: list[Seat] = field(default_factory=list)

    @property
    def winner(self) -> Seat:
        """The player who went out, or else the only one left."""
        still_in = [seat for seat in self.seats if seat.still_in]
        return next((seat for seat in still_in if seat.status == "out"), still_in[0])

    def refusal(self, seats: Sequence[Seat], reason: str) -> InputError:
        places = listed(seat.row.place for seat in seats)
        if len(seats) > 1 and places.startswith("row "):
            places = "rows " + places.replace("row ", "")
        return InputError(f"{places} (deal {self.label}): {reason}")


@dataclass(frozen=True)
class ScoreSheet:
    deals: list[SheetDeal]
    notices: list[str]  # readings that the user should know were made


def read_score_sheet(sheet: Sheet) -> ScoreSheet:
    rows = read_sheet(sheet, "score sheet", COLUMNS)
    names = _Names()
    deals = [_read_deal(label, its_rows, names) for label, its_rows in _by_deal(rows).items()]
    if not deals:
        raise InputError("the score sheet has no row with a player")
    notices = names.notices()
    for row in rows:
        if plain_words(row.cells["status"]) in _GAVE_UP:
            notices.append(
                f"{row.cells['status']!r} is read as dropped on the third turn; "
                "write 'pas' for a player who passed on the first."
            )
            break
    return ScoreSheet(deals, notices)


class _Names:
    """One player may be Đorđe, djordje and Ђорђе in one evening. The first spelling is kept."""

    def __init__(self) -> None:
        self._spellings: dict[str, list[str]] = {}

    def player(self, typed: str) -> str:
        spellings = self._spellings.setdefault(fold(typed).rstrip(". ") or typed, [])
        if typed not in spellings:
            spellings.append(typed)
        return spellings[0]

    def notices(self) -> list[str]:
        return [
            f"{listed(map(repr, spellings))} are read as one player."
            for spellings in self._spellings.values()
            if len(spellings) > 1
        ]


def _by_deal(rows: Sequence[Row]) -> dict[int | str, list[Row]]:
    """A row with no deal belongs to the deal above it. Deals with no players are left out."""
    groups: dict[int | str, list[Row]] = {}
    label: int | str | None = None
    for row in rows:
        with row.blamed():
            if row.cells["deal"]:
                label = _deal_label(row.cells["deal"])
            elif label is None:
                raise InputError("the deal is missing; give it on each deal's first row")
        groups.setdefault(label, []).append(row)
    return {label: group for label, group in groups.items() if any(map(_is_seat, group))}


def _deal_label(text: str) -> int | str:
    number = re.fullmatch(r"(\d{1,15})(?:[.,]0*)?", text)
    return int(number[1]) if number else text


def _is_seat(row: Row) -> bool:
    return any(row.cells[column] for column in ("player", "status", "cards"))


def _read_deal(label: int | str, rows: Sequence[Row], names: _Names) -> SheetDeal:
    with rows[0].blamed():
        _check_length("deal", str(label))
    deal = SheetDeal(label, _open_card(label, rows))
    for row in filter(_is_seat, rows):
        with row.blamed():
            seat = _read_seat(row, deal.open_card, names)
        for earlier in deal.seats:
            if earlier.player == seat.player:
                raise deal.refusal([earlier, seat], f"{seat.player} is listed twice")
        deal.seats.append(seat)
        if len(deal.seats) > MAX_PLAYERS:
            raise deal.refusal([seat], f"a deal has {MAX_PLAYERS} players at most")
    if len(deal.seats) < MIN_PLAYERS:
        raise deal.refusal(deal.seats, f"a deal needs at least {MIN_PLAYERS} players")
    _check_one_winner(deal)
    return deal


def _open_card(label: int | str, rows: Sequence[Row]) -> int:
    open_card = None
    for row in rows:
        if row.cells["open"]:
            with row.blamed():
                card = parse_open_card(row.cells["open"])
                if open_card is not None and card != open_card:
                    raise InputError(
                        f"the open card is {card_name(card)}, but deal {label} already has "
                        f"{card_name(open_card)}; a new deal needs a number of its own"
                    )
            open_card = card
    if open_card is None:
        raise InputError(f"{rows[0].place}: deal {label} has no open card")
    return open_card


def _read_seat(row: Row, open_card: int, names: _Names) -> Seat:
    typed_name, typed_status = row.cells["player"], row.cells["status"]
    if not typed_name:
        raise InputError("the player's name is missing")
    _check_length("player's name", typed_name)
    status = _STATUS_OF.get(plain_words(typed_status))
    if status is None:
        problem = f"unknown status {typed_status[:30]!r}" if typed_status else "no status"
        raise InputError(f"{problem} for {typed_name}; write out, playing, passed or dropped")
    seat = Seat(row, names.player(typed_name), status, parse_cards(row.cells["cards"]))
    _check_card_count(seat, open_card)
    check_copies(seat.cards, open_card)
    return seat


def _check_length(what: str, text: str) -> None:
    if len(text) > MAX_LABEL:
        raise InputError(f"the {what} is over {MAX_LABEL} characters, the limit")


def _check_card_count(seat: Seat, open_card: int) -> None:
    count, gems = len(seat.cards), gems_of(open_card)
    if count == HAND_SIZE:
        return
    has = f"{seat.player} has {counted(count, 'card')}"
    if 0 < count <= 2 * HAND_SIZE:
        has += f" ({show_cards(seat.cards)})"
    if seat.still_in:
        hint = "; leave out the discard" if count == HAND_SIZE + 1 else ""
        raise InputError(f"{has}, but a player who is {seat.status} has {HAND_SIZE}{hint}")
    if count > MAX_KEPT_GEMS or any(card not in gems for card in seat.cards):
        raise InputError(
            f"{has}, but for a player who {seat.status} give all {HAND_SIZE} cards, nothing, or "
            f"up to {MAX_KEPT_GEMS} kept gems, which here are {listed(map(card_name, gems))}"
        )


def _check_one_winner(deal: SheetDeal) -> None:
    out = [seat for seat in deal.seats if seat.status == "out"]
    still_in = [seat for seat in deal.seats if seat.still_in]
    if len(out) > 1:
        players = listed(seat.player for seat in out)
        raise deal.refusal(out, f"{players} are each out, but a deal has one winner")
    if not still_in:
        raise deal.refusal(
            deal.seats, "there is no winner: all have left, but the last one's status is 'playing'"
        )
    if not out and len(still_in) > 1:
        raise deal.refusal(
            still_in, f"there is no winner: {len(still_in)} players are playing and none is 'out'"
        )
