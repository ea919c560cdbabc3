"""Who sits where: one policy for the whole table, or one for each seat."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, groupby, islice
from os import PathLike
from typing import cast

from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import read_toml
from dragulji.analysis.policies.club_file import ClubFile, Member, is_club, read_club
from dragulji.analysis.policies.policy import (
    UNKNOWN_RIVALS,
    Policy,
    PolicyLike,
    policy_from_spec,
    without_folding,
)
from dragulji.analysis.text.counts import (
    DEFAULT_PLAYERS,
    Sizes,
    check_players,
    is_several,
    table_sizes,
)
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice_once
from dragulji.sim.base.rules import Rules

Policies = PolicyLike | Iterable[PolicyLike]


def read_policies(policies: Policies) -> list[Policy]:
    """A policy that is named several times is read, and its code compiled, only once."""
    if not is_several(policies):
        return [Policy(cast(PolicyLike, policies))]
    listed = list(policies)
    if not listed:
        raise InputError("the list of policies is empty")
    read = {at: Policy(each) for at, each in enumerate(listed) if listed.index(each) == at}
    return [read[listed.index(each)] for each in listed]


def for_each_seat(policies: list[Policy], players: int) -> list[Policy]:
    if len(policies) not in (1, check_players(players)):
        raise InputError(
            f"{len(policies)} policies for {players} players; "
            f"give one for the whole table, or {players}"
        )
    return policies * (players // len(policies))


@dataclass(frozen=True)
class Opponents:
    """One policy for every other seat at any table, or one for each seat after the player."""

    policies: tuple[Policy, ...]
    club: ClubFile | None = None  # if they are its members, who fill a table of any size in order

    @property
    def players(self) -> int | None:
        """The table size that a list implies."""
        if self.club:
            return min(MAX_PLAYERS, len(self.policies) + 1)
        return len(self.policies) + 1 if len(self.policies) > 1 else None

    @property
    def is_mixed(self) -> bool:
        return len(set(self.policies)) > 1

    @property
    def name(self) -> str:
        """`greedy`, or `2 × expert, casual`."""
        return self.counted(self.players or 2) if self.is_mixed else self.policies[0].name

    def counted(self, players: int) -> str:
        """`3 × greedy`, or `2 × expert, casual`."""
        runs = [(len(list(run)), each.name) for each, run in groupby(self.at(players))]
        bare = len(runs) > 1
        return ", ".join(name if bare and n == 1 else f"{n} × {name}" for n, name in runs)

    def names(self, players: int) -> list[str]:
        return [each.name for each in self.at(players)]

    def at(self, players: int) -> list[Policy]:
        """A policy for each seat after the player."""
        if self.club:
            return list(islice(cycle(self.policies), players - 1))
        if self.players not in (None, players):
            raise InputError(
                ngettext(
                    "{n} opponent makes a table of {implied}, not of {players}; name one policy "
                    "for all the others, or one for each",
                    "{n} opponents make a table of {implied}, not of {players}; name one policy "
                    "for all the others, or one for each",
                    len(self.policies),
                    implied=self.players,
                    players=players,
                )
            )
        return list(self.policies) * ((players - 1) // len(self.policies))

    def named(self, names: Sequence[str]) -> "Opponents":
        """Return the club's members of these names. A guest is taken to be a casual player."""
        assert self.club is not None
        found = [self.club.find(name) for name in names]
        for guest in (name for name, member in zip(names, found, strict=True) if not member):
            notice_once(_("{name} is not in the club, and is taken to play as casual.", name=guest))
        return Opponents(tuple(member_policy(each) if each else Policy("casual") for each in found))

    def never_folding(self) -> "Opponents":
        staying = {each: without_folding(each) for each in self.policies}
        return replace(self, policies=tuple(staying[each] for each in self.policies))


def read_opponents(opponents: "Policies | Opponents") -> Opponents:
    """A list of one is that policy in every other seat, as on the command line."""
    if isinstance(opponents, Opponents):
        return opponents
    if club := _club_in(opponents):
        others = tuple(member_policy(each) for each in club.members if each.name != club.me)
        if not others:
            raise InputError(_("the club has no member but you"))
        return Opponents(others, club)
    if isinstance(opponents, Mapping | Set):
        raise InputError(_("opponents must be one policy, or a list in seat order"))
    if is_several(opponents):
        opponents = list(islice(opponents, MAX_PLAYERS))
        if not 0 < len(opponents) < MAX_PLAYERS:
            raise InputError(_("a table has 1 to {most} opponents", most=MAX_PLAYERS - 1))
    return Opponents(tuple(read_policies(opponents)))


def _club_in(opponents: object) -> ClubFile | None:
    if isinstance(opponents, list | tuple) and len(opponents) == 1:
        opponents = opponents[0]
    if isinstance(club := getattr(opponents, "club_file", None), ClubFile):
        return club
    if isinstance(opponents, str | PathLike) and str(opponents).strip().lower().endswith(".toml"):
        table = read_toml(str(opponents).strip(), "policy file")
        return read_club(table, opponents) if is_club(table) else None
    return None


@lru_cache(maxsize=256)
def member_policy(member: Member) -> Policy:
    return policy_from_spec(member.spec(), member.name)


def named_opponents(opponents: Policies | None) -> Opponents | None:
    """Read opponents where None, like the word `unknown`, means that they are not known."""
    alone = (
        opponents[0] if isinstance(opponents, list | tuple) and len(opponents) == 1 else opponents
    )
    is_unknown = isinstance(alone, str) and alone.strip().lower() == UNKNOWN_RIVALS
    return None if is_unknown else opponents_if_any(opponents)


def rules_among(rules: RulesLike, opponents: Opponents | None) -> Rules:
    """Return the rules given, or else those that a club brings."""
    return (
        opponents.club.rules
        if rules is None and opponents and opponents.club
        else resolve_rules(rules)
    )


def opponents_if_any(opponents: Policies | None) -> Opponents | None:
    return None if opponents is None else read_opponents(opponents)


def table_size(players: int | None, opponents: Opponents | None) -> int:
    """As given, which must fit a list of opponents; or else what they imply; or else four."""
    return sizes_to_fit(None if players is None else check_players(players), opponents)[0]


def sizes_to_fit(
    players: Sizes | None, opponents: Opponents | None, default: Sizes = DEFAULT_PLAYERS
) -> list[int]:
    """`table_size`, where several sizes may be asked for."""
    if players is None:
        players = (opponents and opponents.players) or default
    sizes = table_sizes(players)
    if opponents:
        for size in sizes:
            opponents.at(size)
    return sizes
