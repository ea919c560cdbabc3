"""House rules as people write them: in a TOML file, on one line, or as JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

import tomli_w

from dragulji.analysis.files.text_files import FilePath, read_toml
from dragulji.analysis.notation.parser import fold
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.rules import CHIP_KEYS, SWITCHES, Rules, changed_rules, with_rule

RulesLike = Rules | FilePath | None

FILE_VERSION = 1
_SWITCH_WORDS = {"true": True, "yes": True, "da": True, "false": False, "no": False, "ne": False}
_SWITCH_WORDS |= {"on": True, "off": False}
_SPOKEN_KEYS = {
    "pass": "pass_fee",
    "pas": "pass_fee",
    "drop": "drop_fee",
    "odustajanje": "drop_fee",
}
_STANDARD = re.compile(r"(?:the )?(?:standard|default|usual|normal|none|obicn|uobicajen|nema)\w*")
_SETTING = re.compile(
    r"([a-z][\w. -]*?)(?:[ =:]+(\d+|held|melded|void|reshuffle)|[=:] *(\w+)|(?= *[,;]|$))(?!\w)"
)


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


def rules_line(rules: Rules, standard: str = "standard") -> str:
    """Return `standard`, or what differs from it, as in `gems_pay=held, pass_fee=6`."""
    changes = changed_rules(rules).items()
    return ", ".join(f"{key}={str(value).lower()}" for key, value in changes) or standard


def read_rules_line(text: str) -> Rules:
    """Read what `rules_line` writes. A switch that is only named is on."""
    if text.startswith("{"):
        try:
            return read_rules_table(json.loads(text))
        except (json.JSONDecodeError, RecursionError):
            raise _unreadable(text) from None
    rest = re.sub(r" *([=:]) *", r"\1", re.sub("[\"'“”„‘’]", "", fold(text))).strip(" .")
    if _STANDARD.fullmatch(rest.removesuffix(" rules").removesuffix(" pravila")):
        return Rules()
    rules, given = Rules(), set[str]()
    while rest or not given:
        if not (setting := _SETTING.match(rest)):
            raise _unreadable(rest)
        key, value = (
            re.sub("[ -]", "_", setting[1]).removeprefix("chips."),
            setting[2] or setting[3],
        )
        key = _SPOKEN_KEYS.get(key, key)
        if value is None and key not in SWITCHES:
            raise _unreadable(setting[0])
        if key in given:
            raise InputError(_("{key} is given twice", key=key))
        given.add(key)
        rules = with_rule(rules, key, True if value is None else _tidy_value(value))
        rest = re.sub(r"^[ ,;]*(?:(?:and|i) )?", "", rest[setting.end() :])
    return rules


def rules_table(rules: Rules) -> dict[str, Any]:
    """Return the keys that differ from the defaults, shaped as in `Rules.to_dict`."""
    changes = changed_rules(rules)
    chips = {key: changes.pop(key) for key in CHIP_KEYS if key in changes}
    return changes | ({"chips": chips} if chips else {})


def read_rules_table(table: object) -> Rules:
    if not isinstance(table, Mapping) or not all(isinstance(key, str) for key in table):
        raise InputError(_("rules must be an object with the keys that differ from the defaults"))
    return Rules(**table)


def _unreadable(text: str) -> InputError:
    return InputError(
        _(
            "cannot read the rules {text}; write 'standard', or as in 'gems_pay=held, pass_fee=6'",
            text=repr(text[:40]),
        )
    )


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
