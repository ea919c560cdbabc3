"""A record from its JSON, or from the dict that stands for it."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from numbers import Real
from typing import Any, TypeVar

from dragulji.analysis.files.rules_file import read_rules_table
from dragulji.analysis.model.move import UNSEEN, CardTuple, Turn
from dragulji.analysis.notation.parser import parse_card, parse_cards, parse_open_card
from dragulji.analysis.records.limits import (
    FORMAT_VERSION,
    MAX_RESULT,
    check_table_size,
    check_version,
)
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.replayer import RecordError, RecordPart
from dragulji.analysis.text.counts import MAX_DEALS, is_several
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import CARD_BY_NAME, HAND_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

_DEAL_KEYS = ("version", "rules", "deal", "players", "open", "dealt", "void", "chips", "moves")
_MOVE_KEYS = ("seat", "action", "drawn", "discard", "out", "shown")
_ACTIONS = ("pass", "drop", "stock", "pile")
_Read = TypeVar("_Read")


def record_from(deal: Mapping[Any, Any]) -> DealRecord:
    """Its form is checked, but not its play."""
    states_rules = deal.get("rules") is not None
    version = FORMAT_VERSION if states_rules else 1
    if deal.get("version") is not None:
        check_version(version := _whole("version", deal["version"], 1, MAX_DEALS))
    _check_keys(deal, _DEAL_KEYS, required=("open", "dealt", "moves"))
    open_card, hands = parse_open_card(deal["open"]), _list("dealt", deal["dealt"])
    players = len(hands)
    check_table_size(players)
    dealt = tuple(
        _in_part(("dealt", seat), _hand, hand, open_card) for seat, hand in enumerate(hands, 1)
    )
    moves = tuple(
        _in_part(("moves", index), _move, move, players)
        for index, move in enumerate(_list("moves", deal["moves"]))
    )
    return DealRecord(
        open_card,
        dealt,
        moves,
        None if deal.get("deal") is None else _whole("deal", deal["deal"], 0, MAX_DEALS),
        _chips(deal.get("chips"), players),
        _switch("void", deal.get("void")),
        _names(deal.get("players"), players),
        read_rules_table(deal["rules"]) if states_rules else Rules(),
        states_rules,
        version,
    )


def _in_part(
    part: RecordPart, read: Callable[[Any, int], _Read], value: object, given: int
) -> _Read:
    try:
        return read(value, given)
    except InputError as error:
        raise RecordError(error, part) from None


def _hand(hand: Any, open_card: int) -> CardTuple | None:
    return None if hand is None else tuple(parse_cards(hand, (HAND_SIZE,), open_card))


def _move(move: object, players: int) -> Turn:
    if not isinstance(move, Mapping):
        raise InputError(_("a move must be an object with a seat and an action"))
    _check_keys(move, _MOVE_KEYS, required=("seat", "action"))
    action = str(move["action"]).strip().lower()
    if action not in _ACTIONS:
        raise InputError(
            _("the action must be pass, drop, stock or pile, not {action}", action=_brief(action))
        )
    out, is_unseen = _switch("out", move.get("out")), str(move.get("discard")).strip() == UNSEEN
    read = Turn(
        _whole("seat", move["seat"], 1, players),
        action,
        _card(move.get("drawn")),
        _card(move.get("discard")),
        out,
        None if move.get("shown") is None else tuple(parse_cards(move["shown"])),
        is_unseen and not out,
    )
    if read.leaves and ((read.drawn, read.discard) != (None, None) or out or is_unseen):
        raise InputError(_("a player who passes or drops neither draws nor discards"))
    if not read.leaves and read.shown:
        raise InputError(_("only a player who passes or drops shows gems"))
    return read if read.leaves or read.shown is None else replace(read, shown=None)


def _card(name: Any) -> int | None:
    if isinstance(name, str) and name in CARD_BY_NAME and name != "JK":  # JK may be a jack
        return CARD_BY_NAME[name]
    return None if name is None or str(name).strip() == UNSEEN else parse_card(name)


def _chips(chips: object, players: int) -> tuple[int | None, ...] | None:
    if chips is None:
        return None
    return tuple(
        None if each is None else _whole("chips", each, -MAX_RESULT, MAX_RESULT)
        for each in _by_seat("chips", chips, players)
    )


def _names(names: object, players: int) -> tuple[str, ...] | None:
    if names is None or (isinstance(names, int) and names == players):
        return None
    listed = _by_seat("players", names, players)
    if not all(isinstance(name, str) for name in listed):
        raise InputError(_("players must be a list of names"))
    return tuple(" ".join(unicodedata.normalize("NFC", name).split()) for name in listed)


def _by_seat(key: str, value: object, players: int) -> list[Any]:
    if not is_several(value) or len(items := _list(key, value)) != players:
        raise InputError(
            _("{key} must be a list with an item for each seat: {seats}", key=key, seats=players)
        )
    return items


def _list(key: str, value: object) -> list[Any]:
    if not is_several(value) or isinstance(value, Mapping):
        raise InputError(_("{key} must be a list, not {value}", key=key, value=_brief(value)))
    return list(value)


def _whole(key: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, str) and re.fullmatch(r" *[+-]?[0-9]{1,18} *", value):
        value = int(value)
    is_number = type(value) is int or (isinstance(value, Real) and not isinstance(value, bool))
    if not is_number or value % 1 != 0 or not low <= value <= high:
        raise InputError(
            _(
                "{key} must be a whole number from {low:,} to {high:,}, not {value}",
                key=key,
                low=low,
                high=high,
                value=_brief(value),
            )
        )
    return int(value)


def _switch(key: str, value: object) -> bool:
    if is_several(value) or value not in (None, True, False):
        raise InputError(
            _("{key} must be true or false, not {value}", key=key, value=_brief(value))
        )
    return bool(value)


def _check_keys(
    given: Mapping[Any, Any], known: tuple[str, ...], required: tuple[str, ...]
) -> None:
    """Other keys, such as a note, are passed over, unless they look like a slip for one of ours."""
    for key in given:
        if key in known:
            continue
        near = get_close_matches(str(key)[:30].lower(), known, n=1, cutoff=0.75)
        if near and near[0] not in given:
            raise InputError(
                _("unknown key {key}; did you mean {known}?", key=_brief(key), known=repr(near[0]))
            )
    for key in required:
        if given.get(key) is None:
            raise InputError(_("{key} is missing", key=repr(key)))


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:39]}…"
