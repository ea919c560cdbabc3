"""The moves that a position allows."""

from typing import NamedTuple

from dragulji.analysis.advice.position import Position
from dragulji.analysis.notation.parser import parse_card
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import NO_CARD, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import distance

_FOLDS = {PASS_ROUND: "pass", DROP_ROUND: "drop"}
_THROWS = ("discard", "out")
_LONGEST_ACTION = 40


class Option(NamedTuple):
    """`keep` is any draw. `out`, and a `discard` that leaves a winning hand, both go out."""

    action: str  # keep, pass, drop, stock, pile, discard or out
    card: int = NO_CARD

    @property
    def leaves(self) -> bool:
        return self.action in _FOLDS.values()

    @property
    def throws(self) -> bool:
        return self.action in _THROWS

    def __str__(self) -> str:
        return f"{self.action} {card_name(self.card)}" if self.throws else self.action


def kept_after(cards: tuple[int, ...], discard: int) -> tuple[int, ...]:
    at = cards.index(discard)
    return cards[:at] + cards[at + 1 :]


def wins_without(card: int, position: Position, rules: Rules) -> bool:
    return distance(kept_after(position.hand, card), position.open_card, rules) == 0


def options_of(position: Position, rules: Rules, as_at_table: bool = False) -> tuple[Option, ...]:
    """Every legal move. `as_at_table` names them as `Table` does: no `keep`, and `out` to win."""
    if position.has_drawn:
        return tuple(_throws(position, rules, as_at_table))
    blind = "stock" if as_at_table else "keep"
    actions = [blind] if position.pile == NO_CARD else ["stock", "pile"]
    actions += [_FOLDS[position.round]] if position.round in _FOLDS else []
    if len(actions) == 1:
        raise InputError(
            _(
                "nobody may pass or drop in round {round}: give the top of the pile to "
                "weigh the draw, or 17 cards to weigh the discard",
                round=position.round,
            )
        )
    return tuple(map(Option, actions))


def _throws(position: Position, rules: Rules, as_at_table: bool) -> list[Option]:
    options = []
    for card in dict.fromkeys(position.hand):
        barred = position.from_pile and card == position.hand[-1]
        wins = wins_without(card, position, rules)
        if wins or not barred:
            options.append(Option("out" if wins and (barred or as_at_table) else "discard", card))
    return options


def read_option(
    text: object, position: Position, rules: Rules, options: tuple[Option, ...]
) -> Option:
    """The option meant by "pile", "discard 7H" or a bare "7H"."""
    if not isinstance(text, str) or not text.strip() or len(text) > _LONGEST_ACTION:
        raise InputError(_("played is one move, such as 'stock' or 'discard 7H'"))
    word, *rest = text.split(maxsplit=1)
    word, draws = word.lower(), ("keep", "stock", "pile", *_FOLDS.values())
    if position.has_drawn and word not in draws:
        option = _read_throw(" ".join(rest) if word in _THROWS else text, position, options)
        if word == "out" and not wins_without(option.card, position, rules):
            name = card_name(option.card)
            raise InputError(_("without {card}, the hand cannot go out", card=name))
        return option
    # With no pile to take, or none given, to keep is to draw blind.
    blind = ("keep", "stock")
    same = blind if position.pile == NO_CARD and word in blind else (word,)
    for option in options:
        if option.action in same and not rest:
            return option
    if position.has_drawn:
        raise InputError(_("you have drawn, so played is a discard, such as 'discard 7H'"))
    raise InputError(
        _(
            "played is {move!r}, but the moves here are: {moves}",
            move=text,
            moves=", ".join(map(str, options)),
        )
    )


def _read_throw(text: str, position: Position, options: tuple[Option, ...]) -> Option:
    try:
        card = parse_card(text)
    except InputError as error:
        raise InputError(f"played: {error}") from None
    name = card_name(card)
    if card not in position.hand:
        raise InputError(_("played discards {card}, which is not in the hand", card=name))
    for option in options:
        if option.card == card:
            return option
    raise InputError(
        _("{card} was just taken from the pile, so it can go only to go out", card=name)
    )
