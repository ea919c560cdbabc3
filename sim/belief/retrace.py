"""Going through a past with the game's own `apply`, to get all that is public about it.

Hidden cards are stand-ins meanwhile. So the history, the pile and the layout of the stock come out
true, and so does the hero's hand, but the other hands and the stock's cards mean nothing.
"""

from typing import Any

import numpy as np

from dragulji.sim.base.actions import DISCARD, DISCARDING, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD, PACK_SIZE
from dragulji.sim.base.rules import Rules
from dragulji.sim.belief.history import (
    ACTION,
    DRAWN,
    FIRST_GEM,
    SECOND_GEM,
    THROWN,
    ObservedHistory,
    ObservedHistoryRecord,
    history_records,
)
from dragulji.sim.game.dealing import begin_deal, gather_pack
from dragulji.sim.game.piles import pile_top, put_on_pile
from dragulji.sim.game.showing import show_table, unseen_by
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import apply
from dragulji.sim.game.stock import insert_block
from dragulji.sim.hand.bag import (
    Bag,
    add_to,
    empty_bag,
    load,
    merged,
    minus,
    plus,
    size_of,
    spread,
    store,
    without,
)
from dragulji.sim.hand.bits import SUITED, first_card
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array, new_array
from dragulji.sim.observation.move import EncodedMove, plain_move


def game_after(past: ObservedHistory, players: int, rules: Rules) -> Any:
    """A `Game` record whose `seen` is the hero's view. It cannot be played on."""
    games, pack = new_array(Game, 1), np.zeros(PACK_SIZE, np.int8)
    _retrace(games[0], history_records([past])[0], players, rules_by_open_card(rules), pack)
    return games[0]


@helper
def begin_retracing(
    game: Game, past: ObservedHistoryRecord, players: int, terms: Array, pack: Array
) -> None:
    size = gather_pack(plus(empty_bag(), past.open_card), pack)
    begin_deal(game, 0, players, terms, past.open_card, pack)
    insert_block(game.stock, pack, 0, size - players * HAND_SIZE)
    game.seen.rules.reshuffles = True  # a made-up past may draw more than the real one did


@inline
def _whole(small: Any) -> int:
    return int(np.int64(small))


@inline
def gems_shown(turn: Array) -> Bag:
    gems = empty_bag()
    for column in (FIRST_GEM, SECOND_GEM):
        if turn[column] != NO_CARD:
            gems = plus(gems, _whole(turn[column]))
    return gems


@helper
def retrace_first_move(game: Game, turn: Array) -> None:
    """Leave, or draw."""
    seat, action, drawn = game.seats[game.turn], _whole(turn[ACTION]), _whole(turn[DRAWN])
    hand, plain = gems_shown(turn), SUITED & ~game.seen.rules.gems
    for _ in range(HAND_SIZE - size_of(hand)):
        hand, plain = plus(hand, first_card(plain)), plain & plain - 1
    store(seat.hand, hand)
    seat.distance = 0
    if action == PILE and pile_top(game) != drawn:  # said to be taken, before anyone had thrown
        put_on_pile(game, drawn)
        add_to(game.exposed, drawn)
    apply(game, plain_move(action))


@helper
def retrace_discard(game: Game, past: ObservedHistoryRecord, turn: Array) -> None:
    card, shown = _whole(turn[THROWN]), game.seen.history.seats[game.turn].shown
    taken = load(shown)
    if past.is_made_up:
        store(shown, empty_bag())
    store(game.seats[game.turn].hand, plus(empty_bag(), card))
    game.barred = 0
    apply(game, EncodedMove(DISCARD, card, 0))
    if past.is_made_up:
        store(shown, taken)


@helper
def end_retracing(game: Game, past: ObservedHistoryRecord, terms: Array, pack: Array) -> None:
    """Give the hero the true hand, and make the stock as high as the unseen cards allow."""
    game.seen.rules.reshuffles = terms[past.open_card].reshuffles
    _bury(game, load(past.buried), pack)
    _count_exposed(game)
    hero, hand, history = game.seats[game.turn], load(past.hand), game.seen.history
    store(hero.hand, hand)
    store(hero.hidden, without(hand, load(history.seats[game.turn].shown)))
    hero.distance = distance(game.seen.rules, hand)
    if game.phase == DISCARDING:
        game.drawn = past.turns[past.length - 1, DRAWN]
        needless = distance(game.seen.rules, minus(hand, game.drawn)) == hero.distance
        game.needless = needless << game.drawn
    height = size_of(unseen_by(game, hero))
    for number in range(game.players):
        if number != game.turn and game.still_in >> number & 1:
            height -= HAND_SIZE - size_of(load(history.seats[number].shown))
    for place in range(game.stock.height, height):
        game.stock.places[place] = 0
    game.stock.height = height
    show_table(game)


@inline
def _bury(game: Game, cards: Bag, pack: Array) -> None:
    size = spread(cards, pack, 0)
    for place in range(game.pile_height - 1, -1, -1):
        game.pile[place + size] = game.pile[place]
    for place in range(size):
        game.pile[place] = pack[place]
    game.pile_height, game.pile_floor = game.pile_height + size, size


@inline
def _count_exposed(game: Game) -> None:
    """Afresh, since an old pile that was made up may have had more copies than the pack."""
    exposed = plus(empty_bag(), game.seen.rules.open_card)
    for place in range(game.pile_height):
        exposed = plus(exposed, _whole(game.pile[place]))
    for number in range(game.players):
        exposed = merged(exposed, load(game.seen.history.seats[number].shown))
    store(game.exposed, exposed)


@inline
def has_discard(turn: Array) -> bool:
    return bool(turn[ACTION] >= STOCK and turn[THROWN] != NO_CARD)


@kernel
def _retrace(
    game: Game, past: ObservedHistoryRecord, players: int, terms: Array, pack: Array
) -> None:
    begin_retracing(game, past, players, terms, pack)
    for index in range(past.length):
        retrace_first_move(game, past.turns[index])
        if has_discard(past.turns[index]):
            retrace_discard(game, past, past.turns[index])
    end_retracing(game, past, terms, pack)
