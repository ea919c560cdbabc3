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
    describes: int  # whether to record features and meld arrivals
    measures_luck: int
    judges_luck: int
    judged: int  # the seat whose luck is measured
    logged: int  # turns so far, which may be more than the log has room for
    script: Script
    laying: Laying
    pack: Annotated[Array, np.int8, PACK_SIZE]
    spare_pack: Annotated[Array, np.int8, PACK_SIZE]
    set_aside: Annotated[Array, np.int64, 3 * MOST_OPTIONS]  # the moves that a lesson tries
    evaluator: Evaluator
    desk: Consultation
    start: Game  # where the branches part
    game: Game
