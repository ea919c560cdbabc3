"""Who sits where: one policy for the whole table, or one for each seat."""

from collections.abc import Iterable
from typing import cast

from dragulji.analysis.policies.policy import Policy, PolicyLike
from dragulji.analysis.text.counts import check_players, is_several
from dragulji.sim.base.errors import InputError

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


def seated(policies: list[Policy], players: int) -> list[Policy]:
    if len(policies) not in (1, check_players(players)):
        raise InputError(
            f"{len(policies)} policies for {players} players; "
            f"give one for the whole table, or {players}"
        )
    return policies * (players // len(policies))
