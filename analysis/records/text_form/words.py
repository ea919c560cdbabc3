"""The words of the text form. They are part of a stored format, so the catalogue has none."""

import re
from functools import lru_cache

from dragulji.analysis.notation.parser import fold

# For each meaning: the English words, then the Serbian. The first of each is the one written.
_LINE_WORDS = {
    "version": ("version dragulji record", "verzija zapis"),
    "rules": ("rules", "pravila"),
    "deal": ("deal game", "deljenje dijeljenje partija"),
    "players": ("players seats playing", "igrači igrača igraju igramo"),
    "dealer": ("dealer deals dealing", "deli dijeli delitelj djelitelj delilac delio delila delim"),
    "open": ("open", "otvorena otvoreno otvoren otv"),
    "hand": ("hand cards holds dealt has have", "ruka karte drži ima imam"),
    "round": ("round", "krug runda"),
    "reshuffle": ("reshuffle reshuffled", "mešanje miješanje"),
    "chips": ("chips result results score", "žetoni žetona rezultat čipovi"),
    "void": ("void", "poništeno nevažeće"),
}
_TURN_WORDS = {
    "draw": (
        "draws draw drew drawing got gets",
        "vuče vučem vukao vukla izvukao izvukla izvlači izvlačim kupuje kupujem kupio kupila",
    ),
    "take": ("takes take took taking picks pick picked picking", "uzima uzimam uzeo uzela uze"),
    "stock": ("stock deck", "ostatak ostatka špil špila"),
    "pile": ("pile", "hrpa hrpe hrpu gomile gomila"),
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
    "nothing": ("none nothing no without", "ništa bez"),
    "unseen": ("something unknown", "nešto nepoznato"),
    "show": (
        "shows show showed showing keeps keep kept keeping",
        "pokazuje pokazujem pokazao pokazala zadržava zadržavam zadržao zadržala",
    ),
    "same": ("it same", "ga istu isto isti"),
    "and": ("and then", "i pa"),
    "filler": (
        "with the from up goes go went away after is gems gem",
        "sa iz je sam dragulja dragulj",
    ),
}
_LANGUAGES = ("en", "sr")
HEADERS = ("version", "rules", "deal", "players", "dealer", "open")
ME = ("me", "i", "my", "ja", "moja", "moje")
SEAT = ("seat", "player", "mesto", "mjesto", "igrac")
_BEFORE_A_HEADER = ("the", "house", "kucna", "new", "next", "novo", "nova", "sledece", "sledeca")
_LINKS = ("is", "are", "was", "were", "je", "su", "smo")
_ORDINAL = re.compile(r"([0-9]+)(?:\.|st|nd|rd|th)? ?([^\W\d_]+)(?!\w):? *")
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


def line_meaning(text: str) -> tuple[str | None, str]:
    """Return what the line's first words say that it is, if anything, and the rest of it."""
    if ordinal := _ORDINAL.match(text):  # as in "3. krug"
        meaning, rest = LINE_MEANINGS.get(plain(ordinal[2])), text[ordinal.end() :]
        is_heading = not rest or rest[0] in "(,;-–—" or ":" in ordinal[0]
        if meaning == "players" or (meaning in ("deal", "round") and is_heading):
            return meaning, f"{ordinal[1]} {rest}".strip()
    word, rest = first_word(text)
    if word in _BEFORE_A_HEADER and first_word(rest)[0] in LINE_MEANINGS:
        word, rest = first_word(rest)
    if word not in LINE_MEANINGS:
        return None, text
    if LINE_MEANINGS[word] == "open" and first_word(rest)[0] in ("card", "karta"):
        rest = first_word(rest)[1]
    link, after = first_word(rest := rest.removeprefix(". "))
    if link in _LINKS and after and rest[len(link)] in " :":
        rest = after
    return LINE_MEANINGS[word], rest
