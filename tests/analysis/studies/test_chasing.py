from collections import Counter

import numpy as np
import pytest
from matplotlib import pyplot

import dragulji as dg
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.analysis.records.played import record_deal
from dragulji.analysis.stats.intervals import mean_of
from dragulji.sim.base.cards import CARD_BY_NAME, JOKER, flanks_of, gems_of, marriage_of
from dragulji.sim.play.job import Branch, Job

DEALS = 300


@pytest.fixture(scope="module")
def prices():
    return dg.chase_prices(players=[3, 2], deals=DEALS, policy="strong:super_group=1", seed=2)


def hero_games(**settings):
    """Each deal played from the start, alone, with the changed policy in the hero's seat."""
    table = dg.Policy("strong:super_group=1,pass=never,drop=never")
    players = tuple(p.seated(2, dg.Rules()) for p in (dg.Policy(table, **settings), table))
    fields = ("chips", "laid_super_group", "turns")
    jobs = [Job(dg.Rules(), players, (Branch(seats),), 2, fields) for seats in ((0, 1), (1, 0))]
    for number in range(DEALS):
        rows, record = record_deal(jobs[number % 2], number)
        deal = record.to_dict()
        chips, laid, turns = (rows[name][0, 0, number % 2] for name in fields)
        if turns:
            hand = Counter(CARD_BY_NAME[name] for name in deal["dealt"][number % 2])
            yield chips, laid > 0, hand, CARD_BY_NAME[deal["open"]]


def held(meld, hand, open_card):
    if meld == "super_group":
        pairs = sum(hand[card] > 1 for card in hand if card not in (JOKER, *gems_of(open_card)))
        return "3+" if pairs > 2 else str(pairs)
    if meld == "gems":
        gems = sum(hand[card] for card in gems_of(open_card))
        return "2+" if gems > 1 else str(gems)
    cards = marriage_of(open_card) if meld == "marriage" else (open_card, *flanks_of(open_card))
    return str(sum(card in hand for card in cards))


@pytest.mark.parametrize("meld", ["super_sequence", "super_group", "marriage", "gems"])
def test_prices_agree_with_deals_played_one_by_one(prices, meld):
    table = prices.table.query("meld == @meld and players == 2").set_index(["effort", "held"])
    ignoring = list(hero_games(**{meld: 0}))
    classes = np.array([held(meld, *game[2:]) for game in ignoring])
    for effort, settings in (("usual", {}), ("hard", {meld: HARD_CHASE})):
        pairs = zip(hero_games(**settings), ignoring, strict=True)
        gain, extra = np.array([(a[0] - b[0], int(a[1]) - int(b[1])) for a, b in pairs]).T
        for amount in ("any", *set(classes)):
            row, chosen = table.loc[effort, amount], (classes == amount) | (amount == "any")
            assert (row["deals"], row["gain"]) == (chosen.sum(), pytest.approx(gain[chosen].mean()))
            if meld == "super_group":
                assert row["laid_gain"] == pytest.approx(extra[chosen].mean())
        assert table.loc[(effort, "any"), "gain_high"] == pytest.approx(mean_of(gain).high)


def test_chasing_super_groups_brings_more_of_them(prices):
    rows = prices.table.query("meld == 'super_group' and held == 'any' and effort == 'hard'")
    assert list(rows["players"]) == [2, 3] and (rows["laid_gain_low"] > 0).all()


def test_threads_change_nothing(prices):
    again = dg.chase_prices(
        players=2, deals=DEALS, policy="strong:super_group=1", seed=2, threads=1
    )
    assert again.table.equals(prices.table.query("players == 2").reset_index(drop=True))


def test_the_plots_show_the_table(prices):
    table = prices.table.query("effort == 'usual'")
    assert list(prices.plot().lines[0].get_ydata()) == list(table.query("held == 'any'")["gain"])
    ax = prices.plot(players=3, column="laid_gain")
    by_held = table.query("held != 'any' and players == 3")["laid_gain"]
    assert np.array_equal(ax.lines[0].get_ydata().astype(float), by_held, equal_nan=True)
    assert (
        "Chasing lays more of these: super groups" in ax.get_title("left")
        and "Marriages" in prices._repr_html_()
    )
    pyplot.close("all")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"policy": "greedy"}, "no settings for chasing"),
        ({"players": [4, 10]}, "from 2 to 9"),
        ({"players": []}, "at least one"),
        ({"deals": 5}, "deals must be from 30"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(dg.InputError, match=message):
        dg.chase_prices(**arguments)
