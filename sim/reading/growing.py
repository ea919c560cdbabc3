"""A good first guess: each rival's hand is grown turn by turn, by a particle filter.

Hands that have been played are far better than random ones, and exchanges alone would take very
long to find that out. Here the rival's policy draws and throws as it likes, and only the hands that
stay, take and decline as the rival did go on. What it threw then gives way to the real discards.
"""

from dragulji.sim.base.actions import GO_OUT, PILE, STOCK
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.hand.bag import (
    Bag,
    add_to,
    copies,
    empty_bag,
    kinds,
    load,
    minus,
    plus,
    store,
    without,
)
from dragulji.sim.hand.bits import JOKER_BIT, first_card
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, copy_record
from dragulji.sim.machine.streams import below
from dragulji.sim.play.choosing import Desk, Hook
from dragulji.sim.play.workspace import Workspace
from dragulji.sim.reading.evidence import DISCARD_SLIP, MISSED_WIN, first_move_cost, last_move
from dragulji.sim.reading.exchange import exchange
from dragulji.sim.reading.first_guess import allowance, any_cell, next_random
from dragulji.sim.reading.guess import (
    DEALT,
    HELD,
    MOST_PARTICLES,
    Cell,
    Guess,
    Particle,
    Rival,
    is_restocked,
)

_TRIES_TO_MATCH = 60  # a cell's origin, before any will do
_TRIES_A_CARD, _TRIES_A_TURN = 400, 800
_FEW_PARTICLES = 8


@inline
def _is_free(cell: Cell) -> bool:
    return cell.leaves == HELD and not cell.settled


@inline
def _has_like_origin(cell: Cell, other: Cell) -> bool:
    return cell.reshuffled == other.reshuffled and (cell.leaver < 0) == (other.leaver < 0)


@inline
def _wilds(guess: Guess) -> int:
    return guess.public.seen.terms.gems | JOKER_BIT


@helper
def _random_card(guess: Guess, cell: Cell, left: Bag) -> int:
    """One of those `left` that could be in the cell.

    The rivals drew the cards that they threw as well, so those count: the unseen cards alone are
    too good. Wilds are as common as in cells of like origin, since leavers give up few of them.
    """
    is_plain = False
    for attempt in range(_TRIES_A_CARD):
        source = any_cell(guess)
        any_origin = attempt >= _TRIES_TO_MATCH or (is_plain and not cell.reshuffled)
        if source.settled or not (any_origin or _has_like_origin(cell, source)):
            continue
        card = 1 << source.card
        was_thrown = source.leaves != HELD
        if was_thrown and not is_plain and kinds(left) & card & ~_wilds(guess):
            return source.card
        if was_thrown or not (is_plain or card & _wilds(guess)):
            is_plain = True
            continue
        is_left = below(next_random(guess), copies(load(guess.pool), card)) < copies(left, card)
        if is_left and not (is_plain and card & _wilds(guess)):
            return source.card
    return first_card(kinds(left) or JOKER_BIT)


@inline
def _fill_next_cell(guess: Guess, rival: Rival, particle: Particle, number: int) -> int:
    view, index = rival.turns[number].drawing, particle.cell_count
    hidden = without(load(particle.hand), load(view.history.seats[view.seat].shown))
    card = _random_card(guess, guess.cells[rival.cells[index]], without(load(guess.pool), hidden))
    particle.cards[index], particle.leaves[index], particle.cell_count = card, HELD, index + 1
    return card


@inline
def _deal(guess: Guess, rival: Rival, particle: Particle) -> None:
    view = rival.turns[0].drawing
    store(particle.hand, load(view.history.seats[view.seat].shown))
    particle.cell_count = 0
    for index in range(rival.cell_count):
        if guess.cells[rival.cells[index]].arrives == DEALT:
            add_to(particle.hand, _fill_next_cell(guess, rival, particle, 0))


@inline
def _cell_to_throw(particle: Particle, card: int) -> int:
    """One in the hand that has the card; failing that, any."""
    chosen = 0
    for index in range(particle.cell_count):
        if particle.leaves[index] == HELD:
            chosen = index
            if particle.cards[index] == card:
                break
    return chosen


@inline
def _finish_turn(
    guess: Guess,
    rival: Rival,
    particle: Particle,
    number: int,
    policy: PolicyRecord,
    desk: Desk,
    hook: Hook,
) -> int:
    """Draw and throw. Return the cost of going out, or of throwing a card that is known to stay."""
    turn, hand = rival.turns[number], load(particle.hand)
    drawn = _fill_next_cell(guess, rival, particle, number) if turn.action == STOCK else turn.taken
    desk.scratch.planned.ready = False
    move = last_move(turn, hand, particle.distance, drawn, next_random(guess), policy, desk, hook)
    cost, thrown = MISSED_WIN * (move.action == GO_OUT), turn.thrown
    if not turn.threw_taken:
        chosen = _cell_to_throw(particle, move.card)
        particle.leaves[chosen], thrown = number, particle.cards[chosen]
        cost += DISCARD_SLIP * (thrown != move.card)
    store(particle.hand, minus(plus(hand, drawn), thrown))
    return cost


@inline
def _particles_needed(rival: Rival, number: int) -> int:
    """Few hands explain a pick-up, so it takes many to have some of them."""
    for later in range(number + 1, rival.turn_count):
        if rival.turns[later].action == PILE:
            return MOST_PARTICLES
    return _FEW_PARTICLES if number < rival.turn_count else 1


@helper
def _grow(guess: Guess, rival: Rival, policy: PolicyRecord, desk: Desk, hook: Hook) -> None:
    """Each stage plays on from the last until enough hands make the next turn's first move."""
    alive = 0
    for number in range(rival.turn_count + 1):
        needed, found = _particles_needed(rival, number), 0
        for _ in range(_TRIES_A_TURN):
            particle, cost = guess.particles[number & 1, found], 0
            if number:
                copy_record(
                    particle, guess.particles[~number & 1, below(next_random(guess), alive)]
                )
                cost = _finish_turn(guess, rival, particle, number - 1, policy, desk, hook)
            else:
                _deal(guess, rival, particle)
            if number < rival.turn_count:
                turn, hand = rival.turns[number], load(particle.hand)
                before = particle.distance = distance(turn.drawing.terms, hand)
                key = next_random(guess)
                cost += first_move_cost(turn, hand, before, key, policy, desk, hook)
            found += cost <= allowance(guess)
            if found == needed:
                break
        alive = max(1, found)


@helper
def _fetch(guess: Guess, cell: Cell, cards: int) -> None:
    """Exchange the cell with a free one that holds one of those cards, if the rules allow."""
    first, wilds = below(next_random(guess), guess.cell_count), _wilds(guess)
    for step in range(guess.cell_count):
        other = guess.cells[(first + step) % guess.cell_count]
        if not (_is_free(other) and cards >> other.card & 1):
            continue
        if is_restocked(other) and guess.room[cell.card] <= 0:
            continue
        # The wilds have been shared out between the leavers and the rest already.
        if wilds & (1 << cell.card | 1 << other.card) and not _has_like_origin(cell, other):
            continue
        if other.leaver == cell.leaver or not guess.public.seen.terms.gems >> cell.card & 1:
            exchange(guess, cell, other)
            return


@helper
def _settle(guess: Guess, rival: Rival, particle: Particle) -> None:
    """Exchange cells until the rival's are as in the particle, with the real discards."""
    for index in range(rival.cell_count):
        for other in range(rival.cell_count if particle.leaves[index] != HELD else 0):
            if guess.cells[rival.cells[other]].leaves == particle.leaves[index]:
                exchange(guess, guess.cells[rival.cells[index]], guess.cells[rival.cells[other]])
                break
    for index in range(rival.cell_count):
        cell, wanted = guess.cells[rival.cells[index]], 1 << particle.cards[index]
        if cell.leaves == HELD and not wanted >> cell.card & 1:
            if (_wilds(guess) >> cell.card & 1) and not wanted & _wilds(guess):
                _fetch(guess, cell, ~_wilds(guess))
            _fetch(guess, cell, wanted)
        cell.settled = True


@helper
def grow_hands(guess: Guess, policies: Array, work: Workspace, hook: Hook) -> None:
    players = guess.public.players
    first = below(next_random(guess), players)  # so that no seat always has the first pick
    for step in range(players):
        seat = (first + step) % players
        rival = guess.rivals[seat]
        if not (rival.turn_count and rival.cell_count):
            continue
        store(guess.pool, empty_bag())
        for number in range(guess.cell_count):
            if _is_free(guess.cells[number]):
                add_to(guess.pool, guess.cells[number].card)
        _grow(guess, rival, policies[work.lineup[seat]], work.desk, hook)
        _settle(guess, rival, guess.particles[rival.turn_count & 1, 0])
