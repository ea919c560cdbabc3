"""The text form, read line by line into deals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from dragulji.analysis.deals.limits import (
    MAX_LINE,
    MAX_LINES,
    MAX_TURNS,
    check_deal_count,
    check_version,
)
from dragulji.analysis.deals.text_form.seating import QUOTED, Seating, read_seating
from dragulji.analysis.deals.text_form.turns import read_turn
from dragulji.analysis.deals.text_form.words import LINE_MEANINGS, TURN_MEANINGS, first_word, plain
from dragulji.analysis.notation.parser import parse_cards, parse_open_card
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import HAND_SIZE, card_name
from dragulji.sim.base.errors import InputError

_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^#/]|/(?!/))*")
_BLANK = re.compile(r"[-–—=_*~.\s]*|```\w*")
_CHIPS = re.compile(r"(?<![\w.])(?:([-+−–]?) ?([0-9]{1,9})|\?)(?=[\s,;]|\.?$)")


class Line(NamedTuple):
    number: int
    text: str

    def refusal(self, problem: object) -> InputError:
        shown = repr(self.text if len(self.text) <= 60 else f"{self.text[:59]}…")
        return InputError(
            _("line {number}, {line}: {problem}", number=self.number, line=shown, problem=problem)
        )


@dataclass
class WrittenDeal:
    start: Line
    seating: Seating | None
    is_rotated: bool  # the seats are no longer in the order of the line that names the players
    number: int | None = None
    open_card: int | None = None
    hands: dict[int, list[str]] = field(default_factory=dict)
    moves: list[dict[str, Any]] = field(default_factory=list)
    chips: dict[int, int] = field(default_factory=dict)
    # Where each part was written: ("moves", index), ("dealt", seat), or a key and 0.
    lines: dict[tuple[str, int], Line] = field(default_factory=dict)
    turns: Counter[int] = field(default_factory=Counter)
    pile_top: str | None = None

    def to_dict(self) -> dict[str, Any]:
        if self.seating is None or self.open_card is None:
            raise self.start.refusal(_("this deal needs a line for its players, and one for open"))
        seats = range(1, self.seating.players + 1)
        return {
            "deal": self.number,
            "players": self.seating.names or None,
            "open": card_name(self.open_card),
            "dealt": [self.hands.get(seat) for seat in seats],
            "void": ("void", 0) in self.lines,
            "chips": [self.chips.get(seat) for seat in seats],
            "moves": self.moves,
        }


def written_deals(text: str) -> Iterator[WrittenDeal]:
    """Each deal as soon as it is read, so that the first fault in the text is the one refused."""
    lines = list(_lines(text))
    reader, count = None, 0
    for line in lines:
        meaning, rest = _meaning(line.text)
        if reader is None or reader.is_ended_by(meaning):
            if reader:
                yield reader.deal
            reader, count = _DealReader(line, reader.deal.seating if reader else None), count + 1
            check_deal_count(count)
        try:
            reader.read(line, meaning, rest)
        except InputError as error:
            raise line.refusal(error) from None
    check_deal_count(count)
    assert reader is not None
    yield reader.deal


def _lines(text: str) -> Iterator[Line]:
    """Without comments, and without the version, which is checked."""
    typed_lines = re.split(r"\r{0,2}\n|\r", text, maxsplit=MAX_LINES)
    if len(typed_lines) > MAX_LINES and typed_lines[-1]:
        raise InputError(_("a record may have {most:,} lines at most", most=MAX_LINES))
    for number, typed in enumerate(typed_lines, 1):
        content = _BEFORE_COMMENT.match(typed[: MAX_LINE + 1])
        assert content is not None
        words = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\ufeff]", "", content[0]))
        line = Line(number, re.sub(r"^[-*•] ", "", " ".join(words.split())))
        try:
            if len(content[0]) > MAX_LINE:
                raise InputError(_("a line may have {most:,} characters at most", most=MAX_LINE))
            if _meaning(line.text)[0] == "version" and _is_version(line.text):
                continue
        except InputError as error:
            raise line.refusal(error) from None
        if not _BLANK.fullmatch(line.text):
            yield line


def _is_version(text: str) -> bool:
    while (found := _meaning(text))[0] == "version":
        text = found[1].lstrip(", ")
    if version := re.fullmatch(r"v?([0-9]{1,9})(?:\.0)?", text):
        check_version(int(version[1]))
    return bool(version) or not text


def _meaning(text: str) -> tuple[str | None, str]:
    if ordinal := re.fullmatch(r"([0-9]+)\.? ?([^\W\d_]+):?", text):  # as in "3. krug"
        meaning = LINE_MEANINGS.get(plain(ordinal[2]))
        if meaning in ("deal", "round", "players"):
            return meaning, ordinal[1]
    word, rest = first_word(text)
    return (LINE_MEANINGS[word], rest) if word in LINE_MEANINGS else (None, text)


class _DealReader:
    def __init__(self, start: Line, last_seating: Seating | None) -> None:
        seating = last_seating and last_seating.after(dealer=1)
        self.deal = WrittenDeal(start, seating, is_rotated=bool(seating and seating.names))
        self._round: int | None = None  # as a line said, for the turn that follows it

    def is_ended_by(self, meaning: str | None) -> bool:
        """Whether a line of this kind belongs to the next deal."""
        deal = self.deal
        if meaning not in ("deal", "open", "players", "dealer"):
            return False
        has_begun = deal.moves or ("chips", 0) in deal.lines
        is_seated = meaning in ("players", "dealer") and deal.hands and deal.open_card is not None
        is_late = meaning == "deal" and deal.open_card is not None
        return bool(has_begun or is_seated or is_late or (meaning, 0) in deal.lines)

    def read(self, line: Line, meaning: str | None, rest: str) -> None:
        deal = self.deal
        if meaning is not None:
            deal.lines[meaning, 0] = line
        if meaning == "deal":
            self._read_heading(line, rest)
        elif meaning == "players":
            self._seat(read_seating(rest), is_rotated=False)
        elif meaning == "dealer":
            dealer, rest = self._player(rest)
            _check_spent(rest)
            if not self._seating.names and dealer != self._seating.players:
                raise InputError(_("without names, the dealer is always the last seat"))
            self._seat(self._seating.after(dealer), is_rotated=True)
        elif meaning == "open":
            word, card = first_word(rest)
            deal.open_card = parse_open_card(card if word in ("card", "karta") else rest)
        elif meaning == "hand":
            named = self._seating.find(rest) if re.match(r"[^\s:]+ ?:", rest) else None
            self._read_hand(line, *(named or (self._writer, rest)))
        elif meaning == "round":
            if not (number := re.fullmatch(r"([0-9]{1,9})[.:]?", rest)):
                raise InputError(_("write a round on a line of its own, like this: round 3"))
            self._round = int(number[1])
        elif meaning == "chips":
            self._read_chips(rest)
        elif meaning in ("void", "reshuffle"):
            _check_spent(rest)
        else:
            self._read_players_line(line)

    @property
    def _seating(self) -> Seating:
        if self.deal.seating is None:
            raise InputError(
                _("first say who plays, as in 'players 4'; a comment must start with #")
            )
        return self.deal.seating

    @property
    def _writer(self) -> int:
        if self._seating.writer is None:
            raise InputError(_("start the line with the name or the seat of its player"))
        return self._seating.writer

    def _seat(self, seating: Seating, is_rotated: bool) -> None:
        deal = self.deal
        if deal.hands:
            raise InputError(_("the players and the dealer must come before the hands"))
        last = deal.seating
        if last and last.writer and last.names and last.names[last.writer - 1] in seating.names:
            seating = replace(seating, writer=seating.names.index(last.names[last.writer - 1]) + 1)
        deal.seating, deal.is_rotated = seating, is_rotated and bool(seating.names)

    def _player(self, text: str) -> tuple[int, str]:
        if found := self._seating.find(text):
            return found
        raise InputError(
            _(
                "expected a player, one of {players}; a comment must start with #",
                players=", ".join(self._seating.names) or f"1–{self._seating.players}",
            )
        )

    def _read_heading(self, line: Line, rest: str) -> None:
        if number := re.match(r"[0-9]{1,12}(?!\w)", rest):
            self.deal.number, rest = int(number[0]), rest[number.end() :]
        meaning, rest = _meaning(rest.lstrip(" .,:;-–—"))
        if meaning == "open":
            self.read(line, meaning, rest)
        else:
            _check_spent(meaning or rest)

    def _read_players_line(self, line: Line) -> None:
        seat, text = self._player(line.text)
        meaning, rest = _meaning(text)
        if meaning == "chips":
            self.deal.lines["chips", 0] = line
            self._read_chips(rest, seat)
        elif meaning == "hand" or (meaning is None and self._is_hand(text)):
            self._read_hand(line, seat, rest)
        else:
            self._read_turn(line, seat, text)

    def _is_hand(self, text: str) -> bool:
        if len(text) < HAND_SIZE or first_word(text)[0] in TURN_MEANINGS:
            return False
        try:
            return len(self._cards(text)) > HAND_SIZE // 2
        except InputError:
            return False

    def _cards(self, text: str) -> list[str]:
        return [*map(card_name, parse_cards(text, (HAND_SIZE,), self.deal.open_card))]

    def _read_hand(self, line: Line, seat: int, text: str) -> None:
        deal = self.deal
        if seat in deal.hands or deal.turns[seat]:
            raise InputError(
                _(
                    "a hand is written once, as dealt, before its player's first turn; "
                    "a new deal starts with its open card"
                )
            )
        deal.hands[seat], deal.lines["dealt", seat] = self._cards(text), line
        deal.seating = replace(self._seating, writer=seat if len(deal.hands) == 1 else None)

    def _read_turn(self, line: Line, seat: int, text: str) -> None:
        deal = self.deal
        if deal.open_card is None:
            raise InputError(_("first give the open card, as in 'open 7D'"))
        if len(deal.moves) == MAX_TURNS:
            raise InputError(_("a deal may have {most:,} turns at most", most=MAX_TURNS))
        deal.turns[seat] += 1
        if self._round not in (None, deal.turns[seat]):
            raise InputError(
                _(
                    "this is in round {round}, but it is this player's turn number {turn}",
                    round=self._round,
                    turn=deal.turns[seat],
                )
            )
        move = read_turn(
            text, deal.open_card, deal.pile_top, deal.turns[seat] == 1, seat in deal.hands
        )
        deal.lines["moves", len(deal.moves)], self._round = line, None
        deal.moves.append({"seat": seat, **move})
        deal.pile_top = move.get("discard") or deal.pile_top

    def _read_chips(self, text: str, seat: int | None = None) -> None:
        figures = [*_CHIPS.finditer(text)]
        if figures and not re.sub(r"[\s,;.]", "", _CHIPS.sub("", text)):
            given = list(zip(self._seats_for(len(figures), seat), figures, strict=True))
        else:
            given = []
            while text := text.lstrip(" ,;."):
                if re.match(r"[0-9]+(?![0-9:])", text):  # a figure, or a seat?
                    _no_chips()
                named, text = self._player(text)
                given.append((named, figure := _CHIPS.match(text) or _no_chips()))
                text = text[figure.end() :]
        for each, figure in given or _no_chips():
            if each in self.deal.chips:
                raise InputError(_("the chips of seat {seat} are given twice", seat=each))
            if figure[2]:
                self.deal.chips[each] = int(figure[2]) * (1 if figure[1] in "+" else -1)

    def _seats_for(self, figures: int, seat: int | None) -> list[int]:
        if figures == 1:
            return [seat or self._writer]
        if seat or figures != self._seating.players:
            _no_chips()
        if self.deal.is_rotated:
            raise InputError(_("the seats have moved, so put each player's name before the chips"))
        return list(range(1, figures + 1))


def _no_chips() -> Any:
    raise InputError(
        _("give your own chips, those of every seat in order, or each with its player's name")
    )


def _check_spent(rest: str) -> None:
    if rest.strip(" .:"):
        raise InputError(_("cannot read {text}; a comment must start with #", text=repr(rest[:40])))
