"""What a report is made of, beyond the blocks that every result has."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Attachment, Block, Composite, Items, Link, Plot
from dragulji.analysis.files.safe_files import csv_bytes
from dragulji.analysis.report.kinds import OWN

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIGNIFICANT_DIGITS = 5
_COMMONEST_COLOURS, _OTHER_COLOURS, _DPI = 24, 16, 144
_WHITE, _NEAR_WHITE = (255, 255, 255), 248

CsvLinks = Sequence[Link]


class Finding(NamedTuple):
    """Without a table `size` or a `kind` of table, it is shown at all of them."""

    advice: str
    evidence: str
    size: int | None = None
    kind: str | None = None
    in_short: bool = True  # it stands at the front of the book too

    def holds_at(self, size: int, kind: str) -> bool:
        return self.size in (None, size) and self.kind in (None, kind)


@dataclass(frozen=True)
class Findings(Composite):
    findings: Sequence[Finding]

    def parts(self) -> list[Block]:
        return [Items([f"{each.advice} {each.evidence}" for each in self.findings], numbered=True)]


@dataclass(frozen=True)
class Section:
    """The names of its attachments are given without the section's prefix.

    Its findings are set before its blocks.
    """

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
class ByKind(Composite):
    """The same for each kind of table. A report on one kind alone does not name it."""

    blocks: Mapping[str, Sequence[Block]]

    @property
    def labelled(self) -> bool:
        return OWN not in self.blocks

    def parts(self) -> list[Block]:
        return [block for blocks in self.blocks.values() for block in blocks]


@dataclass(frozen=True)
class Inset(Composite):
    """Blocks that the page sets in a frame."""

    blocks: Sequence[Block]

    def parts(self) -> Sequence[Block]:
        return self.blocks


def csv_links(name: str, frame: pd.DataFrame) -> CsvLinks:
    short = frame.map(
        lambda v: float(f"{v:.{_SIGNIFICANT_DIGITS}g}") if isinstance(v, float) else v
    )
    return [Link("CSV", Attachment(f"{name}.csv", csv_bytes(short)))]


def plot_block(name: str, ax: "Axes", numbers: CsvLinks = ()) -> Plot:
    """Render the plot and close it. With a palette, a PNG is a third of the size."""
    title = " ".join(ax.get_title("left").split())
    drawing = plot_style.figure_of(ax)
    pyplot.close(drawing)
    drawing.set_dpi(_DPI)
    pixels, size = FigureCanvasAgg(drawing).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    image = image.quantize(palette=_palette(image), dither=Image.Dither.NONE)
    buffer = io.BytesIO()
    image.save(buffer, "png", compress_level=9)
    return Plot(title, Attachment(f"{name}.png", buffer.getvalue()), image.size, numbers)


def _palette(image: Image.Image) -> Image.Image:
    """The colours of large areas as they are, so that no pale tint turns grey, and a few more."""
    counts: Any = image.getcolors(image.width * image.height)
    commonest = sorted(counts, reverse=True)[:_COMMONEST_COLOURS]
    others = image.quantize(_OTHER_COLOURS, Image.Quantize.MAXCOVERAGE).getpalette() or []
    colours = [colour for _count, colour in commonest] + [*zip(*[iter(others)] * 3, strict=True)]
    # Pillow matches colours only roughly, and would give the page's white to a near one.
    distinct = [_WHITE, *(colour for colour in colours if min(colour) < _NEAR_WHITE)]
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour in distinct for part in colour])
    return palette
