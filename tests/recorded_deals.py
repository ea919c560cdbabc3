"""Simulated deals as JSON records, and a slow way to hide what a seat did not see."""

from collections import Counter
from functools import cache

from audit import kept_gems

import dragulji as dg
from dragulji.analysis.evaluation.plan import plan_rollouts

LEAVING = "greedy:pass=distance>=5,drop=distance>=4"


@cache
def _played(players, policy, deals, house):
    run = dg.simulate(players, deals, policy, seed=players, rules=dg.Rules(**dict(house)))
    return [run.replay(deal) for deal in range(deals)]


def played(players, policy="greedy", deals=4, **house):
    return [deal.to_dict() for deal in _played(players, policy, deals, tuple(house.items()))]


def as_seen_by(deal, seat, with_gems=True):
    hands, moves = [Counter(hand) for hand in deal["dealt"]], []
    for move in deal["moves"]:
        hand = hands[move["seat"] - 1]
        if "drawn" in move:
            hand.update([move["drawn"]])
            hand.subtract([move["discard"]] if "discard" in move else [])
        if move["seat"] != seat and move["action"] == "stock":
            move = move | {"drawn": None}
        elif move["seat"] != seat and move["action"] != "pile" and with_gems:
            move = move | {"shown": kept_gems(list(hand.elements()), deal["open"])}
        moves.append(move)
    dealt = [hand if at == seat else None for at, hand in enumerate(deal["dealt"], 1)]
    return deal | {"dealt": dealt, "moves": moves}


def without(deal, *keys):
    return {key: value for key, value in deal.items() if key not in keys}


def plan_for(position, policy="greedy", rollouts=None):
    """The rollouts that `advise` would plan with seed 0."""
    return plan_rollouts(position, position.legal_moves, dg.Policy(policy), 0, rollouts)
