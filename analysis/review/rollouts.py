"""Rolling out the doubtful decisions: the best move is picked on one sample, priced on another.

Work is reckoned from the position and never from a clock, so that one seed gives one answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.judging import judged
from dragulji.analysis.compute.workers import Workers, split
from dragulji.analysis.deals.moments import Moment
from dragulji.analysis.policies.lineup import SeatedOpponents
from dragulji.analysis.reading.recorded import reading_of
from dragulji.analysis.review.judge import Floats
from dragulji.analysis.review.prices import NO_LOSS, Prices
from dragulji.analysis.review.sightings import Sightings
from dragulji.analysis.stats.intervals import Z95, Estimate, mean_of
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.judging.staying import discard_and_stay
from dragulji.sim.machine.records import Array
from dragulji.sim.play.job import JUDGED_LUCK, Branch, Fields, GameSource, Job

# A group of rollouts shares one sample of the hidden cards, and is the unit of sampling.
GROUP, _GROUPS_A_CHUNK = 16, 8
_WORTH_OF_LUCK = 0.9  # about what regression gives a chip of judged luck; any figure is unbiased

_LEAST_DOUBT = 0.75  # chips that another move might gain
_MOST_DOUBTS, _MOST_RIVAL_MOVES = 8, 3
_SHARE_TO_PICK = 0.3
_FEWEST_TO_PICK, _FEWEST_TO_PRICE, _MOST_GROUPS = 10, 20, 600
# In milliseconds of one core.
BUDGET = 24_000  # for one seat's deal
_A_SAMPLE, _A_TURN = 0.5, 0.007  # the first for each rival and round
_USUAL_ROUNDS, _FEWEST_ROUNDS_LEFT = 9, 4


class Rolled(NamedTuple):
    best: str
    loss: Estimate
    rollouts: int


@dataclass(frozen=True, eq=False)
class _AfterStaying(GameSource):
    """With a discard already made, since a branch's discard goes out where it can."""

    source: GameSource
    discard: int

    def games(self, job: Any, first: int, count: int, stop: NDArray[np.uint8] | None) -> Array:
        games = self.source.games(job, first, count, stop)
        if stop is None or not stop[0]:
            discard_and_stay(games, self.discard)
        return games


def doubt_in(prices: Prices, made: str) -> float:
    """The most that another move might gain, for all that the network can tell."""
    return max(_might_gain(prices, move, made) for move in prices.losses if move != made)


def _might_gain(prices: Prices, move: str, over: str) -> float:
    own, other = prices.losses[move], prices.losses[over]
    return other.value - own.value + max(own.margin, other.margin)


def roll_out(
    workers: Workers,
    deal: Sightings,
    moments: Sequence[Moment],
    opponents: SeatedOpponents,
    budget: float,
    advance: Callable[[float], None],
) -> dict[Moment, Rolled]:
    """Of one seat's decisions, those most in doubt. `advance` is given shares of the work."""
    doubts = {each: doubt_in(deal.prices(each), each.made or "") for each in moments}
    doubtful = sorted((m for m in moments if doubts[m] >= _LEAST_DOUBT), key=lambda m: -doubts[m])
    doubtful, rolled = doubtful[:_MOST_DOUBTS], {}
    for moment in doubtful:
        rolled[moment] = _Trial(workers, deal, moment, opponents).decide(budget / len(doubtful))
        advance(1 / len(doubtful))
    advance(0 if doubtful else 1)
    return rolled


class _Trial:
    def __init__(
        self, workers: Workers, deal: Sightings, moment: Moment, opponents: SeatedOpponents
    ) -> None:
        self._workers, self._moment, self._prices = workers, moment, deal.prices(moment)
        self._playing = int(deal.game(moment).seen.playing)
        self._reading = reading_of(deal.before(moment), deal.judge.rules)
        hero = moment.seat - 1
        table = Branch(opponents.branch().by_seat(hero), judged=hero)
        seed = deal.seed_for(moment.seat, moment.turn, -1 - moment.has_drawn)
        policies = (*opponents.policies, deal.judge.expert)
        job = Job(deal.judge.rules, policies, (table,), seed, ("chips",), deals_per_start=GROUP)
        self._job = judged(job)

    def decide(self, budget: float) -> Rolled:
        made, prices = self._moment.made or "", self._prices
        others = (
            m for m in prices.losses if m != made and _might_gain(prices, m, prices.best) >= 0
        )
        moves = [made, *list(others)[:_MOST_RIVAL_MOVES]]
        picking = self._groups(_SHARE_TO_PICK * budget, len(moves), _FEWEST_TO_PICK)
        best = self._pick(moves, self._play(moves, range(picking)))
        if best == made:
            return Rolled(made, NO_LOSS, picking * GROUP)
        pricing = self._groups((1 - _SHARE_TO_PICK) * budget, 2, _FEWEST_TO_PRICE)
        chips = self._play([made, best], range(picking, picking + pricing))
        return Rolled(best, mean_of(chips[:, 1] - chips[:, 0]), pricing * GROUP)

    def _groups(self, budget: float, moves: int, fewest: int) -> int:
        turns = self._playing * max(_FEWEST_ROUNDS_LEFT, _USUAL_ROUNDS - self._moment.round)
        sampling = (self._job.seats - 1) * self._moment.round * _A_SAMPLE
        groups = int(budget / (sampling + GROUP * moves * turns * _A_TURN))
        return max(fewest, min(_MOST_GROUPS, groups))

    def _pick(self, moves: list[str], chips: Floats) -> str:
        """By the rollouts and the network together, each weighed by its precision."""
        gains = chips - chips[:, [moves.index(self._prices.best)]]

        def worth(move: str) -> float:
            rolled, guess = gains[:, moves.index(move)], self._prices.losses[move]
            noise, error = rolled.var(ddof=1) / len(rolled), (guess.margin / Z95) ** 2
            trust = error / (error + noise) if noise else 1.0
            return float(trust * rolled.mean() - (1 - trust) * guess.value)

        return max(moves, key=worth)

    def _play(self, moves: list[str], groups: range) -> Floats:
        """[group, move]: mean chips, less their luck. Every move meets the same cards."""
        staying = [m for m in moves if m.startswith("discard") and self._wins(m)]
        forced = [move for move in moves if move not in staying]
        table, found = self._job.branches[0], {}
        if forced:
            branches = tuple(replace(table, action=m.split()[0], card=_card(m)) for m in forced)
            job = replace(self._job, branches=branches, start=self._reading)
            found = dict(zip(forced, self._means(job, groups).T, strict=True))
        for move in staying:
            job = replace(self._job, start=_AfterStaying(self._reading, _card(move)))
            found[move] = self._means(job, groups)[:, 0]
        return np.column_stack([found[move] for move in moves])

    def _wins(self, discard: str) -> bool:
        return discard.replace("discard", "out") in self._prices.losses

    def _means(self, job: Job, groups: range) -> Floats:
        chunks = split(range(groups.start * GROUP, groups.stop * GROUP), _GROUPS_A_CHUNK * GROUP)
        by_seat = np.concatenate(list(self._workers.map(job, chunks, _group_means)))
        return by_seat[:, :, self._moment.seat - 1]


def _group_means(fields: Fields, deals: range) -> Floats:
    """[group, branch, seat]"""

    def totals(name: str) -> NDArray[np.int64]:
        by_group = fields[name].reshape(-1, GROUP, *fields[name].shape[1:])
        return np.asarray(by_group.sum(axis=1, dtype=np.int64))

    luck = totals(JUDGED_LUCK) / LUCK_SCALE if JUDGED_LUCK in fields else 0
    return np.asarray((totals("chips") - _WORTH_OF_LUCK * luck) / GROUP)


def _card(move: str) -> int:
    return CARD_BY_NAME.get(move.split()[-1], NO_CARD)
