"""`dragulji.compare`: how many chips a deal one policy wins from the rest of a table."""

import math
from typing import TYPE_CHECKING, Any

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.matches.rotations import (
    PILOT_GROUPS,
    Edge,
    MatchPlan,
    checked_plan,
    measure_edge,
)
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import (
    Opponents,
    Policies,
    read_opponents,
    rules_among,
    table_size,
)
from dragulji.analysis.policies.policy import Policy, PolicyLike
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.wording import counted
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Comparison(Result):
    """What `dragulji.compare` found."""

    def __init__(self, a: str, b: Opponents, plan: MatchPlan, edge: Edge) -> None:
        self._a, self._b, self._plan, self._edge = a, b, plan, edge

    @property
    def edge(self) -> float:
        """The challenger's net chips a deal."""
        return self._edge.chips.value

    @property
    def edge_ci95(self) -> list[float]:
        return self._edge.chips.ci95

    @property
    def variance_ratio(self) -> float:
        """How many plainly sampled games each game here is worth. Infinite for equal play."""
        return self._edge.variance_ratio

    @property
    def deals(self) -> int:
        """The games played, void ones included."""
        return self._edge.games

    @property
    def void_deals(self) -> int:
        return self._edge.void_games

    @property
    def table(self) -> "pd.DataFrame":
        """The edge from each source of chips, and their total."""
        import pandas as pd

        rows = {name: {**each.columns("edge"), "deals": self.deals} for name, each in self._parts()}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("source")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the edge by source of chips."""
        ax = plot_style.get_axes(ax)
        names, parts = zip(*self._parts(), strict=True)
        bars = ax.bar(
            [name.capitalize() for name in names],
            [part.value for part in parts],
            yerr=[part.margin for part in parts],
            color=[plot_style.BLUE if part.value >= 0 else plot_style.VERMILION for part in parts],
            capsize=4,
        )
        ax.bar_label(bars, [str(part) for part in parts], padding=3)
        ax.axhline(0, color=plot_style.MUTED, linewidth=0.8)
        ax.use_sticky_edges = False
        ax.margins(y=0.12)
        x = f"Source of chips ({counted(self.deals, 'game')}, 95% intervals)"
        plot_style.label_axes(ax, plot_style.wrapped(self._finding()), x, "Chips a deal")
        return ax

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji compare --json` prints."""
        players = self._plan.players
        head = {"a": self._a, "b": self._b.name, "opponents": self._b.names(players)}
        return head | {"players": players, "seed": self._plan.seed} | self._edge.to_dict()

    def _parts(self) -> list[tuple[str, Estimate]]:
        return [*self._edge.sources.items(), ("total", self._edge.chips)]

    def _finding(self) -> str:
        chips, table = self._edge.chips, self._b.counted(self._plan.players)
        if chips.low <= 0 <= chips.high:
            return f"{self._a} has no clear edge over {table}: {chips} chips a deal"
        amount = f"{abs(chips.value):.2f} ± {chips.margin:.2f} chips a deal"
        return f"{self._a} {'wins' if chips.value > 0 else 'loses'} {amount} against {table}"

    def blocks(self) -> list[Block]:
        plan, chips = self._plan, self._edge.chips
        design = (
            f"{counted(self.deals // plan.players, 'deal')} from seed {plan.seed}, "
            "with the challenger in each seat."
            if self._edge.shares_deals
            else f"{PILOT_GROUPS} deals from seed {plan.seed} with the challenger in each seat, "
            "then a new deal for each game."
        )
        notes = [
            f"{counted(self.deals, 'game')} ({self.void_deals:,} void): {design}",
            f"± is a 95% interval. Variance ratio to plain sampling: {self.variance_ratio:.1f}."
            if math.isfinite(self.variance_ratio)
            else "The edge was the same in every deal, as it is when two policies play alike.",
        ]
        if plan.error is not None and chips.margin > plan.error:
            notes.append(f"The limit on deals came before the error of {plan.error:g}.")
        rows = [(name.capitalize(), str(part)) for name, part in self._parts()]
        return [
            f"{self._finding()}.",
            TextTable(("Source", "Chips a deal"), rows),
            "\n".join(notes),
        ]


def compare(
    a: PolicyLike,
    b: Policies | None = None,
    *,
    opponents: Policies | None = None,
    players: int | None = None,
    deals: int | str | None = None,
    error: float | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Comparison:
    """Play one `a` against a table of `b`, as often in every seat.

    `b`, or by its usual name `opponents`, is one policy or a list in seat order after `a`. `deals`
    counts games: 40,000 by default. With `error`, play until the 95% interval is within that many
    chips on either side; `deals` is then the most to play.
    """
    named = [each for each in (b, opponents) if each is not None]
    if len(named) != 1:
        raise InputError("name the rest of the table once: after the challenger, or as opponents")
    rivals, challenger = read_opponents(named[0]), Policy(a)
    plan = checked_plan(table_size(players, rivals), deals, error, seed)
    lineup = Setting(plan.players, rules_among(rules, rivals), rivals).seat(challenger)
    with open_workers(threads, scheduler) as workers:
        return Comparison(challenger.name, rivals, plan, measure_edge(workers, lineup, plan))
