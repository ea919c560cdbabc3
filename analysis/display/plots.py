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
from dragulji.analysis.stats.claims import Claims, Key
from dragulji.analysis.stats.intervals import THIN_DEALS, Estimate, reach_of
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.container import ErrorbarContainer

WIDTH = 4.8  # inches; on a phone, a point of text is then a little over a pixel
SMALLEST_TEXT = 9  # points
MARKERS = "osD^v<>PX"
_SCREEN_DPI = 125
_TITLE_LETTERS_AN_INCH = 9.4
_NOTE_LETTERS_AN_INCH = 14.4
_NARROWEST_CELL, _CELL_FOR_DECIMALS, _INCHES_A_LETTER = 0.4, 0.56, 0.075
_LETTERS_A_ROW_NAME, _LETTERS_UP_AN_AXIS = 10, 36


class Labels(NamedTuple):
    title: str  # a single sentence is shown without its full stop
    x: str
    y: str
    note: str  # the sample, shown under the x axis


class Cell(NamedTuple):
    figure: Estimate
    deals: int


def claims_of(cells: Mapping[Key, Cell]) -> Claims[Key]:
    thin = [key for key, cell in cells.items() if cell.deals < THIN_DEALS]
    return Claims({key: cell.figure for key, cell in cells.items()}, thin)


def phone_axes(ax: "Axes | None", height: float, width: float = WIDTH) -> "Axes":
    """The caller's axes, or new ones on a figure narrow enough to be read on a phone."""
    made = plot_style.get_axes(ax, (width, height))
    if ax is None:
        plot_style.figure_of(made).set_dpi(_SCREEN_DPI)
    return made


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
    """Blue above zero and orange below. For fees, blue is below `fee` and orange above.

    `unit` is a sentence that says what the figures are. Long column names need to be `slanted`.
    """
    from matplotlib.colors import AsinhNorm
    from matplotlib.patches import Rectangle

    names = [row if "\n" in row else plot_style.wrapped(row, _LETTERS_A_ROW_NAME) for row in rows]
    lines = [name.split("\n") for name in names]
    margin = 0.35 + _INCHES_A_LETTER * max(len(line) for each in lines for line in each)
    width = max(WIDTH, margin + _NARROWEST_CELL * len(columns))
    row_height = max(0.44, 0.17 * max(map(len, lines)))
    ax = phone_axes(ax, 1.75 + 0.5 * slanted + row_height * len(rows), width)
    roomy = (width - margin) / len(columns) >= _CELL_FOR_DECIMALS
    leads = {
        place: Cell(Estimate(*(fee - figure[at] for at in (0, 2, 1))), deals)
        if fee is not None
        else Cell(figure, deals)
        for place, (figure, deals) in cells.items()
    }
    claims = claims_of(leads)
    sound = [abs(lead.figure.value) for lead in leads.values() if lead.deals >= THIN_DEALS]
    reach = max(filter(math.isfinite, [1.0, *sound]))
    # Stretched near zero, so that one rich class does not wash out the close calls.
    shade, colours = AsinhNorm(reach / 6, -reach, reach), plot_style.diverging_map()
    for place, (figure, deals) in cells.items():
        x, y, thin = columns.index(place[1]), rows.index(place[0]), deals < THIN_DEALS
        level = 0.5 if thin else float(shade(np.array([leads[place].figure.value]))[0])
        corner = x - 0.5, y - 0.5
        if thin:
            ax.add_patch(Rectangle(corner, 1, 1, fc="white", ec="#E0E0E0", hatch="////", lw=0))
        ax.add_patch(Rectangle(corner, 1, 1, fc=colours(level), ec="white", lw=1.5, fill=not thin))
        ink = "#555555" if thin else plot_style.ink_on(colours(level))
        digits = int(abs(figure.value) < (99.95 if roomy else 9.95))
        digits += roomy and not thin and reach_of(figure) < 0.25 and abs(figure.value) < 9.995
        value = show_number(figure.value, digits, signed=fee is None)
        spread = show_number(max(reach_of(figure), 0.1 ** max(1, digits)), max(1, digits), False)
        look: dict[str, Any] = {"ha": "center", "va": "center", "color": ink, "in_layout": False}
        weight = "bold" if claims.sign(place) else "normal"
        ax.text(x, y - 0.14, value, size=11.5 if roomy else 10, weight=weight, **look)
        ax.text(x, y + 0.26, f"n={deals}" if thin else f"±{spread}", size=SMALLEST_TEXT, **look)
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(columns)), columns, parse_math=False, **(slant if slanted else {}))
    ax.set_yticks(range(len(rows)), names, parse_math=False)
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    ax.grid(False)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    bold = _("Bold: differs from {level:g} by more than luck.", level=fee or 0)
    note = [unit, labels.note, bold]
    if any(cell.deals < THIN_DEALS for cell in cells.values()):
        note.append(ngettext("Hatched: under {n} deal.", "Hatched: under {n} deals.", THIN_DEALS))
    label(ax, labels._replace(note=" ".join(note)))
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
    ax = phone_axes(ax, 4)
    placed = [[(ticks.index(tick), each[tick]) for tick in each] for each in series.values()]
    drawn = error_bars(ax, placed, percent=percent)
    zero_line(ax)
    name_ticks(ax, ticks)
    if len(series) > 1:
        legend(ax, drawn, list(series), legend_title)
    label(ax, labels._replace(y=plot_style.wrapped(labels.y, _LETTERS_UP_AN_AXIS)))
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
    ax.yaxis.set_major_formatter(FuncFormatter(percent_tick if percent else _number_tick))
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


def label(ax: "Axes", labels: Labels) -> None:
    """On a figure of one plot, the title and the note run from edge to edge."""
    from matplotlib.transforms import blended_transform_factory, offset_copy

    figure = plot_style.figure_of(ax)
    alone = len(figure.axes) == 1 and figure.get_constrained_layout()
    width = figure.get_figwidth() * (1 if alone else ax.get_position().width)
    title = labels.title if ". " in labels.title else labels.title.removesuffix(".")
    title = _wrapped(title, int(width * _TITLE_LETTERS_AN_INCH))
    heading = plot_style.label_axes(ax, title, labels.x, labels.y)
    note = _wrapped(labels.note, int(width * _NOTE_LETTERS_AN_INCH))
    small: dict[str, Any] = {"size": SMALLEST_TEXT, "color": "#555555", "parse_math": False}
    if alone:
        across = blended_transform_factory(figure.transFigure, ax.transAxes)
        heading.set(x=0.015, transform=offset_copy(across, figure, y=0.12))
        figure.supxlabel(note, x=0.015, ha="left", **small)
    else:
        under = "axes fraction", ax.xaxis.label
        ax.annotate(note, (0, 0), (0, -5), under, "offset points", va="top", **small)


def percent_tick(share: float, place: int) -> str:
    return _number_tick(100 * share, place) + "%"


def _number_tick(value: float, _place: int) -> str:
    return figure_text(round(value, 9) or 0, "g").replace("-", "−")


def _wrapped(text: str, width: int) -> str:
    """Never inside a number or its interval, nor before a number that ends a sentence."""
    unbroken = re.sub(r" (?=\d+\.$|\d+\. )", "\xa0", text.replace(" ± ", "\xa0±\xa0"))
    return textwrap.fill(unbroken, width, break_on_hyphens=False)
