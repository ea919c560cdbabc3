"""An answer says what it assumed of the table, and whether the verdict turns on that."""

import numpy as np

from dragulji.analysis.belief.rivals import setting_at
from dragulji.analysis.evaluation.evaluate import Evaluation
from dragulji.analysis.evaluation.network import keep_gain
from dragulji.analysis.model.move import FOLD_BY_ROUND
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import read_setting, rules_note
from dragulji.analysis.rivals.kinds import kind_profiles
from dragulji.analysis.rivals.posterior import RivalBelief
from dragulji.analysis.text.messages import N_, _, ngettext

_CLEAR_GAIN = 0.5  # chips
_LOOSE, _TIGHT = "casual", "expert"
_UNLIKELY = 0.05
_TURNS = {
    ("pass", True): N_("Keep among friends who seldom pass; pass among strong players."),
    ("drop", True): N_("Keep among friends who seldom pass; drop among strong players."),
    ("pass", False): N_("Pass among friends who seldom pass; keep among strong players."),
    ("drop", False): N_("Drop among friends who seldom pass; keep among strong players."),
}


def turns_on_table(evaluation: Evaluation) -> str | None:
    """Say so if a loose table and a tight one would fold differently, and it may be either."""
    position = evaluation.position
    belief = setting_at(position).belief if position.may_leave else None
    if not (belief and len(evaluation.facts) and _UNLIKELY < belief.looseness < 1 - _UNLIKELY):
        return None
    loose, tight = (
        keep_gain(position, evaluation.facts, read_setting(position.players, each, position.rules))
        for each in (_LOOSE, _TIGHT)
    )
    if loose * tight > 0 or min(abs(loose), abs(tight)) < _CLEAR_GAIN:
        return None
    return _(_TURNS[FOLD_BY_ROUND[position.round].action, loose > 0])


def table_notes(position: Position) -> list[str]:
    """Say what is believed of unknown rivals, and name any house rules."""
    belief = setting_at(position).belief
    return [*filter(None, [_say_belief(belief) if belief else "", rules_note(position.rules)])]


def _say_belief(belief: RivalBelief) -> str:
    passes = np.mean(belief.chances @ [each.passes for each in kind_profiles(belief.players)])
    guess = _(
        "The rivals are unknown. They seem to pass {passes:.0%} of hands, and the chance that "
        "they seldom fold is {loose:.0%}.",
        passes=passes,
        loose=belief.looseness,
    )
    source = ngettext(
        "That rests on this deal and {n} before it.",
        "That rests on this deal and {n} before it.",
        belief.deals,
    )
    return f"{guess} {source}" if belief.deals else guess
