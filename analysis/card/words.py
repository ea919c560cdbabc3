"""The card's text, in the language in force."""

from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.analysis.text.messages import _, pgettext


def say_decision(decision: str) -> str:
    return _("Round 1: keep or pass") if decision == "pass" else _("Round 3: keep or drop")


def say_count(count: PointCount, decision: str) -> list[str]:
    """At most six lines."""
    if all(need == ANY_HAND for _most, need in count.needs):
        return [_("Always keep.")]
    lines = [
        _("Keep if you hold an opening, or the top of the pile finishes one."),
        _(
            "If not, score {points} for each out: an unseen card that would finish an opening.",
            points=count.out,
        ),
    ]
    if additions := _additions(count):
        lines.append(_("Add {additions}.", additions=", ".join(additions)))
    if len(count.needs) == 1:
        lines.append(_("Keep with {points} or more.", points=say_number(count.needs[0][1])))
    else:
        lines.append(
            _("Count your rivals: 1 for each who has stayed, ½ for each yet to decide.")
            if count.undecided == 1
            else _("Count your rivals: all others who are still in.")
        )
        lines.append(_("Keep with {thresholds}.", thresholds="; ".join(_thresholds(count))))
    return [*lines, _("Otherwise pass.") if decision == "pass" else _("Otherwise drop.")]


def say_legend(with_pairs: bool) -> str:
    legend = _(
        "Count every unseen copy of an out. Ready bonus is the chips that your super sequences, "
        "super groups and marriage pay."
    )
    pairs = _(
        "A half opening is any run of four of which you hold exactly two cards: "
        "5-6 makes three of them, 5-7 two and 5-8 one."
    )
    return f"{legend} {pairs}" if with_pairs else legend


def say_number(number: int) -> str:
    return str(number).replace("-", "−")


def say_halves(halves: int) -> str:
    return f"{halves // 2 or ''}{'½' * (halves % 2)}"


def _additions(count: PointCount) -> list[str]:
    """The items of a list. The context names the sentence that they stand in."""
    pair, joker, gem, bonus = map(say_number, (count.pair, count.joker, count.gem, count.bonus))
    items = (
        (count.pair, pgettext("additions", "{points} for each half opening", points=pair)),
        (count.joker, pgettext("additions", "{points} for each joker", points=joker)),
        (count.gem, pgettext("additions", "{points} for each gem", points=gem)),
        (count.bonus, pgettext("additions", "{points} for each chip of ready bonus", points=bonus)),
    )
    return [text for points, text in items if points]


def _thresholds(count: PointCount) -> list[str]:
    *fewer, (_most, last) = count.needs
    items = [
        pgettext("thresholds", "any score against up to {rivals}", rivals=say_halves(most))
        if need == ANY_HAND
        else pgettext(
            "thresholds",
            "{points} or more against up to {rivals}",
            points=say_number(need),
            rivals=say_halves(most),
        )
        for most, need in fewer
    ]
    if last == ANY_HAND:
        return [*items, pgettext("thresholds", "any score against more")]
    return [
        *items,
        pgettext("thresholds", "{points} or more against more", points=say_number(last)),
    ]
