"""Hold the sampler of hidden hands against what really happened, by number of pick-ups.

    python -m benchmarks.calibration --players 4 --positions 1500 [--rivals casual] [--flags]

Positions come from simulated deals, rounds 4 and 6, equally many with none, one, and two or more
pick-ups by the next player. Each gets two samples of the hidden cards. Its predicted chips are the
mean of playing those on, and its realised chips the mean of playing on from the true hidden cards.
"""

import argparse
import time
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

import dragulji as dg
from dragulji.analysis.belief.starts import start_of
from dragulji.analysis.experiments.luck import judged
from dragulji.analysis.records.decisions import cut_at, decision_points, last_position
from dragulji.analysis.records.played import record_deal
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.hand.search import distance
from dragulji.sim.observation.features import nearest_openings
from dragulji.sim.play.job import HELD_CARDS, JUDGED_LUCK, Branch, GameSource, Job, play_deals

RULES = dg.Rules()
ROLLOUTS, SAMPLES = 8, 2
GROUPS = ("none", "one", "two or more")
TRAITS = ("opening", "near out", "joker", "gem")


@dataclass(frozen=True, eq=False)
class TrueCards(GameSource):
    game: np.ndarray

    def games(self, job, first, count, stop):
        return np.repeat(self.game.view(f"V{self.game.itemsize}"), count).view(self.game.dtype)


def table_job(players, rivals, seed):
    policies = tuple(dg.Policy(each).seated(players, RULES) for each in (rivals, "expert"))
    return Job(RULES, policies, (Branch((0,) * players, hero_plays=1),), seed, ("chips",))


def real_positions(job, rounds, each):
    """Each is a record up to the hero's draw, with its group. A deal gives one at most."""
    wanted = [each] * len(GROUPS)
    for deal in count():
        if not any(wanted):
            return
        record, hero = record_deal(job, deal)[1], deal % job.seats + 1
        when = hero, rounds[deal // job.seats % len(rounds)]
        moment = next((m for m in decision_points(record) if (m.seat, m.round) == when), None)
        if moment:
            before = cut_at(record, moment)
            gone = {move.seat for move in before.turns if move.leaves}
            after = [(hero + step - 1) % job.seats + 1 for step in range(1, job.seats)]
            group = pickups(before, next(seat for seat in after if seat not in gone))
            if wanted[group]:
                wanted[group] -= 1
                yield before, group


def pickups(record, seat):
    return min(2, sum(move.seat == seat and move.action == "pile" for move in record.turns))


def true_game(record, seed):
    table = dg.Table(len(record.dealt), seed, record.number)
    for moment in decision_points(record):
        table.apply(str(moment.made))
    return np.asarray(table.stepper.game).reshape(1)


def play_on(job, start, deal, hero):
    job = replace(
        job, start=start, deals_per_start=ROLLOUTS // SAMPLES, fields=("chips", HELD_CARDS)
    )
    fields = play_deals(judged(job), deal * ROLLOUTS, ROLLOUTS)
    luck = fields[JUDGED_LUCK][:, 0, hero] / LUCK_SCALE if JUDGED_LUCK in fields else 0
    return (fields["chips"][:, 0, hero] - luck).mean(), fields[HELD_CARDS]


def shares(hands, open_card):
    """Of the hands that hold an opening, are near out, and hold a joker or a gem."""
    rules = deal_rules(open_card, RULES)
    bags = [bag_of(hand) for hand in hands if hand[0] != NO_CARD]  # flags may not say who left
    rows = [
        (
            nearest_openings(rules, bag.once)[0] == 0,
            distance(rules, bag) <= 1,
            bag.jokers > 0,
            bag.once & rules.gems != 0,
        )
        for bag in bags
    ]
    return np.mean(rows, axis=0) if rows else None


def measure(players, rivals, assumed, rounds, each, flags, seed):
    real, believed = table_job(players, rivals, seed), table_job(players, assumed, seed + 1)
    hands, chips = [], []
    for record, group in real_positions(real, rounds, each):
        position, deal = last_position(record), record.number
        start = start_of(replace(position, history=None) if flags else position)
        truth = TrueCards(true_game(record, seed))
        predicted, sampled = play_on(believed, start, deal, position.seat - 1)
        realised, held = play_on(replace(real, seed=seed + 1), truth, deal, position.seat - 1)
        chips.append((deal, group, predicted, realised))
        for seat in range(players):
            pair = [shares(each[:, seat], position.open_card) for each in (sampled, held[:1])]
            if pair[0] is not None and pair[1] is not None:
                hands.append((deal, pickups(record, seat + 1), *(100 * np.array(pair).T.ravel())))
    hand_columns = ["deal", "group", *(each for name in TRAITS for each in (name, f"real {name}"))]
    return (
        pd.DataFrame(hands, columns=hand_columns),
        pd.DataFrame(chips, columns=["deal", "group", "chips", "real chips"]),
    )


def compared(rows, name):
    """Believed, real, and their difference with its 95% margin. The deal is the unit."""
    gaps = rows[name] - rows[f"real {name}"]
    margin = 1.96 * np.sqrt(((gaps - gaps.mean()).groupby(rows.deal).sum() ** 2).sum()) / len(rows)
    means = rows[name].mean(), rows[f"real {name}"].mean()
    return f"{means[0]:.1f} / {means[1]:.1f} ({gaps.mean():+.1f} ± {margin:.1f})"


def report(hands, chips):
    print("| Pick-ups | Rivals | Opening, % | Near out, % | Positions | Chips |")
    for group, label in enumerate(GROUPS):
        rivals, positions = hands[hands.group == group], chips[chips.group == group]
        cells = (len(rivals), compared(rivals, "opening"), compared(rivals, "near out"))
        cells += (len(positions), compared(positions, "chips"))
        print(f"| {label} | {' | '.join(map(str, cells))} |", flush=True)
    print(f"All rivals, %: a joker {compared(hands, 'joker')}, a gem {compared(hands, 'gem')}")
    print(f"All positions, chips: {compared(chips, 'chips')}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--positions", type=int, default=1500, help="in each group")
    parser.add_argument("--rivals", default="expert", help="who really plays")
    parser.add_argument("--assumed", default="expert", help="who the sampler takes them for")
    parser.add_argument("--rounds", type=int, nargs="+", default=[4, 6])
    parser.add_argument("--flags", action="store_true", help="tell only what advise's flags can")
    parser.add_argument("--seed", type=int, default=1)
    asked, began = parser.parse_args(), time.process_time()
    table = asked.players, asked.rivals, asked.assumed
    report(*measure(*table, asked.rounds, asked.positions, asked.flags, asked.seed))
    print(f"{time.process_time() - began:.0f} CPU-seconds")


if __name__ == "__main__":
    main()
