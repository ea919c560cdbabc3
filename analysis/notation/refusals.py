"""Why some text is no list of cards, with its possible readings where it has any."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from dragulji.analysis.notation.candidates import CYRILLIC_SUIT_READINGS, Word
from dragulji.analysis.notation.spellings import RANKS, SUIT_INITIALS, SUIT_LETTERS, SUITS
from dragulji.analysis.text.messages import N_, _
from dragulji.sim.base.cards import RANK_NAMES, SUIT_NAMES, card_name
from dragulji.sim.base.errors import InputError

# Serbian packs number the ace 11 and the court cards 12 to 14; English programs start at the jack.
_NUMBERED_RANKS = {"1": "A 10", "11": "J A", "12": "Q J", "13": "K Q", "14": "A K"}
_SUITS = SUITS | SUIT_LETTERS | SUIT_INITIALS


class TwoReadings(InputError):
    """The text is cards, but could be either of two lists."""


def unknown_word(word: Word, words: Sequence[Word]) -> InputError:
    at = words.index(word)
    typed, text = word.typed, word.folded
    if text in _NUMBERED_RANKS and at + 1 < len(words) and words[at + 1].folded in _SUITS:
        typed, text = f"{typed} {words[at + 1].typed}", text + words[at + 1].folded
    elif typed.lower() in CYRILLIC_SUIT_READINGS and at and words[at - 1].folded in RANKS:
        typed, text = f"{words[at - 1].typed} {typed}", words[at - 1].folded + text
    if text[:-1] in RANKS and (suits := CYRILLIC_SUIT_READINGS.get(typed[-1].lower())):
        names = [RANK_NAMES[RANKS[text[:-1]]] + suit for suit in suits]
        message = N_("cannot read the card {word}: write its suit in Latin letters, as {first}")
        if len(names) > 1:
            message = N_(
                "cannot read the card {word}: write its suit in Latin letters, "
                "as {first} or {second}"
            )
        return _refusal(message, typed, first=names[0], second=names[-1])
    if text[:-1] in RANKS and text[-1] == "?":
        message = N_(
            "cannot read the card {word}: its suit symbol may have been lost on saving; "
            "save the file as UTF-8"
        )
        return _refusal(message, typed)
    if (match := re.fullmatch(r"(1[1-4]?)(\D+)", text)) and match[2] in _SUITS:
        first, second = (
            r + SUIT_NAMES[_SUITS[match[2]]] for r in _NUMBERED_RANKS[match[1]].split()
        )
        message = N_("cannot read the card {word}: it could be {first} or {second}")
        return _refusal(message, typed, first=first, second=second)
    message = N_(
        "cannot read the card {word}: write a rank and a suit, as in 10H, QS, 7-karo or "
        "dama pik; JK is a joker"
    )
    return _refusal(message, typed)


def stray_word(word: Word) -> InputError:
    """For a word that is understood, but lacks the rest of its card."""
    if "×" in word.folded:
        message = N_("cannot tell which card the count {word} is for; write it as in 2x 7H")
    elif word.folded in _SUITS and word.folded not in RANKS:
        message = N_("cannot read the card {word}: it has no rank")
    else:
        message = N_("cannot read the card {word}: it has no suit")
    return _refusal(message, word.typed)


def two_readings(text: str, first: Sequence[int], second: Sequence[int]) -> InputError:
    """Names only the stretch in which the readings differ, and a card before it if need be."""
    start = next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    start = min(len(first), len(second)) if start is None else start
    while min(len(first), len(second)) > start + 1 and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    if not Counter(first) - Counter(second) or not Counter(second) - Counter(first):
        start = max(start - 1, 0)
    return TwoReadings(
        _(
            "{text} has two readings, one with {first} and one with {second}; "
            "write the one that you mean in that way",
            text=quoted(text, 80),
            first=_names(first[start:]),
            second=_names(second[start:]),
        )
    )


def too_many_readings() -> InputError:
    return InputError(_("these cards can be read in many ways; give each its suit, as in 10H QS"))


def quoted(text: str, most: int = 30) -> str:
    """A user's text, cut short and with control characters spelt out."""
    return repr(text if len(text) <= most else text[:most] + "…")


def _refusal(message: str, typed: str, **values: str) -> InputError:
    return InputError(_(message, word=quoted(typed), **values))


def _names(cards: Iterable[int]) -> str:
    return " ".join(map(card_name, cards))
