"""The network's prices against rollouts, by case and size: `python -m benchmarks.review_scales`.

A weak player sits at a table of expert. Each of its moves that expert would not make is played on
from the true cards, beside expert's. So are moves that miss a win, which no preset makes.
"""

import argparse
import random
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import dragulji as dg
from benchmarks.review import SEED, deals_of
from benchmarks.tables import print_table
from dragulji.analysis.evaluation.network import (
    EXACT,
    SCALES,
    Gap,
    Opinion,
    gap_of,
    gap_of_folding,
    opinion_of,
)
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.luck import judged
from dragulji.analysis.model.move import FROM_STOCK, Move
from dragulji.analysis.model.setting import read_setting
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.review.positions import PositionCache
from dragulji.analysis.stats.intervals import mean_of
from dragulji.sim.base.actions import OVER
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.game.state import Game
from dragulji.sim.game.stepper import Stepper
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.play.job import JUDGED_LUCK, GameSource, play_deals

_HEROES = ("greedy", "opener", "casual", "random")
_SHARES = {4: 1.0, 2: 0.25, 7: 0.25}  # of the deals, by table size
_ROLLOUTS = 6
_SIZES = (0, 0.5, 2, 5, np.inf)


@dataclass(frozen=True, eq=False)
class _OneGame(GameSource):
    game: Any

    def games(self, job: Any, first: int, count: int, stop: Any) -> Any:
        return np.tile(np.asarray(self.game).reshape(1).view(np.uint8), count).view(dtype_of(Game))


def _chips_after(move: Move, deal: Stepper, lineup: Lineup, seed: int) -> float:
    seat, after = int(deal.game.turn), deepcopy(deal)
    if move != FROM_STOCK:  # whose card is left to each rollout
        after.apply(move.code, move.card)
    if after.game.phase == OVER:
        return after.chips()[seat]
    branch = lineup.branch(action="stock" if move == FROM_STOCK else "policy", judged=seat)
    job = lineup.job(seed, ("chips",), [branch], start=_OneGame(after.game))
    fields = play_deals(judged(job), 0, _ROLLOUTS)
    return float((fields["chips"] - fields[JUDGED_LUCK] / LUCK_SCALE)[:, 0, seat].mean())


def _slips(
    opinion: Opinion, made: Move | None, lot: random.Random
) -> Iterator[tuple[Gap, Move, Move]]:
    """Yield each with the better move and the worse. `made` is None but for the weak seat."""
    chosen, leaves = opinion.chosen, opinion.keep_gain < 0
    leave = next((move for move in opinion.position.legal_moves if move.leaves), None)
    if made and leave and leaves != (made == leave):
        yield gap_of_folding(opinion), *((leave, chosen) if leaves else (chosen, leave))
    if made in opinion.ratings and made != chosen:
        yield gap_of(made, opinion), chosen, made
    misses = [m for m in opinion.ratings if m != chosen and gap_of(m, opinion).case == "win"]
    if misses and not made:
        move = lot.choice(misses)
        yield gap_of(move, opinion), chosen, move


def _samples(hero: str, players: int, deals: int) -> Iterator[tuple[Any, ...]]:
    setting, lot = read_setting(players, "expert", None), random.Random(SEED)
    lineup = setting.seat(dg.Policy("expert"))
    for number, (seat, record) in enumerate(deals_of(hero, "expert", players, deals)):
        deal = Stepper(players, SEED, number, setting.rules)
        cache = PositionCache(record, Company(setting.rivals), SEED)
        for point in cache.points:
            own = point.seat == seat
            if own or deal.game.seen.distance <= 1:
                opinion = opinion_of(cache.position(point))
                for gap, *moves in _slips(opinion, point.made if own else None, lot):
                    seed = lot.getrandbits(60)
                    better, worse = (_chips_after(move, deal, lineup, seed) for move in moves)
                    yield gap.case, gap.rivals, *gap.parts(), better - worse
            deal.apply(point.made.code, point.made.card)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review_scales", description=__doc__)
    parser.add_argument("--deals", type=int, default=250, help="for each player (default 250)")
    deals = parser.parse_args().deals
    tables = [
        (hero, size, int(share * deals)) for hero in _HEROES for size, share in _SHARES.items()
    ]
    samples = pd.DataFrame(
        (row for table in tables for row in _samples(*table) if row[0] != EXACT),
        columns=["case", "rivals", "near", "far", "loss"],
    )
    fits, checks = [], []
    for case, own in samples.groupby("case"):
        parts, steady = own[["near", "far"]].to_numpy(), own.rivals.to_numpy() ** -0.75
        fitted = np.linalg.lstsq(parts * steady[:, None], own.loss * steady, rcond=None)[0]
        fits.append((case, len(own), *(f"{each:.2f}" for each in (*SCALES[case], *fitted))))
        own = own.assign(price=parts @ SCALES[case])
        for size, alike in own.groupby(pd.cut(own.price, _SIZES, right=False), observed=True):
            checks.append(
                (case, size, len(alike), f"{alike.price.mean():.2f}", mean_of(alike.loss))
            )
    print_table(("Case", "Moves", "Near", "Far", "Fitted near", "Fitted far"), fits)
    print_table(("Case", "Size", "Moves", "Mean price", "By rollouts"), checks, left=(0, 1))


if __name__ == "__main__":
    main()
