"""The plot of expected chips by one or two columns."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.plots import error_bars, legend, name_ticks, zero_line
from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.stats.intervals import Estimate, estimate_in
from dragulji.sim.base.errors import InputError
from dragulji.sim.play.job import CHIP_FIELDS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Rarer groups have intervals so wide that they would flatten the rest.
FEWEST_DEALS_PLOTTED = 30
_MOST_LEVEL_LETTERS = 70
_MOST_TICKS = 60


def plot_chips(table: pd.DataFrame, about: str, ax: "Axes | None") -> "Axes":
    """The first level of the index runs along the axis; a second gives a series for each value."""
    by, column = [str(name) for name in table.index.names], table.columns[2]
    shown = table[table["deals"] >= FEWEST_DEALS_PLOTTED].reset_index(
        names=["x", "series"][: len(by)]
    )
    if shown.empty:
        raise InputError(f"no group has the {FEWEST_DEALS_PLOTTED} deals that a plot needs")
    places, labels = pd.factorize(shown["x"], sort=True, use_na_sentinel=False)
    series, names = pd.factorize(
        shown["series"] if len(by) > 1 else np.zeros(len(shown)), sort=True, use_na_sentinel=False
    )
    if len(names) > len(plot_style.PALETTE):
        raise InputError(f"{by[1]} has {len(names)} values, too many to tell apart; put it first")

    ax = plot_style.get_axes(ax)
    points: list[list[tuple[float, Estimate]]] = [[] for _ in names]
    for number, place, row in zip(series, places, shown.to_dict("records"), strict=True):
        points[number].append((float(place), estimate_in(row, column)))
    drawn = error_bars(ax, points, joined=False)
    zero_line(ax)
    texts, every = [*map(_label, labels)], 1 + len(labels) // _MOST_TICKS
    name_ticks(ax, texts, every, sum(len(t) + 1 for t in texts[::every]) > _MOST_LEVEL_LETTERS)
    if len(by) > 1:
        legend(ax, drawn, [*map(_label, names)], _label(by[1], True))
    note = f"{about}; 95% intervals"
    if len(shown) < len(table):
        note += f"; groups of under {FEWEST_DEALS_PLOTTED} deals left out"
    what, unit = f"Expected {column.replace('_', ' from ')}", "Chips a deal"
    if column not in CHIP_FIELDS:
        what, unit = f"Mean of “{_label(column, True).lower()}”", _label(column, True)
    title = f"{what} by {' and '.join(by).replace('_', ' ')}"
    plot_style.label_axes(ax, title, f"{_label(by[0], True)}\n({note})", unit)
    return ax


def _label(value: object, is_column: bool = False) -> str:
    if is_column:
        return str(value).replace("_", " ").capitalize()
    return "never" if value is pd.NA else cell_text(str(value))
