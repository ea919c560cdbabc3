"""The report's section on which advice hangs on a house rule or a ruling."""

from typing import Any

from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.report.content import (
    Block,
    Finding,
    Heading,
    Section,
    Table,
    csv_file,
    figure,
)
from dragulji.analysis.report.data import Data
from dragulji.analysis.stats.figures import estimate_in
from dragulji.analysis.studies.house_rules import CONTROL
from dragulji.analysis.text.wording import listed

# The rulings that no switch changes, and the advice that leans on each.
_FIXED_RULINGS = (
    ("A leaver's cards go, shuffled, into the middle of the stock.", "Odds late in a deal"),
    ("A wild may be taken from the pile.", "Card play"),
    ("A card from the pile cannot be thrown straight back, except to go out.", "Card play"),
    ("The last player left wins at once, and lays down like anyone.", "Keeping in a late seat"),
    ("A super sequence inside the opening earns nothing.", "Chasing super sequences"),
    ("A marriage is paid by those still in.", "Chasing marriages"),
    ("Gems add up suit by suit.", "The worth of a gem"),
    ("Each player lays down in the way that pays them most.", "Penalties and bonuses"),
)


def rules_section(data: Data) -> Section:
    table, size = data.house_rules.table, data.plan.focus
    rows = [
        (
            str(rule),
            show_share(estimate_in(row, "changed")),
            show_chips(estimate_in(row, "cost"), signed=False, digits=2),
            *(show_share(estimate_in(row, f"{name}_rate")) for name in ("pass", "drop")),
        )
        for rule, row in table.iterrows()
    ]
    headers = ("Rule changed", "Choices changed", "Cost of old advice", "Passes", "Drops")
    note = (
        f"{size} players; the cost is in chips a deal, on {table['deals'].iloc[0]:,} fresh deals."
    )
    numbers = csv_file("effects", table)
    blocks: list[Block] = [
        "The game's description leaves some points open, and tables differ. Here each switch is "
        "turned in turn, and passing and dropping are solved again under it. Solving again moves a "
        f"few close calls by chance, so read each row against the first, “{CONTROL}”.",
        figure("effects", data.house_rules.plot(), numbers),
        Table(TextTable(headers, rows), note, numbers),
        Heading("Rulings that no switch covers"),
        "Every figure here takes these as given. Their effect was not measured, so if your table "
        "plays one differently, trust the advice beside it less.",
        Table(TextTable(("Ruling", "What leans on it"), _FIXED_RULINGS, (0, 1)), prose=True),
    ]
    return Section("House rules and rulings", blocks, [_finding(size, table)])


def _finding(size: int, table: Any) -> Finding:
    """A rule matters only if it costs more than solving again does with no rule changed."""
    control, changes = table.loc[CONTROL], table.drop(index=CONTROL)
    costly = changes[changes["cost_low"] > max(0, control["cost_high"])]
    if costly.empty:
        most = changes["cost"].idxmax()
        return Finding(
            "House rules",
            f"At {size} players, none of the {len(changes)} switches makes a clear difference to "
            f"what the advice earns. The largest cost measured is under {most}: "
            f"{show_chips(estimate_in(changes.loc[most], 'cost'), False, 2)} chips a deal, "
            f"against {show_chips(estimate_in(control, 'cost'), False, 2)} with no change.",
        )
    costs = [
        f"{show_chips(estimate_in(row, 'cost'), False, 2)} chips a deal under {rule}"
        for rule, row in costly.sort_values("cost", ascending=False).iterrows()
    ]
    return Finding(
        "Agree the rules first",
        f"At {size} players the usual advice on folding loses {listed(costs)}.",
    )
