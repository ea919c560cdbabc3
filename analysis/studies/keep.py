"""`dragulji.keep_values`: what keeping a hand gains over passing or dropping it, by class."""

from dataclasses import dataclass
from functools import partial

from dragulji.analysis.compute.paired import priced
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.lineup import Opponents, Policies, opponents_if_any, sizes_to_fit
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.studies.classes import HAND_CLASS
from dragulji.analysis.studies.keep_classes import By, built_in_codes, own_classes, read_classes
from dragulji.analysis.studies.keep_deals import (
    CARD_FIELDS,
    MAX_SAMPLES,
    ROW_FIELDS,
    KeepDeals,
    deals_in,
    joined_deals,
)
from dragulji.analysis.studies.keep_sums import Classes
from dragulji.analysis.studies.keep_values import KeepValues
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count
from dragulji.sim.base.errors import InputError, one_of
from dragulji.sim.play.job import Fields, Job, Start


def keep_values(
    players: Sizes | None = None,
    *,
    decision: str = "pass",
    by: By = HAND_CLASS,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    deals: int | str = 50_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> KeepValues:
    """Price keeping against passing (round one) or dropping (round three), for classes of hands.

    In each of `deals` deals a table, one seat's choice is played both ways. `by` takes `opening`,
    any feature, a condition, or a function from a DataFrame of hands (`open`, `cards` and the
    features) to a Series of classes; or a list of these. The others play as `opponents` do, or
    else as `policy` does.
    """
    rivals = opponents_if_any(opponents)
    sizes, deals = sizes_to_fit(players, rivals), parse_count("deals", deals)
    seed, decision = check_seed(seed), one_of("decision", decision, ROUNDS)
    levels, player, house = read_classes(by), Policy(policy), resolve_rules(rules)
    functions = {name: each for name, each in levels.items() if each is not None}
    has_samples = deals * len(sizes) <= MAX_SAMPLES
    if functions and not has_samples:
        raise InputError(f"a function in by takes at most {MAX_SAMPLES:,} deals in all")
    fields = (*ROW_FIELDS, *[CARD_FIELDS[decision]] * has_samples)
    jobs = []
    for size in sizes:
        others = (rivals or Opponents((player,))).seated(size, house)
        policies = (*others.policies, player._seated(size, house))
        branches = tuple(others.branch(action=action) for action in ("keep", decision))
        jobs.append(Job(house, policies, branches, seed, fields, Start(round=ROUNDS[decision])))
    found, keys = _Found(Classes(), []), tuple(name for name in levels if name not in functions)
    with open_workers(threads, scheduler) as workers:
        for job in jobs:
            label = f"Keep or {decision}, {job.seats} players"
            played, price = priced(workers, job, deals, label)
            reduce = partial(_reduced, keys, decision, price, has_samples)
            found += workers.total(played, range(deals), reduce, label)
    samples, cells, own = joined_deals(found.parts) if has_samples else None, found.cells, {}
    if samples and functions:
        hands = samples.hands()
        own = {name: own_classes(name, each, hands) for name, each in functions.items()}
        cells = samples.sums_by_class(
            [
                own[name][0] if name in own else built_in_codes(name, samples.facts)
                for name in levels
            ]
        )
    fee = house.chips.pass_fee if decision == "pass" else house.chips.drop_fee
    played_by = player.name, rivals
    return KeepValues(
        decision, tuple(levels), cells, sizes, *played_by, deals, seed, fee, samples, own
    )


@dataclass(frozen=True)
class _Found:
    cells: Classes
    parts: list[KeepDeals]

    def __add__(self, other: "_Found") -> "_Found":
        return _Found(self.cells + other.cells, self.parts + other.parts)


def _reduced(
    by: tuple[str, ...], decision: str, price: float, keeps_all: bool, fields: Fields, chunk: range
) -> _Found:
    deals = deals_in(decision, price, fields, chunk)
    cells = deals.sums_by_class([built_in_codes(name, deals.facts) for name in by])
    return _Found(cells, [deals] * keeps_all)
