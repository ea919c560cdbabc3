"""A guess at every card that the hero has not seen, and the evidence that it is held against.

A *cell* is a place for one such card: a card dealt to a rival who is still in, a blind draw of such
a rival, or a place in the stock. The cards in the cells are always the unseen ones and those that
the rivals threw, so any exchange of two keeps the count of the pack right.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.base.actions import NOBODY
from dragulji.sim.base.cards import HAND_SIZE, LANE, MAX_PLAYERS, PACK_SIZE
from dragulji.sim.game.state import Game
from dragulji.sim.hand.bag import StoredBag
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.observation.view import View

TURNS_READ = 10  # a rival's latest. Earlier ones only say where cards are
MOST_CELLS = PACK_SIZE + MAX_PLAYERS * TURNS_READ
MOST_PARTICLES = 80
ANY_STRENGTH = -1
DEALT, HELD = -1, TURNS_READ  # before the first turn that is read, and after the last


class CardSlot(Record):
    card: int
    holder: int  # NOBODY for the stock
    arrives: int  # at this one of the holder's turns, or DEALT
    leaves: int  # or HELD
    leaver: int  # who gave the card up to the stock, or NOBODY
    reshuffled: int  # whether it came by way of a reshuffled pile
    settled: int  # while the first guess is improved, rival by rival


class SeenTurn(Record):
    """A rival's turn. The views are right in all that is public."""

    action: int
    taken: int
    thrown: int
    threw_taken: int  # a card that had come from the pile, and so has no cell
    exposed: StoredBag
    drawing: View
    discarding: View


class Fit(Record):
    """How one turn goes under a guess."""

    hand: StoredBag  # before the draw
    drawn: int
    key: int  # of the policy's random choices
    cost: int


class HiddenHand(Record):
    turn_count: int  # for one who left, only that turn
    cost: int
    strength: int  # that the hand must keep while it is mended
    trial_strength: int
    grown_distance: int  # of the hand that was grown, whose cards may not all be free
    grown_opening: int
    trial_cost: int  # the part that needs no policy
    cell_count: int
    cells: Annotated[Array, np.int64, HAND_SIZE + TURNS_READ]
    given_up: StoredBag  # the guess at a leaver's hand, shown gems and all
    shown: StoredBag  # those gems
    joker_weight: int  # of the cells that a leaver gave up, as places for a joker
    fits: Annotated[Array, Fit, TURNS_READ]
    trials: Annotated[Array, Fit, TURNS_READ]  # under the exchange that is being weighed
    turns: Annotated[Array, SeenTurn, TURNS_READ]


class Particle(Record):
    """One way in which a rival's hand may have grown, by the rival's cells."""

    hand: StoredBag
    distance: int
    cell_count: int
    cards: Annotated[Array, np.int8, HAND_SIZE + TURNS_READ]
    leaves: Annotated[Array, np.int8, HAND_SIZE + TURNS_READ]


class Generation(Record):
    """The particles that explain a rival's moves up to one turn's draw."""

    room: int
    found: int
    tries: int
    particles: Annotated[Array, Particle, MOST_PARTICLES]


class Determinization(Record):
    key: int
    steps: int  # random numbers used
    heeded: int  # mask of the seats whose choices count; of the others, only where cards can be
    cell_count: int
    first_in_stock: int  # the cells from here on are its places, bottom first
    cells: Annotated[Array, CardSlot, MOST_CELLS]
    # Copies of each card in the latest reshuffled pile, less those that the guess has in the stock.
    room: Annotated[Array, np.int8, 4 * LANE]
    leavers: Annotated[Array, np.int64, MAX_PLAYERS + 2]  # by block of the stock
    turns_left: Annotated[Array, np.int64, MAX_PLAYERS]
    rivals: Annotated[Array, HiddenHand, MAX_PLAYERS]
    pool: StoredBag  # the cards, not thrown, that the hand being grown may draw
    is_crowded: int  # whether so few cards are spare that hands are grown from settled ones too
    fresh_cells: int  # not settled, and from the first stock or the deal
    pool_weight: int  # of the cells not settled, as places for a joker
    generations: Annotated[Array, Generation, TURNS_READ + 1]
    public: Game


@inline
def is_restocked(cell: CardSlot) -> bool:
    """Whether it is a place in the stock that only a reshuffled card can have."""
    return cell.reshuffled != 0 and cell.holder == NOBODY
