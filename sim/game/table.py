"""Moving cards about the table, and showing a player what can be seen of it."""

from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.game.state import Game, Seat, Workspace
from dragulji.sim.game.stock import clear_stock, insert_block
from dragulji.sim.hand.bag import (
    Bag,
    StoredBag,
    copies,
    empty_bag,
    kinds,
    load,
    merged,
    minus,
    plus,
    rest_of_pack,
    store,
)
from dragulji.sim.hand.bits import count, first_card
from dragulji.sim.hand.layout import gems_kept_on_folding
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.streams import POLICY, turn_key
from dragulji.sim.seen.view import View


@inline
def add_to(stored: StoredBag, card: int) -> None:
    store(stored, plus(load(stored), card))


@inline
def remove_from(stored: StoredBag, card: int) -> None:
    store(stored, minus(load(stored), card))


@helper
def spread(bag: Bag, out: Array, at: int) -> int:
    """Write the bag's cards to `out` from index `at`, and return the index after them."""
    while kinds(bag):
        out[at] = card = first_card(kinds(bag))
        bag = minus(bag, card)
        at += 1
    return at


@inline
def next_seat(game: Game, seat: int) -> int:
    later = game.still_in >> seat + 1
    return seat + 1 + first_card(later) if later else first_card(game.still_in)


@inline
def pile_top(game: Game) -> int:
    top: int = game.pile[game.pile_height - 1] if game.pile_height > game.pile_floor else NO_CARD
    return top


@inline
def unseen_by(game: Game, seat: Seat) -> Bag:
    return rest_of_pack(merged(load(game.exposed), load(seat.hidden)))


@inline
def show_cards(game: Game, seat: Seat, view: View) -> None:
    """The part of the view that a draw changes."""
    store(view.hand, load(seat.hand))
    store(view.unseen, unseen_by(game, seat))
    view.distance, view.drawn = seat.distance, game.drawn
    view.pile_top, view.stock_height = pile_top(game), game.stock.height


@inline
def show_table(game: Game, view: View) -> None:
    """Fill the view for the player whose turn it is."""
    seat = game.seats[game.turn]
    show_cards(game, seat, view)
    view.seat, view.players, view.round = game.turn, game.players, game.round
    view.playing, view.behind = count(game.still_in), count(game.still_in >> game.turn + 1)
    view.barred, view.pile_streak = seat.pinned, seat.pile_streak
    view.next_has_taken = game.seats[next_seat(game, game.turn)].taken.once
    view.random_key = turn_key(game.key, POLICY, game.turn, game.round)


@inline
def put_on_pile(game: Game, card: int) -> None:
    game.pile[game.pile_height] = card
    game.pile_height += 1


@inline
def discard_from(game: Game, seat: Seat, card: int) -> None:
    remove_from(seat.hand, card)
    if copies(load(seat.taken), 1 << card):
        remove_from(seat.taken, card)
    else:
        remove_from(seat.hidden, card)
        add_to(game.exposed, card)
    put_on_pile(game, card)


@helper
def reshuffle(game: Game) -> None:
    top, buried = pile_top(game), game.pile_height - 1
    clear_stock(game.stock)
    insert_block(game.stock, game.pile, 0, buried)
    for index in range(buried):
        remove_from(game.exposed, game.pile[index])
    game.pile[0], game.pile_height, game.pile_floor = top, 1, 0
    game.reshuffles += 1


@helper
def give_up_hand(game: Game, seat: Seat, work: Workspace) -> None:
    """Up to two gems stay face up, and the rest goes into the stock."""
    hand, pack = load(seat.hand), work.spare_pack
    kept = gems_kept_on_folding(work.sight.terms, hand)
    for index in range(spread(load(seat.taken), pack, 0)):
        remove_from(game.exposed, pack[index])
    for index in range(spread(kept, pack, 0)):
        add_to(game.exposed, pack[index])
        hand = minus(hand, pack[index])
    insert_block(game.stock, pack, 0, spread(hand, pack, 0))
    store(seat.hand, kept)
    store(seat.taken, kept)
    store(seat.hidden, empty_bag())
