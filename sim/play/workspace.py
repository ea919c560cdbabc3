"""All that the deal loop works with, so that kernels allocate nothing."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import MAX_PLAYERS, PACK_SIZE
from dragulji.sim.bots.scratch import MOST_OPTIONS
from dragulji.sim.game.state import Game
from dragulji.sim.hand.layout import Laying
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.play.choosing import Consultation
from dragulji.sim.play.evaluator import Evaluator

MOST_TABLES = 4096


class Script(Record):
    """The first-round choices before a given position. All zero in free play."""

    decided: int  # mask of the seats whose first-round choice is known
    passing: int  # those of them that pass


class Workspace(Record):
    deal: int
    index: int  # of the deal in its batch
    branch: int
    lineup: Annotated[Array, np.int64, MAX_PLAYERS]  # a policy's number for each seat
    forced_action: int  # replaces the policy's choice in the coming turn, unless BY_POLICY
    forced_card: int
    forced_barred: int  # cards that the coming discard may not be
    describes: int  # whether to record features and meld arrivals
    measures_luck: int
    judges_luck: int
    judged: int  # the seat whose luck is measured
    logged: int  # turns so far, which may be more than the log has room for
    table: int  # the deal's row of `tables`, or NOBODY if the branches seat everyone
    tables: Annotated[Array, np.uint8, MOST_TABLES, MAX_PLAYERS]  # line-ups, from the hero on
    script: Script
    laying: Laying
    pack: Annotated[Array, np.int8, PACK_SIZE]
    spare_pack: Annotated[Array, np.int8, PACK_SIZE]
    set_aside: Annotated[Array, np.int64, 3 * MOST_OPTIONS]  # the moves that a lesson tries
    evaluator: Evaluator
    desk: Consultation
    start: Game  # where the branches part
    game: Game
