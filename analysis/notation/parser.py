"""Cards as people type them, in English or Serbian: the one parser behind every entry point.

Text is read in every way that it can be. One reading is taken only if the others are impossible.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

from dragulji.analysis.notation import doubts, refusals
from dragulji.analysis.notation.context import notation_in_force, written_as
from dragulji.analysis.notation.marks import unmarked
from dragulji.analysis.notation.readings import Readings, readings_of
from dragulji.analysis.notation.spellings import fold as fold
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import CARD_BY_NAME, JOKER, card_name, copies_in_play
from dragulji.sim.base.errors import InputError

MAX_CARD_TEXT = 4000


def parse_cards(
    cards: str | Iterable[str], counts: Collection[int] = (), open_card: int | None = None
) -> list[int]:
    """The cards named, in the order given.

    `counts`, the numbers of cards that would do, and the open card only rule readings out.
    The caller still checks how many cards came back.
    """
    if isinstance(cards, str):
        return _parse_text(cards, counts, open_card)
    if not is_several(cards):
        raise _not_text(cards)
    items = list(islice(cards, MAX_CARD_TEXT + 1))
    if len(items) > MAX_CARD_TEXT:
        raise InputError(_("a list of cards may have {most:,} items at most", most=MAX_CARD_TEXT))
    for item in items:
        if not isinstance(item, str):
            raise _not_text(item)
    with written_as(items):
        return [card for item in items for card in _parse_text(item, (), open_card)]


def parse_card(text: str) -> int:
    cards = parse_cards(text, counts=(1,))
    if not cards:
        raise InputError(_("expected one card, such as 7D, but found none"))
    if len(cards) > 1:
        raise InputError(
            _(
                "expected one card, such as 7D, but found {count}: {cards}",
                count=len(cards),
                cards=show_cards(cards),
            )
        )
    return cards[0]


def parse_open_card(text: str) -> int:
    try:
        card = parse_card(text)
    except InputError as error:
        raise InputError(_("open card: {problem}", problem=error)) from None
    if card == JOKER:
        raise InputError(_("the open card cannot be a joker"))
    return card


def check_copies(cards: Iterable[int], open_card: int) -> None:
    """Refuse more copies of a card than the pack holds beside the open card."""
    for card, count in Counter(cards).items():
        if count <= (most := copies_in_play(card, open_card)):
            continue
        if card == open_card:
            message = ngettext(
                "{n} copy of {card}, but the pack has only {most} besides the open card",
                "{n} copies of {card}, but the pack has only {most} besides the open card",
                count,
                card=card_name(card),
                most=most,
            )
        else:
            message = ngettext(
                "{n} copy of {card}, but the pack has only {most}",
                "{n} copies of {card}, but the pack has only {most}",
                count,
                card=card_name(card),
                most=most,
            )
        raise InputError(message)


def show_cards(cards: Iterable[int]) -> str:
    return " ".join(card_name(card) for card in cards)


def _parse_text(text: str, counts: Collection[int], open_card: int | None) -> list[int]:
    if len(text) > MAX_CARD_TEXT:
        raise InputError(
            _(
                "a list of cards may be {most:,} characters at most, not {length:,}",
                most=MAX_CARD_TEXT,
                length=len(text),
            )
        )
    may_hold_a_jack = "JK" in text and notation_in_force().initials
    if all(name in CARD_BY_NAME for name in text.split()) and not may_hold_a_jack:
        return [CARD_BY_NAME[name] for name in text.split()]
    with written_as(text):
        readings = _readings(unicodedata.normalize("NFKC", text), open_card)
    least_strain = min(readings.values()) // doubts.STRAINED
    possible = [
        cards for cards, doubt in readings.items() if doubt // doubts.STRAINED == least_strain
    ]
    possible = [cards for cards in possible if len(cards) in counts] or possible
    least = min(readings[cards] for cards in possible)
    best, *others = (cards for cards in possible if readings[cards] == least)
    for other in others:
        if sorted(other) != sorted(best):
            raise refusals.two_readings(text, best, other)
    return list(best)


def _readings(text: str, open_card: int | None) -> Readings:
    readings: Readings = {}
    errors = []
    for plain, doubt in unmarked(text, open_card, _one_card):
        try:
            for cards, more in readings_of(plain).items():
                readings[cards] = min(doubt + more, readings.get(cards, doubt + more))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _one_card(text: str) -> int | None:
    try:
        return next((cards[0] for cards in readings_of(text) if len(cards) == 1), None)
    except InputError:
        return None


def _not_text(value: object) -> InputError:
    return InputError(
        _("cards must be text such as '7D 10S JK', not {kind}", kind=type(value).__name__)
    )
