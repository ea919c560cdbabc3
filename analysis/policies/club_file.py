"""A club file says how each member of a club plays. It is data, which a person may edit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import tomli_w

from dragulji.analysis.files.rules_file import read_rules_table, rules_table
from dragulji.analysis.notation.parser import fold
from dragulji.analysis.policies.presets import preset
from dragulji.analysis.policies.spec import PolicySpec, changed
from dragulji.sim.base.errors import InputError, unknown_name, whole_number
from dragulji.sim.base.rules import Rules

FILE_VERSION = 1
MAX_MEMBERS = 200
_HEADER = """\
# How each member plays. `play` is the preset nearest to their card play. `pass` and `drop` are
# the shares of first and third turns on which they leave, or any other rule that a policy takes.
"""


class Member(NamedTuple):
    name: str
    play: str
    passes: str
    drops: str

    def spec(self) -> PolicySpec:
        return changed(preset(self.play), {"pass": self.passes, "drop": self.drops})


@dataclass(frozen=True)
class ClubFile:
    members: tuple[Member, ...]
    rules: Rules
    me: str | None = None

    def find(self, name: str) -> Member | None:
        """Return the member of that name, in any spelling."""
        exact = (each for each in self.members if each.name == name.strip())
        alike = [each for each in self.members if fold(each.name) == fold(name.strip())]
        return next(exact, alike[0] if len(alike) == 1 else None)

    def member(self, name: str) -> Member:
        if (found := self.find(name)) is None:
            raise unknown_name("member", name, [each.name for each in self.members])
        return found

    def to_toml(self) -> str:
        head = {"version": FILE_VERSION} | ({"me": self.me} if self.me else {})
        parts = [_HEADER + tomli_w.dumps(head | {"rules": rules_table(self.rules)})]
        parts += [
            "[[members]]\n" + tomli_w.dumps(dict(zip(_KEYS, each, strict=True)))
            for each in self.members
        ]
        return "\n".join(parts)


_KEYS = ("name", "play", "pass", "drop")


def is_club(table: Mapping[str, Any]) -> bool:
    return "members" in table


def read_club(table: Mapping[str, Any], path: object) -> ClubFile:
    """Check the table of a club file."""
    try:
        for key in table.keys() - {"version", "me", "rules", "members"}:
            raise unknown_name("key", key, ("version", "me", "rules", "members"))
        if (version := whole_number("version", table.get("version", 1), 1, 10**6)) > FILE_VERSION:
            raise InputError(f"it is version {version}; upgrade Dragulji")
        listed = table["members"]
        if not isinstance(listed, list) or not 0 < len(listed) <= MAX_MEMBERS:
            raise InputError(f"it must have 1 to {MAX_MEMBERS} [[members]]")
        club = ClubFile(tuple(map(_member, listed)), read_rules_table(table.get("rules", {})))
        for at, each in enumerate(club.members):
            if each.name in (other.name for other in club.members[:at]):
                raise InputError(f"{each.name} is listed twice")
        return ClubFile(
            club.members, club.rules, club.member(str(table["me"])).name if "me" in table else None
        )
    except InputError as error:
        raise InputError(f"the club file {path}: {error}") from None


def _member(table: object) -> Member:
    if not isinstance(table, Mapping) or not str(table.get("name", "")).strip():
        raise InputError("each of the [[members]] needs a name")
    for key in table.keys() - set(_KEYS):
        raise unknown_name(f"key of {table['name']}", key, _KEYS)
    given = {"play": "casual", "pass": "never", "drop": "never", **table}
    member = Member(*(str(given[key]).strip() for key in _KEYS))
    try:
        member.spec()
    except InputError as error:
        raise InputError(f"{member.name}: {error}") from None
    return member
