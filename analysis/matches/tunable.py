"""Which of a policy's numbers are tuned, and how a step of the search moves each."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from dragulji.analysis.policies.own.parameters import Parameter
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.policies.spec import setting_key
from dragulji.analysis.text.counts import is_several
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.bots.settings import FIXED_SETTINGS, SETTINGS

TUNED = tuple(name for name in SETTINGS if name not in FIXED_SETTINGS)


def names_to_tune(policy: Policy, asked: str | Iterable[str] | None) -> tuple[str, ...]:
    """By default its own parameters, or if it has none the built-in settings."""
    own, built_in = tuple(policy.spec.declared), _built_in(policy)
    if not (own or built_in):
        remedy = "give one of its functions a parameter, such as caution=1.0, or "
        raise InputError(
            f"{policy.name} has no settings to tune; {remedy * bool(policy.spec.functions)}"
            "start from strong or opener"
        )
    if asked is None:
        return own or built_in
    listed = list(asked) if is_several(asked) else [asked]
    if not listed or not all(isinstance(each, str) for each in listed):
        raise InputError(f'settings must be the names to tune, or "all", not {asked!r}')
    keys = {setting_key(name) for each in listed for name in str(each).split(",")}
    for key in sorted(keys - {"all", *own, *built_in}):
        if key in policy.settings:
            raise InputError(f"{key} cannot be tuned; try its values with sweep")
        raise unknown_name("setting to tune", key, (*own, *built_in, "all"))
    return tuple(name for name in (*own, *built_in) if keys & {name, "all"})


def what_is_tuned(policy: Policy, names: Sequence[str]) -> str:
    """A sentence, or nothing where it is every built-in setting of a policy with no code."""
    own, built_in = policy.spec.declared, _built_in(policy)
    if not policy.spec.functions and len(names) == len(built_in):
        return ""
    said = f"Tuned: {_listed(names, own)}."
    if rest := [name for name in (*own, *built_in) if name not in names]:
        said += f" Left alone: {_listed(rest, own)}."
    if policy.spec.functions and not own:
        said += " Your functions declare no parameters, so nothing in them is tuned."
    return said


def moved(original: Policy, names: Sequence[str], steps: Iterable[float]) -> Policy:
    declared, values = original.spec.declared, original.settings
    changes: dict[str, Any] = {
        name: _shifted(declared[name], float(values[name]), step)
        if name in declared
        else _scaled(name, float(values[name]), step)
        for name, step in zip(names, steps, strict=False)
    }
    return Policy(original, name=original.name, **changes)


def _scaled(name: str, value: float, step: float) -> float:
    """A setting that is 0 starts from its untuned value."""
    start = value or SETTINGS[name].start
    return min(SETTINGS[name].high, float(f"{start * math.exp(step):.3g}"))


def _shifted(parameter: Parameter, value: float, step: float) -> float:
    """A step of 1 is half of its range, or with no range its own size. It may change sign."""
    low, high = parameter.limits()
    unit = (high - low) / 2 if math.isfinite(high - low) else abs(value or parameter.value) or 1
    if parameter.is_whole():
        found: float = round(value + step * max(unit, 2))
    else:
        found = round(value + step * unit, 2 - math.floor(math.log10(unit)))
    return max(low, min(high, found))


def _built_in(policy: Policy) -> tuple[str, ...]:
    return TUNED if policy.spec.style == "valued" else ()


def _listed(names: Sequence[str], own: Iterable[str]) -> str:
    built_in = [name for name in names if name not in own]
    if len(built_in) > 5:
        built_in = [f"{len(built_in)} built-in settings"]
    return ", ".join([*(name for name in names if name in own), *built_in])
