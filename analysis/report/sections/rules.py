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
from dragulji.analysis.report.kinds import usual_table_note
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import estimate_in
from dragulji.analysis.studies.house_rules import CONTROL, shown_rule
from dragulji.analysis.text.messages import N_, _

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
    effects = data.usual.house_rules
    numbers = csv_links("effects", effects.table)
    rulings = [(_(ruling), _(advice)) for ruling, advice in _FIXED_RULINGS]
    blocks: list[Block] = [
        _(
            "Tables differ on some points of the rules. Here each was changed in turn, and the "
            "best way to pass and drop was worked out again. That alone moves a few close calls, "
            "so read each row against the first, “{control}”.",
            control=shown_rule(CONTROL),
        ),
        *usual_table_note(data.plan.kinds),
        plot_block("effects", effects.plot(), numbers),
        replace(effects.text_table(), links=numbers),
        Heading(_("Points that were not varied")),
        _(
            "Every figure here takes these as given. Their effect was not measured, so if your "
            "table plays one differently, trust the advice beside it less."
        ),
        TextTable((_("Ruling"), _("What leans on it")), rulings, (0, 1), prose=True),
    ]
    finding = rules_finding(data.plan.focus, effects.table)._replace(in_short=False)
    return Section(_("House rules and rulings"), blocks, [finding])


def rules_finding(size: int, table: Any) -> Finding:
    """A rule matters only if it costs more than solving again does with no rule changed."""
    costs = {rule: estimate_in(row, "cost") for rule, row in table.iterrows()}
    claims = Claims(costs)
    costly = [rule for rule in claims.clear(1) if claims.exceeds(rule, CONTROL)]
    if not costly:
        level = _(
            "At {players} players, the house rules that were tried make no clear difference to "
            "what this advice earns.",
            players=size,
        )
        return Finding(_("House rules."), level)
    said = [
        _(
            "At {players} players, the advice on folding loses {chips} chips a deal under this "
            "house rule: “{rule}”.",
            players=size,
            rule=shown_rule(rule),
            chips=show_chips(costs[rule], signed=False, digits=2),
        )
        for rule in sorted(costly, key=lambda rule: -costs[rule].value)
    ]
    return Finding(_("Agree the rules first."), " ".join(said))
