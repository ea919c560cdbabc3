"""The report's section on the policy league."""

from collections.abc import Mapping, Sequence

import pandas as pd

from dragulji.analysis.display.blocks import (
    Block,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, claims_of, heat_map
from dragulji.analysis.report.content import (
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import NEVER_FOLDS, Data
from dragulji.analysis.stats.claims import Claims, Key
from dragulji.analysis.text.messages import N_, _, ngettext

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
_LONGEST_LABEL = 12
_QUOTED = ("casual", "greedy")


def league_section(data: Data) -> Section:
    focus, own = data.plan.focus, data.plan.policy.name
    cells = league_cells(data)
    pairs = {(a, b): cell for (size, a, b), cell in cells.items() if size == focus}
    names = sorted(
        dict.fromkeys(a for a, _b in pairs),
        key=lambda name: -sum(cell.figure.value for (a, _b), cell in pairs.items() if a == name),
    )
    short = {name: _label(name, place) for place, name in enumerate(names, 1)}
    rows = [{"players": n, "a": a, "b": b, **e.columns()} for (n, a, b), e in data.league.items()]
    numbers = csv_links("edges", pd.DataFrame(rows))
    sample = ngettext(
        "At least {n:,} game a cell; 95% intervals.",
        "At least {n:,} games a cell; 95% intervals.",
        min(cell.deals for cell in cells.values()),
    )
    ticks = [*short.values()]

    title = league_title(short[own], claims_of(pairs), [at for at in pairs if at[0] == own])
    note = " ".join([_("{players} players.", players=focus), sample])
    matrix = {(short[a], short[b]): cell for (a, b), cell in pairs.items()}
    labels = Labels(title, _("The rest of the table"), "", note)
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
            "Each policy in turn sits down as the challenger at a table of another. A row shows "
            "what that challenger wins. The rows are in order of their totals, though neighbours "
            "may be level."
        ),
        plot_block("matrix", ax, numbers),
        TextTable((_("Policy"), _("How it plays")), about, (0, 1), prose=True),
    ]
    if len(data.plan.sizes) > 1:
        mine = {(short[b], str(size)): cell for (size, a, b), cell in cells.items() if a == own}
        title = league_title(short[own], claims_of(mine), list(mine))
        labels = Labels(title, _("Players"), _("The rest of the table"), sample)
        rivals = [tick for tick in ticks if tick != short[own]]
        ax = heat_map(None, mine, rivals, [*map(str, data.plan.sizes)], labels, _(_UNIT))
        blocks.append(plot_block("by-table-size", ax, numbers))
    findings = [league_finding(cells, size, own) for size in data.plan.sizes]
    return Section(_("How the computer players compare"), blocks, findings)


def league_cells(data: Data) -> dict[tuple[int, str, str], Cell]:
    return {at: Cell(edge.chips, edge.games) for at, edge in data.league.items()}


def _label(name: str, place: int) -> str:
    return name if len(name) <= _LONGEST_LABEL else f"[{place}]"


def league_title(policy: str, claims: Claims[Key], own: Sequence[Key]) -> str:
    signs = {claims.sign(at) for at in own}
    if signs == {1}:
        return _("{policy} wins at every other table.", policy=policy)
    if -1 in signs:
        return _("{policy} loses at some tables.", policy=policy)
    return _("No table clearly beats {policy}.", policy=policy)


def league_finding(cells: Mapping[tuple[int, str, str], Cell], size: int, own: str) -> Finding:
    """It quotes the rivals that the glossary explains, and not whichever came out worst."""
    claims = claims_of(cells)
    signs = {at[2]: claims.sign(at) for at in cells if at[:2] == (size, own)}
    said = [
        _(
            "At a table of {rival}, {policy} makes {chips} chips a deal.",
            rival=rival,
            policy=own,
            chips=show_chips(cells[size, own, rival].figure),
        )
        for rival, sign in signs.items()
        if sign < 0 or (sign and rival in _QUOTED)
    ]
    if not said:
        said.append(_("These deals show no clear difference from a table of casual or greedy."))
    if -1 in signs.values():
        return Finding(_("There is better play."), " ".join(said), size)
    beats = any(signs.get(rival) for rival in _QUOTED)
    advice = _("Practise: skill pays.") if beats else _("The computer players.")
    return Finding(advice, " ".join(said), size)
