"""Which spellings on a score sheet are one player."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from dragulji.analysis.notation.parser import fold
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed

_MOST_NAMES_COMPARED = 200
_KEEPING_DIACRITICS = str.maketrans("ђжћчш", "đžćčš")


class PlayerNames:
    """One player may be Đorđe, djordje and Ђорђе in one evening. The first spelling is kept.

    But if Miša and Misa sit in one deal, their diacritics tell them apart all evening.
    """

    def __init__(self, deals: Iterable[Sequence[str]]) -> None:
        self._spellings: dict[tuple[str, str], list[str]] = {}
        self._shared: set[str] = set()
        for names in deals:
            loose = Counter(dict(zip(map(_exact, names), map(_loose, names), strict=True)).values())
            self._shared.update(name for name, people in loose.items() if people > 1)

    def player(self, typed: str) -> str:
        key = _loose(typed), _exact(typed) if _loose(typed) in self._shared else ""
        spellings = self._spellings.setdefault(key, [])
        if typed not in spellings:
            spellings.append(typed)
        return spellings[0]

    def notices(self) -> list[str]:
        return [
            _("{names} are read as one player.", names=listed(map(repr, spellings)))
            for spellings in self._spellings.values()
            if len(spellings) > 1
        ]


def likely_misspellings(tables: Sequence[Iterable[str]]) -> Iterator[tuple[str, str, int]]:
    """Yield each usual name, a rarer one that may be a slip for it, and where that first stands."""
    sat_in: dict[str, set[int]] = {}
    for at, names in enumerate(tables):
        for name in names:
            sat_in.setdefault(name, set()).add(at)
    for pair in combinations(islice(sat_in, _MOST_NAMES_COMPARED), 2):
        usual, rare = sorted(pair, key=lambda player: -len(sat_in[player]))
        if not sat_in[usual] & sat_in[rare] and one_typo_apart(usual, rare):
            yield usual, rare, min(sat_in[rare])


def one_typo_apart(first: str, second: str) -> bool:
    """A letter added, lost, changed or swapped with the next. Numbers tell players apart."""
    a, b = _loose(first), _loose(second)
    if min(len(a), len(b)) < 2 or max(len(a), len(b)) < 3:
        return False
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    if (a + b).isdigit():
        return False
    return max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1])


def _loose(name: str) -> str:
    return fold(name).rstrip(". ") or name


def _exact(name: str) -> str:
    letters = unicodedata.normalize("NFC", name.casefold()).translate(_KEEPING_DIACRITICS)
    latin = (fold(c) if "CYRILLIC" in unicodedata.name(c, "") else c for c in letters)
    return "".join(latin).rstrip(". ")
