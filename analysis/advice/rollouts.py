"""Play some options of a position from the same sampled deals, and sum up what happens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.advice.effort import Plan
from dragulji.analysis.advice.options import Option
from dragulji.analysis.advice.rivals import sum_up_rivals
from dragulji.analysis.compute.judging import judged_controls
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.stats.groups import GroupedProducts, GroupedRates, SteadyGroups
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import OUT, PILE, PLAYING
from dragulji.sim.base.cards import LANE
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import (
    CHIP_FIELDS,
    HELD_CARDS,
    JUDGED_LUCK,
    START_LUCK,
    TURN_LOG,
    Fields,
)
from dragulji.sim.play.turn_log import TURN_COLUMNS

EVENTS = ("out", "no_opening", "taken", "void")  # `taken`: the next player takes the discard
_MOST_A_CHUNK, _WORK_A_CHUNK = 500, 150_000


@dataclass(frozen=True)
class RolloutSums:
    """Exact sums over the rollouts of some options, all on the same deals."""

    options: tuple[Option, ...]
    # The columns are ones, each of CHIP_FIELDS for each option, and the controls: any judged luck
    # of each option, then any luck of the start.
    chips: GroupedProducts
    events: GroupedRates  # [event, option]
    thrown: NDArray[np.int64]  # by card, how often the hero discarded it after taking the pile
    rivals: GroupedRates  # of `sum_up_rivals`

    def __add__(self, other: "RolloutSums") -> "RolloutSums":
        return RolloutSums(
            self.options,
            self.chips + other.chips,
            self.events + other.events,
            self.thrown + other.thrown,
            self.rivals + other.rivals,
        )

    @property
    def count(self) -> int:
        return self.chips.count

    def only(self, options: Sequence[Option]) -> "RolloutSums":
        """What the same deals give when only these options are played."""
        kept, each = [self.options.index(option) for option in options], len(self.options)
        blocks = len(CHIP_FIELDS) + (self._controls >= each)
        columns = [0, *(1 + block * each + at for block in range(blocks) for at in kept)]
        columns += range(1 + blocks * each, self.chips.of_samples.shape[1])
        events = GroupedRates(self.events.sums[..., kept])
        return replace(self, options=tuple(options), chips=self.chips.only(columns), events=events)

    def ranking(self) -> list[Option]:
        # Rounding keeps options that play alike in their order, whatever the last bits say.
        totals = self._steady.totals[1 : 1 + len(self.options)].round(4)
        return [self.options[at] for at in np.argsort(-totals, kind="stable")]

    def mean(self, mix: dict[Option, float], field: str = "chips", claims: int = 1) -> Estimate:
        """Of the sum of these options' results, each times its weight."""
        first = 1 + CHIP_FIELDS.index(field) * len(self.options)
        columns = {first + self.options.index(each): weight for each, weight in mix.items()}
        return self._steady.mean(columns, claims)

    def edge(self, option: Option, other: Option, claims: int = 1) -> Estimate:
        """The chips that one option gains over another."""
        own, others = (1 + self.options.index(each) for each in (option, other))
        products = self.chips.of_samples
        squares = products[:, own, own] + products[:, others, others]
        if not (squares - 2 * products[:, own, others]).any():
            return Estimate(0.0, 0.0, 0.0)  # exactly: rounding must not make a tie clear
        return self.mean({option: 1, other: -1}, claims=claims)

    def rate(self, event: str, option: Option) -> Estimate:
        return self.events.rate(EVENTS.index(event), self.options.index(option))

    @property
    def _controls(self) -> int:
        return int(self.chips.of_samples.shape[1]) - 1 - len(CHIP_FIELDS) * len(self.options)

    @cached_property
    def _steady(self) -> SteadyGroups:
        return self.chips.without_luck(judged_controls(self._controls))


class _Place(NamedTuple):
    """As much of a position as has to travel to a worker."""

    hero: int
    round: int
    open_card: int
    rules: Rules


def price(workers: Workers, plan: Plan, options: Sequence[Option], deals: range) -> RolloutSums:
    """Roll these options out on those deals, which must begin at a multiple of `plan.chain`.

    Ranges that do not overlap are independent, so one can pick a move and another price it.
    """
    assert deals.start % plan.chain == 0
    chunk = min(_MOST_A_CHUNK, 1 + int(_WORK_A_CHUNK / plan.cost(options)))
    at = plan.position
    place = _Place(at.seat - 1, at.round, at.open_card, plan.job.rules)
    reduce = partial(_sum_up, tuple(options), plan.chain, place)
    job, label = plan.job_for(options), _("Playing it out")
    sums: RolloutSums = workers.total(job, deals, reduce, label, plan.whole_chains(chunk))
    return sums


def _sum_up(
    options: tuple[Option, ...], chain: int, place: _Place, fields: Fields, deals: range
) -> RolloutSums:
    hero = place.hero
    reached = np.flatnonzero(fields["reached"][:, 0, hero])
    numbers = deals.start + reached

    def own(name: str) -> NDArray[np.int64]:
        return fields[name][reached, :, hero].astype(np.int64)

    columns = [np.ones(len(reached), np.int64), *map(own, CHIP_FIELDS)]
    columns += [own(JUDGED_LUCK)] if JUDGED_LUCK in fields else []
    columns += [own(START_LUCK)[:, 0]] if START_LUCK in fields else []
    turns = fields.get(TURN_LOG, np.zeros((0, len(TURN_COLUMNS)), np.int32))
    taken, thrown = _first_turns(turns, place, len(deals), options)
    unopened = (own("status") == PLAYING) & (own("laid_opening") == 0) & (own("void") == 0)
    events = np.stack([own("status") == OUT, unopened, taken[reached], own("void") != 0], axis=1)
    return RolloutSums(
        options,
        GroupedProducts.of(np.column_stack(columns), numbers, chain),
        GroupedRates.of(events, np.array(True), numbers // chain),
        thrown,
        sum_up_rivals(fields[HELD_CARDS][reached], numbers // chain, place.open_card, place.rules),
    )


def _first_turns(
    turns: NDArray[np.int32],
    place: _Place,
    deals: int,
    options: tuple[Option, ...],
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Whether the next player took the hero's discard, by [deal, option]; and `thrown`."""
    log = dict(zip(TURN_COLUMNS, turns.T, strict=False))
    deal, branch = log["index"], log["branch"]
    own = np.flatnonzero((log["seat"] == place.hero) & (log["round"] == place.round))
    after = np.minimum(own + 1, len(turns) - 1)
    follows = (after > own) & (deal[after] == deal[own]) & (branch[after] == branch[own])
    taken = np.zeros((deals, len(options)), bool)
    taken[deal[own], branch[own]] = follows & (log["action"][after] == PILE)
    takes_pile = np.array([option.action == "pile" for option in options])
    return taken, np.bincount(log["discard"][own[takes_pile[branch[own]]]], minlength=4 * LANE)
