"""One turn, as it is written after the player's name or seat."""

import re
from typing import Any

from dragulji.analysis.deals.text_form.words import TURN_MEANINGS, WORD, plain
from dragulji.analysis.notation.parser import parse_cards
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import card_name
from dragulji.sim.base.errors import InputError

_MARK = re.compile(rf"{WORD.pattern}|-*>|→|(?<![^\s,;:>])\?(?![^\s,;.>])")
_LEAVING = {"pass", "drop", "leave"}
_DRAWING = {"draw", "take", "stock", "pile"}
_Told = list[str | None]  # None for a card that was not seen


def read_turn(
    text: str, open_card: int, pile_top: str | None, is_first: bool, has_hand: bool
) -> dict[str, Any]:
    """The move, less its seat. `is_first` and `has_hand` are about this player."""
    said, before, after = _parts(text, open_card)
    if said & _LEAVING:
        if len(said - {"nothing"}) > 1:
            raise InputError(_("a player who passes or drops neither draws nor discards"))
        action = "pass" if "pass" in said or ("leave" in said and is_first) else "drop"
        if before == [None] or (has_hand and not before and "nothing" not in said):
            return {"action": action}
        if None in before:
            raise InputError(_("name all the gems that were shown, or write one ? for them"))
        return {"action": action, "shown": before}
    if not (said or before) or "nothing" in said or said >= {"stock", "pile"}:
        raise InputError(_("write a turn like this: 2 draws 9H, throws KC"))
    from_pile = "pile" in said or ("take" in said and "stock" not in said)
    # A lone card is the discard, unless the writer saw the draw, or a verb says otherwise.
    is_draw = said & {"draw", "take"} or (before == [pile_top] if from_pile else has_hand)
    if not after and (len(before) == 2 or (len(before) == 1 and not is_draw)):
        after = [before.pop()]
    if len(before) > 1 or len(after) > 1:
        raise InputError(
            _(
                "a turn has one card drawn and one discarded, but this has {cards}",
                cards=" ".join(card or "?" for card in before + after),
            )
        )
    return {
        "action": "pile" if from_pile else "stock",
        "drawn": before[0] if before else None,
        "discard": after[0] if after else None,
        "out": "out" in said,
    }


def _parts(text: str, open_card: int) -> tuple[set[str], _Told, _Told]:
    """The meanings of its words, and the cards that come before and after a word for discarding."""
    said: set[str] = set()
    before: _Told = []
    after: _Told = []
    told, start = before, 0

    def read_up_to(end: int) -> None:
        if cards := text[start:end].strip(" ,;:.!-–—"):
            counts = (1,) if told is after else (1, 2)
            told.extend(map(card_name, parse_cards(cards, counts, open_card)))

    for mark in _MARK.finditer(text):
        meaning = "discard" if mark[0][-1] in ">→" else TURN_MEANINGS.get(plain(mark[0]))
        if meaning is None and mark[0] != "?":
            continue
        read_up_to(mark.start())
        start = mark.end()
        if meaning is None:
            told.append(None)
        elif meaning != "filler":
            said.add(meaning)
            told = before if meaning in _DRAWING or meaning in _LEAVING else after
    read_up_to(len(text))
    return said, before, after
