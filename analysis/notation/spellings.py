"""The words for ranks, suits and jokers, in English and Serbian, as `fold` leaves them."""

import re
import unicodedata
from collections.abc import Iterable

_LATIN = "a b v g d dj e z z i j k l lj m n nj o p r s t c u f h c c dz s"
_TO_LATIN = str.maketrans(
    dict(zip("абвгдђежзијклљмнњопрстћуфхцчџш", _LATIN.split(), strict=True)) | {"đ": "dj"}
)

# In the order of RANK_NAMES and SUIT_NAMES: fixed spellings, then nouns that take endings.
_RANK_WORDS = (
    ("2 two deuce dva dve dvije", "dvojka dvica"),
    ("3 three tri", "trojka trica"),
    ("4 four cetiri", "cetvorka"),
    ("5 five pet", "petica"),
    ("6 six sest", "sestica"),
    ("7 seven sedam", "sedmica"),
    ("8 eight osam", "osmica"),
    ("9 nine devet", "devetka"),
    ("10 t ten deset 🔟", "desetka"),
    ("j jack z", "zandar zandarm pub decko fant"),
    ("q queen d", "dama kraljica baba"),
    ("k king", "kralj"),
    ("a ace", "kec"),
)
_SUIT_WORDS = (
    ("club clubs ♣ ♧", "tref detelina djetelina zir mak"),
    ("spade spades ♠ ♤", "pik list zelje"),
    ("diamond diamonds ♦ ♢ ◆ ◇", "karo kocka bundeva tikva"),
    ("heart hearts ♥ ♡ ❤", "herc srce"),
)


def fold(text: str) -> str:
    """Lower-case Latin without diacritics or invisible marks, for comparing typed words."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_TO_LATIN)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Me", "Cf"))


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, ordered))})"


def _declined(nouns: str, endings: str) -> list[str]:
    forms = (noun.rstrip("aeo") + ending for noun in nouns.split() for ending in endings.split())
    return [form for form in forms if form not in nouns.split()]


_CASES = "a e i u om em ovi evi ova eva"
PLAIN_RANKS = {
    word: rank for rank, words in enumerate(_RANK_WORDS) for word in " ".join(words).split()
}
# These forms may follow a count, as in "dve dame" and "two kings".
DECLINED_RANKS = (
    {word: rank for rank, (_, nouns) in enumerate(_RANK_WORDS) for word in _declined(nouns, _CASES)}
    | {
        word + ending: PLAIN_RANKS[word]
        for word, ending in (
            ("jack", "s"),
            ("queen", "s"),
            ("king", "s"),
            ("ace", "s"),
            ("ten", "s"),
        )
    }
    | dict.fromkeys(("asa", "asu", "asom", "asovi"), PLAIN_RANKS["a"])
)
RANKS = DECLINED_RANKS | PLAIN_RANKS

PLAIN_SUITS = {
    word: suit for suit, words in enumerate(_SUIT_WORDS) for word in " ".join(words).split()
}
SUITS = PLAIN_SUITS | {
    word: suit
    for suit, (_, nouns) in enumerate(_SUIT_WORDS)
    for word in _declined(nouns, _CASES + " ov ev ovu ove")
}
SUIT_LETTERS = {"c": 0, "s": 1, "d": 2, "h": 3}
SUIT_INITIALS = {"t": 0, "p": 1, "k": 2}  # tref, pik, karo

PLAIN_JOKERS = ("jk", "jkr", "joker", "dzoker", "djoker", "*", "🃏", "🃟", "🂿")
DECLINED_JOKERS = ("jokers", *_declined("joker dzoker djoker", "a e i u om"))
JOKER_WORDS = (*PLAIN_JOKERS, *DECLINED_JOKERS, "dz", "dzok")

COUNT_WORDS = {
    word: count
    for count, words in enumerate(
        (
            *("1 one jedan jedna", "2 two dva dve dvije", "3 three tri"),
            *("4 four cetiri", "5 five pet", "6 six sest"),
        ),
        start=1,
    )
    for word in words.split()
}
FILLERS = ("", "of", "and", "i", "u", "od")
