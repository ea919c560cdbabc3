"""A report is a page or Markdown. Each form has its files, and their names."""

import hashlib
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from jinja2 import StrictUndefined

from dragulji.analysis.display.as_html import templates
from dragulji.analysis.display.as_markdown import markdown_text
from dragulji.analysis.display.blocks import Attachment, attachments_in
from dragulji.analysis.report.content import Finding, Section
from dragulji.analysis.report.kinds import kind_name
from dragulji.analysis.report.renderers import PageRenderer, ReadmeRenderer
from dragulji.analysis.text.messages import ENGLISH, _, current_locale, pgettext, speaking

# Each section's files start with its prefix, so the names are known before any work is done.
PREFIXES = (
    "1-table",
    "2-keep",
    "2-play",
    "3-chips",
    "4-melds",
    "5-chase",
    "6-league",
    "7-evening",
    "8-rules",
    "9-own",
    "9-method",
)
# Each is in its own language, whatever the report's.
LANGUAGE_NAMES = {ENGLISH: "English", "sr": "Srpski"}
_SUFFIXES = (".csv", ".png", ".html", ".toml")
_TRANSLATED = ".png"  # the editions share all other files


@dataclass(frozen=True)
class Document:
    """One edition: the report in one language."""

    title: str
    summary: str
    sizes: Sequence[int]
    focus: int
    kinds: Sequence[str]
    findings: Sequence[Finding]  # at the focus, for the first kind of table
    primer: Mapping[str, Section]  # by anchor; the same at every table, and without files
    sections: Mapping[str, Section]  # by prefix


@dataclass(frozen=True)
class Form:
    """The first edition lies in the report's folder, and any other under its language's name."""

    index: str
    template: str
    folders: Mapping[str, str] = field(default_factory=dict)  # by suffix
    has_pictures: bool = True  # beside it. A page holds its own copies

    def names(self, others: Sequence[str] = ()) -> str:
        """A pattern for every file that this form can have, with these other editions."""
        stem, home = f"({'|'.join(PREFIXES)})-[a-z0-9-]+", f"({'|'.join(f'{o}/' for o in others)})?"
        kinds = (
            f"{home * (suffix == _TRANSLATED)}{self._folder(suffix)}{stem}{re.escape(suffix)}"
            for suffix in _SUFFIXES
        )
        return "|".join([f"{home}(?i:{re.escape(self.index)})", *kinds])

    def subfolders(self, others: Sequence[str] = ()) -> list[str]:
        """Each comes before the one that it lies in."""
        plots = [
            f"{other}/{self.folders[_TRANSLATED]}"
            for other in others
            if _TRANSLATED in self.folders
        ]
        return [*self.folders.values(), *plots, *others]

    def files(self, editions: Mapping[str, Document]) -> dict[str, bytes]:
        """The indexes come last, so that they never link to a file that is not there yet."""
        homes = {language: f"{language}/" * bool(at) for at, language in enumerate(editions)}
        beside, indexes = {}, {}
        for language, document in reversed(list(editions.items())):
            for prefix, section in document.sections.items():
                for file in attachments_in(section.blocks):
                    if self.has_pictures or not file.name.endswith(_TRANSLATED):
                        beside[self._path(homes[language], prefix, file)] = file.data
            with speaking(language):
                text = f"{self._index(document, language, homes).strip()}\n"
            indexes[homes[language] + self.index] = text.encode(errors="replace")
        return beside | indexes

    def _index(self, document: Document, language: str, homes: Mapping[str, str]) -> str:
        home = homes[language]

        def seen_from_home(path: str) -> str:
            return posixpath.relpath(f"/{path}", f"/{home}")

        def locate(prefix: str, file: Attachment) -> str:
            return seen_from_home(self._path(home, prefix, file))

        primer, sections = (
            [
                (
                    key.split("-")[-1],
                    each.title,
                    self._render(each, partial(locate, key), document.focus),
                )
                for key, each in part.items()
            ]
            for part in (document.primer, document.sections)
        )
        environment = templates(__package__).overlay(
            autoescape=self._is_page, undefined=StrictUndefined, cache_size=0
        )
        environment.filters["md"] = markdown_text
        script = environment.get_template("report.js").render()
        return environment.get_template(self.template).render(
            report=document,
            primer=primer,
            sections=sections,
            kinds={kind: kind_name(kind) for kind in document.kinds},
            editions=[
                (other, LANGUAGE_NAMES[other], seen_from_home(there + self.index))
                for other, there in homes.items()
                if other != language
            ],
            words=_frame_words(language) | {"title": document.title},
            language=current_locale().replace("_", "-"),
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    @property
    def _is_page(self) -> bool:
        return self.template.endswith(".html")

    def _render(self, section: Section, locate: Callable[[Attachment], str], focus: int) -> str:
        if self._is_page:
            return PageRenderer(False, locate, links_pictures=self.has_pictures).render(
                section.blocks
            )
        return ReadmeRenderer(locate, focus=focus).render(section.blocks)

    def _path(self, home: str, prefix: str, file: Attachment) -> str:
        suffix = posixpath.splitext(file.name)[1]
        return f"{home * (suffix == _TRANSLATED)}{self._folder(suffix)}{prefix}-{file.name}"

    def _folder(self, suffix: str) -> str:
        return f"{self.folders[suffix]}/" if suffix in self.folders else ""


PAGE = Form("index.html", "report.html")
MARKDOWN = Form("README.md", "report.md", {".csv": "tables", ".png": "plots", ".html": "cards"})
PUBLISHED = Form("index.html", "report.html", {".csv": "tables", ".html": "cards"}, False)


def _frame_words(language: str) -> dict[str, str]:
    translated = _("This translation was written by a language model, and no person checked it.")
    return {
        "translated": "" if language == ENGLISH else translated,
        "sections": _("Sections"),
        "players": _("Players"),
        "sizes": _("Players at the table"),
        "table": pgettext("where people play", "Table"),
        "all": pgettext("table sizes", "all"),
    }
