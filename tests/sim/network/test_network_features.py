"""What networks see of a hand, against slow counting."""

from collections import Counter

import numpy as np
import pytest
import referee
import slow_deals

import dragulji as dg
from dragulji.sim.base.cards import JOKER, card_name, gems_of
from dragulji.sim.hand import hands
from dragulji.sim.hand.bag import bag_of, rest_of_pack
from dragulji.sim.hand.bits import cards_in
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.machine.jit import kernel
from dragulji.sim.machine.records import new
from dragulji.sim.network.hand_features import HandInputs, describe_hand_inputs
from dragulji.sim.network.shapes import Shapes, shape_within
from dragulji.sim.play.job import TURN_LOG, Branch, Job, play_deals
from dragulji.sim.play.turn_log import TURN_COLUMNS


@kernel
def describe(terms, hand, distance, live, shapes, traits):
    place = shape_within(terms, hand, distance, shapes)
    if place >= 0:
        describe_hand_inputs(terms, shapes.known[place], live, traits)
    return place


def hands_in_play(rules, deals):
    table = (dg.Policy("opener").seated(3, rules),)
    played = play_deals(
        Job(rules, table, (Branch((0,) * 3),), 8, ("open_card", TURN_LOG)), 0, deals
    )
    for row in played[TURN_LOG][::2].tolist():
        turn = dict(zip(TURN_COLUMNS, row, strict=False))
        yield row[-16:], int(played["open_card"][turn["index"], 0, 0]), turn["distance"]


def traits_of(cards, open_card, distance, rules, shapes):
    traits, live = new(HandInputs), rest_of_pack(bag_of([*cards, open_card]))
    place = describe(deal_rules(open_card, rules), bag_of(cards), distance, live, shapes, traits)
    return place, traits


def test_traits_agree_with_slow_counting():
    rules, shapes, near, exact = dg.Rules(), new(Shapes), 0, 0
    for cards, open_card, distance in hands_in_play(rules, 25):
        place, traits = traits_of(cards, open_card, distance, rules, shapes)
        names = [*map(card_name, cards)]
        table = slow_deals.Table(card_name(open_card), [Counter(names)], [Counter()], [])
        slow = slow_deals.features(table, 0)
        assert (traits.distance, traits.wilds) == (distance, slow["wilds"])
        assert traits.opened == (slow["opening_gap"] == 0)
        assert traits.opening_outs == slow["opening_outs"] * (slow["opening_gap"] == 1)
        if traits.opened and distance > 1:
            score = referee.best_score(names, card_name(open_card), 4, 4, False)
            assert (traits.laid_gems, traits.laid_bonus) == (
                score.gems,
                score.bonus - score.penalty,
            )
        if distance in (1, 2):
            wilds, live = {JOKER, *gems_of(open_card)}, table.unseen_by(0)
            named = cards_in(shapes.known.view(np.recarray)[place].outs)
            true = set(hands.outs(cards, open_card, rules)) - wilds
            near += 1
            exact += {card for card in named if live[card_name(card)]} - wilds == true
    assert near > 100 and exact >= 0.97 * near


@pytest.mark.parametrize(
    "house", [{}, {"gems_at_face_value": True, "wild_in_super_sequence": True}]
)
def test_remembering_shapes_changes_no_answer(house):
    rules, shared = dg.Rules(**house), new(Shapes)
    for cards, open_card, distance in 2 * list(hands_in_play(rules, 60)):
        if distance:
            assert traits_of(cards, open_card, distance - 1, rules, shared)[0] == -1
        remembered, fresh = (
            traits_of(cards, open_card, distance, rules, shapes)[1]
            for shapes in (shared, new(Shapes))
        )
        assert remembered.tobytes() == fresh.tobytes()
