"""The report's section on the policy league."""

import pandas as pd

from dragulji.analysis.display.blocks import (
    Block,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, heat_map
from dragulji.analysis.report.content import (
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import NEVER_FOLDS, Data
from dragulji.analysis.stats.figures import THIN_DEALS, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import listed

_ABOUT = {
    "expert": N_("card play learnt by a network, with pass and drop decisions solved for it"),
    "expert-card": N_("expert's card play, passing and dropping by the printed card"),
    "strong": N_("tuned card play, with the solved pass and drop decisions"),
    "card": N_("strong's card play, passing and dropping by a card fitted to strong"),
    NEVER_FOLDS: N_("expert's card play, staying in every deal"),
    "opener": N_("the opening before all else; ignores bonus melds"),
    "racer": N_("goes out as fast as it can; ignores bonus melds"),
    "chaser": N_("chases bonus melds hard"),
    "casual": N_("plausible play with slips, and seldom folds; a model, not fitted to people"),
    "greedy": N_("the fixed yardstick: always the least distance"),
    "random": N_("any legal draw and discard; goes out when it can"),
}
_UNIT = N_("Challenger's chips a deal.")
_LONGEST_LABEL = 18


def league_section(data: Data) -> Section:
    focus, own = data.plan.focus, data.plan.policy.name
    cells = {at: Cell(edge.chips, edge.games) for at, edge in data.league.items()}
    pairs = {(a, b): cell for (size, a, b), cell in cells.items() if size == focus}
    names = sorted(
        dict.fromkeys(a for a, _b in pairs),
        key=lambda name: -sum(cell.figure.value for (a, _b), cell in pairs.items() if a == name),
    )
    short = {name: _label(name, place) for place, name in enumerate(names, 1)}
    rows = [{"players": n, "a": a, "b": b, **e.columns()} for (n, a, b), e in data.league.items()]
    numbers = csv_links("edges", pd.DataFrame(rows))
    note = ngettext(
        "At least {n:,} game a cell; 95% intervals.",
        "At least {n:,} games a cell; 95% intervals.",
        min(cell.deals for cell in cells.values()),
    )
    ticks = [*short.values()]

    beaten = [b for (a, b), cell in pairs.items() if a == names[0] and _sign(cell) > 0]
    title = _("At {players} players, no policy clearly leads.", players=focus)
    if beaten:
        title = ngettext(
            "At {players} players, {policy} clearly beats {wins} of {n} table.",
            "At {players} players, {policy} clearly beats {wins} of {n} tables.",
            len(names) - 1,
            players=focus,
            policy=ticks[0],
            wins=len(beaten),
        )
    matrix = {(short[a], short[b]): cell for (a, b), cell in pairs.items()}
    labels = Labels(title, _("The rest of the table"), _("Challenger"), note)
    ax = heat_map(None, matrix, ticks, ticks, labels, _(_UNIT), slanted=True)
    about = [
        (
            name if short[name] == name else f"{short[name]} {name}",
            _(_ABOUT[name]) if name in _ABOUT else _("as given"),
        )
        for name in names
    ]
    blocks: list[Block] = [
        _(
            "One challenger sits down at a table of another policy, and plays every deal once from "
            "each seat. The rows are in order of their total winnings."
        ),
        plot_block("matrix", ax, numbers),
        TextTable((_("Policy"), _("How it plays")), about, (0, 1), prose=True),
    ]
    if len(data.plan.sizes) > 1:
        mine = {(short[b], str(size)): cell for (size, a, b), cell in cells.items() if a == own}
        title = ngettext(
            "Over all sizes, {policy} clearly beats {wins} of {n} table.",
            "Over all sizes, {policy} clearly beats {wins} of {n} tables.",
            len(mine),
            policy=short[own],
            wins=sum(_sign(cell) > 0 for cell in mine.values()),
        )
        labels = Labels(title, _("Players"), _("The rest of the table"), note)
        rivals = [tick for tick in ticks if tick != short[own]]
        ax = heat_map(None, mine, rivals, [*map(str, data.plan.sizes)], labels, _(_UNIT))
        blocks.append(plot_block("by-table-size", ax, numbers))
    against = {b: cell for (a, b), cell in pairs.items() if a == own}
    return Section(_("The policy league"), blocks, [_finding(focus, own, against)])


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

    def extreme(edges: dict[str, Estimate]) -> dict[str, str]:
        rival = max(edges, key=lambda name: abs(edges[name].value))
        return {"rival": rival, "chips": show_chips(edges[rival])}

    said = [
        ngettext(
            "At {players} players, {policy} sat down at {n} other table.",
            "At {players} players, {policy} sat down at {n} other tables.",
            len(against),
            players=size,
            policy=own,
        )
    ]
    if wins:
        said.append(
            ngettext(
                "It beats {n} of them: {rival} ({chips} chips a deal).",
                "It beats {n} of them, most of all {rival} ({chips} chips a deal).",
                len(wins),
                **extreme(wins),
            )
        )
    if losses:
        said.append(
            ngettext(
                "It loses to {n} of them: {rival} ({chips} chips a deal).",
                "It loses to {n} of them, most of all {rival} ({chips} chips a deal).",
                len(losses),
                **extreme(losses),
            )
        )
    if level:
        said.append(_("It shows no clear difference from {rivals}.", rivals=listed(level)))
    if losses:
        return Finding(_("There is better play."), " ".join(said))
    return Finding(_("Skill pays.") if wins else _("The league."), " ".join(said))
