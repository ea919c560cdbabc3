"""Classes of hands: few enough to fill with deals, and plain enough to see at the table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.text.messages import pgettext

OPENINGS = ("held", "1 short, 7+ outs", "1 short, 4-6 outs", "1 short, 0-3 outs", "2+ short")
CLASSES = {"opening": OPENINGS, "gems": ("0", "1", "2+"), "wilds": ("0", "1", "2", "3+")}
# The same, with the last two as one: few hands that are 2+ short come to the third turn.
OPENING_REACH = "opening_reach"
CLASSES[OPENING_REACH] = ("held", "7+ outs", "4-6 outs", "0-3 outs")
HAND_CLASS = ("opening", "gems")
_OUTS_STEPS = (4, 7)


def class_codes(name: str, fact: Callable[[str], NDArray[Any]]) -> NDArray[Any]:
    """Each hand's place in `CLASSES[name]`; for any other name, the fact itself."""
    if name == "opening":
        gap = fact("opening_gap")
        one_short = 1 + len(_OUTS_STEPS) - np.digitize(fact("opening_outs"), _OUTS_STEPS)
        return np.select([gap == 0, gap == 1], [0, one_short], len(OPENINGS) - 1)
    return np.minimum(fact(name), len(CLASSES[name]) - 1) if name in CLASSES else fact(name)


def class_label(name: str, code: int) -> str | int:
    return CLASSES[name][code] if name in CLASSES else code


def shown_label(label: object) -> str:
    """A label of a table's index, in the reader's language."""
    openings = {
        "held": pgettext("opening", "held"),
        "1 short": pgettext("opening", "1 short"),
        "1 short, 7+ outs": pgettext("opening", "1 short, 7+ outs"),
        "1 short, 4-6 outs": pgettext("opening", "1 short, 4-6 outs"),
        "1 short, 0-3 outs": pgettext("opening", "1 short, 0-3 outs"),
        "2+ short": pgettext("opening", "2+ short"),
        "7+ outs": pgettext("opening", "7+ outs"),
        "4-6 outs": pgettext("opening", "4-6 outs"),
        "0-3 outs": pgettext("opening", "0-3 outs"),
    }
    if isinstance(label, bool | np.bool):
        return pgettext("class", "yes") if label else pgettext("class", "no")
    return openings.get(str(label), cell_text(str(label)))


def shown_name(name: str) -> str:
    """What a level of a table's index is called. Rarer facts and conditions go as typed."""
    names = {
        "players": pgettext("class", "Players"),
        "opening": pgettext("class", "Opening"),
        OPENING_REACH: pgettext("class", "Opening"),
        "gems": pgettext("class", "Gems"),
        "wilds": pgettext("class", "Wilds"),
        "seat": pgettext("class", "Seat"),
        "playing": pgettext("class", "Still playing"),
    }
    return names.get(name, name.replace("_", " ").capitalize() if name.isidentifier() else name)
