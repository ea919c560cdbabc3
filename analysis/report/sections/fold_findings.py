"""The report's findings on when to pass, and when to drop."""

from typing import NamedTuple

from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.report.content import (
    Finding,
)
from dragulji.analysis.stats.figures import estimate_in, negated, sign_of
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.studies.classes import OPENINGS
from dragulji.analysis.studies.keep_values import KeepValues
from dragulji.analysis.text.messages import N_, _, ngettext


class _FoldWording(NamedTuple):
    turn: str
    level: str
    saves: str
    keeping_gains: str
    exception: str
    never: str
    not_lightly: str
    weak_hands: str
    rarely: str


# A hand's name stands after a colon, where no language has to inflect it.
_WORDING = {
    "pass": _FoldWording(
        N_("The first turn."),
        N_("At {players} players there is no clear difference between keeping and passing."),
        N_(
            "On the first turn at {players} players, passing saves {chips} chips with this hand: "
            "{hand}."
        ),
        N_(
            "On the first turn at {players} players, keeping gains {chips} chips on average even "
            "with this hand: {hand}."
        ),
        N_("But passing saves {chips} with this one: {hand}; {detail}."),
        N_("No class clearly gains by passing."),
        N_("Do not pass lightly."),
        N_("Pass the weak hands."),
        N_("Pass rarely."),
    ),
    "drop": _FoldWording(
        N_("The third turn."),
        N_("At {players} players there is no clear difference between keeping and dropping."),
        N_(
            "On the third turn at {players} players, dropping saves {chips} chips with this hand: "
            "{hand}."
        ),
        N_(
            "On the third turn at {players} players, keeping gains {chips} chips on average even "
            "with this hand: {hand}."
        ),
        N_("But dropping saves {chips} with this one: {hand}; {detail}."),
        N_("No class clearly gains by dropping."),
        N_("Do not drop lightly."),
        N_("Drop the weak hands."),
        N_("Drop rarely."),
    ),
}
_HANDS = dict(
    zip(
        OPENINGS,
        (
            N_("a whole opening"),
            N_("one card short of an opening, with 7 or more outs"),
            N_("one card short of an opening, with 4 to 6 outs"),
            N_("one card short of an opening, with at most 3 outs"),
            N_("two or more cards short of an opening"),
        ),
        strict=True,
    )
)
_GEMS = {"0": N_("no gem"), "1": N_("one gem"), "2+": N_("two gems or more")}


def fold_finding(values: KeepValues, decision: str, size: int) -> Finding:
    """Names the nearest calls on each side, since the rest follows from them."""
    by_opening, wording = values._regrouped("opening"), _WORDING[decision]
    keeps, folds = _clear_gains(by_opening, 1), _clear_gains(by_opening, -1)
    said = []
    for (opening,), gain in [*folds.items()][:1]:
        said.append(_(wording.saves, players=size, chips=_amount(gain), hand=_(_HANDS[opening])))
    for (opening,), gain in [*keeps.items()][-1:]:
        fields = {"players": size, "chips": _amount(gain), "hand": _(_HANDS[opening])}
        said.append(
            _("Keeping gains {chips} chips with this one: {hand}.", **fields)
            if folds
            else _(wording.keeping_gains, **fields)
        )
    if not said:
        return Finding(_(wording.turn), _(wording.level, players=size))
    exceptions = sorted(
        (gain.high, detail, label, opening, _amount(gain))
        for detail in {"gems", "playing"} & set(values._by)
        for (opening, label), gain in _clear_gains(values._regrouped("opening", detail), -1).items()
        if (opening,) not in folds
    )
    for _high, detail, label, opening, amount in exceptions[:1]:
        hand = _(_HANDS[opening])
        said.append(_(wording.exception, chips=amount, hand=hand, detail=_detail(detail, label)))
    if not folds and not exceptions:
        return Finding(_(wording.not_lightly), " ".join([*said, _(wording.never)]))
    return Finding(_(wording.weak_hands if folds else wording.rarely), " ".join(said))


def _amount(gain: Estimate) -> str:
    return show_chips(gain if gain.value > 0 else negated(gain), signed=False)


def _detail(name: str, label: str) -> str:
    if name == "gems":
        return _(_GEMS[label])
    return ngettext("{n} still playing", "{n} still playing", int(label))


def _clear_gains(values: KeepValues, sign: int) -> dict[tuple[str, ...], Estimate]:
    """The classes whose gain from keeping clearly has that sign, by their labels."""
    table = values.table.droplevel("players")
    gains = {
        tuple(map(str, key if isinstance(key, tuple) else [key])): estimate_in(row, "gain")
        for key, row in table.iterrows()
        if not row["thin"]
    }
    return {key: gain for key, gain in gains.items() if sign_of(gain) == sign}
