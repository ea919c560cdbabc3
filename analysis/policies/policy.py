"""`dragulji.Policy`, and the ways to name one."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import tomli_w

from dragulji.analysis.files.safe_files import check_new, write_new
from dragulji.analysis.files.text_files import FilePath, read_text, read_toml
from dragulji.analysis.policies import spec as policy_spec
from dragulji.analysis.policies.fold_rules import SHIPPED, KeepModel, show_fold_rule
from dragulji.analysis.policies.policy_files import run_policy_file
from dragulji.analysis.policies.presets import kernel_settings, preset, shipped_rule
from dragulji.analysis.policies.spec import PolicySpec
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.progress import notice_once
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.seated_policy import FoldChoice, SeatedPolicy
from dragulji.sim.seen.user_view import DECISIONS

DEFAULT_POLICY = "strong"  # where released checksums or settings hang on it
BEST_POLICY = "expert"  # behind advice, the card, the studies and the report
_SOURCE = re.compile(r"(?i)(.*?\.toml|.*?\.py(?::\s*\w+)?|[^:]*)\s*(?::(.*))?", re.DOTALL)


class Policy:
    """A way to play: `Policy("strong", pass_="distance>=5", marriage=2, discard=my_function)`.

    `base` is a preset's name, with or without `:setting=value,...`, a policy file, `file.py:name`
    or another Policy. Keywords change its settings, or replace a decision with a function.
    """

    def __init__(
        self, base: "PolicyLike" = DEFAULT_POLICY, /, *, name: str | None = None, **changes: Any
    ) -> None:
        if isinstance(base, Policy):
            label, spec = base.name, base._spec
        elif isinstance(base, str | PathLike):
            label, spec = fspath(base).strip(), _parse(fspath(base).strip())
        else:
            raise InputError(f"a policy is a name, a file or a Policy, not {base!r}")
        self._spec: PolicySpec = policy_spec.changed(spec, changes)
        for key, value in changes.items():
            shown = (
                value if isinstance(value, str | int | float) else getattr(value, "__name__", "…")
            )
            label += f"{',' if '=' in label else ':'}{key.rstrip('_')}={shown}"
        self._name: str = label if name is None else str(name)

    @property
    def name(self) -> str:
        return self._name

    @property
    def settings(self) -> dict[str, float | str]:
        """Every setting in force, `pass` and `drop` included."""
        folding = {key: show_fold_rule(rule) for key, rule in self._spec.folding.items()}
        return {**folding, **self._spec.settings, **self._spec.parameters}

    def save(self, path: FilePath) -> None:
        """Write a new policy file."""
        check_policy_path(path)
        write_new(path, self._text().encode())

    def __repr__(self) -> str:
        return f"Policy({self.name!r})"

    def _text(self) -> str:
        if self._spec.functions:
            raise InputError(
                f"{self.name} has your own code in it, which a policy file cannot hold"
            )
        return tomli_w.dumps(policy_spec.to_table(self._spec))

    def _seated(self, players: int, rules: Rules) -> SeatedPolicy:
        """The policy as it plays at this table."""
        choices: list[FoldChoice] = []
        for decision, typed in self._spec.folding.items():
            rule = self._fold_rule(decision, players)
            shipped = isinstance(typed, str) and typed in SHIPPED
            fitted_under = (
                rule.rules if isinstance(rule, KeepModel) else Rules() if shipped else rules
            )
            if fitted_under != rules:
                whose = " --policy expert" if self._spec.network else ""
                notice_once(
                    f"Note: {self.name} passes and drops as solved for "
                    f"{'the default' if fitted_under == Rules() else 'other'} rules. To solve for "
                    f"yours: dragulji solve --players {players}{whose} "
                    "--rules FILE --out POLICY.toml"
                )
            choices.append(rule.weights if isinstance(rule, KeepModel) else rule)
        spec = self._spec
        return SeatedPolicy(
            self.name,
            spec.style,
            kernel_settings(spec),
            choices[0],
            choices[1],
            spec.functions,
            spec.network.layers if spec.network else None,
            spec.parameters,
        )

    def _fold_rule(self, decision: str, players: int) -> str | KeepModel:
        rules = self._spec.folding[decision]
        if not isinstance(rules, str) and players not in rules:
            raise InputError(
                f"{decision}= of {self.name} is {show_fold_rule(rules)}, not for {players}"
            )
        rule = rules if isinstance(rules, str) else rules[players]
        if isinstance(rule, str) and rule in SHIPPED:
            return shipped_rule(self._spec, rule, decision, players)
        return rule

    def _resolved(self, players: int) -> dict[str, Any]:
        """JSON that fixes how it plays at this table, whatever the presets later become."""
        folding = {key: {players: self._fold_rule(key, players)} for key in self._spec.folding}
        table = {"name": self.name, **policy_spec.to_table(replace(self._spec, folding=folding))}
        if self._spec.functions:
            decisions = sorted(self._spec.functions)
            table["code"] = {"decisions": decisions, **self._spec.fingerprint.to_table()}
        return table


PolicyLike = Policy | str | PathLike[str]


def check_policy_path(path: FilePath) -> None:
    """Refuse, before a long job, a file that could not be written or named as a policy later."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"the policy file must be given as a path, not {path!r}")
    if not fspath(path).lower().endswith(".toml"):
        raise InputError(f"the policy file {path} must end in .toml")
    check_new(path)


def policy_from_resolved(table: Mapping[str, Any]) -> Policy:
    """Undo `Policy._resolved`. Code is never stored, so never run from a stored file."""
    if "code" in table:
        raise InputError(
            f"the policy {table['name']} has its user's own code; give it with --policy"
        )
    rest = {key: value for key, value in table.items() if key != "name"}
    return policy_from_spec(policy_spec.from_table(rest, preset), table["name"])


def policy_from_spec(spec: PolicySpec, name: str) -> Policy:
    policy = Policy("greedy", name=name)
    policy._spec = spec
    return policy


def without_folding(policy: Policy) -> Policy:
    """The same card play, staying in every deal."""
    spec = policy_spec.changed(policy._spec, {"pass": "never", "drop": "never"})
    functions = {name: code for name, code in spec.functions.items() if "should" not in name}
    return policy_from_spec(replace(spec, functions=functions), f"{policy.name}, never folding")


def _parse(text: str) -> PolicySpec:
    match = _SOURCE.fullmatch(text)
    assert match is not None  # its last choice takes anything
    source, settings = match[1].strip(), match[2] or ""
    if source.lower().endswith(".toml"):
        spec = _read_policy_file(source)
    elif re.search(r"(?i)\.py(:|$)", source):
        spec = _read_python_file(source)
    else:
        spec = preset(source)
    changes: dict[str, str] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"in the policy {text!r}, write {setting.strip()!r} as setting=value")
        if policy_spec.setting_key(key) in map(policy_spec.setting_key, changes):
            raise InputError(f"the policy {text!r} gives {key.strip()} twice")
        changes[key.strip()] = value
    return policy_spec.changed(spec, changes)


def _read_policy_file(path: str) -> PolicySpec:
    table = read_toml(path, "policy file")
    try:
        return policy_spec.from_table(table, preset)
    except InputError as error:
        raise InputError(f"the policy file {path}: {error}") from None


def _read_python_file(source: str) -> PolicySpec:
    if source.lower().endswith(".py"):
        raise InputError(f"name the policy inside the file too, as {source}:name")
    path, _, name = (part.strip() for part in source.rpartition(":"))
    text = read_text(path, "policy file")
    names = run_policy_file(path, text)
    policies = [
        key for key, value in names.items() if isinstance(value, Policy) or key in DECISIONS
    ]
    if not policies:
        raise InputError(f"{path} makes no policy; add {name} = dragulji.Policy(...) to it")
    if name not in policies:
        raise unknown_name(f"policy in {path}", name, policies)
    found = names[name] if isinstance(names[name], Policy) else Policy(**{name: names[name]})
    spec: PolicySpec = found._spec
    return replace(spec, fingerprint=spec.fingerprint.with_text(text)) if spec.functions else spec
