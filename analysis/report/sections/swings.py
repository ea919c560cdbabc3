"""The report's section on an evening's swings."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import WIDTH, Labels, label
from dragulji.analysis.matches.rotations import Edge
from dragulji.analysis.report.content import (
    Block,
    BySize,
    File,
    Finding,
    Heading,
    Section,
    Table,
    csv_file,
    figure,
)
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.evenings import (
    COVERED,
    FEWEST_EVENINGS,
    LENGTHS,
    SPREAD,
    Evenings,
    evenings_of,
    running_totals,
)
from dragulji.analysis.stats.differences import samples_to_show
from dragulji.analysis.stats.figures import THIN_DEALS, sign_of
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, standard_error

_USUAL_LENGTH = LENGTHS[1]
_SURE = 0.95


def swings_section(data: Data) -> Section:
    found = {n: {k: evenings_of(chips, k) for k in LENGTHS} for n, chips in data.chips.items()}
    rows = [
        {"players": size, "deals": length, "evenings": each.count}
        | each.bad.columns("worst_twentieth")
        | each.good.columns("best_twentieth")
        | each.bring.columns("chips_to_bring")
        for size, lengths in found.items()
        for length, each in lengths.items()
    ]
    numbers = csv_file("swings", pd.DataFrame(rows))
    skill = {
        (size, b): (edge, deals_to_show(edge, size))
        for (size, a, b), edge in data.league.items()
        if a == data.plan.policy.name
    }
    needs = [
        {"players": size, "table": table, "games": edge.games}
        | edge.chips.columns("edge")
        | deals.columns("deals_to_show")
        for (size, table), (edge, deals) in skill.items()
    ]
    needs_file = csv_file("deals-to-show-skill", pd.DataFrame(needs))
    blocks: list[Block] = [
        f"Everyone here plays {data.plan.policy.name} and the dealer rotates, so these swings are "
        "all luck. Settling after each deal, the chips to bring cover your deepest debt on "
        f"{COVERED:.0%} of evenings.",
        BySize({size: _swings(data, size, found[size], numbers) for size in found}),
        Heading("How long skill takes to show"),
        f"One player of {data.plan.policy.name} sits among others. After this many deals, it is "
        f"{_SURE:.0%} sure to be ahead, or behind if its edge is negative. The range follows from "
        "the edge's interval, and takes the total of many deals as normally distributed.",
        BySize({size: [_skill(size, skill, needs_file)] for size in found}),
    ]
    finding = _finding(data.plan.focus, found[data.plan.focus][_USUAL_LENGTH])
    return Section("An evening's swings", blocks, [finding])


def deals_to_show(edge: Edge, players: int) -> Estimate:
    """Unknown if the edge may be zero."""
    chips = edge.chips
    if not sign_of(chips) or edge.games < THIN_DEALS or math.isinf(edge.variance_ratio):
        return UNKNOWN
    error = standard_error(chips, edge.games // players)
    return samples_to_show(chips, error**2 * edge.variance_ratio * edge.games, _SURE)


def _swings(data: Data, size: int, found: Mapping[int, Evenings], numbers: File) -> list[Block]:
    rows = [
        (
            str(length),
            *(show_chips(figure, digits=0) for figure in (each.bad, each.good)),
            show_chips(each.bring, signed=False, digits=0),
            f"{each.count:,}",
        )
        for length, each in found.items()
    ]
    headers = ("Deals", "Bad night", "Good night", "Chips to bring", "Evenings played")
    note = f"{size} players. One evening in twenty is worse than bad, and one better than good."
    table = Table(TextTable(headers, rows), note, numbers)
    lengths = [length for length, each in found.items() if each.count >= FEWEST_EVENINGS]
    if not lengths:
        return [table, f"Figures need at least {FEWEST_EVENINGS} evenings."]
    if size != data.plan.focus:
        return [table]

    length, ax = lengths[-1], plot_style.get_axes(size=(WIDTH, 4))
    bands = np.quantile(running_totals(data.chips[size], length), SPREAD, axis=(0, 2))
    bad, low, high, good = np.pad(bands, ((0, 0), (1, 0)))
    deals = np.arange(length + 1)
    ax.fill_between(
        deals, bad, good, color=plot_style.SKY, alpha=0.3, lw=0, label="9 evenings in 10"
    )
    ax.fill_between(deals, low, high, color=plot_style.BLUE, alpha=0.5, lw=0, label="Half of them")
    ax.axhline(0, color=plot_style.MUTED, linewidth=0.8)
    for at in lengths:
        for end in (found[at].bad, found[at].good):
            reach = [[end.value - end.low], [end.high - end.value]]
            ax.errorbar(at, end.value, reach, fmt="o", ms=4, capsize=3, color=plot_style.INK)
    ax.legend(frameon=False, loc="upper left")
    last = found[length]
    title = (
        f"At {size} players, luck alone leaves you between {last.bad.value:+,.0f} and "
        f"{last.good.value:+,.0f} chips after {length} deals"
    ).replace("-", "−")
    note = f"Bands from {last.count:,} evenings; the points carry 95% intervals."
    label(ax, Labels(title, "Deals played", "Chips won so far", note))
    return [figure("swings", ax, numbers), table]


def _skill(
    size: int, skill: Mapping[tuple[int, str], tuple[Edge, Estimate]], numbers: File
) -> Table:
    here = [(name, *found) for (players, name), found in skill.items() if players == size]
    rows = [
        (
            name,
            show_chips(edge.chips),
            "no clear difference"
            if math.isnan(deals.value)
            else "{} ({} to {})".format(*(f"{float(f'{count:.2g}'):,.0f}" for count in deals)),
        )
        for name, edge, deals in sorted(here, key=lambda row: -row[1].chips.value)
    ]
    note = f"{size} players, {here[0][1].games:,} games a row."
    return Table(TextTable(("At a table of", "Chips a deal", "Deals needed"), rows), note, numbers)


def _finding(size: int, evenings: Evenings) -> Finding:
    if math.isnan(evenings.bring.high):
        return Finding("The swings", "There are too few deals here to tell an evening's swings.")
    return Finding(
        f"Bring {10 * math.ceil(evenings.bring.high / 10):,} chips",
        f"Among {size} equal players, {show_chips(evenings.bring, False, 0)} chips last through "
        f"{COVERED:.0%} of {_USUAL_LENGTH}-deal evenings. Nine such evenings in ten end between "
        f"{show_chips(evenings.bad, digits=0)} and {show_chips(evenings.good, digits=0)}.",
    )
