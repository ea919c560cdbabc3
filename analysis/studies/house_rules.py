"""`dragulji.house_rule_effects`: how far the pass/keep advice moves under each house rule."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from dragulji.analysis.compute.paired import paired_gain
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, table_size
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.solving.best_reply import Models
from dragulji.analysis.solving.equilibrium import Solver, models_of
from dragulji.analysis.solving.fold_counts import fold_counts
from dragulji.analysis.solving.solve import MAX_DEALS
from dragulji.analysis.stats.figures import estimate_in
from dragulji.analysis.stats.intervals import rate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import _, ngettext, pgettext
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import CHOICES, SWITCHES, Rules, with_rule

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

CONTROL = "no change"
_SHARES_FOR_THE_REPLY = 2  # where each rule has one


@dataclass(frozen=True, repr=False)
class HouseRuleEffects(Shown):
    """`table` has a row for each rule changed, after solving anew under it.

    `changed` is the share of first-round decisions that differ from the shipped advice, and `cost`
    the chips a deal lost by keeping that advice. The first row shows what solving anew does alone.
    With opponents, the advice is not the shipped one but the best reply to them.
    """

    table: "pd.DataFrame"
    _players: int
    _opponents: Opponents | None

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from matplotlib.ticker import PercentFormatter

        table, ax = self.table, plot_style.get_axes(ax, size=(8, 3.8))
        spread = [table.changed - table.changed_low, table.changed_high - table.changed]
        colours = [plot_style.MUTED if rule == CONTROL else plot_style.BLUE for rule in table.index]
        ax.barh([*map(shown_rule, table.index)], table.changed, xerr=spread, color=colours)
        ax.invert_yaxis()
        ax.grid(visible=False, axis="y")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        most = str(table.changed.idxmax())
        clear = table.changed_low[most] > 1.5 * table.changed_high[CONTROL]
        title = _("No house rule clearly moves the advice")
        if clear:
            title = _("{rule} moves the advice most", rule=most)
        x = _(
            "First-round decisions that change at {players} players (95% intervals)",
            players=self._players,
        )
        plot_style.label_axes(ax, title, x, "")
        return ax

    def _blocks(self) -> list[Block]:
        return [self._text_table()]

    def _text_table(self) -> TextTable:
        rows = [
            (
                shown_rule(str(rule)),
                show_share(estimate_in(row, "changed")),
                show_chips(estimate_in(row, "cost"), signed=False, digits=2),
                *(show_share(estimate_in(row, f"{name}_rate")) for name in ("pass", "drop")),
            )
            for rule, row in self.table.iterrows()
        ]
        headers = _("Rule changed"), _("Choices changed"), _("Cost of old advice")
        note = ngettext(
            "{players} players; the cost is in chips a deal, on {n:,} fresh deal.",
            "{players} players; the cost is in chips a deal, on {n:,} fresh deals.",
            int(self.table["deals"].iloc[0]),
            players=self._players,
        )
        if self._opponents:
            against = self._opponents.counted(self._players)
            note += " " + _("All advice here is solved against {opponents}.", opponents=against)
        return TextTable((*headers, _("Passes"), _("Drops")), rows, note=note)


def shown_rule(rule: str) -> str:
    """A changed rule is shown as a rules file has it, in any language."""
    return pgettext("house rule", "no change") if rule == CONTROL else rule


def house_rule_effects(
    players: int | None = None,
    *,
    opponents: Policies | None = None,
    deals: int | str = 600_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> HouseRuleEffects:
    """Switch each house rule in turn and solve anew. The `deals` are shared among the rules.

    `opponents` play as they always do, whatever the rule.
    """
    import pandas as pd

    rivals = opponents_if_any(opponents)
    players, seed, house = table_size(players, rivals), check_seed(seed), resolve_rules(rules)
    variants, others = _variants(house), rivals.seated(players, house) if rivals else None
    shares = len(variants) + (_SHARES_FOR_THE_REPLY if rivals else 0)
    each = max(200, parse_count("deals", deals, high=MAX_DEALS) // shares)
    shipped = Policy(BEST_POLICY)._seated(players, Rules())
    start = models_of(BEST_POLICY, players)
    rows = {}
    with (
        open_workers(threads, scheduler) as workers,
        threadpool_limits(1),
        progress_bar("House rules", len(variants)) as advance,
    ):
        solver = Solver(workers, house, players, shipped, others, seed)
        if others:  # else every row would show the change of table, and not that of the rule
            unused = range(2 * each, (2 + _SHARES_FOR_THE_REPLY) * each)
            start = solver.settled(start, unused)
        for name, variant in variants.items():
            rows[name] = _effect(replace(solver, rules=variant), start, each)
            advance(1)
    return HouseRuleEffects(
        pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule"), players, rivals
    )


def _variants(rules: Rules) -> dict[str, Rules]:
    values: dict[str, object] = {key: not getattr(rules, key) for key in SWITCHES}
    others = {
        key: next(v for v in both if v != getattr(rules, key)) for key, both in CHOICES.items()
    }
    changes = {
        f"{key} = {str(value).lower()}": with_rule(rules, key, value)
        for key, value in (others | values).items()
    }
    return {CONTROL: rules, **changes}


def _effect(solver: Solver, shipped: Models, deals: int) -> dict[str, float]:
    models = solver.settled(shipped, range(deals))
    fresh = range(deals, deals + deals // 2)
    heroes = solver.hero(models), solver.hero(shipped)
    (cost,) = paired_gain(
        solver.workers, solver.job(models, heroes, ("chips",)), fresh, "Measuring"
    )
    probe = fresh[: len(fresh) // 4]
    seen, passes, drops, _void = map(sum, zip(*fold_counts(solver, models, probe), strict=True))
    hands = solver.samples(models, "pass", probe)
    differs = (hands.values(models["pass"]) < 0) != (hands.values(shipped["pass"]) < 0)
    return {
        "deals": len(fresh),
        **cost.columns("cost"),
        "hands": seen,
        **rate(int(differs.sum()), len(differs)).columns("changed"),
        **rate(passes, seen).columns("pass_rate"),
        **rate(drops, seen).columns("drop_rate"),
    }
