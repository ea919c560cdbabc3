"""The shipped cards against `greedy`, which none was fitted to: `python -m benchmarks.cards`."""

import argparse

import dragulji as dg
from benchmarks.tables import print_table
from dragulji.analysis.card.edition import KINDS, TABLES
from dragulji.analysis.card.making.measuring import try_out
from dragulji.analysis.card.shipped import shipped_edition, shipped_models
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.model.setting import read_setting


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cards", description=__doc__)
    parser.add_argument("--deals", type=int, default=30_000)
    deals = range(parser.parse_args().deals)
    ways = {
        f"{table} {kind}": shipped_edition(table, 4).wordings.conditions(kind)
        for table in TABLES
        for kind in KINDS
    }
    with open_workers() as workers:
        solver = read_setting(4, "greedy", None).solver(workers, dg.Policy("expert"), seed=0)
        trial = try_out(solver, shipped_models("loose", 4), ways, deals)
    rows = [(table, *(trial.gain(f"{table} {kind}") for kind in KINDS)) for table in TABLES]
    print_table(("Card for", *KINDS), rows)


if __name__ == "__main__":
    main()
