"""`dragulji.fold_rates`: how often each seat passes and drops."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_share
from dragulji.analysis.display.plots import Labels, point_series
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.setting import Setting, read_settings
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.runs.run import Run
from dragulji.analysis.runs.simulation import simulate
from dragulji.analysis.solving.fold_counts import COUNTED, count_folds, rates_by_seat
from dragulji.analysis.stats.intervals import estimate_in
from dragulji.analysis.studies.study import USUAL_SIZES, Basis, Study, void_note
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count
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
_PLAYER_NEVER = {"pass": N_("The player never passes."), "drop": N_("The player never drops.")}
_PLAYER_AT_ONE_SIZE = {
    "pass": N_("The player passes {share:.0%} of hands at {players} players."),
    "drop": N_("The player drops {share:.0%} of hands at {players} players."),
}
_PLAYER_AT_BOTH_ENDS = {
    "pass": N_(
        "The player passes {share:.0%} of hands at {players} players, and {last:.0%} at {most}."
    ),
    "drop": N_(
        "The player drops {share:.0%} of hands at {players} players, and {last:.0%} at {most}."
    ),
}


class FoldRates(Study):
    """What `dragulji.fold_rates` found."""

    def __init__(
        self,
        seats: Mapping[int, "pd.DataFrame"],
        basis: Basis,
        void_deals: int,
    ) -> None:
        import pandas as pd

        self._seats = pd.concat(seats, names=["players"])
        self.basis, self._void_deals = basis, void_deals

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
            self.finding(decision),
            _("Seat (the dealer sits last)"),
            _(_AXES[decision]),
            self.basis.caption(),
        )
        ticks = list(dict.fromkeys(seat for seats in series.values() for seat in seats))
        return point_series(ax, series, ticks, labels, percent=True, legend_title=_("Players"))

    def finding(self, decision: str) -> str:
        rates = self._seats[f"{decision}_rate"].groupby("players").mean()
        never, at_one, at_ends = _NOBODY, _AT_ONE_SIZE, _AT_BOTH_ENDS
        if self.basis.setting.rivals:
            never, at_one, at_ends = _PLAYER_NEVER, _PLAYER_AT_ONE_SIZE, _PLAYER_AT_BOTH_ENDS
        if not rates.any():
            return _(never[decision])
        sentence = (at_ends if len(rates) > 1 else at_one)[decision]
        ends = {"players": rates.index[0], "most": rates.index[-1]}
        return _(sentence, share=rates.iloc[0], last=rates.iloc[-1], **ends)

    def blocks(self) -> list[Block]:
        rows = [
            (
                str(row["players"]),
                str(row["seat"]),
                *(show_share(estimate_in(row, f"{decision}_rate")) for decision in _AXES),
            )
            for row in self._seats.reset_index().to_dict("records")
        ]
        notes = (
            _("Shares of the player's deals in that seat, with 95% intervals.")
            if self.basis.setting.rivals
            else _("Shares of all deals, with 95% intervals."),
            self.basis.note(),
            void_note(self._void_deals),
        )
        headers = _("Players"), _("Seat"), _("Passes"), _("Drops")
        return [self.finding("pass"), TextTable(headers, rows, ()), " ".join(notes)]


def rates_in_runs(runs: Sequence[Run]) -> FoldRates:
    """Of whoever sat in each seat, with a run for each table size."""
    seats = {
        run.players: run.summary().assign(void_deals=run.to_dict()["void_deals"]) for run in runs
    }
    void = sum(int(rows["void_deals"].iloc[0]) for rows in seats.values())
    policy = seats[runs[0].players]["policy"].iloc[0]
    setting = Setting(runs[0].players, runs[0].rules)
    return FoldRates(seats, Basis(policy, setting, runs[0].deals, runs[0].seed), void)


def fold_rates(
    players: Sizes | None = None,
    *,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    deals: int | str = 20_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> FoldRates:
    """How often each seat passes and drops, in `deals` deals at each table size.

    With `opponents`, the rates are those of the one `policy`, who takes each seat in turn.
    """
    settings = read_settings(players, opponents, rules, USUAL_SIZES)
    player, rivals, house = Policy(policy), settings[0].rivals, settings[0].rules
    sizes, seed = [each.players for each in settings], check_seed(seed)
    deals = parse_count("deals", deals, low=sizes[-1] if rivals else 1)
    lineups = {each.players: each.seat(player) for each in settings}
    with open_workers(threads, scheduler) as workers:
        if not rivals:
            play = partial(simulate, seed=seed, rules=house, rows=False, scheduler=workers)
            return rates_in_runs([play(size, deals, player) for size in sizes])
        seats = {}
        for size, lineup in lineups.items():
            job = lineup.job(seed, COUNTED)
            counts = workers.total(job, range(deals), count_folds, f"{size} players")
            seats[size] = rates_by_seat(counts.tolist()).assign(void_deals=counts[:, -1])
    void = sum(int(rows["void_deals"].sum()) for rows in seats.values())
    return FoldRates(seats, Basis(player.name, settings[0], deals, seed), void)
