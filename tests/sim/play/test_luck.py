"""Luck has mean zero, whoever plays and wherever from; and the shortcuts add no bias."""

from dataclasses import replace

import numba
import numpy as np
import pytest
from awkward import numbers
from scipy.stats import linregress

import dragulji as dg
from dragulji.analysis.experiments.paired import hero_rows, hero_values
from dragulji.analysis.policies.networks import shipped_evaluator
from dragulji.sim.base.cards import CARD_BY_NAME
from dragulji.sim.game.outcome import LUCK_SCALE
from dragulji.sim.game.stock import Stock, draw, insert_block, next_draw_candidates, put_back
from dragulji.sim.hand.bag import cards_of
from dragulji.sim.machine.records import new
from dragulji.sim.network import layers as nets
from dragulji.sim.play.evaluator import POSITION_INPUTS, POSITION_WIDTH
from dragulji.sim.play.job import (
    JUDGED_LUCK,
    LUCK_FIELDS,
    START_LUCK,
    Branch,
    Job,
    Start,
    play_deals,
)

HAND = tuple(numbers("4H 5H 6H 9S 9D KC QC 2S 3D 8C JH AS 10D 5C JK 7S"))
PICKY = "greedy:pass=distance>=5,drop=distance>=4"
DRAWS = (JUDGED_LUCK, *LUCK_FIELDS)


def job_of(policy, players, rules=None, start=None, fields=DRAWS, **more):
    rules = rules or dg.Rules()
    table, branch = (dg.Policy(policy).seated(players, rules),), Branch((0,) * players)
    fields = ("chips", "reached", "reshuffles", *fields)
    return Job(rules, table, (branch,), 5, fields, start or Start(), 1, shipped_evaluator(), **more)


def advised(hand=HAND):
    """A first turn as `advise` gives it, after one player has passed and one has stayed."""
    return Start(1, 2, CARD_BY_NAME["7D"], True, 1, hand, max_attempts=100)


def has_mean_zero(values):
    return values.any() and abs(values.mean()) < 3.6 * values.std() / np.sqrt(len(values))


CASES = {
    "folding": lambda: job_of(PICKY, 4),
    "house rules": lambda: job_of(
        PICKY, 3, dg.Rules(gems_at_face_value=True, gems_pay="held", chips={"marriage": 9})
    ),
    "own policy": lambda: job_of(dg.Policy("greedy", take_pile=lambda view: view.round == 2), 3),
    "advice": lambda: job_of("opener:pass=wilds==0", 4, start=advised()),
}


@pytest.mark.parametrize("case", CASES)
def test_the_luck_of_the_draws_has_mean_zero_and_explains_the_chips(case):
    job, deals = CASES[case](), range(3000)
    fields = play_deals(job, 0, len(deals))
    own = hero_rows(fields)[1] if job.start.round else None
    own = own or {name: hero_values(values, deals) for name, values in fields.items()}
    varying = [name for name in DRAWS if own[name].any()]  # a given hand rules some kinds out
    assert len(varying) >= len(DRAWS) - 2 * (case == "advice")
    assert [name for name in varying if not has_mean_zero(own[name][:, 0])] == []
    assert np.corrcoef(own["chips"][:, 0], own[JUDGED_LUCK][:, 0])[0, 1] > 0.3


def test_luck_has_mean_zero_after_a_reshuffle():
    fields = play_deals(job_of("random", 9, dg.Rules(max_rounds=7), Start(round=4)), 0, 1200)
    own = hero_rows(fields)[1]
    assert own["reshuffles"].mean() > 1
    assert [name for name in DRAWS if not has_mean_zero(own[name][:, 0])] == []


@pytest.mark.parametrize("drawn", ["", "3H", "KD"])
def test_the_luck_of_the_start_has_mean_zero_and_changes_no_play(drawn):
    job = job_of(PICKY, 4, start=advised((*HAND, *numbers(drawn))), fields=(START_LUCK,))
    plain, spared = (
        hero_rows(play_deals(replace(job, spare_starts=spares), 0, 6000))[1] for spares in (0, 2)
    )
    assert has_mean_zero(spared[START_LUCK]) and not plain[START_LUCK].any()
    assert np.array_equal(plain["chips"], spared["chips"])
    assert spared[START_LUCK].std() > LUCK_SCALE
    # Luck that told nothing would have a slope within three standard errors of zero.
    fit = linregress(spared[START_LUCK][:, 0] / LUCK_SCALE, spared["chips"][:, 0])
    assert 3 * fit.stderr < fit.slope < 1


@pytest.mark.parametrize("rules", [dg.Rules(), dg.Rules(max_rounds=5)])
@pytest.mark.parametrize(("action", "round_"), [("pass", 1), ("drop", 3)])
def test_a_fold_that_is_seldom_played_on_brings_the_same_chips_on_average(rules, action, round_):
    whole = Branch((0,) * 4, action=action)
    job = job_of("greedy", 4, rules, Start(round=round_), fields=())
    job = replace(job, branches=(whole, replace(whole, played_on=4)))
    chips = hero_rows(play_deals(job, 0, 6000))[1]["chips"]
    assert has_mean_zero(chips[:, 1] - chips[:, 0])


def test_the_stock_knows_the_cards_that_the_next_draw_may_be():
    @numba.njit
    def candidates_after(stock, cards, keys):
        insert_block(stock, cards, 0, 10)
        insert_block(stock, cards, 10, 6)
        for key in keys:
            card = draw(stock, key)
        put_back(stock, card)
        return next_draw_candidates(stock)

    for draws in range(1, 17):
        stock = new(Stock)
        found = cards_of(candidates_after(stock, np.array(HAND, np.int8), np.arange(draws)))
        block = stock.places[stock.height - 1]
        slots = stock.cards[stock.block_start[block] : stock.block_start[block + 1]]
        assert sorted(found) == sorted(slots[slots >= 0].tolist())


def test_the_kernels_network_agrees_with_one_in_numpy():
    @numba.njit
    def outputs(network, units, count):
        nets.run_hidden(network, units, POSITION_WIDTH)
        return [nets.output(network, units, number) for number in range(count)]

    layers, network, units = shipped_evaluator(), new(nets.Network), new(nets.Units)
    nets.fill_network(network, layers)
    places, random = (0, nets.UNIT_FRACTION_BITS, nets.UNIT_FRACTION_BITS), np.random.default_rng(1)
    for largest in (1, 3, 10, nets.LARGEST_INPUT) * 25:
        values = units.inputs[:POSITION_INPUTS] = random.integers(0, largest + 1, POSITION_INPUTS)
        for number, (weights, biases) in enumerate(layers):
            real = (weights @ values + biases) / 2 ** (
                nets.WEIGHT_FRACTION_BITS[number] + places[number]
            )
            values = (
                np.floor(real * 2**nets.UNIT_FRACTION_BITS).clip(0, nets.LARGEST_UNIT).astype(int)
            )
        expected = np.floor(real * 2**nets.OUTPUT_FRACTION_BITS).tolist()
        assert outputs(network, units, len(expected)) == expected
