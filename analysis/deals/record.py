"""The deal record: the one form in which a deal is written down, whole or as one seat saw it.

`sources.read_records` reads and checks records. `moments` lists a record's decisions, and cuts it
before any of them. `checking.course_of` says where the cards lie at its end.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from dragulji.analysis.deals.limits import FORMAT_VERSION
from dragulji.analysis.deals.text_form.words import UNSEEN
from dragulji.analysis.deals.text_form.writing import text_of
from dragulji.analysis.display.blocks import Block, CardGroup, Code
from dragulji.analysis.display.blocks import Cards as CardsBlock
from dragulji.analysis.display.layout_views import names_of, sort_cards
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import rules_table
from dragulji.analysis.text.messages import _, current_language
from dragulji.sim.base.cards import JOKER, card_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import kept_gems

Cards = tuple[int, ...]


@dataclass(frozen=True)
class RecordedMove:
    """One turn. Seats count from 1, and a card that was not seen, or not yet played, is None."""

    seat: int
    action: str  # pass, drop, stock or pile
    drawn: int | None = None
    discard: int | None = None  # on going out it lies face down, so it may be unknown
    out: bool = False
    shown: Cards | None = None  # on leaving; given where the hand is not
    unseen_discard: bool = False  # the turn is over, but the writer missed what was thrown

    @property
    def leaves(self) -> bool:
        return self.action in ("pass", "drop")

    @property
    def is_unfinished(self) -> bool:
        """The player has drawn, and has yet to discard."""
        return not (self.leaves or self.out or self.unseen_discard or self.discard is not None)

    def to_dict(self) -> dict[str, Any]:
        move: dict[str, Any] = {"seat": self.seat, "action": self.action}
        if not self.leaves:
            move["drawn"] = None if self.drawn is None else card_name(self.drawn)
        if self.discard is not None or self.unseen_discard:
            move["discard"] = UNSEEN if self.discard is None else card_name(self.discard)
        if self.shown is not None:
            move["shown"] = names_of(self.shown)
        return move | {"out": True} if self.out else move


@dataclass(frozen=True, repr=False)
class DealRecord(Shown):
    """A deal from its start, up to any point."""

    _open_card: int
    _dealt: tuple[Cards | None, ...]
    _moves: tuple[RecordedMove, ...] = ()
    _number: int | None = None
    # The result, as far as it is known. A writer who left may give it, and no later moves.
    _chips: tuple[int | None, ...] | None = None
    _void: bool = False
    _names: tuple[str, ...] | None = None
    _rules: Rules = field(default_factory=Rules)
    # Of the text that it was read from. If that stated no rules, a caller may still supply them.
    _states_rules: bool = field(default=True, compare=False)
    _version: int = field(default=FORMAT_VERSION, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The deal as `dragulji replay --json` lists it."""
        ended = {"void": self._void, "chips": list(self._chips)} if self._chips else {}
        return {
            "version": FORMAT_VERSION,
            "rules": rules_table(self._rules),
            **({} if self._number is None else {"deal": self._number}),
            **({} if self._names is None else {"players": list(self._names)}),
            "open": card_name(self._open_card),
            "dealt": [None if hand is None else names_of(hand) for hand in self._dealt],
            **ended,
            "moves": [move.to_dict() for move in self._moves],
        }

    def to_text(self, lang: str = "en") -> str:
        """The text form, in English or Serbian. Texts joined together are an evening."""
        return text_of([self.to_dict()], lang)

    def _blocks(self) -> Iterator[Block]:
        hands = [
            CardGroup(
                name_of(self, seat) or _("seat {seat}", seat=seat),
                sort_cards(hand, self._open_card),
            )
            for seat, hand in enumerate(self._dealt, 1)
            if hand
        ]
        faces = [CardGroup(_("open card"), [self._open_card]), *hands]
        yield CardsBlock(faces, self._open_card, stacked=True, illustration=True)
        yield Code(str(self), "text")

    def __str__(self) -> str:
        return self.to_text(current_language()).rstrip()

    def __repr__(self) -> str:
        return f"DealRecord({self.to_dict()})"


def in_record_order(cards: Iterable[int]) -> Cards:
    return tuple(sorted(cards, key=lambda card: (card == JOKER, card)))


def rounds_of(record: DealRecord) -> Iterator[tuple[int, RecordedMove]]:
    round_, last_seat = 1, 0
    for move in record._moves:
        round_ += move.seat <= last_seat
        last_seat = move.seat
        yield round_, move


def known_seats(record: DealRecord) -> list[int]:
    """Those whose every card is told: the dealt hand, and each draw."""
    blind = {
        move.seat
        for move in record._moves
        if move.unseen_discard or (move.drawn is None and not move.leaves)
    }
    return [seat for seat, hand in enumerate(record._dealt, 1) if hand and seat not in blind]


def name_of(record: DealRecord, seat: int) -> str | None:
    return record._names[seat - 1] if record._names else None


def last_hand(record: DealRecord, seat: int) -> Cards:
    """Of a seat whose cards are known. For a player who left, the hand that was given up."""
    hand = list(record._dealt[seat - 1] or ())
    for move in record._moves:
        if move.seat == seat and move.drawn is not None:
            hand.append(move.drawn)
        if move.seat == seat and move.discard is not None:
            hand.remove(move.discard)
    return in_record_order(hand)


def seen_from(record: DealRecord, seat: int) -> DealRecord:
    """Without the others' hands and blind draws, and with the gems that they showed on leaving."""
    known = known_seats(record)

    def seen(move: RecordedMove) -> RecordedMove:
        if move.seat == seat or move.action == "pile":
            return move
        if move.leaves and move.shown is None and move.seat in known:
            kept = kept_gems(last_hand(record, move.seat), record._open_card)
            return replace(move, shown=tuple(kept))
        return replace(move, drawn=None)

    dealt = tuple(hand if at == seat else None for at, hand in enumerate(record._dealt, 1))
    return replace(record, _dealt=dealt, _moves=tuple(map(seen, record._moves)))
