"""A report's two forms, the page and the Markdown: the files of each, and their names."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from jinja2 import Environment, PackageLoader, StrictUndefined

from dragulji.analysis.report.content import File, Finding, Section, files_in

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
# Marks that could start emphasis, a link, a tag, an entity, a table cell or mathematics.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<>|&$~#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


@dataclass(frozen=True)
class Document:
    summary: str
    sizes: Sequence[int]
    focus: int
    findings: Sequence[Finding]
    sections: Sequence[Section]  # in the order of PREFIXES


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

    def path(self, prefix: str, file: File) -> str:
        return f"{self._folder(PurePosixPath(file.name).suffix)}{prefix}-{file.name}"

    def files(self, document: Document) -> dict[str, bytes]:
        """The index comes last, so that it never links to a file that is not there yet."""
        sections = list(zip(PREFIXES, document.sections, strict=True))
        templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=self.template.endswith(".html"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters |= {
            "kind": lambda block: type(block).__name__,
            "base64": lambda data: base64.b64encode(data).decode(),
            "md": as_markdown_text,
        }
        text = templates.get_template(self.template).render(
            report=document, sections=sections, path=self.path
        )
        beside = {
            self.path(prefix, file): file.data
            for prefix, section in sections
            for file in files_in(section.blocks)
        }
        index = re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
        return beside | {self.index: index.encode(errors="replace")}

    def _folder(self, suffix: str) -> str:
        return f"{self.folders[suffix]}/" if suffix in self.folders else ""


PAGE = Form("index.html", "report.html")
MARKDOWN = Form("README.md", "report.md", {".csv": "tables", ".png": "plots", ".html": "cards"})


def as_markdown_text(text: str) -> str:
    return _MARKDOWN_MARKS.sub(lambda mark: "\\" + mark[0], text)
