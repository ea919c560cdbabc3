"""The report's section on expected chips: by hand, source, seat and open card."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes

from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    Plot,
)
from dragulji.analysis.display.figures import show_chips, show_number
from dragulji.analysis.display.plots import Cell, Labels, heat_map, point_series, sample_note
from dragulji.analysis.report.content import (
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, by_size
from dragulji.analysis.report.play import GAPS, Play
from dragulji.analysis.report.sections.seats import seat_blocks, seat_finding
from dragulji.analysis.stats.differences import means_differ
from dragulji.analysis.stats.figures import THIN_DEALS, estimate_in, sign_of
from dragulji.analysis.stats.intervals import UNKNOWN
from dragulji.analysis.studies.classes import CLASSES, OPENINGS, shown_label, shown_name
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
    plays, focus = data.plays, data.plan.focus
    openings, classes, opens = (
        csv_links(name, by_size({size: getattr(play, table) for size, play in plays.items()}))
        for name, table in (
            ("by-opening-and-source", "by_opening"),
            ("by-class", "by_class"),
            ("by-open-card", "by_open_card"),
        )
    )
    blocks: list[Block] = [
        _(
            "What a hand is worth as it is dealt, whether it is then kept or passed. Chips only "
            "change hands, so the average hand is worth nothing. These tables show who held what; "
            "for what a choice causes, see the section before."
        ),
        _by_table_size(data, openings),
        BySize({size: [_by_class(size, play, classes)] for size, play in plays.items()}),
        Heading(_("Where the chips come from")),
        _(
            "Gems are paid by the whole table. Bonus melds and penalties are settled among those "
            "who stayed in, and the fees for passing and dropping go to the winner."
        ),
        BySize({size: [_by_source(size, play, openings)] for size, play in plays.items()}),
        *seat_blocks(data),
        Heading(_("By open card")),
        _(
            "The open card cannot favour the table as a whole, but it can change what a hand is "
            "worth: it takes a rank out of two suits, and decides which runs pay."
        ),
        _by_open_card(focus, plays[focus], opens),
    ]
    return Section(_("What a hand is worth"), blocks, [_opening_finding(data), seat_finding(data)])


def _sound(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["deals"] >= THIN_DEALS]


def _cells(table: pd.DataFrame, column: str) -> dict[tuple[str, str], Cell]:
    return {
        (row["opening"], str(row[column])): Cell(estimate_in(row, "chips"), row["deals"])
        for row in table.reset_index().to_dict("records")
    }


def _opening_map(
    cells: Mapping[tuple[str, str], Cell], columns: Sequence[str], title: str, x: str, play: Play
) -> Axes:
    shown = {(shown_label(opening), column): cell for (opening, column), cell in cells.items()}
    labels = Labels(title, x, shown_name("opening"), sample_note(play.deals))
    return heat_map(None, shown, [*map(shown_label, OPENINGS)], columns, labels, _(_UNIT))


def _worth(play: Play, opening: str) -> Cell:
    row = play.by_opening.to_dict("index").get(opening)
    return Cell(estimate_in(row, "chips"), row["deals"]) if row else Cell(UNKNOWN, 0)


def _by_table_size(data: Data, numbers: CsvLinks) -> Plot:
    table = by_size({size: play.by_opening for size, play in data.plays.items()})
    sizes = data.plan.sizes
    first, last = (_worth(data.plays[size], _HELD) for size in (sizes[0], sizes[-1]))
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
    cells, focus = _cells(table, "players"), data.plays[data.plan.focus]
    ax = _opening_map(cells, [*map(str, sizes)], title, _("Players"), focus)
    return plot_block("by-table-size", ax, numbers)


def _by_class(size: int, play: Play, numbers: CsvLinks) -> Plot:
    sound = _sound(play.by_class)["chips"]
    title = _("At {players} players, there are too few deals to tell.", players=size)
    if len(sound) > 1:
        title = _(
            "At {players} players, a hand is worth from {low} to {high} chips before a card is "
            "drawn.",
            players=size,
            low=show_number(sound.min(), 0),
            high=show_number(sound.max(), 0),
        )
    cells = _cells(play.by_class, "gems")
    ax = _opening_map(cells, CLASSES["gems"], title, shown_name("gems"), play)
    return plot_block(f"by-class-{size}", ax, numbers)


def _by_source(size: int, play: Play, numbers: CsvLinks) -> Plot:
    names = {source: _(_SOURCES[source]) for source in CHIP_SOURCES}
    cells = {
        (row["opening"], name): Cell(estimate_in(row, f"chips_{source}"), row["deals"])
        for row in play.by_opening.reset_index().to_dict("records")
        for source, name in names.items()
    }
    title = _("At {players} players, no source clearly pays a dealt opening.", players=size)
    if _worth(play, _HELD).deals >= THIN_DEALS:
        best = max(CHIP_SOURCES, key=lambda source: cells[_HELD, names[source]].figure.value)
        if sign_of(cells[_HELD, names[best]].figure) > 0:
            title = _(_EARNS_MOST[best], players=size)
    ax = _opening_map(cells, [*names.values()], title, _("Source"), play)
    return plot_block(f"by-source-{size}", ax, numbers)


def _by_open_card(size: int, play: Play, numbers: CsvLinks) -> Plot:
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
        ranks = sorted(series[_HELD], key=lambda rank: series[_HELD][rank].value)
        title = _(
            "At {players} players, a dealt opening is worth from {low} with {worst} open to {high} "
            "with {best} open.",
            players=size,
            low=show_chips(series[_HELD][ranks[0]]),
            worst=ranks[0],
            high=show_chips(series[_HELD][ranks[-1]]),
            best=ranks[-1],
        )
    note = [sample_note(play.deals)]
    if len(sound) < len(GAPS) * len(RANK_NAMES):
        note.append(
            ngettext(
                "Classes of under {n} deal are left out.",
                "Classes of under {n} deals are left out.",
                THIN_DEALS,
            )
        )
    labels = Labels(title, _("Rank of the open card"), _("Chips a deal"), " ".join(note))
    shown = {shown_label(gap): points for gap, points in series.items()}
    ax = point_series(None, shown, RANK_NAMES, labels, legend_title=shown_name("opening"))
    return plot_block("by-open-card", ax, numbers)


def _opening_finding(data: Data) -> Finding:
    size = data.plan.focus
    held, far = (_worth(data.plays[size], opening) for opening in (_HELD, _FAR))
    dealt = data.odds[size].exact["probability"]["opening"]
    share = _("{share:.1%} of hands are dealt a whole opening.", share=dealt)
    if min(held.deals, far.deals) < THIN_DEALS or held.figure.low <= far.figure.high:
        level = _("These deals show no clear difference that it makes.")
        return Finding(_("The opening."), f"{share} {level}")
    worth = _(
        "At {players} players those are worth {held} chips, and hands two or more cards short of "
        "one {far}.",
        players=size,
        held=show_chips(held.figure),
        far=show_chips(far.figure),
    )
    return Finding(_("Look for the opening first."), f"{share} {worth}")
