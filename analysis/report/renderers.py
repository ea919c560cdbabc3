"""A section's blocks on the page and in Markdown: their variants, and links to the glossary."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from dragulji.analysis.display.as_html import HtmlRenderer, templates
from dragulji.analysis.display.as_markdown import MarkdownRenderer, markdown_text
from dragulji.analysis.display.blocks import Block, Items, Link, Plot, TextTable
from dragulji.analysis.display.layout_views import with_suit_signs
from dragulji.analysis.report.additions import Prose
from dragulji.analysis.report.content import ByKind, BySize, Findings, Inset
from dragulji.analysis.report.glossary import FirstUses, Glossary
from dragulji.analysis.report.kinds import kind_heading
from dragulji.analysis.text.messages import _

_Key = TypeVar("_Key")


@cache
def _macros() -> Any:
    return templates(__package__).get_template("report-blocks.html").module


def _page_link(text: str, anchor: str) -> str:
    return str.__str__(_macros().word(text, anchor))


def _markdown_link(text: str, anchor: str) -> str:
    return f"[{text}](#{anchor})"


@dataclass(frozen=True)
class PageRenderer(HtmlRenderer):
    words: FirstUses = field(default_factory=lambda: FirstUses(_page_link))
    links_pictures: bool = True

    def block(self, block: Block) -> str:
        match block:
            case str() | Items():
                return self._linked(super().block(block))
            case TextTable():  # a narrow column may put the margin under its figure
                return super().block(block).replace("± ", "±\xa0")
            case BySize():
                return str(_macros().sizes(_variants(block.blocks, self.render, self.words)))
            case ByKind() if block.labelled:
                variants = _variants(block.blocks, self.render, self.words)
                return str(_macros().kinds(variants, kind_heading))
            case Findings():
                return str(_macros().findings(block, self._linked))
            case Glossary():
                return str(_macros().glossary(block))
            case Inset():
                return with_suit_signs(str(_macros().inset(self.render(block.blocks))))
            case Prose():
                return block.html()
            case Plot() if self.links_pictures:
                block = replace(block, links=[Link(_("Image"), block.image), *block.links])
        return super().block(block)

    def _linked(self, html: str) -> str:
        return self.words.linked(str.__str__(html).replace(" ± ", "\xa0±\xa0"))


@dataclass(frozen=True, kw_only=True)
class ReadmeRenderer(MarkdownRenderer):
    focus: int
    words: FirstUses = field(default_factory=lambda: FirstUses(_markdown_link))

    def block(self, block: Block) -> str:
        match block:
            case str() | Items():
                return self.words.linked(super().block(block))
            case BySize():
                sizes = _variants(block.blocks, self.render, self.words)
                shown = sizes.pop(self.focus, "")
                titles = {size: _("At {players} players", players=size) for size in sizes}
                folded = (str(_macros().folded(titles[size], text)) for size, text in sizes.items())
                return "\n\n".join([shown, *folded]).strip()
            case ByKind() if block.labelled:
                return "\n\n".join(
                    f"#### {markdown_text(kind_heading(kind))}\n\n{self.render(blocks)}"
                    for kind, blocks in block.blocks.items()
                )
            case Findings():
                return "\n".join(
                    f"{number}. **{markdown_text(each.advice)}** "
                    f"{self.words.linked(markdown_text(each.evidence))}"
                    for number, each in enumerate(block.findings, 1)
                )
            case Inset():
                return with_suit_signs(super().block(block))
            case Prose():
                return block.html()
            case Glossary():
                return "\n".join(
                    f'- <a id="{term.anchor}"></a>**{markdown_text(term.name)}**: '
                    f"{markdown_text(term.meaning)}"
                    for term in block.terms
                )
        return super().block(block)


def _variants(
    blocks: Mapping[_Key, Sequence[Block]],
    render: Callable[[Sequence[Block]], str],
    words: FirstUses,
) -> dict[_Key, str]:
    """A reader sees only one of them, so each has its own first uses."""
    before, rendered, left = words.waiting, {}, set()
    for key, each in blocks.items():
        words.waiting = list(before)
        rendered[key] = render(each)
        left.update(words.waiting)
    words.waiting = [term for term in before if term in left]
    return rendered
