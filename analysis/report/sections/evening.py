"""The report's chapter on an evening: the chance of ending ahead, and the chips to bring."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips, show_number, show_share
from dragulji.analysis.display.plots import Labels, error_bars, label, phone_axes, zero_line
from dragulji.analysis.report.content import (
    ByKind,
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import EVENING, Data, TableData
from dragulji.analysis.report.kinds import file_name
from dragulji.analysis.studies.evenings import COVERED, FEWEST_EVENINGS, Evenings
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text

_LENGTHS = (EVENING, 30, 100)
_SPREAD = (1 - COVERED, 0.25, 0.75, COVERED)


def evening_section(data: Data) -> Section:
    intro = _(
        "The deal goes round. If you settle after each deal, the chips to bring last through "
        "{share:.0%} of evenings.",
        share=COVERED,
    )
    findings = [
        _finding(evenings)._replace(size=size, kind=kind)
        for kind, table in data.tables.items()
        for size, evenings in table.evenings.items()
    ]
    kinds = ByKind({kind: _blocks(table) for kind, table in data.tables.items()})
    return Section(_("An evening's swings"), [intro, kinds], findings)


def _blocks(table: TableData) -> list[Block]:
    found = {
        size: {n: each.cut(n) for n in _LENGTHS if each.basis.deals >= n * FEWEST_EVENINGS}
        for size, each in table.evenings.items()
    }
    frames = {(n, k): each.table for n, lengths in found.items() for k, each in lengths.items()}
    name = file_name(table.kind, "swings")
    numbers = csv_links(name, pd.concat(frames, names=["players", "deals"]))
    sizes: dict[int, list[Block]] = {n: [_table(each, numbers)] for n, each in found.items()}
    focus = table.plan.focus
    sizes[focus].append(plot_block(name, _fan(table.evenings[focus]), numbers))
    return [BySize(sizes)]


def _table(found: Mapping[int, Evenings], numbers: CsvLinks) -> TextTable:
    rows = [
        (
            str(length),
            *(show_share(each.figures[0][name]) for name in ("ahead", "top")),
            show_chips(each.figures[0]["bring"], signed=False, digits=0),
            figure_text(len(each.totals)),
        )
        for length, each in found.items()
    ]
    headers = _("Deals"), _("Ends ahead"), _("Ends top"), _("Chips to bring"), _("Evenings played")
    return TextTable(headers, rows, note=found[EVENING].basis.note(), links=numbers)


def _fan(evenings: Evenings) -> Axes:
    ax, own = phone_axes(None, 3.9), evenings.figures[0]
    bands = np.quantile(evenings.totals[..., 0], _SPREAD, axis=0)
    bad, low, high, good = np.pad(bands, ((0, 0), (1, 0)))
    deals, most, half = np.arange(EVENING + 1), _("9 evenings in 10"), _("Half of them")
    ax.fill_between(deals, bad, good, color=plot_style.SKY, alpha=0.3, lw=0, label=most)
    ax.fill_between(deals, low, high, color=plot_style.BLUE, alpha=0.5, lw=0, label=half)
    zero_line(ax)
    ends = [(EVENING, own["bad"]), (EVENING, own["good"])]
    error_bars(ax, [ends], joined=False, colours=[plot_style.INK])
    ax.legend(frameon=False, loc="upper left")
    title = _(
        "Nine evenings in ten end between {bad} and {good}.",
        bad=show_number(own["bad"].value, 0),
        good=show_number(own["good"].value, 0),
    )
    sample = ngettext(
        "Bands from {n:,} evening; the points carry 95% intervals.",
        "Bands from {n:,} evenings; the points carry 95% intervals.",
        len(evenings.totals),
    )
    note = evenings.basis.caption(sample)
    label(ax, Labels(title, _("Deals played"), _("Chips won so far"), note))
    return ax


def _finding(evenings: Evenings) -> Finding:
    own = evenings.figures[0]
    if math.isnan(most := own["bring"].high):
        too_few = _("There are too few deals here to tell an evening's swings.")
        return Finding(_("The swings."), too_few)
    step = 10 ** math.floor(math.log10(max(10, most))) / 2  # coarser than the noise
    bring = round(step * math.ceil(most / step))
    evidence = ngettext(
        "That lasts through {share:.0%} of evenings of {n} deal. Playing as {policy} does, you end "
        "ahead on {ahead} of them, and top on {top}.",
        "That lasts through {share:.0%} of evenings of {n} deals. Playing as {policy} does, you "
        "end ahead on {ahead} of them, and top on {top}.",
        EVENING,
        share=COVERED,
        policy=evenings.basis.policy,
        ahead=show_share(own["ahead"]),
        top=show_share(own["top"]),
    )
    return Finding(ngettext("Bring {n:,} chip.", "Bring {n:,} chips.", bring), evidence)
