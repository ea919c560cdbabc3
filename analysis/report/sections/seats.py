"""The report's part on what a seat is worth."""

from collections.abc import Iterator

from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    Plot,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Labels, point_series, sample_note
from dragulji.analysis.report.content import (
    ByKind,
    BySize,
    CsvLinks,
    Finding,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, TableData, by_size
from dragulji.analysis.report.kinds import LOOSE, file_name
from dragulji.analysis.report.play import Play
from dragulji.analysis.stats.intervals import THIN_DEALS, estimate_in, negated, sign_of
from dragulji.analysis.text.messages import _


def seat_blocks(data: Data) -> list[Block]:
    kinds: dict[str, list[Block]] = {}
    for kind, table in data.tables.items():
        name, plays = file_name(kind, "by-seat"), table.plays
        numbers = csv_links(name, by_size({size: play.seats for size, play in plays.items()}))
        tables = BySize({size: [_seat_table(size, play, numbers)] for size, play in plays.items()})
        kinds[kind] = [tables] if kind == LOOSE else [_by_seat(table, numbers), tables]
    return [Heading(_("By seat")), ByKind(kinds)]


def seat_findings(data: Data) -> Iterator[Finding]:
    """Not for the loose table, whose fewer and wilder deals cannot show so small a lead."""
    kind = data.plan.kinds[-1]
    for size, play in data.tables[kind].plays.items():
        advice = _("Let everyone deal equally often.") if _sign(play) else _("The seats.")
        lead = _seat_lead(size, play)
        if data.plan.opponents:
            advice, lead = _("The seats."), " ".join([lead, _("That mixes seat with policy.")])
        yield Finding(advice, lead, size, kind, in_short=False)


def _sign(play: Play) -> int:
    return sign_of(play.first_over_dealer) if play.deals >= THIN_DEALS else 0


def _seat_lead(size: int, play: Play) -> str:
    lead = play.first_over_dealer
    if not _sign(play):
        return _(
            "At {players} players there is no clear difference between seat 1 and the dealer "
            "({chips} chips a deal).",
            players=size,
            chips=show_chips(lead),
        )
    if lead.value > 0:
        return _(
            "At {players} players, seat 1 makes {chips} chips a deal more than the dealer.",
            players=size,
            chips=show_chips(lead, signed=False),
        )
    return _(
        "At {players} players, seat 1 makes {chips} chips a deal less than the dealer.",
        players=size,
        chips=show_chips(negated(lead), signed=False),
    )


def _by_seat(data: TableData, numbers: CsvLinks) -> Plot:
    series = {
        str(size): {str(seat): estimate_in(row, "chips") for seat, row in play.seats.iterrows()}
        for size, play in data.plays.items()
    }
    focus, seats = data.plays[data.plan.focus], list(series[str(data.plan.sizes[-1])])
    title = _seat_lead(data.plan.focus, focus)
    x, y = _("Seat (the dealer sits last)"), _("Chips a deal")
    labels = Labels(title, x, y, data.plain_note(focus.deals))
    ax = point_series(None, series, seats, labels, legend_title=_("Players"))
    return plot_block("by-seat", ax, numbers)


def _seat_table(size: int, play: Play, numbers: CsvLinks) -> TextTable:
    mixed = play.seats["policy"].nunique() > 1
    rows = [
        (
            f"{row['seat']}: {row['policy']}" if mixed else str(row["seat"]),
            show_chips(estimate_in(row, "chips")),
            *(show_share(estimate_in(row, f"{name}_rate")) for name in ("win", "pass", "drop")),
        )
        for row in play.seats.reset_index().to_dict("records")
    ]
    headers = _("Seat"), _("Chips a deal"), _("Wins"), _("Passes"), _("Drops")
    note = " ".join([_("{players} players.", players=size), sample_note(play.deals)])
    return TextTable(headers, rows, note=note, links=numbers)
