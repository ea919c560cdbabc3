"""The state of a deal in play."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import MAX_PLAYERS, PACK_SIZE
from dragulji.sim.game.outcome import SeatResult
from dragulji.sim.game.stock import Stock
from dragulji.sim.hand.bag import StoredBag
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.records import Array, Record, clear_head, copy_head, dtype_of
from dragulji.sim.observation.history import unused_bytes
from dragulji.sim.observation.view import View


class Seat(Record):
    distance: int
    arrived: int  # one bit for each kind of meld that has been held
    hand: StoredBag
    hidden: StoredBag  # the part of the hand that the history does not show
    dealt: StoredBag
    result: SeatResult


class Game(Record):
    key: int  # of all its random numbers
    players: int
    still_in: int  # one bit a seat
    phase: int
    turn: int  # the seat whose turn it is
    round: int
    drawn: int  # NO_CARD until that player has drawn
    needless: int  # mask of that card, if it did not lower the distance
    barred: int  # mask of that card, if it came from the pile
    winner: int  # NOBODY until the end, and after a void deal
    trace: int  # a digest of the moves
    exposed: StoredBag  # cards whose place everyone knows
    pile_height: int
    pile_floor: int  # cards at the bottom that were seen but never lay on top
    pile: Annotated[Array, np.int8, PACK_SIZE]
    stock: Stock
    seats: Annotated[Array, Seat, MAX_PLAYERS]
    # Its terms and history are the game's own. `show_table` fills in the rest for one player.
    seen: View  # last, so that copies can stop where the history ends


_GAME_BYTES = dtype_of(Game).itemsize


@inline
def clear_game(game: Game) -> None:
    clear_head(game, _GAME_BYTES - unused_bytes(0))


@inline
def copy_game(target: Game, source: Game) -> None:
    copy_head(target, source, _GAME_BYTES - unused_bytes(source.seen.history.length))
