"""The cards behind each thing that a card counts. Their numbers are the engine's features."""

from dataclasses import dataclass

import numpy as np

from dragulji.analysis.card.spot import Spot
from dragulji.analysis.hands.features import FactRows
from dragulji.sim.base.cards import JOKER, flanks_of, gems_of, marriage_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import Bag, bag_of, minus_each
from dragulji.sim.hand.bits import cards_in, openings_lacking
from dragulji.sim.hand.terms import Terms, terms_of
from dragulji.sim.seen.conditions import FACT_NAMES
from dragulji.sim.seen.features import (
    holds_marriage,
    nearest_openings,
    opening_outs,
    super_sequence_held,
)

Found = list[tuple[int, ...]]  # the cards of each one


@dataclass(frozen=True)
class Counted:
    gap: int  # cards short of an opening
    opening: tuple[int, ...]  # one that is held, or that the top of the pile finishes
    found: dict[str, Found]
    facts: FactRows  # one row, in which only what a card reads is filled


def count_spot(spot: Spot, rules: Rules) -> Counted:
    terms, hand = terms_of(spot.open_card, rules), bag_of(spot.hand)
    gap, starts = nearest_openings(terms, hand.once)
    wanted = cards_in(opening_outs(terms, hand.once)) if gap == 1 else []
    gems = [card for card in spot.hand if card in gems_of(spot.open_card)]
    wilds = [card for card in spot.hand if card == JOKER] + gems
    halves = cards_in(openings_lacking(hand.once, 2) & terms.opening_starts)
    melds = _super_melds(terms, hand, spot.open_card, wilds)
    melds["marriage"] = [_marriage(spot, wilds)] if holds_marriage(terms, hand) else []
    found: dict[str, Found] = {
        "out": [(card,) for card in wanted for _copy in range(spot.unseen(card))],
        "half_opening": [_run_from(start) for start in halves],
        "joker": [(JOKER,)] * spot.hand.count(JOKER),
        "gem": [(card,) for card in gems],
        **melds,
    }
    facts = {
        "opening_gap": gap,
        "pile_opens": spot.pile_top in wanted,
        "finishing_outs": len(found["out"]),
        "opening_pairs": len(halves),
        "wilds": len(wilds),
        "gems": len(gems),
        "ready_bonus": sum(getattr(rules.chips, meld) * len(each) for meld, each in melds.items()),
        "ahead": spot.stayed,
        "behind": spot.to_come,
        "playing": 1 + spot.stayed + spot.to_come,
    }
    runs = map(_run_from, cards_in(starts))
    opening = next((run for run in runs if {*run} <= {*spot.hand, spot.pile_top}), ())
    row = np.array([[facts.get(name, 0) for name in FACT_NAMES]], np.int32)
    return Counted(gap, opening, found, row)


def _run_from(start: int) -> tuple[int, ...]:
    return tuple(range(start, start + 4))


def _super_melds(terms: Terms, hand: Bag, open_card: int, wilds: list[int]) -> dict[str, Found]:
    """They can share cards, so each number of super sequences is tried."""
    low, high = flanks_of(open_card)
    sequences: Found = []
    ways: list[dict[str, Found]] = []
    while True:
        groups: Found = [(card,) * 3 for card in cards_in(hand.thrice & ~terms.gems)]
        ways.append({"super_sequence": [*sequences], "super_group": groups})
        if not (meld := super_sequence_held(terms, hand)):
            break
        sequences.append(tuple(c if meld >> c & 1 else wilds[0] for c in (low, open_card, high)))
        hand = minus_each(hand, meld)
    chips = {"super_sequence": terms.super_sequence_chips, "super_group": terms.super_group_chips}
    return max(ways, key=lambda way: sum(chips[meld] * len(each) for meld, each in way.items()))


def _marriage(spot: Spot, wilds: list[int]) -> tuple[int, ...]:
    queen, king = marriage_of(spot.open_card)
    if queen - 1 in spot.hand:
        return queen - 1, queen, king
    return queen, king, king + 1 if king + 1 in spot.hand else wilds[0]
