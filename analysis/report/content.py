"""What a report says, apart from its form. The page and the Markdown both show these blocks."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.files.safe_files import csv_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIGNIFICANT_DIGITS = 5
_COLOURS, _DPI = 96, 130


class Finding(NamedTuple):
    advice: str
    evidence: str


@dataclass(frozen=True)
class File:
    """Written beside the report. Its name is given without the section's prefix."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Steps:
    lines: Sequence[str]


@dataclass(frozen=True)
class Inset:
    """A piece of trusted HTML, and the same in plain blocks for where it cannot be shown."""

    html: str
    plain: Sequence["Block"]


@dataclass(frozen=True)
class Figure:
    title: str
    image: File
    size: tuple[int, int]
    numbers: File | None


@dataclass(frozen=True)
class Table:
    text: TextTable
    note: str = ""
    numbers: File | None = None
    prose: bool = False  # its cells are sentences, which may wrap


@dataclass(frozen=True)
class Links:
    files: Mapping[str, File]


@dataclass(frozen=True)
class BySize:
    """The same blocks for each table size. A reader sees one size at a time."""

    blocks: Mapping[int, Sequence["Block"]]


Block = str | Heading | Code | Steps | Inset | Figure | Table | Links | BySize


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    findings: Sequence[Finding] = field(default_factory=list)


def csv_file(name: str, frame: pd.DataFrame) -> File:
    short = frame.map(
        lambda v: float(f"{v:.{_SIGNIFICANT_DIGITS}g}") if isinstance(v, float) else v
    )
    return File(f"{name}.csv", csv_text(short).encode(errors="replace"))


def figure(name: str, ax: "Axes", numbers: File | None = None) -> Figure:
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
    return Figure(title, File(f"{name}.png", buffer.getvalue()), image.size, numbers)


def files_in(blocks: Iterable[Block]) -> Iterator[File]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block.image
        if isinstance(block, Figure | Table) and block.numbers:
            yield block.numbers
        if isinstance(block, Links):
            yield from block.files.values()
        if isinstance(block, Inset):
            yield from files_in(block.plain)
        if isinstance(block, BySize):
            yield from files_in(each for inner in block.blocks.values() for each in inner)
