"""Studies group hands into classes: named ones, conditions, or the user's own functions."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.hands.features import FactRows, fact_columns, meets
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import pgettext
from dragulji.sim.base.errors import InputError, one_of
from dragulji.sim.observation.conditions import FACT_NAMES, parse_condition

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
        "nothing": pgettext("cost", "nothing"),
        "a pair": pgettext("cost", "a pair"),
        "opening outs": pgettext("cost", "opening outs"),
        "a step": pgettext("cost", "a step"),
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
        "opened": pgettext("class", "Has an opening"),
        "cost": pgettext("class", "Keeping costs"),
        "playing": pgettext("class", "Still playing"),
    }
    return names.get(name, name.replace("_", " ").capitalize() if name.isidentifier() else name)


Classifier = Callable[[pd.DataFrame], Any]
By = str | Classifier | Iterable[str | Classifier]

_NAMED = ("opening", *FACT_NAMES)
_MOST_LEVELS = len(_NAMED) + 10
_COLUMNS = {"deal", "open", "cards", "deals", "void", "void_deals", "thin", "fold"} | {
    name + end for name in ("gain", "keep", "turning_fee") for end in ("", "_low", "_high")
}


def read_classes(by: By, more: Iterable[str] = ()) -> dict[str, Classifier | None]:
    """The levels of the table's index, `players` first, each with its function if it has one.

    `more` are the names that a study takes beside the features.
    """
    levels: dict[str, Classifier | None] = {"players": None}
    given = list(islice(by, _MOST_LEVELS + 1)) if is_several(by) else [by]
    if len(given) > _MOST_LEVELS:
        raise InputError(f"by takes at most {_MOST_LEVELS} names, conditions or functions")
    for each in given:
        if callable(each):
            levels[_free_name(each, [*levels, *more])] = each
        elif not isinstance(each, str):
            raise InputError(f"by takes a name, a condition or a function, not {each!r}")
        elif is_condition(each):
            parse_condition(each)
            levels[each.strip()] = None
        else:
            levels[one_of("class", each.strip(), (*_NAMED, *more))] = None
    return levels


def is_condition(name: str) -> bool:
    return not name.strip().isidentifier()


def built_in_codes(name: str, facts: FactRows) -> NDArray[Any]:
    if is_condition(name):
        return meets(name, facts).astype(np.int32)
    return class_codes(name, fact_columns(facts).__getitem__)


def facts_named(level: str) -> list[str]:
    """Return the features that `opening` or a condition reads."""
    words = (
        ["opening_gap", "opening_outs"] if level == "opening" else re.findall(r"\w+", level.lower())
    )
    return [name for name in FACT_NAMES if name in words]


def class_column(level: str, function: Classifier | None, hands: pd.DataFrame) -> Any:
    """Return each hand's class: by a function, a condition, `opening`, or a column as it is."""
    if function:
        codes, classes = own_classes(level, function, hands)
        return classes.take(codes)
    if level in hands:
        return hands[level]
    facts = hands.reindex(columns=list(FACT_NAMES), fill_value=0).to_numpy(np.int32)
    codes = built_in_codes(level, facts)
    return (
        codes > 0
        if is_condition(level)
        else pd.Categorical.from_codes(codes, pd.Index(OPENINGS), ordered=True)
    )


def own_classes(
    name: str, function: Classifier, hands: pd.DataFrame
) -> tuple[Any, "pd.Index[Any]"]:
    """Each hand's code, and the classes in order. Null is a class too."""
    if hands.empty:
        return np.zeros(0, np.int64), pd.Index([])
    try:
        found = function(hands.copy())
    except Exception as error:
        raise InputError(
            f"the function for {name} failed on the DataFrame of all the hands: {error!r}"
        ) from error
    is_column = is_several(found) and not isinstance(found, Mapping | set)
    if not is_column or getattr(found, "ndim", 1) != 1:
        raise InputError(
            f"the function for {name} must give a Series with a class for each hand, "
            f"not {type(found).__name__}"
        )
    classes = pd.Series(found)
    if len(classes) != len(hands):
        raise InputError(
            f"the function for {name} gave {len(classes):,} classes for {len(hands):,} hands"
        )
    if not hands.index.isin(classes.index).all():
        raise InputError(f"the function for {name} must keep the index of the hands")
    try:
        return pd.factorize(classes.reindex(hands.index), sort=True, use_na_sentinel=False)
    except TypeError as error:
        raise InputError(f"the classes of {name} cannot be put in order: {error}") from None


def _free_name(function: Classifier, levels: Iterable[str]) -> str:
    name = str(getattr(function, "__name__", ""))
    name = name if name.isidentifier() else "class"
    if name in (*_NAMED, *_COLUMNS):
        name += "_class"
    numbered = (f"{name}_{number}" for number in range(2, _MOST_LEVELS + 2))
    return next(each for each in (name, *numbered) if each not in levels)
