"""Claims about a whole table: seldom made of noise, and made when they are plain."""

import math

import numpy as np

from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import UNKNOWN, Z95, around


def test_noise_alone_leads_to_a_claim_in_one_table_of_twenty():
    tables = [
        Claims({at: around(value, Z95) for at, value in enumerate(row)})
        for row in np.random.default_rng(0).normal(size=(2000, 15))
    ]
    assert 0.03 < np.mean([bool(each.clear(1) or each.clear(-1)) for each in tables]) < 0.065
    assert np.mean([each.most() is not None or each.ceiling < 0 for each in tables]) < 0.01


def test_a_plain_lead_is_claimed_and_a_tie_is_not():
    figures = {"a": around(5, 1), "b": around(1.7, 0.5), "c": around(1.5, 0.5)}
    claims = Claims(figures)
    assert (claims.most(), claims.most(-1), claims.every(1)) == ("a", None, True)
    assert claims.exceeds("a", "b") and not claims.exceeds("b", "c")
    assert 6.2 < claims.ceiling < 6.25


def test_a_thin_or_unknown_figure_bars_claims_about_the_whole_table():
    figures = {"a": around(5, 1), "b": around(2, 0.5)}
    for claims in (Claims(figures, thin=["b"]), Claims(figures | {"b": UNKNOWN})):
        assert (claims.clear(1), claims.most(), claims.every(1)) == (["a"], None, False)
        assert math.isnan(claims.ceiling)
    assert not Claims({}).every(1)
