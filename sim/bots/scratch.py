"""Room for a bot to think in, since kernels allocate nothing. It is no part of the game."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import LANE
from dragulji.sim.bots.keep_model import TERM_COUNT
from dragulji.sim.hand.layout import Laying
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.seen.features import Facts


class PlannedDiscard(Record):
    """A discard worked out while weighing the pile, so that it need not be worked out again."""

    ready: int
    card: int
    distance: int


class Scratch(Record):
    planned: PlannedDiscard
    worths: Annotated[Array, np.float64, 4 * LANE]  # by card
    facts: Facts
    model_terms: Annotated[Array, np.float64, TERM_COUNT]
    laying: Laying
