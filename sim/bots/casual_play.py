"""`casual`: the valued family's choices, with the slips of a player who is half attending."""

from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.valuation import has_opening, outlook_of
from dragulji.sim.bots.valued_play import (
    MAX_PILE_STREAK,
    Choice,
    best_discard,
    valued_discard,
    valued_takes_pile,
)
from dragulji.sim.hand.bag import load, plus
from dragulji.sim.hand.bits import JOKER_BIT, adjacent
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import inline, on_demand
from dragulji.sim.machine.streams import below, derive
from dragulji.sim.observation.view import View

# Chances in a hundred. They are guesses, not fitted to people.
_OVERLOOKS_PILE, _TAKES_ON_A_WHIM, _THROWS_ANOTHER = 25, 15, 40
_MOST_PASSED_OVER = 2  # so the discard is one of the three worst cards
_SLIP_AT_MOST = 1.5  # chips a rival, by its own rating: it does not break up what plainly matters


@inline
def _happens(view: View, lot: int, in_a_hundred: int) -> bool:
    return below(derive(view.random_key, lot), 100) < in_a_hundred


@inline
def _cannot_be_missed(view: View) -> bool:
    """Whether the top of the pile is a wild, finishes the opening or wins."""
    rules, hand = view.rules, load(view.hand)
    taken = plus(hand, view.pile_top)
    if (rules.gems | JOKER_BIT) >> view.pile_top & 1:
        return True
    if has_opening(rules, taken.once) and not has_opening(rules, hand.once):
        return True
    return view.distance == 1 and within(rules, taken, 0)


@on_demand
def casual_takes_pile(view: View, weights: Weights, scratch: Scratch) -> bool:
    if _happens(view, 0, _OVERLOOKS_PILE) and not _cannot_be_missed(view):
        return False
    if valued_takes_pile(view, weights, scratch):
        scratch.planned.ready = False  # the discard may slip too
        return True
    held = load(view.hand).once & ~view.rules.gems
    is_related = (adjacent(held) & ~held) >> view.pile_top & 1 != 0
    may_take = view.history.seats[view.seat].pile_streak < MAX_PILE_STREAK
    return is_related and may_take and _happens(view, 1, _TAKES_ON_A_WHIM)


@on_demand
def casual_discard(view: View, weights: Weights, scratch: Scratch) -> Choice:
    hand, outlook, barred = load(view.hand), outlook_of(view, weights), view.barred
    choice = valued_discard(view, weights, scratch)
    least = choice.worth - _SLIP_AT_MOST * outlook.rivals
    for passed_over in range(_MOST_PASSED_OVER):
        if not _happens(view, 2 + passed_over, _THROWS_ANOTHER):
            break
        barred |= 1 << choice.card
        other = best_discard(view, weights, hand, view.distance, barred, least, outlook, scratch)
        if other.worth <= least:
            break
        choice = other
    return choice
