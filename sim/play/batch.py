"""The kernel that Python calls: play a range of deals, each along one or more branches."""

from typing import Annotated

import numpy as np

from dragulji.sim.base.actions import BY_POLICY, NOBODY
from dragulji.sim.base.cards import MAX_PLAYERS
from dragulji.sim.game.dealing import deal_key
from dragulji.sim.game.recording import begin_arrivals, note_digest
from dragulji.sim.game.settlement import settle
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game, copy_game
from dragulji.sim.hand.bag import copies, kinds, load, spread
from dragulji.sim.hand.bits import count
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array, Record, field_at
from dragulji.sim.observation.features import describe_extras, describe_view
from dragulji.sim.play.choosing import Hook
from dragulji.sim.play.deal import play
from dragulji.sim.play.sampling import deal_cards, join_start
from dragulji.sim.play.shortcuts import chips_on_leaving, is_played_on, value_at_start
from dragulji.sim.play.starts import StartRecord
from dragulji.sim.play.workspace import Workspace

# A failed deal of hands costs about as much as this many histories.
_COST_OF_NO_FIT = 10
_ATTEMPTS_APART = 1 << 32  # keeps the random numbers of spare starts apart


class BranchRecord(Record):
    lineup: Annotated[Array, np.int64, MAX_PLAYERS]  # a policy's number for each seat
    seats_from_hero: int  # the table size if `lineup` begins at the hero, and otherwise 0
    hero_plays: int  # replaces the hero's, unless NOBODY
    judged: int  # NOBODY: the hero
    action: int
    card: int
    played_on: int


class Order(Record):
    seed: int
    first_deal: int
    deals_per_start: int
    deals_per_table: int
    table_count: int
    players: int
    describes: int
    measures_luck: int
    judges_luck: int
    spare_starts: int
    wants_extras: int
    wants_held: int  # HELD_CARDS, in place of DEALT_CARDS


@inline
def choose_table(work: Workspace, order: Order, deal: int) -> None:
    """Give the deal its line-up, where the job draws one for each sample."""
    work.table = deal // order.deals_per_table % order.table_count if order.table_count else NOBODY


@helper
def seat_players(work: Workspace, branch: BranchRecord, hero: int) -> None:
    for number in range(MAX_PLAYERS):
        work.lineup[number] = branch.lineup[number]
    for number in range(branch.seats_from_hero):
        plays = branch.lineup[number] if work.table == NOBODY else work.tables[work.table, number]
        work.lineup[(hero + number) % branch.seats_from_hero] = plays
    if branch.hero_plays != NOBODY:
        work.lineup[hero] = branch.hero_plays


@helper
def _note_start(
    game: Game, order: Order, start: StartRecord, attempts: int, work: Workspace
) -> None:
    result = game.seats[game.turn].result
    result.reached, result.attempts = True, attempts
    show_table(game)
    describe_view(game.seen, result.at)
    result.outs_left = copies(load(game.seen.unseen), start.watched)
    if order.wants_extras:
        describe_extras(game.seen, work.desk.scratch.ways, result.extras)


@helper
def _note_cards(game: Game, order: Order, hero: int, out: Array) -> None:
    for number in range(game.players):
        if not order.wants_held:
            spread(load(game.seats[number].dealt), out[number], 0)
        elif number != hero and game.still_in >> number & 1:
            spread(load(game.seats[number].hand), out[number], 0)


@helper
def _reach_start(
    game: Game,
    order: Order,
    start: StartRecord,
    hero: int,
    spare: int,  # 0 for the deal itself
    rules_by_open_card: Array,
    policies: Array,
    work: Workspace,
    hook: Hook,
    log: Array,
) -> bool:
    """Deal, and play up to the start, as often as it takes or is allowed."""
    work.measures_luck = work.judges_luck = work.branch = attempts = 0
    work.forced_action, work.forced_barred, logged = BY_POLICY, 0, work.logged
    while attempts < start.max_attempts:
        key = deal_key(order.seed, work.deal + start.deal_shift, attempts + spare * _ATTEMPTS_APART)
        if not deal_cards(
            game, key, order.players, start, hero, rules_by_open_card, policies, work, hook
        ):
            attempts += _COST_OF_NO_FIT
            continue
        attempts += 1
        if kinds(load(game.seats[hero].hand)) & start.without:
            continue
        if not start.at_round:
            return True
        play(game, policies, work, hook, log, hero, start.at_round)
        if join_start(game, start, hero, work):
            _note_start(game, order, start, attempts, work)
            return True
        work.logged = logged
    return False


@inline
def _play_branch(
    game: Game,
    branch: BranchRecord,
    hero: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
    log: Array,
) -> None:
    seat_players(work, branch, hero)
    work.judged = hero if branch.judged == NOBODY else branch.judged
    work.forced_action, work.forced_card = branch.action, branch.card
    result = game.seats[hero].result
    cut_short = branch.played_on > 1 and count(game.still_in) > 2  # else leaving ends the deal
    guess = chips_on_leaving(game, branch.action) if cut_short else 0
    if cut_short and not is_played_on(game, branch.played_on):
        result.chips = guess
        return
    play(game, policies, work, hook, log, 0, 0)
    settle(game, work.laying)
    if cut_short:
        result.chips = guess + branch.played_on * (result.chips - guess)


@kernel
def play_batch(
    order: Order,
    rules_by_open_card: Array,
    policies: Array,
    starts: Array,
    branches: Array,
    stop: Array,
    work: Workspace,
    games: Array,
    fields: Array,
    out: Array,
    dealt: Array,
    log: Array,
    hook: Hook,
) -> None:
    """Fill `out[field, deal, branch, seat]`. A deal that misses its start is left at zero.

    `starts` begins with that of the first deal; `games`, unless empty, take their place. `dealt`
    and `log` are filled unless empty.
    """
    work.describes, game = order.describes, work.game
    trunk = work.start if len(branches) > 1 else game
    first_start = order.first_deal // order.deals_per_start
    for index in range(out.shape[1]):
        if stop[0]:
            return
        deal = work.deal = order.first_deal + index
        work.index, start = index, starts[deal // order.deals_per_start - first_start]
        hero = (deal + start.deal_shift) % order.players if start.hero == NOBODY else start.hero
        if len(games):
            copy_game(trunk, games[index])
            hero, trunk.key = trunk.turn, deal_key(order.seed, deal, 0)
            _note_start(trunk, order, start, 1, work)
            if work.describes:
                begin_arrivals(trunk.seen.rules, trunk.seats[hero])
        choose_table(work, order, deal + start.deal_shift)
        seat_players(work, branches[0], hero)
        reached, spares, spare_values, value = True, 0, 0, 0
        for spare in range(-1 if len(games) else order.spare_starts, -1, -1):
            reached = _reach_start(
                trunk, order, start, hero, spare, rules_by_open_card, policies, work, hook, log
            )
            if reached and order.spare_starts:
                value = value_at_start(trunk, hero, work)
                spares, spare_values = spares + (spare > 0), spare_values + (spare > 0) * value
        if not reached:
            continue
        trunk.seats[hero].result.start_luck = value - round(spare_values / spares) if spares else 0
        if len(dealt):
            _note_cards(trunk, order, hero, dealt[index])
        work.measures_luck, work.judges_luck = order.measures_luck, order.judges_luck
        for number in range(len(branches) if len(fields) or len(log) else 0):
            if len(branches) > 1:
                copy_game(game, trunk)
            work.branch, work.forced_barred = number, start.barred[number & 1]
            _play_branch(game, branches[number], hero, policies, work, hook, log)
            for seat in range(order.players):
                note_digest(game, game.seats[seat], deal)
                result = game.seats[seat].result
                for field in range(len(fields)):
                    out[field, index, number, seat] = field_at(result, fields[field])
