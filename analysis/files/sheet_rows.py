"""A sheet's rows, the cells in them that look like cards, and what is wrong with them."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from dragulji.analysis.notation.parser import fold, parse_cards
from dragulji.analysis.notation.refusals import TwoReadings, quoted
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.errors import InputError

_MOST_LISTED = 50
_CARD_SHAPE = re.compile(r"1?\d[ -]?[a-z?]{1,5}|[tjqka][a-z?]")
# Words such as "da", "sad" and "had" spell cards, and so may a lone dash or star.
_CARDS_BY_ACCIDENT = re.compile(r"[Dd]a|[^\W\d][a-zčćžšđ]{2,4}|[\W_]*")
_CARD_IN_PROSE = re.compile(
    r"(?<!\w)(?:(?:10|[2-9JQKA])[CSDH]|(?:10|[2-9])[csd]|JK)(?!\w)|[♣♠♦♥]"
    r"|(?i:\b(?:10|[2-9jžqdka]|dam[aeu]|kralja?|keca?)[ -]?(?:tref|pik|karo|herc))"
)


@dataclass(frozen=True)
class RowPlace:
    label: Hashable  # a file's row number, or a DataFrame's index
    in_frame: bool = False

    def __str__(self) -> str:
        return name_rows([self])

    def cell(self, column: int, heading: str) -> str:
        from openpyxl.utils import get_column_letter

        if self.in_frame:
            return _("column {heading}", heading=quoted(heading) if heading else column + 1)
        name = f"{get_column_letter(column + 1)}{self.label}"
        if heading:
            return _("cell {name} (column {heading})", name=name, heading=quoted(heading))
        return _("cell {name}", name=name)


@dataclass(frozen=True)
class StrayCell:
    """A cell outside the columns that are read, which has cards in it or may have."""

    name: str
    text: str | None  # None for a formula with no stored value
    only_cards: bool


@dataclass(frozen=True)
class SheetRow:
    place: RowPlace
    cells: dict[str, str]
    strays: list[StrayCell] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)  # cells that are read, but hold no value
    unread: list[tuple[int, str, str]] = field(default_factory=list)  # column, heading and text

    def check_formulas(self) -> None:
        if self.formulas:
            raise _no_value(self.formulas[0])

    def account_for_strays(self, could_belong: bool) -> list[str]:
        """Refuse stray cards that could be part of this row. Return notices about the others."""
        notices = []
        for stray in self.strays:
            if stray.text is None:
                if could_belong:
                    raise _no_value(stray.name)
                continue
            where = {"cell": stray.name, "text": quoted(stray.text)}
            if could_belong and stray.only_cards:
                raise InputError(
                    _(
                        "{cell} holds {text}, which looks like cards; move it to the cards column, "
                        "or add a word to make it a note",
                        **where,
                    )
                )
            notices.append(_("{cell} holds {text}, whose cards are not counted.", **where))
        return notices


class BadRows:
    """Gathers the errors of a sheet, to raise them as one at the end of a `with` block."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        if failure or not self.problems:
            return
        problems = list(dict.fromkeys(self.problems))
        if len(problems) == 1:
            raise InputError(problems[0])
        title = ngettext(
            "the sheet has {n:,} problem:", "the sheet has {n:,} problems:", len(problems)
        )
        raise InputError("\n  ".join([title, *in_brief(problems)]))

    @contextmanager
    def blaming(self, row: SheetRow | None = None) -> Iterator[None]:
        """Note any InputError raised inside, after the row's place, and carry on."""
        try:
            yield
        except InputError as error:
            self.problems.append(f"{row.place}: {error}" if row else str(error))


def name_rows(places: Sequence[RowPlace]) -> str:
    labels = list(dict.fromkeys(repr(place.label) for place in places))
    count, rows = len(labels), listed(labels)
    if places[0].in_frame:
        return ngettext("the row with index {rows}", "the rows with index {rows}", count, rows=rows)
    return ngettext("row {rows}", "rows {rows}", count, rows=rows)


def in_brief(lines: Sequence[str]) -> list[str]:
    lines = list(dict.fromkeys(lines))
    if (more := len(lines) - _MOST_LISTED) <= 0:
        return lines
    rest = ngettext("There is {n:,} more.", "There are {n:,} more.", more)
    return [*lines[:_MOST_LISTED], rest]


def reads_as_cards(text: str) -> bool:
    if _CARDS_BY_ACCIDENT.fullmatch(text) and fold(text) not in ("joker", "🃏"):
        return False
    try:
        return bool(parse_cards(text))
    except InputError as error:
        return isinstance(error, TwoReadings)


def meant_as_cards(text: str) -> bool:
    """A mistyped card must reach the parser and be refused; a note must not."""
    return text == "*" or reads_as_cards(text) or _CARD_SHAPE.fullmatch(fold(text)) is not None


def mentions_cards(text: str) -> bool:
    return _CARD_IN_PROSE.search(text) is not None or reads_as_cards(text)


def _no_value(cell: str) -> InputError:
    return InputError(
        _(
            "{cell} is a formula with no stored value; open the workbook in a spreadsheet "
            "program and save it again",
            cell=cell,
        )
    )
