"""The words of the text form. They are part of a stored format, so the catalogue has none."""

import re
from functools import lru_cache

from dragulji.analysis.notation.parser import fold

# For each meaning: the English words, then the Serbian. The first of each is the one written.
_LINE_WORDS = {
    "version": ("version dragulji record", "verzija zapis"),
    "deal": ("deal game", "deljenje dijeljenje partija"),
    "players": ("players seats", "igrači igrača"),
    "dealer": ("dealer", "deli dijeli delitelj djelitelj delilac"),
    "open": ("open", "otvorena"),
    "hand": ("hand cards holds dealt", "ruka karte drži ima imam"),
    "round": ("round", "krug runda"),
    "reshuffle": ("reshuffle reshuffled", "mešanje miješanje"),
    "chips": ("chips result", "žetoni žetona rezultat"),
    "void": ("void", "poništeno nevažeće"),
}
_TURN_WORDS = {
    "draw": (
        "draws draw drew",
        "vuče vučem vukao vukla izvukao izvukla kupuje kupujem kupio kupila",
    ),
    "take": ("takes take took picks picked", "uzima uzimam uzeo uzela uze"),
    "stock": ("stock deck", "ostatak ostatka špil špila"),
    "pile": ("pile", "hrpa hrpe hrpu"),
    "discard": (
        "throws throw threw discards discard discarded",
        "baca bacam bacio bacila odbacuje odbacujem odbacio odbacila",
    ),
    "out": (
        "out wins won",
        "izlazi izlazim izlaz izašao izašla zatvara zatvaram zatvorio zatvorila",
    ),
    "pass": ("passes pass passed", "pas pasira pasiram pasirao pasirala"),
    "drop": ("drops drop dropped", ""),
    # A pass on the first turn, and a drop after it.
    "leave": ("folds fold folded", "odustaje odustajem odustao odustala"),
    "nothing": ("none nothing", "ništa"),
    "filler": (
        "shows showing keeps keeping with the from up and then goes go went",
        "pokazuje zadržava sa iz i pa je sam",
    ),
}
_LANGUAGES = ("en", "sr")
ME = ("me", "i", "my", "ja", "moja", "moje")
SEAT = ("seat", "player", "mesto", "mjesto", "igrac")
WORD = re.compile(r"(?<!\w)[^\W\d_]+(?!\w)")


def _meanings(words: dict[str, tuple[str, str]]) -> dict[str, str]:
    return {
        fold(word): meaning for meaning, each in words.items() for word in " ".join(each).split()
    }


LINE_MEANINGS, TURN_MEANINGS = _meanings(_LINE_WORDS), _meanings(_TURN_WORDS)


def written(meaning: str, language: str) -> str:
    words = (_LINE_WORDS | _TURN_WORDS)[meaning][_LANGUAGES.index(language)]
    return words.split()[0] if words else written("leave", language)


@lru_cache(maxsize=4096)
def plain(word: str) -> str:
    """As words and names are compared."""
    return " ".join(fold(word).split()).strip(".")


def first_word(text: str) -> tuple[str, str]:
    """The plain word that the text starts with, if any, and what follows it."""
    found = re.match(r"[^\W\d_]+", text)
    return (plain(found[0]), text[found.end() :].lstrip(" :=")) if found else ("", text)
