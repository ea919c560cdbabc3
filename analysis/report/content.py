"""What a report is made of, beyond the blocks that every result has."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Attachment, Block, Composite, Link, Plot
from dragulji.analysis.files.safe_files import csv_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIGNIFICANT_DIGITS = 5
_COLOURS, _DPI = 96, 130

CsvLinks = Sequence[Link]


class Finding(NamedTuple):
    advice: str
    evidence: str


@dataclass(frozen=True)
class Section:
    """The names of its attachments are given without the section's prefix."""

    title: str
    blocks: Sequence[Block]
    findings: Sequence[Finding] = ()


@dataclass(frozen=True)
class BySize(Composite):
    """The same blocks for each table size. A reader sees one size at a time."""

    blocks: Mapping[int, Sequence[Block]]

    def parts(self) -> list[Block]:
        return [block for blocks in self.blocks.values() for block in blocks]


@dataclass(frozen=True)
class Inset(Composite):
    """Blocks in a frame on the page, and the same for Markdown, whose tables have no colours."""

    framed: Sequence[Block]
    plain: Sequence[Block]

    def parts(self) -> Sequence[Block]:
        return self.plain


def csv_links(name: str, frame: pd.DataFrame) -> CsvLinks:
    short = frame.map(
        lambda v: float(f"{v:.{_SIGNIFICANT_DIGITS}g}") if isinstance(v, float) else v
    )
    return [Link("CSV", Attachment(f"{name}.csv", csv_text(short).encode(errors="replace")))]


def plot_block(name: str, ax: "Axes", numbers: CsvLinks = ()) -> Plot:
    """Render the plot and close it. With a palette, a PNG is a third of the size."""
    title = " ".join(ax.get_title("left").split())
    drawing = plot_style.figure_of(ax)
    pyplot.close(drawing)
    drawing.set_dpi(_DPI)
    pixels, size = FigureCanvasAgg(drawing).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    image = image.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE)
    buffer = io.BytesIO()
    image.save(buffer, "png", compress_level=9)
    return Plot(title, Attachment(f"{name}.png", buffer.getvalue()), image.size, numbers)
