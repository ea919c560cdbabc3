"""Guesses at the hero's chips that stand in for playing, in ways that add no bias."""

from dragulji.sim.base.actions import DISCARDING, PASS
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game
from dragulji.sim.hand.bag import load, minus, store
from dragulji.sim.hand.deal_rules import held_gem_chips
from dragulji.sim.hand.layout import gems_kept_on_folding
from dragulji.sim.machine.jit import helper, inline, on_demand
from dragulji.sim.machine.streams import PATTERN, below, turn_key
from dragulji.sim.network.layers import OUTPUT_FRACTION_BITS
from dragulji.sim.play.evaluator import evaluate
from dragulji.sim.play.workspace import Workspace


@on_demand
def value_at_start(game: Game, hero: int, work: Workspace) -> int:
    """In units of luck. The evaluator knows only hands of 16, so a card just drawn is left out."""
    seat = game.seats[hero]
    hand, distance = load(seat.hand), seat.distance
    if game.phase == DISCARDING:
        store(seat.hand, minus(hand, game.drawn))
        seat.distance += not game.needless
    show_table(game)
    value = evaluate(game, hero, work.desk.scratch.shapes, work.evaluator)
    store(seat.hand, hand)
    seat.distance = distance
    return value * (LUCK_SCALE >> OUTPUT_FRACTION_BITS)


@helper
def chips_on_leaving(game: Game, action: int) -> int:
    """Roughly, for the player to move: as if each rival were paid for the gems now held."""
    rules = game.seen.rules
    chips = -rules.pass_fee_chips if action == PASS else -rules.drop_fee_chips
    for number in range(game.players):
        hand = load(game.seats[number].hand)
        if number == game.turn:
            chips += (game.players - 1) * held_gem_chips(rules, gems_kept_on_folding(rules, hand))
        else:
            chips -= held_gem_chips(rules, hand)
    return chips


@inline
def is_played_on(game: Game, one_in: int) -> bool:
    """By a lot that has nothing to do with the cards or the seat."""
    return below(turn_key(game.key, PATTERN, 0, 1), one_in) == 0
