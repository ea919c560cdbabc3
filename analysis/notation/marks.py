"""Marks that may or may not stand for cards: a joker's role, a star on a card, a range."""

import re
from collections.abc import Callable, Iterator
from itertools import product, takewhile
from typing import NamedTuple

from dragulji.analysis.notation import penalties
from dragulji.analysis.notation.spellings import JOKER_WORDS, RANKS, fold
from dragulji.sim.base.cards import JOKER, LANE, RANK_NAMES, gems_of

# The one card that a piece of text names, if it does.
CardReader = Callable[[str], int | None]

_WORD = r"[^\s,;:./|+()\[\]{}=<>→-]+"
_BRACKETED = re.compile(
    rf"(?<![^\s,;:./|+(-])(?P<head>{_WORD})(?P<gap> *)"
    r"(?P<bracket>[(\[{])(?P<inside>[^()\[\]{}]{1,30})[)\]}]"
)
_LINK = r"(?:=|->|→|(?<![^\W\d])(?:as|for|kao|za|umesto|umjesto|као|за|уместо)(?= ))"
_LINKED = re.compile(
    rf"(?<![^\s,;:./|+(-])(?P<head>{_WORD}) *(?P<link>{_LINK}) *(?P<role>{_WORD})"
    rf"(?=(?P<more>[ -]{_WORD})?)",
    re.IGNORECASE,
)
_PART = r"[^\s,;:/\\|_~>()\[\]{}=→-]+"
_JOINED = re.compile(
    rf"(?<![^\s,;(\[])(?P<first>{_PART})(?P<joint>[/\\|:_~>-]| / )(?P<second>{_PART})(?![^\s,;)\]])"
)
_STAR_COUNT = re.compile(r"(?<!\S)([1-6])\*(?=\w)|(?<=[^\s\d*])\*([1-6])(?![^\s,;])")
_STARRED = re.compile(r"(?<=[^\s,;:./|+_()\[\]{}'\"*-])\*+|\*+(?=[^\s,;:./|+_()\[\]{}'\"*-])")
_RANGE = re.compile(
    r"(?<![\w–.-])(?:(10|[2-9])(?:[-–]|\.\.+)(10|[2-9])|([JŽ])(?:[-–]|\.\.+)([KA]))"
    r"(?![\d]|[-–.]+(?:\d|[jžqdka]\b))",
    re.IGNORECASE,
)


class Site(NamedTuple):
    """A stretch of text, and each thing that it may stand for, with the doubt about it."""

    start: int
    end: int
    kind: str  # a writer means the same by every site of one kind
    meanings: tuple[tuple[str, int], ...]


def unmarked(text: str, open_card: int | None, card_of: CardReader) -> Iterator[tuple[str, int]]:
    """The text with its marks resolved in each possible way, and the doubt about that way."""
    text = _STAR_COUNT.sub(lambda star: f"{star[1]}x " if star[1] else f" x{star[2]}", text)
    gems = None if open_card is None else gems_of(open_card)
    found = [*_bracketed(text, gems, card_of), *_linked(text, gems, card_of), *_ranges(text)]
    found += _joined(text, gems, card_of)
    found += [
        Site(*star.span(), "star", ((" ", penalties.NONE), (" JK " * len(star[0]), penalties.NONE)))
        for star in _STARRED.finditer(text)
    ]
    sites: list[Site] = []
    for site in sorted(found, key=lambda site: site.start):
        if not sites or site.start >= sites[-1].end:
            sites.append(site)
    kinds = {site.kind: range(len(site.meanings)) for site in sites}
    for choice in product(*kinds.values()):
        chosen, pieces, at, penalty = dict(zip(kinds, choice, strict=True)), [], 0, 0
        for site in sites:
            meaning, its_doubt = site.meanings[chosen[site.kind]]
            pieces += [text[at : site.start], meaning]
            at, penalty = site.end, penalty + its_doubt
        yield "".join(pieces) + text[at:], penalty


def _bracketed(text: str, gems: tuple[int, int] | None, card_of: CardReader) -> Iterator[Site]:
    """`JK(4S)` notes a role, but in our own output `(7S)` is a gem and `[7S]` a missing card."""
    for match in _BRACKETED.finditer(text):
        inside = re.sub(rf"^\s*{_LINK}(?= *\S+)", "", match["inside"]).strip()
        head, role = card_of(match["head"]), card_of(inside)
        if role is None and inside != match["inside"].strip():
            role = card_of(match["inside"])
        if head is None or (role is None and not (head == JOKER and fold(inside) in RANKS)):
            continue
        span, kept = (match.end("head"), match.end()), f" ({match['inside']}) "
        joined, square = not match["gap"], match["bracket"] == "["
        is_gem = None if gems is None else role in gems
        if role == JOKER:
            if head != JOKER and not square:
                both = ((" JK ", penalties.NONE), (f"{match[0]} ", penalties.NONE))
                yield Site(*match.span(), "joker in brackets", both)
        elif head == JOKER and (joined or role is None):
            yield Site(*span, "role", ((" ", penalties.NONE),))
        elif head == JOKER and square:
            yield Site(*span, "missing card", ((kept, penalties.NONE), (" ", penalties.UNLIKELY)))
        elif is_gem is False and not square and head in (JOKER, *(gems or ())):
            yield Site(*span, "no gem", ((" ", penalties.NONE), (kept, penalties.UNLIKELY)))
        elif head == JOKER and is_gem and not _fills_a_meld(match, role, card_of):
            yield Site(*span, "gem", ((kept, penalties.NONE), (" ", penalties.UNLIKELY)))
        elif head == JOKER or (joined and (gems is None or head in gems)):
            yield Site(*span, "role or gem", ((" ", penalties.NONE), (kept, penalties.NONE)))


def _fills_a_meld(match: re.Match[str], role: int | None, card_of: CardReader) -> bool:
    """Whether the joker could stand for `role` in a meld with two of the words beside it."""

    def fits(word: str) -> bool:
        card = card_of(word)
        if card is None or role is None:
            return True
        same_suit, gap = card // LANE == role // LANE, abs(card % LANE - role % LANE)
        return card != JOKER and (gap == 0 or (same_suit and min(gap, len(RANK_NAMES) - gap) <= 2))

    before = re.findall(_WORD, match.string[: match.start()])[:-3:-1]
    after = re.findall(_WORD, match.string[match.end() :])[:2]
    return len([*takewhile(fits, before), *takewhile(fits, after)]) >= 2


def _linked(text: str, gems: tuple[int, int] | None, card_of: CardReader) -> Iterator[Site]:
    """`JK=4S` and `džoker kao 4 pik`. Between two cards, "as" may be the ace of spades."""
    for match in _LINKED.finditer(text):
        end = match.end()
        if card_of(match["role"]) is None:
            if not match["more"] or card_of(match["role"] + match["more"]) is None:
                continue
            end = match.end("more")
        is_joker = fold(match["head"]) in JOKER_WORDS
        span = match.end("head"), end
        if match["link"].lower() != "as":
            head = card_of(match["head"])
            if is_joker or (head is not None and (gems is None or head in gems)):
                yield Site(*span, "role", ((" ", penalties.NONE),))
        elif match["link"] == "as" and is_joker:
            role, ace = (
                (penalties.UNLIKELY, penalties.NONE) if text.islower() else (penalties.NONE,) * 2
            )
            yield Site(*span, "as", ((" ", role), (text[slice(*span)], ace)))


def _joined(text: str, gems: tuple[int, int] | None, card_of: CardReader) -> Iterator[Site]:
    """Yield each wild that is joined to a card, as in `4H JK/5H 6H`, where it may be its role."""
    for match in _JOINED.finditer(text):
        cards = card_of(match["first"]), card_of(match["second"])
        wilds = [card in (JOKER, *(gems or ())) for card in cards]
        if None in cards or wilds.count(True) != 1:
            continue
        at = wilds.index(True)
        fills = _fills_a_meld(match, cards[1 - at], card_of)
        # A mark that also stands between other cards is a separator.
        separates = text.count(match["joint"]) > sum(
            JOKER in (card_of(each["first"]), card_of(each["second"]))
            for each in _JOINED.finditer(text)
        ) + (cards[at] != JOKER)
        if fills and not separates and cards[at] == JOKER:
            role, apart = penalties.NONE, penalties.STRAINED
        elif cards[at] != JOKER and (separates or not fills):
            continue
        elif match[0] == text.strip() or (separates and not fills):
            role, apart = penalties.UNLIKELY, penalties.NONE
        else:
            role, apart = penalties.NONE, penalties.NONE
        both = f"{match['first']} {match['second']}"
        meanings = (match["second" if at else "first"], role), (both, apart)
        yield Site(*match.span(), "joined role", meanings)


def _ranges(text: str) -> Iterator[Site]:
    """`3-6 herc` is two cards or four."""
    for match in _RANGE.finditer(text):
        first, last = (RANKS[fold(rank)] for rank in match.groups() if rank)
        if abs(last - first) > 1 and match[0][-2:].lower() != "-k":
            ranks = RANK_NAMES[min(first, last) : max(first, last) + 1]
            run = "-".join(ranks if first < last else ranks[::-1])
            yield Site(*match.span(), "range", ((match[0], penalties.NONE), (run, penalties.NONE)))
