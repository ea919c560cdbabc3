"""Finding, in deals that `expert` plays, a choice that is neither obvious nor a toss-up."""

import json
import random
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import dragulji as dg
from dragulji._study.desk import choice_of
from dragulji._study.practice.ledger import Exercise
from dragulji._study.pricing import LEAVING, answers_to, at_table, quick_prices
from dragulji.analysis.compute.workers import open_workers
from dragulji.analysis.evaluation.evaluate import Evaluation, Search, evaluate, is_mistake
from dragulji.analysis.model.move import FROM_PILE, Move
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.records.sources import read_position
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND

_MOST_POSITIONS, _MOST_DEALS = 1500, 1500
_MOST_CHECKS = 12  # by rollouts, for one drill
_TABLE = ["expert"]
_rolling = threading.Lock()  # a race takes every core
# Past so many chips, the wrong answer is taken to tempt nobody.
OBVIOUS = {"pass": 8.0, "drop": 8.0, "draw": 4.0, "discard": 4.0}
_MOST_RIGHT_DISCARDS = 2
_LAST_ROUND = {"pass": PASS_ROUND, "drop": DROP_ROUND}
_SHARE_OF_DISCARDS = 0.3  # looked at, or most drills would come from the first round


class NoDrillError(dg.InputError):
    pass


def find_exercise(
    kind: str, players: int, rules: dg.Rules, luck: random.Random, threads: int | None
) -> Exercise:
    """The network proposes a choice, and rollouts confirm it.

    A coin picks which answer is to be right, so that neither can be guessed. At a table where
    that answer is never clearly right, there is no drill of the kind.
    """
    for exercise, tempting in islice(_proposals(kind, players, rules, luck), _MOST_CHECKS):
        prices = drill_prices(exercise, threads)
        if prices.is_mistake(at_table(prices, tempting)):
            return exercise
    raise NoDrillError(_("No close choice of this kind was found at this table. Try another."))


@lru_cache(maxsize=16)
def drill_prices(exercise: Exercise, threads: int | None) -> Evaluation:
    """Roll out the moves that the drill offers, always on the same deals."""
    position = read_position(exercise.deal(), json.loads(exercise.opponents), None)
    moves = [m for m in position.legal_moves if exercise.kind in LEAVING or not m.leaves]
    with _rolling, open_workers(threads, None) as workers:
        return evaluate(position, Search(workers, 0, Policy(BEST_POLICY), moves=moves))


def _proposals(
    kind: str, players: int, rules: dg.Rules, luck: random.Random
) -> Iterator[tuple[Exercise, Move]]:
    rarer, wants_rarer = kind if kind in LEAVING else "pile", luck.random() < 0.5
    for table in islice(_positions(kind, players, rules, luck), _MOST_POSITIONS):
        prices = quick_prices(table.record(table.seat), _TABLE)
        is_wanted = kind == "discard" or (prices.best.action == rarer) == wants_rarer
        if is_wanted and (tempting := _tempting_mistake(kind, table, prices)):
            yield Exercise.at(table, kind, _TABLE), tempting


def _positions(kind: str, players: int, rules: dg.Rules, luck: random.Random) -> Iterator[dg.Table]:
    seed = luck.getrandbits(62)
    for deal in range(_MOST_DEALS):
        table = dg.Table(players, seed, deal, rules)
        while not table.over and table.round <= _LAST_ROUND.get(kind, table.round):
            legal = table.legal_actions
            if kind in LEAVING:
                fits = kind in legal
            elif kind == "draw":
                fits = legal == ["stock", "pile"]
            else:
                can_win = any(action.startswith("out") for action in legal)
                fits = "stock" not in legal and not can_win and luck.random() < _SHARE_OF_DISCARDS
            if fits:
                yield table
            table.apply(choice_of(table, "expert"))


def _tempting_mistake(kind: str, table: dg.Table, prices: Evaluation) -> Move | None:
    """Return the tempting answer, if it is a sure mistake but no gross one."""
    answers = answers_to(kind, prices)
    tempting = answers[1]
    if kind == "discard":
        if sum(not prices.is_mistake(move) for move in answers) > _MOST_RIGHT_DISCARDS:
            return None
        tempting = Move.parse(choice_of(table, "greedy"))
    loss = prices.losses[at_table(prices, tempting)]
    if not is_mistake(loss) or loss.value > OBVIOUS[kind]:
        return None
    if kind == "draw" and tempting == FROM_PILE:  # a card that is no use tempts nobody
        outs = dg.Hand(table.cards, table.open, rules=prices.position.rules).outs
        return tempting if table.pile_top in outs else None
    return tempting
