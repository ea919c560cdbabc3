"""`dragulji.house_rule_effects`: how far the pass/keep advice moves under each house rule."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.plots import Labels, label, percent_tick, phone_axes
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.paired import paired_gain
from dragulji.analysis.experiments.solver import Solver, models_of
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.setting import read_setting, rules_note
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.solving.fold_counts import fold_counts
from dragulji.analysis.solving.solve import MAX_DEALS
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import estimate_in, rate
from dragulji.analysis.studies.study import Basis, Study
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import CHOICES, SWITCHES, Rules, with_rule

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

CONTROL = "no change"
_IN_WORDS = {
    CONTROL: N_("No rule changed"),
    "gems_pay = held": N_("Gems are paid even if not laid down"),
    "gems_pay = melded": N_("Gems are paid only if shown"),
    "empty_stock = void": N_("An empty stock voids the deal"),
    "empty_stock = reshuffle": N_("The pile is shuffled when the stock runs out"),
    "gems_at_face_value = true": N_("A gem may stand as the card that it is"),
    "gems_at_face_value = false": N_("A gem is always wild"),
    "marriage_in_opening = true": N_("A marriage inside the opening is paid"),
    "marriage_in_opening = false": N_("A marriage inside the opening is not paid"),
    "wild_in_super_sequence = true": N_("A super sequence may end in a wild"),
    "wild_in_super_sequence = false": N_("A super sequence takes no wild"),
    "withhold_opening = true": N_("A loser may keep an opening back"),
    "withhold_opening = false": N_("An opening must be laid"),
}
_SHARES_FOR_THE_REPLY = 2  # where each rule has one


@dataclass(frozen=True, repr=False)
class HouseRuleEffects(Study):
    """`table` has a row for each rule changed, after solving anew under it.

    `changed` is the share of first-round decisions that differ from the shipped advice, and `cost`
    the chips a deal lost by keeping that advice. The first row shows what solving anew does alone.
    With opponents, the advice is not the shipped one but the best reply to them.
    """

    _table: "pd.DataFrame"
    basis: Basis

    @property
    def table(self) -> "pd.DataFrame":
        return self._table

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        table, ax = self.table, phone_axes(ax, 4.6)
        spread = [table.changed - table.changed_low, table.changed_high - table.changed]
        colours = [plot_style.MUTED if rule == CONTROL else plot_style.SKY for rule in table.index]
        names = [plot_style.wrapped(shown_rule(rule), 24) for rule in table.index]
        ax.barh(names, table.changed, xerr=spread, color=colours)
        ax.invert_yaxis()
        ax.grid(visible=False, axis="y")
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter(FuncFormatter(percent_tick))
        note = _(
            "Choices to keep or pass that change at {players} players; 95% intervals.",
            players=self.basis.setting.players,
        )
        label(ax, Labels(self.finding(), _("Choices changed"), "", self.basis.caption(note)))
        return ax

    def claims(self, column: str) -> Claims[str]:
        return Claims({str(rule): estimate_in(row, column) for rule, row in self.table.iterrows()})

    def finding(self) -> str:
        claims = self.claims("changed")
        if (most := claims.most()) and most != CONTROL:
            return _("This rule moves the advice most: “{rule}”.", rule=shown_rule(most))
        if any(claims.exceeds(rule, CONTROL) for rule in self.table.index):
            return _("Agree the rules first: some of them change when to pass.")
        return _("No house rule clearly moves the advice.")

    def blocks(self) -> list[Block]:
        return [self.text_table()]

    def text_table(self) -> TextTable:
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
            players=self.basis.setting.players,
        )
        if self.basis.setting.rivals:
            against = self.basis.setting.rivals.counted(self.basis.setting.players)
            note += " " + _("All advice here is solved against {opponents}.", opponents=against)
        return TextTable(
            (*headers, _("Passes"), _("Drops")),
            rows,
            note=f"{note} {rules_note(self.basis.setting.rules)}".strip(),
        )


def shown_rule(rule: str) -> str:
    """A row of the table, such as `gems_pay = held`, in a player's words."""
    return _(_IN_WORDS[rule])


def changed_switches(rules: Rules) -> list[str]:
    """The switches in which they differ from the default, named as the table's rows are."""
    keys = (key for key in (*CHOICES, *SWITCHES) if getattr(rules, key) != getattr(Rules(), key))
    return [_row_name(key, getattr(rules, key)) for key in keys]


def _row_name(key: str, value: object) -> str:
    return f"{key} = {str(value).lower()}"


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

    setting, seed = read_setting(players, opponents, rules), check_seed(seed)
    players, rivals, variants = setting.players, setting.rivals, _variants(setting.rules)
    shares = len(variants) + (_SHARES_FOR_THE_REPLY if rivals else 0)
    each = max(200, parse_count("deals", deals, high=MAX_DEALS) // shares)
    start = models_of(setting.adapted(Policy(BEST_POLICY)), players, setting.rules)
    rows = {}
    with (
        open_workers(threads, scheduler) as workers,
        threadpool_limits(1),
        progress_bar("House rules", len(variants)) as advance,
    ):
        solver = setting.solver(workers, Policy(BEST_POLICY), seed)
        if rivals:  # else every row would show the change of table, and not that of the rule
            unused = range(2 * each, (2 + _SHARES_FOR_THE_REPLY) * each)
            start = solver.settled(start, unused)
        for name, variant in variants.items():
            rows[name] = _effect(
                replace(solver, lineup=replace(solver.lineup, rules=variant)), start, each
            )
            advance(1)
    return HouseRuleEffects(
        pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule"),
        Basis(BEST_POLICY, setting, each * shares, seed),
    )


def _variants(rules: Rules) -> dict[str, Rules]:
    values: dict[str, object] = {key: not getattr(rules, key) for key in SWITCHES}
    others = {
        key: next(v for v in both if v != getattr(rules, key)) for key, both in CHOICES.items()
    }
    changes = {
        _row_name(key, value): with_rule(rules, key, value)
        for key, value in (others | values).items()
    }
    return {CONTROL: rules, **changes}


def _effect(solver: Solver, shipped: Models, deals: int) -> dict[str, float]:
    models = solver.settled(shipped, range(deals))
    fresh = range(deals, deals + deals // 2)
    heroes = solver.hero(models), solver.hero(shipped)
    job = solver.table(models).with_heroes(*heroes).job(solver.seed, ("chips",))
    cost = paired_gain(solver.workers, job, fresh, "Measuring")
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
