"""Each member is fitted with a policy: the nearest card play, and their rates of folding."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from dragulji.analysis.club.sources import ClubDeal
from dragulji.analysis.policies.club_file import Member
from dragulji.analysis.rivals.evidence import Sighting, log_likelihood
from dragulji.analysis.rivals.kinds import KINDS, kind_profiles
from dragulji.analysis.rivals.posterior import RivalBelief

_PRIOR_CHANCES = 8  # what the member's likely kinds count for, against their own turns


def sightings_by_member(deals: Sequence[ClubDeal]) -> dict[str, list[Sighting]]:
    """Return all that was seen of each. Members are in the order of the fullest late table."""
    found = defaultdict(list)
    for deal in sorted(deals, key=lambda deal: len(deal.names))[::-1]:
        for name, sighting in zip(deal.names, deal.sightings, strict=True):
            found[name].append(sighting)
    return found


def usual_size(deals: Sequence[ClubDeal]) -> int:
    return Counter(len(deal.names) for deal in deals).most_common(1)[0][0]


def tally(sightings: Sequence[Sighting], habit: str) -> tuple[int, int]:
    """Return how often the member showed a habit, and their chances to."""
    shown = [getattr(each, habit) for each in sightings]
    return shown.count(True), len(shown) - shown.count(None)


def fit_members(seen: dict[str, list[Sighting]], players: int) -> list[Member]:
    evidence = np.array([sum(map(log_likelihood, own)) for own in seen.values()])
    profiles, members, owed = np.array(kind_profiles(players)), [], 0.0
    for (name, own), chances in zip(seen.items(), RivalBelief(evidence).chances, strict=True):
        passes, drops, *_rest, strength = chances @ profiles
        # What rounding to a preset takes from one member goes to the next, so the table's
        # strength comes out right.
        likely = np.flatnonzero(chances > chances.max() / 200)
        nearest = likely[abs(profiles[likely, -1] - strength - owed).argmin()]
        owed = float(np.clip(owed + strength - profiles[nearest, -1], -1, 1))
        folding = _shrunk(*tally(own, "passed"), passes), _shrunk(*tally(own, "dropped"), drops)
        members.append(Member(name, KINDS[nearest].play, *folding))
    return members


def _shrunk(hits: int, chances: int, prior: float) -> str:
    return f"{(hits + _PRIOR_CHANCES * prior) / (chances + _PRIOR_CHANCES):.0%}"
