"""Who sits where in a written deal, and which seat a line means."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from dragulji.analysis.deals.limits import check_names, check_table_size
from dragulji.analysis.deals.text_form.words import ME, SEAT, first_word, plain
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

QUOTED = r'"(?:[^"\\]|\\.)*"'
_NUMBER = re.compile(r"([0-9]{1,2})(?:[\s:.),]+|$|(?=>))")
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

    def find(self, text: str) -> tuple[int, str] | None:
        """The seat that the text starts with, and the rest of the text."""
        if not re.match(r"[0-9]+:", text) and (named := self._by_name(text)):
            return named
        word, rest = first_word(text)
        if number := _NUMBER.match(rest if word in SEAT else text):
            if not 1 <= int(number[1]) <= self.players:
                raise InputError(
                    _("the seats are 1 to {last}, not {seat}", last=self.players, seat=number[1])
                )
            return int(number[1]), number.string[number.end() :]
        if word in ME and self.writer:
            return self.writer, rest
        if not word or not re.match(r"[^\W\d_]+(?!\w)", text):
            return None
        seats = [seat for seat, name in enumerate(self.names, 1) if plain(name).startswith(word)]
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
    """A number of players, or their names in seat order."""
    if re.fullmatch(r"[0-9]{1,9}\.?", text):
        check_table_size(int(text.rstrip(".")))
        return Seating(int(text.rstrip(".")))
    has_commas = re.search("[,;]", re.sub(QUOTED, "", text))
    typed = re.findall(rf"{QUOTED}|[^\s,;][^,;]*" if has_commas else rf"{QUOTED}|\S+", text)
    if has_commas and typed and not typed[-1].startswith('"'):
        typed[-1:] = re.split(" (?:and|i|и) ", typed[-1].rstrip("."))
    elif not has_commas and len(typed) > 2 and typed[-2] in ("and", "i", "и"):
        del typed[-2]
    names = tuple(map(_name, typed))
    check_table_size(len(names))
    check_names(names)
    writer = next((seat for seat, name in enumerate(names, 1) if plain(name) in ME), None)
    return Seating(len(names), names, writer)


def _name(typed: str) -> str:
    if re.fullmatch(QUOTED, typed):
        with suppress(ValueError):
            typed = json.loads(typed)
    return " ".join(typed.split())
