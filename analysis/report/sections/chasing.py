"""The report's section on which bonus melds to chase."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from dragulji.analysis.display.blocks import (
    Block,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Cell, Labels, heat_map, sample_note
from dragulji.analysis.report.content import (
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.stats.figures import THIN_DEALS, estimate_in, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.studies.chase_prices import ANY, EFFORTS, TARGETS, meld_name, surest_chase
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import listed

_UNIT = N_("Chips a deal over ignoring it.")
_CHASES = {"usual": N_("{meld}, usual"), "hard": N_("{meld}, hard")}
_ADVICE = {
    "super_sequence": N_("Keep cards for super sequences."),
    "super_group": N_("Keep cards for super groups."),
    "marriage": N_("Keep cards for marriages."),
    "gems": N_("Keep cards for gems."),
}


def chasing_section(data: Data) -> Section:
    table = data.chases.table
    numbers = csv_links("prices", table)
    blocks: list[Block] = [
        _(
            "Keeping cards for a bonus meld slows the hand down. To price that, one player plays "
            "each deal three ways: ignoring the meld, giving it the weight that {policy} usually "
            "does, and chasing it hard. Nobody passes here. For gems, the meld is the gem super "
            "group.",
            policy=data.chaser.name,
        ),
        plot_block("by-table-size", _by_table_size(data, table), numbers),
        BySize({size: [_prices(size, table, numbers)] for size in data.plan.sizes}),
        _(
            "The usual chase again, by how much of the meld was dealt. For super groups that "
            "counts identical pairs. The last cell of a row takes in anything more."
        ),
        plot_block("by-start", _by_start(data.plan.focus, table), numbers),
    ]
    return Section(_("Which melds to chase"), blocks, [_finding(data, table)])


def _overall(table: pd.DataFrame, size: int) -> pd.DataFrame:
    rows = table[(table["players"] == size) & (table["held"] == ANY)]
    return rows.set_index(["meld", "effort"])


def _prices(size: int, table: pd.DataFrame, numbers: CsvLinks) -> TextTable:
    overall, rows = _overall(table, size), []
    for meld in TARGETS:
        usual, hard = (overall.loc[(meld, effort), :] for effort in EFFORTS)
        laid = (usual, "laid_ignoring"), (usual, "laid_chasing"), (hard, "laid_chasing")
        gains = (show_chips(estimate_in(row, "gain"), digits=2) for row in (usual, hard))
        name = meld_name(meld).capitalize()
        rows.append((name, *gains, *(show_share(estimate_in(*at)) for at in laid)))
    headers = _("Chasing"), _("Usual"), _("Hard"), _("Laid if ignored")
    note = ngettext(
        "Chips a deal over ignoring it, and how often it is laid. {players} players, {n:,} deal.",
        "Chips a deal over ignoring it, and how often it is laid. {players} players, {n:,} deals.",
        int(overall["deals"].iloc[0]),
        players=size,
    )
    headings = (*headers, _("Laid if usual"), _("Laid if hard"))
    return TextTable(headings, rows, note=note, links=numbers)


def _surest(rows: pd.DataFrame) -> str | None:
    clear = rows[(rows["deals"] >= THIN_DEALS) & (rows["gain_low"] > 0)]
    for row in clear.nlargest(1, "gain_low").to_dict("records"):
        return surest_chase(row["meld"], row["effort"], row["players"], row["held"])
    return None


def _by_table_size(data: Data, table: pd.DataFrame) -> Axes:
    overall = table[table["held"] == ANY]
    cells = {
        (_(_CHASES[row["effort"]], meld=meld_name(row["meld"])), str(row["players"])): _cell(row)
        for row in overall.to_dict("records")
    }
    title = _surest(overall) or _("No chase shows a clear gain.")
    labels = Labels(title, _("Players"), _("Chase"), sample_note(deals_for(data.plan, "chase")))
    rows = list(dict.fromkeys(row for row, _size in cells))
    return heat_map(None, cells, rows, [*map(str, data.plan.sizes)], labels, _(_UNIT))


def _by_start(size: int, table: pd.DataFrame) -> Axes:
    usual = table[(table["players"] == size) & (table["effort"] == EFFORTS[0])]
    starts = usual[(usual["held"] != ANY) & (usual["deals"] > 0)]
    cells = {
        (meld_name(row["meld"]), row["held"].removesuffix("+")): _cell(row)
        for row in starts.to_dict("records")
    }
    title = _surest(starts) or _(
        "At {players} players, no start makes a chase clearly pay.", players=size
    )
    note = sample_note(int(usual["deals"].max()))
    labels = Labels(title, _("Cards or pairs dealt"), _("Chase"), note)
    counts = sorted({held for _meld, held in cells})
    return heat_map(None, cells, [*map(meld_name, TARGETS)], counts, labels, _(_UNIT))


def _cell(row: Mapping[Any, Any]) -> Cell:
    return Cell(estimate_in(row, "gain"), row["deals"])


def _finding(data: Data, table: pd.DataFrame) -> Finding:
    size = data.plan.focus
    overall, enough = _overall(table, size), deals_for(data.plan, "chase") >= THIN_DEALS

    def clear(effort: str, sign: int) -> dict[str, Estimate]:
        gains = {m: estimate_in(overall.loc[(m, effort), :], "gain") for m in TARGETS}
        # Surest first: the largest of several noisy figures is often just the luckiest.
        ranked = sorted(gains.items(), key=lambda item: item[1].margin - sign * item[1].value)
        return {meld: gain for meld, gain in ranked if enough and sign_of(gain) == sign}

    def priced(gains: dict[str, Estimate]) -> str:
        return listed(f"{meld_name(meld)} ({show_chips(gain)})" for meld, gain in gains.items())

    paying, losing, overdone = clear("usual", 1), clear("usual", -1), clear("hard", -1)
    level = [meld_name(meld) for meld in TARGETS if meld not in paying | losing]
    said = [_("Each meld was chased at {players} players.", players=size)]
    if paying:
        said.append(_("The usual chase gains chips each deal on: {melds}.", melds=priced(paying)))
    if losing:
        said.append(_("The usual chase loses on: {melds}.", melds=priced(losing)))
    if level:
        melds = listed(level)
        said.append(_("The usual chase makes no clear difference for: {melds}.", melds=melds))
    if overdone:
        said.append(_("A hard chase loses on: {melds}.", melds=priced(overdone)))
    advice = _(_ADVICE[next(iter(paying))]) if paying else _("Bonus melds.")
    return Finding(advice, " ".join(said))
