"""A good first guess: each rival's hand is grown turn by turn, by a particle filter.

Hands that have been played are far better than random ones, and exchanges alone would take very
long to find that out. Here the rival's policy draws and throws as it likes, and only the hands that
stay, take and decline as the rival did go on. What it threw then gives way to the real discards.
"""

from dragulji.sim.base.actions import GO_OUT, NOBODY, PILE, STOCK
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.hand.bag import add_to, copies, empty_bag, load, minus, plus, store, without
from dragulji.sim.hand.bits import JOKER_BIT
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, copy_record
from dragulji.sim.machine.streams import below
from dragulji.sim.play.choosing import Desk, Hook
from dragulji.sim.play.workspace import Workspace
from dragulji.sim.reading.evidence import (
    DISCARD_SLIP,
    FEW,
    MANY,
    MISSED_WIN,
    THIN,
    TRIES,
    first_move_cost,
    last_move,
)
from dragulji.sim.reading.exchange import exchange
from dragulji.sim.reading.first_guess import allowance, next_random
from dragulji.sim.reading.guess import DEALT, HELD, Cell, Guess, Particle, Rival, is_restocked

_TRIES_TO_MATCH = 60  # a cell's origin, before any will do
_TRIES_A_CARD = 400


@inline
def _is_free(cell: Cell) -> bool:
    return cell.leaves == HELD and not cell.settled


@inline
def _has_like_origin(cell: Cell, other: Cell) -> bool:
    return cell.reshuffled == other.reshuffled and (cell.leaver < 0) == (other.leaver < 0)


@helper
def _fill_next_cell(guess: Guess, rival: Rival, particle: Particle, number: int) -> int:
    """With a random card that could be there. Return it."""
    cell, view = guess.cells[rival.cells[particle.cell_count]], rival.turns[number].drawing
    hand = load(particle.hand)
    left = without(load(guess.pool), without(hand, load(view.history.seats[view.seat].shown)))
    wilds, card, plain_only = view.terms.gems | JOKER_BIT, cell.card, False
    for attempt in range(_TRIES_A_CARD):
        source = guess.cells[below(next_random(guess), guess.cell_count)]
        if source.settled or (attempt < _TRIES_TO_MATCH and not _has_like_origin(cell, source)):
            continue
        # The draws included the cards that were thrown, so wilds were rarer than among the unseen.
        plain_only |= source.leaves != HELD and guess.costs[THIN] != 0
        if source.leaves == HELD and not (plain_only and wilds >> source.card & 1):
            card, held = source.card, copies(load(guess.pool), 1 << source.card)
            if below(next_random(guess), held) < copies(left, 1 << card):
                break
    particle.cards[particle.cell_count], particle.leaves[particle.cell_count] = card, HELD
    particle.cell_count += 1
    return int(card)


@inline
def _deal(guess: Guess, rival: Rival, particle: Particle) -> None:
    view = rival.turns[0].drawing
    store(particle.hand, load(view.history.seats[view.seat].shown))
    particle.cell_count = 0
    for index in range(rival.cell_count):
        if guess.cells[rival.cells[index]].arrives == DEALT:
            add_to(particle.hand, _fill_next_cell(guess, rival, particle, 0))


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
    cost, thrown = guess.costs[MISSED_WIN] * (move.action == GO_OUT), turn.thrown
    if not turn.threw_taken:
        chosen = 0
        for index in range(particle.cell_count):
            if particle.leaves[index] == HELD and not (
                particle.leaves[chosen] == HELD and particle.cards[chosen] == move.card
            ):
                chosen = index
        particle.leaves[chosen], thrown = number, particle.cards[chosen]
        cost += guess.costs[DISCARD_SLIP] * (thrown != move.card)
    store(particle.hand, minus(plus(hand, drawn), thrown))
    return int(cost)


@inline
def _particles_needed(guess: Guess, rival: Rival, number: int) -> int:
    """Few hands explain a pick-up, so it takes many to have some of them."""
    for later in range(number + 1, rival.turn_count):
        if rival.turns[later].action == PILE:
            return int(guess.costs[MANY])
    return int(guess.costs[FEW]) if number < rival.turn_count else 1


@helper
def _grow(guess: Guess, rival: Rival, policy: PolicyRecord, desk: Desk, hook: Hook) -> None:
    """Each stage plays on from the last until enough hands make the next turn's first move."""
    alive = 0
    for number in range(rival.turn_count + 1):
        needed, found = _particles_needed(guess, rival, number), 0
        for _ in range(guess.costs[TRIES]):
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
                cost += first_move_cost(guess, turn, hand, before, key, policy, desk, hook)
            found += cost <= allowance(guess)
            if found == needed:
                break
        alive = max(1, found)


@helper
def _settle(guess: Guess, rival: Rival, particle: Particle) -> None:
    """Exchange cells until the rival's are as in the particle, with the real discards."""
    gems = guess.public.seen.terms.gems  # those who left have shown whether they had any
    for index in range(rival.cell_count):
        for other in range(rival.cell_count if particle.leaves[index] != HELD else 0):
            if guess.cells[rival.cells[other]].leaves == particle.leaves[index]:
                exchange(guess, guess.cells[rival.cells[index]], guess.cells[rival.cells[other]])
                break
    for index in range(rival.cell_count):
        cell, source = guess.cells[rival.cells[index]], NOBODY
        first = below(next_random(guess), guess.cell_count)
        for step in range(guess.cell_count if cell.leaves == HELD else 0):
            number = (first + step) % guess.cell_count
            other = guess.cells[number]
            if is_restocked(other) and guess.room[cell.card] <= 0:
                continue
            if other.leaver != cell.leaver and gems & (1 << cell.card | 1 << other.card):
                continue
            if _is_free(other) and other.card == particle.cards[index]:
                source = number
                if _has_like_origin(cell, other):
                    break
        if source != NOBODY:
            exchange(guess, cell, guess.cells[source])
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
