"""What a study says of its own sample."""

from dragulji.analysis.policies.lineup import Opponents
from dragulji.analysis.text.messages import ngettext


def played_note(deals: int, policy: str, seed: int, opponents: Opponents | None = None) -> str:
    if opponents:
        return ngettext(
            "{n:,} deal a table for {policy} against {opponents}, from seed {seed}.",
            "{n:,} deals a table for {policy} against {opponents}, from seed {seed}.",
            deals,
            policy=policy,
            opponents=opponents.name,
            seed=seed,
        )
    return ngettext(
        "{n:,} deal a table of {policy}, from seed {seed}.",
        "{n:,} deals a table of {policy}, from seed {seed}.",
        deals,
        policy=policy,
        seed=seed,
    )


def void_note(void: int) -> str:
    return ngettext("{n:,} deal was void.", "{n:,} deals were void.", void)
