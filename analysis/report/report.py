"""`dragulji.report`: the book on Dragulji, made by one call."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.report.compose import Contents, compose, read_contents
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.folder import ReportFolder
from dragulji.analysis.report.forms import MARKDOWN, PAGE, PUBLISHED, Form
from dragulji.analysis.report.plan import checked_plan
from dragulji.analysis.runs.run import Run
from dragulji.analysis.text.counts import Sizes, is_several
from dragulji.analysis.text.messages import ENGLISH, LANGUAGES, check_language, ngettext, speaking
from dragulji.sim.base.errors import InputError

_MOST_LANGUAGES = 20  # as given, repeats included
DEFAULT_FOLDER = "dragulji-report"


@dataclass(frozen=True, repr=False)
class Report(Result):
    """What `dragulji.report` wrote: the page at `path`, and all the `paths`, that one first."""

    path: Path
    paths: list[Path]
    findings: list[str]
    _lang: str = ENGLISH

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji report --json` prints."""
        return {
            "path": str(self.path),
            "paths": [str(path) for path in self.paths],
            "findings": self.findings,
        }

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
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
    chapters: str | Iterable[str] | None = None,
    add: Any = None,
    title: str | None = None,
    lang: str | Iterable[str] = "en",
    seed: int | None = None,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Report:
    """Write the strategy report to `out`, in place of any earlier one there.

    By default it covers 2, 4, 6 and 9 `expert` players, with 100,000 plain `deals` a table and the
    other studies in proportion. A stored `run` brings its own deals, players, policies and rules.
    With `opponents`, one policy or a list in seat order, the advice is for `policy` at that table.
    With several languages in `lang`, each after the first gets a folder inside `out`.

    Only the `chapters` named are computed. `add` lists Markdown text, results, DataFrames and Axes
    of your own, which make a further chapter.
    """
    form, languages = MARKDOWN if markdown else PAGE, _languages(lang)
    folder = folder_for(out, form, languages)
    with speaking(languages[0]):
        plan = checked_plan(players, deals, policy, run, quick, seed, rules, opponents)
        contents = read_contents(chapters, title, add)
    with folder.claimed(), open_workers(threads, scheduler) as workers:
        return write_editions(Data(plan, workers), contents, folder, form, languages)


def folder_for(out: FilePath, form: Form, languages: Sequence[str]) -> ReportFolder:
    others = languages[1:]
    any_name = "|".join(each.names(LANGUAGES) for each in (PAGE, MARKDOWN, PUBLISHED))
    wanted = re.compile(form.names(others))
    return ReportFolder(out, form.subfolders(others), wanted, re.compile(any_name))


def write_editions(
    data: Data, contents: Contents, folder: ReportFolder, form: Form, languages: Sequence[str]
) -> Report:
    """Claim the folder first."""
    flags = ["--markdown"] * (form is MARKDOWN)
    if list(languages) != [ENGLISH]:
        flags += [word for language in languages for word in ("--lang", language)]
    editions = {}
    for language in languages:
        with speaking(language):
            editions[language] = compose(data, contents, flags)
    files = form.files(editions)
    folder.replace_with(files)
    paths = [folder.path / name for name in dict.fromkeys([form.index, *files])]
    findings = [f"{each.advice} {each.evidence}" for each in editions[languages[0]].findings]
    return Report(paths[0], paths, findings, languages[0])


def _languages(lang: str | Iterable[str]) -> list[str]:
    given = islice(lang, _MOST_LANGUAGES) if is_several(lang) else [lang]
    languages = list(dict.fromkeys(map(check_language, given)))
    if not languages:
        raise InputError("lang must name at least one language")
    return languages
