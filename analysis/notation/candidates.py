"""What each word in a list of cards can mean: `D` is a queen or diamonds, `2` a rank or count."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from dragulji.analysis.notation import penalties
from dragulji.analysis.notation.context import notation_in_force
from dragulji.analysis.notation.spellings import (
    COUNT_WORDS,
    DECLINED_JOKERS,
    DECLINED_RANKS,
    FILLERS,
    JOKER_WORDS,
    PLAIN_JOKERS,
    PLAIN_RANKS,
    PLAIN_SUITS,
    RANKS,
    SUIT_INITIALS,
    SUIT_LETTERS,
    SUITS,
    any_of,
    fold,
)
from dragulji.sim.base.cards import ACE, JACK, JOKER, LANE, make_card

# Each of these Cyrillic letters looks like, or sounds like, an English suit letter.
CYRILLIC_SUIT_READINGS = {"с": "CS", "н": "H", "х": "H", "д": "D", "ц": "C"}

_SEPARATORS = re.compile(r"""([\s,;:./|+&_()\[\]{}'"‘’“”„·•\u200b\u2010-\u2015−-]+)""")
_CARD_FACE = re.compile("[\U0001f0a1-\U0001f0be\U0001f0c1-\U0001f0ce\U0001f0d1-\U0001f0de]")
# In "a king of hearts" and "a 9 of clubs" there is no ace.
_ARTICLE = re.compile(
    r"(?<![^\s,;])(?:[Aa]n|a(?= (?:10|[2-9]) of )|[Aa](?= (?i:two|three|four|five|six|seven|nine"
    r"|ten|jack|queen|king) of )|a(?= (?i:joker)\b)) "
)
_TIMES = "(?:[x×]|puta|times)"
_COUNTS = (
    (re.compile(rf"(?<!\w)([1-6]) *{_TIMES}(?![1-6]\b *(?:$|,))", re.I), r"\1× "),
    (re.compile(r"(?<![\d×a-z])[x×] *([1-6])(?!\w)", re.I), r" ×\1"),
    (re.compile(r"(?<=[^\s×])[x×]([1-6])(?!\w)", re.I), r" ×\1"),
)

_SHORT_RANK, _SPELT_SUIT = "(?:10|[2-9tjzqdka])", any_of(PLAIN_SUITS)
_RANK, _ENGLISH_RANK = any_of(PLAIN_RANKS), "(?:10|[2-9tjzqka])"
_ONE_CARD = re.compile(
    rf"(as(?={_SPELT_SUIT})|{_RANK})({_SPELT_SUIT}|[csdh])|{any_of(PLAIN_JOKERS)}"
)
_ANY_SUIT = SUITS | SUIT_LETTERS | SUIT_INITIALS
_ANY_RANK = RANKS | {"as": ACE}


class Word(NamedTuple):
    typed: str
    folded: str
    before: str  # the separators on each side
    after: str

    @property
    def starts_afresh(self) -> bool:
        return is_break(self.before)


@dataclass(frozen=True)
class TokenCandidate:
    """`cards` are whole. `ranks` need a suit, which a `suit` before or after them gives."""

    kind: Literal["cards", "joker", "ranks", "suit", "times next", "times last"]
    values: tuple[int, ...]
    penalty: int = penalties.NONE
    leads: bool = False  # its suit may serve the ranks after it
    closes: bool = False  # its suit may serve the ranks before it


def is_break(gap: str) -> bool:
    return re.search(r"[,;|/.\n\t()\[\]]", gap) is not None


def split_words(text: str) -> list[Word]:
    text = _ARTICLE.sub(" ", _CARD_FACE.sub(_spell_face, text))
    for pattern, spaced in _COUNTS:
        text = pattern.sub(spaced, text)
    parts = _SEPARATORS.split(text)
    typed, gaps = [], [""]
    for word, gap in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if fold(word) in FILLERS:
            gaps[-1] += gap
        else:
            typed.append(word)
            gaps.append(gap)
    return [Word(word, fold(word), gaps[at], gaps[at + 1]) for at, word in enumerate(typed)]


def candidates_of(words: Sequence[Word]) -> list[list[TokenCandidate]]:
    """The senses of each word. Those beside it, and the writer's style, rule some out."""
    style = _Style(words)
    return [list(_candidates(words, at, style)) for at in range(len(words))]


class _Style:
    """What the words that have one meaning show of how the writer gives suits."""

    def __init__(self, words: Sequence[Word]) -> None:
        def shown(pattern: str) -> list[str]:
            return [word.typed for word in words if re.fullmatch(pattern, word.folded)]

        self.letters_apart = bool(shown("[csh]"))
        self.letters_joined = bool(shown(rf"(?!as){_SHORT_RANK}[csh]|\d+d"))
        self.letters_first = bool(shown(rf"[csh]{_SHORT_RANK}+"))
        self.initials_apart = bool(shown("p"))
        self.whole = notation_in_force()
        own = (word[-1] for word in shown(rf"\d+[tk]|{_SHORT_RANK}+p"))
        self.initials = "".join({*own, *self.whole.initials})


def _candidates(words: Sequence[Word], at: int, style: _Style) -> Iterator[TokenCandidate]:
    word = words[at]
    text = word.folded
    if count := re.fullmatch("([1-6])×|×([1-6])", text):
        yield from _times(word, int(count[1] or count[2]), written_first=bool(count[1]))
    elif text in JOKER_WORDS:
        yield from _jk(word, style) if text == "jk" else [TokenCandidate("joker", (JOKER,))]
        if text == "dz" and style.letters_first:
            yield TokenCandidate("cards", (make_card(JACK, SUIT_LETTERS["d"]),))
        if text in ("jk", "dz"):
            yield TokenCandidate(
                "ranks", tuple(RANKS[letter] for letter in text), penalties.STRAINED
            )
    elif text[0] in "23456" and text[1:] in JOKER_WORDS and text[1:] != "*":
        yield TokenCandidate("cards", (JOKER,) * int(text[0]))
        yield from (each for each in _joined(word.typed) if each.kind == "ranks" or style.initials)
    elif text in SUITS:
        ace_first = text[:-1] in PLAIN_SUITS and text[-1] == "a"  # trefA, or the case form trefa
        if ace_first:
            yield from _joined(word.typed)
        if not (ace_first and word.typed[-2].islower() and word.typed[-1].isupper()):
            yield _suit(word, SUITS[text])
    elif text == "as":
        yield from _as(words, at, style)
    elif text in RANKS or text in COUNT_WORDS or text in _ANY_SUIT:
        yield from _rank_or_count(words, at)
        yield from _suit_letter(words, at, style)
        if text in DECLINED_RANKS and not (at and words[at - 1].folded in COUNT_WORDS):
            yield from _joined(word.typed) if text.endswith("s") else ()  # aceS
    else:
        candidates = _joined(word.typed)
        whole = [candidate for candidate in candidates if candidate.kind == "cards"]
        if text in ("dk", "dt") and whole and style.letters_first != bool(style.initials):
            candidates = (whole[0 if style.letters_first else -1],)  # DK is KD, or dama karo
        if whole and _beside_its_like(words, at):
            candidates = tuple(whole)
        yield from candidates


def _jk(word: Word, style: _Style) -> Iterator[TokenCandidate]:
    """Yield the joker, the jack of diamonds (karo), or both if the writer's style fits both."""
    may_be_jack = any(each.islower() == word.typed[-1].islower() for each in style.initials)
    is_unlike_a_joker = word.typed.istitle() or style.whole.other_joker
    if not (may_be_jack and is_unlike_a_joker) or style.whole.english_diamonds:
        yield TokenCandidate("joker", (JOKER,))
    if may_be_jack:
        yield TokenCandidate("cards", (make_card(JACK, SUIT_INITIALS["k"]),))


def _beside_its_like(words: Sequence[Word], at: int) -> bool:
    """In "4t 5t" each word is a card: ranks that are run together make one word, not several."""
    alike = [
        near
        for near in (at - 1, at, at + 1)
        if 0 <= near < len(words) and re.fullmatch(r"(10|\d)[tkp]", words[near].folded)
    ]
    return at in alike and len(alike) > 1


def _times(word: Word, count: int, written_first: bool) -> Iterator[TokenCandidate]:
    """`2x` is for the next card and `x2` for the last, unless no such card stands there."""
    if not is_break(word.after):
        yield TokenCandidate(
            "times next", (count,), penalties.NONE if written_first else penalties.STRAINED
        )
    if not re.search(r"[,;|\n]", word.before):
        ends = not written_first or is_break(word.after)
        yield TokenCandidate("times last", (count,), penalties.NONE if ends else penalties.STRAINED)


def _suit(
    word: Word, suit: int, penalty: int = penalties.NONE, leads: bool = True
) -> TokenCandidate:
    heading = ":" in word.after
    return TokenCandidate(
        "suit", (suit,), penalty, leads=heading or (leads and not is_break(word.after))
    )


def _as(words: Sequence[Word], at: int, style: _Style) -> Iterator[TokenCandidate]:
    """The Serbian ace, or the ace of spades."""
    beside = [word.folded for word in words[max(at - 1, 0) : at + 2]]
    if at + 1 < len(words) and beside[-1] in SUITS and not is_break(words[at].after):
        rank, card = penalties.NONE, penalties.NONE
    elif style.letters_joined or (words[at].typed == "AS" and "kralj" not in beside):
        rank, card = penalties.STRAINED, penalties.NONE
    else:
        rank, card = penalties.NONE, penalties.UNLIKELY if "kralj" in beside else penalties.NONE
    yield TokenCandidate("ranks", (ACE,), rank)
    yield TokenCandidate("cards", (make_card(ACE, SUIT_LETTERS["s"]),), card)


def _rank_or_count(words: Sequence[Word], at: int) -> Iterator[TokenCandidate]:
    text = words[at].folded
    counted = words[at + 1].folded if at + 1 < len(words) and words[at].after == " " else ""
    count = COUNT_WORDS.get(text, 0)
    if count and (counted in DECLINED_JOKERS or (counted in DECLINED_RANKS and count <= 3)):
        yield TokenCandidate("times next", (count,))
        return
    if text in RANKS:
        yield TokenCandidate("ranks", (RANKS[text],))
    spelt_before_digits = text.isalpha() and counted[:1].isdigit() and count <= 3  # tri 7 herc
    is_no_rank = counted and text not in RANKS and text != "1"
    if count and (counted in JOKER_WORDS or is_no_rank or spelt_before_digits):
        in_a_run = any(
            abs(RANKS.get(words[at + step].folded, 99) - RANKS.get(text, -99)) == abs(step)
            for step in (-1, 2)
            if 0 <= at + step < len(words)
        )
        yield TokenCandidate(
            "times next", (count,), penalties.STRAINED if in_a_run else penalties.NONE
        )


def _suit_letter(words: Sequence[Word], at: int, style: _Style) -> Iterator[TokenCandidate]:
    word = words[at]
    text = word.folded
    if text not in _ANY_SUIT or word.typed.lower() in CYRILLIC_SUIT_READINGS:
        return
    suit = _ANY_SUIT[text]
    if text not in RANKS or ":" in word.after:
        yield _suit(word, suit)
    elif text == "d":
        queen = not style.letters_apart and _among_honours(words, at) and _only_queen(words, at)
        yield _suit(word, suit, penalties.UNLIKELY if queen else penalties.NONE)
    elif style.initials_apart or word.typed.islower():
        set_apart = style.initials_apart or style.letters_apart or words[at - 1].typed.isupper()
        rank = not set_apart and _among_honours(words, at)
        yield _suit(word, suit, penalties.STRAINED if rank else penalties.NONE, leads=False)


def _among_honours(words: Sequence[Word], at: int) -> bool:
    """Whether the word stands beside an honour, and is set off like the ranks around it."""
    beside = [words[near].folded for near in (at - 1, at + 1) if 0 <= near < len(words)]
    ends_a_card = is_break(words[at].after) and not words[at].starts_afresh
    in_a_list = not ends_a_card or not (at + 1 < len(words) and beside[-1] in _ANY_RANK)
    return in_a_list and any(_ANY_RANK.get(word, 0) >= JACK for word in beside)


def _only_queen(words: Sequence[Word], at: int) -> bool:
    for side in (words[:at][::-1], words[at + 1 :]):
        for word in side:
            if word.folded not in _ANY_RANK:
                break
            if word.folded in ("q", "d"):
                return False
    return True


@lru_cache(maxsize=1024)
def _joined(typed: str) -> tuple[TokenCandidate, ...]:
    """A word of several parts: 7H, 4♥5♥6♥, 789h, ♠AKQ, 9t or AKQ."""
    text = fold(typed)
    latin = not re.search(f"[{''.join(CYRILLIC_SUIT_READINGS)}](?=[0-9]|$)", typed.lower())
    by_symbol = _groups(text, _RANK, _SPELT_SUIT)
    candidates = []
    if plain := _card_by_card(text, latin):
        candidates.append(TokenCandidate("cards", plain, closes=len(plain) == 1))
        # In KDA♥ and KDAh the D is written like the ranks, not like the suit.
        if by_symbol and JOKER in plain and len(plain) - plain.count(JOKER) > 2:
            candidates.append(TokenCandidate("cards", by_symbol, penalties.UNLIKELY))  # 4♥5♥JK7♥
        elif by_symbol and by_symbol != plain:
            penalty = penalties.NONE if JOKER in plain else penalties.UNLIKELY
            candidates = [
                replace(candidates[0], penalty=penalty),
                TokenCandidate("cards", by_symbol),
            ]
        elif len(plain) > 1 and re.fullmatch("[^a-z]+[csdh]", typed):
            candidates.append(TokenCandidate("cards", _groups(text, _SHORT_RANK, f"{text[-1]}$")))
    elif by_symbol:
        candidates.append(TokenCandidate("cards", by_symbol))
    elif cards := _groups(text, f"(?:{_RANK}|as)", _SPELT_SUIT, suit_first=True):
        candidates.append(TokenCandidate("cards", cards, leads=True))
    else:
        candidates += _lettered(text, latin and typed[0].lower() not in "снхдц", latin)
    if re.fullmatch(f"{_SHORT_RANK}+", text):
        ranks = tuple(RANKS[rank] for rank in re.findall(_SHORT_RANK, text))
        candidates.append(
            TokenCandidate("ranks", ranks, penalties.STRAINED if plain else penalties.NONE)
        )
    return tuple(candidate for candidate in candidates if candidate.values)


def _lettered(text: str, latin_start: bool, latin_end: bool) -> Iterator[TokenCandidate]:
    if latin_start:
        first = _groups(text, _ENGLISH_RANK, "[csdh]", suit_first=True)
        if cards := first or _groups(text, _SHORT_RANK, "[cshp]", suit_first=True):
            yield TokenCandidate("cards", cards)
    last = latin_end and (
        _groups(text, _ENGLISH_RANK, "[csdh]") or _groups(text, _SHORT_RANK, "[csh]")
    )
    if last:
        yield TokenCandidate("cards", last, closes=len(last) == 1)
        return
    one_each = _groups(text, _SHORT_RANK, "[tkp]", several=False)
    for cards in dict.fromkeys((one_each, _groups(text, _SHORT_RANK, "[tkp]$"))):
        if cards:
            yield TokenCandidate("cards", cards, closes=len(cards) == 1 and text[-1] == "p")


def _card_by_card(text: str, latin: bool) -> tuple[int, ...]:
    cards, at = [], 0
    while at < len(text):
        match = _ONE_CARD.match(text, at)
        if not match or (match[2] in SUIT_LETTERS and not latin):
            return ()
        cards.append(make_card(_ANY_RANK[match[1]], _ANY_SUIT[match[2]]) if match[1] else JOKER)
        at = match.end()
    return tuple(cards)


def _groups(
    text: str, rank: str, suit: str, suit_first: bool = False, several: bool = True
) -> tuple[int, ...]:
    """The cards, if the word is nothing but suits, each with its ranks."""
    # Atomic groups: a long word must not be tried in every way.
    ranks = f"(?P<ranks>(?:(?!{suit})(?>{rank}))+)" if several else f"(?P<ranks>{rank})"
    group = re.compile(f"(?P<suit>{suit}){ranks}" if suit_first else f"{ranks}(?P<suit>{suit})")
    cards, at = [], 0
    while at < len(text):
        if not (match := group.match(text, at)):
            return ()
        names = ["a"] if match["ranks"] == "as" else re.findall(rank, match["ranks"])
        cards += [LANE * _ANY_SUIT[match["suit"]] + _ANY_RANK[name] for name in names]
        at = match.end()
    return tuple(cards)


def _spell_face(face: re.Match[str]) -> str:
    return f", {unicodedata.name(face[0], '?').removeprefix('PLAYING CARD ')}, "
