"""`dragulji.report`: the book on Dragulji, made by one call."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import style

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.lineup import Policies
from dragulji.analysis.report.content import Finding, Section
from dragulji.analysis.report.data import Data, gather
from dragulji.analysis.report.folder import ReportFolder
from dragulji.analysis.report.forms import MARKDOWN, PAGE, Document
from dragulji.analysis.report.plan import checked_plan
from dragulji.analysis.report.sections.chasing import chasing_section
from dragulji.analysis.report.sections.chips import chips_section
from dragulji.analysis.report.sections.keep import keep_section
from dragulji.analysis.report.sections.league import league_section
from dragulji.analysis.report.sections.melds import melds_section
from dragulji.analysis.report.sections.method import method_section
from dragulji.analysis.report.sections.rules import rules_section
from dragulji.analysis.report.sections.swings import swings_section
from dragulji.analysis.runs.run import Run
from dragulji.analysis.studies.sizes import sizes_text
from dragulji.analysis.text.counts import Sizes
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules

DEFAULT_FOLDER = "dragulji-report"


@dataclass(frozen=True, repr=False)
class Report(Shown):
    """What `dragulji.report` wrote: the page at `path`, and all the `paths`, that one first."""

    path: Path
    paths: list[Path]
    findings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji report --json` prints."""
        return {
            "path": str(self.path),
            "paths": [str(path) for path in self.paths],
            "findings": self.findings,
        }

    def _blocks(self) -> list[Block]:
        wrote = ngettext(
            "Wrote {path}, and {n:,} file beside it.",
            "Wrote {path}, and {n:,} files beside it.",
            len(self.paths) - 1,
            path=self.path,
        )
        return [*self.findings, wrote]


def report(
    players: Sizes | None = None,
    *,
    deals: int | str | None = None,
    out: FilePath = DEFAULT_FOLDER,
    policy: Policies | None = None,
    opponents: Policies | None = None,
    run: Run | FilePath | None = None,
    quick: bool = False,
    markdown: bool = False,
    seed: int | None = None,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Report:
    """Write the strategy report to `out`, in place of any earlier one there.

    By default it covers 2, 4, 6 and 9 `expert` players, with 100,000 plain `deals` a table and the
    other studies in proportion. A stored `run` brings its own deals, players, policies and rules.
    With `opponents`, one policy or a list in seat order, the advice is for `policy` at that table.
    """
    form = MARKDOWN if markdown else PAGE
    any_name = re.compile(f"{PAGE.names}|{MARKDOWN.names}")
    folder = ReportFolder(out, [*form.folders.values()], re.compile(form.names), any_name)
    plan = checked_plan(players, deals, policy, run, quick, seed, rules, opponents)
    with folder.claimed():
        with open_workers(threads, scheduler) as workers:
            data = gather(plan, workers)
        document = compose(data, markdown)
        files = form.files(document)
        folder.replace_with(files)
    paths = [folder.path / name for name in dict.fromkeys([form.index, *files])]
    return Report(paths[0], paths, [" ".join(finding) for finding in document.findings])


def compose(data: Data, markdown: bool) -> Document:
    writers: list[Callable[[Data], Section]] = [
        keep_section,
        chips_section,
        melds_section,
        chasing_section,
        league_section,
        swings_section,
        rules_section,
        lambda data: method_section(data, markdown),
    ]
    sections = []
    # The user's own matplotlib settings must not change the pictures.
    with style.context("default"), progress_bar("Drawing", len(writers)) as advance:
        for write in writers:
            sections.append(write(data))
            advance(1)
    keep, chips, *rest = (section.findings for section in sections)
    findings: list[Finding] = [chips[0], *keep, *chips[1:], *(each for f in rest for each in f)]
    return Document(_summary(data), data.plan.sizes, data.plan.focus, findings, sections)


def _summary(data: Data) -> str:
    plan, hands = data.plan, sum(size * play.deals for size, play in data.plays.items())
    names = listed(dict.fromkeys(policy.name for policy in plan.policies))
    source = ngettext(
        "From {n:,} hand at tables of {players} players, played by {policies}, and from studies "
        "that play each choice both ways.",
        "From {n:,} hands at tables of {players} players, played by {policies}, and from studies "
        "that play each choice both ways.",
        hands,
        players=sizes_text(plan.sizes),
        policies=names,
    )
    rules = _("The default rules apply.") if plan.rules == Rules() else _("House rules apply.")
    return " ".join([source, rules, _("Chips are net winnings, and every ± is a 95% interval.")])
