"""The evaluator: one seat's expected chips at the start of a turn, with every hand known.

It also prices the kinds of card that the coming draw may be. The price of the card drawn, less its
mean over the cards that could have been drawn, is the draw's luck. That has mean zero however good
or bad the prices are, so taking it from a result removes noise and adds no bias.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import MAX_PLAYERS, NO_CARD
from dragulji.sim.game.piles import pile_top
from dragulji.sim.game.showing import unseen_by
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import draw_key, next_seat
from dragulji.sim.game.stock import next_draw_candidates, next_slot
from dragulji.sim.hand.bag import copies, load, size_of
from dragulji.sim.hand.bits import HONOURS, JOKER_BIT
from dragulji.sim.machine.jit import helper, on_demand, shared
from dragulji.sim.machine.records import Array, Int32, Record, dtype_of, field_at, fill_record
from dragulji.sim.network.hand_features import (
    HAND_INPUTS,
    HandInputs,
    bonus_outs,
    describe_hand_inputs,
)
from dragulji.sim.network.layers import Network, Units, as_input, feed, output, run_hidden
from dragulji.sim.network.shapes import Shapes, shape_within
from dragulji.sim.network.table_features import TABLE_COUNT, TableInputs, describe_table

# For the drawer, and then for the next player, who may be thrown the card.
DRAW_KINDS = (
    *("opening_out", "opening_step", "out", "pure_out", "bonus_out", "pair_out"),
    *("gem", "gem_twin", "joker", "honour"),
    *("next_opening_out", "next_out", "next_bonus_out", "next_pair_out"),
)
KIND_COUNT = len(DRAW_KINDS)
_MEAN_PARTS = 2  # the rivals' mean traits are in halves


class TurnInputs(Record):
    """Whose turn it is, and how near the rivals are. Trained weights fix the order and meaning."""

    own_turn: Int32
    own_turn_next: Int32
    turns_to_wait: Int32
    # What the top of the pile does for the player to move.
    top_opens: Int32
    top_helps: Int32
    top_wins: Int32
    top_pays: Int32
    top_melds: Int32
    # Totals over the rivals, and over those who move before the judged seat does.
    rivals_winning: Int32
    rivals_outs_one_away: Int32
    rivals_two_away: Int32
    rivals_opened: Int32
    sooner_outs_one_away: Int32
    least_distance: Int32


_TURN_COUNT = dtype_of(TurnInputs).itemsize // 4
# The inputs: traits of the judged seat, of the rival to move, and of the mean rival; then the rest.
_MOVER, _RIVALS, _TABLE = HAND_INPUTS, 2 * HAND_INPUTS, 3 * HAND_INPUTS
_TURN = _TABLE + TABLE_COUNT
POSITION_INPUTS = _TURN + _TURN_COUNT
POSITION_WIDTH = -(-POSITION_INPUTS // 16) * 16


class Evaluator(Record):
    network: Network  # its outputs are the value and each kind's price, in chips a rival
    units: Units
    traits: HandInputs
    table: TableInputs
    turn: TurnInputs
    sums: Annotated[Array, np.int32, HAND_INPUTS]
    kinds: Annotated[Array, np.int64, KIND_COUNT]  # masks of cards
    surprises: Annotated[Array, np.int64, KIND_COUNT]  # drawn less expected, times `candidates`
    candidates: int


@helper
def describe_position(game: Game, judged: int, shapes: Shapes, evaluator: Evaluator) -> None:
    """Fill the inputs and the kinds, for a seat still in. `game.seen` must be up to date."""
    rules, units, traits, turn = game.seen.rules, evaluator.units, evaluator.traits, evaluator.turn
    kinds, follower, rivals = evaluator.kinds, next_seat(game), game.seen.playing - 1
    fill_record(turn, 0)
    turn.own_turn, turn.own_turn_next, turn.least_distance = (
        game.turn == judged,
        follower == judged,
        MAX_PLAYERS,
    )
    for index in range(HAND_INPUTS):
        evaluator.sums[index] = units.inputs[_MOVER + index] = 0
    sooner = True
    for step in range(game.players):
        number = game.turn + step - game.players * (game.turn + step >= game.players)
        if not game.still_in >> number & 1:
            continue
        seat = game.seats[number]
        shape = shapes.known[shape_within(rules, load(seat.hand), seat.distance, shapes)]
        describe_hand_inputs(rules, shape, unseen_by(game, seat), traits)
        if step == 0:
            kinds[0], kinds[1], kinds[2] = shape.opening_outs, shape.opening_steps, shape.outs
            kinds[3], kinds[4], kinds[5] = shape.pure_outs, bonus_outs(shape), shape.pair_outs
            kinds[6], kinds[7] = rules.gems, rules.gems & shape.hand.once
            kinds[8], kinds[9] = JOKER_BIT, HONOURS
        elif number == follower:
            thrown = ~(kinds[0] | kinds[2] | kinds[4] | rules.gems | JOKER_BIT)
            kinds[10], kinds[11] = shape.opening_outs & thrown, shape.outs & thrown
            kinds[12], kinds[13] = bonus_outs(shape) & thrown, shape.pair_outs & thrown
        if number == judged:
            feed(units, 0, traits, HAND_INPUTS)
            sooner = False
            continue
        if step == 0:
            feed(units, _MOVER, traits, HAND_INPUTS)
        for index in range(HAND_INPUTS):
            evaluator.sums[index] += field_at(traits, index)
        turn.turns_to_wait += sooner
        turn.rivals_winning += traits.winning
        turn.rivals_outs_one_away += traits.outs_one_away
        turn.rivals_two_away += traits.two_away
        turn.rivals_opened += traits.opened
        turn.sooner_outs_one_away += sooner * traits.outs_one_away
        turn.least_distance = min(turn.least_distance, seat.distance)
    per_rival = (_MEAN_PARTS << 16) // rivals + 1
    for index in range(HAND_INPUTS):
        units.inputs[_RIVALS + index] = as_input(evaluator.sums[index] * per_rival >> 16)
    top = 0 if pile_top(game) == NO_CARD else 1 << pile_top(game)
    turn.top_opens, turn.top_helps = kinds[0] & top != 0, kinds[2] & top != 0
    turn.top_wins = turn.top_helps and game.seats[game.turn].distance == 1
    turn.top_pays, turn.top_melds = (kinds[4] | kinds[6]) & top != 0, kinds[5] & top != 0
    describe_table(game.seen, judged, evaluator.table)
    feed(units, _TABLE, evaluator.table, TABLE_COUNT)
    feed(units, _TURN, turn, _TURN_COUNT)


@helper
def describe_draw(game: Game, evaluator: Evaluator) -> None:
    """Fill the surprises of the draw that is about to be made from the stock."""
    candidates = next_draw_candidates(game.stock)
    card, size = game.stock.cards[next_slot(game.stock, draw_key(game))], size_of(candidates)
    evaluator.candidates = size
    for kind in range(KIND_COUNT):
        mask = evaluator.kinds[kind]
        evaluator.surprises[kind] = size * (mask >> card & 1) - copies(candidates, mask)


@shared
def evaluate(game: Game, judged: int, shapes: Shapes, evaluator: Evaluator) -> int:
    """The seat's expected chips, to OUTPUT_PLACES binary places."""
    describe_position(game, judged, shapes, evaluator)
    run_hidden(evaluator.network, evaluator.units, POSITION_WIDTH)
    return output(evaluator.network, evaluator.units, 0) * (game.seen.playing - 1)


@on_demand
def luck_of_draw(game: Game, judged: int, shapes: Shapes, evaluator: Evaluator) -> float:
    """For the judged seat, in the units of `evaluate`."""
    evaluate(game, judged, shapes, evaluator)
    describe_draw(game, evaluator)
    luck = 0
    for kind in range(KIND_COUNT):
        luck += evaluator.surprises[kind] * output(evaluator.network, evaluator.units, 1 + kind)
    return luck * (game.seen.playing - 1) / evaluator.candidates
