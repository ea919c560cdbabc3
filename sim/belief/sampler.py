"""Sampling the hidden cards, in three steps.

1. Exchanges at random (Metropolis's method) fit the hands of those who left to their leaving.
2. The other hands are grown to fit who stayed, took and declined.
3. They are mended where the real discards speak against them, but stay as strong as they grew.

Exchanges alone would in the end be exact, but they lose a good hand far sooner than they find one.
So in any affordable time they make rivals too weak, and they serve only where they mix well.
"""

from dragulji.sim.belief.balancing import add_hidden_cards
from dragulji.sim.belief.determinization import (
    ANY_STRENGTH,
    HELD,
    MOST_PARTICLES,
    CardSlot,
    Determinization,
    HiddenHand,
)
from dragulji.sim.belief.evidence import accept, try_cards, try_play
from dragulji.sim.belief.exchange import exchange, overfills
from dragulji.sim.belief.growing import grow_hands
from dragulji.sim.belief.initial import allowance, any_cell, any_cell_of, first_guess, next_random
from dragulji.sim.game.state import Game, copy_game
from dragulji.sim.hand.bag import add_to, empty_bag, load, merged, store
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array
from dragulji.sim.machine.streams import derive
from dragulji.sim.play.batch import Order, choose_table, seat_players
from dragulji.sim.play.choosing import Hook
from dragulji.sim.play.workspace import Workspace

_STEPS_TO_PLACE = 3000  # cheap ones, which only get the gems to where they can be
_STEPS_TO_FIT = 400
_STEPS_TO_MEND, _STEPS_TO_RETIME = 180, 60
_PARTICLES_FOR_A_MADE_UP_PAST = 40
_SAMPLE_STREAM = 1  # of the seed; the deals have 0
_UNLIMITED = 1 << 40


@inline
def _seats_of(cell: CardSlot) -> int:
    return (1 << cell.holder + 1 | 1 << cell.leaver + 1) >> 1


@helper
def _weigh(
    determinization: Determinization,
    seats: int,
    most: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> bool:
    """Keep the guess if it raises the cost of those seats by no more than `most`."""
    for seat in range(determinization.public.players):
        rival = determinization.rivals[seat]
        if not rival.turn_count:
            seats &= ~(1 << seat)
        elif seats >> seat & 1:
            most += rival.cost - try_cards(
                determinization, rival, next_random(determinization) & _UNLIMITED - 1
            )
    left = seats
    while left and most >= 0:
        seat, left = first_card(left), left & left - 1
        policy = policies[work.lineup[seat]]
        most -= try_play(
            determinization, determinization.rivals[seat], most, policy, work.desk, hook
        )
    while seats and most >= 0:
        accept(determinization.rivals[first_card(seats)])
        seats &= seats - 1
    return most >= 0


@helper
def _try_exchange(
    determinization: Determinization,
    first: CardSlot,
    second: CardSlot,
    most: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> None:
    if first.holder != second.holder and min(first.leaves, second.leaves) < HELD:
        return
    if first.arrives > second.leaves or second.arrives > first.leaves:
        return
    if first.leaver != second.leaver and overfills(determinization, first, second):
        return
    most -= exchange(determinization, first, second)
    if not _weigh(
        determinization, _seats_of(first) | _seats_of(second), most, policies, work, hook
    ):
        exchange(determinization, first, second)


@helper
def _fit_leavers(
    determinization: Determinization,
    heeded: int,
    steps: int,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> None:
    _weigh_afresh(determinization, heeded, policies, work, hook)
    for _ in range(steps):
        first, second = any_cell(determinization), any_cell(determinization)
        if first.leaver != second.leaver:
            _try_exchange(
                determinization, first, second, allowance(determinization), policies, work, hook
            )


@helper
def _mend(
    determinization: Determinization,
    rival: HiddenHand,
    policies: Array,
    work: Workspace,
    hook: Hook,
) -> None:
    """First only change which card came when. A card is replaced only if that explains a move."""
    for step in range(_STEPS_TO_MEND):
        if not rival.cost:
            return
        first = any_cell_of(determinization, rival)
        second = any_cell_of(determinization, rival)
        if step >= _STEPS_TO_RETIME and step & 3:
            second = any_cell(determinization)
        most = 0 if first.holder == second.holder else -1
        _try_exchange(determinization, first, second, most, policies, work, hook)


@helper
def _weigh_afresh(
    determinization: Determinization, heeded: int, policies: Array, work: Workspace, hook: Hook
) -> None:
    determinization.heeded = heeded
    for seat in range(determinization.public.players):
        rival = determinization.rivals[seat]
        rival.cost, rival.strength = 0, ANY_STRENGTH
        for number in range(rival.turn_count):
            rival.fits[number].key, rival.fits[number].hand.once = next_random(determinization), -1
    _weigh(
        determinization, (1 << determinization.public.players) - 1, _UNLIMITED, policies, work, hook
    )


@helper
def _sample(
    determinization: Determinization, is_made_up: bool, policies: Array, work: Workspace, hook: Hook
) -> None:
    game = determinization.public
    everyone = (1 << game.players) - 1
    if game.still_in != everyone:
        _fit_leavers(determinization, 0, _STEPS_TO_PLACE, policies, work, hook)
        _fit_leavers(determinization, everyone ^ game.still_in, _STEPS_TO_FIT, policies, work, hook)
    particles = _PARTICLES_FOR_A_MADE_UP_PAST if is_made_up else MOST_PARTICLES
    grow_hands(determinization, particles, policies, work, hook)
    if is_made_up:  # then it is not known who threw what, so there is nothing to mend by
        return
    _weigh_afresh(determinization, game.still_in, policies, work, hook)
    for seat in range(game.players):
        determinization.rivals[seat].strength = determinization.rivals[seat].trial_strength
    for seat in range(game.players):
        if determinization.rivals[seat].cell_count:
            _mend(determinization, determinization.rivals[seat], policies, work, hook)


@helper
def _lay_out(determinization: Determinization, game: Game) -> None:
    """The game in which the guess is true."""
    copy_game(game, determinization.public)
    for number in range(game.players):
        seat, rival = game.seats[number], determinization.rivals[number]
        if number != game.turn:
            store(seat.hidden, add_hidden_cards(determinization, rival, empty_bag()))
            hand = merged(load(seat.hidden), load(game.seen.history.seats[number].shown))
            store(seat.hand, hand)
            seat.distance = distance(game.seen.rules, hand) if game.still_in >> number & 1 else 0
    stock, slot = game.stock, 0
    for block in range(stock.blocks):
        stock.block_start[block] = slot
        store(stock.left[block], empty_bag())
        for place in range(stock.height):
            if stock.places[place] == block:
                card = stock.cards[slot] = determinization.cells[
                    determinization.first_in_stock + place
                ].card
                add_to(stock.left[block], card)
                slot += 1
    stock.block_start[stock.blocks] = slot


@kernel
def sample_games(
    order: Order,
    rules_by_open_card: Array,
    policies: Array,
    starts: Array,
    branches: Array,
    stop: Array,
    work: Workspace,
    pasts: Array,
    repeats: int,
    determinization: Determinization,
    games: Array,
    hook: Hook,
) -> None:
    """A game for each past, the same for each of its `repeats` deals from the order's first."""
    for index in range(len(pasts)):
        if stop[0]:
            return
        sample = order.first_deal // repeats + index
        work.deal, determinization.key = (
            sample * repeats,
            derive(derive(order.seed, _SAMPLE_STREAM), sample),
        )
        determinization.steps = 0
        first_guess(determinization, pasts[index], order.players, rules_by_open_card, work.pack)
        choose_table(work, order, work.deal)
        seat_players(work, branches[0], determinization.public.turn)
        _sample(determinization, pasts[index].is_made_up != 0, policies, work, hook)
        _lay_out(determinization, games[index])
