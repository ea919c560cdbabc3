"""Every way in which the senses of some words fit together as cards."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dragulji.analysis.notation import penalties, refusals
from dragulji.analysis.notation.candidates import TokenCandidate, Word, candidates_of, split_words
from dragulji.analysis.notation.spellings import SUIT_LETTERS
from dragulji.sim.base.cards import JOKER, LANE, make_card

Parses = dict[tuple[int, ...], int]  # the cards, and the doubt about them

_MOST_UNFINISHED = 2000
_NO_SUIT = -1


class _Progress(NamedTuple):
    """A reading of the words so far."""

    cards: tuple[int, ...] = ()
    waiting: tuple[int, ...] = ()  # ranks, and jokers among them, whose suit is still to come
    lead: int = _NO_SUIT  # the suit that was written before its ranks
    lead_unused: bool = False
    times: int = 0  # the count for the next card
    last: str = ""  # the kind of the last word's sense
    last_size: int = 0  # how many cards that word gave
    since: int = 0  # the word that is waiting to be completed

    @property
    def complete(self) -> bool:
        return not (self.waiting or self.lead_unused or self.times)


def parses_of(text: str) -> Parses:
    words = split_words(text)
    candidates = candidates_of(words)
    for word, its_senses in zip(words, candidates, strict=True):
        if not its_senses:
            raise refusals.unknown_word(word, words)
    found, stuck_at = _search(words, candidates, penalties.STRAINED - 1)
    found = found or _search(words, candidates, penalties.STRAINED * 2)[0]
    if not found:
        raise refusals.stray_word(words[stuck_at])
    return found


def _search(
    words: Sequence[Word], candidates: Sequence[Sequence[TokenCandidate]], most_doubt: int
) -> tuple[Parses, int]:
    """The readings with no step over `most_doubt`; if there are none, the word to blame."""
    unfinished = {_Progress(): 0}
    for at in range(len(words)):
        following: dict[_Progress, int] = {}
        for progress, penalty in unfinished.items():
            for candidate in candidates[at]:
                for after, strain in _steps(progress, candidate, words, at):
                    if candidate.penalty + strain <= most_doubt:
                        total = penalty + candidate.penalty + strain
                        following[after] = min(total, following.get(after, total))
        if not following:
            first = next(iter(unfinished))
            return {}, at if first.complete else first.since
        if len(following) > _MOST_UNFINISHED:
            raise refusals.too_many_readings()
        unfinished = following
    found: Parses = {}
    for progress, penalty in unfinished.items():
        if progress.complete:
            found[progress.cards] = min(penalty, found.get(progress.cards, penalty))
    return found, next(iter(unfinished)).since


def _steps(
    now: _Progress, candidate: TokenCandidate, words: Sequence[Word], at: int
) -> Iterator[tuple[_Progress, int]]:
    now = now._replace(since=at) if now.complete else now
    if candidate.kind == "suit":
        yield from _suit_steps(now, candidate, words, at)
    elif candidate.kind == "times next":
        if not now.times:
            yield now._replace(times=candidate.values[0]), penalties.NONE
    elif candidate.kind == "times last":
        if now.last_size == 1 and not now.times:
            more = (now.waiting or now.cards)[-1:] * (candidate.values[0] - 1)
            cards, waiting = ((), more) if now.waiting else (more, ())
            after = now._replace(cards=now.cards + cards, waiting=now.waiting + waiting)
            yield after._replace(last_size=0), penalties.NONE
    elif not now.times or len(candidate.values) == 1:
        values = candidate.values * (now.times or 1)
        after = now._replace(times=0, last=candidate.kind, last_size=len(values))
        if candidate.kind == "cards":
            yield from _card_steps(after, values, candidate, words[now.since : at])
        elif candidate.kind == "joker" and now.waiting:
            yield after._replace(waiting=now.waiting + values), penalties.NONE
        elif candidate.kind == "joker":
            yield after._replace(cards=now.cards + values), penalties.NONE
        else:
            if now.lead != _NO_SUIT:
                cards = now.cards + _suited(values, now.lead)
                yield after._replace(cards=cards, lead_unused=False), penalties.NONE
            # Nobody turns from "herc 3" to "4 pik" without some break between them.
            may_turn = not now.lead_unused and (words[at].starts_afresh or now.last == "joker")
            if now.lead == _NO_SUIT or may_turn:
                yield after._replace(waiting=now.waiting + values, lead=_NO_SUIT), penalties.NONE


def _card_steps(
    now: _Progress, cards: tuple[int, ...], candidate: TokenCandidate, waiting: Sequence[Word]
) -> Iterator[tuple[_Progress, int]]:
    suit = cards[-1] // LANE
    if now.lead_unused:
        return
    if not now.waiting:
        lead = suit if candidate.leads else _NO_SUIT
        yield now._replace(cards=now.cards + cards, lead=lead), penalties.NONE
    elif candidate.closes and cards[-1] != JOKER and len(waiting) == len(now.waiting) > 1:
        # As in 4-5-6H. A single bare rank before a card has more likely lost its suit.
        whole = now.cards + _suited(now.waiting, suit) + cards
        if sum(rank != JOKER for rank in now.waiting) > 1 or waiting[-1].after == "-":
            yield now._replace(cards=whole, waiting=(), last_size=0), penalties.STRAINED


def _suit_steps(
    now: _Progress, candidate: TokenCandidate, words: Sequence[Word], at: int
) -> Iterator[tuple[_Progress, int]]:
    word, (suit,) = words[at], candidate.values
    if now.waiting:
        if now.times:
            return
        # One who writes suits as English letters means diamonds by D, except in "D H".
        # But in "K D A h" the D is written like the ranks.
        suit_d = "d" if word.typed.islower() else "D"
        has_d = any(each.typed == suit_d for each in words[now.since + 1 : at])
        if has_d and len(set(now.waiting)) > 1 and word.folded in SUIT_LETTERS:
            return
        cards = now.cards + _suited(now.waiting, suit)
        after = now._replace(cards=cards, waiting=(), last="closed", last_size=len(now.waiting))
        apart = ":" in word.after or re.search(r"[,;|\n]", word.before)
        if not apart or len(now.waiting) == 1:
            yield after, penalties.STRAINED if apart else penalties.NONE
    elif not now.lead_unused:
        after = now._replace(lead=suit, lead_unused=True, last="suit", last_size=0)
        turns = now.last == "closed" and not word.starts_afresh and ":" not in word.after
        if candidate.leads:
            yield after, penalties.STRAINED if turns else penalties.NONE
        if ":" in word.after or re.search(r"[-–—](\s|$)", word.after):  # a suit with no cards
            yield after._replace(lead=_NO_SUIT, lead_unused=False), penalties.STRAINED


def _suited(ranks: tuple[int, ...], suit: int) -> tuple[int, ...]:
    return tuple(JOKER if rank == JOKER else make_card(rank, suit) for rank in ranks)
