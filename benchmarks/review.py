"""Whether `review` is right, and how long it takes: `python -m benchmarks.review PART`.

losses  one player's summed quick losses at a table of expert, against its true deficit there
rolled  the same with rollouts, at less than the usual effort; and the network's margins
luck    its mean and the variance that it takes out, with every hand known
club    summed losses against the true deficit, and luck, at a mixed table of six
time    CPU time a deal
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import dragulji as dg
from benchmarks.folding import CLUB
from benchmarks.tables import print_table
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.experiments.paired import paired_gain
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.records.record import DealRecord, seen_from
from dragulji.analysis.review import review as reviewing
from dragulji.analysis.stats.intervals import Estimate, around, mean_of, rate
from dragulji.sim.play.job import Branch, Job

SEED = 2024
_HEROES = ("greedy", "opener", "expert")
_ALIKE = ("expert", "strong", "opener", "greedy")
_MIXED = (("greedy", "expert"), ("random", "expert"), ("expert", "greedy"))
_GAMES_FOR_A_DEFICIT = 40_000
_AT_A_CLUB = ("expert:pass=solved,drop=solved", "expert:pass=never,drop=never", "casual", "greedy")
_HOUSES = {
    "standard": {},
    "house": {"gems_pay": "held", "chips": {"pass_fee": 2, "no_opening": 16}},
}
_LESS_EFFORT = 5


def deals_of(hero: str, table: str, players: int, deals: int) -> Iterator[tuple[int, DealRecord]]:
    """The hero's seat, which goes round, and the record."""
    rules = dg.Rules()
    policies = tuple(dg.Policy(name).seated(players, rules) for name in (table, hero))
    lineups = [tuple(int(at == seat) for at in range(players)) for seat in range(players)]
    jobs = [Job(rules, policies, (Branch(each),), SEED, ("chips",)) for each in lineups]
    for deal in range(deals):
        yield deal % players + 1, record_deal(jobs[deal % players], deal)[1]


def own_views(hero: str, players: int, deals: int) -> list[DealRecord]:
    return [seen_from(record, seat) for seat, record in deals_of(hero, "expert", players, deals)]


def edge_of(hero: str, table: str, players: int) -> Estimate:
    if hero == table:
        return around(0.0, 0.0)
    found = dg.compare(hero, table, players=players, deals=_GAMES_FOR_A_DEFICIT, seed=SEED + 1)
    return Estimate(found.edge, *found.edge_ci95)


def report_losses(players: int, deals: int, heroes: list[str]) -> None:
    rows = []
    for hero in heroes:
        found = dg.review(own_views(hero, players, deals), quick=True).deals
        edge = edge_of(hero, "expert", players)
        ratio = found.chips.var() / (found.chips - found.luck).var()
        loss, luck = mean_of(found.loss), mean_of(found.luck)
        rows.append((hero, deals, around(0 - edge.value, edge.margin), loss, luck, f"{ratio:.1f}"))
    print_table(("Player", "Deals", "Deficit", "Quick loss", "Own luck", "Variance ratio"), rows)


def report_rolled(players: int, deals: int, heroes: list[str]) -> None:
    reviewing.BUDGET //= _LESS_EFFORT
    rows, pairs = [], []
    for hero in heroes:
        records = own_views(hero, players, deals)
        quick, rolled = dg.review(records, quick=True), dg.review(records)
        more, found = rolled.deals.loss - quick.deals.loss, rolled.decisions
        mistakes = f"{found.mistake.sum()} of {len(found)}"
        rows.append((hero, deals, mean_of(rolled.deals.loss), mean_of(more), mistakes))
        same = ["deal", "turn", "made", "best"]
        pairs.append(
            found[found.rollouts > 0].merge(quick.decisions, on=same, suffixes=("", "_net"))
        )
    print_table(("Player", "Deals", "Rolled-out loss", "Less the quick loss", "Mistakes"), rows)
    both = pd.concat(pairs).query("made != best")
    margins = np.hypot(both.loss_high - both.loss, both.loss_high_net - both.loss_net)
    both = both.assign(within=(both.loss - both.loss_net).abs() <= margins)
    print_table(
        ("Kind", "Priced both ways", "Network", "Rollouts", "Within both margins"),
        [
            (kind, len(own), f"{own.loss_net.mean():.2f}", mean_of(own.loss), _share(own.within))
            for kind, own in [*both.groupby("kind"), ("all", both)]
        ],
    )


def _share(hits: Any) -> str:
    share = rate(hits.sum(), len(hits))
    return f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"


def report_luck(players: int, deals: int, heroes: list[str]) -> None:
    rows = []
    for hero, table in [*((name, name) for name in _ALIKE), *_MIXED]:
        if heroes and hero not in heroes:
            continue
        seats, records = zip(*deals_of(hero, table, players, deals), strict=True)
        found = dg.review(records, quick=True).deals
        own = found[found.seat == np.array(seats)[found.deal]]
        rows.append((hero, table, deals, mean_of(own.luck), _variance_ratio(found, "luck")))
    print_table(("Player", "Table", "Deals", "Luck", "Variance ratio"), rows, left=(0, 1))


def report_club(_players: int, deals: int, heroes: list[str]) -> None:
    """The reviewed player takes each seat in turn, and the review is told who the rivals are."""
    rows = []
    for house, hero in product(_HOUSES, heroes):
        setting = read_setting(None, CLUB, dg.Rules(**_HOUSES[house]))
        job = setting.seat(dg.Policy(hero)).job(SEED, ("chips",))
        records = [seen_from(record_deal(job, n)[1], n % job.seats + 1) for n in range(deals)]
        found = dg.review(records, quick=True, opponents=CLUB).deals
        both = setting.seat(dg.Policy("expert"), dg.Policy(hero)).job(SEED + 1, ("chips",))
        with open_workers() as workers:
            deficit = paired_gain(workers, both, range(20 * deals), "Playing")
        rows.append((house, hero, deficit, mean_of(found.loss), mean_of(found.luck)))
    print_table(("Rules", "Player", "Deficit", "Quick loss", "Luck"), rows, left=(0, 1))


def _variance_ratio(found: pd.DataFrame, column: str) -> str:
    """Over all seats, with the interval from resampling the deals."""
    chips, left = (
        np.square(each).groupby(found.deal).sum().to_numpy()
        for each in (found.chips, found.chips - found[column])
    )
    picks = np.random.default_rng(SEED).integers(len(chips), size=(1000, len(chips)))
    low, high = np.quantile(chips[picks].sum(axis=1) / left[picks].sum(axis=1), [0.025, 0.975])
    return f"{chips.sum() / left.sum():.1f} ({low:.1f} to {high:.1f})"


def report_time(players: int, deals: int, heroes: list[str]) -> None:
    def seconds(work: Callable[[Any], object], inputs: list[Any], passes: int = 3) -> str:
        """Other work on the machine only ever adds time, so the quickest pass is the truest."""
        times = []
        for _pass in range(passes):
            start = time.process_time()
            for each in inputs:
                work(each)
            times.append((time.process_time() - start) / len(inputs))
        return f"{min(times):.3f}"

    def quick(record: DealRecord) -> object:
        return dg.review(record, quick=True)

    own, table = own_views("greedy", players, deals), dg.Table(players)
    table.apply("stock")
    rows = [("Quick, one seat of greedy", seconds(quick, own))]
    for name in ("expert", "greedy"):
        records = [record for _seat, record in deals_of(name, name, players, deals)]
        rows.append((f"Quick, every seat of {name}", seconds(quick, records)))
    rows.append(
        ("Rollouts, one seat of greedy", seconds(dg.review, own[: max(1, deals // 10)], passes=1))
    )
    rows.append(("move_values", seconds(dg.move_values, [table.record()] * deals)))
    print_table(("Work", "CPU seconds"), rows)


_PARTS = {
    "losses": (report_losses, 1200, _HEROES),
    "rolled": (report_rolled, 24, _HEROES),
    "luck": (report_luck, 300, ()),
    "club": (report_club, 300, _AT_A_CLUB),
    "time": (report_time, 30, ()),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.review",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("part", choices=_PARTS)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--deals", type=int, help="for each row")
    parser.add_argument("--only", nargs="+", metavar="POLICY", help="the players to review")
    options = parser.parse_args()
    if options.deals is not None and options.deals < 2:
        parser.error("--deals must be at least 2")
    report, deals, heroes = _PARTS[options.part]
    report(options.players, options.deals or deals, options.only or list(heroes))


if __name__ == "__main__":
    main()
