"""The card as a coloured chart, with scores down the side and rivals along the top."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from dragulji.analysis.card.words import say_halves, say_number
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
    columns, first = [], count.undecided
    for most, _need in count.needs:
        columns.append(
            say_halves(most) if first == most else f"{say_halves(first)}–{say_halves(most)}"
        )
        first = most + count.undecided

    steps = sorted((need for _most, need in count.needs if need != ANY_HAND), reverse=True)
    labels = {pgettext("chart", "any score"): ANY_HAND}
    if steps:
        labels = {pgettext("chart", "{points} or more", points=say_number(steps[0])): steps[0]}
        for above, need in pairwise(steps):
            span = "" if need == above - 1 else f" … {say_number(above - 1)}"
            labels[say_number(need) + span] = need
        labels[f"≤ {say_number(steps[-1] - 1)}"] = steps[-1] - 1
    rows = {
        label: [keep if score >= need else fold for _most, need in count.needs]
        for label, score in labels.items()
    }
    rows = {pgettext("chart", "Opening"): [keep] * len(columns), **rows}
    return Chart(columns, rows)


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
    plot_style.label_axes(ax, title, _("Rivals"), _("Score"))
    return ax
