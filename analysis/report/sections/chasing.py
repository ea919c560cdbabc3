"""The report's section on which bonus melds to chase."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Cell, Labels, heat_map
from dragulji.analysis.report.content import (
    Block,
    BySize,
    File,
    Finding,
    Section,
    Table,
    csv_file,
    figure,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.stats.figures import THIN_DEALS, estimate_in, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.studies.chasing import ANY, EFFORTS, NAMES, TARGETS
from dragulji.analysis.text.wording import listed

_UNIT = "Chips a deal over ignoring it"


def chasing_section(data: Data) -> Section:
    table, name = data.chases.table, data.chaser.name
    numbers = csv_file("prices", table)
    blocks: list[Block] = [
        "Keeping cards for a bonus meld slows the hand down. To price that, one player plays each "
        f"deal three ways: ignoring the meld, giving it the weight that {name} usually does, and "
        "chasing it hard. Nobody passes here. For gems, the meld is the gem super group.",
        figure("by-table-size", _by_table_size(data, table), numbers),
        BySize({size: [_prices(size, table, numbers)] for size in data.plan.sizes}),
        "The usual chase again, by how much of the meld was dealt. For super groups that counts "
        "identical pairs. The last cell of a row takes in anything more.",
        figure("by-start", _by_start(data.plan.focus, table), numbers),
    ]
    return Section("Which melds to chase", blocks, [_finding(data, table)])


def _overall(table: pd.DataFrame, size: int) -> pd.DataFrame:
    rows = table[(table["players"] == size) & (table["held"] == ANY)]
    return rows.set_index(["meld", "effort"])


def _prices(size: int, table: pd.DataFrame, numbers: File) -> Table:
    overall, rows = _overall(table, size), []
    for meld, name in NAMES.items():
        usual, hard = (overall.loc[(meld, effort), :] for effort in EFFORTS)
        laid = (usual, "laid_ignoring"), (usual, "laid_chasing"), (hard, "laid_chasing")
        gains = (show_chips(estimate_in(row, "gain"), digits=2) for row in (usual, hard))
        rows.append((name.capitalize(), *gains, *(show_share(estimate_in(*at)) for at in laid)))
    headers = ("Chasing", "Usual", "Hard", "Laid if ignored", "if usual", "if hard")
    deals = int(overall["deals"].iloc[0])
    note = (
        f"Chips a deal over ignoring it, and how often it is laid. {size} players, {deals:,} deals."
    )
    return Table(TextTable(headers, rows), note, numbers)


def _surest(cells: dict[tuple[str, str], Cell]) -> tuple[str, str] | None:
    clear = [at for at, c in cells.items() if c.deals >= THIN_DEALS and sign_of(c.figure) > 0]
    return max(clear, key=lambda at: cells[at].figure.low, default=None)


def _by_table_size(data: Data, table: pd.DataFrame) -> Axes:
    cells = {
        (f"{NAMES[row['meld']]}, {row['effort']}", str(row["players"])): _cell(row)
        for row in table[table["held"] == ANY].to_dict("records")
    }
    title = "No chase shows a clear gain"
    if surest := _surest(cells):
        name, effort = surest[0].split(", ")
        title = f"The surest gain is the {effort} chase of {name} at {surest[1]} players"
    note = f"{deals_for(data.plan, 'chase'):,} deals a table; 95% intervals."
    rows, sizes = list(dict.fromkeys(row for row, _ in cells)), [*map(str, data.plan.sizes)]
    return heat_map(None, cells, rows, sizes, Labels(title, "Players", "Chase", note), _UNIT)


def _by_start(size: int, table: pd.DataFrame) -> Axes:
    usual = table[(table["players"] == size) & (table["effort"] == EFFORTS[0])]
    cells = {
        (NAMES[row["meld"]], row["held"].removesuffix("+")): _cell(row)
        for row in usual.to_dict("records")
        if row["held"] != ANY and row["deals"]
    }
    title = f"At {size} players, no start makes a chase clearly pay"
    if surest := _surest(cells):
        title = f"At {size} players, the surest gain is in {surest[0]}, with {surest[1]} dealt"
    note = f"{usual['deals'].max():,} deals; 95% intervals."
    labels, counts = (
        Labels(title, "Cards or pairs dealt", "Chase", note),
        sorted({n for _, n in cells}),
    )
    return heat_map(None, cells, [*NAMES.values()], counts, labels, _UNIT)


def _cell(row: Mapping[Any, Any]) -> Cell:
    return Cell(estimate_in(row, "gain"), row["deals"])


def _finding(data: Data, table: pd.DataFrame) -> Finding:
    size = data.plan.focus
    overall, enough = _overall(table, size), deals_for(data.plan, "chase") >= THIN_DEALS

    def clear(effort: str, sign: int) -> dict[str, Estimate]:
        gains = {NAMES[m]: estimate_in(overall.loc[(m, effort), :], "gain") for m in TARGETS}
        # Surest first: the largest of several noisy figures is often just the luckiest.
        ranked = sorted(gains.items(), key=lambda item: item[1].margin - sign * item[1].value)
        return {name: gain for name, gain in ranked if enough and sign_of(gain) == sign}

    def priced(gains: dict[str, Estimate]) -> str:
        return listed(f"{name} ({show_chips(gain)})" for name, gain in gains.items())

    paying, losing, overdone = clear("usual", 1), clear("usual", -1), clear("hard", -1)
    level = [name for name in NAMES.values() if name not in paying | losing]
    clauses = [f"gains chips each deal on {priced(paying)}"] if paying else []
    clauses += [f"loses on {priced(losing)}"] if losing else []
    clauses += [f"makes no clear difference for {listed(level)}"] if level else []
    evidence = f"At {size} players the usual chase {'; it '.join(clauses)}."
    if overdone:
        evidence += f" A hard chase loses on {priced(overdone)}."
    return Finding(f"Keep cards for {next(iter(paying))}" if paying else "Bonus melds", evidence)
