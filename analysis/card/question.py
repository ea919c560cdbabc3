"""A question to the card is a position at which the player may pass or drop."""

from typing import Any

from dragulji.analysis.hands.hand import Hand
from dragulji.analysis.model.described import CardText, described_position
from dragulji.analysis.model.move import FOLD_BY_ROUND
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.notation.parser import parse_open_card, read_cards
from dragulji.analysis.records.decisions import last_position
from dragulji.analysis.records.sources import RecordSource, read_with_default
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import differ_in_play


def asked_position(setting: Setting, record: RecordSource | None, **told: Any) -> Position:
    """Read what `Card.ask` was given, and refuse a position that the card is not for."""
    position = _described(setting, **told) if record is None else _recorded(setting, record)
    if position.has_drawn:
        raise _not_16(len(position.hand))
    if position.round not in FOLD_BY_ROUND:
        raise InputError(
            _(
                "the card is for passing in round 1 and dropping in round 3, not for round {round}",
                round=position.round,
            )
        )
    return position


def decision_at(position: Position) -> str:
    return FOLD_BY_ROUND[position.round].action


def rivals_at(position: Position) -> tuple[int, int]:
    """Count the rivals who have stayed, and those still to come. In round 3 all count alike."""
    to_come = position.players - position.seat if position.round == PASS_ROUND else 0
    return position.playing - 1 - to_come, to_come


def _described(
    setting: Setting, cards: CardText | Hand | None = None, open: str | None = None, **flags: Any
) -> Position:
    if isinstance(cards, Hand):
        flags.setdefault("seen", cards.seen)
        open, cards = open or cards.open, cards.cards
    if cards is None or open is None:
        raise InputError(_("give the hand and the open card, or a record"))
    if flags.get("round") == DROP_ROUND:
        flags.setdefault("seat", setting.players)  # the seat does not matter, and any may have left
    if (count := len(read_cards("hand", cards, parse_open_card(open)))) != HAND_SIZE:
        raise _not_16(count)
    return described_position(setting, cards, open, **flags)


def _recorded(setting: Setting, record: RecordSource) -> Position:
    position = last_position(read_with_default(record, setting.rules)[-1])
    if position.players != setting.players:
        raise InputError(
            _(
                "the card is for a table of {players}, and the record is of a table of {recorded}",
                players=setting.players,
                recorded=position.players,
            )
        )
    if keys := differ_in_play(position.rules, setting.rules):
        raise InputError(
            _(
                "the record's rules differ from this card's in {key}; make the card for them",
                key=keys[0],
            )
        )
    return position


def _not_16(count: int) -> InputError:
    return InputError(
        _("the card is for the 16 cards held before drawing, not {count}", count=count)
    )
