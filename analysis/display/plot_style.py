"""The one plot style. It leaves matplotlib's global settings alone, and imports it only to draw."""

import io
import re
import reprlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dragulji.analysis.files.safe_files import check_new, write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure
    from matplotlib.text import Text

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, YELLOW = "#CC79A7", "#56B4E9", "#000000", "#F0E442"
INK, MUTED, GRID = "#222222", "#777777", "#E4E4E4"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK, MUTED, YELLOW)

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
DPI = 150
_CONTRAST_FOR_BLACK = 7  # WCAG's level AAA


def diverging_map() -> "Colormap":
    """Orange for losses, near white for nothing, blue for gains: all pale enough for black text."""
    from matplotlib.colors import LinearSegmentedColormap

    return LinearSegmentedColormap.from_list("dragulji", ["#F5A25D", "#F6F6F6", "#7FC0EA"], N=15)


def ink_on(background: Sequence[float]) -> str:
    """Black on a pale RGB colour, and white on a dark one.

    WCAG's measure would keep black down to a dark blue, where it is hard to read.
    """
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in background[:3])
    luminance = sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
    return BLACK if (luminance + 0.05) / 0.05 >= _CONTRAST_FOR_BLACK else "white"


def get_axes(ax: "Axes | None" = None, size: tuple[float, float] = (7.5, 4.5)) -> "Axes":
    """The caller's axes as they are, or styled ones on a new figure of `size` inches."""
    from matplotlib.axes import Axes

    if isinstance(ax, Axes):
        return ax
    if ax is not None:
        raise InputError(
            f"ax must be a matplotlib Axes, not {reprlib.repr(ax)}; give other options by name"
        )
    from matplotlib import pyplot

    return style_axes(pyplot.figure(figsize=size, layout="constrained").add_subplot())


def style_axes(ax: "Axes") -> "Axes":
    ax.set_prop_cycle(color=PALETTE)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(color=MUTED, labelcolor=INK)
    ax.grid(axis="y", color=GRID)
    ax.set_axisbelow(True)
    return ax


def label_axes(ax: "Axes", title: str, x: str, y: str) -> "Text":
    """Set the labels, and return the title. A dollar sign in them is not read as mathematics."""
    ax.set_xlabel(x, color=INK, parse_math=False)
    ax.set_ylabel(y, color=INK, parse_math=False)
    return ax.set_title(title, loc="left", fontweight="bold", color=INK, parse_math=False)


def wrapped(text: str, width: int = 66) -> str:
    """Break a long title or label into lines, at spaces or between a policy's settings."""
    lines = [""]
    for piece in re.split(r"(?<=[ ,:])", text):
        if lines[-1] and len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def figure_of(ax: "Axes") -> "Figure":
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def check_plot_path(path: FilePath) -> None:
    """Refuse, before any work, a path that `save_figure` would refuse."""
    if _format_of(path) not in FORMATS:
        raise InputError(f"the plot file {path} must end in .png, .svg, .pdf or .jpg")
    check_new(path)


def figure_bytes(figure: "Figure", file_format: str) -> bytes:
    """Render the figure and close it. An SVG is the same from one run to the next."""
    from matplotlib import pyplot

    buffer = io.BytesIO()
    metadata = {"Date": None} if file_format == "svg" else None
    with pyplot.rc_context({"svg.hashsalt": "dragulji"}):
        figure.savefig(buffer, format=file_format, dpi=DPI, metadata=metadata)
    pyplot.close(figure)
    return buffer.getvalue()


def save_figure(figure: "Figure", path: FilePath) -> None:
    """Write the figure to a new file, in the format that its name ends with, and close it."""
    check_plot_path(path)
    write_new(path, figure_bytes(figure, _format_of(path)))


def _format_of(path: FilePath) -> str:
    return Path(path).suffix.lower().removeprefix(".")
