"""What `expert`'s passing and dropping gains at other tables: `python -m benchmarks.folding PART`.

targets  its chips a deal over never folding, at the tables of the manual
others   at random tables and house rules: how far it falls short of a card solved for each
unknown  folding by the default quick advice, which is told nothing of the rivals
evening  the chips predicted after ten deals of an evening, against those realised
"""

import argparse

import numpy as np

import dragulji as dg
from benchmarks.tables import print_table
from dragulji.analysis.card.making.both_turns import take_both_turns
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.evaluation.evaluate import evaluate
from dragulji.analysis.experiments.luck import judged, luck_control
from dragulji.analysis.experiments.paired import hero_values, paired_gain, paired_sums
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.records.decisions import cut_at, decision_points, last_position
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.rivals.table_model import equilibrium
from dragulji.analysis.stats.accumulator import Accumulator
from dragulji.analysis.stats.intervals import mean_of
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.play.job import Branch, Job

NEVER = "expert:pass=never,drop=never"
CLUB = ["casual", "greedy", "thumb", "casual", "strong"]
TARGETS = [
    (4, "expert:pass=solved,drop=solved", {}, 1.25),
    (4, "casual", {}, 0.7),
    (4, "greedy", {}, 0),
    (6, "greedy", {}, 2.0),
    (6, CLUB, {}, 2.2),
    (9, "casual", {}, 7.9),
    (5, "casual", {"chips": {"pass_fee": 2, "no_opening": 16}}, 3.4),
]
OTHERS = [
    (3, "thumb", {"gems_pay": "held"}),
    (7, "thumb:pass=opening_gap>=2 and distance>=5", {}),
    (4, "greedy:drop=opening_gap>=1", {"chips": {"pass_fee": 6, "drop_fee": 10}}),
    (5, ["greedy", "expert", "thumb", "strong"], {"chips": {"no_opening": 36}}),
    (6, "expert", {"gems_at_face_value": True, "chips": {"pass_fee": 12}}),
    (8, "greedy:pass=30%", {"wild_in_super_sequence": True, "chips": {"no_opening": 8}}),
]
EVENINGS = [(4, name) for name in ("expert", "strong", "opener", "racer", "chaser", "casual")]
EVENINGS += [(4, "thumb"), (4, "greedy"), (4, "random"), (6, "expert"), (6, "greedy"), (6, CLUB)]


def _name(setting):
    return f"{setting.players}: {setting.note('expert')}"


def targets(workers, deals, seed):
    rows = []
    for players, rivals, rules, target in TARGETS:
        setting = read_setting(players, rivals, dg.Rules(**rules))
        job = setting.seat(dg.Policy("expert"), dg.Policy(NEVER)).job(seed, ("chips",))
        rows.append((_name(setting), paired_gain(workers, job, range(deals), "Playing"), target))
    print_table(("Table", "Over never folding", "Target"), rows)


def others(workers, deals, seed):
    rows = []
    for players, rivals, rules in OTHERS:
        setting = read_setting(players, rivals, dg.Rules(**rules))
        table = {"opponents": rivals, "rules": setting.rules, "scheduler": workers}
        card = dg.card(players, deals=deals, seed=seed + 1, **table).policy
        job = setting.seat(dg.Policy("expert"), card, dg.Policy(NEVER)).job(seed, ("chips",))
        sums = paired_sums(workers, job, range(deals), "Playing")
        rows.append((_name(setting), sums.mean(0), sums.difference(0, 1)))
    print_table(("Table", "Over never folding", "Over its own card"), rows)


def unknown(workers, deals, seed):
    """A player who never folds meets both decisions, and each is priced both ways from there."""
    rows = []
    for rivals in ("greedy", "expert:pass=solved,drop=solved"):
        setting = read_setting(6, rivals, None)
        solver = setting.solver(workers, dg.Policy(NEVER), seed)
        turns = take_both_turns(solver, equilibrium(6), range(deals), played=True)
        lineup, folds = solver.lineup, {1: set(), 3: set()}
        for hero in range(6):
            job = Job(
                lineup.rules,
                (*lineup.rivals, lineup.hero),
                (Branch(lineup.branch().by_seat(hero)),),
                seed,
                (),
            )
            for deal in range(hero, deals, 6):
                record = record_deal(job, deal)[1]
                for point in decision_points(record):
                    may_leave = (
                        point.seat == hero + 1 and point.round in folds and not point.has_drawn
                    )
                    if may_leave and evaluate(last_position(cut_at(record, point))).best.leaves:
                        folds[point.round].add(deal)
                        break
        forgone = np.zeros((deals, 1 + turns.first.luck.shape[1]))
        for samples, folded in zip((turns.first, turns.third), folds.values(), strict=True):
            rows_folded = np.isin(samples.deals, list(folded))
            forgone[samples.deals[rows_folded]] = np.column_stack([samples.gain, samples.luck])[
                rows_folded
            ]
        luck = {
            at: luck_control(np.rint(each * LUCK_SCALE)) for at, each in enumerate(forgone[:, 1:].T)
        }
        rows.append(
            (_name(setting), Accumulator.of({0: -forgone[:, 0]}, range(deals), luck).mean(0))
        )
    print_table(("Table", "Over never folding"), rows)


def evening(workers, deals, seed):
    """Both figures are for `expert`, folding as it is advised to after those ten deals."""
    rows, evenings = [], 12
    for players, rivals in EVENINGS:
        real, gaps = read_setting(players, rivals, None), []
        run = dg.simulate(players, 10 * evenings, ["expert", *real.rivals.at(players)], seed=seed)
        for number in range(evenings):
            records = [run.replay(10 * number + deal).record() for deal in range(10)]
            believed = Company().after(*records).setting(records[0], 1).seat(dg.Policy("expert"))
            lineups = believed, real.seat(dg.Policy("expert")).with_heroes(believed.hero)
            part = range(number * deals // evenings, (number + 1) * deals // evenings)
            gaps.append([mean_chips(workers, each, part, seed + 1) for each in lineups])
        predicted, realised = np.transpose(gaps)
        within = f"{np.mean(abs(predicted - realised) <= 3):.0%}"
        rows.append(
            (
                _name(real),
                f"{predicted.mean():+.1f}",
                f"{realised.mean():+.1f}",
                mean_of(predicted - realised),
                within,
            )
        )
    print_table(("Table", "Predicted", "Realised", "Difference", "Evenings within 3"), rows)


def mean_chips(workers, lineup, deals, seed):
    return (
        workers.total(judged(lineup.job(seed, ("chips",))), deals, _chips, "Playing")
        .mean("chips")
        .value
    )


def _chips(fields, deals):
    own = {name: hero_values(values, deals)[:, 0] for name, values in fields.items()}
    luck = {name: luck_control(own[name]) for name in own.keys() - {"chips"}}
    return Accumulator.of({"chips": own["chips"]}, deals, luck)


PARTS = {
    "targets": (targets, 60_000),
    "others": (others, 30_000),
    "unknown": (unknown, 12_000),
    "evening": (evening, 18_000),
}


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.folding",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--deals", type=int, help="for each row")
    parser.add_argument("--seed", type=int, default=7001)
    options = parser.parse_args()
    report, deals = PARTS[options.part]
    with open_workers() as workers:
        report(workers, options.deals or deals, options.seed)


if __name__ == "__main__":
    main()
