"""The cards behind each thing that a card counts. Their numbers are the engine's features."""

from dataclasses import dataclass

import numpy as np

from dragulji.analysis.card.question import rivals_at
from dragulji.analysis.hands.features import FactRows
from dragulji.analysis.model.position import Position
from dragulji.sim.base.cards import JOKER, flanks_of, gems_of, marriage_of
from dragulji.sim.hand.bag import Bag, bag_of, minus_each
from dragulji.sim.hand.bits import cards_in, openings_lacking
from dragulji.sim.hand.deal_rules import DealRules, deal_rules
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.observation.features import (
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


def count_hand(position: Position) -> Counted:
    rules, (stayed, to_come) = position.rules, rivals_at(position)
    terms, hand = deal_rules(position.open_card, rules), bag_of(position.hand)
    gap, starts = nearest_openings(terms, hand.once)
    wanted = cards_in(opening_outs(terms, hand.once)) if gap == 1 else []
    gems = [card for card in position.hand if card in gems_of(position.open_card)]
    wilds = [card for card in position.hand if card == JOKER] + gems
    halves = cards_in(openings_lacking(hand.once, 2) & terms.opening_starts)
    melds = _super_melds(terms, hand, position.open_card, wilds)
    melds["marriage"] = [_marriage(position, wilds)] if holds_marriage(terms, hand) else []
    found: dict[str, Found] = {
        "out": [(card,) for card in wanted for _copy in range(position.unseen[card])],
        "half_opening": [_run_from(start) for start in halves],
        "joker": [(JOKER,)] * position.hand.count(JOKER),
        "gem": [(card,) for card in gems],
        **melds,
    }
    facts = {
        "opening_gap": gap,
        "pile_opens": position.pile in wanted,
        "finishing_outs": len(found["out"]),
        "opening_pairs": len(halves),
        "wilds": len(wilds),
        "gems": len(gems),
        "ready_bonus": sum(getattr(rules.chips, meld) * len(each) for meld, each in melds.items()),
        "ahead": stayed,
        "behind": to_come,
        "playing": 1 + stayed + to_come,
    }
    runs = map(_run_from, cards_in(starts))
    opening = next((run for run in runs if {*run} <= {*position.hand, position.pile}), ())
    row = np.array([[facts.get(name, 0) for name in FACT_NAMES]], np.int32)
    return Counted(gap, opening, found, row)


def _run_from(start: int) -> tuple[int, ...]:
    return tuple(range(start, start + 4))


def _super_melds(terms: DealRules, hand: Bag, open_card: int, wilds: list[int]) -> dict[str, Found]:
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


def _marriage(position: Position, wilds: list[int]) -> tuple[int, ...]:
    queen, king = marriage_of(position.open_card)
    if queen - 1 in position.hand:
        return queen - 1, queen, king
    return queen, king, king + 1 if king + 1 in position.hand else wilds[0]
