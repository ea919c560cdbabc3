"""The deal record is the one form in which a deal is written down, whole or as one seat saw it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from dragulji.analysis.display.blocks import Block, CardGroup, Code
from dragulji.analysis.display.blocks import Cards as Cards
from dragulji.analysis.display.layout_views import names_of, sort_cards
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.rules_file import rules_table
from dragulji.analysis.model.move import CardTuple, Turn
from dragulji.analysis.records.limits import FORMAT_VERSION
from dragulji.analysis.records.text_form.writing import text_of
from dragulji.analysis.text.messages import _, current_language
from dragulji.sim.base.cards import JOKER, card_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import kept_gems


@dataclass(frozen=True, repr=False)
class DealRecord(Result):
    """A deal from its start, up to any point."""

    open_card: int
    dealt: tuple[CardTuple | None, ...]
    turns: tuple[Turn, ...] = ()
    number: int | None = None
    # The result, as far as it is known. A writer who left may give it, and no later moves.
    chips: tuple[int | None, ...] | None = None
    void: bool = False
    names: tuple[str, ...] | None = None
    rules: Rules = field(default_factory=Rules)
    # Of the text that it was read from. If that stated no rules, a caller may still supply them.
    states_rules: bool = field(default=True, compare=False)
    version: int = field(default=FORMAT_VERSION, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The deal as `dragulji replay --json` lists it."""
        ended = {"void": self.void, "chips": list(self.chips)} if self.chips else {}
        return {
            "version": FORMAT_VERSION,
            "rules": rules_table(self.rules),
            **({} if self.number is None else {"deal": self.number}),
            **({} if self.names is None else {"players": list(self.names)}),
            "open": card_name(self.open_card),
            "dealt": [None if hand is None else names_of(hand) for hand in self.dealt],
            **ended,
            "moves": [move.to_dict() for move in self.turns],
        }

    def to_text(self, lang: str = "en") -> str:
        """The text form, in English or Serbian. Texts joined together are an evening."""
        return text_of([self.to_dict()], lang)

    def blocks(self) -> Iterator[Block]:
        hands = [
            CardGroup(
                name_of(self, seat) or _("seat {seat}", seat=seat),
                sort_cards(hand, self.open_card),
            )
            for seat, hand in enumerate(self.dealt, 1)
            if hand
        ]
        faces = [CardGroup(_("open card"), [self.open_card]), *hands]
        yield Cards(faces, self.open_card, stacked=True, illustration=True)
        yield Code(str(self), "text")

    def __str__(self) -> str:
        return self.to_text(current_language()).rstrip()

    def __repr__(self) -> str:
        return f"DealRecord({self.to_dict()})"


def in_record_order(cards: Iterable[int]) -> CardTuple:
    return tuple(sorted(cards, key=lambda card: (card == JOKER, card)))


def rounds_of(record: DealRecord) -> Iterator[tuple[int, Turn]]:
    round_, last_seat = 1, 0
    for move in record.turns:
        round_ += move.seat <= last_seat
        last_seat = move.seat
        yield round_, move


def known_seats(record: DealRecord) -> list[int]:
    """Those whose every card is told: the dealt hand, and each draw."""
    blind = {
        move.seat
        for move in record.turns
        if move.unseen_discard or (move.drawn is None and not move.leaves)
    }
    return [seat for seat, hand in enumerate(record.dealt, 1) if hand and seat not in blind]


def name_of(record: DealRecord, seat: int) -> str | None:
    return record.names[seat - 1] if record.names else None


def last_hand(record: DealRecord, seat: int) -> CardTuple:
    """Of a seat whose cards are known. For a player who left, the hand that was given up."""
    hand = list(record.dealt[seat - 1] or ())
    for move in record.turns:
        if move.seat == seat and move.drawn is not None:
            hand.append(move.drawn)
        if move.seat == seat and move.discard is not None:
            hand.remove(move.discard)
    return in_record_order(hand)


def seen_from(record: DealRecord, seat: int) -> DealRecord:
    """Without the others' hands and blind draws, and with the gems that they showed on leaving."""
    known = known_seats(record)

    def seen(move: Turn) -> Turn:
        if move.seat == seat or move.action == "pile":
            return move
        if move.leaves and move.shown is None and move.seat in known:
            kept = kept_gems(last_hand(record, move.seat), record.open_card)
            return replace(move, shown=tuple(kept))
        return replace(move, drawn=None)

    dealt = tuple(hand if at == seat else None for at, hand in enumerate(record.dealt, 1))
    return replace(record, dealt=dealt, turns=tuple(map(seen, record.turns)))
