"""The kernel that Python calls: play a range of deals, each along one or more branches."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.game.recording import note_digest
from dragulji.sim.game.settlement import settle
from dragulji.sim.game.state import DROP, NOBODY, PASS, Game, Workspace
from dragulji.sim.game.table import show_table
from dragulji.sim.machine.jit import inline, kernel
from dragulji.sim.machine.records import Array, Record, copy_record, field_at, fill_record
from dragulji.sim.machine.streams import derive
from dragulji.sim.play.deal import play
from dragulji.sim.play.dealing import Position, deal_cards, join_history
from dragulji.sim.play.policy import Hook
from dragulji.sim.seen.features import describe_extras, describe_view

# A failed deal of hands costs about as much as this many histories.
_COST_OF_NO_FIT = 10


class BranchOrder(Record):
    lineup: Annotated[Array, np.int64, MAX_PLAYERS]  # a strategy for each seat
    hero_strategy: int  # replaces the hero's, unless NOBODY
    action: int
    card: int


class Order(Record):
    seed: int
    first_deal: int
    players: int
    describes: int
    measures_luck: int
    wants_extras: int
    max_attempts: int  # at sampling one position
    position: Position


@inline
def _seat_players(game: Game, branch: BranchOrder, hero: int) -> None:
    for number in range(game.players):
        game.seats[number].strategy = branch.lineup[number]
    if branch.hero_strategy != NOBODY:
        game.seats[hero].strategy = branch.hero_strategy


@kernel
def play_batch(
    order: Order,
    terms_table: Array,
    strategies: Array,
    branches: Array,
    fields: Array,
    out: Array,
    log: Array,
    stop: Array,
    work: Workspace,
    hook: Hook,
) -> None:
    """Fill `out[field, deal, branch, seat]`. A deal that misses the position is left at zero."""
    position = order.position
    deal_stream = derive(order.seed, 0)
    work.describes = order.describes
    game = work.game
    start = work.start if len(branches) > 1 else game
    for index in range(out.shape[1]):
        if stop[0]:
            return
        deal = work.deal = order.first_deal + index
        hero = deal % order.players if position.hero == NOBODY else position.hero
        work.measures_luck = attempts = 0
        reached = False
        while not reached and attempts < order.max_attempts:
            fill_record(start, 0)
            start.key, start.players = derive(derive(deal_stream, deal), attempts), order.players
            _seat_players(start, branches[0], hero)
            if not deal_cards(start, position, hero, terms_table, strategies, work, hook):
                attempts += _COST_OF_NO_FIT
                continue
            attempts += 1
            reached = True
            if position.at_round:
                play(start, strategies, work, hook, log, hero, position.at_round)
                reached = join_history(start, position, hero, work)
        if not reached:
            continue
        if position.at_round:
            row = start.seats[hero].row
            row.reached, row.attempts = True, attempts
            show_table(start, work.sight)
            describe_view(work.sight, row.at)
            if order.wants_extras:
                describe_extras(work.sight, row.extras)

        for number in range(len(branches)):
            branch = branches[number]
            if len(branches) > 1:
                copy_record(game, start)
            _seat_players(game, branch, hero)
            # Once the hero has left, the draws hardly matter to the hero.
            work.measures_luck = order.measures_luck and branch.action not in (PASS, DROP)
            game.forced_action, game.forced_card = branch.action, branch.card
            play(game, strategies, work, hook, log, 0, 0)
            settle(game, work)
            for seat in range(order.players):
                note_digest(game, game.seats[seat], deal)
                row = game.seats[seat].row
                for field in range(len(fields)):
                    out[field, index, number, seat] = field_at(row, fields[field])
