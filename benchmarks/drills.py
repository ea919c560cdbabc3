"""Check the marking of drills afresh, by long rollouts: `python -m benchmarks.drills`."""

import argparse
import time
from random import Random

import dragulji as dg
from benchmarks.tables import print_table
from dragulji._study.practice.finding import NoDrillError, drill_prices, find_exercise
from dragulji._study.pricing import KINDS, answers_to, at_table
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.evaluation.plan import plan_rollouts
from dragulji.analysis.evaluation.race import Track, race_for

AS_GOOD = 0.3  # chips
FAR = 6  # standard errors from AS_GOOD, past which an answer needs no more rollouts


def losses_afresh(workers, position, moves, seed, most):
    """Double the rollouts of the answers that are still in doubt, up to `most`."""
    track = Track(workers, plan_rollouts(position, moves, dg.Policy("expert"), seed))
    losses, race = {}, race_for(track, moves, track.plan.whole_chains(250))
    while True:
        edges = {move: race.latest.edge(race.best, move) for move in race.latest.options}
        losses |= {move: edge.value for move, edge in edges.items()}
        close = [m for m, edge in edges.items() if edge.value - FAR * edge.margin / 2 <= AS_GOOD]
        if len(close) < 2 or race.count >= most:
            return losses
        race = track.run(race, close, 2 * race.count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drills", type=int, default=200)
    parser.add_argument("--rollouts", type=int, default=8000)
    given, rows = parser.parse_args(), []
    with open_workers(None, None) as workers:
        for kind in KINDS:
            found = wrong = unfair = rarer = seconds = 0
            for seed in range(given.drills // len(KINDS)):
                started = time.perf_counter()
                try:
                    exercise = find_exercise(kind, 4, dg.Rules(), Random(seed), None)
                except NoDrillError:
                    continue
                seconds += time.perf_counter() - started
                prices = drill_prices(exercise, None)
                answers = [at_table(prices, each) for each in answers_to(kind, prices)]
                marked = [each for each in answers if prices.is_mistake(each)]
                moves = [prices.best, *marked]
                losses = losses_afresh(workers, prices.position, moves, seed + 1, given.rollouts)
                found, wrong = found + 1, wrong + len(marked)
                unfair += sum(losses[each] < AS_GOOD for each in marked)
                rarer += prices.best.action in ("pass", "drop", "pile")
            rows.append((kind, found, rarer, wrong, unfair, f"{seconds / max(1, found):.1f}"))
            print(rows[-1], flush=True)
    headers = "Kind", "Drills", "Leave or pile", "Marked wrong", "Within 0.3", "Seconds to set"
    print_table(headers, rows)


if __name__ == "__main__":
    main()
