"""The sums behind the study of evenings."""

import numpy as np

from dragulji.analysis.studies.evenings import Evenings, running_totals


def test_an_evening_adds_up_its_deals():
    chips = np.tile([10, 0, -10], (7, 1))
    assert running_totals(chips, 3)[:, :, 0].tolist() == [[10, 20, 30]] * 2


def test_the_chips_to_bring_cover_the_deepest_debt_not_the_last():
    # Each player loses 7 and wins it back, in one order or the other.
    own = Evenings(None, running_totals(np.tile([[-7, 7], [7, -7]], (40, 1)), 2), "en").figures[0]
    assert (own["bring"].value, own["bad"].value) == (7, 0)
