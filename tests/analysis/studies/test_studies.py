"""The study tables, against slow readings of the same deals and against `advise`."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats

import dragulji as dg
from dragulji.analysis.studies.gems import DEALS_A_HAND, swapped_hands
from dragulji.sim.base.cards import CARD_BY_NAME, JOKER, card_name, copies_in_play, gems_of
from dragulji.sim.play.job import Branch, Job, Start, play_deals

# Its choices do not depend on the fees or on the shipped solution.
FOLDER = "greedy:pass=opening_gap>=2 and wilds<=1,drop=opening_gap>=2"
FREE = {"pass_fee": 0}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def job_of(players, actions, fields, start, seed=0):
    player = dg.Policy(FOLDER).seated(players, dg.Rules())
    branches = tuple(Branch((0,) * players, action=action) for action in actions)
    return Job(dg.Rules(), (player,), branches, seed, fields, start)


def t_interval(samples):
    mean = np.mean(samples)
    return [mean, *stats.t.interval(0.95, len(samples) - 1, mean, stats.sem(samples))]


def figure(row, name):
    return [row[name], row[f"{name}_low"], row[f"{name}_high"]]


def opening_class(gap, outs):
    if gap != 1:
        return "held" if gap == 0 else "2+ short"
    return f"1 short, {'7+' if outs >= 7 else '4-6' if outs >= 4 else '0-3'} outs"


@pytest.mark.parametrize(("decision", "round_"), [("pass", 1), ("drop", 3)])
def test_keep_values_match_a_deal_by_deal_reading(decision, round_):
    names = ("reached", "chips", "at_opening_gap", "at_opening_outs", "at_wilds")
    fields = play_deals(job_of(3, ("keep", decision), names, Start(round=round_), 5), 0, 2500)
    gains = defaultdict(list)
    for deal in range(2500):
        reached, chips, gap, outs, wilds = (fields[name][deal, :, deal % 3] for name in names)
        if reached[0]:
            key = 3, opening_class(gap[0], outs[0]), str(wilds[0]) if wilds[0] < 3 else "3+"
            gains[key].append(chips[0] - chips[1])
    options = {"decision": decision, "by": ["opening", "wilds"], "policy": FOLDER}
    table = dg.keep_values(players=3, deals=2500, seed=5, **options).table
    assert table["deals"].to_dict() == {key: len(values) for key, values in gains.items()}
    assert set(table["thin"]) == {True, False}
    for key, row in table[table["deals"] > 5].iterrows():
        assert figure(row, "gain") == pytest.approx(t_interval(gains[key]))
        assert row["thin"] == (len(gains[key]) < 100)


@pytest.mark.parametrize("decision", ["pass", "drop"])
def test_the_turning_fee_is_where_replaying_at_other_fees_crosses_zero(decision):
    def at_fee(fee):
        # So few rounds make some deals void, and those pay no fee.
        rules = dg.Rules(max_rounds=9, chips={f"{decision}_fee": fee})
        options = {"decision": decision, "by": "opening", "policy": FOLDER, "deals": 1200}
        return dg.keep_values(rules=rules, **options).table

    low, high = at_fee(2), at_fee(22)
    assert low["void_deals"].sum() > 20
    crossing = 2 - 20 * low["gain"] / (high["gain"] - low["gain"])
    assert low["turning_fee"].tolist() == pytest.approx(crossing.tolist())
    assert low["turning_fee_high"].tolist() == pytest.approx(high["turning_fee_high"].tolist())


def test_classes_add_up_and_threads_change_nothing():
    options = {"players": [4, 2], "policy": FOLDER, "deals": 2100}
    fine = dg.keep_values(by=["seat", "wilds"], threads=1, **options)
    coarse = dg.keep_values(by="seat", threads=3, **options)
    assert fine.regrouped("seat").table.equals(coarse.table)
    assert coarse.table.loc[(4, 1), "deals"] == 525


def test_the_heat_map_hatches_the_thin_cells_and_no_others():
    values = dg.keep_values(policy=FOLDER, deals=2000)
    ax = values.plot()
    assert sum(bool(patch.get_hatch()) for patch in ax.patches) == values.table["thin"].sum() > 0
    assert len(ax.texts) == 2 * len(values.table)


def test_a_choice_that_nobody_reaches_gives_an_empty_table():
    values = dg.keep_values(decision="drop", policy="greedy:pass=always", deals=50)
    assert values.table.empty
    with pytest.raises(dg.InputError, match="nobody came"):
        values.plot()


def test_fold_rates_count_the_statuses_of_the_same_deals():
    rates = dg.fold_rates(players=[2, 5], policy=FOLDER, deals=600, seed=3)
    rows = dg.simulate(5, 600, FOLDER, seed=3).rows(["seat", "status"])
    for column, status in (("pass_rate", "passed"), ("drop_rate", "dropped")):
        shares = (rows["status"] == status).groupby(rows["seat"]).mean()
        assert shares.any()
        assert rates.table.loc[5, column].tolist() == pytest.approx(shares.tolist())
    assert len(rates.plot(decision="drop").containers) == 2


def test_swapped_hands_differ_in_one_wild_and_fit_the_pack():
    open_card = CARD_BY_NAME["7D"]
    for number in range(300):
        with_gem, with_joker = map(Counter, swapped_hands(1, number, open_card))
        assert with_joker - with_gem == {JOKER: 1}
        assert [*(with_gem - with_joker).elements()] in ([gem] for gem in gems_of(open_card))
        assert all(n <= copies_in_play(c, open_card) for c, n in (with_gem | with_joker).items())


def test_gem_worth_takes_the_hand_as_its_sample():
    opens = play_deals(job_of(3, ["policy"], ("open_card",), Start(), 2), 0, 30)["open_card"]
    worths = []
    for number, open_card in enumerate(opens[:, 0, 0].tolist()):
        means = []
        for hand in swapped_hands(2, number, open_card):
            start = Start(1, 0, open_card, conditioned=True, passed=0, hand=hand)
            job = job_of(3, ("keep", "pass"), ("chips",), start, 2)
            means.append(play_deals(job, number * DEALS_A_HAND, DEALS_A_HAND)["chips"].mean(axis=0))
        worths.append((means[0] - means[1])[:, 0])
    table = dg.gem_worth(players=3, policy=FOLDER, deals=30 * DEALS_A_HAND, seed=2).table
    for action, samples in zip(("keep", "pass"), np.transpose(worths), strict=True):
        assert figure(table.loc[3, action], "worth") == pytest.approx(t_interval(samples))


def test_a_pair_of_gem_deals_is_void_if_either_is():
    options = {"policy": FOLDER, "deals": 300, "rules": dg.Rules(max_rounds=1)}
    table = dg.gem_worth(players=9, **options).table
    assert table.loc[(9, "keep"), "void_deals"] in range(290, 301)


def test_gem_worth_agrees_with_advise_on_passed_hands():
    open_card, worths = CARD_BY_NAME["9H"], []
    for number in range(12):
        options = {"open": "9H", "opponents": FOLDER, "policy": FOLDER, "rollouts": 100}
        with_gem, with_joker = (
            dg.advise([*map(card_name, hand)], **options).options.loc["pass", "chips"]
            for hand in swapped_hands(9, number, open_card)
        )
        worths.append(with_gem - with_joker)
    _, low, high = t_interval(worths)
    found = dg.gem_worth(players=4, policy=FOLDER, deals=1500)
    row = found.table.loc[4, "pass"]
    assert 0 < low < row["worth_high"] and row["worth_low"] < high
    assert "a gem in place of a joker" in found.plot().get_title("left").replace("\n", " ")


@pytest.mark.parametrize("study", [dg.keep_values, dg.fold_rates, dg.gem_worth])
def test_a_policy_name_stays_text_in_a_notebook(study):
    shown = study(players=2, deals=20, policy=dg.Policy("greedy", name="<b>$x$"))._repr_html_()
    assert "&lt;b&gt;$x$" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": []}, "at least one"),
        ({"players": [4, 10]}, "from 2 to 9"),
        ({"decision": "dorp"}, "did you mean 'drop'"),
        ({"by": ["wild"]}, "did you mean 'wilds'"),
        ({"deals": 0}, "deals"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(dg.InputError, match=message):
        dg.keep_values(**options)


def test_the_finding_names_the_best_hand_to_fold():
    values = dg.keep_values(by="opening", policy=FOLDER, deals=1500, rules=dg.Rules(chips=FREE))
    assert values.table["gain_high"][4, "1 short, 0-3 outs"] > 0
    assert values.table["gain_high"][4, "2+ short"] < -1
    assert "think of passing only when two cards short" in repr(values)


@pytest.mark.parametrize("ax", ["drop", 4, pyplot])
def test_a_plot_refuses_what_is_no_axes(ax):
    with pytest.raises(dg.InputError, match="ax must be a matplotlib Axes"):
        dg.fold_rates(2, policy="greedy", deals=5).plot(ax)


def test_the_last_two_classes_of_opening_can_be_read_as_one():
    values = dg.keep_values(by=["gems", "opening"], policy=FOLDER, deals=400)
    weak = values.samples.query("gems == 0 and (opening_gap > 1 or opening.str.contains('0-3'))")
    row = values.by_reach().table.loc[4, "0", "0-3 outs"]
    assert figure(row, "gain") == pytest.approx(t_interval(weak["gain"]))
