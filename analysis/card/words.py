"""The card's lines and small print, in the language in force."""

from collections.abc import Iterator

from dragulji.analysis.card.glance import Glance, GlanceLine
from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.analysis.text.messages import N_, _
from dragulji.sim.base.rules import Rules

_GLANCES = {
    ("pass", "two_short"): {
        "anyone": N_("Pass if you are two or more cards short of an opening."),
        "still_in": N_(
            "Pass if you are two or more cards short of an opening, and {n} or more rivals are "
            "still in."
        ),
        "stayed": N_(
            "Pass if you are two or more cards short of an opening, and {n} or more rivals have "
            "already kept their hands."
        ),
    },
    ("pass", "one_short_few_outs"): {
        "anyone": N_("Pass if you are one card short of an opening with at most 3 outs."),
        "still_in": N_(
            "Pass if you are one card short of an opening with at most 3 outs, and {n} or more "
            "rivals are still in."
        ),
        "stayed": N_(
            "Pass if you are one card short of an opening with at most 3 outs, and {n} or more "
            "rivals have already kept their hands."
        ),
    },
    ("pass", "one_short"): {
        "anyone": N_("Pass if you are one card short of an opening."),
        "still_in": N_(
            "Pass if you are one card short of an opening, and {n} or more rivals are still in."
        ),
        "stayed": N_(
            "Pass if you are one card short of an opening, and {n} or more rivals have already "
            "kept their hands."
        ),
    },
    ("drop", "two_short"): {
        "anyone": N_("Drop if you are two or more cards short of an opening."),
        "still_in": N_(
            "Drop if you are two or more cards short of an opening, and {n} or more rivals are "
            "still in."
        ),
    },
    ("drop", "unopened_few_outs"): {
        "anyone": N_("Drop if you have no opening and at most 3 outs."),
        "still_in": N_(
            "Drop if you have no opening and at most 3 outs, and {n} or more rivals are still in."
        ),
    },
    ("drop", "unopened"): {
        "anyone": N_("Drop if you have no opening."),
        "still_in": N_("Drop if you have no opening, and {n} or more rivals are still in."),
    },
}
_EXCEPTIONS = {
    "bonus": N_("But keep with a bonus meld."),
    "joker": N_("But keep with a joker."),
    "joker_or_bonus": N_("But keep with a joker or a bonus meld."),
    "no_gem": N_("But keep if you hold no gem."),
    "more_jokers": N_("But keep with more jokers than gems."),
}


def say_decision(decision: str) -> str:
    return _("Round 1: keep or pass") if decision == "pass" else _("Round 3: keep or drop")


def always_keeps(count: PointCount) -> bool:
    return all(need == ANY_HAND for _most, need in count.needs)


def points_for(count: PointCount, rules: Rules) -> dict[str, int]:
    """For each thing that the card counts."""
    points = {"out": count.out, "half_opening": count.pair, "joker": count.joker, "gem": count.gem}
    melds = ("super_sequence", "super_group", "marriage")
    points |= {meld: count.bonus * getattr(rules.chips, meld) for meld in melds}
    return {} if always_keeps(count) else {name: each for name, each in points.items() if each}


def say_count(count: PointCount, decision: str, rules: Rules) -> list[str]:
    """At most six lines."""
    if always_keeps(count):
        return [_("Always keep.")]
    lines = [
        _("Keep if you hold an opening, or the top of the pile finishes one."),
        _(
            "If not, score {points} for each out: each unseen copy of a card that would finish an "
            "opening.",
            points=count.out,
        ),
    ]
    if additions := " ".join(_additions(points_for(count, rules))):
        lines.append(additions)
    if len(count.needs) == 1:
        lines.append(_("Keep with {points} or more.", points=say_number(count.needs[0][1])))
    else:
        lines.append(
            _(
                "Count your rivals: 1 for each who has already kept their hand, ½ for each whose "
                "turn is still to come, 0 for each who has passed."
            )
            if count.undecided == 1
            else _("Count your rivals: 1 for each other player who has not passed or dropped.")
        )
        lines.append(" ".join(_thresholds(count)))
    return [*lines, _("Otherwise pass.") if decision == "pass" else _("Otherwise drop.")]


def say_glance(glance: Glance, decision: str) -> list[str]:
    return [say_glance_line(line, decision) for line in glance.lines] or [_("Always keep.")]


def say_glance_line(line: GlanceLine, decision: str) -> str:
    said = _(_GLANCES[decision, line.hand][line.crowd], n=line.rivals)
    return f"{said} {_(_EXCEPTIONS[line.unless])}" if line.unless else said


def say_number(number: int) -> str:
    return str(number).replace("-", "−")


def say_halves(halves: int) -> str:
    return f"{halves // 2 or ''}{'½' * (halves % 2)}"


def rival_spans(count: PointCount) -> list[str]:
    """The counts of rivals that each of the card's needs is for."""
    firsts = [most + count.undecided for most, _need in ((0, 0), *count.needs)]
    return [
        say_halves(most) if first == most else f"{say_halves(first)}–{say_halves(most)}"
        for first, (most, _need) in zip(firsts, count.needs, strict=False)
    ]


def _additions(points: dict[str, int]) -> Iterator[str]:
    if "half_opening" in points:
        yield _("Add {points} for each half opening.", points=points["half_opening"])
    if "joker" in points:
        yield _("Add {points} for each joker.", points=points["joker"])
    if points.get("gem", 0) > 0:
        yield _("Add {points} for each gem.", points=points["gem"])
    melds = {meld: points.get(meld, 0) for meld in ("super_sequence", "super_group", "marriage")}
    if any(melds.values()):
        yield _(
            "Add {super_sequence} for each super sequence, {super_group} for each super group and "
            "{marriage} for a marriage.",
            **melds,
        )
    if points.get("gem", 0) < 0:
        yield _("Subtract {points} for each gem.", points=-points["gem"])


def _thresholds(count: PointCount) -> list[str]:
    return [
        _("Against {rivals}, always keep.", rivals=rivals)
        if need == ANY_HAND
        else _(
            "Against {rivals}, keep with {points} or more.", rivals=rivals, points=say_number(need)
        )
        for rivals, (_most, need) in zip(rival_spans(count), count.needs, strict=True)
    ]
