"""The report's section on expected chips: by hand, source, seat and open card."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes

from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    Plot,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import (
    Cell,
    Labels,
    claims_of,
    heat_map,
    point_series,
)
from dragulji.analysis.hands.classes import CLASSES, OPENINGS, shown_label, shown_name
from dragulji.analysis.odds.odds import odds
from dragulji.analysis.report.content import (
    ByKind,
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, by_size
from dragulji.analysis.report.kinds import file_name, usual_table_note
from dragulji.analysis.report.play import GAPS, Play
from dragulji.analysis.report.sections.seats import seat_blocks, seat_findings
from dragulji.analysis.stats.differences import means_differ
from dragulji.analysis.stats.intervals import THIN_DEALS, UNKNOWN, estimate_in
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.sim.base.cards import RANK_NAMES
from dragulji.sim.play.job import CHIP_SOURCES

_HELD, _FAR = OPENINGS[0], OPENINGS[-1]
_UNIT = N_("Chips a deal.")
_EARNS_MOST = {
    "gems": N_("At {players} players, a dealt opening earns most from gems."),
    "bonuses": N_("At {players} players, a dealt opening earns most from bonuses."),
    "penalties": N_("At {players} players, a dealt opening earns most from the others' penalties."),
    "fees": N_("At {players} players, a dealt opening earns most from the others' fees."),
}
_SOURCES = {
    "gems": N_("Gems"),
    "bonuses": N_("Bonuses"),
    "penalties": N_("Penalties"),
    "fees": N_("Fees"),
}


def chips_section(data: Data) -> Section:
    plays, focus = data.usual.plays, data.plan.focus
    note = data.usual.plain_note(plays[focus].deals)
    openings = {
        kind: _numbers(file_name(kind, "by-opening-and-source"), table.plays, "by_opening")
        for kind, table in data.tables.items()
    }
    classes = _numbers(file_name(data.usual.kind, "by-class"), plays, "by_class")
    open_cards = _numbers(file_name(data.usual.kind, "by-open-card"), plays, "by_open_card")
    sources, usual_only = openings[data.plan.kinds[0]], usual_table_note(data.plan.kinds)
    blocks: list[Block] = [
        _(
            "What a hand is worth as it is dealt, whether it is then kept or passed. Chips only "
            "change hands, so the average hand is worth nothing."
        ),
        ByKind({kind: [_by_table_size(data, kind, each)] for kind, each in openings.items()}),
        Heading(_("With gems")),
        *usual_only,
        BySize({size: [_by_class(size, play, note, classes)] for size, play in plays.items()}),
        Heading(_("Where the chips come from")),
        _(
            "Gems are paid by the whole table. Bonus melds and penalties are settled among those "
            "who stayed in, and the fees for passing and dropping go to the winner."
        ),
        *usual_only,
        BySize({size: [_by_source(size, play, note, sources)] for size, play in plays.items()}),
        *seat_blocks(data),
        Heading(_("By open card")),
        _(
            "The open card cannot favour the table as a whole, but it can change what a hand is "
            "worth: it takes a rank out of two suits, and decides which runs pay."
        ),
        *usual_only,
        _by_open_card(focus, plays[focus], note, open_cards),
    ]
    findings = [_opening_finding(data, size, kind) for kind in data.tables for size in plays]
    return Section(_("What a hand is worth"), blocks, [*findings, *seat_findings(data)])


def _numbers(name: str, plays: Mapping[int, Play], table: str) -> CsvLinks:
    return csv_links(name, by_size({size: getattr(play, table) for size, play in plays.items()}))


def _sound(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["deals"] >= THIN_DEALS]


def _cells(table: pd.DataFrame, column: str) -> dict[tuple[str, str], Cell]:
    return {
        (row["opening"], str(row[column])): Cell(estimate_in(row, "chips"), row["deals"])
        for row in table.reset_index().to_dict("records")
    }


def _opening_map(
    cells: Mapping[tuple[str, str], Cell], columns: Sequence[str], title: str, x: str, note: str
) -> Axes:
    shown = {(shown_label(opening), column): cell for (opening, column), cell in cells.items()}
    labels = Labels(title, x, shown_name("opening"), note)
    return heat_map(None, shown, [*map(shown_label, OPENINGS)], columns, labels, _(_UNIT))


def _worth(play: Play, opening: str) -> Cell:
    row = play.by_opening.to_dict("index").get(opening)
    return Cell(estimate_in(row, "chips"), row["deals"]) if row else Cell(UNKNOWN, 0)


def _by_table_size(data: Data, kind: str, numbers: CsvLinks) -> Plot:
    plays, sizes = data.tables[kind].plays, data.plan.sizes
    table = by_size({size: play.by_opening for size, play in plays.items()})
    first, last = (_worth(plays[size], _HELD) for size in (sizes[0], sizes[-1]))
    fields = {"chips": show_chips(first.figure), "players": sizes[0]}
    if min(first.deals, last.deals) < THIN_DEALS:
        title = _("There are too few deals to price a dealt opening.")
    elif len(sizes) == 1:
        title = _("A dealt opening is worth {chips} chips at {players} players.", **fields)
    else:
        title = _(
            "A dealt opening is worth {chips} chips at {players} players, and {last} at {most}.",
            last=show_chips(last.figure),
            most=sizes[-1],
            **fields,
        )
    cells, note = _cells(table, "players"), data.tables[kind].plain_note(plays[sizes[0]].deals)
    ax = _opening_map(cells, [*map(str, sizes)], title, _("Players"), note)
    return plot_block(file_name(kind, "by-table-size"), ax, numbers)


def _by_class(size: int, play: Play, note: str, numbers: CsvLinks) -> Plot:
    cells, gems = _cells(play.by_class, "gems"), CLASSES["gems"]
    claims = claims_of(cells)
    title = _("At {players} players, this is what each kind of hand is worth.", players=size)
    if all(claims.exceeds((opening, gems[-1]), (opening, gems[0])) for opening in OPENINGS):
        title = _("At {players} players, two gems make every kind of hand richer.", players=size)
    ax = _opening_map(cells, gems, title, shown_name("gems"), note)
    return plot_block(f"by-class-{size}", ax, numbers)


def _by_source(size: int, play: Play, note: str, numbers: CsvLinks) -> Plot:
    names = {source: _(_SOURCES[source]) for source in CHIP_SOURCES}
    cells = {
        (row["opening"], name): Cell(estimate_in(row, f"chips_{source}"), row["deals"])
        for row in play.by_opening.reset_index().to_dict("records")
        for source, name in names.items()
    }
    held = {source: cells[_HELD, name] for source, name in names.items() if (_HELD, name) in cells}
    title = source_title(size, held)
    ax = _opening_map(cells, [*names.values()], title, _("Source"), note)
    return plot_block(f"by-source-{size}", ax, numbers)


def source_title(size: int, sources: Mapping[str, Cell]) -> str:
    claims = claims_of(sources)
    if (best := claims.most()) and claims.sign(best) > 0:
        return _(_EARNS_MOST[best], players=size)
    return _("At {players} players, no one source clearly pays a dealt opening most.", players=size)


def _by_open_card(size: int, play: Play, note: str, numbers: CsvLinks) -> Plot:
    sound = _sound(play.by_open_card).reset_index()
    groups = {gap: sound[sound["gap"] == gap] for gap in GAPS}
    series = {
        gap: {row["open_rank"]: estimate_in(row, "chips") for row in rows.to_dict("records")}
        for gap, rows in groups.items()
    }
    title = _(
        "At {players} players, the open card makes no clear difference to a dealt opening.",
        players=size,
    )
    if means_differ([*series[_HELD].values()]):
        title = _(
            "At {players} players, the open card changes what a dealt opening is worth.",
            players=size,
        )
    notes = [note]
    if len(sound) < len(GAPS) * len(RANK_NAMES):
        notes.append(
            ngettext(
                "Classes of under {n} deal are left out.",
                "Classes of under {n} deals are left out.",
                THIN_DEALS,
            )
        )
    labels = Labels(title, _("Rank of the open card"), _("Chips a deal"), " ".join(notes))
    shown = {shown_label(gap): points for gap, points in series.items()}
    ax = point_series(None, shown, RANK_NAMES, labels, legend_title=shown_name("opening"))
    return plot_block("by-open-card", ax, numbers)


def _opening_finding(data: Data, size: int, kind: str) -> Finding:
    worths = {opening: _worth(data.tables[kind].plays[size], opening) for opening in OPENINGS}
    dealt = odds(rules=data.plan.rules).exact["probability"]["opening"]
    share = _("Only {share:.1%} of hands are dealt a whole opening.", share=dealt)
    if not claims_of(worths).exceeds(_HELD, _FAR):
        level = _("These deals show no clear difference that it makes.")
        return Finding(_("The opening."), f"{share} {level}", size, kind)
    worth = _(
        "Such a hand is worth {held} chips. One that is two or more cards short is worth {far}.",
        held=show_chips(worths[_HELD].figure),
        far=show_chips(worths[_FAR].figure),
    )
    return Finding(_("Judge a hand by its opening."), f"{share} {worth}", size, kind)
