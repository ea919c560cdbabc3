"""The one deal loop. Simulation, rollouts, comparison and replay all run through `play`."""

from dragulji.sim.base.actions import (
    BY_POLICY,
    DISCARDING,
    DRAWING,
    DROP,
    DROP_ROUND,
    KEEP,
    NOBODY,
    OVER,
    PASS,
    PASS_ROUND,
    PILE,
    STOCK,
)
from dragulji.sim.bots import decisions
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.game.piles import refill_stock
from dragulji.sim.game.recording import note_arrivals, note_features, note_luck
from dragulji.sim.game.showing import show_cards, show_table
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import apply
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array
from dragulji.sim.network.layers import OUTPUT_FRACTION_BITS
from dragulji.sim.observation.move import EncodedMove, card_move, plain_move
from dragulji.sim.play.choosing import Hook, chooses_to_fold, chosen_discard, chosen_draw
from dragulji.sim.play.evaluator import luck_of_draw
from dragulji.sim.play.turn_log import log_turn
from dragulji.sim.play.workspace import Workspace


@inline
def _first_move(
    game: Game, policy: decisions.PolicyRecord, work: Workspace, hook: Hook
) -> EncodedMove:
    """Leave, or draw."""
    forced, script = work.forced_action, work.script
    if PASS <= forced <= PILE:
        return plain_move(forced)
    if forced == BY_POLICY and game.round in (PASS_ROUND, DROP_ROUND):
        if game.round == PASS_ROUND and script.decided >> game.turn & 1:
            folds = script.passing >> game.turn & 1 != 0
        else:
            folds = chooses_to_fold(policy, game.seen, work.desk, hook)
        if folds:
            return plain_move(PASS if game.round == PASS_ROUND else DROP)
    return chosen_draw(policy, game.seen, work.desk, hook)


@inline
def _last_move(
    game: Game, policy: decisions.PolicyRecord, work: Workspace, hook: Hook
) -> EncodedMove:
    """Return the discard, or the move that goes out."""
    if work.forced_action > KEEP:
        return card_move(work.forced_action, work.forced_card)
    if work.forced_barred:
        game.seen.barred |= work.forced_barred
        work.forced_barred = work.desk.scratch.planned.ready = 0
    return chosen_discard(policy, game.seen, work.desk, hook)


@inline
def chosen_move(game: Game, policies: Array, work: Workspace, hook: Hook) -> EncodedMove:
    policy = policies[work.lineup[game.turn]]
    show_table(game)
    if game.phase == DRAWING:
        return _first_move(game, policy, work, hook)
    return _last_move(game, policy, work, hook)


@inline
def _note_luck(game: Game, work: Workspace) -> None:
    if not game.still_in >> work.judged & 1:
        return  # the draws hardly matter to one who has left
    if work.measures_luck:
        note_luck(game, work.judged)
    if work.judges_luck:
        luck = luck_of_draw(game, work.judged, work.desk.scratch.shapes, work.evaluator)
        game.seats[work.judged].result.judged_luck += round(
            luck * (LUCK_SCALE >> OUTPUT_FRACTION_BITS)
        )


@inline
def _make(game: Game, move: EncodedMove, ends_turn: bool, work: Workspace, log: Array) -> None:
    if ends_turn and len(log):
        log_turn(game, move, work, log)
    apply(game, move)
    work.desk.asking = NOBODY
    if move.action == work.forced_action or ends_turn:
        work.forced_action = BY_POLICY
    if ends_turn:
        work.desk.scratch.planned.ready = False


@inline
def _play_turn(game: Game, policies: Array, work: Workspace, hook: Hook, log: Array) -> None:
    """Ask for each move that is left of it, note what the job wants noted, and make it."""
    seat, policy, round_ = game.seats[game.turn], policies[work.lineup[game.turn]], game.round
    show_table(game)
    if game.phase == DRAWING:
        if work.describes and round_ == DROP_ROUND:
            note_features(game, seat, seat.result.third)
        move = _first_move(game, policy, work, hook)
        if (work.measures_luck or work.judges_luck) and move.action == STOCK and refill_stock(game):
            _note_luck(game, work)
        _make(game, move, move.action not in (STOCK, PILE), work, log)
        if game.phase != DISCARDING:
            return
        show_cards(game)
    drawn, move = game.drawn, _last_move(game, policy, work, hook)
    _make(game, move, True, work, log)
    if work.describes and move.card != drawn:
        note_arrivals(game.seen.rules, seat, round_)


@helper
def play(
    game: Game,
    policies: Array,
    work: Workspace,
    hook: Hook,
    log: Array,
    until_seat: int,
    until_round: int,
) -> None:
    """Play until the deal ends, or reaches that seat in that round. Round 0 never comes."""
    work.desk.scratch.planned.ready = False
    while game.phase != OVER:
        if until_round and (game.round, game.turn) >= (until_round, until_seat):
            return
        _play_turn(game, policies, work, hook, log)
