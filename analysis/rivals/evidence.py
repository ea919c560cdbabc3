"""What a player was seen to do is evidence of their kind.

Each habit is an event with its chances to happen, such as passing at a table of five. Every kind's
rate of each was measured at mixed tables. Events are taken to be independent, which they are not
quite, so the evidence is tempered.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.rivals.kinds import KINDS
from dragulji.analysis.rivals.profiles import shipped_data
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.cards import JACK, JOKER, LANE, flanks_of, gems_of, marriage_of
from dragulji.sim.base.rules import Rules

_TEMPER = 0.8
_SLIPS = 0.004  # nobody is wholly true to a kind
_STAGES = {"early": range(1, 5), "middle": range(5, 8), "late": range(8, 10**4)}  # by round

# A card is in the first of these that fits. A bonus card is of the super sequence or the marriage.
DISCARD_CLASSES = ("bonus", "beside a gem", "honour", "edge", "other")


class Sighting(NamedTuple):
    """What was seen of one player in one deal. None is what did not come up, or is not known."""

    players: int
    stayers: int  # those who did not pass
    passed: bool | None = None
    dropped: bool | None = None
    turns: int = 0  # whole ones, with a draw
    takes: int | None = None  # of the pile
    went_out: bool = False
    rounds: int | None = None  # that the deal lasted
    # These are of a player who stayed to the end and lost.
    unopened: bool | None = None
    lost_heavily: bool | None = None  # as if with no opening, to judge by the chips alone
    thrown: tuple[int, ...] = ()  # how many discards were seen of each of DISCARD_CLASSES

    def events(self) -> Iterable[tuple[str, int, int]]:
        """Yield each habit with how often it showed, and its chances to."""
        stage = next((name for name, each in _STAGES.items() if self.rounds in each), "any")
        ending = (
            ("unopened", self.unopened)
            if self.unopened is not None
            else ("heavy", self.lost_heavily)
        )
        for habit, shown in (
            (f"pass {self.players}", self.passed),
            (f"drop {self.stayers}", self.dropped),
            (f"{ending[0]} {stage}", ending[1]),
        ):
            if shown is not None:
                yield habit, int(shown), 1
        if self.takes is not None:
            yield "take", self.takes, max(self.takes, self.turns)
        for at, (name, count) in enumerate(zip(DISCARD_CLASSES[:-1], self.thrown, strict=False)):
            yield f"throw {name}", count, sum(self.thrown[at:])
        for name, rounds in _STAGES.items():
            if turns := len(range(rounds.start, min(rounds.stop, self.turns + 1))):
                yield f"out {name}", int(self.went_out and self.turns in rounds), turns


@cache
def discard_classes(open_card: int) -> NDArray[np.int64]:
    """Return the place of each card among the DISCARD_CLASSES."""
    cards, gems = np.arange(4 * LANE), np.array(gems_of(open_card))[:, None]
    bonus = [open_card, *flanks_of(open_card), *marriage_of(open_card), *gems.ravel(), JOKER]
    rank = cards % LANE
    tests = np.isin(cards, bonus), (abs(cards - gems) == 1).any(axis=0), rank >= JACK, rank % 8 == 0
    return np.select(tests, range(len(tests)), len(tests))


def lost_heavily(
    chips: Sequence[int], winner: int, loser: int, ends: Sequence[str], rules: Rules
) -> bool:
    """Tell whether a loser is as far behind the winner as having no opening would put them.

    `ends` has "pass" or "drop" for each seat that left.
    """
    left = Counter(ends)
    fees = left["pass"] * rules.chips.pass_fee + left["drop"] * rules.chips.drop_fee
    playing = len(chips) - left["pass"] - left["drop"]
    return chips[winner] - fees - chips[loser] >= playing * max(6, rules.chips.no_opening - 1)


@lru_cache(maxsize=4096)
def log_likelihood(sighting: Sighting) -> Floats:
    """Return how well each kind explains the sighting."""
    total = np.zeros(len(KINDS))
    for habit, hits, chances in sighting.events():
        if (rates := _rates().get(habit)) is not None:
            total += hits * np.log(rates) + (chances - hits) * np.log1p(-rates)
    return _TEMPER * total


@cache
def _rates() -> dict[str, Floats]:
    return {
        habit: np.clip(rates, _SLIPS, 1 - _SLIPS) for habit, rates in shipped_data("habits").items()
    }
