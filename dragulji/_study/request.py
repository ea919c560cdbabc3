"""The fields of a request, each checked before anything else sees it."""

from collections.abc import Collection, Mapping
from typing import Any

import dragulji as dg
from dragulji._study.desk import MOST_BYTES, MOST_DEALS, MOST_ROUNDS
from dragulji._study.rivals import Rivals
from dragulji.analysis.policies.policy import UNKNOWN_RIVALS
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.sources import read_with_default
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS

_LARGEST_NUMBER = 10**9


class NotFoundError(dg.InputError):
    pass


class OutdatedError(dg.InputError):
    """The request answers a moment that has passed, as a second tab's may."""


class ApiRequest:
    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields

    def has(self, key: str) -> bool:
        return self._fields.get(key) not in (None, "")

    def text(self, key: str, most: int = 400) -> str:
        value = self._fields[key] if self.has(key) else ""
        if not isinstance(value, str):
            raise _unusable(key)
        if len(value) > most:
            raise dg.InputError(
                _("'{field}' is too long: the limit is {most:,}", field=key, most=most)
            )
        return value.encode(errors="replace").decode()

    def number(
        self, key: str, low: int = 0, high: int = _LARGEST_NUMBER, default: int | None = None
    ) -> int:
        value = self._fields[key] if self.has(key) else default
        if type(value) is not int or not low <= value <= high:
            raise dg.InputError(
                _(
                    "'{field}' must be a whole number from {low:,} to {high:,}",
                    field=key,
                    low=low,
                    high=high,
                )
            )
        return value

    def flag(self, key: str) -> bool:
        value = self._fields.get(key, False)
        if not isinstance(value, bool):
            raise _unusable(key)
        return value

    def one_of(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        return _one_of(key, self._fields[key] if self.has(key) else default, choices)

    def players(self) -> int:
        return self.number("players", MIN_PLAYERS, MAX_PLAYERS, default=4)

    def opponents(self, rivals: Rivals) -> str | list[str]:
        """Return one policy for all, or a line-up. Left out, they are unknown."""
        if isinstance(self._fields.get("opponents"), list):
            return [rivals.policies[name] for name in self.line_up(rivals)]
        return rivals.tables[self.one_of("opponents", rivals.tables, default=UNKNOWN_RIVALS)]

    def line_up(self, rivals: Rivals) -> list[str]:
        """In seat order after the player."""
        names = self._fields.get("opponents")
        if not isinstance(names, list):
            raise _unusable("opponents")
        if not MIN_PLAYERS <= len(names) + 1 <= MAX_PLAYERS:
            raise dg.InputError(
                _("a deal has 2 to 9 players, not {players}", players=len(names) + 1)
            )
        return [_one_of("opponents", name, rivals.policies) for name in names]

    def rules(self, default: dg.Rules) -> dg.Rules:
        """Only as values: text would be the path of a rules file."""
        if not self.has("rules"):
            return default
        if not isinstance(self._fields["rules"], dict):
            raise _unusable("rules")
        return within_limits(dg.Rules(**self._fields["rules"]))

    def records(self, rules: dg.Rules) -> list[DealRecord]:
        return records_in(self.text("record", MOST_BYTES).encode(), rules)

    def upload(self) -> bytes:
        """JSON has no bytes, so only the route for files can fill this."""
        value = self._fields.get("upload")
        if not isinstance(value, bytes):
            raise _unusable("upload")
        return value


def records_in(content: bytes, rules: dg.Rules) -> list[DealRecord]:
    """Read bytes, which cannot be taken for a path. `rules` are for a record that states none."""
    records = read_with_default(content, rules)
    for record in records:
        within_limits(record.rules)
    if len(records) > MOST_DEALS:
        raise dg.InputError(
            _("this page opens {most} deals at most; dragulji review takes more", most=MOST_DEALS)
        )
    return records


def within_limits(rules: dg.Rules) -> dg.Rules:
    if rules.max_rounds > MOST_ROUNDS:
        raise dg.InputError(_("at this table, max_rounds may be {most} at most", most=MOST_ROUNDS))
    return rules


def _one_of(key: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise dg.InputError(
            _("'{field}' must be one of these: {choices}", field=key, choices=", ".join(choices))
        )
    return value


def _unusable(key: str) -> dg.InputError:
    return dg.InputError(_("the request has no usable '{field}'", field=key))
