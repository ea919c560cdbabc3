"""Race the options: spend rollouts on those not yet shown to be worse, until one is left.

An option is dropped when the leader beats it on the deals that both have played. The 5% of error is
shared out over every look, and over every other option that could have been the one to beat it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dragulji.analysis.compute.workers import Workers, split
from dragulji.analysis.evaluation.plan import MAX_ROLLOUTS, RolloutPlan
from dragulji.analysis.evaluation.rollouts import RolloutSums, roll_out
from dragulji.analysis.model.move import Move
from dragulji.analysis.stats.intervals import Estimate, around
from dragulji.analysis.stats.stopping import doubling_looks, next_size, samples_needed
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

_TRIFLE = 0.05  # chips. A race is over once no contender can be further than this from the leader
_LOOKS_TO_PRECISION = 12  # enough for MAX_ROLLOUTS, as the sample grows fourfold
_WORK_AN_UPDATE, _LEAST_CHAINS_AN_UPDATE = 500_000, 4
_MOST_FOR_A_LOSS = 4000


@dataclass(frozen=True)
class Race:
    """The sums as they stood each time that options were dropped, and as they stand now."""

    looks: int  # that could have stopped it, which its intervals allow for
    stages: tuple[RolloutSums, ...] = ()

    @property
    def latest(self) -> RolloutSums:
        return self.stages[-1]

    @property
    def count(self) -> int:
        return self.latest.count if self.stages else 0

    @cached_property
    def best(self) -> Move:
        return self.latest.ranking()[0]

    @cached_property
    def ranking(self) -> list[Move]:
        others = (option for option in self.stages[0].options if option != self.best)
        return [
            self.best,
            *sorted(others, key=lambda each: -round(self.chips(each, self.latest.goal).value, 9)),
        ]

    @cached_property
    def contenders(self) -> list[Move]:
        """Those not shown to be worse than the best, which comes first."""
        return [each for each in self.latest.ranking() if not self.edge(each).low > 0]

    def sums_of(self, option: Move) -> RolloutSums:
        return next(sums for sums in reversed(self.stages) if option in sums.options)

    def edge(self, option: Move) -> Estimate:
        """What the best gains over it."""
        claims = self.looks * (len(self.stages[0].options) - 1)
        return self.sums_of(option).edge(self.best, option, claims)

    def chips(self, option: Move, field: str = "chips") -> Estimate:
        """An option that was dropped is put at its distance from the best, if that is surer."""
        sums = self.sums_of(option)
        own = sums.mean({option: 1}, field, self.looks)
        if sums is self.latest:
            return own
        surer = (
            self._from_best(option, sums.goal).margin
            < sums.mean({option: 1}, sums.goal, self.looks).margin
        )
        return self._from_best(option, field) if surer else own

    def _from_best(self, option: Move, field: str) -> Estimate:
        sums, best = self.sums_of(option), self.latest.mean({self.best: 1}, field, self.looks)
        behind, since = sums.mean({option: 1, self.best: -1}, field), 1 - sums.count / self.count
        # The shared deals and the best's later ones are independent.
        shared = sums.mean({option: 1, self.best: -since}, field, self.looks)
        margin = math.hypot(shared.margin, best.margin * math.sqrt(since))
        return around(best.value + behind.value, margin)

    def with_more(self, more: RolloutSums) -> "Race":
        if not self.stages:
            return replace(self, stages=(more,))
        if more.options == self.latest.options:
            return replace(self, stages=(*self.stages[:-1], self.latest + more))
        return replace(self, stages=(*self.stages, self.latest.only(more.options) + more))


@dataclass(frozen=True)
class Track:
    """Where races are run. `watcher` is shown the race every so often, and changes no result."""

    workers: Workers
    plan: RolloutPlan
    watcher: Callable[[Race], object] | None = None
    first_deal: int = 0

    def afresh(self, watcher: Callable[[Race], object] | None) -> "Track":
        """On deals that no race so far has met."""
        first = self.plan.whole_chains(self.first_deal + MAX_ROLLOUTS)
        return replace(self, watcher=watcher, first_deal=first)

    def run(self, race: Race, options: Sequence[Move], until: int) -> Race:
        plan, options = self.plan, [each for each in self.plan.options if each in options]
        deals = range(self.first_deal + race.count, self.first_deal + until)
        step = max(plan.affords(options, _WORK_AN_UPDATE), _LEAST_CHAINS_AN_UPDATE * plan.chain)
        # Someone is waiting for a first answer, so that part is smaller.
        first = (
            0
            if race.count
            else max(plan.whole_chains(step // 3), _LEAST_CHAINS_AN_UPDATE * plan.chain)
        )
        parts = filter(None, [deals[:first], *split(deals[first:], step)])
        for part in parts if self.watcher else [deals]:
            race = race.with_more(roll_out(self.workers, plan, options, part))
            if self.watcher:
                self.watcher(race)
        return race


def race_for(track: Track, options: Sequence[Move], rollouts: int) -> Race:
    """Give every option that many rollouts."""
    return track.run(Race(looks=1), options, rollouts)


def race_until_clear(track: Track) -> Race:
    """Look after each doubling, while the budget lasts."""
    plan = track.plan
    options, left, done = list(plan.options), plan.budget, 0
    cheapest = sorted(options, key=plan.costs.__getitem__)[:2]
    looks = doubling_looks(max(plan.first_look, plan.affords(cheapest, left)), plan.first_look)
    race = Race(len(looks))
    for look in looks:
        until = min(look, done + plan.affords(options, left)) if done else look
        if until < 1.2 * done:  # too little to be worth a look
            break
        race = track.run(race, options, until)
        left, done = left - (until - done) * plan.cost(options), until
        options = race.contenders
        if all(max(-race.edge(each).low, race.edge(each).high) < _TRIFLE for each in options):
            break
    return race


def race_to_precision(track: Track, options: Sequence[Move], error: float) -> Race:
    """Until the edge and the two best are known to within `error`.

    The rule never sees a mean, so plain intervals hold, as in `sample_to_precision`.
    """
    plan = track.plan
    race = track.run(Race(looks=1), options, plan.first_look)
    while (margin := _widest_shown(race)) > error:
        if samples_needed(race.count, margin, error) > MAX_ROLLOUTS:
            raise InputError(
                _(
                    "an error of {error:g} needs over {most:,} rollouts",
                    error=error,
                    most=MAX_ROLLOUTS,
                )
            )
        still_in = [
            *replace(race, looks=_LOOKS_TO_PRECISION).contenders,
            *race.latest.ranking()[:2],
        ]
        race = track.run(race, still_in, plan.whole_chains(next_size(race.count, margin, error)))
    return race


def _widest_shown(race: Race) -> float:
    best, second = race.latest.ranking()[:2]
    return max(each.margin for each in (race.chips(best), race.chips(second), race.edge(second)))


def rollouts_for_a_loss(plan: RolloutPlan, pair: Sequence[Move]) -> int:
    """Fixed beforehand, since stopping on a good look would inflate the loss."""
    affordable = min(plan.affords(pair, plan.budget / 2), plan.whole_chains(_MOST_FOR_A_LOSS))
    return max(plan.first_look, affordable)
