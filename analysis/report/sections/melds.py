"""The report's section on meld odds, and on how long a deal leaves to collect them."""

from itertools import cycle

import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import WIDTH, Labels, label
from dragulji.analysis.hands.odds import event_label, show_one_in, show_percent
from dragulji.analysis.report.content import (
    Block,
    BySize,
    Figure,
    File,
    Heading,
    Section,
    Table,
    csv_file,
    figure,
)
from dragulji.analysis.report.data import Data, by_size
from dragulji.analysis.report.play import Play
from dragulji.analysis.stats.figures import estimate_in

_STAGES = {"dealt": "Dealt", "held": "Ever held", "laid": "Laid"}
_SHARE_PLOTTED = 0.995  # of deals; the longest would squash the plot


def melds_section(data: Data) -> Section:
    exact = data.odds[data.plan.focus].exact
    rows = [
        (event_label(str(event)), show_percent(chance), show_one_in(chance))
        for event, chance in exact["probability"].items()
    ]
    by_round = csv_file("by-round", by_size({n: _moving(o.by_round) for n, o in data.odds.items()}))
    shares = csv_file("frequencies", by_size({n: play.melds for n, play in data.plays.items()}))
    in_play: dict[int, list[Block]] = {
        size: [
            figure(f"by-round-{size}", odds.plot(plot_style.get_axes(size=(7, 4.3))), by_round),
            _frequencies(size, data.plays[size], shares),
        ]
        for size, odds in data.odds.items()
    }
    blocks: list[Block] = [
        Heading("At the deal"),
        Table(
            TextTable(("In the 16 cards dealt", "Chance", "Odds"), rows),
            "Exact: counted, not sampled, and averaged over the open card.",
            csv_file("exact", exact),
        ),
        Heading("In play"),
        "In play you choose what to keep and may take from the pile, but a rival can end the deal. "
        "Holding a meld is not laying it: most can be laid only beside an opening. A marriage here "
        "has its third card, so it is dealt less often than the bare king and queen above.",
        BySize(in_play),
        Heading("How long you have"),
        _lengths(data),
        _endings(data),
    ]
    return Section("Meld odds", blocks)


def _moving(by_round: pd.DataFrame) -> pd.DataFrame:
    """Without the rounds that add nothing, which run on to the limit."""
    return by_round[by_round["held"].groupby("event").diff() != 0]


def _frequencies(size: int, play: Play, numbers: File) -> Table:
    rows = [
        (
            str(meld).replace("_", " ").capitalize(),
            *(show_share(estimate_in(row, stage)) for stage in _STAGES),
        )
        for meld, row in play.melds.iterrows()
    ]
    note = f"Shares of all {play.deals * size:,} hands at {size} players, passed ones included."
    return Table(TextTable(("Meld", *_STAGES.values()), rows), note, numbers)


def _lengths(data: Data) -> Figure:
    ax, last = plot_style.get_axes(size=(WIDTH, 4)), 1
    looks = zip(data.plays.items(), plot_style.PALETTE, cycle("osD^v<>P"), strict=False)
    for (size, play), colour, marker in looks:
        table = play.lengths
        last = max(last, table.index[table["share"].cumsum() >= _SHARE_PLOTTED][0])
        table = table.reindex(range(1, table.index.max() + 1), fill_value=0)
        ax.plot(table["share"], color=colour, marker=marker, markersize=3, label=str(size))
        band = table.index, table["share_low"], table["share_high"]
        ax.fill_between(*band, color=colour, alpha=0.2, linewidth=0)
    ax.set(xlim=(0.5, last + 0.5), ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(title="Players", frameon=False, ncols=1 + (len(data.plays) > 4))
    focus = data.plays[data.plan.focus]
    title = f"A deal lasts {show_chips(focus.rounds, False)} rounds at {data.plan.focus} players"
    note = f"{focus.deals:,} deals a table; bands are 95% intervals."
    label(ax, Labels(title, "Round in which the deal ends", "Share of deals", note))
    lengths = by_size({size: play.lengths for size, play in data.plays.items()})
    return figure("deal-length", ax, csv_file("deal-length", lengths))


def _endings(data: Data) -> Table:
    rows, numbers = [], []
    for size, play in data.plays.items():
        shares = map(show_share, (play.won_alone, play.reshuffled))
        rows.append((str(size), show_chips(play.rounds, False), *shares, f"{play.void_deals:,}"))
        numbers.append(
            {"players": size, "deals": play.deals, "void_deals": play.void_deals}
            | play.rounds.columns("rounds")
            | play.won_alone.columns("won_alone")
            | play.reshuffled.columns("reshuffled")
        )
    return Table(
        TextTable(("Players", "Rounds", "All but one leave", "Reshuffled", "Void deals"), rows),
        f"Of {data.plays[data.plan.focus].deals:,} deals a table.",
        csv_file("endings", pd.DataFrame(numbers)),
    )
