"""One turn, as it is written after the player's name or seat."""

import re
from typing import Any, NamedTuple

from dragulji.analysis.model.move import UNSEEN
from dragulji.analysis.notation.parser import parse_cards
from dragulji.analysis.notation.refusals import TwoReadings
from dragulji.analysis.records.text_form.words import TURN_MEANINGS, WORD, first_word, plain
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import HAND_SIZE, card_name
from dragulji.sim.base.errors import InputError

_MARK = re.compile(rf"{WORD.pattern}|[-=]*>|[→➡]\ufe0f?|(?<![^\s,;:>])\?+(?![^\s,;.>])")
_SIGNED_CARD = re.compile(r"(?<!\S)([-+−–]) ?(?=\w)")
# An article after a verb, as in "draws a 6H", or the Serbian "a" (but) before one.
_NO_ACE = re.compile(r"(?<=[a-z]{3} )a (?=(?:10|[2-9JQKA])[^\s\d])|(?<=, )a (?=[^\W\d]{4,} )")
_LEAVING = {"pass", "drop", "leave"}
_DRAWING = {"draw", "take", "stock", "pile"}


class _Parts(NamedTuple):
    said: set[str]  # the meanings of the words
    before: list[str]  # the cards before a word for discarding
    after: list[str]
    verbs_joined: bool  # as in "draws and throws"


def is_turn(text: str) -> bool:
    """Tell whether the text has the form of a turn, whoever makes it."""
    try:
        said, before, after, _joined = _parts(text, None)
    except InputError as error:
        return isinstance(error, TwoReadings)
    return bool(said or before) and len(before + after) <= 2


def is_hand(text: str) -> bool:
    """Tell whether the text lists far more cards than a turn does."""
    if len(text) < HAND_SIZE or first_word(text)[0] in TURN_MEANINGS:
        return False
    try:
        return len(parse_cards(text, (HAND_SIZE,))) > HAND_SIZE // 2
    except InputError as error:
        return isinstance(error, TwoReadings) and len(text) > 2 * HAND_SIZE


def names_the_source(text: str) -> bool:
    """Tell whether the turn says in words where its card came from."""
    return any(TURN_MEANINGS.get(plain(word)) in _DRAWING for word in WORD.findall(text))


def read_turn(
    text: str, open_card: int, pile_top: str | None, is_first: bool, has_hand: bool
) -> dict[str, Any]:
    """Return the move, less its seat. `is_first` and `has_hand` are about this player."""
    said, before, after, verbs_joined = _parts(text, open_card)
    if said & _LEAVING:
        return _leaving(said, before + after, is_first, has_hand)
    is_empty = not (said - {"show", "same"} or before)
    if is_empty or "nothing" in said or said >= {"stock", "pile"}:
        raise InputError(_("write a turn like this: 2 draws 9H, throws KC"))
    from_pile = "pile" in said or ("take" in said and "stock" not in said)
    # A lone card is the discard, unless the writer saw the draw, or a verb says otherwise.
    is_draw = said & {"draw", "take"} or (before == [pile_top] if from_pile else has_hand)
    if from_pile and re.search(r"[^\W\d]{3}, ", text) and before != [pile_top]:  # "takes, 2C"
        is_draw = False
    if not after and (len(before) == 2 or (len(before) == 1 and not is_draw)):
        after = [before.pop()]
    if "same" in said and "discard" in said and not after:
        after = before[:] or ([UNSEEN] if "draw" in said else [])
    if verbs_joined and has_hand and not from_pile and not before:
        before = after[:]
    if len(before) > 1 or len(after) > 1:
        cards = " ".join(before + after)
        raise InputError(
            _("a turn has one card drawn and one discarded, but this has {cards}", cards=cards)
        )
    if "discard" in said and not after and "out" not in said and not text.endswith(">"):
        raise InputError(
            _("name the card thrown, or write 'it' for the card drawn, or ? if you missed it")
        )
    # A rival's draw can be seen only if it is from the pile.
    from_pile |= (
        not has_hand
        and "stock" not in said
        and before == [pile_top] != [UNSEEN]
        and bool(after or "out" in said)
    )
    return {
        "action": "pile" if from_pile else "stock",
        "drawn": before[0] if before else None,
        "discard": after[0] if after else None,
        "out": "out" in said,
    }


def _leaving(said: set[str], cards: list[str], is_first: bool, has_hand: bool) -> dict[str, Any]:
    if len(said - {"nothing", "show"} - ({"out"} if "drop" in said else set())) > 1:
        raise InputError(_("a player who passes or drops neither draws nor discards"))
    action = "pass" if "pass" in said or ("leave" in said and is_first) else "drop"
    if cards == [UNSEEN] or (has_hand and not cards and "nothing" not in said):
        return {"action": action}
    if UNSEEN in cards or ("show" in said and not cards and "nothing" not in said):
        raise InputError(_("name all the gems that were shown, or write one ? for them"))
    return {"action": action, "shown": cards}


def _parts(text: str, open_card: int | None) -> _Parts:
    text = _NO_ACE.sub("", text)
    if re.search(r"(?<!\S)\+\w", text):  # "+6H -JC", in either order
        text = _SIGNED_CARD.sub(lambda sign: "draws " if sign[1] == "+" else "throws ", text)
    said: list[str] = []
    before: list[str] = []
    after: list[str] = []
    told, start, verbs_joined = before, 0, False

    def read_up_to(end: int) -> None:
        if cards := text[start:end].strip(" ,;:.!&|-–—"):
            if re.match(r"a [0-9]+ (?!of )", cards):
                raise InputError(_("'a' could be an ace, or a word; write A, or leave it out"))
            if said[-1:] == ["show"] and not _LEAVING & set(said):
                raise InputError(
                    _("this could be the card drawn or the discard; write 'draws' or 'throws'")
                )
            counts = (1,) if told is after else (1, 2)
            told.extend(map(card_name, parse_cards(cards, counts, open_card)))

    for mark in _MARK.finditer(text):
        meaning = TURN_MEANINGS.get(plain(mark[0])) if mark[0].isalpha() else "discard"
        if meaning is None:
            continue
        read_up_to(mark.start())
        gap, start = text[start : mark.start()], mark.end()
        if UNSEEN in mark[0] or meaning == "unseen":
            told.append(UNSEEN)
        elif plain(mark[0]) == "je" and said[-1:] == ["discard"]:  # "baca je": throws it
            said.append("same")
        elif meaning != "filler":
            is_joined = said[-2:] == ["draw", "and"] or (said[-1:] == ["draw"] and "&" in gap)
            verbs_joined |= meaning == "discard" and is_joined
            said.append(meaning)
            if meaning not in ("and", "same", "show"):
                told = before if meaning in _DRAWING or meaning in _LEAVING else after
    read_up_to(len(text))
    return _Parts(set(said) - {"and"}, before, after, verbs_joined)
