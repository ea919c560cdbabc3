"""Play some options of a position from the same sampled deals, and sum up what happens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.evaluation.plan import BONUS_MELDS, RolloutPlan
from dragulji.analysis.evaluation.standings import TOP, TOP_PARTS, Endings
from dragulji.analysis.experiments.luck import luck_control
from dragulji.analysis.model.move import Move
from dragulji.analysis.stats.accumulator import Accumulator, RateArray
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import DROPPED, OUT, PILE, PLAYING
from dragulji.sim.base.cards import JOKER, LANE, NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import Bag
from dragulji.sim.hand.bits import SUITED
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.hand.search import distance
from dragulji.sim.play.job import (
    CHIP_FIELDS,
    HELD_CARDS,
    JUDGED_LUCK,
    START_LUCK,
    TURN_LOG,
    Fields,
)
from dragulji.sim.play.turn_log import TURN_COLUMNS

# `taken` is that the next player takes the discard, and a meld that it is laid.
EVENTS = ("out", "no_opening", "taken", "void", "drop", *BONUS_MELDS)
_MOST_A_CHUNK, _WORK_A_CHUNK = 500, 150_000
_CARDS = 4 * LANE
HAS_OPENING, NEAR_OUT = _CARDS, _CARDS + 1  # after a column for each card


class Details(NamedTuple):
    """What happened in the rollouts, beside the chips."""

    events: RateArray  # [event, option]
    thrown: NDArray[np.int64]  # by card, how often the hero discarded it after taking the pile
    rivals: RateArray  # [seat, card], and then HAS_OPENING and NEAR_OUT


@dataclass(frozen=True)
class RolloutSums:
    """Exact sums over the rollouts of some options, all on the same deals."""

    options: tuple[Move, ...]
    chips: Accumulator  # a column is a field and an option
    more: Details | None
    goal: str = "chips"  # the field that options are ranked by; TOP is in percentage points

    def __add__(self, other: "RolloutSums") -> "RolloutSums":
        more = self.more and other.more and Details(*map(add, self.more, other.more))
        return RolloutSums(self.options, self.chips + other.chips, more, self.goal)

    @property
    def count(self) -> int:
        return self.chips.count

    @property
    def details(self) -> Details:
        assert self.more is not None  # the plan had no budget
        return self.more

    def only(self, options: Sequence[Move]) -> "RolloutSums":
        """Return what the same deals give when only these options are played."""
        kept = [self.options.index(option) for option in options]
        columns = [START_LUCK, *product((*CHIP_FIELDS, TOP, JUDGED_LUCK), options)]
        more = self.more and self.more._replace(events=RateArray(self.more.events.sums[..., kept]))
        return RolloutSums(tuple(options), self.chips.only(columns), more, self.goal)

    def ranking(self) -> list[Move]:
        # Rounding keeps options that play alike in their order, whatever the last bits say.
        return sorted(
            self.options, key=lambda each: -round(self.mean({each: 1}, self.goal).value, 8)
        )

    def mean(self, mix: dict[Move, float], field: str = "chips", claims: int = 1) -> Estimate:
        """Estimate the sum of these options' results, each times its weight."""
        parts = TOP_PARTS if field == TOP else 1
        return self.chips.mean(
            {(field, each): weight / parts for each, weight in mix.items()}, claims
        )

    def edge(self, option: Move, other: Move, claims: int = 1) -> Estimate:
        """Estimate what one option gains over another, in the units of the goal."""
        gain = self.chips.difference((self.goal, option), (self.goal, other), claims)
        return Estimate(*(each / TOP_PARTS for each in gain)) if self.goal == TOP else gain

    def rate(self, event: str, option: Move) -> Estimate:
        return self.details.events.rate(EVENTS.index(event), self.options.index(option))


class _Place(NamedTuple):
    """As much of a position as has to travel to a worker."""

    hero: int
    round: int
    open_card: int
    rules: Rules
    own_names: NDArray[np.int32]  # by canonical card, and NO_CARD last
    endings: Endings | None


def roll_out(
    workers: Workers, plan: RolloutPlan, options: Sequence[Move], deals: range
) -> RolloutSums:
    """Roll these options out on those deals, which must begin at a multiple of `plan.chain`.

    Ranges that do not overlap are independent, so one can pick a move and another price it.
    """
    assert deals.start % plan.chain == 0
    chunk = min(_MOST_A_CHUNK, 1 + int(_WORK_A_CHUNK / plan.cost(options)))
    at, own_names = plan.position, np.zeros(_CARDS + 1, np.int32)
    own_names[list(plan.names.values())] = list(plan.names)
    place = _Place(at.seat - 1, at.round, at.open_card, at.rules, own_names, plan.endings)
    reduce = partial(_sum_up, tuple(options), plan.chain, place)
    job, label = plan.job_for(options), _("Playing it out")
    sums: RolloutSums = workers.total(job, deals, reduce, label, plan.whole_chains(chunk))
    return sums


def _sum_up(
    options: tuple[Move, ...], chain: int, place: _Place, fields: Fields, deals: range
) -> RolloutSums:
    reached = np.flatnonzero(fields["reached"][:, 0, place.hero])
    numbers = deals.start + reached

    def own(name: str) -> NDArray[np.int32]:
        return fields[name][reached, :, place.hero]

    def columns(*names: str) -> dict[Any, NDArray[np.int32]]:
        by_name = ((name, own(name).T) for name in names if name in fields)
        return {(n, move): c for n, each in by_name for move, c in zip(options, each, strict=True)}

    luck = columns(JUDGED_LUCK)
    luck |= {START_LUCK: own(START_LUCK)[:, 0]} if START_LUCK in fields else {}
    controls = {name: luck_control(each) for name, each in luck.items()}
    results, goal = columns(*CHIP_FIELDS), TOP if place.endings else "chips"
    if place.endings:
        tops = place.endings.top_chances(fields["chips"][reached], numbers)
        results |= {(TOP, move): each for move, each in zip(options, tops.T, strict=True)}
    chips = Accumulator.of(results, numbers, controls, chain)
    if HELD_CARDS not in fields:
        return RolloutSums(options, chips, None, goal)

    turns = fields.get(TURN_LOG, np.zeros((0, len(TURN_COLUMNS)), np.int32))
    taken, thrown = _first_turns(turns, place, len(deals), options)
    unopened = (own("status") == PLAYING) & (own("laid_opening") == 0) & (own("void") == 0)
    ends = (
        own("status") == OUT,
        unopened,
        taken[reached],
        own("void") != 0,
        own("status") == DROPPED,
    )
    events = np.stack([*ends, *(own(f"laid_{meld}") > 0 for meld in BONUS_MELDS)], axis=1)
    held = place.own_names[fields[HELD_CARDS][reached]]
    rivals = _sum_up_rivals(held, numbers // chain, place.open_card, place.rules)
    rates = RateArray.of(events, np.array(True), numbers // chain)
    return RolloutSums(options, chips, Details(rates, thrown, rivals), goal)


def _sum_up_rivals(
    held: NDArray[np.int32], chains: NDArray[Any], open_card: int, rules: Rules
) -> RateArray:
    """By [seat, card or trait], from HELD_CARDS. A deal counts for the seats that are still in."""
    firsts, sample_of = np.unique(chains, return_index=True, return_inverse=True)[1:]
    terms, playing = deal_rules(open_card, rules), held[firsts, :, 0] != NO_CARD
    hands = held[firsts][playing]
    places = hands + _CARDS * np.arange(len(hands))[:, None]
    copies = np.bincount(places.ravel(), minlength=_CARDS * len(hands)).reshape(-1, _CARDS)
    bit_of = (1 << np.arange(_CARDS - 1, dtype=np.int64)) & SUITED
    once, twice, thrice = ((copies[:, :-1] > more) @ bit_of for more in range(3))
    bags = np.column_stack([once, twice, thrice, copies[:, JOKER]]).tolist()
    opening = once & once >> 1 & once >> 2 & once >> 3 & terms.opening_starts != 0
    near_out = [distance(terms, Bag(*bag)) <= 1 for bag in bags]
    hits = np.zeros((*playing.shape, NEAR_OUT + 1), bool)
    hits[playing] = np.column_stack([copies > 0, opening, near_out])
    return RateArray.of(hits[sample_of], playing[sample_of, :, None], chains)


def _first_turns(
    turns: NDArray[np.int32],
    place: _Place,
    deals: int,
    options: tuple[Move, ...],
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
    thrown = place.own_names[log["discard"][own[takes_pile[branch[own]]]]]
    return taken, np.bincount(thrown, minlength=_CARDS)
