"""`thumb` plays the rules as the report words them: here they are again, on lists of cards."""

from collections import Counter
from itertools import combinations

import pytest

import dragulji as dg
from dragulji.sim.base.cards import CARD_BY_NAME, JOKER, flanks_of, gems_of, marriage_of
from dragulji.sim.bots.settings import HABITS
from dragulji.sim.hand.hands import distance

RULES = dg.Rules()
SWITCHES = [name for name in HABITS if name != "give_up_distance"]


def runs(length):
    firsts = [*range(10 - length), *range(9, 14 - length)]
    return [{16 * suit + r + i for i in range(length)} for suit in range(4) for r in firsts]


RUNS, OPENINGS = runs(3), runs(4)
GROUPS = [{16 * s + r for s in suits} for r in range(13) for suits in combinations(range(4), 3)]


def apart(card, others, ranks):
    return any(abs(card - o) in ranks and {card, o} <= run for o in others for run in RUNS)


class Thumb:
    def __init__(self, open_card, settings):
        self.wilds, self.on = {JOKER, *gems_of(open_card)}, settings
        self.distance = lambda hand: distance(hand, open_card, RULES)
        self.openings = [each for each in OPENINGS if not each & self.wilds]
        self.bonuses = [{open_card, *flanks_of(open_card)}, set(marriage_of(open_card))]

    def lacking(self, hand, count):
        return [each for each in self.openings if len(each - set(hand)) == count]

    def outs(self, hand):
        return {card for each in self.lacking(hand, 1) for card in each - set(hand)}

    def takes(self, hand, top):
        after = [*hand, top]
        helps = self.distance(after) < self.distance(hand)
        bonus = hand.count(top) == 2 or any(meld - set(hand) == {top} for meld in self.bonuses)
        if (helps and not self.distance(after)) or top in self.wilds:
            return True
        if bonus and self.on["keep_bonuses"]:
            return True
        if self.lacking(hand, 0):
            return helps
        if self.lacking(after, 0):
            return True
        if len(self.outs(after)) > len(self.outs(hand)):
            return helps or bool(self.on["take_outs"])
        return helps and not self.on["leave_melds"]

    def discard(self, hand, barred, round_, picked):
        on, copies, held = self.on, Counter(hand), set(hand) - self.wilds
        opened, cards = bool(self.lacking(hand, 0)), set(hand) - {barred}

        def less(card):
            return list((copies - Counter([card])).elements())

        def keep(test):
            nonlocal cards
            cards = {card for card in cards if not test(card)} or cards

        def melded(card):
            in_meld = any(card in meld and meld <= held for meld in RUNS + GROUPS)
            return copies[card] == 3 or (copies[card] == 1 and in_meld)

        def bonus(card):
            near = [m for m in self.bonuses if card in m and len(m - set(hand)) <= (not opened)]
            return on["keep_bonuses"] and (copies[card] == 3 or (copies[card] == 1 and near))

        def company(card):
            return (copies[card] == 1) * sum(card in each for each in self.lacking(hand, 2))

        keep(lambda card: card in self.wilds)
        tame = cards
        if opened:
            keep(lambda card: not self.lacking(less(card), 0))
        else:
            keep(lambda card: self.outs(hand) - self.outs(less(card)))
        keep(bonus)
        if opened:
            late = 0 < on["give_up_round"] <= round_
            if late and self.distance(hand) >= on["give_up_distance"]:
                keep(lambda card: card % 16 < 9 or melded(card))
            keep(lambda card: self.distance(less(card)) > self.distance(hand))
        elif not on["break_melds"] and all(map(melded, cards)):
            cards = {card for card in tame if not melded(card) and not bonus(card)} or cards
        keep(melded)
        keep(lambda card: on["watch_pickups"] and apart(card, set(picked) - self.wilds, (1, 2)))
        if on["throw_loners"] and not opened:
            fewest = min(map(company, cards))
            keep(lambda card: company(card) > fewest)
        else:
            keep(lambda card: copies[card] != 2 and apart(card, held, (1,)))
            keep(lambda card: copies[card] != 2 and apart(card, held, (2,)))
        keep(lambda card: copies[card] == 2 or any(o % 16 == card % 16 for o in held - {card}))
        keep(lambda card: 0 < card % 16 < 8)
        return min(cards)


@pytest.mark.parametrize("off", [None, *SWITCHES])
def test_every_move_is_that_of_the_rules_as_worded(off):
    policy = dg.Policy(f"thumb:{off}=0" if off else "thumb")
    turns = dg.simulate(2, 8 if off else 25, policy, seed=5).turns()
    for _, deal in turns.groupby("deal"):
        slow = Thumb(CARD_BY_NAME[deal["open"].iloc[0]], policy.settings)
        picked, streak = {1: [], 2: []}, {1: 0, 2: 0}
        for turn in deal.itertuples():
            hand = [CARD_BY_NAME[name] for name in turn.cards.split()]
            drawn, thrown = CARD_BY_NAME[turn.drawn], CARD_BY_NAME[turn.discard]
            if turn.pile_top in CARD_BY_NAME and streak[turn.seat] < 5:
                assert turn.took_pile == slow.takes(hand, CARD_BY_NAME[turn.pile_top]), turn
            if not turn.out:
                barred, theirs = drawn if turn.took_pile else None, picked[3 - turn.seat]
                assert thrown == slow.discard([*hand, drawn], barred, turn.round, theirs), turn
            streak[turn.seat] = (streak[turn.seat] + 1) * turn.took_pile
            picked[turn.seat] += [drawn] * turn.took_pile
            if thrown in picked[turn.seat]:
                picked[turn.seat].remove(thrown)


@pytest.mark.parametrize("off", SWITCHES)
def test_each_rule_changes_the_play(off):
    with_it, without = (dg.simulate(4, 300, name).checksum for name in ("thumb", f"thumb:{off}=0"))
    assert with_it != without


def test_a_rule_can_be_swept():
    table = dg.sweep("leave_melds", [0, 1], policy="thumb", opponents="greedy", deals=4000).table
    assert table["edge"].iloc[0] < table["edge"].iloc[1]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("thumb:take_outs=0.5", "whole number from 0 to 1"),
        ("thumb:give_up_round=-1", "whole number from 0 to 100"),
        ("thumb:take_out=0", "did you mean 'take_outs'"),
        ("thumb:marriage=2", "unknown setting of thumb"),
        ("strong:take_outs=0", "unknown policy setting"),
    ],
)
def test_a_bad_setting_is_refused(typed, message):
    with pytest.raises(dg.InputError, match=message):
        dg.Policy(typed)
