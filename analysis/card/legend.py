"""The small print, which says exactly what is meant by the words that a card uses."""

from collections.abc import Collection, Iterable, Iterator

from dragulji.analysis.card.glance import Glance
from dragulji.analysis.card.words import points_for
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.text.messages import _
from dragulji.sim.base.rules import Rules

_MELDS = {"super_sequence", "super_group", "marriage"}


def count_legend(counts: Iterable[PointCount], rules: Rules) -> list[str]:
    points = [points_for(count, rules) for count in counts]
    used = {name for each in points for name in each}
    if any(each.get("gem", 0) < 0 for each in points):
        used.add("gem_against")
    return list(_legend(used, rules))


def glance_legend(glances: Iterable[Glance], rules: Rules) -> list[str]:
    used: set[str] = set()
    for line in (line for glance in glances for line in glance.lines):
        used |= {"out" if line.hand.endswith("few_outs") else "opening", line.crowd}
        if "bonus" in line.unless:
            used.add("bonus_meld")
        if line.unless in ("no_gem", "more_jokers"):
            used.add("gem_against")
    return list(_legend(used, rules))


def _legend(used: Collection[str], rules: Rules) -> Iterator[str]:
    if not used:
        return
    yield from _openings(used, rules)
    if "still_in" in used:
        yield _("A rival is still in until they pass or drop, even if their turn is yet to come.")
    if "bonus_meld" in used:
        yield _("A bonus meld is a super sequence, a super group or a marriage.")
        yield from _melds(rules)
    if not _MELDS.isdisjoint(used):
        yield from _melds(rules)
        yield _(
            "Only one marriage counts. A card that could be in a super sequence or a super group "
            "counts in just one, whichever scores more. Otherwise a card scores in every way that "
            "it can: a joker in a marriage is still a joker."
        )
    yield _(
        "Gems are the cards of the open card's rank in the other colour. They do not count as "
        "jokers."
    )
    if "gem_against" in used and rules.gems_pay == "melded":
        yield _(
            "A gem counts against keeping because passing or dropping makes sure of its chips: "
            "you show up to two gems and are paid for them. If you play on, it pays only in a "
            "laid meld, and that nearly always takes an opening."
        )


def _openings(used: Collection[str], rules: Rules) -> Iterator[str]:
    if rules.gems_at_face_value:
        yield _(
            "An opening is a run of four in one suit: all numbers (2 to 10), or J-Q-K-A. No joker "
            "may stand in it, and a gem only as the card that it is."
        )
    else:
        yield _(
            "An opening is a run of four in one suit: all numbers (2 to 10), or J-Q-K-A. No joker "
            "or gem may stand in it, so a run that passes through a gem does not count at all."
        )
    if "out" in used:
        yield _(
            "There are three packs, so each different card that would finish an opening is 3 outs: "
            "5-6-8 of a suit has 3, and 5-6-7 has 6. Take one off for each copy that you know to "
            "be elsewhere: the open card, the pile, or a rival's pick-up."
        )
    if "half_opening" in used:
        yield _(
            "A half opening is a possible opening of which you hold exactly two different cards. "
            "They may overlap: 5-6 of a suit is in three (3 to 6, 4 to 7, 5 to 8), and 5-6-7 has "
            "two as well as its outs (3 to 6, 6 to 9)."
        )


def _melds(rules: Rules) -> Iterator[str]:
    if rules.wild_in_super_sequence:
        yield _(
            "A super sequence is a twin of the open card between its two neighbours in that suit, "
            "even K-A-2 or 9-10-J. If you hold any joker or gem, one neighbour is enough."
        )
    else:
        yield _(
            "A super sequence is a twin of the open card between its two neighbours in that suit, "
            "even K-A-2 or 9-10-J. No joker or gem may stand in it."
        )
    yield _("A super group is three identical cards, but not gems or jokers.")
    yield _(
        "A marriage is the king and queen of the other suit of the open card's colour, with that "
        "suit's jack or ace, a joker or a gem. A bare king and queen is not one."
    )
