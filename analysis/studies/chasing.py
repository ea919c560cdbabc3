"""`dragulji.chase_prices`: what chasing each bonus meld gains or loses against ignoring it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.paired import hero_rows, priced, steady_chips
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, sizes_to_fit
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike, without_folding
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.analysis.studies.chase_prices import EFFORTS, FEWEST_DEALS, SUMS, TARGETS, ChasePrices
from dragulji.analysis.studies.sizes import USUAL_SIZES
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Fields, Job, Start

_FIELDS = (
    "reached",
    "chips",
    "void",
    *(field for target in TARGETS.values() for field in (target.fact, target.laid)),
)
_MOST_CLASSES = max(len(target.classes) for target in TARGETS.values())
_CHUNK = 250


def chase_prices(
    players: Sizes | None = None,
    *,
    deals: int | str = 20_000,
    policy: PolicyLike = DEFAULT_POLICY,
    opponents: Policies | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> ChasePrices:
    """Price chasing each bonus meld, as `policy` usually does and hard, against ignoring it.

    At each table size, `deals` deals are played every way by one player, with nobody passing. The
    others play their cards as `opponents` do, or else as `policy` does.
    """
    rivals = opponents_if_any(opponents)
    sizes = sizes_to_fit(players, rivals, USUAL_SIZES)
    deals, seed = parse_count("deals", deals, low=FEWEST_DEALS), check_seed(seed)
    usual, house = Policy(policy), resolve_rules(rules)
    if not TARGETS.keys() <= usual.settings.keys():
        raise InputError(f"{usual.name} has no settings for chasing; use a policy such as strong")
    sums = {}
    with open_workers(threads, scheduler) as workers:
        for size in sizes:
            label = f"{size} players"
            job, price = priced(workers, chase_job(usual, size, house, seed, rivals), deals, label)
            sums[size] = workers.total(job, range(deals), partial(sums_of, price), label, _CHUNK)
    return ChasePrices(usual, rivals, deals, seed, sums)


def chase_job(
    policy: Policy, players: int, rules: Rules, seed: int, opponents: Opponents | None = None
) -> Job:
    """Branch 0 is the usual play. Then, for each meld, ignoring it and chasing it hard."""
    usual = without_folding(policy)
    changes: list[dict[str, Any]] = [{meld: w} for meld in TARGETS for w in (0, HARD_CHASE)]
    policies = [usual, *(Policy(usual, **change) for change in changes)]
    heroes = [each._seated(players, rules) for each in policies]
    others = (opponents or Opponents((policy,))).never_folding().seated(players, rules)
    return replace(others.job(rules, heroes, seed, _FIELDS), start=Start(round=1))


def sums_of(price: float, fields: Fields, chunk: range) -> NDArray[np.int64]:
    """[meld, effort, class, sum]. A deal that ends before the hero's first turn has no hero."""
    own = hero_rows(fields)[1]
    chips = steady_chips(own, price)
    sums = np.zeros((len(TARGETS), len(EFFORTS), _MOST_CLASSES, len(SUMS)), np.int64)
    for number, target in enumerate(TARGETS.values()):
        classes = np.minimum(own[target.fact][:, 0], len(target.classes) - 1)
        laid, ignoring = own[target.laid] > 0, 1 + 2 * number
        for effort, chasing in enumerate((0, ignoring + 1)):
            gain = chips[:, chasing] - chips[:, ignoring]
            void = own["void"][:, chasing] | own["void"][:, ignoring]
            before, after = laid[:, ignoring], laid[:, chasing]
            columns = np.ones_like(gain), void, gain, gain**2, before, after, after & ~before
            np.add.at(sums[number, effort], classes, np.column_stack(columns))
    return sums
