"""Showing the player whose turn it is what can be seen of the game."""

from dragulji.sim.game.piles import pile_top
from dragulji.sim.game.state import Game, Seat
from dragulji.sim.game.step import next_seat
from dragulji.sim.hand.bag import Bag, load, merged, rest_of_pack, store
from dragulji.sim.hand.bits import count
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.streams import POLICY, turn_key


@inline
def unseen_by(game: Game, seat: Seat) -> Bag:
    return rest_of_pack(merged(load(game.exposed), load(seat.hidden)))


@inline
def show_cards(game: Game) -> None:
    """Bring up to date all that a draw changes in `game.seen`."""
    seat, view = game.seats[game.turn], game.seen
    store(view.hand, load(seat.hand))
    store(view.unseen, unseen_by(game, seat))
    view.distance, view.drawn = seat.distance, game.drawn
    view.needless, view.barred = game.needless, game.barred
    view.pile_top, view.stock_height = pile_top(game), game.stock.height


@inline
def show_table(game: Game) -> None:
    """Bring `game.seen` up to date."""
    show_cards(game)
    view = game.seen
    view.seat, view.next_seat = game.turn, next_seat(game)
    view.players, view.round = game.players, game.round
    view.playing, view.behind = count(game.still_in), count(game.still_in >> game.turn + 1)
    view.random_key = turn_key(game.key, POLICY, game.turn, game.round)
