"""Which table a card is for and what it is worth there, in the language in force."""

from collections.abc import Iterator

from dragulji.analysis.card.edition import CardWorth, Edition
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.stats.intervals import Estimate, negated
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.sim.base.rules import Rules

# By the card's own table, and whether it loses at the other.
_ELSEWHERE = {
    ("tight", False): N_(
        "At a loose table it gains {chips}, and costs {cost} against the card for that table."
    ),
    ("tight", True): N_(
        "At a loose table it does {chips} worse than never passing or dropping, and costs {cost} "
        "against the card for that table."
    ),
    ("loose", False): N_(
        "At a tight table it gains {chips}, and costs {cost} against the card for that table."
    ),
    ("loose", True): N_(
        "At a tight table it does {chips} worse than never passing or dropping, and costs {cost} "
        "against the card for that table."
    ),
}


def say_table(table: str) -> str:
    if table == "tight":
        return _("For a tight table: your rivals play well, and pass or drop their weak hands.")
    return _("For a loose table: your rivals play casually, and seldom pass or drop.")


def say_worth(edition: Edition, kind: str, rules: Rules) -> Iterator[str]:
    worth = edition.worth[kind]
    yield _(
        "At this table the card gains {gain} chips a deal over never passing or dropping, and "
        "costs {cost} against the full solution.",
        gain=_chips(worth.gain),
        cost=_chips(worth.cost),
    )
    if worth.share:
        yield _(
            "It keeps {share:.0%} ± {margin:.0%} of the solution's gain.",
            share=worth.share.value,
            margin=worth.share.margin,
        )
    else:
        yield _("The solution's gain is too near the noise to say what share the card keeps.")
    if worth.full_card_cost:
        yield _("It costs {cost} against the full card.", cost=_chips(worth.full_card_cost))
    yield from _at_other_table(worth, edition.table)
    if rules == Rules():
        yield ngettext(
            "{n:,} deal, 95% intervals, seed {seed}; default rules.",
            "{n:,} deals, 95% intervals, seed {seed}; default rules.",
            edition.deals,
            seed=edition.seed,
        )
    else:
        yield ngettext(
            "{n:,} deal, 95% intervals, seed {seed}; house rules.",
            "{n:,} deals, 95% intervals, seed {seed}; house rules.",
            edition.deals,
            seed=edition.seed,
        )
    if edition.solved_deals:
        yield ngettext(
            "It was solved for this table on {n:,} other deal.",
            "It was solved for this table on {n:,} other deals.",
            edition.solved_deals,
        )


def _at_other_table(worth: CardWorth, table: str | None) -> Iterator[str]:
    if not (table and worth.other_table_gain and worth.other_table_cost):
        return
    gain, cost = worth.other_table_gain, _chips(worth.other_table_cost)
    loses = gain.value < 0
    yield _(_ELSEWHERE[table, loses], chips=_chips(negated(gain) if loses else gain), cost=cost)


def _chips(figure: Estimate) -> str:
    return show_chips(figure, signed=False, digits=2)
