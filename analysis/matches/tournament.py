"""`dragulji.tournament`: every policy as the challenger at a table of every other."""

from collections.abc import Iterable
from itertools import permutations
from typing import TYPE_CHECKING, Any

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.plots import Cell, Labels, heat_map
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.matches.rotations import Edge, MatchPlan, checked_plan, measure_edge
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.policies.policy import Policy, PolicyLike
from dragulji.analysis.text.counts import is_several
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MAX_POLICIES = 20
_LETTERS_A_LINE = 20


class Tournament(Result):
    """What `dragulji.tournament` found."""

    def __init__(
        self, names: list[str], plan: MatchPlan, edges: dict[tuple[str, str], Edge]
    ) -> None:
        self._names, self._plan, self._edges = names, plan, edges

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each challenger `a` and table of `b`, with intervals."""
        import pandas as pd

        rows = [{"a": a, "b": b, **edge.columns()} for (a, b), edge in self._edges.items()]
        return pd.DataFrame(rows).set_index(["a", "b"])

    @property
    def matrix(self) -> "pd.DataFrame":
        """The edge of each row's policy at a table of each column's. The diagonal is exactly 0."""
        edges = self.table["edge"].unstack(fill_value=0)
        return edges.reindex(index=self._names, columns=self._names)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the matrix as a heat map."""
        ticks = {name: plot_style.wrapped(name, _LETTERS_A_LINE) for name in self._names}
        cells = {
            (ticks[a], ticks[b]): Cell(edge.chips, edge.games)
            for (a, b), edge in self._edges.items()
        }
        note = f"{self._games()} games a cell; 95% intervals."
        labels = Labels(self._finding(), "The rest of the table", "Challenger", note)
        names, unit = [*ticks.values()], "Challenger's chips a deal."
        return heat_map(ax, cells, names, names, labels, unit, slanted=True)

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji tournament --json` prints."""
        return {
            "players": self._plan.players,
            "seed": self._plan.seed,
            "policies": self._names,
            "pairs": [{"a": a, "b": b, **edge.to_dict()} for (a, b), edge in self._edges.items()],
        }

    def _games(self) -> str:
        games = sorted(edge.games for edge in self._edges.values())
        return f"{games[0]:,}" + (f" to {games[-1]:,}" if games[-1] > games[0] else "")

    def _finding(self) -> str:
        worst = {
            name: min(edge.chips.low for (a, _), edge in self._edges.items() if a == name)
            for name in self._names
        }
        winners = [name for name, low in worst.items() if low > 0]
        at = f"at {self._plan.players} players"
        if not winners:
            return f"No policy clearly beats every other {at}"
        return f"{' and '.join(winners)} beat{'s' * (len(winners) == 1)} every other policy {at}"

    def blocks(self) -> list[Block]:
        rows = [
            (a, *("" if a == b else str(self._edges[a, b].chips) for b in self._names))
            for a in self._names
        ]
        void = sum(edge.void_games for edge in self._edges.values())
        return [
            f"{self._finding()}.",
            TextTable(("Challenger", *self._names), rows),
            "Chips a deal for one of the row's policy at a table of the column's; ± is a 95% "
            f"interval.\n{self._games()} games a pair from seed {self._plan.seed}; "
            f"{void:,} void in all.",
        ]


def tournament(
    policies: Iterable[PolicyLike],
    *,
    players: int = 4,
    deals: int | str | None = None,
    error: float | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Tournament:
    """Run `compare` on every ordered pair. `deals` and `error` hold for each pair."""
    plan, house = checked_plan(players, deals, error, seed), resolve_rules(rules)
    if not is_several(policies):
        raise InputError(f"a tournament takes a list of policies, not {policies!r}")
    listed = list(policies)
    if not 2 <= len(listed) <= MAX_POLICIES:
        raise InputError(f"a tournament takes 2 to {MAX_POLICIES} policies, not {len(listed)}")
    entrants = [Policy(each) for each in listed]
    names = [entrant.name for entrant in entrants]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two policies in the tournament are named {name}")
    pairs = {
        (a.name, b.name): Setting(plan.players, house, Opponents((b,))).seat(a)
        for a, b in permutations(entrants, 2)
    }
    edges = {}
    with (
        open_workers(threads, scheduler) as workers,
        progress_bar("Tournament", len(pairs)) as advance,
    ):
        for pair, lineup in pairs.items():
            edges[pair] = measure_edge(workers, lineup, plan)
            advance(1)
    return Tournament(names, plan, edges)
