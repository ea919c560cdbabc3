"""The report's section on which advice hangs on a house rule or a ruling."""

from dataclasses import replace
from typing import Any

from dragulji.analysis.display.blocks import (
    Block,
    Heading,
    TextTable,
)
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.report.content import (
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data
from dragulji.analysis.stats.figures import estimate_in
from dragulji.analysis.studies.house_rules import CONTROL, shown_rule
from dragulji.analysis.text.messages import N_, _, ngettext

# The rulings that no switch changes, and the advice that leans on each.
_FIXED_RULINGS = (
    (N_("A leaver's cards go, shuffled, into the middle of the stock."), N_("Odds late in a deal")),
    (N_("A wild may be taken from the pile."), N_("Card play")),
    (N_("A card from the pile cannot be thrown straight back, except to go out."), N_("Card play")),
    (
        N_("The last player left wins at once, and lays down like anyone."),
        N_("Keeping in a late seat"),
    ),
    (N_("A super sequence inside the opening earns nothing."), N_("Chasing super sequences")),
    (N_("A marriage is paid by those still in."), N_("Chasing marriages")),
    (N_("Gems add up suit by suit."), N_("The worth of a gem")),
    (N_("Each player lays down in the way that pays them most."), N_("Penalties and bonuses")),
)


def rules_section(data: Data) -> Section:
    effects = data.house_rules
    numbers = csv_links("effects", effects.table)
    rulings = [(_(ruling), _(advice)) for ruling, advice in _FIXED_RULINGS]
    blocks: list[Block] = [
        _(
            "The game's description leaves some points open, and tables differ. Here each switch "
            "is turned in turn, and passing and dropping are solved again under it. Solving again "
            "moves a few close calls by chance, so read each row against the first, “{control}”.",
            control=shown_rule(CONTROL),
        ),
        plot_block("effects", effects.plot(), numbers),
        replace(effects._text_table(), links=numbers),
        Heading(_("Rulings that no switch covers")),
        _(
            "Every figure here takes these as given. Their effect was not measured, so if your "
            "table plays one differently, trust the advice beside it less."
        ),
        TextTable((_("Ruling"), _("What leans on it")), rulings, (0, 1), prose=True),
    ]
    return Section(_("House rules and rulings"), blocks, [_finding(data.plan.focus, effects.table)])


def _finding(size: int, table: Any) -> Finding:
    """A rule matters only if it costs more than solving again does with no rule changed."""
    control, changes = table.loc[CONTROL], table.drop(index=CONTROL)
    costly = changes[changes["cost_low"] > max(0, control["cost_high"])]
    if costly.empty:
        most = changes["cost"].idxmax()
        level = ngettext(
            "At {players} players, the {n} switch makes no clear difference to what the advice "
            "earns.",
            "At {players} players, none of the {n} switches makes a clear difference to what the "
            "advice earns.",
            len(changes),
            players=size,
        )
        largest = _(
            "The largest cost measured is under {rule}: {chips} chips a deal, against {control} "
            "with no change.",
            rule=most,
            chips=_cost(changes.loc[most]),
            control=_cost(control),
        )
        return Finding(_("House rules."), f"{level} {largest}")
    said = [_("At {players} players, the usual advice on folding hangs on them.", players=size)]
    said += [
        _("Under {rule} it loses {chips} chips a deal.", rule=rule, chips=_cost(row))
        for rule, row in costly.sort_values("cost", ascending=False).iterrows()
    ]
    return Finding(_("Agree the rules first."), " ".join(said))


def _cost(row: Any) -> str:
    return show_chips(estimate_in(row, "cost"), signed=False, digits=2)
