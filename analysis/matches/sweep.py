"""`dragulji.sweep` measures the edge of a policy as its settings, or the house rules, vary."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from numbers import Real
from typing import TYPE_CHECKING, Any

from dragulji.analysis.compute.workers import Scheduler, open_workers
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
from dragulji.analysis.display.result import Result, rows_as_json
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.matches.rotations import RATES, Edge, MatchPlan, checked_plan, measure_edge
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import (
    Policies,
    opponents_if_any,
    read_opponents,
    rules_among,
    table_size,
)
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike
from dragulji.analysis.policies.spec import setting_key
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import is_several
from dragulji.sim.base.errors import InputError, one_of, unknown_name
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import CHIP_KEYS, RULE_KEYS, Rules, with_rule
from dragulji.sim.bots.settings import SETTINGS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


_LETTERS_A_TICK, _LETTERS_ACROSS = 16, 48
_MOST_NAMED = 3


class Sweep(Result):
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

    def to_dict(self) -> dict[str, Any]:
        """Return the table's `rows` and the match that was played, as plain JSON values."""
        return {"match": self._match, "rows": rows_as_json(self.table)}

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

    def blocks(self) -> list[Block]:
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


MAX_VALUES = 200
_POLICY_KEYS = ("pass", "drop", "melds", *SETTINGS)
_HOUSE_KEYS = (
    *(key for key in RULE_KEYS if key != "chips"),
    *CHIP_KEYS,
    *(f"chips.{key}" for key in CHIP_KEYS),
)

Grid = dict[str, list[Any]]


def sweep(
    name: str | Mapping[str, Iterable[Any]],
    values: Iterable[Any] | None = None,
    *,
    policy: PolicyLike = DEFAULT_POLICY,
    opponents: Policies | None = None,
    players: int | None = None,
    deals: int | str | None = None,
    error: float | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Sweep:
    """Run `compare(policy, opponents)` at each value of a setting, parameter or house rule.

    A dict of names and their values is a grid: every combination is played. A setting changes the
    challenger only, and a rule the whole table. `opponents` defaults to the unchanged policy, or to
    greedy if only rules vary. `marriage` is the setting, and `chips.marriage` the chip value.
    """
    base, rivals = Policy(policy), opponents_if_any(opponents)
    house = rules_among(rules, rivals)
    plan = checked_plan(table_size(players, rivals), deals, error, seed)
    settings = (*base.spec.declared, *base.spec.settings, *_POLICY_KEYS)
    grid = _checked_grid(name, values, settings)
    rivals = rivals or read_opponents("greedy" if grid.keys().isdisjoint(settings) else base)
    cases = [
        _case(base, house, dict(zip(grid, point, strict=True)), settings)
        for point in product(*grid.values())
    ]
    matches = [Setting(plan.players, each, rivals).seat(challenger) for challenger, each in cases]
    edges = []
    with (
        open_workers(threads, scheduler) as workers,
        progress_bar(", ".join(grid), len(matches)) as advance,
    ):
        for match in matches:
            edges.append(measure_edge(workers, match, plan))
            advance(1)
    return Sweep(grid, f"{base.name} against {rivals.counted(plan.players)}", plan, edges)


def _case(
    policy: Policy, rules: Rules, point: Mapping[str, Any], settings: tuple[str, ...]
) -> tuple[Policy, Rules]:
    for key, value in point.items():
        if key in settings:
            policy = Policy(policy, **{key: value})
        else:
            rules = with_rule(rules, key, value)
    return policy, rules


def _checked_grid(name: object, values: object, settings: tuple[str, ...]) -> Grid:
    if isinstance(name, Mapping) and (values is not None or not name):
        raise InputError("a grid is one dict of names and their values, such as {'feed': [0, 1]}")
    grid: Grid = {}
    varied = set()
    for typed, listed in name.items() if isinstance(name, Mapping) else [(name, values)]:
        key = setting_key(str(typed))
        if key not in (*settings, *_HOUSE_KEYS):
            raise unknown_name("setting or house rule", typed, (*settings, *_HOUSE_KEYS))
        if (what := (key in settings, key.removeprefix("chips."))) in varied:
            raise InputError(f"the grid gives {key} twice")
        varied.add(what)
        grid[key] = _listed(listed)
    if (points := math.prod(map(len, grid.values()))) > MAX_VALUES:
        raise InputError(f"a grid takes at most {MAX_VALUES} points, and this one has {points:,}")
    if len(grid) > 1:
        return {key: _distinct(key, listed) for key, listed in grid.items()}
    return grid


def _listed(values: object) -> list[Any]:
    if not is_several(values):
        raise InputError(f"values must be a list, not {values!r}")
    listed = list(islice(values, MAX_VALUES + 1))
    if not 1 <= len(listed) <= MAX_VALUES:
        raise InputError(f"a sweep takes 1 to {MAX_VALUES} values")
    return [value.tolist() if hasattr(value, "tolist") else value for value in listed]


def _distinct(key: str, values: list[Any]) -> list[Any]:
    """A grid's values label its cells, so a list of melds becomes the text that means the same."""
    values = ["+".join(map(str, v)) if isinstance(v, list | tuple) else v for v in values]
    labels = [shown(value) for value in values]
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"the grid gives {key}={label} twice")
    return values
