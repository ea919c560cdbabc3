"""Deals written in the text form, in full words."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dragulji.analysis.files.rules_file import read_rules_table, rules_line
from dragulji.analysis.records.limits import FORMAT_VERSION
from dragulji.analysis.records.text_form.words import LINE_MEANINGS, plain, written
from dragulji.analysis.text.messages import check_language

Deal = Mapping[str, Any]

_STANDARD = {"en": "standard", "sr": "standardna"}
_FROM_THE_STOCK = {"en": "from the stock", "sr": "iz ostatka"}
_TITLES = {"en": "dragulji record", "sr": "dragulji zapis"}


def text_of(deals: Sequence[Deal], language: str) -> str:
    """Each deal stands alone, and starts with the version, so that texts can be cut and joined."""
    language = check_language(language)
    return "\n\n".join("".join(f"{line}\n" for line in _lines(deal, language)) for deal in deals)


def _lines(deal: Deal, language: str) -> Iterator[str]:
    def word(meaning: str) -> str:
        return written(meaning, language)

    names, hands = deal.get("players", []), deal["dealt"]
    is_named = names and all(map(_is_plain, names)) and len(set(map(plain, names))) == len(names)
    labels = names if is_named else [str(seat) for seat in range(1, len(hands) + 1)]
    yield f"{_TITLES[language]} {FORMAT_VERSION}"
    yield f"{word('deal')} {deal.get('deal', '')}".rstrip()
    yield f"{word('rules')} {rules_line(read_rules_table(deal['rules']), _STANDARD[language])}"
    yield f"{word('players')} {', '.join(map(_listed_name, names)) if names else len(hands)}"
    yield f"{word('open')} {deal['open']}"
    for label, hand in zip(labels, hands, strict=True):
        if hand:
            yield f"{label}: {word('hand')} {' '.join(hand)}"
    turns, round_ = Counter[int](), 0
    for move in deal["moves"]:
        seat = move["seat"]
        turns[seat] += 1
        if turns[seat] > round_:
            round_ += 1
            yield f"\n{word('round')} {round_}"
        yield f"{labels[seat - 1]}: {', '.join(_turn(move, bool(hands[seat - 1]), language))}"
    if deal.get("void"):
        yield f"\n{word('void')}"
    elif deal.get("chips"):
        chips = ["?" if each is None else f"{each:+}" if each else "0" for each in deal["chips"]]
        named = [f"{name} {each}" for name, each in zip(labels, chips, strict=True) if each != "?"]
        yield f"\n{word('chips')} {', '.join(named) if is_named else ' '.join(chips)}"


def _turn(move: Deal, has_hand: bool, language: str) -> Iterator[str]:
    def told(meaning: str, cards: str | None = None) -> str:
        return f"{written(meaning, language)} {cards or ''}".rstrip()

    if move["action"] in ("pass", "drop"):
        yield told(move["action"])
        if move.get("shown"):
            yield told("show", " ".join(move["shown"]))
        elif ("shown" in move) == has_hand:
            yield told("show", told("nothing") if has_hand else "?")
        return
    if move["drawn"] or move["action"] == "pile" or "discard" not in move:
        draw = told("take" if move["action"] == "pile" else "draw", move["drawn"])
        # Without its source, a rival's draw of the top card's twin would read as a pick-up.
        is_doubtful = move["drawn"] and move["action"] == "stock" and not has_hand
        yield f"{draw} {_FROM_THE_STOCK[language]}" if is_doubtful else draw
    if "discard" in move:
        yield told("discard", move["discard"])
    if move.get("out"):
        yield told("out")


def _is_plain(name: str) -> bool:
    """Whether a line can start with it."""
    is_words = re.fullmatch(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,2}", name)
    return bool(is_words) and plain(re.split("[ '-]", name)[0]) not in LINE_MEANINGS


def _listed_name(name: str) -> str:
    is_safe = re.fullmatch(r"\w[\w '-]*", name) and not re.search(
        r"(?<!\S)(?:and|i|и|-)(?!\S)|^[0-9]|^(?i:is|are|was|were|je|su|smo)\b", name
    )
    is_safe = is_safe and plain(name.split()[0]) not in LINE_MEANINGS
    return name if is_safe else json.dumps(name, ensure_ascii=False)
