"""One edition of the report: its sections in order, with their findings gathered in front."""

from collections.abc import Callable, Sequence
from functools import partial

from matplotlib import style

from dragulji.analysis.display.blocks import Block
from dragulji.analysis.report.content import ByKind, BySize, Finding, Findings, Section
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.forms import Document
from dragulji.analysis.report.glossary import Glossary, terms
from dragulji.analysis.report.sections.chasing import chasing_section
from dragulji.analysis.report.sections.chips import chips_section
from dragulji.analysis.report.sections.game import game_section
from dragulji.analysis.report.sections.keep import keep_section
from dragulji.analysis.report.sections.league import league_section
from dragulji.analysis.report.sections.melds import melds_section
from dragulji.analysis.report.sections.method import method_section
from dragulji.analysis.report.sections.play import play_section
from dragulji.analysis.report.sections.rules import rules_section
from dragulji.analysis.report.sections.swings import swings_section
from dragulji.analysis.report.sections.your_table import your_table_section
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules


def compose(data: Data, flags: Sequence[str]) -> Document:
    """In the language in force. `flags` end the command that makes the report again."""
    plan = data.plan
    writers: dict[str, Callable[[Data], Section]] = {
        "2-keep": keep_section,
        "2-play": play_section,
        "3-chips": chips_section,
        "4-melds": melds_section,
        "5-chase": chasing_section,
        "6-league": league_section,
        "7-evening": swings_section,
        "8-rules": rules_section,
        "9-method": partial(method_section, flags=flags),
    }
    chapters = {}
    # The user's own matplotlib settings must not change the pictures.
    with style.context("default"), progress_bar("Drawing", len(writers)) as advance:
        for prefix, write in writers.items():
            chapters[prefix] = write(data)
            advance(1)
    # What an opening is worth comes first, since the advice on folding rests on it.
    order = sorted(chapters, key=lambda prefix: prefix != "3-chips")
    findings = [each for prefix in order for each in chapters[prefix].findings]
    front = {"1-table": your_table_section(data)} if len(plan.kinds) > 1 else {}
    front["1-findings"] = _findings_section(data, findings)
    primer = {"game": game_section(plan.rules), "words": Section(_("Words"), [Glossary(terms())])}
    shown = [each for each in findings if each.holds_at(plan.focus, plan.kinds[0])]
    return Document(
        _summary(data), plan.sizes, plan.focus, plan.kinds, shown, primer, front | chapters
    )


def _findings_section(data: Data, findings: Sequence[Finding]) -> Section:
    def at(size: int) -> ByKind:
        return ByKind(
            {
                kind: [Findings([each for each in findings if each.holds_at(size, kind)])]
                for kind in data.plan.kinds
            }
        )

    sizes: dict[int, list[Block]] = {
        size: [_("With {players} players at the table:", players=size), at(size)]
        for size in data.plan.sizes
    }
    return Section(_("The advice in short"), [BySize(sizes)])


def _summary(data: Data) -> str:
    plays = (each for table in data.tables.values() for each in table.plays.items())
    source = ngettext(
        "Advice from {n:,} hand played by computer, and from trying each choice both ways.",
        "Advice from {n:,} hands played by computer, and from trying each choice both ways.",
        sum(size * play.deals for size, play in plays),
    )
    house = [] if data.plan.rules == Rules() else [_("House rules apply.")]
    return " ".join([source, *house, _("If you know the game, skip the first section.")])
