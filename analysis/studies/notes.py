"""A study says what it covers: its table sizes, and its sample.

Sentences take a size as a plain field, "{players} players": 2 to 9 share one form of that noun, in
Serbian as in English.
"""

from collections.abc import Sequence

from dragulji.analysis.policies.opponents import Opponents
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed

USUAL_SIZES = (2, 4, 6, 9)


def sizes_text(sizes: Sequence[int]) -> str:
    """As in "2, 4 and 9" or "2 to 9"."""
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return _("{low} to {high}", low=sizes[0], high=sizes[-1])
    return listed(map(str, sizes))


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
