"""The version of the deal record, and its limits, which its two forms share."""

from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import MAX_ROUNDS

FORMAT_VERSION = 2
MAX_RECORDS = 10_000
MAX_LINES = 300_000
MAX_TURNS = MAX_PLAYERS * MAX_ROUNDS
MAX_LINE = 1000
MAX_NAME = 100
MAX_RESULT = 10**6


def check_version(version: int) -> None:
    if not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            _(
                "it is version {found}, and this Dragulji reads version {known}; upgrade Dragulji",
                found=version,
                known=FORMAT_VERSION,
            )
        )


def check_deal_count(deals: int) -> None:
    if not deals:
        raise InputError(_("the record has no deals"))
    if deals > MAX_RECORDS:
        raise InputError(_("a record may have {most:,} deals at most", most=MAX_RECORDS))


def check_table_size(players: int) -> None:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(_("a deal has 2 to 9 players, not {players}", players=players))


def check_names(names: tuple[str, ...]) -> None:
    for index, name in enumerate(names):
        if not 0 < len(name) <= MAX_NAME or any(letter < " " for letter in name):
            raise InputError(_("a name must have 1 to {most} printable characters", most=MAX_NAME))
        if name in names[:index]:
            raise InputError(_("{player} is listed twice", player=name))
