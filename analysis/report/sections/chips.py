"""The report's section on expected chips: by hand, source, seat and open card."""

import pandas as pd

from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Cell, Labels, heat_map, point_series
from dragulji.analysis.report.content import (
    Block,
    BySize,
    Figure,
    File,
    Finding,
    Heading,
    Section,
    Table,
    csv_file,
    figure,
)
from dragulji.analysis.report.data import Data, by_size
from dragulji.analysis.report.play import GAPS, Play
from dragulji.analysis.stats.differences import means_differ
from dragulji.analysis.stats.figures import THIN_DEALS, estimate_in, sign_of
from dragulji.analysis.stats.intervals import UNKNOWN
from dragulji.analysis.studies.classes import CLASSES, OPENINGS
from dragulji.sim.base.cards import RANK_NAMES
from dragulji.sim.play.job import CHIP_SOURCES

_CHIPS = "Chips a deal"
_PAID_AS = {"penalties": "the others' penalties", "fees": "the others' fees"}
_HELD, _FAR = OPENINGS[0], OPENINGS[-1]


def chips_section(data: Data) -> Section:
    plays, focus = data.plays, data.plan.focus
    openings, classes, seats, opens = (
        csv_file(name, by_size({size: getattr(play, table) for size, play in plays.items()}))
        for name, table in (
            ("by-opening-and-source", "by_opening"),
            ("by-class", "by_class"),
            ("by-seat", "seats"),
            ("by-open-card", "by_open_card"),
        )
    )
    blocks: list[Block] = [
        "What a hand is worth as it is dealt, whether it is then kept or passed. Chips only change "
        "hands, so the average hand is worth nothing. These tables show who held what; for what a "
        "choice causes, see the section before.",
        _by_table_size(data, openings),
        BySize({size: [_by_class(size, play, classes)] for size, play in plays.items()}),
        Heading("Where the chips come from"),
        "Gems are paid by the whole table. Bonus melds and penalties are settled among those who "
        "stayed in, and the fees for passing and dropping go to the winner.",
        BySize({size: [_by_source(size, play, openings)] for size, play in plays.items()}),
        Heading("By seat"),
        _by_seat(data, seats),
        BySize({size: [_seat_table(size, play, seats)] for size, play in plays.items()}),
        Heading("By open card"),
        "The open card cannot favour the table as a whole, but it can change what a hand is worth: "
        "it takes a rank out of two suits, and decides which runs pay.",
        _by_open_card(focus, plays[focus], opens),
    ]
    return Section("What a hand is worth", blocks, [_opening_finding(data), _seat_finding(data)])


def _sample(play: Play, thin: bool = False) -> str:
    left_out = f" Classes of under {THIN_DEALS} deals are left out." * thin
    return f"{play.deals:,} deals a table; 95% intervals.{left_out}"


def _sound(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["deals"] >= THIN_DEALS]


def _cells(table: pd.DataFrame, row: str, column: str) -> dict[tuple[str, str], Cell]:
    return {
        (each[row], str(each[column])): Cell(estimate_in(each, "chips"), each["deals"])
        for each in table.reset_index().to_dict("records")
    }


def _worth(play: Play, opening: str) -> Cell:
    row = play.by_opening.to_dict("index").get(opening)
    return Cell(estimate_in(row, "chips"), row["deals"]) if row else Cell(UNKNOWN, 0)


def _by_table_size(data: Data, numbers: File) -> Figure:
    table = by_size({size: play.by_opening for size, play in data.plays.items()})
    ends = dict.fromkeys([data.plan.sizes[0], data.plan.sizes[-1]])
    worths = [(size, _worth(data.plays[size], _HELD)) for size in ends]
    title = "Too few deals to price a dealt opening"
    if all(worth.deals >= THIN_DEALS for _, worth in worths):
        prices = (f"{show_chips(worth.figure)} chips at {size} players" for size, worth in worths)
        title = f"A dealt opening is worth {' and '.join(prices)}"
    labels = Labels(title, "Players", "Opening", _sample(data.plays[data.plan.focus]))
    sizes = [*map(str, data.plan.sizes)]
    ax = heat_map(None, _cells(table, "opening", "players"), OPENINGS, sizes, labels, _CHIPS)
    return figure("by-table-size", ax, numbers)


def _by_class(size: int, play: Play, numbers: File) -> Figure:
    sound, title = _sound(play.by_class)["chips"], f"At {size} players, too few deals to tell"
    if len(sound) > 1:
        title = (
            f"At {size} players, a hand is worth from {sound.min():+.0f} to {sound.max():+.0f} "
            "chips before a card is drawn"
        ).replace("-", "−")
    labels = Labels(title, "Gems", "Opening", _sample(play))
    cells = _cells(play.by_class, "opening", "gems")
    ax = heat_map(None, cells, OPENINGS, CLASSES["gems"], labels, _CHIPS)
    return figure(f"by-class-{size}", ax, numbers)


def _by_source(size: int, play: Play, numbers: File) -> Figure:
    cells = {
        (row["opening"], source.capitalize()): Cell(
            estimate_in(row, f"chips_{source}"), row["deals"]
        )
        for row in play.by_opening.reset_index().to_dict("records")
        for source in CHIP_SOURCES
    }
    title = f"At {size} players, no source clearly pays a dealt opening"
    if _worth(play, _HELD).deals >= THIN_DEALS:
        best = max(CHIP_SOURCES, key=lambda source: cells[_HELD, source.capitalize()].figure.value)
        if sign_of(cells[_HELD, best.capitalize()].figure) > 0:
            title = f"At {size} players, a dealt opening earns most from {_PAID_AS.get(best, best)}"
    labels = Labels(title, "Source", "Opening", _sample(play))
    ax = heat_map(None, cells, OPENINGS, [*map(str.capitalize, CHIP_SOURCES)], labels, _CHIPS)
    return figure(f"by-source-{size}", ax, numbers)


def _seat_lead(size: int, play: Play) -> str:
    lead = play.first_over_dealer
    if not sign_of(lead) or play.deals < THIN_DEALS:
        return (
            f"At {size} players there is no clear difference between seat 1 and the dealer "
            f"({show_chips(lead)} chips a deal)"
        )
    amount = show_chips(lead, signed=False).removeprefix("−")
    more = "more" if lead.value > 0 else "less"
    return f"At {size} players, seat 1 makes {amount} chips a deal {more} than the dealer"


def _by_seat(data: Data, numbers: File) -> Figure:
    series = {
        str(size): {str(seat): estimate_in(row, "chips") for seat, row in play.seats.iterrows()}
        for size, play in data.plays.items()
    }
    focus, seats = data.plays[data.plan.focus], list(series[str(data.plan.sizes[-1])])
    title = _seat_lead(data.plan.focus, focus)
    labels = Labels(title, "Seat (the dealer sits last)", _CHIPS, _sample(focus))
    return figure(
        "by-seat", point_series(None, series, seats, labels, legend_title="Players"), numbers
    )


def _seat_table(size: int, play: Play, numbers: File) -> Table:
    mixed = play.seats["policy"].nunique() > 1
    rows = [
        (
            f"{row['seat']}: {row['policy']}" if mixed else str(row["seat"]),
            show_chips(estimate_in(row, "chips")),
            *(show_share(estimate_in(row, f"{name}_rate")) for name in ("win", "pass", "drop")),
        )
        for row in play.seats.reset_index().to_dict("records")
    ]
    table = TextTable(("Seat", _CHIPS, "Wins", "Passes", "Drops"), rows)
    return Table(table, f"{size} players, {_sample(play)}", numbers)


def _by_open_card(size: int, play: Play, numbers: File) -> Figure:
    sound = _sound(play.by_open_card).reset_index()
    groups = {gap: sound[sound["gap"] == gap] for gap in GAPS}
    series = {
        gap: {row["open_rank"]: estimate_in(row, "chips") for row in rows.to_dict("records")}
        for gap, rows in groups.items()
    }
    title = f"At {size} players, the open card makes no clear difference to a dealt opening"
    if means_differ([*series[_HELD].values()]):
        low, *_, high = sorted(series[_HELD].items(), key=lambda item: item[1].value)
        title = (
            f"At {size} players, a dealt opening is worth from {show_chips(low[1])} with "
            f"{low[0]} open to {show_chips(high[1])} with {high[0]} open"
        )
    note = _sample(play, thin=len(sound) < len(GAPS) * len(RANK_NAMES))
    labels = Labels(title, "Rank of the open card", _CHIPS, note)
    ax = point_series(None, series, RANK_NAMES, labels, legend_title="Opening")
    return figure("by-open-card", ax, numbers)


def _opening_finding(data: Data) -> Finding:
    size = data.plan.focus
    held, far = (_worth(data.plays[size], opening) for opening in (_HELD, _FAR))
    dealt = data.odds[size].exact["probability"]["opening"]
    share = f"{dealt:.1%} of hands are dealt a whole opening."
    if min(held.deals, far.deals) < THIN_DEALS or held.figure.low <= far.figure.high:
        return Finding(
            "The opening", f"{share} These deals show no clear difference that it makes."
        )
    return Finding(
        "Look for the opening first",
        f"{share} At {size} players those are worth {show_chips(held.figure)} chips, and hands "
        f"two or more cards short of one {show_chips(far.figure)}.",
    )


def _seat_finding(data: Data) -> Finding:
    size = data.plan.focus
    play = data.plays[size]
    if len(data.plan.policies) > 1:
        return Finding("The seats", f"{_seat_lead(size, play)}; that mixes seat with policy.")
    clear = sign_of(play.first_over_dealer) and play.deals >= THIN_DEALS
    advice = "Let everyone deal equally often" if clear else "The seats"
    return Finding(advice, f"{_seat_lead(size, play)}.")
