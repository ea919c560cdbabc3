"""What the rivals' policies tend to do in public, for making up a past that was not told."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.actions import DROP, DROP_ROUND, PILE, STOCK
from dragulji.sim.base.cards import LANE, MAX_PLAYERS, NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import TURN_LOG, Branch, Job, Start, play_deals
from dragulji.sim.play.seated_policy import SeatedPolicy
from dragulji.sim.play.turn_log import TURN_COLUMNS

_DEALS, _FEWEST_LONG_ENOUGH = 120, 30
_SEED = 0  # of its own, so that every seed of a position makes up pasts alike
_UNSEEN_WEIGHT = 0.02  # as a count: any card might be thrown


@dataclass(frozen=True, eq=False)
class Tendencies:
    taking: float  # the chance of taking the pile
    dropping: NDArray[np.float64]  # the chance, by the number still in
    thrown: NDArray[np.float64]  # weights by card, of those left lying
    taken: NDArray[np.float64]


@lru_cache(maxsize=4)  # since every sample asks
def tendencies_of(job: Job, hero: int, open_card: int, round_: int) -> Tendencies:
    branch = replace(job.branches[0], action="policy", card=NO_CARD, played_on=1)
    return _tendencies(job.rules, job.policies, branch, hero, open_card, round_)


@lru_cache(maxsize=8)
def _tendencies(
    rules: Rules,
    policies: tuple[SeatedPolicy, ...],
    branch: Branch,
    hero: int,
    open_card: int,
    round_: int,
) -> Tendencies:
    start = Start(hero=hero, open_card=open_card)
    job = Job(rules, policies, (branch,), _SEED, (TURN_LOG, "rounds"), start)
    fields = play_deals(job, 0, _DEALS)
    log = dict(zip(TURN_COLUMNS, fields[TURN_LOG].T, strict=False))
    rivals, action = log["seat"] != hero, log["action"]

    # Deals that last have had fewer pick-ups than those that end.
    lasted = fields["rounds"][:, 0, 0] >= round_
    alike = lasted[log["index"]] if lasted.sum() >= _FEWEST_LONG_ENOUGH else True
    offered = alike & rivals & (log["round"] <= round_) & (log["pile_top"] != NO_CARD)
    takes, declines = offered & (action == PILE), offered & (action == STOCK)

    left = np.cumsum(action < STOCK) - (action < STOCK)
    playing = job.seats - (left - left[np.searchsorted(log["index"], log["index"])])
    may_drop = rivals & (log["round"] == DROP_ROUND)
    chances, drops = (
        np.bincount(playing[turns], minlength=MAX_PLAYERS + 1)
        for turns in (may_drop, may_drop & (action == DROP))
    )
    overall = (drops.sum() + _UNSEEN_WEIGHT) / (chances.sum() + 1)

    def by_card(turns: NDArray[np.bool_]) -> NDArray[np.float64]:
        counts = np.bincount(log["pile_top"][turns], minlength=4 * LANE)
        return np.asarray(counts + _UNSEEN_WEIGHT, np.float64)

    anywhere = log["pile_top"] != NO_CARD
    return Tendencies(
        float(takes.sum() / max(1, takes.sum() + declines.sum())),
        (drops + 5 * overall) / (chances + 5),
        by_card(anywhere & (action == STOCK)),
        by_card(anywhere & (action == PILE)),
    )
