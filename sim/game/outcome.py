"""What is recorded of one seat in one deal."""

from typing import Annotated

import numpy as np

from dragulji.sim.hand.melds import MELD_KINDS
from dragulji.sim.machine.records import Array, Int32, Record
from dragulji.sim.observation.features import Extras, Facts, HandFeatures

LUCK_KINDS = ("opening", "near_opening", "gem", "joker", "bonus")
LUCK_SCALE = 1 << 16  # luck is kept in whole numbers, so that sums are exact


class Outcome(Record):
    """What a stored run keeps of one seat in one deal. docs/runs.md defines the columns."""

    open_card: Int32
    dealt: HandFeatures
    third: HandFeatures  # NEVER throughout, if the seat had no third turn
    status: Int32
    won: Int32
    void: Int32
    rounds: Int32
    reshuffles: Int32
    turns: Int32
    pile_draws: Int32
    final_distance: Int32
    arrived: Annotated[Array, np.int32, len(MELD_KINDS)]  # the round: 0 if dealt, or NEVER
    laid: Annotated[Array, np.int32, len(MELD_KINDS)]
    chips: Int32
    chips_gems: Int32
    chips_bonuses: Int32
    chips_penalties: Int32
    chips_fees: Int32


class SeatResult(Outcome):
    """The outcome, and what only some studies ask for."""

    digest: Int32  # of the deal's number, every move and this outcome
    reached: Int32  # 1 for the seat at whose turn the branches part
    attempts: Int32  # what it took to sample the position
    outs_left: Int32  # the unseen copies there of the cards that the start watches
    at: Facts  # that seat's view there
    extras: Extras
    # Luck has mean zero, and is kept for one seat only. That of the draws after the start is
    # counted by kind, for the seat itself and for its rivals, or priced in chips by the evaluator.
    luck: Annotated[Array, np.int32, 2 * len(LUCK_KINDS)]
    judged_luck: Int32
    start_luck: Int32  # the hero's value at the start, less its mean over the spare starts
