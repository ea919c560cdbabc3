"""The features of many hands at once, and the conditions that they meet."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import empty_bag, plus, rest_of_pack, store, suited_copies
from dragulji.sim.hand.bits import first_card
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.hand.search import distance, within
from dragulji.sim.machine.jit import kernel
from dragulji.sim.machine.records import Array, copy_record, dtype_of, new, new_array
from dragulji.sim.observation.conditions import FACT_NAMES, Condition, holds, parse_condition
from dragulji.sim.observation.features import Facts, describe_view, opening_outs
from dragulji.sim.observation.view import View

FactRows = NDArray[np.int32]  # [hand, feature], in the order of FACT_NAMES
PILE_FACTS = tuple(name for name in FACT_NAMES if name.startswith("pile_"))


def first_turn_facts(
    rules: Rules,
    players: int,
    open_cards: NDArray[Any],
    hands: NDArray[Any],
    seats: ArrayLike,
    passed: ArrayLike,
    pile_tops: ArrayLike = NO_CARD,
    unseen_kinds: NDArray[np.int32] | None = None,
) -> FactRows:
    """Of hands as dealt, in `seats` from 0, after that many have `passed`.

    `unseen_kinds[hand, pile_opens, pile_helps]` is given counts of the unseen cards, wilds apart,
    by what they would be as the top of the pile.
    """
    given = np.broadcast_arrays(open_cards, seats, passed, pile_tops)
    situations = np.column_stack(given).astype(np.int64)
    facts = np.zeros((len(hands), len(FACT_NAMES)), np.int32)
    kinds = np.zeros((0, 2, 2), np.int32) if unseen_kinds is None else unseen_kinds
    view = new(View)
    view.players, view.drawn = players, NO_CARD
    hands = np.array(hands, np.int64, order="C")
    _describe(rules_by_open_card(rules), situations, hands, view, as_records(facts), kinds)
    return facts


def fact_columns(facts: FactRows) -> dict[str, NDArray[np.int32]]:
    return dict(zip(FACT_NAMES, facts.T, strict=True))


def as_records(facts: FactRows) -> Any:
    return np.ascontiguousarray(facts, np.int32).view(dtype_of(Facts)).ravel()


def condition_records(conditions: tuple[str, ...]) -> Any:
    records = new_array(Condition, len(conditions))
    for record, steps in zip(records, map(parse_condition, conditions), strict=True):
        record.length = len(steps)
        record.steps[: len(steps)] = steps
    return records


def meets(condition: str, facts: FactRows) -> NDArray[np.bool]:
    met = np.zeros(len(facts), bool)
    _mark(condition_records((condition,)), as_records(facts), met)
    return met


@kernel
def _mark(conditions: Array, facts: Array, met: Array) -> None:
    for row in range(len(facts)):
        met[row] = holds(conditions[0], facts[row])


@kernel
def _describe(
    all_terms: Array, situations: Array, hands: Array, view: View, facts: Array, kinds: Array
) -> None:
    terms, view.round = view.rules, PASS_ROUND
    for row in range(len(hands)):
        open_card, view.seat = situations[row, 0], situations[row, 1]
        view.playing, view.pile_top = view.players - situations[row, 2], situations[row, 3]
        view.behind = view.players - 1 - view.seat
        copy_record(terms, all_terms[open_card])
        hand = empty_bag()
        for place in range(HAND_SIZE):
            hand = plus(hand, hands[row, place])
        unseen = rest_of_pack(plus(hand, open_card))
        store(view.hand, hand)
        store(view.unseen, unseen)
        view.distance = distance(terms, hand)
        describe_view(view, facts[row])
        cards, opening = unseen.once & ~terms.gems, opening_outs(terms, hand.once)
        while cards and len(kinds):
            card = first_card(cards)
            helps = within(terms, plus(hand, card), view.distance - 1)
            kinds[row, opening >> card & 1, int(helps)] += suited_copies(unseen, 1 << card)
            cards &= cards - 1
