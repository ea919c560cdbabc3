"""Chasing is priced where the choice arises, and a player can ask about it from a position."""

import numpy as np
import pytest
from matplotlib import pyplot

import dragulji as dg
from dragulji import kit
from dragulji.sim.base.cards import CARD_BY_NAME, flanks_of

HAND = "3H 4H 5H 8H QH KH 6D 7D 9C 9S 2S 3S AC 10C 7S JK"


@pytest.fixture(scope="module")
def prices():
    return dg.chase_prices(3, deals=2500, policy="strong", seed=2)


def test_one_branch_keeps_the_draw_and_the_other_gives_it_up_at_no_cost(prices):
    for row in prices.samples.query("meld == 'super_sequence'").head(150).itertuples():
        held, twin = [*row.cards.split(), row.drawn], CARD_BY_NAME[row.open]
        draw = [card for card in held if CARD_BY_NAME[card] in (twin, *flanks_of(twin))]
        assert len(set(draw)) == 2 and draw.count(row.give_up_by) == 1
        assert draw.count(row.keep_by) != 1
        held.remove(row.give_up_by)
        assert dg.Hand(held, row.open).distance == row.distance


def test_the_table_holds_the_means_of_the_samples(prices):
    means = prices.samples.groupby(["meld", "opened"], observed=True).gain.mean()
    assert prices.table.gain.tolist() == pytest.approx(means.tolist())
    sequences = prices.table.query("meld == 'super_sequence'")
    assert (sequences.laid_gain_low > 0).all() and sequences.gain.mean() > 0
    assert prices.to_dict()["rows"][0]["gain_ci95"][0] == pytest.approx(prices.table.gain_low[0])


def test_choices_are_grouped_by_features_conditions_and_functions():
    def late(choices):
        return choices["round"] > 4

    prices = dg.chase_prices(2, by=["wilds>=2", late], deals=800, policy="strong")
    counts = prices.samples.groupby(["meld", "wilds>=2", "late"], observed=True).size()
    assert prices.table.choices.tolist() == counts.tolist()
    assert len(prices.plot().containers) == 3
    pyplot.close("all")


def test_a_slight_gain_is_no_reason_to_pay_for_a_draw(prices):
    def rule(gain):
        samples = prices.samples.assign(idle=True, gain=gain)
        return type(prices)(prices.basis, samples, ()).rules_of_thumb(3)[0]

    assert rule(0.2).endswith("when that costs nothing; do not break a pair for it.")
    assert "even if" in rule(2.0)


def test_going_for_a_meld_from_a_position_lays_it_more_often():
    advice = dg.advise(HAND, open="7D", chase="super_sequence", opponents="casual", rollouts=1500)
    chase, (keep, *_) = advice.chase, advice.to_dict()["options"]
    assert chase["laid_chasing"] > chase["laid_ignoring"] > 0
    assert chase["gain_ci95"][0] < chase["gain"] < chase["gain_ci95"][1]
    assert keep["laid"]["marriage"] > keep["laid"]["super_group"] and keep["drop_rate"] < 0.5


def test_odds_from_a_position_count_every_card_seen():
    flags = {"round": 4, "seat": 2, "pile": "8D", "seen": "8D 2C", "taken": {3: "KC"}, "draws": 2}
    odds = dg.odds(HAND, open="7D", deals=200, **flags)
    unseen = 162 - 1 - 16 - 4  # of which one is the last 8D
    assert odds.exact.probability["super_sequence"] == pytest.approx(2 / unseen)


def test_odds_in_play_from_positions_are_what_really_happened():
    said, happened = [], []
    for deal in range(150):
        table, asked = dg.Table(2, 5, deal), None
        while not table.over:
            if asked is None and (table.seat, table.round) == (1, 4):
                options = {"policy": "greedy", "opponents": "greedy", "deals": 40, "seed": deal}
                asked = dg.odds(record=table.record(), **options).in_play.held["out"]
            table.apply(table.choice("greedy"))
        if asked is not None:
            last = table.record().turns[-1]
            said.append(asked)
            happened.append(bool(last.out and last.seat == 1))
    gaps = np.subtract(said, happened)
    assert abs(np.mean(gaps)) < 3 * np.std(gaps) / len(gaps) ** 0.5
    assert np.std(said) > 0.12  # the noise of 40 deals alone would give 0.08


def test_hands_without_a_joker_have_fewer_wilds_to_meld():
    usual, bare = (dg.odds(without=cards, policy="greedy", deals=1500) for cards in (None, "JK"))
    assert bare.in_play.held["out"] < usual.in_play.held_low["out"]
    assert bare.exact.probability["opening"] > usual.exact.probability["opening"]


def never_a_gem(view):
    for card in kit.ranking(view):
        if not kit.is_gem(view, card):
            return card
    return kit.INHERIT


def as_the_base(view):
    return kit.base_choice(view)


def test_a_hook_sees_the_base_policy_and_can_keep_or_overrule_its_choice():
    def gems_thrown(policy):
        run = dg.simulate(2, 150, policy)
        turns = run.turns(policy=policy).dropna(subset="discard").query("not out")
        opens = run.rows().groupby("deal").open_card.first()[turns.deal]
        cards = (np.array([CARD_BY_NAME[card] for card in each]) for each in (turns.discard, opens))
        return np.isin(np.bitwise_xor(*cards), (32, 48)).sum()

    assert gems_thrown("random") > 0 == gems_thrown(dg.Policy("random", discard=never_a_gem))
    base = "expert:pass=solved,drop=solved"
    same = dg.Policy(base, discard=as_the_base, should_pass=as_the_base)
    assert dg.simulate(3, 200, same).checksum == dg.simulate(3, 200, base).checksum


def test_costs_are_plotted_from_the_cheapest():
    ax = dg.chase_prices(4, by="cost", deals=1500).plot(players=4)
    assert [tick.get_text() for tick in ax.get_xticklabels()][:2] == ["nothing", "a pair"]
