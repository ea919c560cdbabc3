"""Finding, in deals that `expert` plays, a choice that is neither obvious nor a toss-up."""

import random
from collections.abc import Iterator
from itertools import islice

import dragulji as dg
from dragulji._study.desk import choice_of
from dragulji._study.practice.ledger import Exercise
from dragulji._study.pricing import LEAVING, answers_to, at_table, quick_prices
from dragulji.analysis.evaluation.evaluate import Evaluation
from dragulji.analysis.model.move import FROM_PILE, Move
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND

_MOST_POSITIONS, _MOST_DEALS = 400, 400
_PATIENCE = 100  # positions, after which either answer may be the right one
# Past so many chips, the wrong answer is taken to tempt nobody.
OBVIOUS = {"pass": 8.0, "drop": 8.0, "draw": 4.0, "discard": 4.0}
_MOST_RIGHT_DISCARDS = 2
_LAST_ROUND = {"pass": PASS_ROUND, "drop": DROP_ROUND}
_SHARE_OF_DISCARDS = 0.3  # looked at, or most drills would come from the first round


def find_exercise(kind: str, players: int, rules: dg.Rules, luck: random.Random) -> Exercise:
    """A coin picks which answer is to be right, so that neither can be guessed."""
    rarer = kind if kind in LEAVING else "pile"
    wants_rarer, second_best = luck.random() < 0.5, None
    for looked, table in enumerate(islice(_positions(kind, players, rules, luck), _MOST_POSITIONS)):
        if second_best and looked > _PATIENCE:
            break
        prices = quick_prices(table.record(table.seat))
        if _is_instructive(kind, table, prices):
            found = Exercise.at(table, kind)
            if kind == "discard" or (prices.best.action == rarer) == wants_rarer:
                return found
            second_best = second_best or found
    if second_best is None:
        raise dg.InputError(_("No close choice of this kind was found at this table. Try another."))
    return second_best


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


def _is_instructive(kind: str, table: dg.Table, prices: Evaluation) -> bool:
    """Tell whether the tempting answer is a sure mistake, but no gross one."""
    answers = [at_table(prices, each) for each in answers_to(kind, prices)]
    tempting = answers[1]
    if kind == "discard":
        if sum(not prices.is_mistake(move) for move in answers) > _MOST_RIGHT_DISCARDS:
            return False
        tempting = Move.parse(choice_of(table, "greedy"))
    if not prices.is_mistake(tempting) or prices.losses[tempting].value > OBVIOUS[kind]:
        return False
    if kind == "draw" and tempting == FROM_PILE:  # a card that is no use tempts nobody
        return table.pile_top in dg.Hand(table.cards, table.open, rules=prices.position.rules).outs
    return True
