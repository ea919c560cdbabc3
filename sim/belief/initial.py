"""Setting out the cells and the evidence of a past, with the unseen cards in them at random."""

from dragulji.sim.base.actions import NOBODY, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE, LANE, NO_CARD
from dragulji.sim.belief.determinization import (
    DEALT,
    HELD,
    TURNS_READ,
    CardSlot,
    Determinization,
    HiddenHand,
    is_restocked,
)
from dragulji.sim.belief.history import ACTION, DRAWN, THROWN, ObservedHistoryRecord
from dragulji.sim.belief.retrace import (
    begin_retracing,
    end_retracing,
    gems_shown,
    has_discard,
    retrace_discard,
    retrace_first_move,
)
from dragulji.sim.game.piles import refill_stock
from dragulji.sim.game.showing import show_table, unseen_by
from dragulji.sim.game.state import Game
from dragulji.sim.hand.bag import add_to, copies, load, size_of, spread, store
from dragulji.sim.hand.bits import first_card
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.streams import below, derive
from dragulji.sim.observation.view import copy_view

_TRIES_FOR_A_RESHUFFLED_CARD = 1000


@inline
def next_random(determinization: Determinization) -> int:
    determinization.steps += 1
    return derive(determinization.key, determinization.steps)


@inline
def allowance(determinization: Determinization) -> int:
    """How many bits of cost to let pass: n or more with chance 2**-n."""
    return first_card(next_random(determinization) | 1 << 40)


@inline
def any_cell(determinization: Determinization) -> CardSlot:
    cell: CardSlot = determinization.cells[
        below(next_random(determinization), determinization.cell_count)
    ]
    return cell


@inline
def any_cell_of(determinization: Determinization, rival: HiddenHand) -> CardSlot:
    index = below(next_random(determinization), rival.cell_count)
    cell: CardSlot = determinization.cells[rival.cells[index]]
    return cell


@helper
def _new_cell(determinization: Determinization, holder: int, arrives: int, place: int) -> None:
    """For a card from that place in the stock, or from the deal if it is negative."""
    game, cell = determinization.public, determinization.cells[determinization.cell_count]
    cell.card, cell.holder, cell.arrives, cell.leaves = NO_CARD, holder, arrives, HELD
    cell.leaver, cell.reshuffled, cell.settled = NOBODY, False, False
    if place >= 0:
        _trace_origin(determinization, game, place, cell)
    if holder != NOBODY:
        rival = determinization.rivals[holder]
        rival.cells[rival.cell_count] = determinization.cell_count
        rival.cell_count += 1
    determinization.cell_count += 1


@inline
def _trace_origin(determinization: Determinization, game: Game, place: int, cell: CardSlot) -> None:
    block = game.stock.places[place]
    cell.leaver = determinization.leavers[block] if block else NOBODY
    cell.reshuffled = not block and game.seen.history.reshuffles > 0


@inline
def _note_card(determinization: Determinization, cell: CardSlot) -> None:
    determinization.room[cell.card] -= is_restocked(cell)
    if cell.leaver != NOBODY:
        add_to(determinization.rivals[cell.leaver].given_up, cell.card)


@helper
def _deal_cells(determinization: Determinization, seat: int) -> None:
    for _ in range(
        HAND_SIZE - size_of(load(determinization.public.seen.history.seats[seat].shown))
    ):
        _new_cell(determinization, seat, DEALT, -1)


@inline
def _refill(determinization: Determinization) -> None:
    game = determinization.public
    if not game.stock.height and refill_stock(game):
        room = determinization.room
        for card in range(4 * LANE):
            room[card] = 0
        for index in range(game.stock.height):
            room[game.stock.cards[index]] += 1


@inline
def _mark_thrown(determinization: Determinization, rival: HiddenHand, card: int) -> None:
    """Any cell in the hand will do to begin with; the latest is likeliest."""
    for index in range(rival.cell_count - 1, -1, -1):
        cell = determinization.cells[rival.cells[index]]
        if cell.leaves == HELD:
            cell.card, cell.leaves = card, rival.turn_count
            return


@helper
def _read_turn(
    determinization: Determinization,
    past: ObservedHistoryRecord,
    turn: Array,
    stays: bool,
    is_read: bool,
) -> None:
    game = determinization.public
    seat, action = game.turn, turn[ACTION]
    rival = determinization.rivals[seat]
    seen = rival.turns[rival.turn_count]
    if is_read:
        if stays and not rival.turn_count:
            _deal_cells(determinization, seat)
        show_table(game)
        copy_view(seen.drawing, game.seen)
        seen.action, seen.taken, seen.thrown = action, turn[DRAWN], turn[THROWN]
        store(seen.exposed, load(game.exposed))
    if action == STOCK:
        _refill(determinization)
        if is_read:
            _new_cell(determinization, seat, rival.turn_count, game.stock.height - 1)
        elif turn[DRAWN] != NO_CARD:
            spare = determinization.cells[determinization.cell_count]
            spare.card, spare.holder = turn[DRAWN], NOBODY
            _trace_origin(determinization, game, game.stock.height - 1, spare)
            _note_card(determinization, spare)
    elif action != PILE:
        determinization.leavers[game.stock.blocks] = seat
        store(rival.shown, gems_shown(turn))
        store(rival.given_up, gems_shown(turn))
    retrace_first_move(game, turn)
    if has_discard(turn):
        if is_read:
            show_table(game)
            copy_view(seen.discarding, game.seen)
            taken = copies(load(game.seen.history.seats[seat].shown), 1 << seen.thrown)
            seen.threw_taken = taken > 0 and not past.is_made_up
            if not seen.threw_taken:
                _mark_thrown(determinization, rival, seen.thrown)
        retrace_discard(game, past, turn)
    rival.turn_count += is_read


@inline
def _count_turns(
    determinization: Determinization, past: ObservedHistoryRecord, players: int
) -> tuple[int, int]:
    """Fill `turns_left`. Return the mask of the seats that are still in, and the hero."""
    still_in, seat = (1 << players) - 1, 0
    for number in range(players):
        determinization.turns_left[number] = 0
    for index in range(past.length):
        turn = past.turns[index]
        determinization.turns_left[seat] += 1
        if turn[ACTION] < STOCK:
            still_in ^= 1 << seat
        elif not has_discard(turn):
            break
        seat = (seat + 1) % players
        while not still_in >> seat & 1:
            seat = (seat + 1) % players
    return still_in, seat


@inline
def _fill_cells(determinization: Determinization, left: int, pack: Array) -> None:
    """From the first `left` cards of the pack. Reshuffled cards go first, to the stock first."""
    for reshuffled in (True, False):
        for number in range(determinization.cell_count - 1, -1, -1):
            cell = determinization.cells[number]
            if cell.reshuffled != reshuffled:
                continue
            if cell.leaves == HELD:
                pick = below(next_random(determinization), left)
                for _ in range(_TRIES_FOR_A_RESHUFFLED_CARD * reshuffled):
                    if determinization.room[pack[pick]] <= 0:
                        pick = below(next_random(determinization), left)
                left -= 1
                cell.card, pack[pick] = pack[pick], pack[left]
            _note_card(determinization, cell)


@helper
def first_guess(
    determinization: Determinization,
    past: ObservedHistoryRecord,
    players: int,
    terms: Array,
    pack: Array,
) -> None:
    game = determinization.public
    still_in, hero = _count_turns(determinization, past, players)
    determinization.cell_count = 0
    for seat in range(players):
        determinization.rivals[seat].turn_count = determinization.rivals[seat].cell_count = 0
    begin_retracing(game, past, players, terms, pack)
    for index in range(past.length):
        seat = game.turn
        stays = still_in >> seat & 1 != 0
        is_read = seat != hero and determinization.turns_left[seat] <= (TURNS_READ if stays else 1)
        _read_turn(determinization, past, past.turns[index], stays, is_read)
        determinization.turns_left[seat] -= 1
    end_retracing(game, past, terms, pack)
    for seat in range(players):
        if seat != hero and still_in >> seat & 1 and not determinization.rivals[seat].turn_count:
            _deal_cells(determinization, seat)
    determinization.first_in_stock = determinization.cell_count
    for place in range(game.stock.height):
        _new_cell(determinization, NOBODY, DEALT, place)
    _fill_cells(determinization, spread(unseen_by(game, game.seats[hero]), pack, 0), pack)
