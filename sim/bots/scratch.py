"""Room for a bot to think in, since kernels allocate nothing. It is no part of the game."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import HAND_SIZE, LANE, MAX_PLAYERS
from dragulji.sim.bots.keep_model import TERM_COUNT
from dragulji.sim.hand.bag import StoredBag
from dragulji.sim.hand.layout import Laying
from dragulji.sim.hand.ways import Ways
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.machine.vectors import AT_ONCE
from dragulji.sim.network.hand_features import HandInputs
from dragulji.sim.network.layers import Units
from dragulji.sim.network.shapes import Shapes
from dragulji.sim.network.table_features import MoveTraits, TableInputs
from dragulji.sim.observation.features import Facts

MOST_OPTIONS = 5


class PlannedDiscard(Record):
    """A discard worked out while weighing the pile, so that it need not be worked out again."""

    ready: int
    card: int
    distance: int


class DiscardSheet(Record):
    """A row for each discard that is being rated."""

    cards: Annotated[Array, np.int64, HAND_SIZE + AT_ONCE]  # masks
    if_opened: Annotated[Array, np.float64, HAND_SIZE + AT_ONCE]
    worths: Annotated[Array, np.float64, HAND_SIZE + AT_ONCE]


class KeptHand(Record):
    """The prospects that a seat's last discard left. They hold for one set of rules."""

    hand: StoredBag
    open_card: int
    pure: int
    lacks: int


class Candidate(Record):
    """A move that the learnt player weighs. For the pile, with the discard that would follow."""

    action: int
    card: int
    distance: int  # that it leaves
    rating: int
    units: Units


class Scratch(Record):
    planned: PlannedDiscard
    pile_distance: int  # with the top of the pile, if the last draw that was weighed found it
    worths: Annotated[Array, np.float64, 4 * LANE]  # by card
    sheet: DiscardSheet
    kept: Annotated[Array, KeptHand, MAX_PLAYERS]
    facts: Facts
    model_terms: Annotated[Array, np.float64, TERM_COUNT]
    laying: Laying
    ways: Ways
    spare_ways: Ways
    # The learnt player's.
    option_count: int
    options: Annotated[Array, Candidate, MOST_OPTIONS]
    traits: HandInputs
    move: MoveTraits
    table: TableInputs
    unwanted: int  # see `rivals_tastes`
    wanted: int
    shapes: Shapes
