"""A policy as plain data: changing its settings, and its form in files."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dragulji.analysis.policies.fingerprints import Fingerprint
from dragulji.analysis.policies.fold_rules import FoldRule, read_fold_rule, write_fold_rule
from dragulji.analysis.policies.networks import PlayerNetwork, read_network, write_network
from dragulji.analysis.policies.own_function import OwnFunction
from dragulji.analysis.policies.parameters import Parameter, as_number
from dragulji.analysis.policies.parameters import setting_key as setting_key
from dragulji.sim.base.errors import InputError, unknown_name, whole_number
from dragulji.sim.bots.decisions import PLAY_STYLES
from dragulji.sim.bots.settings import BONUS_SETTINGS, SETTINGS
from dragulji.sim.seen.user_view import DECISIONS

# Version 2 added the learnt style. Other policies are still written as version 1.
FILE_VERSION = 2
HARD_CHASE = 6.0  # times a meld's face value
UNTUNED = {name: float(setting.start) for name, setting in SETTINGS.items()}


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
    given: Mapping[str, float] = field(default_factory=dict)  # parameters not at their defaults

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
            key: parameter._read(key, self.given.get(key, parameter.value))
            for key, parameter in self.declared.items()
        }


def changed(spec: PolicySpec, changes: Mapping[str, object]) -> PolicySpec:
    for typed, value in changes.items():
        key = setting_key(typed)
        if key in spec.folding:
            spec = replace(spec, folding={**spec.folding, key: read_fold_rule(key, value)})
        elif key in DECISIONS:
            spec = _with_function(spec, key, value)
        elif key not in (*SETTINGS, "melds"):
            raise unknown_name(
                "policy setting", typed, (*spec.folding, *SETTINGS, "melds", *DECISIONS)
            )
        elif spec.style != "valued":
            what = "a learnt policy" if spec.network else spec.style
            raise InputError(f"{what} takes only pass= and drop=, not {key}=")
        else:
            values = _chasing(value) if key == "melds" else {key: _number(key, value)}
            spec = replace(spec, settings={**spec.settings, **values})
    return spec


def to_table(spec: PolicySpec) -> dict[str, Any]:
    table: dict[str, Any] = {"version": FILE_VERSION if spec.network else 1, "style": spec.style}
    table |= {decision: write_fold_rule(rule) for decision, rule in spec.folding.items()}
    if spec.network:
        table["network"] = write_network(spec.network)
    return table | ({"settings": dict(spec.settings)} if spec.settings else {})


def from_table(table: Mapping[str, Any], preset: Callable[[str], PolicySpec]) -> PolicySpec:
    """A whole policy names its `style`; one written by hand can change a `base` preset instead."""
    rest = dict(table)
    version = whole_number("version", rest.pop("version", FILE_VERSION), 1, 10**6)
    if version > FILE_VERSION:
        raise InputError(
            f"it is version {version}, and this Dragulji reads version {FILE_VERSION}; "
            "upgrade Dragulji"
        )
    if "style" in rest and "base" in rest:
        raise InputError("give base or style, not both")
    if "style" in rest:
        if (style := rest.pop("style")) not in PLAY_STYLES:
            raise unknown_name("style", style, PLAY_STYLES)
        network = read_network(rest.pop("network", None)) if style == "learnt" else None
        spec = PolicySpec(style, UNTUNED if style == "valued" else {}, network=network)
    else:
        spec = preset(str(rest.pop("base", "strong")))
    settings = rest.pop("settings", {})
    if not isinstance(settings, Mapping):
        raise InputError("settings must be a table: [settings]")
    return changed(changed(spec, rest), settings)


def _number(key: str, value: Any) -> float:
    number = as_number(value)
    if not 0 <= number <= SETTINGS[key].high:
        raise InputError(f"{key} must be a number from 0 to {SETTINGS[key].high}, not {value!r}")
    if key == "count_seen" and number not in (0, 1):
        raise InputError(f"count_seen must be 0 or 1, not {value!r}")
    return number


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
    functions = {**spec.functions, decision: OwnFunction(decision, function)}
    fingerprint = spec.fingerprint.with_function(decision, function)
    return replace(spec, functions=functions, fingerprint=fingerprint)
