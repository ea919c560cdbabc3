"""Play by the book's words alone, on fresh deals: `python -m benchmarks.advice_followed PART`.

book   the rules of thumb with the book's lines on folding, against the same play never folding
chase  the rules on chasing, added to a `strong` that ignores the bonus melds
"""

import argparse

import dragulji as dg
from benchmarks.tables import print_table
from dragulji import kit
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.experiments.paired import paired_gain, paired_sums
from dragulji.analysis.model.setting import read_setting

IGNORING = "strong:super_sequence=0,super_group=0,marriage=0"
WAYS = {
    "Keep draws that cost nothing": (1, 1, 1),
    "And break a pair for the super sequence": (2, 1, 1),
    "And give a step for it": (4, 1, 1),
    "Break a pair for any draw": (2, 2, 2),
}


def book(workers, deals, seed):
    rows = []
    for players in (4, 6, 9):
        lines = dg.card(players).to_dict()["conditions"]
        setting = read_setting(players, "casual", None)
        job = setting.seat(dg.Policy("thumb", **lines), dg.Policy("thumb")).job(seed, ("chips",))
        rows.append((players, paired_gain(workers, job, range(deals), "Playing")))
    print_table(("Players, with casual rivals", "Over never folding"), rows)


def keeping_draws(view, sequences=0, marriages=0, pairs=0):
    """Keep each draw at a cost up to: 1 nothing, 2 a pair, 3 outs to the opening, 4 a step."""
    twin, rank = view.open_card, view.open_card % 16
    sequence = [twin - rank + (rank + step) % 13 for step in (-1, 0, 1)]
    queen, ranking = (twin - rank ^ 16) + 10, kit.ranking(view)
    has_draw = sum([kit.held(view, card) > 0 for card in sequence]) >= 2
    first = kit.features(view, ranking[0])
    gap, outs, distance, worth = first.opening_gap, first.opening_outs, first.distance, 0
    for card in ranking:
        held = kit.held(view, card)
        keeps = max(
            sequences * (held == 1 and has_draw and card in sequence),
            marriages * (held == 1 and queen <= card <= queen + 1),
            pairs * (held == 2),
            4 * (held == 3),
        )
        worth = keeps if card == ranking[0] else worth
        if keeps or kit.is_wild(view, card):
            continue
        near = [abs(each - card) <= 2 or (each - card) % 16 == 0 for each in kit.cards(view)]
        left = kit.features(view, card)
        cost = 3 if left.opening_outs < outs else 2 if sum(near) > held else 1
        cost = 5 if left.opening_gap > gap else 4 if left.distance > distance else cost
        return card if cost <= worth else ranking[0]
    return ranking[0]


def taking_the_last(view):
    """Take the card that finishes a super group, the super sequence or the marriage's couple."""
    twin, rank, top = view.open_card, view.open_card % 16, view.pile_top
    queen = (twin - rank ^ 16) + 10
    melds = [[twin - rank + (rank + step) % 13 for step in (-1, 0, 1)], [queen, queen + 1]]
    for meld in melds:
        if top in meld and [card for card in meld if not kit.held(view, card)] == [top]:
            return True
    return True if kit.held(view, top) == 2 else kit.INHERIT


def chase(workers, deals, seed):
    keeping = dg.Policy(IGNORING, discard=keeping_draws, take_pile=taking_the_last)
    ways = [dg.Policy(keeping, sequences=s, marriages=m, pairs=p) for s, m, p in WAYS.values()]
    job = read_setting(4, "expert", None).seat(*ways, dg.Policy(IGNORING)).job(seed, ("chips",))
    sums = paired_sums(workers, job, range(deals), "Playing")
    print_table(("Rules", "Over ignoring"), [(name, sums.mean(at)) for at, name in enumerate(WAYS)])


def main():
    parts = {"book": book, "chase": chase}
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.advice_followed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--deals", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=9001)
    options = parser.parse_args()
    with open_workers() as workers:
        parts[options.part](workers, options.deals, options.seed)


if __name__ == "__main__":
    main()
