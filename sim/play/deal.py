"""The one deal loop. Simulation, rollouts, comparison and replay all run through `play`."""

from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.game.recording import note_arrivals, note_features, note_luck, note_move
from dragulji.sim.game.state import (
    BY_POLICY,
    DISCARD,
    DROP,
    DROP_ROUND,
    DROPPED,
    OUT,
    PASS,
    PASS_ROUND,
    PASSED,
    PILE,
    STOCK,
    Game,
    Seat,
    Workspace,
)
from dragulji.sim.game.stock import draw, put_back
from dragulji.sim.game.table import (
    add_to,
    discard_from,
    give_up_hand,
    next_seat,
    pile_top,
    put_on_pile,
    remove_from,
    reshuffle,
    show_cards,
    show_table,
)
from dragulji.sim.hand.bag import kinds, load
from dragulji.sim.hand.bits import JOKER_BIT, count, first_card
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.streams import DRAW, derive, turn_key
from dragulji.sim.play.policy import (
    Hook,
    PolicyRecord,
    discards,
    folds,
    goes_out,
    takes_pile,
    winning_discard,
    with_distance,
)

_IDLE_REDRAWS = 8


@inline
def _chooses_to_fold(game: Game, strategy: PolicyRecord, work: Workspace, hook: Hook) -> bool:
    if game.round != PASS_ROUND and game.round != DROP_ROUND:
        return False
    if game.forced_action != BY_POLICY:
        return game.forced_action == PASS or game.forced_action == DROP
    if game.round == PASS_ROUND and game.script.decided >> game.turn & 1:
        return game.script.passing >> game.turn & 1 != 0
    return folds(strategy, work, hook)


@helper
def _fold(game: Game, seat: Seat, work: Workspace, log: Array) -> None:
    passes = game.round == PASS_ROUND
    note_move(game, log, PASS if passes else DROP, NO_CARD, NO_CARD, False)
    give_up_hand(game, seat, work)
    seat.row.status = PASSED if passes else DROPPED
    game.still_in ^= 1 << game.turn
    if count(game.still_in) == 1:
        game.winner, game.over = first_card(game.still_in), True


@inline
def _stock_is_ready(game: Game, work: Workspace) -> bool:
    """Reshuffle if need be, or end the deal as void."""
    if not game.stock.height:
        if work.sight.terms.reshuffles and game.pile_height > max(1, game.pile_floor):
            reshuffle(game)
        else:
            game.over = True
    return not game.over


@inline
def _draw_from_stock(game: Game, seat: Seat, work: Workspace) -> int:
    key = turn_key(game.key, DRAW, game.turn, game.round)
    if work.measures_luck:
        note_luck(work.sight.terms, game, seat, key)
    return draw(game.stock, key)


@helper
def _swap_for_seen_card(game: Game) -> None:
    """Send the card just buried back to the stock: one that was really seen will replace it."""
    buried = game.pile[game.pile_height - 2]
    game.pile[game.pile_height - 2] = pile_top(game)
    game.pile_height -= 1
    remove_from(game.exposed, buried)
    put_back(game.stock, buried)
    game.script.owed -= 1


@helper
def _idle_turn(game: Game, work: Workspace) -> None:
    """Stand in for an earlier turn of the player whose present hand is given."""
    key = turn_key(game.key, DRAW, game.turn, game.round)
    card = draw(game.stock, key)
    for redraw in range(_IDLE_REDRAWS):
        if (work.sight.terms.gems | JOKER_BIT) >> card & 1:  # nobody would have thrown it
            put_back(game.stock, card)
            card = draw(game.stock, derive(key, -2 - redraw))
    add_to(game.exposed, card)
    put_on_pile(game, card)


@inline
def _draw_and_discard(
    game: Game, seat: Seat, strategy: PolicyRecord, work: Workspace, hook: Hook, log: Array
) -> None:
    view, terms, forced = work.sight, work.sight.terms, game.forced_action
    from_pile, needless, work.plan.ready = False, 0, False
    if game.drawn == NO_CARD:
        if pile_top(game) != NO_CARD and forced != STOCK:
            from_pile = forced == PILE or takes_pile(strategy, work, hook)
        if from_pile:
            game.drawn = pile_top(game)
            game.pile_height -= 1
            add_to(seat.taken, game.drawn)
            view.barred |= 1 << game.drawn
        elif _stock_is_ready(game, work):
            game.drawn = _draw_from_stock(game, seat, work)
            add_to(seat.hidden, game.drawn)
        else:
            return
        add_to(seat.hand, game.drawn)
        if within(terms, load(seat.hand), seat.distance - 1):
            seat.distance -= 1
        else:
            needless = 1 << game.drawn
        show_cards(game, seat, view)
    if not kinds(load(seat.hand)) & ~view.barred:  # only pinned cards can bring this about
        view.barred = 0

    if forced == DISCARD:
        card, seat.distance = with_distance(work, game.forced_card)
        out = seat.distance == 0
    elif seat.distance == 0 and goes_out(strategy, work, hook):
        card, out = winning_discard(work), True
    else:
        card, seat.distance = discards(strategy, work, hook, needless)
        out = False
    discard_from(game, seat, card)

    seat.pile_streak = seat.pile_streak + 1 if from_pile else 0
    seat.row.turns += 1
    seat.row.pile_draws += from_pile
    if work.describes and card != game.drawn:
        note_arrivals(terms, seat, game.round)
    note_move(game, log, PILE if from_pile else STOCK, game.drawn, card, out)
    if out:
        seat.row.status, game.winner, game.over = OUT, game.turn, True


@helper
def play(
    game: Game,
    strategies: Array,
    work: Workspace,
    hook: Hook,
    log: Array,
    until_seat: int,
    until_round: int,
) -> None:
    """Play until the deal ends, or reaches that seat in that round. Round 0 never comes."""
    terms = work.sight.terms
    while not game.over:
        if until_round and (game.round, game.turn) >= (until_round, until_seat):
            return
        seat, buried = game.seats[game.turn], game.pile_height
        strategy = strategies[seat.strategy]
        if game.script.idle >> game.turn & 1:
            if _stock_is_ready(game, work):
                _idle_turn(game, work)
        else:
            show_table(game, work.sight)
            if work.describes and game.round == DROP_ROUND:
                note_features(terms, game, seat, seat.row.third)
            if _chooses_to_fold(game, strategy, work, hook):
                _fold(game, seat, work, log)
            else:
                _draw_and_discard(game, seat, strategy, work, hook, log)
        if game.script.owed and game.pile_height > buried > 0:
            _swap_for_seen_card(game)
        game.drawn, game.forced_action = NO_CARD, BY_POLICY
        if not game.over:
            last, game.turn = game.turn, next_seat(game, game.turn)
            if game.turn < last:
                game.over = game.round == terms.max_rounds
                game.round += not game.over
