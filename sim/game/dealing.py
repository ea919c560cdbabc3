"""Shuffling, turning up the open card, and dealing hands."""

from dragulji.sim.base.actions import NOBODY, PASS_ROUND
from dragulji.sim.base.cards import JOKER, JOKERS, NO_CARD, PACK_SIZE
from dragulji.sim.game.state import Game, clear_game
from dragulji.sim.hand.bag import Bag, add_to, plus, rest_of_pack, store
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.search import distance_near
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, copy_record
from dragulji.sim.machine.streams import SHUFFLE, below, derive, turn_key

_USUAL_DISTANCE = 3  # of a hand just dealt


@inline
def deal_key(seed: int, deal: int, attempt: int) -> int:
    return derive(derive(derive(seed, 0), deal), attempt)


@inline
def shuffle_key(game: Game) -> int:
    return turn_key(game.key, SHUFFLE, 0, 0)


@helper
def gather_pack(placed: Bag, pack: Array) -> int:
    """Write every card but the `placed` ones to `pack`, jokers last. Return how many."""
    rest = rest_of_pack(placed)
    cards, suited = rest.once, 0
    while cards:
        card = first_card(cards)
        pack[suited] = pack[suited + 1] = pack[suited + 2] = card  # spare copies are overwritten
        suited += 1 + (rest.twice >> card & 1) + (rest.thrice >> card & 1)
        cards &= cards - 1
    for index in range(rest.jokers):
        pack[suited + index] = JOKER
    return suited + rest.jokers


@helper
def begin_deal(
    game: Game, key: int, players: int, rules_by_open_card: Array, open_card: int, pack: Array
) -> None:
    """With no `open_card` given, turn one up: it goes to the last place of the whole `pack`."""
    clear_game(game)
    game.key, game.players = key, players
    if open_card == NO_CARD:
        _swap(pack, below(derive(shuffle_key(game), -2), PACK_SIZE - JOKERS), PACK_SIZE - 1)
        open_card = pack[PACK_SIZE - 1]
    copy_record(game.seen.rules, rules_by_open_card[open_card])
    game.still_in, game.round = (1 << players) - 1, PASS_ROUND
    game.drawn, game.winner = NO_CARD, NOBODY
    add_to(game.exposed, open_card)


@inline
def _swap(pack: Array, first: int, second: int) -> None:
    pack[first], pack[second] = pack[second], pack[first]


@inline
def deal_hand(pack: Array, hand: Bag, start: int, end: int, spare: int, size: int, key: int) -> Bag:
    """Refill `pack[start:end]` at random from itself and `pack[spare:size]`; add it to the hand."""
    for index in range(start, end):
        pick = index + below(derive(key, index), end - index + size - spare)
        _swap(pack, index, pick if pick < end else pick - end + spare)
        hand = plus(hand, pack[index])
    return hand


@inline
def give_hand(game: Game, number: int, hand: Bag) -> None:
    seat = game.seats[number]
    store(seat.hand, hand)
    store(seat.hidden, hand)
    store(seat.dealt, hand)
    seat.distance = distance_near(game.seen.rules, hand, _USUAL_DISTANCE)
