"""The report's section on the policy league."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, claims_of, heat_map
from dragulji.analysis.matches.rotations import Edge
from dragulji.analysis.model.setting import rules_note
from dragulji.analysis.report.content import (
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data
from dragulji.analysis.stats.claims import Claims, Key
from dragulji.analysis.stats.differences import samples_to_show
from dragulji.analysis.stats.intervals import THIN_DEALS, UNKNOWN, Estimate, sign_of, standard_error
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import figure_text

_ABOUT = {
    "expert": N_("card play learnt by a network"),
    "strong": N_("tuned card play"),
    "thumb": N_("this book's rules of thumb, and nothing cleverer"),
    "racer": N_("goes out as fast as it can; ignores bonus melds"),
    "chaser": N_("chases bonus melds hard"),
    "casual": N_("plausible play with slips; a model, not fitted to people"),
    "greedy": N_("the fixed yardstick: always the least distance"),
}
_SURE = 0.95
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
    sample = f"{sample} {rules_note(data.plan.rules)}".strip()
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
            "may be level. All pass and drop as expert would at that table, so only card play "
            "differs."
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
    blocks += _skill_blocks(data)
    findings = [league_finding(cells, n, own)._replace(in_short=False) for n in data.plan.sizes]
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


def _skill_blocks(data: Data) -> list[Block]:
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
    return [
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


def deals_to_show(edge: Edge, players: int) -> Estimate:
    """Unknown if the edge may be zero."""
    chips = edge.chips
    if not sign_of(chips) or edge.games < THIN_DEALS or math.isinf(edge.variance_ratio):
        return UNKNOWN
    error = standard_error(chips, edge.games // players)
    return samples_to_show(chips, error**2 * edge.variance_ratio * edge.games, _SURE)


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
