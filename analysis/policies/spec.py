"""A policy as plain data: changing its settings, and its form in files."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

from dragulji.analysis.policies.fold_rules import FoldRule, read_fold_rule, write_fold_rule
from dragulji.analysis.policies.networks import PlayerNetwork, read_network, write_network
from dragulji.analysis.policies.own.fingerprints import Fingerprint
from dragulji.analysis.policies.own.own_function import OwnFunction
from dragulji.analysis.policies.own.parameters import Parameter, as_number
from dragulji.analysis.policies.own.parameters import setting_key as setting_key
from dragulji.sim.base.errors import InputError, unknown_name, whole_number
from dragulji.sim.base.rules import CHIP_KEYS, RULE_KEYS
from dragulji.sim.bots.decisions import PLAY_STYLES
from dragulji.sim.bots.settings import BONUS_SETTINGS, HABITS, SETTINGS
from dragulji.sim.observation.user_view import DECISIONS

FILE_VERSION = 4
HARD_CHASE = 6.0  # times a meld's face value
UNTUNED = {name: float(setting.start) for name, setting in SETTINGS.items()}
STARTING: dict[str, Mapping[str, float]] = {
    "valued": UNTUNED,
    "learnt": dict.fromkeys(BONUS_SETTINGS, 1.0),
    "thumb": {name: each.start for name, each in HABITS.items()},
}
INATTENTIVE = {"feed": 0.0, "count_seen": 0.0}  # what the casual style does not heed
_TAKEN_NAMES = {
    *("name", "pass", "drop", "melds", "compiled", "players"),
    *(*SETTINGS, *DECISIONS, *RULE_KEYS, *CHIP_KEYS),
}


@dataclass(frozen=True, eq=False)
class PolicySpec:
    style: str
    settings: Mapping[str, float] = field(default_factory=dict)
    folding: Mapping[str, FoldRule] = field(
        default_factory=lambda: {"pass": "never", "drop": "never"}
    )
    functions: Mapping[str, OwnFunction] = field(default_factory=dict)
    fingerprint: Fingerprint = field(default_factory=Fingerprint)
    network: PlayerNetwork | None = None  # for the learnt style
    # The learnt and casual styles first rank their discards by these.
    discard_settings: Mapping[str, float] = field(default_factory=dict)
    given: Mapping[str, float] = field(default_factory=dict)  # parameters not at their defaults
    compiled: bool | None = None  # None compiles each function that can be
    code: str = ""  # `/path/file.py:name`, if that is where all its functions are from

    @property
    def declared(self) -> dict[str, Parameter]:
        """The parameters of its functions, by key."""
        return {
            setting_key(name): parameter
            for function in self.functions.values()
            for name, parameter in function.parameters.items()
        }

    @property
    def parameters(self) -> dict[str, float]:
        return {
            key: parameter.read(key, self.given.get(key, parameter.value))
            for key, parameter in self.declared.items()
        }


def changed(spec: PolicySpec, changes: Mapping[str, object]) -> PolicySpec:
    # Functions first, since they declare parameters.
    for typed in sorted(changes, key=lambda typed: setting_key(typed) not in DECISIONS):
        key, value = setting_key(typed), changes[typed]
        if key in spec.folding:
            spec = replace(spec, folding={**spec.folding, key: read_fold_rule(key, value)})
        elif key in DECISIONS:
            spec = _with_function(spec, key, value)
        elif key in spec.declared:
            spec = replace(spec, given={**spec.given, key: spec.declared[key].read(key, value)})
        elif key == "compiled":
            spec = _compiling(spec, value)
        elif spec.style == "thumb":
            spec = _with_habit(spec, typed, value)
        elif key not in (*SETTINGS, "melds"):
            known = (*spec.declared, *spec.folding, *SETTINGS, "melds", *DECISIONS, "compiled")
            raise unknown_name("policy setting", typed, known)
        elif spec.network and key not in (*BONUS_SETTINGS, "melds"):
            takes = ", ".join(f"{each}=" for each in (*spec.folding, *BONUS_SETTINGS, "melds"))
            raise InputError(f"a learnt policy takes only {takes}, not {key}=")
        elif spec.style not in ("valued", "learnt"):
            raise InputError(f"{spec.style} takes only pass= and drop=, not {key}=")
        else:
            values = _chasing(value) if key == "melds" else {key: _number(key, value)}
            spec = replace(spec, settings={**spec.settings, **values})
    return spec


def to_table(spec: PolicySpec) -> dict[str, Any]:
    table: dict[str, Any] = {"version": FILE_VERSION, "style": spec.style}
    table |= {decision: write_fold_rule(rule) for decision, rule in spec.folding.items()}
    if spec.network:
        table["network"] = write_network(spec.network)
    numbers = {"settings": dict(spec.settings), "parameters": spec.parameters}
    numbers["discard_settings"] = dict(spec.discard_settings)
    return table | {key: values for key, values in numbers.items() if values}


def to_table_with_code(spec: PolicySpec, code: str) -> dict[str, Any]:
    """The code brings its own style and network."""
    own = "style", "network", "discard_settings"
    rest = {key: value for key, value in to_table(spec).items() if key not in own}
    mode = {} if spec.compiled is None else {"compiled": spec.compiled}
    return {"version": FILE_VERSION, "code": code} | mode | rest


def from_table(
    table: Mapping[str, Any],
    preset: Callable[[str], PolicySpec],
    run_code: Callable[[str], PolicySpec] | None = None,
) -> PolicySpec:
    """A whole policy names its `style`; another changes a `base` preset, or a user's `code`."""
    rest = dict(table)
    version = whole_number("version", rest.pop("version", FILE_VERSION), 1, 10**6)
    if version > FILE_VERSION:
        raise InputError(
            f"it is version {version}, and this Dragulji reads version {FILE_VERSION}; "
            "upgrade Dragulji"
        )
    if "style" in rest and "base" in rest:
        raise InputError("give base or style, not both")
    if "code" in rest and run_code:
        if "style" in rest or "base" in rest:
            raise InputError("code brings its own base and style; leave those out")
        spec = run_code(str(rest.pop("code")))
    elif "style" in rest:
        if (style := rest.pop("style")) not in PLAY_STYLES:
            raise unknown_name("style", style, PLAY_STYLES)
        network = read_network(rest.pop("network", None)) if style == "learnt" else None
        spec = PolicySpec(style, STARTING.get(style, {}), network=network)
        if style in ("learnt", "casual"):
            stated = rest.pop("discard_settings", {})
            spec = replace(spec, discard_settings=_read_discard_settings(style, stated))
    else:
        spec = preset(str(rest.pop("base", "strong")))
    for key in ("settings", "parameters"):
        if not isinstance(rest.setdefault(key, {}), Mapping):
            raise InputError(f"{key} must be a table: [{key}]")
    settings, parameters = rest.pop("settings"), rest.pop("parameters")
    return changed(changed(changed(spec, rest), settings), parameters)


def shipped_text(name: str) -> str:
    """Return a file of the policies' data."""
    return (files(__package__) / "data" / name).read_text(encoding="utf-8")


def _read_discard_settings(style: str, stated: object) -> dict[str, float]:
    """Return those stated, and for the rest the values that the first formats played by."""
    if not isinstance(stated, Mapping):
        raise InputError("discard_settings must be a table: [discard_settings]")
    for key in stated.keys() - SETTINGS.keys():
        raise unknown_name("policy setting", key, SETTINGS)
    first = tomllib.loads(shipped_text("discard-settings-1.toml"))
    first |= INATTENTIVE if style == "casual" else {}
    return first | {key: _number(key, value) for key, value in stated.items()}


def _number(key: str, value: Any) -> float:
    number = as_number(value)
    if not 0 <= number <= SETTINGS[key].high:
        raise InputError(f"{key} must be a number from 0 to {SETTINGS[key].high}, not {value!r}")
    if key == "count_seen" and number not in (0, 1):
        raise InputError(f"count_seen must be 0 or 1, not {value!r}")
    return number


def _with_habit(spec: PolicySpec, typed: str, value: Any) -> PolicySpec:
    key, number = setting_key(typed), as_number(value)
    if key not in HABITS:
        raise unknown_name("setting of thumb", typed, (*spec.declared, *spec.folding, *HABITS))
    if number not in range(int(HABITS[key].high) + 1):
        raise InputError(
            f"{key} must be a whole number from 0 to {HABITS[key].high}, not {value!r}"
        )
    return replace(spec, settings={**spec.settings, key: int(number)})


def _chasing(value: object) -> dict[str, float]:
    """Chase the named melds hard and ignore the others, though a gem is still worth having."""
    listed = value if isinstance(value, list | tuple) else str(value).split("+")
    names = [re.sub(r"[ -]", "_", str(name).strip().lower()) for name in listed]
    for name in names:
        if name not in (*BONUS_SETTINGS, "all", "none"):
            raise unknown_name("meld", name, (*BONUS_SETTINGS, "all", "none"))
    return {
        meld: HARD_CHASE if meld in names or "all" in names else float(meld == "gems")
        for meld in BONUS_SETTINGS
    }


def _with_function(spec: PolicySpec, decision: str, function: Any) -> PolicySpec:
    own, others = OwnFunction(decision, function, spec.compiled), without_functions(spec, decision)
    known = others.declared
    for name, parameter in own.parameters.items():
        key = setting_key(name)
        if key in _TAKEN_NAMES or not key:
            raise InputError(
                f"{decision}= has a parameter {name}, which is the name of a built-in setting or "
                "rule; give it another"
            )
        if repr(known.setdefault(key, parameter)) != repr(parameter):
            raise InputError(
                f"the parameter {key} has two different defaults; functions that share it "
                "must declare it alike"
            )
    fingerprint = spec.fingerprint.with_function(decision, function)
    functions = {**others.functions, decision: own}
    return replace(others, functions=functions, fingerprint=fingerprint, code="")


def without_functions(spec: PolicySpec, *decisions: str) -> PolicySpec:
    functions = {name: own for name, own in spec.functions.items() if name not in decisions}
    if len(functions) == len(spec.functions):
        return spec
    rest = replace(spec, functions=functions, code="")
    return replace(rest, given={key: spec.given[key] for key in rest.declared if key in spec.given})


def _compiling(spec: PolicySpec, value: object) -> PolicySpec:
    if value is None:
        return spec
    if as_number(value) not in (0, 1):
        raise InputError(f"compiled must be true or false, not {value!r}")
    wanted = bool(as_number(value))
    functions = {name: own.compiling(wanted) for name, own in spec.functions.items()}
    return replace(spec, functions=functions, compiled=wanted)
