"""Hold `club` against simulated clubs: `python -m benchmarks.club PART`.

fit       from 40 deals: the ranking's coverage, and expert's predicted chips at that club
card      what the card for the fitted club loses to the card for the true line-up
time      the CPU seconds to fit 40 deals, and 400
standings what following `advise --standings` adds to the chance of winning the evening

No member is one of the kinds that the model knows. Each part is run from one seat's records, and
from sheets of short results alone.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
import pandas as pd

import dragulji as dg
from benchmarks.folding import mean_chips
from benchmarks.tables import print_table
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.display.figures import show_share
from dragulji.analysis.experiments.paired import chips_from_hero, paired_sums
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.records.record import seen_from
from dragulji.analysis.stats.intervals import mean_of, negated, rate

NAMES = ("Ana", "Bora", "Ceca", "Dule", "Ema", "Filip")
PLAYS = ("thumb", "strong", "opener", "chaser", "thumb:keep_bonuses=0", "strong:opening=0.5")
FOLDS = (
    "pass=never,drop=never",
    "pass=opening_gap>=2 and distance>=5,drop=never",
    "pass=opening_gap>=2 and wilds==0,drop=opening_gap>=2",
    "pass=never,drop=opening_gap>=1 and distance>=4",
    "pass=opening_gap>=2,drop=opening_gap>=1 and wilds==0",
)
SOURCES = ("records", "sheets")


def random_club(seed):
    """Return the members' policies, in seat order. The first writes the records."""
    lots = np.random.default_rng(seed)
    plays = lots.choice(PLAYS, lots.integers(4, 7))
    folds = lots.choice(FOLDS, len(plays))
    return [f"{p}{',' if ':' in p else ':'}{f}" for p, f in zip(plays, folds, strict=True)]


def job_of(members, seed):
    return read_setting(None, members[1:], None).seat(dg.Policy(members[0])).job(seed, ("chips",))


def evening_of(members, deals, seed):
    """Return the first member's records and the table's sheet, with the deal going round."""
    job, records, rows = job_of(members, seed), [], []
    for deal in range(deals):
        record = record_deal(job, deal)[1]
        hero = deal % len(members)
        names = tuple(NAMES[(seat - hero) % len(members)] for seat in range(len(members)))
        records.append(replace(seen_from(record, hero + 1), names=names, chips=record.chips))
        ends = {turn.seat: turn.action for turn in record.turns if turn.leaves}
        ends |= {turn.seat: "out" for turn in record.turns if turn.out}
        rows += [
            (deal + 1, name, _STATUSES.get(ends.get(seat), "playing"), chips)
            for seat, (name, chips) in enumerate(zip(names, record.chips, strict=True), 1)
        ]
    sheet = pd.DataFrame(rows, columns=["deal", "player", "status", "chips"])
    return {"records": [each.to_dict() for each in records], "sheets": sheet}


_STATUSES = {"pass": "passed", "drop": "dropped", "out": "out"}


def fitted(sources, name, workers):
    return dg.club(sources[name], me=NAMES[0], scheduler=workers)


def fit(workers, clubs, seed):
    covered, misses = ({name: [] for name in SOURCES} for _ in range(2))
    for number in range(seed, seed + clubs):
        members = random_club(number)
        sources, job = evening_of(members, 40, number), job_of(members, number + 1)
        truth = np.concatenate(workers.run(job, range(12_000), chips_from_hero, "Playing")).mean(0)

        def expert_at(rivals, number=number):
            lineup = read_setting(None, rivals, None).seat(dg.Policy("expert"))
            return mean_chips(workers, lineup, range(3000), number)

        real = expert_at(members[1:])
        for name in SOURCES:
            club = fitted(sources, name, workers)
            rows = club.players.set_index("name").loc[list(NAMES[: len(members)])]
            covered[name] += list((rows.strength_low <= truth) & (truth <= rows.strength_high))
            misses[name].append(expert_at(club) - real)
    rows = [
        (
            name,
            show_share(rate(sum(covered[name]), len(covered[name]))),
            mean_of(misses[name]),
            f"{np.abs(misses[name]).mean():.1f}",
            f"{(np.abs(misses[name]) <= 2).sum()} of {clubs}",
        )
        for name in SOURCES
    ]
    print_table(("From", "Covered", "Predicted less real", "Mean miss", "Within 2"), rows)


def card(workers, clubs, seed):
    rows = []
    for number in range(seed, seed + clubs):
        members = random_club(number)
        sources = evening_of(members, 40, number)
        tables = [*(fitted(sources, name, workers) for name in SOURCES), members[1:]]
        cards = [dg.card(opponents=t, deals=20_000, scheduler=workers).policy for t in tables]
        job = read_setting(None, members[1:], None).seat(*cards).job(number + 1, ("chips",))
        sums = paired_sums(workers, job, range(15_000), "Playing")
        rows.append((len(members), *(negated(sums.mean(at)) for at in range(len(SOURCES)))))
    print_table(("Players", "Loss, from records", "From sheets"), rows)


def timing(workers, _clubs, seed):
    rows = []
    for deals in (40, 40, 400):  # the first loads the kernels
        sources, began = evening_of(random_club(seed), deals, seed), time.process_time()
        fitted(sources, "records", workers)
        rows.append((deals, f"{time.process_time() - began:.1f}"))
    print_table(("Deals", "CPU seconds"), rows[1:])


def standings(workers, hands, seed):
    """Each is a first turn of an evening's last deal, and is priced again on other deals."""
    before = dg.evenings(opponents="casual", length=11, deals=11 * 10 * hands, seed=seed).totals
    gains, costs = [], []
    for number, chips in enumerate(before[: 10 * hands : 10, -1].tolist()):
        asked = {"record": dg.Table(4, seed, number).record(), "opponents": "casual"}
        asked |= {"standings": chips, "deals_left": 0, "scheduler": workers}
        advised = dg.advise(**asked, seed=seed, rollouts=600).options
        again = dg.advise(**asked, seed=seed + 1, rollouts=600).options
        difference = again.loc[advised.index[0]] - again.loc[advised.chips.idxmax()]
        gains.append(100 * difference.top)
        costs.append(-difference.chips)
    row = hands, mean_of(gains), mean_of(costs)
    print_table(("Evenings", "Points gained of the chance to win", "Chips given up"), [row])


PARTS = {"fit": (fit, 16), "card": (card, 3), "time": (timing, 1), "standings": (standings, 300)}


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.club",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--count", type=int, help="of clubs, or of evenings")
    parser.add_argument("--seed", type=int, default=8001)
    options = parser.parse_args()
    report, count = PARTS[options.part]
    with open_workers() as workers:
        report(workers, options.count or count, options.seed)


if __name__ == "__main__":
    main()
