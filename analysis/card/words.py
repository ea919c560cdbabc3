"""The card's text, in the language in force."""

from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.analysis.text.messages import N_, _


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
        lines.append(" ".join(additions))
    if len(count.needs) == 1:
        lines.append(_("Keep with {points} or more.", points=say_number(count.needs[0][1])))
    else:
        lines.append(
            _("Count your rivals: 1 for each who has stayed, ½ for each yet to decide.")
            if count.undecided == 1
            else _("Count your rivals: all others who are still in.")
        )
        lines.append(" ".join(_thresholds(count)))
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
    sentences = (
        (count.pair, N_("Add {points} for each half opening.")),
        (count.joker, N_("Add {points} for each joker.")),
        (count.gem, N_("Add {points} for each gem.")),
        (count.bonus, N_("Add {points} for each chip of ready bonus.")),
    )
    return [_(sentence, points=say_number(points)) for points, sentence in sentences if points]


def _thresholds(count: PointCount) -> list[str]:
    *fewer, (_most, last) = count.needs
    sentences = [
        _("Against up to {rivals}, always keep.", rivals=say_halves(most))
        if need == ANY_HAND
        else _(
            "Against up to {rivals}, keep with {points} or more.",
            points=say_number(need),
            rivals=say_halves(most),
        )
        for most, need in fewer
    ]
    if last == ANY_HAND:
        return [*sentences, _("Against more, always keep.")]
    return [*sentences, _("Against more, keep with {points} or more.", points=say_number(last))]
