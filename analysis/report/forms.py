"""A report's two forms, the page and the Markdown: the files of each, and their names."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath

from jinja2 import Environment, PackageLoader, StrictUndefined

from dragulji.analysis.display.as_html import HtmlRenderer
from dragulji.analysis.display.as_markdown import MarkdownRenderer, markdown_text
from dragulji.analysis.display.blocks import Attachment, Block, Foldable, Link, Plot, attachments_in
from dragulji.analysis.report.content import BySize, Finding, Inset, Section
from dragulji.analysis.text.messages import _, current_language, pgettext

# Each section's files start with its prefix, so the names are known before any work is done.
PREFIXES = (
    "2-keep",
    "3-chips",
    "4-melds",
    "5-chase",
    "6-league",
    "7-evening",
    "8-rules",
    "9-method",
)
_SUFFIXES = (".csv", ".png", ".html", ".toml")


@dataclass(frozen=True)
class Document:
    summary: str
    sizes: Sequence[int]
    focus: int
    findings: Sequence[Finding]
    sections: Sequence[Section]  # in the order of PREFIXES


class _PageRenderer(HtmlRenderer):
    def block(self, block: Block) -> str:
        match block:
            case BySize():
                return "\n".join(
                    f'<div class="size size-{size}">\n{self.render(blocks)}\n</div>'
                    for size, blocks in block.blocks.items()
                )
            case Inset():
                return f'<div class="inset">{self.render(block.framed)}</div>'
            case Plot():
                block = replace(block, links=[Link(_("Image"), block.image), *block.links])
        return super().block(block)


@dataclass(frozen=True, kw_only=True)
class _PublishedRenderer(MarkdownRenderer):
    focus: int

    def block(self, block: Block) -> str:
        if not isinstance(block, BySize):
            return super().block(block)
        folded = [
            Foldable(_("At {players} players", players=size), blocks)
            for size, blocks in block.blocks.items()
            if size != self.focus
        ]
        return self.render([*block.blocks[self.focus], *folded])


@dataclass(frozen=True)
class Form:
    index: str
    template: str
    folders: Mapping[str, str] = field(default_factory=dict)  # by suffix

    @property
    def names(self) -> str:
        """A pattern for every file that this form can have."""
        stem = f"({'|'.join(PREFIXES)})-[a-z0-9-]+"
        kinds = (f"{self._folder(suffix)}{stem}{re.escape(suffix)}" for suffix in _SUFFIXES)
        return "|".join([f"(?i:{re.escape(self.index)})", *kinds])

    def path(self, prefix: str, file: Attachment) -> str:
        return f"{self._folder(PurePosixPath(file.name).suffix)}{prefix}-{file.name}"

    def files(self, document: Document) -> dict[str, bytes]:
        """The index comes last, so that it never links to a file that is not there yet."""
        sections = list(zip(PREFIXES, document.sections, strict=True))
        rendered = [
            (prefix[2:], section.title, self._render(section, partial(self.path, prefix), document))
            for prefix, section in sections
        ]
        templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=self._is_page,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["md"] = markdown_text
        text = templates.get_template(self.template).render(
            report=document, sections=rendered, words=_frame_words(), language=current_language()
        )
        beside = {
            self.path(prefix, file): file.data
            for prefix, section in sections
            for file in attachments_in(section.blocks)
        }
        return beside | {self.index: f"{text.strip()}\n".encode(errors="replace")}

    @property
    def _is_page(self) -> bool:
        return self.template.endswith(".html")

    def _render(self, section: Section, locate: Callable[[Attachment], str], of: Document) -> str:
        if self._is_page:
            return _PageRenderer(inline=False, locate=locate).render(section.blocks)
        return _PublishedRenderer(locate, focus=of.focus).render(section.blocks)

    def _folder(self, suffix: str) -> str:
        return f"{self.folders[suffix]}/" if suffix in self.folders else ""


PAGE = Form("index.html", "report.html")
MARKDOWN = Form("README.md", "report.md", {".csv": "tables", ".png": "plots", ".html": "cards"})


def _frame_words() -> dict[str, str]:
    return {
        "title": _("How to play Dragulji"),
        "findings": _("The findings"),
        "sections": _("Sections"),
        "players": _("Players"),
        "sizes": _("Players at the table"),
        "all": pgettext("table sizes", "all"),
    }
