"""The network's prices: what each legal move loses against `expert`'s, and how sure that is."""

import math
from typing import Any, NamedTuple

from dragulji.analysis.advice.standing import is_wild
from dragulji.analysis.review.judge import Judge, Opinion
from dragulji.analysis.stats.intervals import Estimate, around
from dragulji.sim.base.actions import DISCARD, GO_OUT, PILE

NO_LOSS = Estimate(0.0, 0.0, 0.0)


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
_DOUBT_A_RIVAL = 2.5  # a guess at what other rules or opponents add to that of a fold


class Prices(NamedTuple):
    best: str
    losses: dict[str, Estimate]  # of every legal move, least first


def network_prices(judge: Judge, game: Any) -> Prices:
    """From `game.seen` alone."""
    opinion = judge.opinion(game)
    losses = {
        move: _priced(gap_of(move, opinion)) if move != opinion.chosen else NO_LOSS
        for move in opinion.moves
    }
    best, leave = opinion.chosen, opinion.leave
    if leave:
        fold = _priced(gap_of_folding(opinion))
        if not opinion.familiar:
            fold = around(fold.value, math.hypot(fold.margin, _DOUBT_A_RIVAL * opinion.rivals))
        if opinion.keep_gain < 0:
            best = leave
            losses = {
                move: around(fold.value + loss.value, fold.margin) for move, loss in losses.items()
            }
        losses[leave] = NO_LOSS if best == leave else fold
    order = sorted(losses, key=lambda move: (move != best, losses[move].value))
    return Prices(best, {move: losses[move] for move in order})


def gap_of_folding(opinion: Opinion) -> Gap:
    """Of whichever of staying and leaving `expert` does not do."""
    return Gap("fold", abs(opinion.keep_gain), opinion.rivals)


def gap_of(move: str, opinion: Opinion) -> Gap:
    """Below the draw or discard that `expert` chooses."""
    made, chosen = opinion.moves[move], opinion.moves[opinion.chosen]
    if made.action == chosen.action == GO_OUT:
        case = EXACT
    elif GO_OUT in (made.action, chosen.action) or (chosen.action, chosen.distance) == (PILE, 0):
        case = "win"
    elif made.action != DISCARD:
        case = "idle pile" if made.idle else "draw"
    else:
        case = "wild discard" if is_wild(made.card, opinion.open_card) else "discard"
    return Gap(case, chosen.chips - made.chips, opinion.rivals)


def _priced(gap: Gap) -> Estimate:
    if gap.case == EXACT:
        return around(gap.chips, 0.0)
    (near, far), (near_scale, far_scale) = gap.parts(), SCALES[gap.case]
    loss = near_scale * near + far_scale * far
    least = _MARGIN_OF_A_FOLD if gap.case == "fold" else _MARGIN_A_RIVAL * gap.rivals
    return around(loss, math.hypot(least, _SHARE_OF_MARGIN * loss))
