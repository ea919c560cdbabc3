"""Moving cards between the hands, the pile and the stock. Nothing here asks if it is allowed."""

from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.game.state import Game
from dragulji.sim.game.stock import clear_stock, insert_block
from dragulji.sim.hand.bag import (
    add_to,
    copies,
    empty_bag,
    load,
    merged,
    remove_from,
    spread,
    store,
    without,
)
from dragulji.sim.hand.layout import gems_kept_on_folding
from dragulji.sim.machine.jit import helper, inline


@inline
def pile_top(game: Game) -> int:
    top: int = game.pile[game.pile_height - 1] if game.pile_height > game.pile_floor else NO_CARD
    return top


@inline
def put_on_pile(game: Game, card: int) -> None:
    game.pile[game.pile_height] = card
    game.pile_height += 1


@inline
def throw(game: Game, card: int) -> None:
    seat, shown = game.seats[game.turn], game.seen.history.seats[game.turn].shown
    remove_from(seat.hand, card)
    if copies(load(shown), 1 << card):
        remove_from(shown, card)
    else:
        remove_from(seat.hidden, card)
        add_to(game.exposed, card)
    put_on_pile(game, card)


@helper
def _reshuffle(game: Game) -> None:
    top, buried = pile_top(game), game.pile_height - 1
    clear_stock(game.stock)
    insert_block(game.stock, game.pile, 0, buried)
    for index in range(buried):
        remove_from(game.exposed, game.pile[index])
    game.pile[0], game.pile_height, game.pile_floor = top, 1, 0
    game.seen.history.reshuffles += 1


@inline
def refill_stock(game: Game) -> bool:
    """Reshuffle if need be. False if there is still no card to draw."""
    may_reshuffle = game.seen.rules.reshuffles and game.pile_height > max(1, game.pile_floor)
    if not game.stock.height and may_reshuffle:
        _reshuffle(game)
    return game.stock.height > 0


@helper
def give_up_hand(game: Game) -> None:
    """Up to two gems stay face up, and the rest goes into the stock."""
    seat, shown, stock = game.seats[game.turn], game.seen.history.seats[game.turn].shown, game.stock
    kept = gems_kept_on_folding(game.seen.rules, load(seat.hand))
    store(game.exposed, merged(without(load(game.exposed), load(shown)), kept))
    start = stock.block_start[stock.blocks]
    end = spread(without(load(seat.hand), kept), stock.cards, start)
    insert_block(stock, stock.cards, start, end - start)
    store(seat.hand, kept)
    store(shown, kept)
    store(seat.hidden, empty_bag())
