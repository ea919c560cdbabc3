"""Results that read the same in a terminal, at a Python prompt and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from dragulji.analysis.display.html_views import html_paragraph, html_table, html_view


class TextTable(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Sequence[int] = (0,)  # the columns that are not set to the right


Block = str | TextTable


class Shown(ABC):
    @abstractmethod
    def _blocks(self) -> list[Block]:
        """The paragraphs and tables to show."""

    def __repr__(self) -> str:
        blocks = self._blocks()
        return "\n\n".join(each if isinstance(each, str) else _aligned(each) for each in blocks)

    def _repr_html_(self) -> str:
        return html_view(
            *(
                html_paragraph(*each.split("\n")) if isinstance(each, str) else html_table(*each)
                for each in self._blocks()
            )
        )


def _aligned(table: TextTable) -> str:
    lines = [table.headers, *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "   ".join(
            cell.ljust(width) if column in table.left else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in lines
    )
