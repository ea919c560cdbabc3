"""The learnt player: it makes the move that its network rates highest."""

from dragulji.sim.base.actions import DISCARD, GO_OUT, PILE
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.bots.options import OPTION_WIDTH, list_discards, list_draws
from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.bots.settings import Weights
from dragulji.sim.machine.jit import helper, inline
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


@helper
def best_option(network: Network, scratch: Scratch) -> int:
    """Rate each option, in chips a rival. The first of equals wins."""
    best = 0
    for number in range(scratch.option_count if scratch.option_count > 1 else 0):
        option = scratch.options[number]
        if number:
            run_hidden_after(network, option.units, OPTION_WIDTH, scratch.options[0].units)
        else:
            run_hidden(network, option.units, OPTION_WIDTH)
        option.rating = output(network, option.units, 0)
        if option.rating > scratch.options[best].rating:
            best = number
    return best


@inline
def learnt_takes_pile(view: View, weights: Weights, network: Network, scratch: Scratch) -> bool:
    list_draws(view, weights, scratch)
    option, planned = scratch.options[best_option(network, scratch)], scratch.planned
    if not scratch.option_count or option.action != PILE:
        return False
    planned.ready, planned.card, planned.distance = (
        option.card != NO_CARD,
        option.card,
        option.distance,
    )
    return True


@inline
def learnt_goes_out(
    view: View, weights: Weights, network: Network, winning: int, scratch: Scratch
) -> bool:
    list_discards(view, weights, winning, scratch)
    best = scratch.options[best_option(network, scratch)]
    return bool(best.action == GO_OUT or best.rating < scratch.options[0].rating + _GAIN_TO_DELAY)


@inline
def learnt_discard(view: View, weights: Weights, network: Network, scratch: Scratch) -> EncodedMove:
    list_discards(view, weights, NO_CARD, scratch)
    option = scratch.options[best_option(network, scratch)]
    return EncodedMove(DISCARD, option.card, option.distance)
