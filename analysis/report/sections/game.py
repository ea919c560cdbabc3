"""The report's first section: the rules in a page."""

from dragulji.analysis.display.blocks import Block, Heading, Items, TextTable
from dragulji.analysis.report.content import Section
from dragulji.analysis.studies.house_rules import changed_switches, shown_rule
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.rules import Chips, Rules


def game_section(rules: Rules) -> Section:
    blocks: list[Block] = [
        _(
            "Dragulji is a rummy for 2 to 9 players, with three packs and six jokers. Everyone "
            "gets 16 cards, and one more lies face up: the open card. The cards of its rank in "
            "the other colour are gems, so with 7♦ open they are 7♠ and 7♣. Gems and jokers are "
            "wild. J, Q, K and A are honours, and the rest are numbers."
        ),
        _(
            "On your turn, draw from the stock or take the top of the pile, and then discard. "
            "Instead, you may pass on your first turn or drop on your third: you leave the deal, "
            "and keep up to two gems face up. The deal ends when someone goes out with all 16 "
            "cards in melds: an opening and four melds of three, one of which is a pure "
            "companion. The last player left in also wins."
        ),
        _melds(),
        _(
            "No run joins numbers to honours, except a super sequence. When the deal ends, "
            "whoever has an opening lays down their melds. Whoever has none may lay down only "
            "super sequences and super groups."
        ),
        _payments(rules.chips),
    ]
    if changed := changed_switches(rules):
        blocks += [Heading(_("House rules in this report")), Items([*map(shown_rule, changed)])]
    return Section(_("The rules in a page"), blocks)


def _melds() -> TextTable:
    rows = [
        (_("Opening"), _("Four in a row in one suit, no wild"), "3♠ 4♠ 5♠ 6♠"),
        (_("Sequence"), _("Three in a row in one suit, one wild at most"), "8♣ 9♣ 10♣"),
        (_("Group"), _("Three of a rank in different suits, one wild at most"), "J♠ J♥ J♦"),
        (_("Super sequence"), _("A run of three round a twin of the open card"), "6♦ 7♦ 8♦"),
        (_("Super group"), _("Three identical cards"), "2♥ 2♥ 2♥"),
        (
            _("Marriage"),
            _("A sequence with the king and queen of the other suit of the open card's colour"),
            "Q♥ K♥ A♥",
        ),
    ]
    unbroken = [(meld, what, cards.replace(" ", "\xa0")) for meld, what, cards in rows]
    return TextTable(
        (_("Meld"), _("What it is"), _("With 7♦ open")), unbroken, (0, 1, 2), prose=True
    )


def _payments(chips: Chips) -> TextTable:
    def amounts(*each: int) -> str:
        return "\xa0/\xa0".join(map(figure_text, each))

    from_all, from_rivals = _("Everyone pays you"), _("Each player still in pays you")
    to_winner, to_rivals = _("You pay the winner"), _("You pay each player still in")
    rows = [
        (
            _("One / two / three identical gems, shown"),
            amounts(chips.gem, chips.gem_pair, chips.gem_super_group),
            from_all,
        ),
        (
            _("Super sequence / super group / marriage"),
            amounts(chips.super_sequence, chips.super_group, chips.marriage),
            from_rivals,
        ),
        (_("Passing / dropping"), amounts(chips.pass_fee, chips.drop_fee), to_winner),
        (_("Ending with no opening"), amounts(chips.no_opening), to_rivals),
        (
            _("With an opening, each honour / number left over; the sum is rounded down"),
            "1\xa0/\xa0½",
            to_rivals,
        ),
    ]
    return TextTable((_("What counts"), _("Chips"), _("Who pays")), rows, (0, 1, 2), prose=True)
