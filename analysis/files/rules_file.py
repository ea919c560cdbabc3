"""House rules as a TOML file."""

import re
from typing import Any

import tomli_w

from dragulji.analysis.files.text_files import FilePath, read_toml
from dragulji.analysis.notation.parser import fold
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.rules import Rules

RulesLike = Rules | FilePath | None

FILE_VERSION = 1
_SWITCH_WORDS = {"true": True, "yes": True, "da": True, "false": False, "no": False, "ne": False}


def load_rules(path: FilePath) -> Rules:
    """Read house rules from a TOML file. Whatever it leaves out keeps its default."""
    table = read_toml(path, "rules file")
    try:
        settings = _tidy_table(table)
        version = whole_number("version", settings.pop("version", FILE_VERSION), 1, 10**6)
        if version > FILE_VERSION:
            raise InputError(
                _(
                    "it is version {found}, and this Dragulji reads version {known}; "
                    "upgrade Dragulji",
                    found=version,
                    known=FILE_VERSION,
                )
            )
        return Rules(**settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def resolve_rules(rules: RulesLike) -> Rules:
    """The rules that an argument stands for: a `Rules`, a file's path, or None for the defaults."""
    if rules is None:
        return Rules()
    return rules if isinstance(rules, Rules) else load_rules(rules)


def rules_text(rules: Rules) -> str:
    """The text of a rules file that gives exactly these rules."""
    return tomli_w.dumps({"version": FILE_VERSION, **rules.to_dict()})


def flat_rules(rules: Rules) -> dict[str, object]:
    """Every rule and then every chip value, by its key."""
    table = rules.to_dict()
    chips: dict[str, object] = table.pop("chips")
    return table | chips


def _tidy_table(table: dict[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for typed, value in table.items():
        key = re.sub(r"[ -]", "_", typed.strip())
        if key in tidy:
            raise InputError(_("{key} is given twice", key=key))
        tidy[key] = _tidy_value(value)
    return tidy


def _tidy_value(value: object) -> object:
    """Letter case and quotes round a number or a switch make no difference."""
    if isinstance(value, dict):
        return _tidy_table(value)
    if not isinstance(value, str):
        return value
    word = fold(value).strip()
    if re.fullmatch(r"-?\d{1,9}", word):
        return int(word)
    return _SWITCH_WORDS.get(word, word)
