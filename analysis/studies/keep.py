"""`dragulji.keep_values`: what keeping a hand gains over passing or dropping it, by class."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from dragulji.analysis.compute.paired import hero_rows, priced, steady_chips
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.studies.classes import (
    HAND_CLASS,
    class_codes,
    facts_behind,
)
from dragulji.analysis.studies.keep_sums import Classes, ClassSums
from dragulji.analysis.studies.keep_values import KeepValues
from dragulji.analysis.text.counts import Sizes, check_seed, is_several, parse_count, table_sizes
from dragulji.sim.base.actions import DROPPED, PASSED
from dragulji.sim.base.errors import one_of
from dragulji.sim.play.job import Branch, Fields, Job, Start
from dragulji.sim.seen.conditions import FACT_NAMES

_STATUSES = {"pass": PASSED, "drop": DROPPED}


def keep_values(
    players: Sizes = 4,
    *,
    decision: str = "pass",
    by: str | Iterable[str] = HAND_CLASS,
    policy: PolicyLike = BEST_POLICY,
    deals: int | str = 50_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> KeepValues:
    """Price keeping against passing (round one) or dropping (round three), for classes of hands.

    In each of `deals` deals a table, one seat's choice is played both ways. `by` takes `opening`
    and anything that a pass rule may ask about, such as `gems`, `wilds`, `seat` or `playing`.
    """
    sizes, deals, seed = table_sizes(players), parse_count("deals", deals), check_seed(seed)
    one_of("decision", decision, ROUNDS)
    keys, table, house = _checked_keys(by), Policy(policy), resolve_rules(rules)
    facts = dict.fromkeys(f"at_{fact}" for name in keys for fact in facts_behind(name))
    jobs = [
        Job(
            house,
            (table._seated(size, house),),
            tuple(Branch((0,) * size, action=action) for action in ("keep", decision)),
            seed,
            ("reached", "chips", "status", "won", "void", *facts),
            Start(round=ROUNDS[decision]),
        )
        for size in sizes
    ]
    cells = Classes()
    with open_workers(threads, scheduler) as workers:
        for job in jobs:
            label = f"Keep or {decision}, {job.seats} players"
            played, price = priced(workers, job, deals, label)
            reduce = partial(_sums_by_class, keys, _STATUSES[decision], price)
            cells += workers.total(played, range(deals), reduce, label)
    fee = house.chips.pass_fee if decision == "pass" else house.chips.drop_fee
    return KeepValues(decision, keys, cells, sizes, table.name, deals, seed, fee)


def _checked_keys(by: str | Iterable[str]) -> tuple[str, ...]:
    known = ("opening", *FACT_NAMES)
    names = [one_of("class", name, known) for name in (by if is_several(by) else [by])]
    return tuple(dict.fromkeys(["players", *names]))


def _sums_by_class(
    by: tuple[str, ...], folded: int, price: float, fields: Fields, chunk: range
) -> Classes:
    deals, own = hero_rows(fields)
    keep, fold = steady_chips(own, price).T
    gain = keep - fold
    # Folding costs the fee, unless the deal is void; winning earns it from all who folded.
    fees_won = own["won"][:, 0] * (fields["status"][deals, 0] == folded).sum(axis=1)
    slope = 1 - own["void"][:, 1] + fees_won
    void = own["void"].max(axis=1)
    terms = [np.ones_like(gain), void, keep, keep**2, gain, gain**2, slope, slope**2, gain * slope]
    codes = [class_codes(name, lambda fact: own[f"at_{fact}"][:, 0]) for name in by]
    keys, places = np.unique(np.column_stack(codes), axis=0, return_inverse=True)
    sums: Any = np.zeros((len(keys), len(terms)), np.int64)
    np.add.at(sums, places.ravel(), np.column_stack(terms))
    return Classes(
        {tuple(key): ClassSums(*row) for key, row in zip(keys.tolist(), sums.tolist(), strict=True)}
    )
