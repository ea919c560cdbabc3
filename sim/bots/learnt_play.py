"""The learnt player: it makes the move that its network rates highest."""

from dragulji.sim.base.actions import DISCARD, GO_OUT, PILE
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.bots.options import OPTION_WIDTH, list_discards, list_draws
from dragulji.sim.bots.scratch import Candidate, Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.bots.valuation import holdings, opening_chance, outlook_of
from dragulji.sim.hand.bag import load, minus, plus
from dragulji.sim.machine.jit import on_demand, shared
from dragulji.sim.machine.records import Record
from dragulji.sim.network.layers import (
    OUTPUT_FRACTION_BITS,
    Network,
    output,
    run_hidden,
    run_hidden_after,
)
from dragulji.sim.observation.move import EncodedMove
from dragulji.sim.observation.view import View

# A quarter of a chip a rival. The choice is rare and its lessons noisy, so doubt goes out.
_GAIN_TO_DELAY = 1 << OUTPUT_FRACTION_BITS - 2


class Learnt(Record):
    network: Network
    chases: int  # whether any chasing weight differs from 1
    chasing: Weights  # values only the bonus melds, each by its chasing weight less 1


@on_demand
def chasing_bonus(view: View, chasing: Weights, option: Candidate) -> int:
    """Return what the option's bonus melds and draws to them add to its rating."""
    hand, outlook = load(view.hand), outlook_of(view, chasing)
    hand = plus(hand, view.pile_top) if option.action == PILE else hand
    hand = hand if option.card == NO_CARD else minus(hand, option.card)
    held = holdings(view.rules, chasing, hand, outlook)
    chips = opening_chance(hand.once, outlook) * held.if_opened + held.regardless
    return int(chips / outlook.rivals * (1 << OUTPUT_FRACTION_BITS))


@shared
def best_option(view: View, learnt: Learnt, scratch: Scratch) -> int:
    """Rate each option, in chips a rival. The first of equals wins."""
    best, network = 0, learnt.network
    for number in range(scratch.option_count if scratch.option_count > 1 else 0):
        option = scratch.options[number]
        if number:
            run_hidden_after(network, option.units, OPTION_WIDTH, scratch.options[0].units)
        else:
            run_hidden(network, option.units, OPTION_WIDTH)
        option.rating = output(network, option.units, 0)
        if learnt.chases:
            option.rating += chasing_bonus(view, learnt.chasing, option)
        if option.rating > scratch.options[best].rating:
            best = number
    return best


@on_demand
def learnt_takes_pile(view: View, weights: Weights, learnt: Learnt, scratch: Scratch) -> bool:
    list_draws(view, weights, scratch)
    option, planned = scratch.options[best_option(view, learnt, scratch)], scratch.planned
    if not scratch.option_count or option.action != PILE:
        return False
    planned.ready, planned.card, planned.distance = (
        option.card != NO_CARD,
        option.card,
        option.distance,
    )
    return True


@on_demand
def learnt_goes_out(
    view: View, weights: Weights, learnt: Learnt, winning: int, scratch: Scratch
) -> bool:
    list_discards(view, weights, winning, scratch)
    best = scratch.options[best_option(view, learnt, scratch)]
    return bool(best.action == GO_OUT or best.rating < scratch.options[0].rating + _GAIN_TO_DELAY)


@on_demand
def learnt_discard(view: View, weights: Weights, learnt: Learnt, scratch: Scratch) -> EncodedMove:
    list_discards(view, weights, NO_CARD, scratch)
    option = scratch.options[best_option(view, learnt, scratch)]
    return EncodedMove(DISCARD, option.card, option.distance)
