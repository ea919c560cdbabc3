"""A position is all that the player to move knows, with the setting of the table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from typing import Any

from dragulji.analysis.model.move import (
    FOLD_BY_ROUND,
    FROM_PILE,
    FROM_STOCK,
    KEEPING,
    CardTuple,
    Move,
    Turn,
)
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.notation.parser import parse_card, show_cards
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import ACTIONS, DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import (
    ALL_CARDS,
    CARD_BY_NAME,
    HAND_SIZE,
    JOKER,
    LANE,
    NO_CARD,
    SUITED_CARDS,
    card_name,
    copies_in_play,
    gems_of,
    make_card,
)
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import distance

_LONGEST_MOVE = 40
_CANONICAL_SUIT = 2  # the open card is a diamond


@dataclass(frozen=True)
class Position:
    """Seats count from 1. A position from a record has its `history`, and one from flags none."""

    setting: Setting
    hand: CardTuple  # a seventeenth card is the one just drawn
    open_card: int
    seat: int = 1
    round: int = PASS_ROUND
    passed: int = 0
    dropped: int | None = None  # None if it is not known
    seen: CardTuple = ()  # under the top of the pile
    pile: int = NO_CARD  # its top, if that is known
    taken: Mapping[int, CardTuple] = field(default_factory=dict)  # pick-ups that rivals still hold
    shown: Mapping[int, CardTuple] = field(default_factory=dict)  # the gems of those who left
    from_pile: bool = False  # the seventeenth card was taken from it
    history: tuple[Turn, ...] | None = None  # as this seat saw it
    names: tuple[str, ...] | None = None

    @property
    def players(self) -> int:
        return self.setting.players

    @property
    def rules(self) -> Rules:
        return self.setting.rules

    @property
    def playing(self) -> int:
        """The number of players who are not known to have left."""
        return self.players - self.passed - (self.dropped or 0)

    @property
    def has_drawn(self) -> bool:
        return len(self.hand) > HAND_SIZE

    @property
    def may_leave(self) -> bool:
        return not self.has_drawn and self.round in FOLD_BY_ROUND

    @property
    def is_first_move(self) -> bool:
        return self.round == PASS_ROUND and self.passed == self.seat - 1

    @property
    def most_dropped(self) -> int:
        """The number of players who have had the chance to drop."""
        if self.round == DROP_ROUND:
            return self.seat - 1
        return 0 if self.round < DROP_ROUND else self.players - 1

    @property
    def known(self) -> CardTuple:
        """Every card outside the hand whose place is known."""
        top = (self.pile,) * (self.pile != NO_CARD)
        return (*self.seen, *top, *chain(*self.taken.values(), *self.shown.values()))

    @cached_property
    def unseen(self) -> Counter[int]:
        """The copies of each card that may be in the stock or hidden in other hands."""
        return pack_of(self.open_card) - Counter((*self.hand, *self.known))

    @cached_property
    def legal_moves(self) -> tuple[Move, ...]:
        """Every move, as `Table` names them; but flags that give no pile leave the draw open."""
        if self.has_drawn:
            cards = list(dict.fromkeys(self.hand))
            barred = self.hand[-1] if self.from_pile else NO_CARD
            can_win = distance(self.hand, self.open_card, self.rules) == 0
            outs = [Move("out", card) for card in cards if can_win and self._wins_without(card)]
            return (*outs, *(Move("discard", card) for card in cards if card != barred))
        blind = KEEPING if self.history is None else FROM_STOCK
        draws = (blind,) if self.pile == NO_CARD else (FROM_STOCK, FROM_PILE)
        return (*draws, FOLD_BY_ROUND[self.round]) if self.round in FOLD_BY_ROUND else draws

    def read_move(self, text: object) -> Move:
        """Return the legal move that the text means. A bare card goes out if it can."""
        if not isinstance(text, str) or not text.strip() or len(text) > _LONGEST_MOVE:
            raise InputError(_("played is one move, such as 'stock' or 'discard 7H'"))
        try:
            is_bare = text.split()[0].lower() not in ACTIONS[1:] and (
                self.has_drawn or text.strip().upper() in CARD_BY_NAME
            )
            move = Move("out", parse_card(text)) if is_bare else Move.parse(text)
            if is_bare and move not in self.legal_moves:
                move = move._replace(action="discard")
            if self.pile == NO_CARD and not self.has_drawn and move in (KEEPING, FROM_STOCK):
                move = self.legal_moves[0]
            if move not in self.legal_moves:
                raise InputError(self.why_illegal(move))
        except InputError as error:
            raise InputError(f"played: {error}") from None
        return move

    def why_illegal(self, move: Move) -> str:
        """Say why the move is not among the legal ones."""
        seat, card = self.seat, card_name(move.card) if move.throws else ""
        if self.has_drawn and not move.throws:
            return _("seat {seat} has drawn, and must discard", seat=seat)
        if move.throws and not self.has_drawn:
            return _("seat {seat} must draw before discarding", seat=seat)
        if move.throws and move.card not in self.hand:
            return _("seat {seat} does not hold {card}", seat=seat, card=card)
        return {
            "keep": _("say whether the draw is from the stock or the pile"),
            "pass": _("a player may pass only on the first turn"),
            "drop": _("a player may drop only on the third turn"),
            "pile": _("the pile is empty") if self.is_first_move else _("give the top of the pile"),
            "out": _("without {card}, seat {seat} has no winning hand", seat=seat, card=card),
            "discard": _(
                "{card} was just taken from the pile, so it can go only to go out", card=card
            ),
        }[move.action]

    def canonical(self) -> tuple["Position", Mapping[int, int]]:
        """Return the one form shared by positions that differ only in the names of the suits.

        The mapping gives each card of this position its name there. A diamond is open in that
        form, and the two gem suits stand in the order that sorts first.
        """
        renamings = _renamings(self.open_card // LANE)
        hands = [sorted(names[card] for card in self.hand) for names in renamings]
        first = (names for names, hand in zip(renamings, hands, strict=True) if hand == min(hands))
        forms = ((self._renamed(names), names) for names in first)
        return min(forms, key=lambda form: repr(form[0].cards_in_order()))

    def cards_in_order(self) -> tuple[Any, ...]:
        """Return every card that the position names, in a form that can be compared or hashed."""
        turns = [(turn.drawn, turn.discard, turn.shown) for turn in self.history or ()]
        places = self.pile, self.seen, *self.taken.items(), *self.shown.items()
        return self.open_card, self.hand, *places, *turns

    def describe(self) -> list[str]:
        """What was understood, a line each."""
        counts = {key: getattr(self, key) for key in ("seat", "players", "round", "passed")}
        table = (
            _("Seat {seat} of {players}, round {round}, {passed} passed.", **counts)
            if self.dropped is None
            else _(
                "Seat {seat} of {players}, round {round}, {passed} passed, {dropped} dropped.",
                dropped=self.dropped,
                **counts,
            )
        )
        lines = [
            _("Hand: {cards}", cards=show_cards(self.hand)),
            " ".join([_("Open card: {card}.", card=card_name(self.open_card)), table]),
        ]
        if self.pile != NO_CARD:
            lines.append(_("Top of the pile: {card}", card=card_name(self.pile)))
        if self.seen:
            lines.append(_("Seen: {cards}", cards=show_cards(self.seen)))
        lines += [
            _("Seat {seat} took {cards}", seat=seat, cards=show_cards(cards))
            for seat, cards in self.taken.items()
        ]
        lines += [
            _("Seat {seat} shows {cards}", seat=seat, cards=show_cards(cards))
            if cards
            else _("Seat {seat} shows no gem", seat=seat)
            for seat, cards in self.shown.items()
        ]
        return lines

    def _wins_without(self, card: int) -> bool:
        return distance(kept_after(self.hand, card), self.open_card, self.rules) == 0

    def _renamed(self, names: Mapping[int, int]) -> "Position":
        def renamed(cards: CardTuple) -> CardTuple:
            return tuple(sorted(names[card] for card in cards))

        return replace(
            self,
            hand=renamed(self.hand[:HAND_SIZE]) + renamed(self.hand[HAND_SIZE:]),
            open_card=names[self.open_card],
            seen=renamed(self.seen),
            pile=names[self.pile],
            taken={seat: renamed(cards) for seat, cards in sorted(self.taken.items())},
            shown={seat: renamed(cards) for seat, cards in sorted(self.shown.items())},
            history=self.history and tuple(turn.renamed(names) for turn in self.history),
        )


def pack_of(open_card: int) -> Counter[int]:
    """Return the copies of each card that are in play once this one is open."""
    return Counter({card: copies_in_play(card, open_card) for card in ALL_CARDS})


def kept_after(cards: CardTuple, discard: int) -> CardTuple:
    at = cards.index(discard)
    return cards[:at] + cards[at + 1 :]


def is_wild(card: int, open_card: int) -> bool:
    return card == JOKER or card in gems_of(open_card)


@cache
def _renamings(open_suit: int) -> list[dict[int, int]]:
    """Return both renamings of the cards that make the open suit the canonical one."""
    found = []
    for swaps_gems in (0, 1):
        suits = [suit ^ open_suit ^ _CANONICAL_SUIT for suit in range(4)]
        suits = [suit ^ swaps_gems if suit < _CANONICAL_SUIT else suit for suit in suits]
        names = {card: make_card(card % LANE, suits[card // LANE]) for card in SUITED_CARDS}
        found.append(names | {JOKER: JOKER, NO_CARD: NO_CARD})
    return found
