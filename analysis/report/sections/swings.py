"""The report's section on an evening's swings."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips, show_number
from dragulji.analysis.display.plots import (
    Labels,
    claims_of,
    error_bars,
    label,
    phone_axes,
    zero_line,
)
from dragulji.analysis.matches.rotations import Edge
from dragulji.analysis.report.content import (
    ByKind,
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.kinds import file_name
from dragulji.analysis.report.sections.league import league_cells
from dragulji.analysis.report.sections.seats import seat_findings
from dragulji.analysis.stats.differences import samples_to_show
from dragulji.analysis.stats.intervals import THIN_DEALS, UNKNOWN, Estimate, sign_of, standard_error
from dragulji.analysis.studies.evenings import COVERED, FEWEST_EVENINGS, Evenings, running_totals
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text

_USUAL_LENGTH = LENGTHS[1]
_SURE = 0.95


def swings_section(data: Data) -> Section:
    kinds: dict[str, list[Block]] = {}
    findings = []
    for kind, table in data.tables.items():
        found = {n: {k: evenings_of(chips, k) for k in LENGTHS} for n, chips in table.chips.items()}
        rows = [
            {"players": size, "deals": length, "evenings": each.count}
            | each.bad.columns("worst_twentieth")
            | each.good.columns("best_twentieth")
            | each.bring.columns("chips_to_bring")
            for size, lengths in found.items()
            for length, each in lengths.items()
        ]
        numbers = csv_links(file_name(kind, "swings"), pd.DataFrame(rows))
        kinds[kind] = [BySize({n: _swings(data, kind, n, found[n], numbers) for n in found})]
        findings += [
            finding(size, found[size][_USUAL_LENGTH])._replace(size=size, kind=kind)
            for size in found
        ]
    claims = claims_of(league_cells(data))
    skill = {
        (size, b): (edge, deals_to_show(edge, size) if claims.sign((size, a, b)) else UNKNOWN)
        for (size, a, b), edge in data.league.items()
        if a == data.plan.policy.name
    }
    needs = [
        {"players": size, "table": table, "games": edge.games}
        | edge.chips.columns("edge")
        | deals.columns("deals_to_show")
        for (size, table), (edge, deals) in skill.items()
    ]
    needs_file = csv_links("deals-to-show-skill", pd.DataFrame(needs))
    blocks: list[Block] = [
        _(
            "Everyone here plays equally well and the deal goes round, so these swings are all "
            "luck. If you settle after each deal, the chips to bring last through {share:.0%} of "
            "evenings.",
            share=COVERED,
        ),
        ByKind(kinds),
        Heading(_("How long skill takes to show")),
        _(
            "Suppose that you play like {policy}, and the others do not. After this many deals "
            "you are {sure:.0%} sure to be ahead, or behind if they play better. The brackets give "
            "the range that the margin allows.",
            policy=data.plan.policy.name,
            sure=_SURE,
        ),
        BySize({size: [_skill(size, skill, needs_file)] for size in data.plan.sizes}),
    ]
    return Section(_("An evening's swings"), blocks, [*findings, *seat_findings(data)])


def deals_to_show(edge: Edge, players: int) -> Estimate:
    """Unknown if the edge may be zero."""
    chips = edge.chips
    if not sign_of(chips) or edge.games < THIN_DEALS or math.isinf(edge.variance_ratio):
        return UNKNOWN
    error = standard_error(chips, edge.games // players)
    return samples_to_show(chips, error**2 * edge.variance_ratio * edge.games, _SURE)


def _swings(
    data: Data, kind: str, size: int, found: Mapping[int, Evenings], numbers: CsvLinks
) -> list[Block]:
    rows = [
        (
            str(length),
            *(show_chips(figure, digits=0) for figure in (each.bad, each.good)),
            show_chips(each.bring, signed=False, digits=0),
            figure_text(each.count),
        )
        for length, each in found.items()
    ]
    headers = _("Deals"), _("Bad night"), _("Good night"), _("Chips to bring"), _("Evenings played")
    note = _(
        "{players} players. One evening in twenty is worse than bad, and one better than good.",
        players=size,
    )
    table = TextTable(headers, rows, note=note, links=numbers)
    enough = {length: each for length, each in found.items() if each.count >= FEWEST_EVENINGS}
    if not enough:
        too_few = ngettext(
            "Figures need at least {n} evening.",
            "Figures need at least {n} evenings.",
            FEWEST_EVENINGS,
        )
        return [table, too_few]
    if size != data.plan.focus:
        return [table]
    return [
        plot_block(
            file_name(kind, "swings"), _fan(data.tables[kind].chips[size], size, enough), numbers
        ),
        table,
    ]


def _fan(chips: NDArray[Any], size: int, found: Mapping[int, Evenings]) -> Axes:
    length, ax = max(found), phone_axes(None, 3.9)
    bands = np.quantile(running_totals(chips, length), SPREAD, axis=(0, 2))
    bad, low, high, good = np.pad(bands, ((0, 0), (1, 0)))
    deals, most, half = np.arange(length + 1), _("9 evenings in 10"), _("Half of them")
    ax.fill_between(deals, bad, good, color=plot_style.SKY, alpha=0.3, lw=0, label=most)
    ax.fill_between(deals, low, high, color=plot_style.BLUE, alpha=0.5, lw=0, label=half)
    zero_line(ax)
    ends = [(at, end) for at, each in found.items() for end in (each.bad, each.good)]
    error_bars(ax, [ends], joined=False, colours=[plot_style.INK])
    ax.legend(frameon=False, loc="upper left")
    last = found[length]
    title = ngettext(
        "At {players} players, luck alone can leave you at {bad} or {good} chips after {n} deal.",
        "At {players} players, luck alone can leave you at {bad} or {good} chips after {n} deals.",
        length,
        players=size,
        bad=show_number(last.bad.value, 0),
        good=show_number(last.good.value, 0),
    )
    note = ngettext(
        "Bands from {n:,} evening; the points carry 95% intervals.",
        "Bands from {n:,} evenings; the points carry 95% intervals.",
        last.count,
    )
    label(ax, Labels(title, _("Deals played"), _("Chips won so far"), note))
    return ax


def _skill(
    size: int, skill: Mapping[tuple[int, str], tuple[Edge, Estimate]], numbers: CsvLinks
) -> TextTable:
    here = [(name, *found) for (players, name), found in skill.items() if players == size]
    rows = [
        (name, show_chips(edge.chips), _deals_needed(deals))
        for name, edge, deals in sorted(here, key=lambda row: -row[1].chips.value)
    ]
    note = ngettext(
        "{players} players, {n:,} game a row.",
        "{players} players, {n:,} games a row.",
        here[0][1].games,
        players=size,
    )
    headers = _("At a table of"), _("Chips a deal"), _("Deals needed")
    return TextTable(headers, rows, note=note, links=numbers)


def _deals_needed(deals: Estimate) -> str:
    if math.isnan(deals.value):
        return _("no clear difference")
    value, low, high = (figure_text(float(f"{count:.2g}"), ",.0f") for count in deals)
    return _("{value} ({low} to {high})", value=value, low=low, high=high)


def finding(size: int, evenings: Evenings) -> Finding:
    if math.isnan(evenings.bring.high):
        too_few = _("There are too few deals here to tell an evening's swings.")
        return Finding(_("The swings."), too_few)
    step = 10 ** math.floor(math.log10(max(10, evenings.bring.high))) / 2  # coarser than the noise
    bring = round(step * math.ceil(evenings.bring.high / step))
    lasts = ngettext(
        "Among {players} equal players, {chips} chips last through {share:.0%} of evenings of {n} "
        "deal.",
        "Among {players} equal players, {chips} chips last through {share:.0%} of evenings of {n} "
        "deals.",
        _USUAL_LENGTH,
        players=size,
        chips=show_chips(evenings.bring, False, 0),
        share=COVERED,
    )
    ends = _(
        "Nine such evenings in ten end between {bad} and {good}.",
        bad=show_chips(evenings.bad, digits=0),
        good=show_chips(evenings.good, digits=0),
    )
    return Finding(ngettext("Bring {n:,} chip.", "Bring {n:,} chips.", bring), f"{lasts} {ends}")
