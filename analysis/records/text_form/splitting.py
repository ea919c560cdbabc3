"""Telling what each line of a record is, and which deal it belongs to. No card is read yet."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

from dragulji.analysis.notation.parser import parse_cards
from dragulji.analysis.records.limits import MAX_LINE, MAX_RECORDS, check_deal_count
from dragulji.analysis.records.text_form.lines import LINE_BREAK, Line, bare_lines
from dragulji.analysis.records.text_form.seating import read_seating
from dragulji.analysis.records.text_form.turns import is_hand, is_turn
from dragulji.analysis.records.text_form.words import (
    HEADERS,
    LINE_MEANINGS,
    ME,
    TURN_MEANINGS,
    WORD,
    first_word,
    line_meaning,
    plain,
)
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.base.errors import InputError

_OPEN_LINE = re.compile(r"(?<![^\n\r:*-]) *(?:open|otvorena|отворена)\b", re.I)
_NUMBERING = re.compile(r"\(?[0-9]{1,4}(?:[.):]| [-–])? ?(?=[^\W\d]|[0-9]:)")
_LABEL = re.compile(r"([^:]{1,40}): (.+)")
_NUMBERED_HEADING = re.compile(r"#?([0-9]{1,12})(?!\w)[ .,:;)–—-]*(.*)")
_PAUSE = re.compile(r"(?<=\S)(?:[;,.]| [/|]) ")
_LISTED_NAME = re.compile(r"(?:[1-9][.)] ?)?([^\W\d_]+(?:[ -][^\W\d_]+\.?){0,2}),?")
_MINE_BY_NAME = re.compile(r"(?i:my|moja|moje) (\w+) \((.+?)\)")
_LINES_TO_TELL = 50


class Entry(NamedTuple):
    """One thing that a line says. A player's hand, turn or chips has no `meaning`."""

    line: Line
    meaning: str | None
    rest: str
    is_hand: bool = False


Draft = list[Entry]  # of one deal


def has_headers(text: str) -> bool:
    """Tell whether the text starts as a record does."""
    start = "\n".join(LINE_BREAK.split(text, _LINES_TO_TELL)[:_LINES_TO_TELL])
    with suppress(InputError):
        return {"players", "open"} <= {entry.meaning for entry in _entries(start[: 50 * MAX_LINE])}
    return False


def split_deals(text: str) -> list[Draft]:
    """Return each deal's entries. Its headers and hands may come in any order."""
    check_deal_count(max(1, sum(1 for _line in islice(_OPEN_LINE.finditer(text), MAX_RECORDS + 1))))
    drafts: list[Draft] = [[]]
    for is_setup, run in groupby(_entries(text), lambda e: e.meaning in HEADERS or e.is_hand):
        entries = list(run)
        if is_setup and drafts[-1] and _begins_a_deal(entries, drafts[-1]):
            drafts.append([])
        for entry in entries:
            if _repeats(entry, drafts[-1]):
                drafts.append(_cut_for_next(drafts[-1], entry))
            drafts[-1].append(entry)
        check_deal_count(len(drafts))
    if len(drafts) > 1 and all(entry.meaning in ("rules", "version") for entry in drafts[-1]):
        last = drafts.pop()  # a footnote, which holds from the last change of rules on
        stating = (d for d in reversed(drafts) if any(e.meaning == "rules" for e in d))
        next(stating, drafts[0]).extend(last)
    drafts = [draft for draft in drafts if any(entry.meaning != "version" for entry in draft)]
    check_deal_count(len(drafts))
    return drafts


def _begins_a_deal(entries: Draft, last: Draft) -> bool:
    headers = {entry.meaning for entry in entries} - {None, "hand"}
    lacking = {"players", "open"} - {entry.meaning for entry in last}
    # Names carry over, so only the lack of an open card shows that the headers came late.
    return bool(headers) and not ("open" in lacking and headers <= lacking | {"rules"})


def _repeats(entry: Entry, draft: Draft) -> bool:
    is_once = entry.meaning in ("deal", "players", "dealer", "open")
    return is_once and any(each.meaning == entry.meaning for each in draft)


def _cut_for_next(draft: Draft, repeated: Entry) -> Draft:
    """Take off the end of a deal with no moves those headers that introduce the next one."""
    said = [entry.meaning for entry in draft]
    at = len(draft)
    while said[at - 1] in HEADERS and said[at - 1] not in ("open", repeated.meaning):
        at -= 1
    following = draft[at:] if "open" in said[:at] else []
    del draft[len(draft) - len(following) :]
    return following


def _entries(text: str) -> Iterator[Entry]:
    lines = _with_listed_players(list(bare_lines(text)))
    names: set[str] = set()
    for line in lines:
        meaning, rest = line_meaning(_without_label(line, names).text)
        if meaning == "players":
            with suppress(InputError):  # it is refused in its turn
                names.update(map(plain, read_seating(rest).names))
    is_numbered = any(
        (number := _NUMBERING.match(line.text)) and _starts_with(names, line.text[number.end() :])
        for line in lines
    )
    for line in _unwrapped([_without_label(line, names, is_numbered) for line in lines], names):
        yield from _entries_of(line, names)


def _with_listed_players(lines: list[Line]) -> list[Line]:
    """Join to a bare `players:` the names that are listed under it, one to a line."""
    joined: list[Line] = []
    is_listing = False
    for line in lines:
        name = _LISTED_NAME.fullmatch(line.text) if is_listing else None
        if name and line_meaning(name[1])[0] is None and not is_turn(name[1].split()[-1]):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {name[1]},")
        else:
            joined.append(line)
            is_listing = line_meaning(line.text) == ("players", "")
    return joined


def _unwrapped(lines: list[Line], names: set[str]) -> list[Line]:
    """Join to its line what runs on below it: the rest of a hand, or a turn's discard."""
    joined: list[Line] = []
    for line in lines:
        name = _starts_with(names, line.text)
        rest = line._replace(text=line.text[len(name) :].lstrip(" :"))
        if (
            name
            and joined
            and joined[-1].text.startswith(name)
            and _lacks_a_discard(joined[-1], rest)
        ):
            line = rest
        runs_on = joined and not _starts_a_line(line.text, names) and not line.sender
        if runs_on and (_lacks_cards(joined[-1].text) or _lacks_a_discard(joined[-1], line)):
            joined[-1] = joined[-1]._replace(
                text=f"{joined[-1].text} | {line.text}".replace(": |", ":")
            )
        elif line_meaning(line.text) != ("chips", ""):  # a heading, above a line for each player
            joined.append(line)
    return joined


def _lacks_cards(text: str) -> bool:
    """Tell whether the line starts a hand, and stops before its last card."""
    for word in islice(WORD.finditer(text), 3):
        if LINE_MEANINGS.get(plain(word[0])) == "hand":
            cards = text[word.end() :].lstrip(" :")
            with suppress(InputError):
                return len(parse_cards(cards, (HAND_SIZE,))) < HAND_SIZE
    return False


def _lacks_a_discard(last: Line, line: Line) -> bool:
    verbs = [TURN_MEANINGS.get(plain(word)) for word in WORD.findall(last.text)]
    throws = TURN_MEANINGS.get(first_word(line.text)[0]) == "discard"
    return throws and "discard" not in verbs and not {"draw", "take"}.isdisjoint(verbs)


def _without_label(line: Line, names: set[str], is_numbered: bool = False) -> Line:
    """Take off the line's number or its sender, where what follows shows it to be one."""
    text = line.text
    if (own := _MINE_BY_NAME.match(text)) and plain(own[2]) in names:
        return line._replace(text=f"{own[2]} {own[1]}{text[own.end() :]}")
    if line_meaning(text)[0] is not None and not _starts_with(names, text):
        return line
    if number := _NUMBERING.match(text):
        rest = text[number.end() :]
        is_seat = line_meaning(rest)[0] in ("hand", "chips") and not _starts_with(names, rest)
        is_seat &= bool(re.fullmatch("[1-9][:.] ?|[1-9] ", number[0])) and not is_numbered
        if not is_seat and (_starts_a_line(rest, names) or first_word(rest)[0] in ME):
            return _without_label(line._replace(text=rest), names)
    elif (label := _LABEL.fullmatch(text)) and line_meaning(label[2])[0] not in ("hand", "chips"):
        said = _without_label(line._replace(text=label[2], sender=label[1]), names)
        if _starts_a_line(said.text, names) and line_meaning(said.text) != ("dealer", ""):
            return line if _starts_with(names, said.text) and is_turn(said.text) else said
    return line


def _starts_a_line(text: str, names: set[str]) -> bool:
    return bool(line_meaning(text)[0] or _starts_with(names, text) or re.match("[0-9]:", text))


def _starts_with(names: set[str], text: str) -> str:
    """Return the longest name, as typed, that the text starts with."""
    ends = [word.end() for word in islice(re.finditer(r"[^\s:,>]+", text), 6)]
    return next((text[:end] for end in reversed(ends) if plain(text[:end]) in names), "")


def _entries_of(line: Line, names: set[str]) -> Iterator[Entry]:
    meaning, rest = line_meaning(line.text)
    name = _starts_with(names, line.text)
    if meaning and name and _is_the_player(line, name, names):
        meaning, rest = None, line.text
    if meaning in ("deal", "round") and (heading := _NUMBERED_HEADING.fullmatch(rest)):
        yield Entry(line, meaning, heading[1])
        if heading[2]:
            yield from _entries_of(
                line._replace(text=re.sub(r"^\((.*?)\)", r"\1", heading[2])), names
            )
    elif meaning in HEADERS and (parts := _split_headers(line.text)):
        for part in parts:
            yield from _entries_of(line._replace(text=part), names)
    elif meaning:
        yield Entry(line, meaning, rest, is_hand=meaning == "hand")
    else:
        for text in _split_turns(line.text, names):
            yield _players_entry(line._replace(text=text), names)


def _is_the_player(line: Line, name: str, names: set[str]) -> bool:
    """Tell whether a first word that is both ours and a player's, such as Deli, is the player."""
    meaning, rest = line_meaning(line.text)
    own = line.text[len(name) :].lstrip(" :,-–—")
    if (
        " " in name
        or line_meaning(own)[0] in ("hand", "chips")
        or line_meaning(own) == ("dealer", "")
    ):
        return True
    if meaning == "open" and is_turn(own) and len(own.split()) == 1:
        raise line.refusal(
            _(
                "this could be the open card or a turn of {player}; for a turn write the seat's "
                "number, and for the open card 'open card 7D'",
                player=name,
            )
        )
    return is_turn(own) or (meaning == "hand" and not _starts_with(names, rest)) or is_hand(own)


def _split_headers(text: str) -> list[str]:
    """Split "players Ana, Bora; open 7D" where another header starts, if one does."""
    for pause in _PAUSE.finditer(text):
        before, after = text[: pause.start()], text[pause.end() :]
        meaning, rest = line_meaning(after)
        is_name = not rest or rest[0] in ",;" or first_word(rest)[0] in ("and", "i")
        if meaning in HEADERS and not is_name and before.count('"') % 2 == 0:
            return [before, after] if meaning != "version" else []
    return []


def _split_turns(text: str, names: set[str]) -> list[str]:
    """Split "Ana 6H JC, Bora 10D" where another player's name starts."""
    for pause in _PAUSE.finditer(text):
        before, after = text[: pause.start()], text[pause.end() :]
        name, first = _starts_with(names, after), _starts_with(names, before)
        if name and first and is_turn(before[len(first) :]) and not is_turn(after):
            return [before, *_split_turns(after, names)]
    return [text]


def _players_entry(line: Line, names: set[str]) -> Entry:
    name = _starts_with(names, line.text)
    who = re.match(r"(?:(?:seat|mesto) )?\w+(?:['’]s|\.)?", line.text, re.I)
    said = line.text[len(name) if name else who.end() if who else 0 :].lstrip(" :,)-–—")
    if line_meaning(said) == ("dealer", "") or said in ("is dealer", "is the dealer"):
        return Entry(line, "dealer", line.text[: -len(said)].rstrip(" :,-–—"))
    is_its_hand = LINE_MEANINGS.get(first_word(said)[0]) == "hand" or is_hand(said)
    return Entry(line, None, line.text, is_its_hand)
