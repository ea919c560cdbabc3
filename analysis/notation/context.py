"""What a whole file or call shows of its writer's notation, which settles words such as `Jk`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

_INITIAL = re.compile(
    r"(?<![^\W_])(?:(?:10|[2-9])([tkpткп])|[jqkdažкдаж]([pп])|[jqkž](t)|[qkž](k))(?![^\W_])", re.I
)
_ENGLISH_DIAMOND = re.compile(r"(?<!\w)(?:10|[2-9JQK])d(?!\w)", re.I)
_OTHER_JOKER = re.compile(r"(?<![^\W\d])(?:d[žz]|џ|(?:d[žzj]|j|џ)[oо][kк]\w*|jkr)(?!\w)|🃏", re.I)


class Notation(NamedTuple):
    """The evidence of the words that have only one meaning."""

    initials: frozenset[str] = frozenset()  # as typed: t, k and p for tref, karo and pik
    english_diamonds: bool = False
    other_joker: bool = False  # the joker is written in some other way than JK

    def __or__(self, other: "Notation") -> "Notation":
        return Notation(
            self.initials | other.initials,
            self.english_diamonds or other.english_diamonds,
            self.other_joker or other.other_joker,
        )


_UNKNOWN = Notation()
_in_force = ContextVar("notation", default=_UNKNOWN)


def notation_in_force() -> Notation:
    return _in_force.get()


def notation_of(*texts: object) -> Notation:
    """Return what these texts show. They may be in lists, or be the values of a dict."""
    text = " ".join(_texts_in(texts, depth=5))
    initials = frozenset("".join(found) for found in _INITIAL.findall(text))
    if not (initials or _in_force.get().initials):
        return _UNKNOWN
    return Notation(initials, bool(_ENGLISH_DIAMOND.search(text)), bool(_OTHER_JOKER.search(text)))


@contextmanager
def in_notation(notation: Notation) -> Iterator[None]:
    token = _in_force.set(_in_force.get() | notation)
    try:
        yield
    finally:
        _in_force.reset(token)


def written_as(*texts: object) -> AbstractContextManager[None]:
    """Read all cards in the light of these texts."""
    return in_notation(notation_of(*texts))


def _texts_in(items: Iterable[object], depth: int) -> Iterator[str]:
    for item in items:
        if isinstance(item, str):
            yield item
        elif depth and isinstance(item, list | tuple | Mapping):
            yield from _texts_in(item.values() if isinstance(item, Mapping) else item, depth - 1)
