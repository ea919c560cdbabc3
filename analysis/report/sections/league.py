"""The report's section on the policy league."""

import pandas as pd

from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, heat_map
from dragulji.analysis.policies.presets import ABOUT
from dragulji.analysis.report.content import Block, Finding, Section, Table, csv_file, figure
from dragulji.analysis.report.data import NEVER_FOLDS, Data
from dragulji.analysis.stats.figures import THIN_DEALS, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.wording import listed

_ABOUT = {
    **{name: about.split("; melds=")[0] for name, about in ABOUT.items()},
    NEVER_FOLDS: "strong's card play, staying in every deal",
}
_LONGEST_LABEL = 18


def league_section(data: Data) -> Section:
    focus, own = data.plan.focus, data.plan.policy.name
    cells = {at: Cell(edge.chips, edge.games) for at, edge in data.league.items()}
    pairs = {(a, b): cell for (size, a, b), cell in cells.items() if size == focus}
    names = sorted(
        dict.fromkeys(a for a, _ in pairs),
        key=lambda name: -sum(cell.figure.value for (a, _), cell in pairs.items() if a == name),
    )
    short = {name: _label(name, place) for place, name in enumerate(names, 1)}
    rows = [{"players": n, "a": a, "b": b, **e.columns()} for (n, a, b), e in data.league.items()]
    numbers = csv_file("edges", pd.DataFrame(rows))
    note = f"At least {min(cell.deals for cell in cells.values()):,} games a cell; 95% intervals."
    unit, ticks = "Challenger's chips a deal", [*short.values()]

    beaten = [b for (a, b), cell in pairs.items() if a == names[0] and _sign(cell) > 0]
    title = f"At {focus} players, no policy clearly leads"
    if beaten:
        title = (
            f"At {focus} players, {ticks[0]} clearly beats {len(beaten)} of {len(names) - 1} tables"
        )
    matrix = {(short[a], short[b]): cell for (a, b), cell in pairs.items()}
    labels = Labels(title, "The rest of the table", "Challenger", note)
    ax = heat_map(None, matrix, ticks, ticks, labels, unit)
    ax.set_xticks(range(len(ticks)), ticks, rotation=25, ha="right", parse_math=False)
    about = [
        (name if short[name] == name else f"{short[name]} {name}", _ABOUT.get(name, "as given"))
        for name in names
    ]
    blocks: list[Block] = [
        "One challenger sits down at a table of another policy, and plays every deal once from "
        "each seat. The rows are in order of their total winnings.",
        figure("matrix", ax, numbers),
        Table(TextTable(("Policy", "How it plays"), about, (0, 1)), prose=True),
    ]
    if len(data.plan.sizes) > 1:
        mine = {(short[b], str(size)): cell for (size, a, b), cell in cells.items() if a == own}
        wins = sum(_sign(cell) > 0 for cell in mine.values())
        title = f"Over all sizes, {short[own]} clearly beats {wins} of {len(mine)} tables"
        labels = Labels(title, "Players", "The rest of the table", note)
        rivals = [tick for tick in ticks if tick != short[own]]
        ax = heat_map(None, mine, rivals, [*map(str, data.plan.sizes)], labels, unit)
        blocks.append(figure("by-table-size", ax, numbers))
    against = {b: cell for (a, b), cell in pairs.items() if a == own}
    return Section("The policy league", blocks, [_finding(focus, own, against)])


def _sign(cell: Cell) -> int:
    return sign_of(cell.figure) if cell.deals >= THIN_DEALS else 0


def _label(name: str, place: int) -> str:
    return name if len(name) <= _LONGEST_LABEL else f"[{place}]"


def _finding(size: int, own: str, against: dict[str, Cell]) -> Finding:
    wins, losses = (
        {name: cell.figure for name, cell in against.items() if _sign(cell) == sign}
        for sign in (1, -1)
    )
    level = [name for name in against if name not in wins | losses]

    def extreme(edges: dict[str, Estimate], verb: str) -> list[str]:
        ranked = sorted(edges, key=lambda name: -abs(edges[name].value))
        return [
            f"{verb} {len(edges)} of the {len(against)} other tables, most of all {name} "
            f"({show_chips(edges[name])} chips a deal)"
            for name in ranked[:1]
        ]

    clauses = [*extreme(wins, "beats"), *extreme(losses, "loses to")]
    clauses += [f"shows no clear difference from {listed(level)}"] if level else []
    advice = "There is better play" if losses else "Skill pays" if wins else "The league"
    return Finding(advice, f"At {size} players, {own} {'; it '.join(clauses)}.")
