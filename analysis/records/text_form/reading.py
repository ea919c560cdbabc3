"""Reading each deal of the text form: its headers first, and then its hands, turns and chips."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dragulji.analysis.files.rules_file import read_rules_line, rules_table
from dragulji.analysis.model.move import UNSEEN
from dragulji.analysis.notation.context import in_notation, notation_of
from dragulji.analysis.notation.parser import parse_cards, parse_open_card
from dragulji.analysis.records.limits import FORMAT_VERSION, MAX_TURNS, check_version
from dragulji.analysis.records.text_form.chips_line import is_signed_figure, no_chips, read_chips
from dragulji.analysis.records.text_form.lines import Line
from dragulji.analysis.records.text_form.seating import Seating, read_seating
from dragulji.analysis.records.text_form.splitting import Draft, Entry
from dragulji.analysis.records.text_form.turns import is_hand, is_turn, names_the_source, read_turn
from dragulji.analysis.records.text_form.words import HEADERS, first_word, line_meaning
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import HAND_SIZE, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice
from dragulji.sim.base.rules import Rules


@dataclass
class WrittenDeal:
    start: Line
    seating: Seating | None = None
    is_rotated: bool = False  # the seats are no longer in the order of the line that names them
    version: int = 1
    rules: Rules | None = None
    number: int | None = None
    open_card: int | None = None
    hands: dict[int, list[str]] = field(default_factory=dict)
    moves: list[dict[str, Any]] = field(default_factory=list)
    chips: dict[int, int] = field(default_factory=dict)
    # Where each part was written: ("moves", index), ("dealt", seat), or a key and 0.
    lines: dict[tuple[str, int], Line] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        if self.seating is None or self.open_card is None:
            raise self.start.refusal(_("this deal needs a line for its players, and one for open"))
        seats = range(1, self.seating.players + 1)
        return {
            "version": self.version,
            "rules": self.rules and rules_table(self.rules),
            "deal": self.number,
            "players": self.seating.names or None,
            "open": card_name(self.open_card),
            "dealt": [self.hands.get(seat) for seat in seats],
            "void": ("void", 0) in self.lines,
            "chips": [self.chips.get(seat) for seat in seats],
            "moves": self.moves,
        }


def read_deals(drafts: Sequence[Draft]) -> Iterator[WrittenDeal]:
    """Yield each deal as soon as it is read, so that the first fault is the one refused."""
    reader = _Reader()
    notation = notation_of([entry.rest for draft in drafts for entry in draft])
    for draft in drafts:
        with in_notation(notation):
            deal = reader.read(draft)
        yield deal
    reader.check_own_draws()


class _Reader:
    """Reads the deals of one text. The players, the rules and the writer's habits carry over."""

    def __init__(self) -> None:
        self._deal = WrittenDeal(Line(0, ""))
        self._says_i = False  # "I" has stood for the writer, and not for Ivan
        self._names_sources = False  # some pick-up is told in words
        self._bare_pickup = False  # and one only by naming the top of the pile
        self._doubtful_draw: tuple[Line, str] | None = None

    def read(self, draft: Draft) -> WrittenDeal:
        last = self._deal
        seating = last.seating and last.seating.after(dealer=1)
        is_rotated = bool(seating and seating.names)
        self._deal = WrittenDeal(draft[0].line, seating, is_rotated, last.version, last.rules)
        self._turns, self._left = Counter[int](), set[int]()
        self._pile_top: str | None = None
        self._round: int | None = None  # as a line said, for the turn that follows it
        headers = [entry for header in HEADERS for entry in draft if entry.meaning == header]
        for entry in (*headers, *(each for each in draft if each.meaning not in HEADERS)):
            try:
                self._read_header(entry) if entry.meaning in HEADERS else self._read_entry(entry)
            except InputError as error:
                raise entry.line.refusal(error) from None
        return self._deal

    def check_own_draws(self) -> None:
        """Question a bare `Ana 9D AC` with 9D on the pile, unless pick-ups are told in words."""
        if self._doubtful_draw is None or (self._names_sources and not self._bare_pickup):
            return
        line, card = self._doubtful_draw
        doubt = _(
            "{card} could be from the stock or from the pile; write 'stock' or 'pile' before it",
            card=card,
        )
        if self._bare_pickup:
            raise line.refusal(doubt)
        notice(_("{problem}. It is read as from the stock.", problem=line.refusal(doubt)))

    def _read_header(self, entry: Entry) -> None:
        deal, (line, meaning, rest, _is_hand) = self._deal, entry
        if meaning == "version":
            self._read_version(line.text)
        elif meaning == "rules":
            rules = read_rules_line(rest.removeprefix("- "))
            if ("rules", 0) in deal.lines and rules != deal.rules:
                raise InputError(_("{key} is given twice", key="rules"))
            deal.rules, deal.version = rules, 1 if line.is_comment else FORMAT_VERSION
        elif meaning == "deal":
            if rest.isdecimal():
                deal.number = int(rest)
            else:
                _check_spent(rest)
        elif meaning == "players":
            self._seat(read_seating(rest), is_rotated=False)
        elif meaning == "dealer":
            dealer, rest = self._player(rest.lstrip("-–— ") or "me", line)
            _check_spent(rest)
            if not self._seating.names and dealer != self._seating.players:
                raise InputError(_("without names, the dealer is always the last seat"))
            self._seat(self._seating.after(dealer), is_rotated=True)
        else:
            deal.open_card = parse_open_card(rest.rstrip("!"))
        deal.lines[meaning or "", 0] = line

    def _read_version(self, text: str) -> None:
        while (found := line_meaning(text))[0] == "version":
            text = found[1].lstrip(", ")
        if not (number := re.fullmatch(r"v?([0-9]{1,9})(?:\.0)?", text)):
            return _check_spent(text)
        deal = self._deal
        check_version(version := int(number[1]))
        if version < deal.version:  # an older text was joined on, which states no rules
            deal.rules = None
        deal.version = version

    def _read_entry(self, entry: Entry) -> None:
        line, meaning, rest, _is_hand = entry
        if meaning == "hand":
            self._read_hand(line, *self._owner_of_hand(rest, line))
        elif meaning == "round":
            if not rest.isdecimal():
                raise InputError(_("write a round on a line of its own, like this: round 3"))
            self._round = int(rest)
        elif meaning == "chips":
            self._read_chips(line, rest)
        elif meaning is not None:
            _check_spent(rest)
            self._deal.lines[meaning, 0] = line
        else:
            self._read_players_line(entry)

    @property
    def _seating(self) -> Seating:
        if self._deal.seating is None:
            raise InputError(
                _("first say who plays, as in 'players 4'; a comment must start with #")
            )
        return self._deal.seating

    @property
    def _to_move(self) -> int:
        last = self._deal.moves[-1]["seat"] if self._deal.moves else 0
        seats = [seat for seat in range(1, self._seating.players + 1) if seat not in self._left]
        return next((seat for seat in seats if seat > last), seats[0] if seats else 1)

    def _sender(self, line: Line) -> int | None:
        """Return the seat of a message's sender, whom a chat may know by a longer name."""
        with suppress(InputError):
            found = self._seating.find(line.sender, None) if line.sender else None
            return found and found[0]
        return None

    def _me(self, line: Line) -> int:
        if not (seat := self._sender(line) or self._seating.writer):
            raise InputError(_("start the line with the name or the seat of its player"))
        return seat

    def _seat(self, seating: Seating, is_rotated: bool) -> None:
        deal, last = self._deal, self._deal.seating
        if last and last.writer and last.names and last.names[last.writer - 1] in seating.names:
            seating = replace(seating, writer=seating.names.index(last.names[last.writer - 1]) + 1)
        deal.seating, deal.is_rotated = seating, is_rotated and bool(seating.names)

    def _player(self, text: str, line: Line, likely: int | None = None) -> tuple[int, str]:
        me = self._sender(line) or self._seating.writer
        if found := self._seating.find(text, me, likely or (me if self._says_i else None)):
            self._says_i |= first_word(text)[0] == "i" and found[0] == me
            return found
        raise InputError(
            _(
                "expected a player, one of {players}; a comment must start with #",
                players=", ".join(self._seating.names) or "1–" + str(self._seating.players),
            )
        )

    def _owner_of_hand(self, text: str, line: Line) -> tuple[int, str]:
        text = re.sub(r"^(?:[-–—] |of )", "", text)
        is_labelled = re.match(r"[^\s:]+ ?:", text) or not is_hand(text)
        me = self._seating.writer
        if (
            is_labelled
            and re.match(r"[^\W\d]|[0-9] ?:", text)
            and (found := self._seating.find(text, me))
        ):
            return found
        return self._me(line), text

    def _read_players_line(self, entry: Entry) -> None:
        line, sender = entry.line, self._sender(entry.line)
        if (
            sender
            and (is_turn(line.text) or is_hand(line.text) or is_signed_figure(line.text))
            and not self._names_the_mover(line)
        ):
            seat, text = sender, line.text
        else:
            is_a_turn = not entry.is_hand and "chips" not in line.text
            seat, text = self._player(line.text, line, self._to_move if is_a_turn else None)
        meaning, rest = line_meaning(text.lstrip("-–— "))
        if meaning == "chips" or is_signed_figure(text):
            self._read_chips(line, rest if meaning else text, seat)
        elif meaning == "hand" or (meaning is None and is_hand(rest)):
            self._read_hand(line, seat, rest)
        else:
            self._read_turn(line, seat, text)

    def _names_the_mover(self, line: Line) -> bool:
        """Tell whether a message such as "2 10D" starts with the seat to move, and not a card."""
        with suppress(InputError):
            found = self._seating.find(line.text, None)
            return bool(found and found[0] == self._to_move and is_turn(found[1]))
        return False

    def _read_hand(self, line: Line, seat: int, text: str) -> None:
        deal = self._deal
        if seat in deal.hands or self._turns[seat]:
            raise InputError(
                _(
                    "a hand is written once, as dealt, before its player's first turn; "
                    "a new deal starts with its open card"
                )
            )
        cards = parse_cards(text, (HAND_SIZE,), deal.open_card)
        deal.hands[seat], deal.lines["dealt", seat] = [*map(card_name, cards)], line
        deal.seating = replace(self._seating, writer=seat if len(deal.hands) == 1 else None)

    def _read_turn(self, line: Line, seat: int, text: str) -> None:
        deal, top = self._deal, self._pile_top
        if deal.open_card is None:
            raise InputError(_("first give the open card, as in 'open 7D'"))
        if len(deal.moves) == MAX_TURNS:
            raise InputError(_("a deal may have {most:,} turns at most", most=MAX_TURNS))
        self._turns[seat] += 1
        if self._round not in (None, self._turns[seat]):
            raise InputError(
                _(
                    "this is in round {round}, but it is this player's turn number {turn}",
                    round=self._round,
                    turn=self._turns[seat],
                )
            )
        move = read_turn(text, deal.open_card, top, self._turns[seat] == 1, seat in deal.hands)
        deal.lines["moves", len(deal.moves)], self._round = line, None
        deal.moves.append({"seat": seat, **move})
        self._pile_top = move.get("discard") or top
        if move["action"] == "pile":
            self._names_sources |= (in_words := names_the_source(text))
            self._bare_pickup |= not in_words
        elif move["action"] != "stock":
            self._left.add(seat)
        elif top and move["drawn"] == top != UNSEEN and not names_the_source(text):
            self._doubtful_draw = self._doubtful_draw or (line, top)

    def _read_chips(self, line: Line, text: str, seat: int | None = None) -> None:
        deal = self._deal
        deal.lines["chips", 0] = line
        if seat and re.search(r"[^\W\d].* [-+−–]?[0-9]", text):  # "Ana +25, Bora -8"
            text, seat = f"{seat}: {text}", None
        given = read_chips(text, lambda rest: self._player(rest, line))
        if len(given) == 1 and given[0][0] is None:
            given = [(seat or self._me(line), given[0][1])]
        elif given[0][0] is None:
            if seat or len(given) != self._seating.players:
                raise no_chips()
            if deal.is_rotated:
                raise InputError(
                    _("the seats have moved, so put each player's name before the chips")
                )
        for place, (named, chips) in enumerate(given, 1):
            if (each := named or place) in deal.chips:
                raise InputError(_("the chips of seat {seat} are given twice", seat=each))
            if chips is not None:
                deal.chips[each] = chips


def _check_spent(rest: str) -> None:
    if rest.strip(" .:!"):
        raise InputError(_("cannot read {text}; a comment must start with #", text=repr(rest[:40])))
