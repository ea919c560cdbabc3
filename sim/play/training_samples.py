"""Playing deals for what they teach: the samples that networks are fitted to.

A *choice* is one of the learner's decisions, with each option played on from the true hidden cards
and the same luck. After a few rounds the evaluator says what is left, and the luck of the draws on
the way is taken out; either alone would leave far more noise than two moves differ by.
A *position* is the start of a turn, for fitting the evaluator itself.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.actions import (
    BY_POLICY,
    DISCARD,
    DISCARDING,
    DRAWING,
    GO_OUT,
    OVER,
    PILE,
    STOCK,
)
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.bots.decisions import winning_discard
from dragulji.sim.bots.options import OPTION_INPUTS, list_discards, list_draws
from dragulji.sim.bots.scratch import MOST_OPTIONS
from dragulji.sim.game.dealing import deal_key
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.game.piles import refill_stock
from dragulji.sim.game.settlement import settle
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game, copy_game
from dragulji.sim.game.step import apply
from dragulji.sim.machine.jit import helper, inline, kernel, ready
from dragulji.sim.machine.records import Array
from dragulji.sim.network.layers import OUTPUT_FRACTION_BITS
from dragulji.sim.observation.move import EncodedMove, plain_move
from dragulji.sim.play.batch import Order, choose_table, seat_players
from dragulji.sim.play.choosing import Hook
from dragulji.sim.play.deal import chosen_move, play
from dragulji.sim.play.evaluator import (
    KIND_COUNT,
    POSITION_INPUTS,
    describe_draw,
    describe_position,
    evaluate,
    luck_of_draw,
)
from dragulji.sim.play.job import Job, call_kernel, play_deals
from dragulji.sim.play.sampling import deal_cards
from dragulji.sim.play.workspace import Workspace

_MOST_A_DEAL = 120  # a deal that runs on and on teaches nothing new


@dataclass(frozen=True, eq=False)
class TrainingJob(Job):
    """It has one branch, whose hero is the learner. Its `fields` are not used."""

    horizon: int = 0  # the learner's turns that follow each option; 0 gives positions instead


@play_deals.register
def _play_for_training(
    job: TrainingJob, first: int, count: int, stop: NDArray[np.uint8] | None = None
) -> dict[str, Any]:
    """For choices, `inputs` and `results` are by [choice, option], and NaN where there is none.

    For positions, `results` has each one's surprises, the rivals, and the hero's final chips if it
    is the deal's last, else NaN.
    """
    options, width = (MOST_OPTIONS, OPTION_INPUTS) if job.horizon else (1, POSITION_INPUTS)
    inputs = np.zeros((count * _MOST_A_DEAL, options, width), np.int8)
    results = np.zeros((len(inputs), options if job.horizon else KIND_COUNT + 2), np.float32)
    no_log = np.zeros((0, 0), np.int32)
    ready(luck_of_draw)  # the kernel switches judging on by itself
    work = call_kernel(
        collect_samples, job, first, count, stop, job.horizon, count, no_log, inputs, results
    )
    rows = work.logged
    return {"inputs": inputs[:rows].copy(), "results": results[:rows].copy()}


@helper
def _worth_after(
    option: EncodedMove, horizon: int, policies: Array, work: Workspace, hook: Hook, log: Array
) -> float:
    """The learner's chips a rival, if that option is taken in the main line."""
    game, hero, rivals = work.game, work.judged, work.start.seen.playing - 1
    copy_game(game, work.start)
    result, first_round = game.seats[hero].result, game.round
    result.judged_luck, work.forced_action = 0, STOCK if option.action == STOCK else BY_POLICY
    if option.action == PILE:
        apply(game, plain_move(PILE))
    if option.action != STOCK:
        action = GO_OUT if option.action == GO_OUT else DISCARD
        apply(game, EncodedMove(action, option.card, option.distance))
    # The rivals draw the same cards after every option, so only the learner's luck is priced.
    for half_round in range(1, 2 * horizon + 2):
        work.judges_luck = half_round & 1
        play(
            game, policies, work, hook, log, hero + (half_round & 1), first_round + half_round // 2
        )
    if game.phase != OVER and game.still_in >> hero & 1:
        show_table(game)
        worth = evaluate(game, hero, work.desk.scratch.shapes, work.evaluator)
        chips = worth / (1 << OUTPUT_FRACTION_BITS)
    else:
        play(game, policies, work, hook, log, 0, 0)
        settle(game, work.laying)
        chips = result.chips
    return float(chips - result.judged_luck / LUCK_SCALE) / rivals


@inline
def _note_choice(
    horizon: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
    log: Array,
    inputs: Array,
    results: Array,
) -> bool:
    game, scratch = work.start, work.desk.scratch
    view, weights = game.seen, policies[work.lineup[work.judged]].weights
    if game.phase == DRAWING:
        list_draws(view, weights, scratch)
    elif view.distance == 0:
        list_discards(view, weights, winning_discard(view, scratch).card, scratch)
    elif not game.barred:  # else it was weighed with the draw
        list_discards(view, weights, NO_CARD, scratch)
    else:
        return False
    count = scratch.option_count
    for number in range(count):  # set aside, since playing on needs the scratch space
        option = scratch.options[number]
        for index, value in enumerate((option.action, option.card, option.distance)):
            work.set_aside[3 * number + index] = value
        for index in range(OPTION_INPUTS):
            inputs[number, index] = option.units.inputs[index]
    for number in range(MOST_OPTIONS if count > 1 else 0):
        at, kept = 3 * number, work.set_aside
        move = EncodedMove(kept[at], kept[at + 1], kept[at + 2])
        results[number] = (
            _worth_after(move, horizon, policies, work, hook, log) if number < count else np.nan
        )
    return count > 1


@inline
def _note_position(
    game: Game, move: EncodedMove, work: Workspace, inputs: Array, results: Array
) -> None:
    evaluator, draws = work.evaluator, move.action == STOCK
    describe_position(game, work.judged, work.desk.scratch.shapes, evaluator)
    for index in range(POSITION_INPUTS):
        inputs[0, index] = evaluator.units.inputs[index]
    if draws and refill_stock(game):
        describe_draw(game, evaluator)
        for kind in range(KIND_COUNT):
            results[kind] = evaluator.surprises[kind] / evaluator.candidates
    results[KIND_COUNT], results[KIND_COUNT + 1] = game.seen.playing - 1, np.nan


@kernel
def collect_samples(
    order: Order,
    rules_by_open_card: Array,
    policies: Array,
    starts: Array,
    branches: Array,
    stop: Array,
    work: Workspace,
    horizon: int,
    deals: int,
    log: Array,
    inputs: Array,
    results: Array,
    hook: Hook,
) -> None:
    game, rows = work.start, 0
    for deal in range(order.first_deal, order.first_deal + deals):
        if stop[0]:
            break
        work.deal, hero, first_row = deal, deal % order.players, rows
        choose_table(work, order, deal)
        seat_players(work, branches[0], hero)
        key = deal_key(order.seed, deal, 0)
        deal_cards(
            game, key, order.players, starts[0], hero, rules_by_open_card, policies, work, hook
        )
        work.judged = hero
        while game.phase != OVER:
            work.forced_action = BY_POLICY
            work.desk.scratch.planned.ready = False
            move = chosen_move(game, policies, work, hook)
            has_room = rows < first_row + _MOST_A_DEAL and game.still_in >> hero & 1
            if has_room and not horizon and game.phase != DISCARDING:
                _note_position(game, move, work, inputs[rows], results[rows])
                rows += 1
            elif has_room and horizon and game.turn == hero and move.action >= STOCK:
                rows += _note_choice(
                    horizon, policies, work, hook, log, inputs[rows], results[rows]
                )
            apply(game, move)
        if rows > first_row and not horizon:
            settle(game, work.laying)
            results[rows - 1, KIND_COUNT + 1] = game.seats[hero].result.chips
    work.logged = rows
