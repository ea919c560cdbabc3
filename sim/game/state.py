"""The state of a deal in play, and what is recorded of it."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import LANE, MAX_PLAYERS, PACK_SIZE
from dragulji.sim.bots.keep_model import TERM_COUNT
from dragulji.sim.bots.valued_play import Plan
from dragulji.sim.game.stock import Stock
from dragulji.sim.hand.bag import StoredBag
from dragulji.sim.hand.layout import MELD_KINDS, Laying
from dragulji.sim.machine.records import Array, Int32, Record
from dragulji.sim.seen.features import Extras, Facts, HandFeatures
from dragulji.sim.seen.user_view import UserView
from dragulji.sim.seen.view import View

STATUSES = ("playing", "out", "passed", "dropped")
PLAYING, OUT, PASSED, DROPPED = range(4)
ACTIONS = ("policy", "keep", "pass", "drop", "stock", "pile", "discard", "out")
BY_POLICY, KEEP, PASS, DROP, STOCK, PILE, DISCARD, GO_OUT = range(8)
PASS_ROUND, DROP_ROUND = 1, 3
NOBODY = NEVER = -1

LUCK_KINDS = ("opening", "near_opening", "gem", "joker", "bonus", "win", "near_win", "step")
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


class Row(Outcome):
    """The outcome, and what only some studies ask for."""

    digest: Int32  # of the deal's number, every move and this outcome
    reached: Int32  # 1 for the seat at whose turn the branches part
    attempts: Int32  # what it took to sample the position
    at: Facts  # that seat's view there
    extras: Extras
    luck: Annotated[Array, np.int32, len(LUCK_KINDS)]  # of the draws after that; mean zero


class Seat(Record):
    strategy: int
    distance: int
    pile_streak: int
    arrived: int  # one bit for each kind of meld
    pinned: int  # mask of the cards that a sampled history must not discard
    hand: StoredBag
    taken: StoredBag  # the part of the hand that everyone saw come from the pile
    hidden: StoredBag  # the rest of it
    dealt: StoredBag
    row: Row


class Script(Record):
    """How the turns before a given position are played. All zero in free play."""

    decided: int  # mask of the seats whose first-round choice is known
    passing: int  # those of them that pass
    idle: int  # mask of the seat whose hand is known, so must not change
    owed: int  # invented discards to send back to the stock, for the real ones that were seen


class Game(Record):
    key: int
    players: int
    still_in: int  # one bit a seat
    turn: int  # whose it is
    round: int
    drawn: int  # NO_CARD until that player has drawn
    over: int
    winner: int
    reshuffles: int
    moves: int
    trace: int  # a digest of the moves
    forced_action: int  # replaces the policy's next decision of its kind
    forced_card: int
    script: Script
    exposed: StoredBag  # cards whose place everyone knows
    pile_height: int
    pile_floor: int  # cards at the bottom that were seen but never lay on top
    pile: Annotated[Array, np.int8, PACK_SIZE]
    stock: Stock
    seats: Annotated[Array, Seat, MAX_PLAYERS]


class Workspace(Record):
    """Room to work in, so that kernels allocate nothing."""

    start: Game  # where the branches part
    game: Game
    sight: View  # numba reserves the name "view"
    user_view: UserView
    facts: Facts
    laying: Laying
    worths: Annotated[Array, np.float64, 4 * LANE]
    plan: Plan
    model_terms: Annotated[Array, np.float64, TERM_COUNT]
    pack: Annotated[Array, np.int8, PACK_SIZE]
    spare_pack: Annotated[Array, np.int8, PACK_SIZE]
    describes: int  # whether to record features and meld arrivals
    measures_luck: int
    # For the error message when a user's policy fails.
    deal: int
    asking: int  # the strategy being asked, or NOBODY
    decision: int
    answer: int
