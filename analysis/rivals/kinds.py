"""An unknown rival is taken to be of one of these kinds: a card play with a readiness to fold."""

from functools import cache
from typing import NamedTuple

import numpy as np

from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.rivals.profiles import Profile, profile_of
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.seated_policy import SeatedPolicy

FOLDINGS = {
    "never": "pass=never,drop=never",
    "seldom": "pass=3%,drop=4%",
    "sometimes": "pass=12%,drop=12%",
    "often": "pass=30%,drop=25%",
    "solved": "pass=solved,drop=solved",
}
# The prior, in percent, by folding. Most tables are loose. Experts have a share far above their
# number, since folding too seldom among them costs much more than folding too often among friends.
_PRIOR = {
    "expert": (1, 1, 1, 1, 40),
    "casual": (7, 9, 4, 1, 1),
    "racer": (4, 3, 2, 1, 1),
    "greedy": (10, 7, 3, 1, 1),
    "random": (1,),
}
# A table has a usual kind. A player is of that kind, or folds as it does, or is anyone at all.
_ALIKE, _FOLDS_ALIKE = 0.8, 0.08


class Kind(NamedTuple):
    play: str
    folding: str

    @property
    def policy_text(self) -> str:
        return f"{self.play}:{FOLDINGS[self.folding]}"


KINDS = [Kind(play, fold) for play, row in _PRIOR.items() for fold in list(FOLDINGS)[: len(row)]]
PRIOR = np.concatenate(list(_PRIOR.values())) / 100


@cache
def kind_given_table() -> Floats:
    """Return the chance of each kind of player, by [the table's usual kind, kind]."""
    same = np.array([[a.folding == b.folding for b in KINDS] for a in KINDS]) * PRIOR
    alike = _ALIKE * np.eye(len(KINDS)) + _FOLDS_ALIKE * same / same.sum(axis=1, keepdims=True)
    return np.asarray(alike + (1 - _ALIKE - _FOLDS_ALIKE) * PRIOR)


@cache
def seated_kinds(players: int) -> tuple[SeatedPolicy, ...]:
    return tuple(Policy(kind.policy_text).seated(players, Rules()) for kind in KINDS)


@cache
def kind_profiles(players: int) -> list[Profile]:
    return [profile_of(Policy(kind.policy_text), players) for kind in KINDS]
