"""One edition of the report has its chapters in order, with their advice gathered in front."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from matplotlib import style

from dragulji.analysis.display.blocks import Block
from dragulji.analysis.model.setting import rules_note
from dragulji.analysis.report.additions import Additions, read_additions
from dragulji.analysis.report.content import ByKind, BySize, Finding, Findings, Section
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.forms import Document
from dragulji.analysis.report.glossary import Glossary, terms
from dragulji.analysis.report.sections.chasing import chasing_section
from dragulji.analysis.report.sections.chips import chips_section
from dragulji.analysis.report.sections.evening import evening_section
from dragulji.analysis.report.sections.game import game_section
from dragulji.analysis.report.sections.keep import keep_section
from dragulji.analysis.report.sections.league import league_section
from dragulji.analysis.report.sections.melds import melds_section
from dragulji.analysis.report.sections.method import method_section
from dragulji.analysis.report.sections.play import play_section
from dragulji.analysis.report.sections.rules import rules_section
from dragulji.analysis.report.sections.your_table import your_table_section
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError, one_of
from dragulji.sim.base.progress import progress_bar

_WRITERS: dict[str, Callable[[Data], Section]] = {
    "1-table": your_table_section,
    "2-keep": keep_section,
    "2-play": play_section,
    "5-chase": chasing_section,
    "3-chips": chips_section,
    "4-melds": melds_section,
    "7-evening": evening_section,
    "6-league": league_section,
    "8-rules": rules_section,
}
# These come whatever is chosen, since every other chapter leans on them.
_ALWAYS = ("words", "findings", "method")
CHAPTERS = ("game", *(prefix.split("-")[1] for prefix in _WRITERS))
MAX_TITLE = 200


@dataclass(frozen=True)
class Contents:
    """What the user chose to have in the report."""

    chapters: Sequence[str] = CHAPTERS
    title: str | None = None
    own: Additions | None = None

    @property
    def flags(self) -> list[str]:
        """What the command needs to make the same."""
        chosen = ["--chapters", *(self.chapters or _ALWAYS[-1:])]
        flags = chosen if tuple(self.chapters) != CHAPTERS else []
        return flags + (["--title", self.title] if self.title else [])


def read_contents(chapters: object, title: object, add: object) -> Contents:
    if title is not None and not (isinstance(title, str) and 0 < len(title.strip()) <= MAX_TITLE):
        raise InputError(f"title must be text of 1 to {MAX_TITLE} characters")
    asked = CHAPTERS if chapters is None else chapters if is_several(chapters) else [chapters]
    known = (*CHAPTERS, *_ALWAYS)
    chosen = {one_of("chapter", name, known) for name in islice(asked, 10 * len(known))}
    return Contents([each for each in CHAPTERS if each in chosen], title, read_additions(add))


def compose(data: Data, contents: Contents, flags: Sequence[str]) -> Document:
    """Write in the language in force. `flags` end the command that makes the report again."""
    plan, chapters = data.plan, {}
    chosen = [prefix for prefix in _WRITERS if prefix.split("-")[1] in contents.chapters]
    chosen = [prefix for prefix in chosen if prefix != "1-table" or len(plan.kinds) > 1]
    # The user's own matplotlib settings must not change the pictures.
    with style.context("default"), progress_bar("Report", len(chosen)) as advance:
        for prefix in chosen:
            section = _WRITERS[prefix](data)
            advice = _advice(data, section.findings)
            chapters[prefix] = replace(section, blocks=[*advice, *section.blocks])
            advance(1)
    findings = [each for section in chapters.values() for each in section.findings if each.in_short]
    front = {"1-table": chapters.pop("1-table")} if "1-table" in chapters else {}
    if findings and len(chosen) > 1:
        front["1-findings"] = Section(_("The advice in short"), _advice(data, findings))
    back = {"9-own": contents.own.section()} if contents.own else {}
    back["9-method"] = method_section(data, [*contents.flags, *flags], bool(contents.own))
    primer = {"game": game_section(plan.rules)} if "game" in contents.chapters else {}
    primer["words"] = Section(_("Words"), [Glossary(terms())])
    return Document(
        contents.title or _("How to play Dragulji"),
        _summary(data, contents),
        plan.sizes,
        plan.focus,
        plan.kinds,
        [each for each in findings if each.holds_at(plan.focus, plan.kinds[0])],
        primer,
        front | chapters | back,
    )


def _advice(data: Data, findings: Sequence[Finding]) -> list[Block]:
    def at(size: int) -> list[Block]:
        shown = {k: [each for each in findings if each.holds_at(size, k)] for k in data.plan.kinds}
        kinds = ByKind({kind: [Findings(own)] for kind, own in shown.items() if own})
        return [_("With {players} players at the table:", players=size), kinds]

    return [BySize({size: at(size) for size in data.plan.sizes})] if findings else []


def _summary(data: Data, contents: Contents) -> str:
    said = [_("Advice from deals played by computer, and from trying each choice both ways.")]
    if rivals := data.plan.opponents:
        said.append(_("Rivals: {opponents}.", opponents=rivals.name))
    said.append(rules_note(data.plan.rules))
    if "game" in contents.chapters:
        said.append(_("If you know the game, skip the first section."))
    return " ".join(filter(None, said))
