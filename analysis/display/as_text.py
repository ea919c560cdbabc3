"""Blocks as plain text, for a terminal or a Python prompt."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import fill, indent

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dragulji.analysis.display.blocks import (
    Block,
    CardCounts,
    CardGroup,
    Cards,
    Code,
    Composite,
    Foldable,
    Heading,
    Items,
    Lead,
    Links,
    Plot,
    TextTable,
)
from dragulji.analysis.display.layout_views import mark_card
from dragulji.analysis.display.stand_ins import within
from dragulji.sim.base.cards import card_name

_INDENT = "  "
_LEAST_CAPTION_WIDTH = 15  # so that the layouts of one hand line up with each other
_COUNTS_WIDTH = 78


@dataclass(frozen=True)
class TextRenderer:
    width: int = 1000  # a wider table wraps its cells
    encoding: str = "utf-8"  # of the output: a table's columns allow for its stand-ins

    def render(self, blocks: Iterable[Block]) -> str:
        """A blank line parts the blocks, except under a heading and before a list."""
        lines: list[str] = []
        previous = None
        for block in _unfolded(blocks):
            if text := self._block(block):
                titled = isinstance(previous, Heading) and not isinstance(block, Heading)
                if lines and not (titled or isinstance(block, Items)):
                    lines.append("")
                lines.append(text)
                previous = block
        return "\n".join(lines)

    def _block(self, block: Block) -> str:
        match block:
            case str():
                return block
            case Heading() | Lead():
                return block.text
            case Items():
                return "\n".join(
                    f"{_INDENT}{number}. {line}" if block.numbered else _INDENT + line
                    for number, line in enumerate(block.lines, 1)
                )
            case Code():
                return indent(block.text, _INDENT)
            case TextTable():
                return _with_note(self._table(block), block.note)
            case Cards(illustration=True):
                return ""
            case Cards():
                return _with_note(_cards(block), block.note)
            case CardCounts():
                text = counts_text(block)
                return fill(text, _COUNTS_WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT)
            case Plot():
                return f"{block.title}: {block.image.name}"
            case Links():
                return "\n".join(f"{link.text}: {link.file.name}" for link in block.links)
        raise TypeError(f"not a block: {block!r}")

    def _table(self, block: TextTable) -> str:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column, header in enumerate(block.headers):
            table.add_column(
                self._cell(header),
                justify="left" if column in block.left else "right",
                overflow="fold",
            )
        for row in block.rows:
            table.add_row(*map(self._cell, row))
        text = io.StringIO()
        Console(
            file=text,
            width=self.width,
            height=1,  # without a height, a dumb terminal's width would be used
            color_system=None,
            force_jupyter=False,
            legacy_windows=False,
        ).print(table)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def _cell(self, value: object) -> Text:
        return Text(within(self.encoding, str(value)))


def group_text(group: CardGroup, open_card: int) -> str:
    return " ".join(
        mark_card(card, open_card, at in group.missing) for at, card in enumerate(group.cards)
    )


def counts_text(block: CardCounts) -> str:
    return " ".join(f"{card_name(card)}:{count}" for card, count in block.counts)


def _unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Foldable):
            yield from _unfolded(block.blocks)
        elif isinstance(block, Composite):
            yield from _unfolded(block.parts())
        else:
            yield block


def _cards(block: Cards) -> str:
    width = max([_LEAST_CAPTION_WIDTH, *(len(group.caption) for group in block.groups)])
    return "\n".join(
        f"{_INDENT}{group.caption:<{width}}  {group_text(group, block.open_card)}".rstrip()
        for group in block.groups
    )


def _with_note(text: str, note: str) -> str:
    return "\n".join(filter(None, (text, note)))
