"""What a table of keep-minus-fold tells a player to do, in one sentence."""

from typing import Any

from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.text.messages import N_, _

_LEVEL = {
    "pass": N_("At {players} players, there is no clear difference between keeping and passing."),
    "drop": N_("At {players} players, there is no clear difference between keeping and dropping."),
}
_NO_FOLD = {
    "pass": N_("At {players} players, keep: no hand here clearly gains by passing."),
    "drop": N_("At {players} players, keep: no hand here clearly gains by dropping."),
}
# By the best class of opening that has a clear fold, from the second on.
_WEAK_HANDS = {
    "pass": (
        N_("At {players} players, think of passing only if you have no opening."),
        N_("At {players} players, think of passing only with 6 outs or fewer."),
        N_("At {players} players, think of passing only with 3 outs or fewer."),
        N_("At {players} players, think of passing only when two cards short of an opening."),
    ),
    "drop": (
        N_("At {players} players, think of dropping only if you have no opening."),
        N_("At {players} players, think of dropping only with 6 outs or fewer."),
        N_("At {players} players, think of dropping only with 3 outs or fewer."),
        N_("At {players} players, think of dropping only when two cards short of an opening."),
    ),
}
_SOME = {
    "pass": N_("At {players} players, pass where keeping shows a clear loss."),
    "drop": N_("At {players} players, drop where keeping shows a clear loss."),
}
_ONE = {
    "pass": N_("At {players} players, pass in this case: “{case}”."),
    "drop": N_("At {players} players, drop in this case: “{case}”."),
}
_FEES = {
    "pass": N_("Pass if your table's fee is below the figure, and keep if it is above."),
    "drop": N_("Drop if your table's fee is below the figure, and keep if it is above."),
}


def keeping_title(decision: str, gains: Claims[Any], players: str) -> str:
    """Where no class clearly gains by folding."""
    if gains.every(1):
        return _("At {players} players, keep with every hand here.", players=players)
    return _((_NO_FOLD if gains.clear(1) else _LEVEL)[decision], players=players)


def weak_hands_title(decision: str, best_class: int, players: str) -> str:
    return _(_WEAK_HANDS[decision][best_class - 1], players=players)


def folding_title(decision: str, case: str | None, players: str) -> str:
    """`case` is named only if it stands out from the rest."""
    return _((_ONE if case else _SOME)[decision], players=players, case=case)


def fee_title(decision: str) -> str:
    return _(_FEES[decision])
