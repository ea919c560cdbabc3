"""Each interval, on seeded samples from a law whose truth is known."""

import numpy as np
import pytest

from dragulji.analysis.stats.accumulator import Accumulator, ControlVariate
from dragulji.analysis.stats.differences import means_differ, paired_rate_gain
from dragulji.analysis.stats.intervals import (
    RatioSums,
    around,
    grouped_quantile,
    grouped_rate,
    mean_from_sums,
    mean_of,
)
from dragulji.analysis.stats.regression import control_coefficients
from dragulji.analysis.stats.stopping import doubling_looks, sample_to_precision


@pytest.fixture
def random():
    return np.random.default_rng(1)


def coverage(estimates, truth):
    return np.mean([low <= truth <= high for _, low, high in estimates])


def sums_of(values):
    return np.array([len(values), values.sum(), values @ values])


@pytest.mark.parametrize("count", [5, 20, 100])
def test_a_mean_covers_however_few_the_samples(random, count):
    assert 0.94 < coverage(map(mean_of, random.normal(3, 25, (4000, count))), 3) < 0.96


def test_many_claims_all_hold_at_once(random):
    held = [
        coverage((mean_from_sums(*sums_of(each), claims=8) for each in trial), 0) == 1
        for trial in random.normal(size=(1000, 8, 10))
    ]
    assert 0.935 < np.mean(held) < 0.97


SEATS = 9
# The hits among the seats of each deal, and the true rate.
TABLES = {
    "independent": (lambda random, size: random.binomial(SEATS, 0.3, size), 0.3),
    "rare": (lambda random, size: random.binomial(SEATS, 0.02, size), 0.02),
    "alike": (lambda random, size: random.binomial(SEATS, random.beta(0.7, 1.63, size)), 0.3),
    "all or none": (lambda random, size: SEATS * random.binomial(1, 0.3, size), 0.3),
    "one winner": (lambda random, size: random.binomial(1, 0.9, size), 0.9 / SEATS),
    "seldom none": (lambda random, size: random.binomial(1, 0.99, size), 0.99 / SEATS),
}


@pytest.mark.parametrize("deals", [10, 30, 300, 5000])
@pytest.mark.parametrize("table", TABLES)
def test_a_grouped_rate_covers_however_the_seats_go_together(random, table, deals):
    draw, truth = TABLES[table]
    trials = draw(random, (300 if deals > 300 else 2000, deals))
    found = [grouped_rate(deals, SEATS, hits.sum(), hits @ hits) for hits in trials]
    assert coverage(found, truth) > 0.915
    if deals > 300 and table != "seldom none":
        assert coverage(found, truth) < 0.98


def test_a_ratio_covers_when_the_hands_of_a_deal_go_together(random):
    found = []
    for _ in range(1000):
        hands = random.integers(1, 5, 100)
        chips = hands * random.normal(2, 10, 100)
        ratio = RatioSums(
            100, chips.sum(), hands.sum(), chips @ chips, chips @ hands, hands @ hands
        )
        found.append(around(ratio.value, ratio.margin))
    assert 0.93 < coverage(found, 2) < 0.97


def test_a_quantile_covers_when_players_go_together(random):
    trials = (random.normal(0, 100, (400, 1)).repeat(6, 1) for _ in range(300))
    assert 0.9 < coverage((grouped_quantile(each, 0.95) for each in trials), 164.485) < 0.99


def test_a_paired_gain_in_a_rate_covers(random):
    trials = random.multinomial(200, [0.05, 0.02, 0.93], 2000)
    assert 0.93 < coverage((paired_rate_gain(a, b, 200) for a, b, _ in trials), 0.03) < 0.98


def test_equal_means_differ_one_time_in_twenty(random):
    def share_that_differ(means):
        trials = random.normal(means, 1, (1000, 13))
        return np.mean([means_differ([around(v, 1.96) for v in trial]) for trial in trials])

    assert 0.03 < share_that_differ(np.zeros(13)) < 0.07
    assert share_that_differ(np.linspace(-3, 3, 13)) > 0.95


def test_taking_out_luck_narrows_the_interval_and_still_covers(random):
    found, plain = [], []
    for _ in range(400):
        dealt, drawn, rest = random.poisson(4, 300), *random.integers(-5, 6, (2, 300))
        chips = 5 * dealt + 3 * drawn + rest
        controls = {"dealt": ControlVariate(dealt, 1, 4.0), "drawn": ControlVariate(drawn, 1)}
        found.append(Accumulator.of({"chips": chips}, range(300), controls).mean("chips"))
        plain.append(mean_of(chips))
    assert 0.92 < coverage(found, 20) < 0.98
    assert max(each.margin for each in found) < min(each.margin for each in plain) / 3


def test_luck_that_never_varies_has_no_price(random):
    luck = np.column_stack([random.normal(size=50), np.zeros(50)])
    assert control_coefficients(luck, 3 * luck[:, 0]) == pytest.approx([3, 0])


def test_stopping_at_a_precision_reaches_it_and_covers(random):
    def sample(numbers):
        return sums_of(random.exponential(25, len(numbers)))

    def margin(sums):
        return mean_from_sums(*sums).margin

    found = [mean_from_sums(*sample_to_precision(sample, margin, 0.7, 10**6)) for _ in range(600)]
    assert all(0.6 < each.margin <= 0.7 for each in found)
    assert 0.925 < coverage(found, 25) < 0.975
    assert sample_to_precision(sample, margin, 1e-300, 5001)[0] == 5001


def test_the_looks_double_and_use_most_of_what_is_allowed():
    found = [doubling_looks(most) for most in (700, 1300, 3100, 8200)]
    assert found == [[700], [1000], [1000, 2000, 3100], [1000, 2000, 4000, 8000]]


def test_a_paired_rate_has_tangos_interval():
    """At each end, the score under the likeliest chances, found here by search, is 1.96."""
    for gained, lost, count in [(12, 3, 50), (0, 0, 30), (45, 5, 50)]:
        found = paired_rate_gain(gained, lost, count)
        for rise in (found.low, found.high):
            losses = np.linspace(max(0, -rise), (1 - rise) / 2, 200_001)
            chances = np.array([losses + rise, losses, 1 - 2 * losses - rise]).clip(1e-300)
            loss = losses[([gained, lost, count - gained - lost] @ np.log(chances)).argmax()]
            error = np.sqrt((2 * loss + rise - rise**2) / count)
            assert abs(found.value - rise) / error == pytest.approx(1.96, abs=0.002)
