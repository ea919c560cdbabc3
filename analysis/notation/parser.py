"""Cards as people type them, in English or Serbian: the one parser behind every entry point.

Text is read in every way that it can be. One reading is taken only if the others are impossible.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from dragulji.analysis.notation import penalties, refusals
from dragulji.analysis.notation.context import notation_in_force, written_as
from dragulji.analysis.notation.marks import unmarked
from dragulji.analysis.notation.parses import Parses, parses_of
from dragulji.analysis.notation.spellings import fold as fold
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import CARD_BY_NAME, HAND_SIZE, JOKER, card_name, copies_in_play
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
        parses = _parses(unicodedata.normalize("NFKC", text), open_card)
    least_strain = min(parses.values()) // penalties.STRAINED
    possible = [
        cards for cards, penalty in parses.items() if penalty // penalties.STRAINED == least_strain
    ]
    possible = [cards for cards in possible if len(cards) in counts] or possible
    least = min(parses[cards] for cards in possible)
    best, *others = (cards for cards in possible if parses[cards] == least)
    for other in others:
        if sorted(other) != sorted(best):
            raise refusals.two_readings(text, best, other)
    return list(best)


def _parses(text: str, open_card: int | None) -> Parses:
    parses: Parses = {}
    errors = []
    for plain, penalty in unmarked(text, open_card, _one_card):
        try:
            for cards, more in parses_of(plain).items():
                parses[cards] = min(penalty + more, parses.get(cards, penalty + more))
        except InputError as error:
            errors.append(error)
    if not parses:
        raise errors[0]
    return parses


def _one_card(text: str) -> int | None:
    try:
        return next((cards[0] for cards in parses_of(text) if len(cards) == 1), None)
    except InputError:
        return None


def _not_text(value: object) -> InputError:
    return InputError(
        _("cards must be text such as '7D 10S JK', not {kind}", kind=type(value).__name__)
    )


def read_cards(
    argument: str, cards: str | Iterable[str] | None, open_card: int | None = None
) -> tuple[int, ...]:
    """Any number of cards. A refusal names the argument."""
    counts = (HAND_SIZE, HAND_SIZE + 1) if argument == "hand" else ()
    try:
        return () if cards is None else tuple(parse_cards(cards, counts, open_card))
    except InputError as error:
        raise InputError(f"{argument}: {error}") from None


def check_hand(cards: Sequence[int], open_card: int) -> None:
    """Refuse what cannot be a player's cards, before or after drawing."""
    if len(cards) in (HAND_SIZE, HAND_SIZE + 1):
        check_copies(cards, open_card)
    elif 0 < len(cards) <= 2 * HAND_SIZE:
        raise InputError(
            _(
                "a hand has 16 or 17 cards, not {count}: {cards}",
                count=len(cards),
                cards=show_cards(cards),
            )
        )
    else:
        raise InputError(_("a hand has 16 or 17 cards, not {count}", count=len(cards)))


def check_known_cards(cards: Sequence[int], open_card: int) -> None:
    """Refuse a hand and other known cards that one pack cannot hold between them."""
    try:
        check_copies(cards, open_card)
    except InputError as error:
        raise InputError(
            _("in the hand and the other known cards together: {problem}", problem=error)
        ) from None
