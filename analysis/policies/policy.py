"""`dragulji.Policy`, and the ways to name one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from os import PathLike, fspath
from os.path import relpath
from pathlib import Path
from typing import Any

import tomli_w

from dragulji.analysis.files.safe_files import check_new, write_new
from dragulji.analysis.files.text_files import FilePath, read_text, read_toml
from dragulji.analysis.policies import spec as policy_spec
from dragulji.analysis.policies.club_file import is_club, read_club
from dragulji.analysis.policies.fold_rules import (
    FOLDS,
    SHIPPED,
    KeepModel,
    read_fold_rule,
    share_in,
    show_fold_rule,
)
from dragulji.analysis.policies.own.python_files import run_policy_file
from dragulji.analysis.policies.presets import ABOUT, preset, shipped_rule, worst_hands
from dragulji.analysis.policies.spec import PolicySpec
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.progress import notice_once
from dragulji.sim.base.rules import Rules, differ_in_play
from dragulji.sim.observation.user_view import DECISIONS
from dragulji.sim.play.seated_policy import FoldChoice, SeatedPolicy

DEFAULT_POLICY = "strong"  # the best of those with settings to change
BEST_POLICY = "expert"  # behind runs, advice, the card, the studies and the report
EQUILIBRIUM = "expert:pass=solved,drop=solved"
UNKNOWN_RIVALS = "unknown"
_NOT_OF_THE_SPEC = ("name", "recipe", "code", "parameters")
_SOURCE = re.compile(r"(?i)(.*?\.toml|.*?\.py(?::\s*\w+)?|[^:]*)\s*(?::(.*))?", re.DOTALL)


class Policy:
    """A way to play: `Policy("strong", pass_="distance>=5", marriage=2, discard=my_function)`.

    `base` is a preset's name, with or without `:setting=value,...`, a policy file, `file.py:name`
    or another Policy. Keywords change its settings, replace a decision with a function, or set a
    parameter that such a function declares. A policy file's code runs only with `code="run"`.
    """

    def __init__(
        self, base: "PolicyLike" = DEFAULT_POLICY, /, *, name: str | None = None, **changes: Any
    ) -> None:
        if isinstance(base, Policy):
            label, spec, recipe = base.name, base.spec, base.recipe
        elif isinstance(base, str | PathLike):
            label = fspath(base).strip()
            spec = _parse(label, changes.pop("code", None))
            source = _split(label)[0].lower()
            recipe = (
                label if source in ABOUT or (spec.code and not source.endswith(".toml")) else None
            )
        else:
            raise InputError(f"a policy is a name, a file or a Policy, not {base!r}")
        self.spec: PolicySpec = policy_spec.changed(spec, changes)
        for key, value in changes.items():
            shown = (
                value if isinstance(value, str | int | float) else getattr(value, "__name__", "…")
            )
            label = _with_change(label, key, shown)
            recipe = _with_change(recipe, key, shown) if recipe and shown != "…" else None
        # How it was made from a preset, if that tells it all. A stored run knows it by this.
        self.recipe: str | None = recipe
        self._name: str = label if name is None else str(name)

    @property
    def name(self) -> str:
        return self._name

    @property
    def settings(self) -> dict[str, float | str]:
        """Every setting in force, `pass` and `drop` included."""
        folding = {key: show_fold_rule(rule) for key, rule in self.spec.folding.items()}
        return {**folding, **self.spec.settings, **self.spec.parameters}

    def save(self, path: FilePath) -> None:
        """Write a new policy file. It holds no code, but can name the Python file that does."""
        write_new(path, self.file_text(path).encode())

    def __repr__(self) -> str:
        return f"Policy({self.name!r})"

    def file_text(self, path: FilePath) -> str:
        """The text of its file. Call it before a long job, to refuse what could not be saved."""
        check_policy_path(path)
        if not self.spec.code:
            return self.to_toml()
        code = self.spec.code
        with suppress(ValueError):  # on another drive
            code = relpath(code, Path(path).expanduser().resolve().parent)
        return tomli_w.dumps(policy_spec.to_table_with_code(self.spec, Path(code).as_posix()))

    def to_toml(self) -> str:
        if self.spec.functions:
            raise InputError(
                f"{self.name} has your own code in it, which a policy file cannot hold"
                + "; put it in a Python file, and name it as file.py:name" * (not self.spec.code)
            )
        return tomli_w.dumps(policy_spec.to_table(self.spec))

    def seated(self, players: int, rules: Rules) -> SeatedPolicy:
        """Return the policy as kernels play it. `seat_table` first fits it to its rivals."""
        choices: list[FoldChoice] = []
        for decision, typed in self.spec.folding.items():
            rule = self.fold_rule(decision, players)
            shipped = isinstance(typed, str) and typed in SHIPPED
            fitted_under = (
                rule.rules if isinstance(rule, KeepModel) else Rules() if shipped else rules
            )
            if share_in(typed) is None and differ_in_play(fitted_under, rules):
                notice_once(
                    f"Note: {self.name} passes and drops as solved for "
                    f"{'the default' if fitted_under == Rules() else 'other'} rules. With "
                    "pass=adaptive,drop=adaptive it would heed yours."
                )
            choices.append(rule.weights if isinstance(rule, KeepModel) else rule)
        spec = self.spec
        return SeatedPolicy(
            self.name,
            spec.style,
            spec.discard_settings or spec.settings,
            choices[0],
            choices[1],
            spec.functions,
            spec.network.layers if spec.network else None,
            spec.parameters,
            spec.settings if spec.network else {},
        )

    def fold_rule(self, decision: str, players: int) -> str | KeepModel:
        rules = self.spec.folding[decision]
        if not isinstance(rules, str) and players not in rules:
            raise InputError(
                f"{decision}= of {self.name} is {show_fold_rule(rules)}, not for {players}"
            )
        rule = rules if isinstance(rules, str) else rules[players]
        if isinstance(rule, str) and rule in SHIPPED:
            return shipped_rule(self.spec, rule, decision, players)
        if (share := share_in(rule if isinstance(rule, str) else "")) is not None:
            return worst_hands(decision, share, share_in(self.spec.folding["pass"]) or 0.0)
        return rule

    def resolved(self, players: int) -> dict[str, Any]:
        """JSON that fixes how it plays at this table, whatever the presets later become."""
        folding = {key: {players: self.fold_rule(key, players)} for key in self.spec.folding}
        table = {"name": self.name, **policy_spec.to_table(replace(self.spec, folding=folding))}
        if self.spec.functions:
            decisions = sorted(self.spec.functions)
            table["code"] = {"decisions": decisions, **self.spec.fingerprint.to_table()}
        return table


PolicyLike = Policy | str | PathLike[str]


def check_policy_path(path: FilePath) -> None:
    """Refuse, before a long job, a file that could not be written or named as a policy later."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"the policy file must be given as a path, not {path!r}")
    if not fspath(path).lower().endswith(".toml"):
        raise InputError(f"the policy file {path} must end in .toml")
    check_new(path)


def policy_from_resolved(table: Mapping[str, Any], coded: Policy | None = None) -> Policy:
    """Undo `Policy.resolved`. Code is never stored, so it comes from the policy `coded`."""
    if "code" in table and not coded:
        raise InputError(
            f"the policy {table['name']} has its user's own code; give it with --policy"
        )
    rest = {key: value for key, value in table.items() if key not in _NOT_OF_THE_SPEC}
    spec = policy_spec.from_table(rest, preset)
    if coded and coded.spec.functions:
        own = ("functions", "fingerprint", "given", "compiled", "code")
        spec = replace(spec, **{name: getattr(coded.spec, name) for name in own})
    return policy_from_spec(spec, table["name"])


def policy_from_spec(spec: PolicySpec, name: str) -> Policy:
    policy = Policy("greedy", name=name)
    policy.spec, policy.recipe = spec, None
    return policy


def without_folding(policy: Policy) -> Policy:
    """The same card play, staying in every deal."""
    spec = policy_spec.changed(policy.spec, {"pass": "never", "drop": "never"})
    spec = policy_spec.without_functions(spec, "should_pass", "should_drop")
    return policy_from_spec(spec, _("{policy}, never folding", policy=policy.name))


def unrun_code(text: str) -> dict[str, Any] | None:
    """Return all that a policy file sets, if it names code. Nothing is run, even if allowed."""
    source, changes = _split(text)
    if not source.lower().endswith(".toml"):
        return None
    table = read_toml(source, "policy file")
    if "code" not in table:
        return None
    found: dict[str, Any] = {}
    for key, value in table.items():
        if key in ("settings", "parameters") and isinstance(value, dict):
            found |= value
        elif key in FOLDS:
            found[key] = show_fold_rule(read_fold_rule(key, value))
        elif key != "version":
            found[key] = value
    return found | {key: value for key, value in changes.items() if key != "code"}


def _with_change(text: str, key: str, value: object) -> str:
    return f"{text}{',' if '=' in text else ':'}{key.rstrip('_')}={value}"


def _split(text: str) -> tuple[str, dict[str, str]]:
    """Split `source:key=value,...` into its source and its changes."""
    match = _SOURCE.fullmatch(text)
    assert match is not None  # its last choice takes anything
    changes: dict[str, str] = {}
    for setting in filter(str.strip, (match[2] or "").split(",")):
        key, equals, value = setting.partition("=")
        if not equals and not changes and match[1].lower().endswith(".toml"):
            key, value = "member", setting
        elif not equals:
            raise InputError(f"in the policy {text!r}, write {setting.strip()!r} as setting=value")
        if policy_spec.setting_key(key) in map(policy_spec.setting_key, changes):
            raise InputError(f"the policy {text!r} gives {key.strip()} twice")
        changes["code" if policy_spec.setting_key(key) == "code" else key.strip()] = value
    return match[1].strip(), changes


def _parse(text: str, code: object) -> PolicySpec:
    source, changes = _split(text)
    code = changes.pop("code", code)
    if code is not None and str(code).strip().lower() != "run":
        raise InputError(f"code= takes only run, which lets a policy file's code run, not {code!r}")
    if source.lower().endswith(".toml"):
        spec = _read_policy_file(source, code is not None, changes.pop("member", None))
    elif re.search(r"(?i)\.py(:|$)", source):
        spec = _read_python_file(source)
    elif code is not None:
        raise InputError(f"code=run is for a policy file, and {source} is none")
    elif source.lower() == UNKNOWN_RIVALS:
        raise InputError("unknown rivals are for advice and review, and stand alone; name a policy")
    else:
        spec = preset(source)
    return policy_spec.changed(spec, changes)


def _read_policy_file(path: str, may_run: bool, member: str | None) -> PolicySpec:
    table = read_toml(path, "policy file")
    if is_club(table) and member is None:
        raise InputError(f"{path} is a club: give it as the opponents, or name one as {path}:NAME")
    if is_club(table) and member:
        return read_club(table, path).member(member).spec()
    if member:
        raise InputError(f"in the policy {path}, write {member.strip()!r} as setting=value")

    def run_code(source: str) -> PolicySpec:
        if not re.search(r"(?i)\.py(:\s*\w+\s*)?$", source):
            raise InputError(f'write code as "file.py:name", not {source!r}')
        if not may_run:
            raise InputError(
                f"it would run the Python code {source!r}. If you trust that file, name the "
                f'policy as {path}:code=run, or in Python give code="run"'
            )
        return _read_python_file(str(Path(path).expanduser().parent / Path(source).expanduser()))

    try:
        return policy_spec.from_table(table, preset, run_code)
    except InputError as error:
        raise InputError(f"the policy file {path}: {error}") from None


def _read_python_file(source: str) -> PolicySpec:
    if source.lower().endswith(".py"):
        raise InputError(f"name the policy inside the file too, as {source}:name")
    path, _, name = (part.strip() for part in source.rpartition(":"))
    text = read_text(path, "policy file")
    names, modules = run_policy_file(path, text)
    policies = [
        key for key, value in names.items() if isinstance(value, Policy) or key in DECISIONS
    ]
    if not policies:
        raise InputError(f"{path} makes no policy; add {name} = dragulji.Policy(...) to it")
    if name not in policies:
        raise unknown_name(f"policy in {path}", name, policies)
    found = names[name] if isinstance(names[name], Policy) else Policy(**{name: names[name]})
    spec: PolicySpec = found.spec
    if not spec.functions:
        return spec
    code = f"{Path(path).expanduser().resolve()}:{name}"
    spec = replace(spec, fingerprint=spec.fingerprint.with_text(text), code=code)
    if spec.fingerprint.objects:  # they may have changed in play
        return spec
    earlier = _first_read(code, spec.fingerprint, spec.compiled, modules)
    return replace(spec, functions={d: earlier.setdefault(d, f) for d, f in spec.functions.items()})


@lru_cache(maxsize=32)
def _first_read(*same_code: object) -> dict[str, Any]:
    """Keeps a file's functions, so that naming it again with other values compiles nothing."""
    return {}
