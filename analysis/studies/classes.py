"""Classes of hands: few enough to fill with deals, and plain enough to see at the table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

OPENINGS = ("held", "1 short, 7+ outs", "1 short, 4-6 outs", "1 short, 0-3 outs", "2+ short")
CLASSES = {"opening": OPENINGS, "gems": ("0", "1", "2+"), "wilds": ("0", "1", "2", "3+")}
HAND_CLASS = ("opening", "gems")
_OUTS_STEPS = (4, 7)
_PHRASES = {"opening": "the opening {}", "players": "{} players", "playing": "{} still in"}


def facts_behind(name: str) -> tuple[str, ...]:
    return ("opening_gap", "opening_outs") if name == "opening" else (name,)


def class_codes(name: str, fact: Callable[[str], NDArray[Any]]) -> NDArray[Any]:
    """Each hand's place in `CLASSES[name]`; for any other name, the fact itself."""
    if name == "opening":
        gap = fact("opening_gap")
        one_short = 1 + len(_OUTS_STEPS) - np.digitize(fact("opening_outs"), _OUTS_STEPS)
        return np.select([gap == 0, gap == 1], [0, one_short], len(OPENINGS) - 1)
    return np.minimum(fact(name), len(CLASSES[name]) - 1) if name in CLASSES else fact(name)


def class_label(name: str, code: int) -> str | int:
    return CLASSES[name][code] if name in CLASSES else code


def class_phrase(name: str, code: int) -> str:
    """The class as it reads after "with", such as "2+ gems" or "the opening held"."""
    label = class_label(name, code)
    if name in ("gems", "wilds"):
        return f"{label} {name.removesuffix('s') if code == 1 else name}"
    return _PHRASES.get(name, name.replace("_", " ") + " {}").format(label)
