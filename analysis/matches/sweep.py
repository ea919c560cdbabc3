"""`dragulji.sweep`: the edge of a policy as one of its settings, or one house rule, varies."""

from collections.abc import Iterable
from itertools import islice
from numbers import Real
from typing import TYPE_CHECKING, Any

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.plots import error_bars, name_ticks, zero_line
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.matches.rotations import RATES, Edge, MatchPlan, checked_plan, measure_edge
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike
from dragulji.analysis.policies.spec import setting_key
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.counts import is_several
from dragulji.sim.base.errors import InputError, one_of, unknown_name
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import CHIP_KEYS, RULE_KEYS, with_rule
from dragulji.sim.bots.settings import SETTINGS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_VALUES = 200
_POLICY_KEYS = ("pass", "drop", "melds", *SETTINGS)
_HOUSE_KEYS = (
    *(key for key in RULE_KEYS if key != "chips"),
    *CHIP_KEYS,
    *(f"chips.{key}" for key in CHIP_KEYS),
)


class Sweep(Shown):
    """What `dragulji.sweep` found."""

    def __init__(
        self, key: str, values: list[Any], match: str, plan: MatchPlan, edges: list[Edge]
    ) -> None:
        self._key, self._values, self._match = key, values, match
        self._plan, self._edges = plan, edges

    @property
    def table(self) -> "pd.DataFrame":
        """By value: the edge, and the challenger's win, pass, drop and void rates."""
        import pandas as pd

        index = pd.Index(self._values, name=self._key, tupleize_cols=False)
        return pd.DataFrame([edge.columns() for edge in self._edges], index=index)

    def plot(self, ax: "Axes | None" = None, *, column: str = "edge") -> "Axes":
        """Plot the edge against the value, or one of the table's rates."""
        one_of("column", column, ("edge", *RATES))
        ax = plot_style.get_axes(ax)
        numeric = all(isinstance(v, Real) and not isinstance(v, bool) for v in self._values)
        places = self._values if numeric else list(range(len(self._values)))
        points = sorted(zip(places, self._estimates(column), strict=True))
        error_bars(ax, [points], joined=numeric, percent=column != "edge")
        if not numeric:
            name_ticks(ax, [plot_style.wrapped(_shown(value), 16) for value in self._values])
        if column == "edge" and ax.get_ylim()[0] < 0 < ax.get_ylim()[1]:
            zero_line(ax)
        games = min(edge.games for edge in self._edges)
        least = "at least " * any(edge.games > games for edge in self._edges)
        plot_style.label_axes(
            ax,
            plot_style.wrapped(self._finding(column)),
            f"{self._key}\n{self._match}; {least}{games:,} games a point, 95% intervals",
            "Chips a deal" if column == "edge" else column.replace("_", " ").capitalize(),
        )
        return ax

    def _estimates(self, column: str) -> list[Estimate]:
        return [edge.chips if column == "edge" else edge.rates[column] for edge in self._edges]

    def _finding(self, column: str) -> str:
        estimates, what = self._estimates(column), column.replace("_", " ")
        best = max(estimates)
        level = [
            _shown(value)
            for value, each in zip(self._values, estimates, strict=True)
            if each.high >= best.low
        ]
        if len(level) == len(estimates) > 1:
            return f"{self._key} makes no clear difference to the {what}"
        amount = f"{best} chips a deal" if column == "edge" else f"{best.value:.1%}"
        if len(level) > 3:
            return f"The {what} reaches {amount}, with no clear best value of {self._key}"
        where = " or ".join(level)
        return (
            f"The {what} is highest at {self._key}={where}: {'up to ' * (len(level) > 1)}{amount}"
        )

    def _blocks(self) -> list[Block]:
        rows = [
            (_shown(value), str(edge.chips), f"{edge.games:,}", f"{edge.void_games:,}")
            for value, edge in zip(self._values, self._edges, strict=True)
        ]
        return [
            f"{self._finding('edge')}.",
            TextTable((self._key, "Chips a deal", "Games", "Void"), rows),
            f"{self._match}, seed {self._plan.seed}; ± is a 95% interval.",
        ]


def sweep(
    name: str,
    values: Iterable[Any],
    *,
    policy: PolicyLike = DEFAULT_POLICY,
    opponents: PolicyLike | None = None,
    players: int = 4,
    deals: int | str | None = None,
    error: float | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Sweep:
    """Run `compare(policy, opponents)` at each value of one policy setting or house rule.

    A setting changes the challenger only, and `opponents` defaults to the unchanged policy. A
    rule holds for the table, and `opponents` defaults to greedy. `marriage` is the setting, and
    `chips.marriage` the chip value.
    """
    plan, house = checked_plan(players, deals, error, seed), resolve_rules(rules)
    key, listed, base = setting_key(str(name)), _listed(values), Policy(policy)
    if key in _POLICY_KEYS:
        others = base if opponents is None else Policy(opponents)
        cases = [(Policy(base, **{key: value}), house) for value in listed]
    elif key in _HOUSE_KEYS:
        others = Policy("greedy" if opponents is None else opponents)
        cases = [(base, with_rule(house, key, value)) for value in listed]
    else:
        raise unknown_name("setting or house rule", name, (*_POLICY_KEYS, *_HOUSE_KEYS))
    matches = [
        (challenger._seated(plan.players, each), others._seated(plan.players, each), each)
        for challenger, each in cases
    ]
    edges = []
    with open_workers(threads, scheduler) as workers, progress_bar(key, len(matches)) as advance:
        for match in matches:
            edges.append(measure_edge(workers, *match, plan))
            advance(1)
    return Sweep(
        key, listed, f"{base.name} against {plan.players - 1} × {others.name}", plan, edges
    )


def _listed(values: Iterable[Any]) -> list[Any]:
    if not is_several(values):
        raise InputError(f"values must be a list, not {values!r}")
    listed = list(islice(values, MAX_VALUES + 1))
    if not 1 <= len(listed) <= MAX_VALUES:
        raise InputError(f"a sweep takes 1 to {MAX_VALUES} values")
    return [value.tolist() if hasattr(value, "tolist") else value for value in listed]


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
