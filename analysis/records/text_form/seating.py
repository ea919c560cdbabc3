"""Who sits where in a written deal, and which seat a line means."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from dragulji.analysis.records.limits import check_names, check_table_size
from dragulji.analysis.records.text_form.words import ME, SEAT, first_word, plain
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

QUOTED = r'"(?:[^"\\]|\\.)*"'
_NUMBER = re.compile(r"([0-9]{1,2})(?:[\s:.),]+|$|(?=>))")
_COUNT = re.compile(r"\(?([0-9]{1,9})\)?(?:\.?$|:? (?:[-–—] )?(?=[^\W\d])|: ?)(.*)")
_NUMBERING = re.compile(r"(?<![^\s,;])[1-9][.)] ?(?=[^\W\d])")
_JOINT = re.compile(r"\s*(?:[&+/|→]|->)\s*|(?<=\s)(?:and|i|и|[-–—>])(?=\s)")
_NOTE = re.compile(r" ?[(\[](me|ja|ја|dealer|deals|deli|дели)[)\]]$", re.I)
_MOST_WORDS_IN_A_NAME = 6


@dataclass(frozen=True)
class Seating:
    players: int
    names: tuple[str, ...] = ()
    writer: int | None = None  # the seat that "me" stands for

    def after(self, dealer: int) -> "Seating":
        """The same people, with that seat dealing. Seats that have no names stay as they are."""
        if not self.names:
            return Seating(self.players)
        writer = self.writer and (self.writer - dealer - 1) % self.players + 1
        return Seating(self.players, self.names[dealer:] + self.names[:dealer], writer)

    def find(self, text: str, me: int | None, likely: int | None = None) -> tuple[int, str] | None:
        """Return the seat that the text starts with, and the rest of the text.

        "I" is Ivan's initial or else the seat `me`. It is `me` all the same if that is `likely`.
        """
        if not re.match(r"[0-9]+:", text) and (named := self._by_name(text)):
            return named
        word, rest = first_word(text)
        if number := _NUMBER.match(rest if word in SEAT else text):
            if not 1 <= int(number[1]) <= self.players:
                raise InputError(
                    _("the seats are 1 to {last}, not {seat}", last=self.players, seat=number[1])
                )
            return int(number[1]), number.string[number.end() :]
        if not word or not re.match(r"[^\W\d_]+(?!\w)", text):
            return None
        seats = [seat for seat, name in enumerate(self.names, 1) if plain(name).startswith(word)]
        if (
            word in ME
            and me
            and (not seats or likely == me or (word != "i" and likely not in seats))
        ):
            return me, rest
        rest = re.sub("^['’]s ", "", rest)
        if len(seats) > 1:
            first, second = (self.names[seat - 1] for seat in seats[:2])
            raise InputError(_("this could be {first} or {second}", first=first, second=second))
        return (seats[0], rest.lstrip(" .,:")) if seats else None

    def _by_name(self, text: str) -> tuple[int, str] | None:
        ends = [word.end() for word in re.finditer(r"[^\s:,>]+", text)][:_MOST_WORDS_IN_A_NAME]
        for end in reversed(ends if self.names else []):
            typed = text[:end]
            seats = [seat for seat, name in enumerate(self.names, 1) if plain(name) == plain(typed)]
            if len(seats) > 1:  # Miša and Misa
                seats = [seat for seat in seats if self.names[seat - 1].lower() == typed.lower()]
            if len(seats) == 1 and not typed.isdigit():
                return seats[0], text[end:].lstrip(" :,")
        return None


def read_seating(text: str) -> Seating:
    """Read a number of players, or their names in seat order, or both."""
    text = re.sub("^[-–—] ", "", text)
    count = _COUNT.match(text)
    if count and (not count[2] or count[1] != "1"):
        check_table_size(int(count[1]))
        if not count[2]:
            return Seating(int(count[1]))
        if len(typed := _typed_names(count[2])) != int(count[1]):
            raise InputError(
                _(
                    "this says {players} players, but names {names}",
                    players=count[1],
                    names=len(typed),
                )
            )
    else:
        typed = _typed_names(text)
    notes = [plain(note[1]) if (note := _NOTE.search(each)) else "" for each in typed]
    names = tuple(_name(_NOTE.sub("", each)) for each in typed)
    check_table_size(len(names))
    check_names(names)
    mine = (
        seat
        for seat, each in enumerate(map(plain, names), 1)
        if each in ME or notes[seat - 1] in ME
    )
    seating = Seating(len(names), names, next(mine, None))
    dealer = next((seat for seat, note in enumerate(notes, 1) if note and note not in ME), None)
    return seating.after(dealer) if dealer else seating


def _typed_names(text: str) -> list[str]:
    """Split at commas, or where there are none at spaces. `&` and the like part names too."""
    pieces = re.split(f"({QUOTED})", text.rstrip("."))
    bare = " ".join(pieces[::2])
    has_commas = re.search(rf"[,;]|{_NUMBERING.pattern}", bare) or len(_JOINT.findall(bare)) > 1
    typed = []
    for at, piece in enumerate(pieces):
        if at % 2:
            typed.append(piece)
            continue
        piece = _JOINT.sub(",", _NUMBERING.sub(",", piece))
        typed += re.split("[,;]" if has_commas else r",| (?![(\[])", piece)
    return [each.strip() for each in typed if each.strip()]


def _name(typed: str) -> str:
    if re.fullmatch(QUOTED, typed):
        with suppress(ValueError):
            typed = json.loads(typed)
    return " ".join(typed.split())
