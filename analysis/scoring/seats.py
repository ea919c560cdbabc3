"""One row of a score sheet: a player's status, and their cards in full or in short."""

from collections import Counter
from dataclasses import dataclass, field

from dragulji.analysis.files.headings import plain_words
from dragulji.analysis.files.sheet_rows import SheetRow
from dragulji.analysis.notation.parser import check_copies, parse_cards, show_cards
from dragulji.analysis.notation.refusals import quoted
from dragulji.analysis.scoring.notes import Notes, chips_in, read_chips, read_notes, says_no_opening
from dragulji.analysis.scoring.short_hands import (
    LEFTOVER_COUNTS,
    MAX_KEPT_GEMS,
    ShortHand,
    bonus_kind,
    noted_gem_chips,
    short_hand,
)
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.cards import HAND_SIZE, card_name, gems_of
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

GAVE_UP = ("odustao", "odustala", "odustaje", "odustajanje")
_STATUS_WORDS = {
    "out": (
        *("out", "went out", "won", "win", "winner"),
        *("izasao", "izasla", "izlaz", "izlazi", "zatvara", "zatvorio", "zatvorila"),
        *("pobeda", "pobednik", "pobednica", "pobedio", "pobedila", "pobjednik"),
    ),
    "playing": ("playing", "play", "played", "in", "lost", "igra", "igrao", "igrala", "u igri"),
    "passed": ("passed", "pass", "pas", "pasirao", "pasirala"),
    "dropped": ("dropped", "drop", *GAVE_UP),
}
_STATUS_OF = {word: status for status, words in _STATUS_WORDS.items() for word in words}


@dataclass(frozen=True)
class SheetSeat:
    row: SheetRow
    player: str
    status: str  # may be empty where plain chips were noted
    cards: list[int] = field(default_factory=list)  # those that were named
    short: ShortHand | None = None
    chips: int | None = None  # where they were noted in place of cards

    @property
    def still_in(self) -> bool:
        return self.status in ("out", "playing")

    @property
    def in_full(self) -> bool:
        return self.short is None and len(self.cards) == HAND_SIZE

    @property
    def cards_text(self) -> str:
        if self.short and not self.still_in:
            return f"gems {self.short.gem_chips} chips"
        return self.short.text() if self.short else show_cards(self.cards)


def seat_by_chips(row: SheetRow, player: str) -> SheetSeat:
    if not row.cells["chips"]:
        raise InputError(_("the chips of {player} are missing; write 0 for none", player=player))
    status = _STATUS_OF.get(plain_words(row.cells["status"]), "")
    return SheetSeat(row, player, status, chips=read_chips(row.cells["chips"]))


def seat_by_cards(row: SheetRow, player: str, open_card: int, rules: Rules) -> SheetSeat:
    notes = read_notes(row.cells)
    notes.no_opening |= says_no_opening(row.cells["status"])
    status = _status(row.cells["status"], player)
    if status in ("out", "playing"):
        seat = _seat_still_in(SheetSeat(row, player, status), notes, open_card, rules)
    else:
        seat = _seat_that_left(SheetSeat(row, player, status), notes, open_card, rules)
    check_copies(seat.cards, open_card)
    return seat


def _status(typed: str, player: str) -> str:
    if status := "playing" if says_no_opening(typed) else _STATUS_OF.get(plain_words(typed)):
        return status
    if not typed:
        raise InputError(
            _("no status for {player}; write out, playing, passed or dropped", player=player)
        )
    raise InputError(
        _(
            "unknown status {status} for {player}; write out, playing, passed or dropped",
            status=quoted(typed),
            player=player,
        )
    )


def _gems_named(notes: Notes, open_card: int) -> list[int]:
    text = notes.texts["gems"]
    return [] if chips_in(text) is not None else parse_cards(text, (), open_card)


def _seat_still_in(seat: SheetSeat, notes: Notes, open_card: int, rules: Rules) -> SheetSeat:
    text, gems = notes.texts["cards"], _gems_named(notes, open_card)
    counts = (HAND_SIZE, HAND_SIZE - len(gems), *LEFTOVER_COUNTS)
    cards = parse_cards(text, counts, open_card)
    if len(cards) + len(gems) == HAND_SIZE and len(cards) > LEFTOVER_COUNTS[-1]:
        cards += gems
    if len(cards) == HAND_SIZE:
        if extra := Counter(gems) - Counter(cards):
            raise InputError(
                _("the gem {card} is not among the 16 cards", card=card_name(next(iter(extra))))
            )
        return SheetSeat(seat.row, seat.player, seat.status, cards)
    if cards:
        label = _label_for(cards, seat, notes, open_card, rules)
        notes.add(label, show_cards(cards))
    short = short_hand(notes, seat.status, open_card, rules)
    return SheetSeat(seat.row, seat.player, seat.status, short.cards, short)


def _label_for(
    cards: list[int], seat: SheetSeat, notes: Notes, open_card: int, rules: Rules
) -> str:
    """What fewer than 16 cards without a label can be."""
    kinds = [bonus_kind(cards[at : at + 3], open_card, rules) for at in range(0, len(cards), 3)]
    only_gems = set(cards) <= set(gems_of(open_card))
    has_no_leftovers = seat.status == "out" or notes.no_opening or notes.texts["left"]
    may_be_left = not has_no_leftovers and len(cards) in LEFTOVER_COUNTS
    if may_be_left and (only_gems or any(kinds)):
        raise InputError(
            _(
                "{cards} could be left over or laid; write 'left', 'gems' or 'bonus' before them",
                cards=show_cards(cards),
            )
        )
    if may_be_left:
        return "left"
    if only_gems:
        return "gems"
    if all(kinds) or (notes.no_opening and len(cards) <= LEFTOVER_COUNTS[-1]):
        return "bonus"
    values = {"player": seat.player, "cards": show_cards(cards[: 2 * HAND_SIZE])}
    if len(cards) > HAND_SIZE:
        raise InputError(
            ngettext(
                "{player} has {n} card ({cards}), but a hand has 16; leave out the discard",
                "{player} has {n} cards ({cards}), but a hand has 16; leave out the discard",
                len(cards),
                **values,
            )
        )
    raise InputError(
        ngettext(
            "{player} has {n} card ({cards}); give all 16, or just leftovers, gems and bonuses",
            "{player} has {n} cards ({cards}); give all 16, or just leftovers, gems and bonuses",
            len(cards),
            **values,
        )
    )


def _seat_that_left(seat: SheetSeat, notes: Notes, open_card: int, rules: Rules) -> SheetSeat:
    fee = rules.chips.pass_fee if seat.status == "passed" else rules.chips.drop_fee
    penalty, bonus, left = (notes.texts[name].strip("0") for name in ("penalty", "bonus", "left"))
    if notes.melds or bonus or left or (penalty and abs(read_chips(notes.texts["penalty"])) != fee):
        raise InputError(_("a player who passed or dropped has no bonus, leftovers or penalty"))
    gems, named = gems_of(open_card), _gems_named(notes, open_card)
    cards = parse_cards(notes.texts["cards"], (*range(MAX_KEPT_GEMS + 1), HAND_SIZE), open_card)
    if not cards and (chips := noted_gem_chips(notes.texts["gems"], MAX_KEPT_GEMS, rules)):
        return SheetSeat(seat.row, seat.player, seat.status, short=ShortHand(gem_chips=chips))
    if len(cards) == len(named) == 1 and cards == named:
        raise InputError(
            _(
                "{card} is under both cards and gems, and may be one gem or two; use one column",
                card=card_name(cards[0]),
            )
        )
    if Counter(named) - Counter(cards):
        cards += named
    if len(cards) != HAND_SIZE and (len(cards) > MAX_KEPT_GEMS or not set(cards) <= set(gems)):
        raise InputError(
            _(
                "{player} has {cards}, but for a player who passed or dropped give all 16 cards, "
                "nothing, or up to 2 kept gems, which here are {gems}",
                player=seat.player,
                cards=show_cards(cards[: 2 * HAND_SIZE]),
                gems=listed(map(card_name, gems)),
            )
        )
    return SheetSeat(seat.row, seat.player, seat.status, cards)
