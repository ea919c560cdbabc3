"""A user's own Markdown, results, tables and plots become a chapter of the report."""

import io
import re
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd
from markdown_it import MarkdownIt
from matplotlib.axes import Axes
from PIL import Image

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Attachment, Block, Composite, Links, Plot, TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.result import Result
from dragulji.analysis.report.content import Section, csv_links
from dragulji.analysis.stats.intervals import estimate_in
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.errors import InputError

MAX_ADDITIONS, _MOST_ROWS_SHOWN = 200, 60
_TITLE = re.compile(r"\s*#{1,2} +(.+)\n?")
# What a result's CSV holds: the first of these that it has.
_TABLES = ("table", "players", "options", "decisions", "in_play", "exact", "summary")


@dataclass(frozen=True)
class Prose(Composite):
    """A user's Markdown. Any HTML in it stays text, and it fetches no picture."""

    text: str

    def html(self) -> str:
        parser = MarkdownIt("js-default").disable("image")
        tokens = parser.parse(self.text)
        for token in tokens:
            if token.type.startswith("heading"):  # the larger ones are the book's own
                token.tag = max(token.tag, "h3")
        return str(parser.renderer.render(tokens, parser.options, {}))

    def parts(self) -> list[Block]:
        return [self.text]


@dataclass(frozen=True)
class Additions:
    title: str | None
    blocks: Sequence[Block]

    def section(self) -> Section:
        return Section(self.title or _("Further studies"), self.blocks)


def read_additions(add: Any) -> Additions | None:
    """Turn each item into blocks. A heading that opens the first names the chapter."""
    is_list = is_several(add) and not isinstance(add, pd.DataFrame | pd.Series | Mapping)
    items = list(islice(add, MAX_ADDITIONS + 1)) if is_list else [] if add is None else [add]
    if len(items) > MAX_ADDITIONS:
        raise InputError(f"add takes {MAX_ADDITIONS} items at most")
    title = _TITLE.match(items[0]) if items and isinstance(items[0], str) else None
    if title:
        items[0] = items[0][title.end() :]
    blocks = [block for at, item in enumerate(items, 1) for block in _blocks(str(at), item)]
    return Additions(title[1].strip() if title else None, blocks) if items else None


def _blocks(name: str, item: object) -> list[Block]:
    match item:
        case str():
            return [Prose(item)]
        case pd.DataFrame() | pd.Series():
            return [_table(name, pd.DataFrame(item))]
        case Axes():
            return [_plot(name, item)]
        case Result():
            numbers = [Links(csv_links(name, frame)) for frame in islice(_frames(item), 1)]
            return [*item.blocks(), *numbers]
    raise InputError(
        f"add takes Markdown text, results, DataFrames and Axes, not {reprlib.repr(item)}"
    )


def _frames(result: Result) -> Iterator[pd.DataFrame]:
    for name in _TABLES:
        with suppress(InputError):  # odds that were not played
            found = getattr(result, name, None)
            if isinstance(frame := found() if callable(found) else found, pd.DataFrame):
                yield frame


def _table(name: str, frame: pd.DataFrame) -> TextTable:
    """A column `X` with `X_low` and `X_high` is shown as one figure with its margin."""
    is_numbered = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    shown = frame.head(_MOST_ROWS_SHOWN).reset_index(drop=is_numbered, allow_duplicates=True)
    names = [" ".join(map(str, c)).strip() if isinstance(c, tuple) else str(c) for c in shown]
    ends = {f"{name}_{end}" for name in names for end in ("low", "high")}
    ranged = {name for name in names if {f"{name}_low", f"{name}_high"} <= set(names)}
    kept = [at for at, n in enumerate(names) if n not in ends or n.rpartition("_")[0] not in ranged]

    def cell(row: Sequence[Any], at: int) -> str:
        value = row[at]
        if not isinstance(value, float):
            return "–" if value is None or value is pd.NA else str(value)
        if names[at] in ranged:
            return show_chips(estimate_in(dict(zip(names, row, strict=True)), names[at]), False)
        return figure_text(value, ",.6g") if value == value else "–"

    rows = [[cell(row, at) for at in kept] for row in shown.itertuples(index=False)]
    left = [place for place, at in enumerate(kept) if shown.dtypes.iloc[at].kind not in "iuf"]
    more = len(frame) - len(shown)
    note = ngettext("{n:,} more row is in the CSV.", "{n:,} more rows are in the CSV.", more)
    headers = [names[at] for at in kept]
    return TextTable(headers, rows, left, note if more else "", csv_links(name, frame))


def _plot(name: str, ax: Axes) -> Plot:
    """The figure is the user's, so it is left open and unchanged."""
    picture = io.BytesIO()
    plot_style.figure_of(ax).savefig(picture, format="png", dpi=plot_style.DPI)
    title = " ".join((ax.get_title("left") or ax.get_title()).split()) or _("Image")
    return Plot(title, Attachment(f"{name}.png", picture.getvalue()), Image.open(picture).size)
