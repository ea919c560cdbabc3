"""The card as a coloured chart: its cells, and drawing them."""

from typing import TYPE_CHECKING, NamedTuple

from dragulji.analysis import plot_style
from dragulji.analysis.card_rules import ANY_OPENING, Glance, Line
from dragulji.analysis.card_words import WORDS
from dragulji.sim.cards import MIN_PLAYERS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Pale enough for black text, and told apart by their text in grey print.
KEEP_COLOUR, DEPENDS_COLOUR, FOLD_COLOUR = "#9CCBE8", "#F7EFA0", "#F0B088"
_WILDS_AND_GEMS = ((0, 0), (1, 1), (1, 0), (2, 1), (2, 0))  # the chart's columns


class Cell(NamedTuple):
    text: str
    colour: str


class Chart(NamedTuple):
    title: str
    columns: list[str]
    blocks: dict[str, dict[str, list[Cell]]]  # without and with a bonus; then by row


def chart_of(lines: list[Line], decision: str, players: int, lang: str) -> Chart:
    words = WORDS[lang]

    def cell(opening: int, wilds: int, gems: int, bonus: int) -> Cell:
        kept = [
            playing
            for playing in range(MIN_PLAYERS, players + 1)
            if any(line.covers(Glance(opening, wilds, gems, bonus, playing)) for line in lines)
        ]
        if not kept:
            return Cell(words[f"cell_{decision}"], FOLD_COLOUR)
        if max(kept) == players:
            return Cell(words["cell_keep"], KEEP_COLOUR)
        return Cell(f"≤{max(kept)}", DEPENDS_COLOUR)

    rows = dict(zip(words["rows"].split("|"), range(ANY_OPENING + 1), strict=True))
    blocks = {
        words[name]: {
            row: [cell(opening, wilds, gems, bonus) for wilds, gems in _WILDS_AND_GEMS]
            for row, opening in rows.items()
        }
        for bonus, name in enumerate(("without_bonus", "with_bonus"))
    }
    return Chart(words[decision], words["columns"].split("|"), blocks)


def draw_chart(chart: Chart, title: str, ax: "Axes | None") -> "Axes":
    from matplotlib.patches import Rectangle

    ax = plot_style.get_axes(ax, size=(7.5, 5.5))
    labels: list[str] = []
    for heading, rows in chart.blocks.items():
        middle = len(chart.columns) / 2
        ax.text(middle, len(labels) + 0.6, heading, ha="center", va="center", fontweight="bold")
        labels.append("")
        for row, cells in rows.items():
            for x, cell in enumerate(cells):
                ax.add_patch(Rectangle((x, len(labels)), 1, 1, fc=cell.colour, ec="white", lw=2))
                ax.text(x + 0.5, len(labels) + 0.5, cell.text, ha="center", va="center")
            labels.append(row)
    ax.set(xlim=(0, len(chart.columns)), ylim=(len(labels), 0))
    columns = [column.replace(", ", ",\n") for column in chart.columns]
    ax.set_xticks([x + 0.5 for x in range(len(columns))], columns)
    ax.set_yticks([y + 0.5 for y in range(len(labels))], labels)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(visible=False)
    plot_style.label_axes(ax, title, "", "")
    return ax
