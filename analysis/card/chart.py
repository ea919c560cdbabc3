"""The card as a coloured chart, with scores down the side and rivals along the top."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from dragulji.analysis.card.words import WORDS, say_halves, say_number
from dragulji.analysis.display import plot_style
from dragulji.analysis.policies.point_count import ANY_HAND, PointCount

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Pale enough for black text, which tells them apart in grey print.
KEEP_COLOUR, FOLD_COLOUR = "#9CCBE8", "#F0B088"


class ChartCell(NamedTuple):
    text: str
    colour: str


class Chart(NamedTuple):
    title: str
    side: str
    top: str
    columns: list[str]
    rows: dict[str, list[ChartCell]]


def chart_of(count: PointCount, decision: str, lang: str) -> Chart:
    words = WORDS[lang]
    keep, fold = (
        ChartCell(words["cell_keep"], KEEP_COLOUR),
        ChartCell(words[f"cell_{decision}"], FOLD_COLOUR),
    )
    columns, first = [], count.undecided
    for most, _ in count.needs:
        columns.append(
            say_halves(most) if first == most else f"{say_halves(first)}–{say_halves(most)}"
        )
        first = most + count.undecided

    steps = sorted((need for _, need in count.needs if need != ANY_HAND), reverse=True)
    labels = {words["any_hand"]: ANY_HAND}
    if steps:
        labels = {words["points"].format(say_number(steps[0])): steps[0]}
        for above, need in pairwise(steps):
            span = "" if need == above - 1 else f" … {say_number(above - 1)}"
            labels[say_number(need) + span] = need
        labels[f"≤ {say_number(steps[-1] - 1)}"] = steps[-1] - 1
    rows = {
        label: [keep if score >= need else fold for _, need in count.needs]
        for label, score in labels.items()
    }
    rows = {words["cell_opened"]: [keep] * len(columns), **rows}
    return Chart(words[decision], words["score"], words["rivals"], columns, rows)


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
    plot_style.label_axes(ax, title, chart.top, chart.side)
    return ax
