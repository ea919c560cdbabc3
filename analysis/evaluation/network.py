"""The network prices what each legal move loses against `expert`'s, and says how sure that is."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.belief.recorded import public_game
from dragulji.analysis.belief.rivals import setting_at
from dragulji.analysis.experiments.keep_or_fold import model_gains
from dragulji.analysis.hands.features import FactRows
from dragulji.analysis.model.move import FOLD_BY_ROUND, FROM_PILE, FROM_STOCK, Move
from dragulji.analysis.model.position import Position, is_wild
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.fold_rules import KeepModel
from dragulji.analysis.policies.policy import BEST_POLICY, EQUILIBRIUM, Policy
from dragulji.analysis.stats.intervals import Estimate, around
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.evaluation.ratings import Ratings, rate_moves
from dragulji.sim.machine.records import new
from dragulji.sim.play.seated_policy import fill_policy

NO_LOSS = Estimate(0.0, 0.0, 0.0)


class Rating(NamedTuple):
    distance: int  # that the move leaves
    idle: bool  # a top card that `expert` leaves without a look
    chips: float  # only differences within a position mean anything


class Opinion(NamedTuple):
    """What the network makes of a position."""

    position: Position
    ratings: dict[Move, Rating]  # of every move but leaving
    chosen: Move  # if the player stays in
    facts: FactRows  # one row, where the player may leave
    keep_gain: float  # over leaving there, at the position's table

    @property
    def rivals(self) -> int:
        return self.position.playing - 1


class Gap(NamedTuple):
    """How far one move is rated below another: by the network, or for leaving by the keep model."""

    case: str
    chips: float
    rivals: int

    def parts(self) -> tuple[float, float]:
        """The chips up to the bend in a scale, and those beyond."""
        near = min(max(0.0, self.chips), _BEND * self.rivals)
        return near, max(0.0, self.chips - near)


EXACT = "exact"  # two ways of going out differ by just what they lay down
_BEND = 2.0  # chips a rival
# What a chip of each part of a gap really loses. The network learnt only the few moves that
# `expert` weighs, and its own best is flattered. `benchmarks.review_scales` tries these.
SCALES = {
    "fold": (1.0, 1.0),
    "draw": (0.55, 1.1),
    "idle pile": (1.0, 1.0),
    "discard": (0.72, 0.62),
    "wild discard": (1.4, 0.7),
    "win": (1.4, 0.8),  # going out against waiting, or taking the card that wins against leaving it
}
# The margin of a price: some chips, and a share of itself. `benchmarks.review rolled` tries it.
_MARGIN_OF_A_FOLD, _MARGIN_A_RIVAL, _SHARE_OF_MARGIN = 2.5, 0.3, 0.6


@lru_cache(maxsize=16)
def expert_record(players: int) -> Any:
    """Return `expert` among experts, as kernels read it. Threads may share it."""
    record = new(PolicyRecord)
    fill_policy(record, 0, Policy(EQUILIBRIUM).seated(players, Rules()))
    return record


def keep_gain(position: Position, facts: FactRows, setting: Setting) -> float:
    """Return what staying in gains over leaving for `expert` at that table, over these rows."""
    model = setting.adapted(Policy(BEST_POLICY)).fold_rule(
        FOLD_BY_ROUND[position.round].action, setting.players
    )
    assert isinstance(model, KeepModel)
    return float(model_gains(facts, model.weights).mean())


def opinion_of(position: Position) -> Opinion:
    """Ask the network about the canonical form of a position that has its history."""
    canonical, names = position.canonical()
    ratings, view = new(Ratings), public_game(canonical)["seen"]
    rate_moves(expert_record(position.players), view, new(Scratch), ratings)
    found: Any = np.asarray(ratings)  # numpy finds fields far sooner in an array than in a record
    own = {name: card for card, name in names.items()}
    rated = {
        Move.decoded(action, own[card]): Rating(*rating)
        for action, card, *rating in found["moves"][: found["count"]].tolist()
    }
    chosen = Move.decoded(int(found["chosen_action"]), own[int(found["chosen_card"])])
    if position.pile == NO_CARD and FROM_PILE in rated:  # a stand-in for a discard that was missed
        rated, chosen = {FROM_STOCK: rated[FROM_STOCK]}, FROM_STOCK
    facts = np.array([found["facts"].item()], np.int32)
    gain = keep_gain(position, facts, setting_at(position)) if position.may_leave else 0.0
    return Opinion(position, rated, chosen, facts, gain)


def network_losses(opinion: Opinion) -> dict[Move, Estimate]:
    """Return what each legal move loses against the best, which comes first."""
    position = opinion.position
    losses = {
        move: _priced(gap_of(move, opinion)) if move != opinion.chosen else NO_LOSS
        for move in opinion.ratings
    }
    best = opinion.chosen
    if position.may_leave:
        fold, leave = _priced(gap_of_folding(opinion)), FOLD_BY_ROUND[position.round]
        if opinion.keep_gain < 0:
            best = leave
            losses = {
                move: around(fold.value + loss.value, fold.margin) for move, loss in losses.items()
            }
        losses[leave] = NO_LOSS if best == leave else fold
    return dict(sorted(losses.items(), key=lambda item: (item[0] != best, item[1].value)))


def gap_of_folding(opinion: Opinion) -> Gap:
    """Of whichever of staying and leaving `expert` does not do."""
    return Gap("fold", abs(opinion.keep_gain), opinion.rivals)


def gap_of(move: Move, opinion: Opinion) -> Gap:
    """Return how far the move is rated below the draw or discard that `expert` chooses."""
    best = opinion.chosen
    made, chosen = opinion.ratings[move], opinion.ratings[best]
    if move.action == best.action == "out":
        case = EXACT
    elif "out" in (move.action, best.action) or (best, chosen.distance) == (FROM_PILE, 0):
        case = "win"
    elif move.action != "discard":
        case = "idle pile" if made.idle else "draw"
    else:
        case = "wild discard" if is_wild(move.card, opinion.position.open_card) else "discard"
    return Gap(case, chosen.chips - made.chips, opinion.rivals)


def _priced(gap: Gap) -> Estimate:
    if gap.case == EXACT:
        return around(gap.chips, 0.0)
    (near, far), (near_scale, far_scale) = gap.parts(), SCALES[gap.case]
    loss = near_scale * near + far_scale * far
    least = _MARGIN_OF_A_FOLD if gap.case == "fold" else _MARGIN_A_RIVAL * gap.rivals
    return around(loss, math.hypot(least, _SHARE_OF_MARGIN * loss))
