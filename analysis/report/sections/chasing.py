"""The report's section on which bonus melds to chase."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from dragulji.analysis.display.blocks import (
    Block,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Cell, Labels, claims_of, heat_map, sample_note
from dragulji.analysis.report.content import (
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.stats.intervals import estimate_in
from dragulji.analysis.studies.chasing import ANY, EFFORTS, TARGETS, meld_name, paying_title
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import listed

_UNIT = N_("Chips a deal over ignoring it.")
_LITTLE = 0.5  # chips a deal from each rival

_Chase = tuple[int, str, str]  # table size, meld and effort


def chasing_section(data: Data) -> Section:
    table = data.chases.table
    numbers = csv_links("prices", table)
    overall = {
        (row["players"], row["meld"], row["effort"]): _cell(row)
        for row in table[table["held"] == ANY].to_dict("records")
    }
    blocks: list[Block] = [
        _(
            "Holding cards for a bonus meld slows your hand down. Is it worth it? One player "
            "played each deal three ways: ignoring the meld, giving it the usual weight, and "
            "chasing it hard. Nobody folded. For gems, the meld is three identical gems."
        ),
        plot_block("by-table-size", _by_table_size(data, overall), numbers),
        BySize({size: [_prices(size, table, numbers)] for size in data.plan.sizes}),
        _(
            "The usual chase again, by how much of the meld was dealt. For super groups that "
            "counts identical pairs. The last cell of a row takes in anything more."
        ),
        plot_block("by-start", _by_start(data.plan.focus, table), numbers),
    ]
    findings = [chase_finding(overall, size) for size in data.plan.sizes]
    return Section(_("Which melds to chase"), blocks, findings)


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


def _by_table_size(data: Data, overall: Mapping[_Chase, Cell]) -> Axes:
    usual = {(n, meld): cell for (n, meld, how), cell in overall.items() if how == EFFORTS[0]}
    title = _title(meld for _size, meld in claims_of(usual).clear(1))
    names = {meld: meld_name(meld).replace(" ", "\n", 1) for meld in TARGETS}
    cells = {(str(size), names[meld]): cell for (size, meld), cell in usual.items()}
    note = sample_note(deals_for(data.plan, "chase"))
    labels = Labels(title, _("The usual chase"), _("Players"), note)
    return heat_map(None, cells, [*map(str, data.plan.sizes)], [*names.values()], labels, _(_UNIT))


def _by_start(size: int, table: pd.DataFrame) -> Axes:
    usual = table[(table["players"] == size) & (table["effort"] == EFFORTS[0])]
    starts = {
        (row["meld"], row["held"].removesuffix("+")): _cell(row)
        for row in usual[(usual["held"] != ANY) & (usual["deals"] > 0)].to_dict("records")
    }
    title = _title(meld for meld, _held in claims_of(starts).clear(1))
    cells = {(meld_name(meld), held): cell for (meld, held), cell in starts.items()}
    note = " ".join([_("{players} players.", players=size), sample_note(int(usual["deals"].max()))])
    labels = Labels(title, _("Cards or pairs dealt"), "", note)
    counts = sorted({held for _meld, held in cells})
    return heat_map(None, cells, [*map(meld_name, TARGETS)], counts, labels, _(_UNIT))


def _title(paying: Iterable[str]) -> str:
    return paying_title(sorted(set(paying), key=list(TARGETS).index))


def _cell(row: Mapping[Any, Any]) -> Cell:
    return Cell(estimate_in(row, "gain"), row["deals"])


def chase_finding(overall: Mapping[_Chase, Cell], size: int) -> Finding:
    """No meld is headlined: the gains are too alike for the order of them to last."""
    claims = claims_of(overall)
    here = {at: cell for at, cell in overall.items() if at[0] == size}

    def priced(effort: str, sign: int) -> str:
        clear = [at for at in claims.clear(sign) if at in here and at[2] == effort]
        clear.sort(key=lambda at: -sign * here[at].figure.value)
        return listed(f"{meld_name(at[1])} ({show_chips(here[at].figure)})" for at in clear)

    paying, most, said = priced("usual", 1), claims_of(here).ceiling, []
    if not math.isnan(most):
        rounded_up = math.ceil(10 * most) / 10
        said.append(
            _("No chase that was tried gains over {chips:.1f} chips a deal.", chips=rounded_up)
        )
    if paying:
        said.append(_("The usual chase gains for these: {melds}.", melds=paying))
    else:
        said.append(_("The usual chase shows no clear gain for any one meld."))
    if losing := priced("usual", -1):
        said.append(_("The usual chase loses for these: {melds}.", melds=losing))
    if overdone := priced("hard", -1):
        said.append(_("A hard chase loses for these: {melds}.", melds=overdone))
    advice = _("Hold cards for bonus melds.") if paying else _("Bonus melds.")
    if most < _LITTLE * (size - 1):
        advice = _("Do not expect much from chasing bonus melds.")
    return Finding(advice, " ".join(said), size)
