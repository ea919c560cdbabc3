"""The result of `dragulji.sweep`: its table and its plots."""

from collections.abc import Mapping, Sequence
from itertools import product
from numbers import Real
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.plots import (
    Cell,
    Labels,
    error_bars,
    heat_map,
    name_ticks,
    zero_line,
)
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.matches.rotations import RATES, Edge, MatchPlan
from dragulji.analysis.stats.intervals import Estimate
from dragulji.sim.base.errors import one_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_LETTERS_A_TICK, _LETTERS_ACROSS = 16, 48
_MOST_NAMED = 3


class Sweep(Shown):
    """What `dragulji.sweep` found."""

    def __init__(
        self, grid: Mapping[str, Sequence[Any]], match: str, plan: MatchPlan, edges: list[Edge]
    ) -> None:
        self._keys, self._points = list(grid), list(product(*grid.values()))
        self._match, self._plan, self._edges = match, plan, edges
        self._best = max(edges, key=lambda edge: edge.chips.value)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each point: the `edge`, its paired difference `vs_best`, and the rates."""
        import pandas as pd

        index = (
            pd.MultiIndex.from_tuples(self._points, names=self._keys)
            if len(self._keys) > 1
            else pd.Index([v for (v,) in self._points], name=self._keys[0], tupleize_cols=False)
        )
        return pd.DataFrame(
            [edge.columns() | edge.over(self._best).columns("vs_best") for edge in self._edges],
            index=index,
        )

    def plot(self, ax: "Axes | None" = None, *, column: str = "edge") -> "Axes":
        """Plot the edge or one of the table's rates: by value, or for a grid as a heat map."""
        one_of("column", column, ("edge", *RATES))
        return self._heat_map(ax, column) if len(self._keys) > 1 else self._line(ax, column)

    def _line(self, ax: "Axes | None", column: str) -> "Axes":
        ax, values = plot_style.get_axes(ax), [value for (value,) in self._points]
        numeric = all(isinstance(v, Real) and not isinstance(v, bool) for v in values)
        places = values if numeric else list(range(len(values)))
        points = sorted(zip(places, self._estimates(column), strict=True))
        error_bars(ax, [points], joined=numeric, percent=column != "edge")
        if not numeric:
            names = [plot_style.wrapped(shown(value), _LETTERS_A_TICK) for value in values]
            name_ticks(ax, names)
            for label in ax.get_xticklabels() if _are_crowded(names) else ():
                label.set(rotation=25, horizontalalignment="right", rotation_mode="anchor")
        if column == "edge" and ax.get_ylim()[0] < 0 < ax.get_ylim()[1]:
            zero_line(ax)
        plot_style.label_axes(
            ax,
            plot_style.wrapped(self._finding(column)),
            f"{self._keys[0]}\n{self._sample()}",
            "Chips a deal" if column == "edge" else column.replace("_", " ").capitalize(),
        )
        return ax

    def _heat_map(self, ax: "Axes | None", column: str) -> "Axes":
        """The last name runs across, and the others down."""
        scale, cells = 1 if column == "edge" else 100, {}
        for (*down, across), figure, edge in zip(
            self._points, self._estimates(column), self._edges, strict=True
        ):
            row = plot_style.wrapped(", ".join(map(shown, down)), _LETTERS_A_TICK)
            scaled = Estimate(*(scale * each for each in figure))
            cells[row, plot_style.wrapped(shown(across), _LETTERS_A_TICK)] = Cell(
                scaled, edge.games
            )
        rows, columns = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
        *down, across = self._keys
        labels = Labels(self._finding(column), across, ", ".join(down), f"For {self._sample()}.")
        rate = f"{column.replace('_', ' ').capitalize()}, per cent."
        unit = "Chips a deal." if column == "edge" else rate
        return heat_map(ax, cells, rows, columns, labels, unit, slanted=_are_crowded(columns))

    def _sample(self) -> str:
        games = min(edge.games for edge in self._edges)
        least = "at least " * any(edge.games > games for edge in self._edges)
        return f"{self._match}; {least}{games:,} games a point, 95% intervals"

    def _estimates(self, column: str) -> list[Estimate]:
        return [edge.chips if column == "edge" else edge.rates[column] for edge in self._edges]

    def _finding(self, column: str) -> str:
        estimates, what = self._estimates(column), column.replace("_", " ")
        best, keys, is_grid = max(estimates), " and ".join(self._keys), len(self._keys) > 1
        # Any of the other points might have come out best by chance.
        gaps = [edge.over(self._best, max(1, len(self._edges) - 1)) for edge in self._edges]
        level = [
            point
            for point, each, gap in zip(self._points, estimates, gaps, strict=True)
            if (gap.high >= 0 if column == "edge" else each.high >= best.low)
        ]
        if len(level) == len(estimates) > 1:
            return f"{keys} make{'s' * (not is_grid)} no clear difference to the {what}"
        amount = f"{best} chips a deal" if column == "edge" else f"{best.value:.1%}"
        if is_grid and len(level) > 1:
            top = map(shown, self._points[estimates.index(best)])
            where = ", ".join(map("{}={}".format, self._keys, top))
            tied = f"{len(level)} of the {len(estimates)} points are in a tie"
            return f"The {what} reaches {amount} at {where}, but {tied}"
        if len(level) > _MOST_NAMED:
            return f"The {what} reaches {amount}, with no clear best value of {keys}"
        values = (_either(each) for each in zip(*level, strict=True))
        where = ", ".join(map("{}={}".format, self._keys, values))
        return f"The {what} is highest at {where}: {'up to ' * (len(level) > 1)}{amount}"

    def _blocks(self) -> list[Block]:
        rows = [
            (
                *map(shown, point),
                str(edge.chips),
                "best" if edge is self._best else str(edge.over(self._best)),
                f"{edge.games:,}",
                f"{edge.void_games:,}",
            )
            for point, edge in zip(self._points, self._edges, strict=True)
        ]
        return [
            f"{self._finding('edge')}.",
            TextTable(
                (*self._keys, "Chips a deal", "Against the best", "Games", "Void"),
                rows,
                range(len(self._keys)),
            ),
            f"{self._match}, seed {self._plan.seed}; ± is a 95% interval. "
            "The values share their deals, so each is held against the best in pairs.",
        ]


def _are_crowded(ticks: Sequence[str]) -> bool:
    widest = max(len(line) for tick in ticks for line in tick.split("\n"))
    return widest * len(ticks) > _LETTERS_ACROSS


def _either(values: Sequence[object]) -> str:
    """Conditions are quoted, or two of them would read as one."""
    names = [*map(shown, values)]
    quoted = len(names) > 1 and any(sign in name for name in names for sign in " <=>")
    return " or ".join(f"“{name}”" if quoted else name for name in names)


def shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
