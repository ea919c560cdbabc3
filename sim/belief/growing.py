"""A good first guess: each rival's hand is grown turn by turn, by a particle filter.

Hands that have been played are far better than random ones, and exchanges alone would take very
long to find that out. Here the rival's policy draws and throws as it likes, and only the hands that
stay, take and decline as the rival did go on. What it threw then gives way to the real discards.

Only one hand is wanted, and most particles would be no ancestor of it. So a particle is made only
when it is first picked as a parent, which gives the same distribution for much less work.
"""

from dragulji.sim.base.actions import GO_OUT, PILE, STOCK
from dragulji.sim.base.cards import JOKER
from dragulji.sim.belief.balancing import balance_hands, note_grown_hand
from dragulji.sim.belief.determinization import (
    DEALT,
    HELD,
    Determinization,
    Generation,
    HiddenHand,
    Particle,
)
from dragulji.sim.belief.evidence import DISCARD_SLIP, MISSED_WIN, first_move_cost, last_move
from dragulji.sim.belief.exchange import exchange
from dragulji.sim.belief.initial import allowance, next_random
from dragulji.sim.belief.pool import (
    fetch,
    gather_pool,
    is_crowded,
    random_card,
    weigh_leavers_jokers,
)
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.hand.bag import (
    add_to,
    load,
    minus,
    plus,
    store,
    without,
)
from dragulji.sim.hand.bits import JOKER_BIT
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, copy_record
from dragulji.sim.machine.streams import below
from dragulji.sim.observation.move import UNKNOWN_DISTANCE
from dragulji.sim.play.choosing import Consultation, Hook
from dragulji.sim.play.workspace import Workspace

_TRIES_A_TURN, _FEW_PARTICLES = 800, 8
_NOT_PICKED = -1
_SEATS_A_SWEEP = 3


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
    particle.cell_count, particle.distance = 0, UNKNOWN_DISTANCE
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
    particle.distance = move.distance if thrown == move.card else UNKNOWN_DISTANCE
    return cost


@inline
def _particles_needed(rival: HiddenHand, number: int, most: int) -> int:
    """Few hands explain a pick-up, so it takes many to have some of them."""
    for later in range(number + 1, rival.turn_count):
        if rival.turns[later].action == PILE:
            return most
    return _FEW_PARTICLES if number < rival.turn_count else 1


@inline
def _count_try(generation: Generation, fits: bool) -> int:
    """Return the new particle's number if it is kept. When tries run out, those found must do."""
    generation.tries += 1
    is_last = generation.tries == _TRIES_A_TURN
    is_kept = fits or (is_last and not generation.found)
    generation.found += is_kept
    if is_last:
        generation.room = generation.found
    return generation.found - 1 if is_kept else _NOT_PICKED


@helper
def _grow(
    determinization: Determinization,
    rival: HiddenHand,
    most: int,
    policy: PolicyRecord,
    desk: Consultation,
    hook: Hook,
) -> None:
    """Each generation plays on from the last, with the hands that make the next first move."""
    generations = determinization.generations
    for number in range(rival.turn_count + 1):
        generation = generations[number]
        generation.room, generation.found = _particles_needed(rival, number, most), 0
        generation.tries = 0
    number, parent = 0, _NOT_PICKED
    while number <= rival.turn_count:
        generation, cost = generations[number], 0
        particle = generation.particles[generation.found]
        if not number:
            _deal(determinization, rival, particle)
        else:
            parents = generations[number - 1]
            if parent == _NOT_PICKED:
                parent = below(next_random(determinization), parents.room)
            if parent >= parents.found:
                number, parent = number - 1, _NOT_PICKED
                continue
            copy_record(particle, parents.particles[parent])
            cost = _finish_turn(determinization, rival, particle, number - 1, policy, desk, hook)
        if number < rival.turn_count:
            turn, hand = rival.turns[number], load(particle.hand)
            if particle.distance == UNKNOWN_DISTANCE:
                particle.distance = distance(turn.drawing.rules, hand)
            key = next_random(determinization)
            cost += first_move_cost(turn, hand, particle.distance, key, policy, desk, hook)
        parent = _count_try(generation, cost <= allowance(determinization))
        number += parent != _NOT_PICKED or generation.found == generation.room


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
            if cell.card == JOKER and wanted != JOKER_BIT:  # no copy was free
                fetch(determinization, cell, ~(gems | JOKER_BIT))
        cell.settled = True


@helper
def grow_hands(
    determinization: Determinization, particles: int, policies: Array, work: Workspace, hook: Hook
) -> None:
    """Grow each rival's hand in turn, from the cards that the others leave.

    The first pays no heed to what the rest need, which tells at large tables. There each is grown
    again against the others (Gibbs sampling). That needs spare cards, so at a crowded table the
    hands are balanced instead.
    """
    players = determinization.public.players
    weigh_leavers_jokers(determinization, policies, work, hook)
    first = below(next_random(determinization), players)  # no seat always has the first pick
    determinization.is_crowded = is_crowded(determinization)
    sweeps = 1 if determinization.is_crowded else max(1, players // _SEATS_A_SWEEP)
    for step in range(sweeps * players):
        seat = (first + step) % players
        rival = determinization.rivals[seat]
        if not (rival.turn_count and rival.cell_count):
            continue
        for index in range(rival.cell_count):
            determinization.cells[rival.cells[index]].settled = False
        gather_pool(determinization)
        _grow(determinization, rival, particles, policies[work.lineup[seat]], work.desk, hook)
        grown = determinization.generations[rival.turn_count].particles[0]
        _settle(determinization, rival, grown)
        if determinization.is_crowded:
            note_grown_hand(determinization.public.seen.rules, rival, load(grown.hand))
    if determinization.is_crowded:
        balance_hands(determinization, first)
