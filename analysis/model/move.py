"""A move is one step of play, and a turn is the moves that a player makes in a row."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dragulji.analysis.display.layout_views import names_of
from dragulji.analysis.notation.parser import parse_card
from dragulji.sim.base.actions import ACTIONS, DROP_ROUND, PASS, PASS_ROUND
from dragulji.sim.base.cards import NO_CARD, card_name
from dragulji.sim.base.errors import InputError, unknown_name

UNSEEN = "?"  # a card that was not seen, in both forms of a record
_THROWS = ("discard", "out")


class Move(NamedTuple):
    """`keep` stands for any draw. A `discard` stays in, even from a winning hand."""

    action: str  # keep, pass, drop, stock, pile, discard or out
    card: int = NO_CARD

    @classmethod
    def parse(cls, text: object) -> "Move":
        """Read a move as `str` writes it, with its card in any notation."""
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"an action is text such as 'stock' or 'discard 7H', not {text!r}")
        word, *rest = text.split(maxsplit=1)
        if (action := word.lower()) not in ACTIONS[1:]:
            raise unknown_name("action", word[:30], ACTIONS[PASS:])
        if (action in _THROWS) != bool(rest):
            form = f"{action} 7H" if action in _THROWS else action
            raise InputError(f"write the action like {form!r}, not {text[:40]!r}")
        return cls(action, parse_card(rest[0]) if rest else NO_CARD)

    @classmethod
    def decoded(cls, action: int, card: int) -> "Move":
        """Return the move that a kernel gives by these numbers."""
        return cls(ACTIONS[action], card)

    @property
    def code(self) -> int:
        """The number by which kernels know the action."""
        return ACTIONS.index(self.action)

    @property
    def leaves(self) -> bool:
        return self.action in ("pass", "drop")

    @property
    def throws(self) -> bool:
        return self.action in _THROWS

    def __str__(self) -> str:
        return f"{self.action} {card_name(self.card)}" if self.throws else self.action


KEEPING, FROM_STOCK, FROM_PILE = Move("keep"), Move("stock"), Move("pile")
FOLD_BY_ROUND = {PASS_ROUND: Move("pass"), DROP_ROUND: Move("drop")}

CardTuple = tuple[int, ...]


@dataclass(frozen=True)
class Turn:
    """One turn. Seats count from 1, and a card that was not seen, or not yet played, is None."""

    seat: int
    action: str  # pass, drop, stock or pile
    drawn: int | None = None
    discard: int | None = None  # on going out it lies face down, so it may be unknown
    out: bool = False
    shown: CardTuple | None = None  # on leaving; given where the hand is not
    unseen_discard: bool = False  # the turn is over, but the writer missed what was thrown

    @property
    def leaves(self) -> bool:
        return self.action in ("pass", "drop")

    @property
    def is_unfinished(self) -> bool:
        """The player has drawn, and has yet to discard."""
        return not (self.leaves or self.out or self.unseen_discard or self.discard is not None)

    def renamed(self, names: Mapping[int, int]) -> "Turn":
        """Return the turn with each card replaced by its name in `names`."""
        drawn, discard = (
            None if card is None else names[card] for card in (self.drawn, self.discard)
        )
        shown = self.shown and tuple(sorted(names[card] for card in self.shown))
        return Turn(self.seat, self.action, drawn, discard, self.out, shown, self.unseen_discard)

    def to_dict(self) -> dict[str, Any]:
        move: dict[str, Any] = {"seat": self.seat, "action": self.action}
        if not self.leaves:
            move["drawn"] = None if self.drawn is None else card_name(self.drawn)
        if self.discard is not None or self.unseen_discard:
            move["discard"] = UNSEEN if self.discard is None else card_name(self.discard)
        if self.shown is not None:
            move["shown"] = names_of(self.shown)
        return move | {"out": True} if self.out else move
