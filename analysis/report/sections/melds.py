"""The report's section on meld odds, and on how long a deal leaves to collect them."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    Plot,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import (
    MARKERS,
    Labels,
    label,
    percent_tick,
    phone_axes,
    sample_note,
)
from dragulji.analysis.odds.odds import event_label, show_one_in, show_percent
from dragulji.analysis.report.content import (
    BySize,
    CsvLinks,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data, TableData, by_size, deals_for
from dragulji.analysis.report.kinds import usual_table_note
from dragulji.analysis.report.play import Play
from dragulji.analysis.stats.intervals import estimate_in
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import figure_text

_STAGES = {"dealt": N_("Dealt"), "held": N_("Ever held"), "laid": N_("Laid")}
_MELDS = {
    "opening": N_("Opening"),
    "sequence": N_("Sequence"),
    "group": N_("Group"),
    "super_sequence": N_("Super sequence"),
    "super_group": N_("Super group"),
    "marriage": N_("Marriage"),
    "gem_super_group": N_("Gem super group"),
}
_SHARE_PLOTTED = 0.995  # of deals; the longest would squash the plot


def melds_section(data: Data) -> Section:
    exact = data.usual.odds[data.plan.focus].exact
    rows = [
        (event_label(str(event)), show_percent(chance), show_one_in(chance))
        for event, chance in exact["probability"].items()
    ]
    by_round = csv_links(
        "by-round", by_size({n: _moving(o.by_round) for n, o in data.usual.odds.items()})
    )
    shares = csv_links(
        "frequencies", by_size({n: play.melds for n, play in data.usual.plays.items()})
    )
    in_play: dict[int, list[Block]] = {
        size: [
            plot_block(f"by-round-{size}", _by_round(data, size), by_round),
            _frequencies(size, data.usual.plays[size], shares),
        ]
        for size in data.usual.odds
    }
    blocks: list[Block] = [
        Heading(_("At the deal")),
        TextTable(
            (_("In the 16 cards dealt"), _("Chance"), _("Odds")),
            rows,
            note=_("Exact: counted, not sampled, and averaged over the open card."),
            links=csv_links("exact", exact),
        ),
        Heading(_("In play")),
        _(
            "In play you choose what to keep and may take from the pile, but a rival can end the "
            "deal. Holding a meld is not laying it: most can be laid only beside an opening. A "
            "marriage here has its third card, so it is dealt less often than the bare king and "
            "queen above."
        ),
        *usual_table_note(data.plan.kinds),
        BySize(in_play),
        Heading(_("How long you have")),
        *usual_table_note(data.plan.kinds),
        _lengths(data),
        _endings(data),
    ]
    findings = [_finding(table, size) for table in data.tables.values() for size in table.plays]
    return Section(_("Meld odds"), blocks, findings)


def _finding(table: TableData, size: int) -> Finding:
    play = table.plays[size]
    evidence = _(
        "A deal lasts {rounds} rounds. In that time {held} of hands get an opening, and {bonus} a "
        "super sequence.",
        rounds=show_chips(play.rounds, False),
        held=show_share(estimate_in(play.melds.loc["opening"], "held")),
        bonus=show_share(estimate_in(play.melds.loc["super_sequence"], "held")),
    )
    advice = _("Plan for only a few draws, and spend them on the opening.")
    return Finding(advice, evidence, size, table.kind, in_short=False)


def _by_round(data: Data, size: int) -> Axes:
    ax = data.usual.odds[size].plot(phone_axes(None, 5.2))
    ax.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.45, -0.16), ncols=2)
    note = [
        _("{players} players.", players=size),
        data.usual.plain_note(deals_for(data.plan, "odds")),
    ]
    title = _(
        "{dealt:.0%} of hands start with an opening, and {held:.0%} have one before the deal ends.",
        dealt=data.usual.odds[size].exact["probability"]["opening"],
        held=data.usual.plays[size].melds["held"]["opening"],
    )
    label(ax, Labels(title, _("Round"), ax.get_ylabel(), " ".join(note)))
    return ax


def _moving(by_round: pd.DataFrame) -> pd.DataFrame:
    """Without the rounds that add nothing, which run on to the limit."""
    return by_round[by_round["held"].groupby("event").diff() != 0]


def _frequencies(size: int, play: Play, numbers: CsvLinks) -> TextTable:
    rows = [
        (_(_MELDS[str(meld)]), *(show_share(estimate_in(row, stage)) for stage in _STAGES))
        for meld, row in play.melds.iterrows()
    ]
    note = ngettext(
        "Shares of all {n:,} hand at {players} players, passed ones included.",
        "Shares of all {n:,} hands at {players} players, passed ones included.",
        play.deals * size,
        players=size,
    )
    return TextTable((_("Meld"), *map(_, _STAGES.values())), rows, note=note, links=numbers)


def _lengths(data: Data) -> Plot:
    ax, last = phone_axes(None, 3.8), 1
    looks = zip(data.usual.plays.items(), plot_style.PALETTE, MARKERS, strict=False)
    for (size, play), colour, marker in looks:
        table = play.lengths
        last = max(last, table.index[table["share"].cumsum() >= _SHARE_PLOTTED][0])
        table = table.reindex(range(1, table.index.max() + 1), fill_value=0)
        ax.plot(table["share"], color=colour, marker=marker, markersize=3, label=str(size))
        band = table.index, table["share_low"], table["share_high"]
        ax.fill_between(*band, color=colour, alpha=0.2, linewidth=0)
    ax.set(xlim=(0.5, last + 0.5), ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(FuncFormatter(percent_tick))
    ax.legend(title=_("Players"), frameon=False, ncols=1 + (len(data.usual.plays) > 4))
    focus = data.usual.plays[data.plan.focus]
    title = _(
        "A deal lasts {rounds} rounds at {players} players.",
        rounds=show_chips(focus.rounds, False),
        players=data.plan.focus,
    )
    x, y = _("Round in which the deal ends"), _("Share of deals")
    label(ax, Labels(title, x, y, data.usual.plain_note(focus.deals)))
    lengths = by_size({size: play.lengths for size, play in data.usual.plays.items()})
    return plot_block("deal-length", ax, csv_links("deal-length", lengths))


def _endings(data: Data) -> TextTable:
    rows, numbers = [], []
    for size, play in data.usual.plays.items():
        shares = map(show_share, (play.won_alone, play.reshuffled))
        rows.append(
            (str(size), show_chips(play.rounds, False), *shares, figure_text(play.void_deals))
        )
        numbers.append(
            {"players": size, "deals": play.deals, "void_deals": play.void_deals}
            | play.rounds.columns("rounds")
            | play.won_alone.columns("won_alone")
            | play.reshuffled.columns("reshuffled")
        )
    headers = _("Players"), _("Rounds"), _("All but one leave"), _("Reshuffled"), _("Void deals")
    note = sample_note(data.usual.plays[data.plan.focus].deals)
    return TextTable(headers, rows, note=note, links=csv_links("endings", pd.DataFrame(numbers)))
