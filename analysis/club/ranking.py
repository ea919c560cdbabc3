"""The ranking estimates what each member can expect at this table, with luck set apart.

A member's chips in a deal are their skill less the mean skill of the others, and noise. Each skill
has a normal prior around what the member's fitted policy wins here, so few deals move it little.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dragulji.analysis.club.sources import ClubDeal
from dragulji.analysis.records.record import known_seats
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.review.luck import luck_by_seat, tells_every_card
from dragulji.analysis.review.positions import PositionCache
from dragulji.analysis.stats.intervals import Z95, Estimate, around
from dragulji.analysis.stats.regression import Floats

# In chips a deal for each player at the table: how far skill strays from the fitted policy's, and
# the usual noise of one result. `benchmarks.club` tries them.
_SKILL_SPREAD, _USUAL_NOISE = 0.3, 5.5
_PRIOR_RESULTS = 20  # what the usual noise counts for
_LEAST_GAP = 1.0  # chips a deal; a smaller one is not worth waiting for


@dataclass(frozen=True)
class Ranking:
    strengths: Floats
    covariance: Floats
    noise: float  # the variance of one result at the usual table

    def strength(self, member: int) -> Estimate:
        return around(float(self.strengths[member]), Z95 * self.covariance[member, member] ** 0.5)

    def gap(self, first: int, second: int) -> Estimate:
        between = self.covariance[np.ix_([first, second], [first, second])]
        variance = np.trace(between) - 2 * between[0, 1]
        return around(float(self.strengths[first] - self.strengths[second]), Z95 * variance**0.5)

    def deals_to_part(self, first: int, second: int) -> int:
        """Return about how many deals together would show a gap of the size that now seems."""
        deals = 2 * self.noise * (Z95 / max(_LEAST_GAP, self.gap(first, second).value)) ** 2
        return int(float(f"{deals:.1g}"))


def adjusted_chips(deal: ClubDeal, seed: int) -> Floats:
    """Return the chips less the luck of the cards that the record tells."""
    chips, record = np.array(deal.chips, float), deal.record
    if record is None or not (seats := known_seats(record)):
        return chips
    for seat, luck in luck_by_seat(PositionCache(record, Company(), seed), seats).items():
        # Where only one hand's luck is known, the others shared the paying of it.
        others = 0 if tells_every_card(record) else luck / (len(chips) - 1)
        chips += others
        chips[seat - 1] -= luck + others
    return chips


def rank(
    names: Sequence[str],
    results: Sequence[tuple[Sequence[str], Floats]],
    fitted: Floats,
    players: int,
) -> Ranking:
    """`fitted` is what each member's policy wins at a usual table, of that many `players`."""
    count, prior = len(names), fitted * (players - 1) / players
    gram, cross, sat = np.zeros((count, count)), np.zeros(count), np.full(count, 1e-9)
    squares, samples = _PRIOR_RESULTS * _USUAL_NOISE**2, _PRIOR_RESULTS
    for present, chips in results:
        at, size = [*map(names.index, present)], len(present)
        # Skill and noise both grow with the table, so results are taken for each player there.
        design = (np.eye(size) * size - 1) / (size - 1) / players
        left = chips / size - design @ prior[at]
        weight = (size - 1) / size  # the results sum to zero, so they hold one fewer
        gram[np.ix_(at, at)] += weight * design @ design
        cross[at] += weight * design @ left
        sat[at] += 1
        squares, samples = squares + float(left @ left), samples + size
    noise = squares / samples
    covariance = np.linalg.inv(gram / noise + np.eye(count) / (_SKILL_SPREAD * players) ** 2)
    skills = prior + covariance @ cross / noise
    company = sat * (1 - np.eye(count))
    against = np.eye(count) - company / company.sum(axis=1, keepdims=True)
    return Ranking(against @ skills, against @ covariance @ against.T, noise * players**2)
