"""Cards as people type them, in English or Serbian: the one parser behind every entry point."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from dragulji.sim.base.cards import (
    JOKER,
    RANK_NAMES,
    SUIT_NAMES,
    card_name,
    copies_in_play,
    make_card,
)
from dragulji.sim.base.errors import InputError

MAX_CARD_TEXT = 4000

# Spellings as `fold` leaves them, in the order of RANK_NAMES and SUIT_NAMES.
_RANK_SPELLINGS = (
    "2 two dva dvojka",
    "3 three tri trojka",
    "4 four cetiri cetvorka",
    "5 five pet petica",
    "6 six sest sestica",
    "7 seven sedam sedmica",
    "8 eight osam osmica",
    "9 nine devet devetka",
    "10 t ten deset desetka 🔟",
    "j jack z zandar pub",
    "q queen d dama kraljica",
    "k king kralj",
    "a ace kec",
)
_SUIT_SPELLINGS = (
    "c club clubs tref detelina ♣ ♧",
    "s spade spades pik list ♠ ♤",
    "d diamond diamonds karo kocka ♦ ♢ ◆ ◇",
    "h heart hearts herc srce ♥ ♡ ❤",
)
_JOKERS = ("jk", "jkr", "joker", "dzoker", "djoker", "*", "🃏", "🃟", "🂿")
_RANKS = {word: rank for rank, words in enumerate(_RANK_SPELLINGS) for word in words.split()}
_SUITS = {word: suit for suit, words in enumerate(_SUIT_SPELLINGS) for word in words.split()}
_SUIT_LETTERS = frozenset("csdh")

# Serbian packs number the ace 11 and the court cards 12 to 14; English programs start at the jack.
_NUMBERED_RANKS = {"1": "A 10", "11": "J A", "12": "Q J", "13": "K Q", "14": "A K"}
_SERBIAN_INITIALS = {"k": "karo", "p": "pik", "t": "tref"}
# Each of these Cyrillic letters looks like, or sounds like, an English suit letter.
_CYRILLIC_SUIT_READINGS = {"с": "CS", "н": "H", "х": "H", "д": "D", "ц": "C"}

_LATIN = "a b v g d dj e z z i j k l lj m n nj o p r s t c u f h c c dz s"
_TO_LATIN = str.maketrans(
    dict(zip("абвгдђежзијклљмнњопрстћуфхцчџш", _LATIN.split(), strict=True)) | {"đ": "dj"}
)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


_RANK, _SUIT = _any_of(_RANKS), _any_of(_SUITS)
_SUIT_WORD = _any_of(_SUITS.keys() - _SUIT_LETTERS)
# "as" is the Serbian ace before a suit word, and the ace of spades anywhere else.
_CARD = re.compile(rf"(?P<rank>as(?={_SUIT_WORD})|{_RANK})(?P<suit>{_SUIT})|{_any_of(_JOKERS)}")
_SEPARATORS = re.compile(r"""[\s,;:./|+_()\[\]{}'"‘’“”„·•\u200b\u2010-\u2015−-]+""")
_CARD_FACE = re.compile("[\U0001f0a1-\U0001f0be\U0001f0c1-\U0001f0ce\U0001f0d1-\U0001f0de]")


def fold(text: str) -> str:
    """Lower-case Latin without diacritics or invisible marks, for comparing typed words."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_TO_LATIN)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Me", "Cf"))


def parse_cards(cards: str | Iterable[str]) -> list[int]:
    """The cards named, in the order given."""
    if isinstance(cards, str):
        return _parse_text(cards)
    if isinstance(cards, bytes) or not isinstance(cards, Iterable):
        raise _not_text(cards)
    parsed: list[int] = []
    for count, item in enumerate(cards):
        if not isinstance(item, str):
            raise _not_text(item)
        if count >= MAX_CARD_TEXT:
            raise InputError(f"a list of cards may have {MAX_CARD_TEXT:,} items at most")
        parsed += _parse_text(item)
    return parsed


def parse_card(text: str) -> int:
    cards = parse_cards(text)
    if len(cards) != 1:
        found = f"{len(cards)}: {show_cards(cards)}" if cards else "none"
        raise InputError(f"expected one card, such as 7D, but found {found}")
    return cards[0]


def parse_open_card(text: str) -> int:
    try:
        card = parse_card(text)
    except InputError as error:
        raise InputError(f"open card: {error}") from None
    if card == JOKER:
        raise InputError("the open card cannot be a joker")
    return card


def check_copies(cards: Iterable[int], open_card: int) -> None:
    """Refuse more copies of a card than the pack holds beside the open card."""
    for card, count in Counter(cards).items():
        if count > (most := copies_in_play(card, open_card)):
            beside = " besides the open card" if card == open_card else ""
            raise InputError(
                f"{count} copies of {card_name(card)}, but the pack has only {most}{beside}"
            )


def show_cards(cards: Iterable[int]) -> str:
    return " ".join(card_name(card) for card in cards)


def _parse_text(text: str) -> list[int]:
    if len(text) > MAX_CARD_TEXT:
        raise InputError(
            f"a list of cards may be {MAX_CARD_TEXT:,} characters at most, not {len(text):,}"
        )
    spelt_out = _CARD_FACE.sub(_spell_face, unicodedata.normalize("NFKC", text))
    words = [word for word in _SEPARATORS.split(spelt_out) if fold(word) not in ("", "of")]
    cards: list[int] = []
    at = 0
    while at < len(words):
        apart = at + 1 < len(words) and _is_rank_then_suit(words[at], words[at + 1])
        step = 2 if apart else 1
        cards += _parse_word(" ".join(words[at : at + step]))
        at += step
    return cards


def _spell_face(face: re.Match[str]) -> str:
    return f" {unicodedata.name(face[0], '?').removeprefix('PLAYING CARD ')} "


def _is_rank_then_suit(first: str, second: str) -> bool:
    rank, suit = fold(first), fold(second)
    if rank == "as":
        return suit in _SUITS and suit not in _SUIT_LETTERS
    return (rank in _RANKS or rank in _NUMBERED_RANKS) and suit in _SUITS


@lru_cache(maxsize=1024)
def _parse_word(typed: str) -> tuple[int, ...]:
    """One card, or several run together as in 4♥5♥6♥."""
    word = fold(typed).replace(" ", "")
    cards = []
    at = 0
    while at < len(word):
        match = _CARD.match(word, at)
        if not match:
            raise _unreadable(typed, word)
        if match["suit"] in _SUIT_LETTERS and _has_cyrillic_suit_letter(typed):
            raise _unreadable(typed, word)
        if match["rank"]:
            rank = _RANKS["a" if match["rank"] == "as" else match["rank"]]
            cards.append(make_card(rank, _SUITS[match["suit"]]))
        else:
            cards.append(JOKER)
        at = match.end()
    return tuple(cards)


def _has_cyrillic_suit_letter(typed: str) -> bool:
    return re.search(f"[{''.join(_CYRILLIC_SUIT_READINGS)}](?=[0-9]|$)", typed.lower()) is not None


def _unreadable(typed: str, word: str) -> InputError:
    shown = typed if len(typed) <= 30 else typed[:30] + "…"
    return InputError(f"cannot read the card {shown!r}: {_diagnose(typed, word)}")


def _diagnose(typed: str, word: str) -> str:
    """Why a word is no card, with its possible readings where it has any."""
    head, last = word[:-1], word[-1]
    if word in _RANKS:
        return "it has no suit"
    if word in _SUITS:
        return "it has no rank; the rank comes first, as in 7D or 7-karo"
    if head in _RANKS:
        rank = RANK_NAMES[_RANKS[head]]
        if suits := _CYRILLIC_SUIT_READINGS.get(typed[-1].lower()):
            readings = " or ".join(rank + suit for suit in suits)
            return f"one-letter suits are English, in Latin letters; write {readings}"
        if serbian := _SERBIAN_INITIALS.get(last):
            name = rank + SUIT_NAMES[_SUITS[serbian]]
            return f"one-letter suits are English; for {serbian} write {name} or {rank}{serbian}"
        if last == "?":
            return "its suit symbol may have been lost on saving; save the file as UTF-8"
    if match := re.fullmatch(rf"(1[1-4]?)({_SUIT})", word):
        suit = SUIT_NAMES[_SUITS[match[2]]]
        readings = " or ".join(rank + suit for rank in _NUMBERED_RANKS[match[1]].split())
        return f"it could be {readings}"
    if match := re.fullmatch(rf"({_SUIT})({_RANK})", word):
        name = card_name(make_card(_RANKS[match[2]], _SUITS[match[1]]))
        return f"the rank comes first, as in {name}"
    return "write the rank, then the suit, as in 10H, QS, 7-karo or dama pik; JK is a joker"


def _not_text(value: object) -> InputError:
    return InputError(f"cards must be text such as '7D 10S JK', not {type(value).__name__}")
