"""The draws that widen a wait: no nearer, but with more outs after the best discard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dragulji.analysis.display.layout_views import sort_cards
from dragulji.sim.base.cards import LANE
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import Bag, bag_of, minus, plus
from dragulji.sim.hand.deal_rules import DealRules, deal_rules
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import kernel
from dragulji.sim.machine.records import Array

_CARDS = 4 * LANE


@dataclass(frozen=True)
class Widening:
    draw: int
    copies: int  # of the draw
    discards: list[int]  # equally good
    copies_of_outs: int  # afterwards


def widening_draws(
    kept: Sequence[int],
    live: Mapping[int, int],
    outs: Mapping[int, int],
    open_card: int,
    rules: Rules,
) -> list[Widening]:
    """Widest first. `live` has the copies of each card that can still come."""
    copies, held = np.zeros(_CARDS, np.int64), sort_cards(set(kept), open_card)
    copies[list(live)] = list(live.values())
    terms, hand, found = deal_rules(open_card, rules), bag_of(kept), []
    now = distance(terms, hand)
    for draw in sort_cards(live.keys() - outs.keys(), open_card) if now else ():
        copies[draw] -= 1
        after = np.zeros(_CARDS, np.int64)
        _count_outs(terms, plus(hand, draw), now, np.array(held), copies, after)
        copies[draw] += 1
        if (most := int(after.max())) > sum(outs.values()):
            discards = [card for card in held if after[card] == most]
            found.append(Widening(draw, live[draw], discards, most))
    return sorted(found, key=lambda each: -each.copies_of_outs)


@kernel
def _count_outs(
    terms: DealRules, hand: Bag, now: int, discards: Array, copies: Array, after: Array
) -> None:
    """The copies of outs that each discard leaves, unless it raises the distance."""
    for discard in discards:
        rest = minus(hand, discard)
        if distance(terms, rest) == now:
            for card in range(_CARDS):
                if copies[card] and distance(terms, plus(rest, card)) < now:
                    after[discard] += copies[card]
