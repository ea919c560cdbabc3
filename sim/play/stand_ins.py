"""Stand-ins for the part of a deal's past that a player did not give."""

from dragulji.sim.base.actions import OVER, STOCK
from dragulji.sim.game.piles import pile_top, put_on_pile, refill_stock
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import begin_turn, draw_key, end_turn
from dragulji.sim.game.stock import draw, put_back
from dragulji.sim.hand.bag import add_to, remove_from
from dragulji.sim.hand.bits import JOKER_BIT
from dragulji.sim.machine.jit import helper
from dragulji.sim.machine.streams import derive

_IDLE_REDRAWS = 8


@helper
def idle_turn(game: Game) -> None:
    """An earlier turn of the player whose present hand is given: a card is drawn and thrown."""
    if not refill_stock(game):
        game.phase = OVER
        return
    card = draw(game.stock, draw_key(game))
    for redraw in range(_IDLE_REDRAWS):
        if (game.seen.terms.gems | JOKER_BIT) >> card & 1:  # nobody would have thrown it
            put_back(game.stock, card)
            card = draw(game.stock, derive(draw_key(game), -2 - redraw))
    begin_turn(game, STOCK)
    add_to(game.exposed, card)
    put_on_pile(game, card)
    end_turn(game, card)


@helper
def swap_for_seen_card(game: Game) -> None:
    """Send the card just buried back to the stock: one that was really seen will replace it."""
    buried = game.pile[game.pile_height - 2]
    game.pile[game.pile_height - 2] = pile_top(game)
    game.pile_height -= 1
    remove_from(game.exposed, buried)
    put_back(game.stock, buried)
