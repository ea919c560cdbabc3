"""Every public function, and every method of its result, refuses an argument of the wrong type."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from places import ROOT
from test_reference import REFERENCE

import dragulji as dg

HAND = "3H 4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S AC 7S JK"
EXAMPLES = ROOT / "docs" / "examples"
SMALL = {"players": 2, "deals": 60}
# Calls that work.
CALLS = {
    "Hand": {"cards": HAND, "open": "7D"},
    "Policy": {},
    "Rules": {},
    "Table": {},
    "advise": {"cards": HAND, "open": "7D", "rollouts": 100},
    "card": SMALL,
    "chase_prices": SMALL,
    "club": {"sources": EXAMPLES / "evening.csv"},
    "evenings": {"players": 2, "length": 2, "deals": 40},
    "turns": {"source": EXAMPLES / "evening.txt"},
    "compare": {"a": "greedy", "b": "racer", **SMALL},
    "fold_rates": SMALL,
    "gem_worth": SMALL,
    "hand_values": {"hands": pd.DataFrame({"open": ["7D"], "cards": [HAND]}), "rollouts": 2},
    "keep_values": SMALL,
    "load_rules": {"path": EXAMPLES / "house.toml"},
    "move_values": {"record": {"open": "7D", "dealt": [HAND.split(), None], "moves": []}},
    "odds": {"policy": "greedy", **SMALL},
    "read_records": {"source": EXAMPLES / "evening.txt"},
    "review": {"record": EXAMPLES / "evening.txt", "quick": True},
    "settle": {"sheet": EXAMPLES / "evening.csv"},
    "simulate": SMALL,
    "sweep": {"name": "speed", "values": [1, 2], **SMALL},
    "tournament": {"policies": ["greedy", "racer"], **SMALL},
    "tune": {"policy": "opener", "generations": 1, **SMALL},
}
# These are slow, or need more than arguments, so their results are not made.
ONLY_REFUSED = ("explorer", "house_rule_effects", "load_run", "report", "solve", "train")
# Anything is true or false, and anything can be made a label.
TAKE_ANYTHING = {"batches", "exact", "markdown", "quick", "resume", "rows", "Policy.name"}
ARRAYS = (np.array(1j), np.array([1j, 2j]), np.array([[1j, 2j], [3j, 4j]]))
WRONG = (object(), [object()], {"a": object()}, 1j)


def not_refused(function, sound):
    parameters = inspect.signature(function).parameters.values()
    sound = {
        p.name: 0 for p in parameters if p.default is p.empty and p.kind < p.VAR_KEYWORD
    } | sound
    for parameter in parameters:
        if TAKE_ANYTHING & {parameter.name, f"{function.__name__}.{parameter.name}"}:
            continue
        for wrong in WRONG + ARRAYS:
            try:
                if parameter.kind == parameter.POSITIONAL_ONLY:
                    function(wrong)
                else:
                    function(**sound | {parameter.name: wrong})
                outcome = "accepted"
            except dg.InputError:
                continue
            except Exception as error:
                outcome = repr(error)
            yield f"{function.__qualname__}({parameter.name}={wrong!r}): {outcome}"


def documented(result):
    """The row of the API reference that lists the result's members."""
    return "".join(re.findall(rf"(?m)^\| `{type(result).__name__}` .*", REFERENCE))


@pytest.mark.parametrize("name", sorted(set(dg.__all__) - {"InputError", "Run"}))
def test_wrong_types_raise_input_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = getattr(dg, name)
    sound = {} if name in ONLY_REFUSED else CALLS[name]
    found = list(not_refused(function, sound))
    if name not in ONLY_REFUSED:
        result = function(**sound)
        for member, _ in inspect.getmembers(type(result), inspect.isfunction):
            if f"`{member}(" in documented(result):
                found += not_refused(getattr(result, member), {})
    pyplot.close("all")
    assert found == []
    assert list(tmp_path.iterdir()) == []
