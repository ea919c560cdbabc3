"""`dragulji.chase_prices`: what chasing each bonus meld gains or loses against ignoring it."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.paired import hero_rows, priced, steady_chips
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike, without_folding
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.analysis.studies.chase_prices import EFFORTS, FEWEST_DEALS, SUMS, TARGETS, ChasePrices
from dragulji.analysis.studies.sizes import USUAL_SIZES
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count, table_sizes
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Branch, Fields, Job, Start

_FIELDS = (
    "reached",
    "chips",
    "void",
    *(field for target in TARGETS.values() for field in (target.fact, target.laid)),
)
_MOST_CLASSES = max(len(target.classes) for target in TARGETS.values())
_CHUNK = 250


def chase_prices(
    players: Sizes = USUAL_SIZES,
    *,
    deals: int | str = 20_000,
    policy: PolicyLike = DEFAULT_POLICY,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> ChasePrices:
    """Price chasing each bonus meld, as `policy` usually does and hard, against ignoring it.

    At each table size, `deals` deals are played every way by one player, with nobody passing.
    """
    sizes = table_sizes(players)
    deals, seed = parse_count("deals", deals, low=FEWEST_DEALS), check_seed(seed)
    usual, house = Policy(policy), resolve_rules(rules)
    if not TARGETS.keys() <= usual.settings.keys():
        raise InputError(f"{usual.name} has no settings for chasing; use a policy such as strong")
    sums = {}
    with open_workers(threads, scheduler) as workers:
        for size in sizes:
            label = f"{size} players"
            job, price = priced(workers, chase_job(usual, size, house, seed), deals, label)
            sums[size] = workers.total(job, range(deals), partial(sums_of, price), label, _CHUNK)
    return ChasePrices(usual, deals, seed, sums)


def chase_job(policy: Policy, players: int, rules: Rules, seed: int) -> Job:
    """Branch 0 is the usual play. Then, for each meld, ignoring it and chasing it hard."""
    usual = without_folding(policy)
    changes: list[dict[str, Any]] = [{meld: w} for meld in TARGETS for w in (0, HARD_CHASE)]
    policies = [usual, *(Policy(usual, **change) for change in changes)]
    branches = tuple(Branch((0,) * players, hero_plays=n) for n in range(len(policies)))
    seated = tuple(each._seated(players, rules) for each in policies)
    return Job(rules, seated, branches, seed, _FIELDS, Start(round=1))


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
