"""The report's section on card play: rules of thumb, each with its measured worth."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd

from dragulji.analysis.display.blocks import Block, Foldable, Heading, Items, Lead, TextTable
from dragulji.analysis.display.figures import show_chips, show_number
from dragulji.analysis.report.content import ByKind, BySize, CsvLinks, Finding, Section, csv_links
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.kinds import file_name
from dragulji.analysis.report.sections.play_pickups import pickup_block
from dragulji.analysis.report.sections.play_rules import (
    discarding_order,
    drawing_order,
    example_block,
    wordings,
)
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import THIN_DEALS, sign_of
from dragulji.analysis.studies.card_play.study import CardPlay
from dragulji.analysis.studies.card_play.worths import LESSONS, Worths
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text

# Fixed beforehand, so that luck does not choose the lesson that is headlined.
_HEADLINED = "leave_melds"


def play_section(data: Data) -> Section:
    studies, words = {kind: table.card_play for kind, table in data.tables.items()}, wordings()

    def by_table(blocks: Callable[[str, CardPlay, int], list[Block]]) -> Block:
        sizes = data.plan.sizes
        return ByKind(
            {k: [BySize({n: blocks(k, study, n) for n in sizes})] for k, study in studies.items()}
        )

    numbers = {
        kind: csv_links(file_name(kind, "lessons"), pd.DataFrame(_rows(study)))
        for kind, study in studies.items()
    }
    blocks: list[Block] = [
        _(
            "Here are rules of thumb for drawing and discarding. A computer player, thumb, "
            "follows them all and knows nothing else. To price a rule, it played the same deals "
            "with that rule and without it. Nobody folded."
        ),
        by_table(lambda kind, study, size: _summary(study, size, numbers[kind])),
    ]
    for lesson in LESSONS:
        blocks += [
            Heading(words[lesson].title),
            words[lesson].rule,
            by_table(partial(_verdict_blocks, lesson)),
        ]
        if example := data.usual.card_play.examples.get(lesson):
            blocks.append(example_block(lesson, example))
    blocks += [
        Heading(_("Read the pick-ups to find a safe card")),
        ByKind({kind: [pickup_block(kind, study)] for kind, study in studies.items()}),
        Heading(_("Put the rules together")),
        _("This is all that thumb does. To draw:"),
        Items(drawing_order(), numbered=True),
        _(
            "To discard, go out if you can. If not, go down this list until one card is left, "
            "and skip any line that would leave you nothing to throw:"
        ),
        Items(discarding_order(), numbered=True),
        Foldable(
            _("How thumb and expert compare with greedy"),
            [ByKind({kind: [_edges(kind, study)] for kind, study in studies.items()})],
        ),
    ]
    findings = [
        each._replace(kind=kind)
        for kind, study in studies.items()
        for size in data.plan.sizes
        for each in play_findings(study, size)
    ]
    return Section(_("What to take and what to throw"), blocks, findings)


def claims(worths: Worths) -> Claims[str]:
    """A rule that seldom matters has few samples, however many deals were played."""
    thin = [name for name, each in worths.lessons.items() if each.changed < THIN_DEALS]
    return Claims({name: each.gain for name, each in worths.lessons.items()}, thin)


def verdict(lesson: str, worths: Worths) -> tuple[str, str]:
    """Whether to follow the rule, and what that rests on."""
    (gain, changed), sign = worths.lessons[lesson], claims(worths).sign(lesson)
    chips = show_chips(gain, digits=2)
    if changed < THIN_DEALS:
        said = _("It mattered in too few deals to be priced.")
    elif sign > 0:
        said = _("It pays: {chips} chips a deal.", chips=chips)
    elif sign < 0:
        said = _("Do not follow it at this table. It loses: {chips} chips a deal.", chips=chips)
    elif gain.low > 0:
        said = _("It seems to pay, but that is not yet sure: {chips} chips a deal.", chips=chips)
    else:
        said = _("It shows no clear gain: {chips} chips a deal.", chips=chips)
    sample = ngettext(
        "Against {rivals}, it changed the result of {changed:,} out of {n:,} deal.",
        "Against {rivals}, it changed the result of {changed:,} out of {n:,} deals.",
        worths.deals,
        rivals=worths.rivals,
        changed=changed,
    )
    return said, f"{wordings()[lesson].otherwise} {sample}"


def _verdict_blocks(lesson: str, _kind: str, study: CardPlay, size: int) -> list[Block]:
    said, basis = verdict(lesson, study.worths[size])
    return [Lead(said), basis]


def _tables(study: CardPlay, size: int) -> list[Worths]:
    """The rivals, and then greedy unless that is who they are."""
    return list(
        {each[size].rivals: each[size] for each in (study.worths, study.yardstick)}.values()
    )


def _summary(study: CardPlay, size: int, numbers: CsvLinks) -> list[Block]:
    tables = _tables(study, size)
    rows = [
        (wording.title, *(_cell(lesson, worths) for worths in tables))
        for lesson, wording in wordings().items()
    ]
    headers = _("Rule of thumb"), *(_("Against {rivals}", rivals=each.rivals) for each in tables)
    note = ngettext(
        "Chips a deal that each rule adds to the others, so they do not sum to the whole. A dash: "
        "too few deals to tell. {players} players, {n:,} deal.",
        "Chips a deal that each rule adds to the others, so they do not sum to the whole. A dash: "
        "too few deals to tell. {players} players, {n:,} deals.",
        tables[0].deals,
        players=size,
    )
    return [_together(study.yardstick[size]), TextTable(headers, rows, note=note, links=numbers)]


def _cell(lesson: str, worths: Worths) -> str:
    gain, changed = worths.lessons[lesson]
    return "–" if changed < THIN_DEALS else show_chips(gain, digits=2)


def _together(worths: Worths) -> str:
    said = _(
        "Against {rivals}, the rules together are worth {thumb} chips a deal over playing as "
        "greedy does, and expert's card play is worth {expert}.",
        rivals=worths.rivals,
        thumb=show_chips(worths.thumb_edge, digits=1),
        expert=show_chips(worths.expert_edge, digits=1),
    )
    if sign_of(worths.share) <= 0:
        return said
    return " ".join([said, _("So the rules keep {share} of expert's edge.", share=_share(worths))])


def _share(worths: Worths) -> str:
    if not sign_of(worths.share):
        return "–"
    value, margin = (
        show_number(100 * each, 0, False) for each in (worths.share.value, worths.share.margin)
    )
    return f"{value}% ± {margin}"


def _edges(kind: str, study: CardPlay) -> TextTable:
    numbers = csv_links(file_name(kind, "edges"), pd.DataFrame(_edge_rows(study)))
    rows = [
        (
            each.rivals,
            *(show_chips(edge, digits=1) for edge in (each.thumb_edge, each.expert_edge)),
            _share(each),
            figure_text(each.deals),
        )
        for size in study.worths
        for each in _tables(study, size)
    ]
    note = _("Chips a deal more than greedy makes in the same seat, with nobody folding.")
    headers = _("Rivals"), "thumb", "expert", _("Share kept"), _("Deals")
    return TextTable(headers, rows, note=note, links=numbers)


def play_findings(study: CardPlay, size: int) -> Iterator[Finding]:
    worths, yardstick = study.worths[size], study.yardstick[size]
    if claims(worths).sign("throw_loners") >= 0:
        advice = _(
            "Keep every wild, and all that your opening needs. Throw first a card with nothing "
            "near it in its suit: an honour, a 2 or a 10 before the others. Next goes a second "
            "copy."
        )
        yield Finding(advice, verdict("throw_loners", worths)[0], size)
    if claims(worths).sign(_HEADLINED) > 0:
        evidence = _(
            "Leaving such cards gains {chips} chips a deal against {rivals}, with nobody folding.",
            chips=show_chips(worths.lessons[_HEADLINED].gain),
            rivals=worths.rivals,
        )
        advice = _("Until you have an opening, do not take the pile for an ordinary meld.")
        yield Finding(advice, evidence, size)
    if yardstick.deals >= THIN_DEALS and sign_of(yardstick.thumb_edge) > 0:
        yield Finding(
            _("Learn the rules of thumb for card play."), _together(yardstick), size, in_short=False
        )


def _columns(figures: Mapping[str, Any]) -> dict[str, float]:
    return {
        f"{name}{end}": value
        for name, figure in figures.items()
        for end, value in zip(("", "_low", "_high"), figure, strict=True)
    }


def _rows(study: CardPlay) -> Iterator[dict[str, Any]]:
    for size in study.worths:
        for each in _tables(study, size):
            for lesson, (gain, changed) in each.lessons.items():
                where = {"players": size, "rivals": each.rivals, "lesson": lesson}
                yield where | {"deals": each.deals, "changed": changed} | _columns({"gain": gain})


def _edge_rows(study: CardPlay) -> Iterator[dict[str, Any]]:
    for size in study.worths:
        for each in _tables(study, size):
            figures = {"thumb": each.thumb_edge, "expert": each.expert_edge, "share": each.share}
            yield {"players": size, "rivals": each.rivals, "deals": each.deals} | _columns(figures)
