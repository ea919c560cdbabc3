"""The rules of play: which moves are legal, and the one function that makes a move."""

from dragulji.sim.base.actions import (
    DISCARD,
    DISCARDING,
    DRAWING,
    DROP,
    DROP_ROUND,
    DROPPED,
    GO_OUT,
    OUT,
    OVER,
    PASS,
    PASS_ROUND,
    PASSED,
    PILE,
    STOCK,
    IllegalMoveError,
)
from dragulji.sim.base.cards import LANE, NO_CARD
from dragulji.sim.game.piles import give_up_hand, pile_top, refill_stock, throw
from dragulji.sim.game.state import Game
from dragulji.sim.game.stock import draw
from dragulji.sim.hand.bag import add_to, kinds, load, minus
from dragulji.sim.hand.bits import count, first_card, only_if
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.streams import DRAW, derive, turn_key
from dragulji.sim.observation.move import UNKNOWN_DISTANCE, EncodedMove


@inline
def is_legal(game: Game, action: int, card: int) -> bool:
    if game.phase == DRAWING:
        return (
            action == STOCK
            or (action == PILE and pile_top(game) != NO_CARD)
            or (action == PASS and game.round == PASS_ROUND)
            or (action == DROP and game.round == DROP_ROUND)
        )
    hand = load(game.seats[game.turn].hand)
    if game.phase != DISCARDING or not (0 <= card < 4 * LANE and kinds(hand) >> card & 1):
        return False
    if action == DISCARD:
        return not game.barred >> card & 1
    return action == GO_OUT and within(game.seen.rules, minus(hand, card), 0)


@inline
def apply(game: Game, move: EncodedMove) -> None:
    """Make the move for the player whose turn it is. An illegal one raises, and changes nothing."""
    if not is_legal(game, move.action, move.card):
        raise IllegalMoveError
    if game.phase == DISCARDING:
        _discard(game, move)
    elif move.action == PILE:
        _take_pile(game, move.distance)
    elif move.action != STOCK:
        _leave(game, move.action)
    elif refill_stock(game):
        draw_this(game, draw(game.stock, draw_key(game)))
    else:
        game.phase = OVER


@inline
def next_seat(game: Game) -> int:
    later = game.still_in >> game.turn + 1
    return game.turn + 1 + first_card(later) if later else first_card(game.still_in)


@inline
def draw_key(game: Game) -> int:
    return turn_key(game.key, DRAW, game.turn, game.round)


@inline
def draw_this(game: Game, card: int) -> None:
    """Hand the player a card that came off the stock."""
    begin_turn(game, STOCK)
    add_to(game.seats[game.turn].hidden, card)
    _receive(game, card, UNKNOWN_DISTANCE)


@inline
def begin_turn(game: Game, action: int) -> None:
    history, offered = game.seen.history, pile_top(game)
    turn = history.turns[history.length]
    turn.round, turn.reshuffles, turn.seat = game.round, history.reshuffles, game.turn
    turn.action, turn.offered, turn.discard = action, offered, NO_CARD
    history.length += 1
    if action == STOCK and offered != NO_CARD:
        history.seats[game.turn].declined |= 1 << offered


@inline
def end_turn(game: Game, discard: int) -> None:
    """Finish the turn in the history, and move on to the next player."""
    history = game.seen.history
    turn, past = history.turns[history.length - 1], history.seats[game.turn]
    turn.discard = discard
    past.pile_streak = past.pile_streak + 1 if turn.action == PILE else 0
    past.threw |= 0 if discard == NO_CARD else 1 << discard
    game.drawn, game.needless, game.barred = NO_CARD, 0, 0
    if game.phase != OVER:
        last, game.turn, game.phase = game.turn, next_seat(game), DRAWING
        if game.turn < last and game.round == game.seen.rules.max_rounds:
            game.phase = OVER
        elif game.turn < last:
            game.round += 1


@inline
def _take_pile(game: Game, distance: int) -> None:
    card, past = pile_top(game), game.seen.history.seats[game.turn]
    begin_turn(game, PILE)
    game.pile_height -= 1
    game.barred = 1 << card
    add_to(past.shown, card)
    past.took |= 1 << card
    past.pickups += 1
    _receive(game, card, distance)


@inline
def _receive(game: Game, card: int, distance: int) -> None:
    seat = game.seats[game.turn]
    add_to(seat.hand, card)
    if distance == UNKNOWN_DISTANCE:
        distance = seat.distance - within(game.seen.rules, load(seat.hand), seat.distance - 1)
    game.needless, seat.distance = only_if(distance == seat.distance, 1 << card), distance
    game.drawn, game.phase = card, DISCARDING


@inline
def _discard(game: Game, move: EncodedMove) -> None:
    seat = game.seats[game.turn]
    throw(game, move.card)
    if move.distance != UNKNOWN_DISTANCE:
        seat.distance = move.distance
    elif not game.needless >> move.card & 1:
        seat.distance += not within(game.seen.rules, load(seat.hand), seat.distance)
    seat.result.turns += 1
    _trace(game, PILE if game.barred else STOCK, move.card)
    if move.action == GO_OUT:
        game.seen.history.seats[game.turn].status = OUT
        game.winner, game.phase = game.turn, OVER
    end_turn(game, move.card)


@helper
def _leave(game: Game, action: int) -> None:
    begin_turn(game, action)
    _trace(game, action, NO_CARD)
    give_up_hand(game)
    game.seen.history.seats[game.turn].status = PASSED if action == PASS else DROPPED
    game.still_in ^= 1 << game.turn
    if count(game.still_in) == 1:
        game.winner, game.phase = first_card(game.still_in), OVER
    end_turn(game, NO_CARD)


@inline
def _trace(game: Game, action: int, discard: int) -> None:
    game.trace = derive(game.trace, action + 8 * (game.drawn + 1 + 64 * (discard + 1)))
