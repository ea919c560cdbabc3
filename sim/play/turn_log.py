"""The full log of turns, hidden cards and all, for jobs that ask for it."""

from dragulji.sim.base.actions import DISCARDING, GO_OUT, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.game.piles import pile_top
from dragulji.sim.game.state import Game
from dragulji.sim.hand.bag import load, minus, spread
from dragulji.sim.machine.jit import helper
from dragulji.sim.machine.records import Array
from dragulji.sim.observation.move import EncodedMove
from dragulji.sim.play.workspace import Workspace

# A row has these columns, and then the 16 cards. Cards and distance are from before the turn.
# `index` is the deal's place among those played together.
TURN_COLUMNS = (
    *("index", "branch", "seat", "round", "distance", "pile_top"),
    *("action", "drawn", "discard", "out"),
)
TURN_WIDTH = len(TURN_COLUMNS) + HAND_SIZE
_CARDS = len(TURN_COLUMNS)


@helper
def log_turn(game: Game, move: EncodedMove, work: Workspace, log: Array) -> None:
    """Call it just before the move that ends a turn."""
    work.logged += 1
    if work.logged > len(log):
        return
    seat, history = game.seats[game.turn], game.seen.history
    hand, distance, action, top = load(seat.hand), seat.distance, move.action, pile_top(game)
    if game.phase == DISCARDING:
        hand, distance = minus(hand, game.drawn), distance + (not game.needless)
        action, top = PILE if game.barred else STOCK, history.turns[history.length - 1].offered
    row, discard = log[work.logged - 1], move.card if game.phase == DISCARDING else NO_CARD
    when = work.index, work.branch, game.turn, game.round
    what = distance, top, action, game.drawn, discard, int(move.action == GO_OUT)
    for column, value in enumerate(when + what):
        row[column] = value
    spread(hand, row, _CARDS)
