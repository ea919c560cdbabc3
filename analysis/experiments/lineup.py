"""A line-up is a table as a job needs it: the rivals, and one or more heroes who face them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Branch, Job
from dragulji.sim.play.seated_policy import SeatedPolicy


@dataclass(frozen=True, eq=False)
class Lineup:
    """The heroes are alternatives for one seat, each played in a branch of its own."""

    rules: Rules
    rivals: tuple[SeatedPolicy, ...]  # each once
    order: tuple[int, ...]  # a number in `rivals` for each seat after the hero
    heroes: tuple[SeatedPolicy, ...]
    # Where the rivals are not known, each sample takes one of these orders, and `order` is only the
    # likeliest. Each row begins with the hero's seat.
    tables: NDArray[np.uint8] | None = None

    @classmethod
    def alike(cls, policy: SeatedPolicy, players: int, rules: Rules) -> "Lineup":
        """Return a table with this policy in every seat."""
        return cls(rules, (policy,), (0,) * (players - 1), (policy,))

    @property
    def players(self) -> int:
        return len(self.order) + 1

    @property
    def hero(self) -> SeatedPolicy:
        return self.heroes[0]

    def with_heroes(self, *heroes: SeatedPolicy) -> "Lineup":
        return replace(self, heroes=heroes)

    def branch(self, hero: int = 0, **how: Any) -> Branch:
        """Return the branch of that hero, in any seat, with the rivals in order after it."""
        plays = len(self.rivals) + hero
        return Branch((0, *self.order), plays, from_hero=len(self.rivals) > 1, **how)

    def job(
        self, seed: int, fields: tuple[str, ...], branches: Iterable[Branch] = (), **more: Any
    ) -> Job:
        """Return a job with these branches, or else with one for each hero."""
        played = tuple(branches) or tuple(map(self.branch, range(len(self.heroes))))
        return Job(
            self.rules,
            (*self.rivals, *self.heroes),
            played,
            seed,
            fields,
            tables=self.tables,
            **more,
        )
