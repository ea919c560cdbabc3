"""Blocks as HTML, for a notebook or a page. All text is escaped."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from urllib.parse import quote

from dragulji.analysis.display.blocks import (
    Attachment,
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
    Link,
    Links,
    Plot,
    TextTable,
    Tinted,
)
from dragulji.analysis.display.card_faces import group_html

# The look of each tag, or tag.class, where there is no style sheet.
_INLINE_STYLES = {
    "p": "margin:6px 0",
    "h3": "margin:12px 0 4px;font-size:1em;font-weight:bold",
    "ol": "margin:0 0 6px;padding-left:22px",
    "ul": "margin:0 0 6px;padding-left:22px",
    "figure": "margin:6px 0;break-inside:avoid",
    "img": "max-width:100%;height:auto",
    "div.scroll": "overflow-x:auto",
    "table.numbers": "margin:0",
    "table.prose": "margin:0",
    "table.chart": "margin:0;width:100%;max-width:190mm;border-collapse:collapse;font-size:12px;"
    "table-layout:fixed;-webkit-print-color-adjust:exact;print-color-adjust:exact",
    "th": "padding:2px 8px;text-align:right",
    "td": "padding:2px 8px;text-align:right",
    "th.left": "padding:2px 8px;text-align:left",
    "td.left": "padding:2px 8px;text-align:left",
    "th.tinted": "padding:3px 1px;text-align:center",
    "td.tinted": "padding:4px 1px;text-align:center;border:1px solid #fff;color:#222",
}


def notebook_html(blocks: Iterable[Block]) -> str:
    return in_notebook(HtmlRenderer().render(blocks))


def in_notebook(html: str) -> str:
    # The classes stop Jupyter from typesetting text between dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


@dataclass(frozen=True)
class HtmlRenderer:
    """To show a `Composite` in a way of its own, override `block`."""

    inline: bool = True  # else the elements have classes, for a style sheet
    locate: Callable[[Attachment], str] = attrgetter("name")  # a file's path from the page

    def render(self, blocks: Iterable[Block]) -> str:
        return "\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: Block) -> str:
        match block:
            case str():
                return self._tag("p", _lines(block)) if block else ""
            case Heading():
                return self._tag("h3", escape(block.text))
            case Lead():
                return self._tag("p", f"<strong>{_lines(block.text)}</strong>")
            case Items():
                items = "".join(f"<li>{_lines(line)}</li>" for line in block.lines)
                return self._tag("ol" if block.numbered else "ul", items) if items else ""
            case Code():
                return f"<pre><code>{escape(block.text)}</code></pre>"
            case TextTable():
                return self._figure(self._table(block), block.note, block.links)
            case Cards():
                groups = [group_html(group, block.open_card) for group in block.groups]
                rows = groups if block.stacked else ["".join(groups)]
                return "".join(f"<div>{row}</div>" for row in rows) + self.block(block.note)
            case CardCounts():
                each = [CardGroup(f"×{count}", [card]) for card, count in block.counts]
                return self.block(Cards(each, block.open_card))
            case Plot():
                return self._figure(self._image(block), "", block.links)
            case Links():
                return self._tag("p.links", self._links(block.links))
            case Foldable():
                summary = f"<summary>{escape(block.title)}</summary>"
                start = "<details open>" if block.unfolded else "<details>"
                return f"{start}{summary}\n{self.render(block.blocks)}</details>"
            case Composite():
                return self.render(block.parts())
        raise TypeError(f"not a block: {block!r}")

    def _start(self, selector: str, attributes: str = "", style: str = "") -> str:
        """The opening tag for a selector such as `td.left`."""
        tag, _dot, kind = selector.partition(".")
        if self.inline:
            style = ";".join(filter(None, (_INLINE_STYLES.get(selector), style)))
        elif kind:
            attributes = f' class="{kind}"{attributes}'
        return f'<{tag}{attributes} style="{escape(style)}">' if style else f"<{tag}{attributes}>"

    def _tag(self, selector: str, html: str, attributes: str = "", style: str = "") -> str:
        return f"{self._start(selector, attributes, style)}{html}</{selector.partition('.')[0]}>"

    def _links(self, links: Sequence[Link]) -> str:
        return "".join(
            " " + self._tag("a.file", escape(text), f' href="{quote(self.locate(file))}"')
            for text, file in links
        )

    def _figure(self, html: str, note: str, links: Sequence[Link]) -> str:
        caption = _lines(note) + self._links(links)
        return self._tag("figure", html + (caption and self._tag("figcaption", caption)))

    def _image(self, plot: Plot) -> str:
        width, height = plot.size
        data = b64encode(plot.image.data).decode()
        described = f' alt="{escape(plot.title)}" width="{width}" height="{height}"'
        source = f' src="data:image/png;base64,{data}"'
        return self._start("img", described + source, f"--pixels:{width}px")

    def _table(self, table: TextTable) -> str:
        tinted = {at for row in table.rows for at, c in enumerate(row) if isinstance(c, Tinted)}

        def cell(tag: str, column: int, value: object) -> str:
            kind = ".tinted" if column in tinted else ".left" if column in table.left else ""
            if isinstance(value, Tinted):
                style = f"background:{value.colour}"
                return self._tag(tag + kind, escape(value.text), style=style)
            return self._tag(tag + kind, _lines(str(value)), ' scope="col"' if tag == "th" else "")

        def line(tag: str, cells: Sequence[object]) -> str:
            return f"<tr>{''.join(cell(tag, *each) for each in enumerate(cells))}</tr>"

        body = "\n".join(line("td", row) for row in table.rows)
        html = f"<thead>{line('th', table.headers)}</thead>\n<tbody>{body}</tbody>"
        kind = "chart" if tinted else "prose" if table.prose else "numbers"
        return self._tag("div.scroll", self._tag(f"table.{kind}", html), ' tabindex="0"')


def _lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")
