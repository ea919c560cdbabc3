"""A good first guess: each rival's hand is grown turn by turn, by a particle filter.

Hands that have been played are far better than random ones, and exchanges alone would take very
long to find that out. Here the rival's policy draws and throws as it likes, and only the hands that
stay, take and decline as the rival did go on. What it threw then gives way to the real discards.
"""

from dragulji.sim.base.actions import GO_OUT, PILE, STOCK
from dragulji.sim.belief.determinization import (
    DEALT,
    HELD,
    Determinization,
    HiddenHand,
    Particle,
)
from dragulji.sim.belief.evidence import DISCARD_SLIP, MISSED_WIN, first_move_cost, last_move
from dragulji.sim.belief.exchange import exchange
from dragulji.sim.belief.initial import allowance, next_random
from dragulji.sim.belief.pool import fetch, gather_pool, random_card, weigh_leavers_jokers
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.hand.bag import (
    add_to,
    load,
    minus,
    plus,
    store,
    without,
)
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, copy_record
from dragulji.sim.machine.streams import below
from dragulji.sim.play.choosing import Consultation, Hook
from dragulji.sim.play.workspace import Workspace

_TRIES_A_TURN, _FEW_PARTICLES = 800, 8


@inline
def _fill_next_cell(
    determinization: Determinization, rival: HiddenHand, particle: Particle, number: int
) -> int:
    view, index = rival.turns[number].drawing, particle.cell_count
    hidden = without(load(particle.hand), load(view.history.seats[view.seat].shown))
    left = without(load(determinization.pool), hidden)
    card = random_card(determinization, determinization.cells[rival.cells[index]], left, index)
    particle.cards[index], particle.leaves[index], particle.cell_count = card, HELD, index + 1
    return card


@inline
def _deal(determinization: Determinization, rival: HiddenHand, particle: Particle) -> None:
    view = rival.turns[0].drawing
    store(particle.hand, load(view.history.seats[view.seat].shown))
    particle.cell_count = 0
    for index in range(rival.cell_count):
        if determinization.cells[rival.cells[index]].arrives == DEALT:
            add_to(particle.hand, _fill_next_cell(determinization, rival, particle, 0))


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
    determinization: Determinization,
    rival: HiddenHand,
    particle: Particle,
    number: int,
    policy: PolicyRecord,
    desk: Consultation,
    hook: Hook,
) -> int:
    """Draw and throw. Return the cost of going out, or of throwing a card that is known to stay."""
    turn, hand = rival.turns[number], load(particle.hand)
    drawn = (
        _fill_next_cell(determinization, rival, particle, number)
        if turn.action == STOCK
        else turn.taken
    )
    desk.scratch.planned.ready = False
    move = last_move(
        turn, hand, particle.distance, drawn, next_random(determinization), policy, desk, hook
    )
    cost, thrown = MISSED_WIN * (move.action == GO_OUT), turn.thrown
    if not turn.threw_taken:
        chosen = _cell_to_throw(particle, move.card)
        particle.leaves[chosen], thrown = number, particle.cards[chosen]
        cost += DISCARD_SLIP * (thrown != move.card)
    store(particle.hand, minus(plus(hand, drawn), thrown))
    return cost


@inline
def _particles_needed(rival: HiddenHand, number: int, most: int) -> int:
    """Few hands explain a pick-up, so it takes many to have some of them."""
    for later in range(number + 1, rival.turn_count):
        if rival.turns[later].action == PILE:
            return most
    return _FEW_PARTICLES if number < rival.turn_count else 1


@helper
def _grow(
    determinization: Determinization,
    rival: HiddenHand,
    most: int,
    policy: PolicyRecord,
    desk: Consultation,
    hook: Hook,
) -> None:
    """Each stage plays on from the last until enough hands make the next turn's first move."""
    alive = 0
    for number in range(rival.turn_count + 1):
        needed, found = _particles_needed(rival, number, most), 0
        for _ in range(_TRIES_A_TURN):
            particle, cost = determinization.particles[number & 1, found], 0
            if number:
                copy_record(
                    particle,
                    determinization.particles[
                        ~number & 1, below(next_random(determinization), alive)
                    ],
                )
                cost = _finish_turn(
                    determinization, rival, particle, number - 1, policy, desk, hook
                )
            else:
                _deal(determinization, rival, particle)
            if number < rival.turn_count:
                turn, hand = rival.turns[number], load(particle.hand)
                before = particle.distance = distance(turn.drawing.rules, hand)
                key = next_random(determinization)
                cost += first_move_cost(turn, hand, before, key, policy, desk, hook)
            found += cost <= allowance(determinization)
            if found == needed:
                break
        alive = max(1, found)


@helper
def _settle(determinization: Determinization, rival: HiddenHand, particle: Particle) -> None:
    """Exchange cells until the rival's are as in the particle, with the real discards."""
    gems = determinization.public.seen.rules.gems
    for index in range(rival.cell_count):
        cell = determinization.cells[rival.cells[index]]
        for other in range(rival.cell_count if particle.leaves[index] != HELD else 0):
            if determinization.cells[rival.cells[other]].leaves == particle.leaves[index]:
                if cell.leaves == HELD and gems >> cell.card & 1:
                    fetch(determinization, cell, ~gems)
                exchange(determinization, cell, determinization.cells[rival.cells[other]])
                break
    for index in range(rival.cell_count):
        cell, wanted = determinization.cells[rival.cells[index]], 1 << particle.cards[index]
        if cell.leaves == HELD and not wanted >> cell.card & 1:
            if gems >> cell.card & 1 and not wanted & gems:
                fetch(determinization, cell, ~gems)
            fetch(determinization, cell, wanted)
        cell.settled = True


@helper
def grow_hands(
    determinization: Determinization, particles: int, policies: Array, work: Workspace, hook: Hook
) -> None:
    players = determinization.public.players
    weigh_leavers_jokers(determinization, policies, work, hook)
    first = below(
        next_random(determinization), players
    )  # so that no seat always has the first pick
    for step in range(players):
        seat = (first + step) % players
        rival = determinization.rivals[seat]
        if not (rival.turn_count and rival.cell_count):
            continue
        gather_pool(determinization)
        _grow(determinization, rival, particles, policies[work.lineup[seat]], work.desk, hook)
        _settle(determinization, rival, determinization.particles[rival.turn_count & 1, 0])
