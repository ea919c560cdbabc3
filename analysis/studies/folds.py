"""`dragulji.fold_rates`: how often each seat passes and drops."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_share
from dragulji.analysis.display.plots import Labels, point_series, sample_note
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.runs.run import Run
from dragulji.analysis.runs.simulation import simulate
from dragulji.analysis.stats.figures import estimate_in
from dragulji.analysis.studies.notes import played_note, void_note
from dragulji.analysis.studies.sizes import USUAL_SIZES
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count, table_sizes
from dragulji.analysis.text.messages import N_, _
from dragulji.sim.base.errors import one_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_AXES = {"pass": N_("Deals in which the seat passes"), "drop": N_("Deals in which the seat drops")}
_NOBODY = {"pass": N_("Nobody passes."), "drop": N_("Nobody drops.")}
_AT_ONE_SIZE = {
    "pass": N_("The table passes {share:.0%} of hands at {players} players."),
    "drop": N_("The table drops {share:.0%} of hands at {players} players."),
}
_AT_BOTH_ENDS = {
    "pass": N_(
        "The table passes {share:.0%} of hands at {players} players, and {last:.0%} at {most}."
    ),
    "drop": N_(
        "The table drops {share:.0%} of hands at {players} players, and {last:.0%} at {most}."
    ),
}


class FoldRates(Shown):
    """What `dragulji.fold_rates` found."""

    def __init__(self, runs: Sequence[Run]) -> None:
        import pandas as pd

        self._deals, self._seed = runs[0].deals, runs[0].seed
        seats = {
            run.players: run.summary().assign(void_deals=run.to_dict()["void_deals"])
            for run in runs
        }
        self._seats = pd.concat(seats, names=["players"])

    @property
    def table(self) -> "pd.DataFrame":
        """By table size and seat: `pass_rate` and `drop_rate`, each a share of all deals."""
        rates = self._seats.filter(regex="^(pass|drop)_rate")
        return self._seats[["deals", "void_deals"]].join(rates)

    def plot(self, ax: "Axes | None" = None, *, decision: str = "pass") -> "Axes":
        """Plot the rate of passing or dropping by seat, with a line for each table size."""
        one_of("decision", decision, _AXES)
        series = {
            str(size): {
                str(seat): estimate_in(row, f"{decision}_rate")
                for seat, row in rows.droplevel("players").iterrows()
            }
            for size, rows in self._seats.groupby("players")
        }
        labels = Labels(
            self._finding(decision),
            _("Seat (the dealer sits last)"),
            _(_AXES[decision]),
            sample_note(self._deals),
        )
        ticks = list(dict.fromkeys(seat for seats in series.values() for seat in seats))
        return point_series(ax, series, ticks, labels, percent=True, legend_title=_("Players"))

    def _finding(self, decision: str) -> str:
        rates = self._seats[f"{decision}_rate"].groupby("players").mean()
        if not rates.any():
            return _(_NOBODY[decision])
        sentence = (_AT_BOTH_ENDS if len(rates) > 1 else _AT_ONE_SIZE)[decision]
        ends = {"players": rates.index[0], "most": rates.index[-1]}
        return _(sentence, share=rates.iloc[0], last=rates.iloc[-1], **ends)

    def _blocks(self) -> list[Block]:
        rows = [
            (
                str(row["players"]),
                str(row["seat"]),
                *(show_share(estimate_in(row, f"{decision}_rate")) for decision in _AXES),
            )
            for row in self._seats.reset_index().to_dict("records")
        ]
        void = self._seats["void_deals"].groupby("players").first().sum()
        notes = (
            _("Shares of all deals, with 95% intervals."),
            played_note(self._deals, self._seats["policy"].iloc[0], self._seed),
            void_note(int(void)),
        )
        headers = _("Players"), _("Seat"), _("Passes"), _("Drops")
        return [self._finding("pass"), TextTable(headers, rows, ()), " ".join(notes)]


def fold_rates(
    players: Sizes = USUAL_SIZES,
    *,
    policy: PolicyLike = BEST_POLICY,
    deals: int | str = 20_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> FoldRates:
    """How often each seat passes and drops, in `deals` deals at each table size."""
    sizes, deals, seed = table_sizes(players), parse_count("deals", deals), check_seed(seed)
    table, house = Policy(policy), resolve_rules(rules)
    for size in sizes:
        table._seated(size, house)  # refuses a size that it was not fitted for
    with open_workers(threads, scheduler) as workers:
        runs = [
            simulate(size, deals, table, seed=seed, rules=house, rows=False, scheduler=workers)
            for size in sizes
        ]
    return FoldRates(runs)
