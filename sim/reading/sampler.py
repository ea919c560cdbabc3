"""Sampling the hidden cards, in three steps.

1. Exchanges at random (Metropolis's method) fit the hands of those who left to their leaving.
2. The other hands are grown to fit who stayed, took and declined.
3. They are mended where the real discards speak against them, but stay as strong as they grew.

Exchanges alone would in the end be exact, but they lose a good hand far sooner than they find one.
So in any affordable time they make rivals too weak, and they serve only where they mix well.
"""

from dragulji.sim.game.state import Game, copy_game
from dragulji.sim.hand.bag import add_to, empty_bag, load, merged, store
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.streams import below, derive
from dragulji.sim.play.batch import Order, seat_players
from dragulji.sim.play.choosing import Hook
from dragulji.sim.play.workspace import Workspace
from dragulji.sim.reading.evidence import accept, try_cards, try_play
from dragulji.sim.reading.exchange import exchange, overfills
from dragulji.sim.reading.first_guess import allowance, any_cell, first_guess, next_random
from dragulji.sim.reading.growing import grow_hands
from dragulji.sim.reading.guess import ANY_STRENGTH, HELD, Cell, Guess, Rival

_STEPS_TO_PLACE = 3000  # cheap ones, which only get the gems to where they can be
_STEPS_TO_FIT = 400
_STEPS_TO_MEND, _STEPS_TO_RETIME = 180, 60
_SAMPLE_STREAM = 1  # of the seed; the deals have 0
_UNLIMITED = 1 << 40


@inline
def _seats_of(cell: Cell) -> int:
    return (1 << cell.holder + 1 | 1 << cell.leaver + 1) >> 1


@helper
def _weigh(
    guess: Guess, seats: int, most: int, policies: Array, work: Workspace, hook: Hook
) -> bool:
    """Keep the guess if it raises the cost of those seats by no more than `most`."""
    for seat in range(guess.public.players):
        rival = guess.rivals[seat]
        if not rival.turn_count:
            seats &= ~(1 << seat)
        elif seats >> seat & 1:
            most += rival.cost - try_cards(guess, rival, next_random(guess) & _UNLIMITED - 1)
    left = seats
    while left and most >= 0:
        seat, left = first_card(left), left & left - 1
        policy = policies[work.lineup[seat]]
        most -= try_play(guess, guess.rivals[seat], most, policy, work.desk, hook)
    while seats and most >= 0:
        accept(guess.rivals[first_card(seats)])
        seats &= seats - 1
    return most >= 0


@helper
def _try_exchange(
    guess: Guess, first: Cell, second: Cell, most: int, policies: Array, work: Workspace, hook: Hook
) -> None:
    if first.holder != second.holder and min(first.leaves, second.leaves) < HELD:
        return
    if first.arrives > second.leaves or second.arrives > first.leaves:
        return
    if first.leaver != second.leaver and overfills(guess, first, second):
        return
    most -= exchange(guess, first, second)
    if not _weigh(guess, _seats_of(first) | _seats_of(second), most, policies, work, hook):
        exchange(guess, first, second)


@helper
def _fit_leavers(
    guess: Guess, heeded: int, steps: int, policies: Array, work: Workspace, hook: Hook
) -> None:
    _weigh_afresh(guess, heeded, policies, work, hook)
    for _ in range(steps):
        first, second = any_cell(guess), any_cell(guess)
        if first.leaver != second.leaver:
            _try_exchange(guess, first, second, allowance(guess), policies, work, hook)


@helper
def _mend(guess: Guess, rival: Rival, policies: Array, work: Workspace, hook: Hook) -> None:
    """First only change which card came when. A card is replaced only if that explains a move."""
    for step in range(_STEPS_TO_MEND):
        if not rival.cost:
            return
        first = guess.cells[rival.cells[below(next_random(guess), rival.cell_count)]]
        second = guess.cells[rival.cells[below(next_random(guess), rival.cell_count)]]
        if step >= _STEPS_TO_RETIME and step & 3:
            second = any_cell(guess)
        most = 0 if first.holder == second.holder else -1
        _try_exchange(guess, first, second, most, policies, work, hook)


@helper
def _weigh_afresh(guess: Guess, heeded: int, policies: Array, work: Workspace, hook: Hook) -> None:
    guess.heeded = heeded
    for seat in range(guess.public.players):
        rival = guess.rivals[seat]
        rival.cost, rival.strength = 0, ANY_STRENGTH
        for number in range(rival.turn_count):
            rival.fits[number].key, rival.fits[number].hand.once = next_random(guess), -1
    _weigh(guess, (1 << guess.public.players) - 1, _UNLIMITED, policies, work, hook)


@helper
def _sample(guess: Guess, policies: Array, work: Workspace, hook: Hook) -> None:
    game = guess.public
    everyone = (1 << game.players) - 1
    if game.still_in != everyone:
        _fit_leavers(guess, 0, _STEPS_TO_PLACE, policies, work, hook)
        _fit_leavers(guess, everyone ^ game.still_in, _STEPS_TO_FIT, policies, work, hook)
    grow_hands(guess, policies, work, hook)
    _weigh_afresh(guess, game.still_in, policies, work, hook)
    for seat in range(game.players):
        guess.rivals[seat].strength = guess.rivals[seat].trial_strength
    for seat in range(game.players):
        if guess.rivals[seat].cell_count:
            _mend(guess, guess.rivals[seat], policies, work, hook)


@helper
def _lay_out(guess: Guess, game: Game) -> None:
    """The game in which the guess is true."""
    copy_game(game, guess.public)
    for number in range(game.players):
        seat, rival = game.seats[number], guess.rivals[number]
        if number != game.turn:
            store(seat.hidden, empty_bag())
            for index in range(rival.cell_count):
                if guess.cells[rival.cells[index]].leaves == HELD:
                    add_to(seat.hidden, guess.cells[rival.cells[index]].card)
            hand = merged(load(seat.hidden), load(game.seen.history.seats[number].shown))
            store(seat.hand, hand)
            seat.distance = distance(game.seen.terms, hand) if game.still_in >> number & 1 else 0
    stock, slot = game.stock, 0
    for block in range(stock.blocks):
        stock.block_start[block] = slot
        store(stock.left[block], empty_bag())
        for place in range(stock.height):
            if stock.places[place] == block:
                card = stock.cards[slot] = guess.cells[guess.first_in_stock + place].card
                add_to(stock.left[block], card)
                slot += 1
    stock.block_start[stock.blocks] = slot


@kernel
def sample_games(
    order: Order,
    terms_by_open_card: Array,
    policies: Array,
    starts: Array,
    branches: Array,
    stop: Array,
    work: Workspace,
    pasts: Array,
    repeats: int,
    guess: Guess,
    games: Array,
    hook: Hook,
) -> None:
    """A game for each past, the same for each of its `repeats` deals from the order's first."""
    for index in range(len(pasts)):
        if stop[0]:
            return
        sample = order.first_deal // repeats + index
        work.deal, guess.key = sample * repeats, derive(derive(order.seed, _SAMPLE_STREAM), sample)
        guess.steps = 0
        first_guess(guess, pasts[index], order.players, terms_by_open_card, work.pack)
        seat_players(work, branches[0], guess.public.turn)
        _sample(guess, policies, work, hook)
        _lay_out(guess, games[index])
