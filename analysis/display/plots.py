"""The two kinds of plot that results share: heat maps, and points with error bars."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.figures import show_number
from dragulji.analysis.stats.figures import THIN_DEALS, reach_of, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.container import ErrorbarContainer

WIDTH = 6.4  # inches; wider figures shrink past reading on a phone
MARKERS = "osD^v<>PX"
_TITLE_LETTERS_AN_INCH = 7.6
_NOTE_LETTERS_AN_INCH = 11.5


class Labels(NamedTuple):
    title: str  # a single sentence is shown without its full stop
    x: str
    y: str
    note: str  # the sample, shown under the x axis


class Cell(NamedTuple):
    figure: Estimate
    deals: int


def heat_map(
    ax: "Axes | None",
    cells: Mapping[tuple[str, str], Cell],
    rows: Sequence[str],
    columns: Sequence[str],
    labels: Labels,
    unit: str,
    fee: float | None = None,
    *,
    slanted: bool = False,
) -> "Axes":
    """Blue above zero and vermilion below. For fees, blue is below `fee` and vermilion above.

    `unit` is a sentence that says what the figures are. Long column names need to be `slanted`.
    """
    from matplotlib.colors import AsinhNorm
    from matplotlib.patches import Rectangle

    size = max(WIDTH, 2.4 + 0.56 * len(columns)), 1.9 + 0.5 * slanted + 0.48 * len(rows)
    ax = plot_style.get_axes(ax, size)
    leads = {
        place: figure if fee is None else Estimate(*(fee - figure[at] for at in (0, 2, 1)))
        for place, (figure, _deals) in cells.items()
    }
    sound = [abs(leads[at].value) for at, cell in cells.items() if cell.deals >= THIN_DEALS]
    reach = max(filter(math.isfinite, [1.0, *sound]))
    # Stretched near zero, so that one rich class does not wash out the close calls.
    shade, colours = AsinhNorm(reach / 6, -reach, reach), plot_style.diverging_map()
    for place, (figure, deals) in cells.items():
        x, y, thin = columns.index(place[1]), rows.index(place[0]), deals < THIN_DEALS
        level = 0.5 if thin else float(shade(np.array([leads[place].value]))[0])
        corner = x - 0.5, y - 0.5
        if thin:
            ax.add_patch(Rectangle(corner, 1, 1, fc="white", ec="#D8D8D8", hatch="////", lw=0))
        ax.add_patch(Rectangle(corner, 1, 1, fc=colours(level), ec="white", lw=1.5, fill=not thin))
        ink = "#555555" if thin else plot_style.ink_on(colours(level))
        digits = 2 if reach_of(figure) < 0.1 and not thin else int(abs(figure.value) < 99.95)
        value = show_number(figure.value, digits, signed=fee is None)
        weight = "bold" if sign_of(leads[place]) and not thin else "normal"
        below = f"n={deals}" if thin else f"±{show_number(reach_of(figure), digits, False)}"
        ax.text(x, y - 0.12, value, ha="center", va="center", color=ink, size=9.5, weight=weight)
        ax.text(x, y + 0.24, below, ha="center", va="center", color=ink, size=8)
    slant: dict[str, Any] = {"rotation": 25, "ha": "right"} if slanted else {}
    ax.set_xticks(range(len(columns)), columns, parse_math=False, **slant)
    ax.set_yticks(range(len(rows)), rows, parse_math=False)
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    ax.grid(False)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    note = [unit, labels.note, _("Bold: the interval leaves out {level:g}.", level=fee or 0)]
    if any(cell.deals < THIN_DEALS for cell in cells.values()):
        note.append(ngettext("Hatched: under {n} deal.", "Hatched: under {n} deals.", THIN_DEALS))
    label(ax, labels._replace(note=" ".join(note)), inset=1.3)
    return ax


def point_series(
    ax: "Axes | None",
    series: Mapping[str, Mapping[str, Estimate]],
    ticks: Sequence[str],
    labels: Labels,
    *,
    percent: bool = False,
    legend_title: str | None = None,
) -> "Axes":
    """For each series, a point with its interval at each of the ticks that it has."""
    ax = plot_style.get_axes(ax, (WIDTH, 4.3))
    placed = [[(ticks.index(tick), each[tick]) for tick in each] for each in series.values()]
    drawn = error_bars(ax, placed, percent=percent)
    zero_line(ax)
    name_ticks(ax, ticks)
    if len(series) > 1:
        legend(ax, drawn, list(series), legend_title)
    label(ax, labels)
    return ax


def error_bars(
    ax: "Axes",
    series: Sequence[Sequence[tuple[float, Estimate]]],
    *,
    joined: bool = True,
    percent: bool = False,
    colours: Sequence[str] = plot_style.PALETTE,
) -> list["ErrorbarContainer"]:
    """Draw each series of (place, figure). Points that share a place are set a little apart."""
    from matplotlib.ticker import FuncFormatter

    drawn, room = [], 0.3 if joined else 0.6
    for number, (points, colour, marker) in enumerate(zip(series, cycle(colours), cycle(MARKERS))):
        aside = (number - (len(series) - 1) / 2) * room / len(series)
        figures = np.array([figure for _place, figure in points]).reshape(-1, 3)
        bars = ax.errorbar(
            [place + aside for place, _figure in points],
            figures[:, 0],
            abs(figures[:, 1:].T - figures[:, 0]),
            marker=marker,
            linestyle="-" if joined else "none",
            linewidth=1.2,
            color=colour,
            markersize=5,
            capsize=2,
        )
        drawn.append(bars)
    if percent:
        ax.yaxis.set_major_formatter(FuncFormatter(_percent_tick))
    return drawn


def zero_line(ax: "Axes") -> None:
    ax.axhline(0, color=plot_style.MUTED, linewidth=0.8, zorder=1)


def name_ticks(ax: "Axes", names: Sequence[str], every: int = 1, upright: bool = False) -> None:
    """Name the places 0, 1, 2 and so on."""
    ax.set_xticks(
        range(0, len(names), every), names[::every], rotation=90 * upright, parse_math=False
    )
    ax.set_xlim(-0.5, len(names) - 0.5)


def legend(
    ax: "Axes", drawn: Sequence["ErrorbarContainer"], names: Sequence[str], title: str | None = None
) -> None:
    """Beside the plot, where it hides no point."""
    beside: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "handlelength": 1.2}
    box = ax.legend(drawn, names, title=title, frameon=False, fontsize=9, **beside)
    for text in box.get_texts():
        text.set_parse_math(False)


def sample_note(deals: int) -> str:
    return ngettext(
        "{n:,} deal a table; 95% intervals.", "{n:,} deals a table; 95% intervals.", deals
    )


def label(ax: "Axes", labels: Labels, inset: float = 0.5) -> None:
    """`inset` is the inches that the tick labels take from the figure's width."""
    width = plot_style.figure_of(ax).get_figwidth() - inset
    title = labels.title if ". " in labels.title else labels.title.removesuffix(".")
    title = _wrapped(title, int(width * _TITLE_LETTERS_AN_INCH) + 6)
    plot_style.label_axes(ax, title, labels.x, labels.y)
    ax.annotate(
        _wrapped(labels.note, int(width * _NOTE_LETTERS_AN_INCH) + 10),
        (0, 0),
        xycoords=("axes fraction", ax.xaxis.label),
        xytext=(0, -5),
        textcoords="offset points",
        va="top",
        size=8.5,
        color="#555555",
        parse_math=False,
    )


def _percent_tick(share: float, _place: int) -> str:
    return figure_text(round(100 * share, 9) or 0, "g").replace("-", "−") + "%"


def _wrapped(text: str, width: int) -> str:
    """Never inside a number or its interval, nor before a number that ends a sentence."""
    unbroken = re.sub(r" (?=\d+\.$|\d+\. )", "\xa0", text.replace(" ± ", "\xa0±\xa0"))
    return textwrap.fill(unbroken, width, break_on_hyphens=False)
