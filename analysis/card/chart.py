"""The card as a coloured chart, with scores down the side and rivals along the top."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from dragulji.analysis.card.words import rival_spans, say_number
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import TextTable, Tinted
from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.analysis.text.messages import _, pgettext

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Pale enough for black text, which tells them apart in grey print.
KEEP_COLOUR, FOLD_COLOUR = "#9CCBE8", "#F0B088"


class Chart(NamedTuple):
    columns: list[str]
    rows: dict[str, list[Tinted]]

    def table(self) -> TextTable:
        rows: list[list[str | Tinted]] = [[label, *cells] for label, cells in self.rows.items()]
        return TextTable((f"{_('Rivals')}:", *self.columns), rows)


def chart_of(count: PointCount, decision: str) -> Chart:
    keep = Tinted(pgettext("chart", "Keep"), KEEP_COLOUR)
    leave = pgettext("chart", "Pass") if decision == "pass" else pgettext("chart", "Drop")
    fold = Tinted(leave, FOLD_COLOUR)
    columns = rival_spans(count)
    steps = sorted((need for _most, need in count.needs if need != ANY_HAND), reverse=True)
    labels = {pgettext("chart", "Any score"): ANY_HAND}
    if steps:
        top, bottom = steps[0], steps[-1] - 1
        labels = {pgettext("chart", "Score {points} or more", points=say_number(top)): top}
        labels |= {_say_scores(need, above - 1): need for above, need in pairwise(steps)}
        labels[pgettext("chart", "Score {points} or less", points=say_number(bottom))] = bottom
    rows = {
        label: [keep if score >= need else fold for _most, need in count.needs]
        for label, score in labels.items()
    }
    rows = {pgettext("chart", "Opening"): [keep] * len(columns), **rows}
    return Chart(columns, rows)


def _say_scores(low: int, high: int) -> str:
    if low == high:
        return pgettext("chart", "Score {points}", points=say_number(low))
    return pgettext("chart", "Score {low} to {high}", low=say_number(low), high=say_number(high))


def draw_chart(chart: Chart, title: str, ax: "Axes | None") -> "Axes":
    from matplotlib.patches import Rectangle

    ax = plot_style.get_axes(ax, size=(7.5, 1.6 + 0.4 * len(chart.rows)))
    for y, cells in enumerate(chart.rows.values()):
        for x, cell in enumerate(cells):
            ax.add_patch(Rectangle((x, y), 1, 1, fc=cell.colour, ec="white", lw=2))
            ax.text(x + 0.5, y + 0.5, cell.text, ha="center", va="center")
    ax.set(xlim=(0, len(chart.columns)), ylim=(len(chart.rows), 0))
    ax.set_xticks([x + 0.5 for x in range(len(chart.columns))], chart.columns)
    ax.set_yticks([y + 0.5 for y in range(len(chart.rows))], list(chart.rows))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(visible=False)
    plot_style.label_axes(ax, title, _("Rivals"), _("Your hand"))
    return ax
