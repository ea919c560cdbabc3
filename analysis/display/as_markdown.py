"""Blocks as Markdown, for a code host. All text is escaped."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from urllib.parse import quote

from dragulji.analysis.display.as_text import counts_text, group_text
from dragulji.analysis.display.blocks import (
    Attachment,
    Block,
    CardCounts,
    Cards,
    Code,
    Composite,
    Foldable,
    Heading,
    Items,
    Lead,
    Link,
    Links,
    Plot,
    TextTable,
)

# Marks that could start emphasis, a link, a tag, an entity, a table cell or mathematics.
_MARKS = re.compile(r"[\\`*\[\]<>|&$~#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
# At the start of a line, what could begin a list or underline a heading.
_LINE_MARKS = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+](?: |$)|[-=]+$))", re.MULTILINE)


def markdown_text(text: str) -> str:
    """Text for within a line."""
    return _MARKS.sub(lambda mark: "\\" + mark[0], text).replace("\n", "<br>")


@dataclass(frozen=True)
class MarkdownRenderer:
    """To show a `Composite` in a way of its own, override `block`."""

    locate: Callable[[Attachment], str] = attrgetter("name")  # a file's path from the page

    def render(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: Block) -> str:
        match block:
            case str():
                return _paragraph(block)
            case Heading():
                return f"### {markdown_text(block.text)}"
            case Lead():
                return f"**{markdown_text(block.text)}**"
            case Items():
                return "\n".join(
                    f"{f'{number}.' if block.numbered else '-'} {_paragraph(line)}"
                    for number, line in enumerate(block.lines, 1)
                )
            case Code():
                fence = "`" * max([2, *map(len, re.findall("`+", block.text))]) + "`"
                return f"{fence}{block.language}\n{block.text}\n{fence}"
            case TextTable():
                under = self._with_links(_paragraph(block.note), block.links)
                return f"{_table(block)}\n\n{under}".rstrip()
            case Cards(illustration=True):
                return ""
            case Cards():
                lines = [f"{g.caption}: {group_text(g, block.open_card)}" for g in block.groups]
                return self.render([Items(lines), block.note])
            case CardCounts():
                return _paragraph(counts_text(block))
            case Plot():
                return self._with_links(
                    "!" + self._link(Link(block.title, block.image)), block.links
                )
            case Links():
                return "\n".join(f"- {self._link(link)}" for link in block.links)
            case Foldable():
                summary = f"<summary>{escape(block.title)}</summary>"
                start = "<details open>" if block.unfolded else "<details>"
                return f"{start}{summary}\n\n{self.render(block.blocks)}\n\n</details>"
            case Composite():
                return self.render(block.parts())
        raise TypeError(f"not a block: {block!r}")

    def _link(self, link: Link) -> str:
        return f"[{markdown_text(link.text)}]({quote(self.locate(link.file))})"

    def _with_links(self, text: str, links: Sequence[Link]) -> str:
        return " ".join([text, *map(self._link, links)]).strip()


def _paragraph(text: str) -> str:
    lines = "\\\n".join(markdown_text(line.strip()) for line in text.split("\n"))
    return _LINE_MARKS.sub(r"\1\\", lines)


def _table(table: TextTable) -> str:
    def line(cells: Sequence[object]) -> str:
        return f"| {' | '.join(markdown_text(str(cell)) for cell in cells)} |"

    sides = ("---" if column in table.left else "--:" for column in range(len(table.headers)))
    return "\n".join([line(table.headers), f"|{'|'.join(sides)}|", *map(line, table.rows)])
