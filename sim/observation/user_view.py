"""The view as a user's own policy gets it."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.observation.features import Facts
from dragulji.sim.observation.view import View

DECISIONS = ("should_pass", "should_drop", "take_pile", "discard", "go_out")
MAX_PARAMETERS = 32  # of one function

INNER_FIELDS = ("call", "observed", "facts", "base")  # for the kit, and not for users


ASKS_NOTHING, ASKS_CHOICE, ASKS_RANKING = range(3)


class BaseAnswer(Record):
    """What the base policy would do. It is filled only as far as the call asks."""

    choice: int
    ranked: int
    ranking: Annotated[Array, np.int64, HAND_SIZE + 1]  # the discards, best first


class OwnCall(Record):
    """A call of a user's function. It is data, so that changing it compiles nothing."""

    function: int  # its `id` in this process
    asks: int
    arguments: Annotated[Array, np.float64, MAX_PARAMETERS]


class UserView(Record):
    """What a user's own policy is given. Its public fields are listed in docs/own-policy.md."""

    seat: int
    next_seat: int
    players: int
    playing: int
    round: int
    open_card: int
    pile_top: int
    drawn: int
    stock_size: int
    distance: int
    call: OwnCall
    observed: View
    facts: Facts
    base: BaseAnswer
