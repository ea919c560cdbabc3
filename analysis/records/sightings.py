"""A record tells the kind of each player, and earlier deals tell who sits at the table now."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dragulji.analysis.model.move import Turn
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.notation.parser import fold
from dragulji.analysis.policies.opponents import Opponents, table_size
from dragulji.analysis.records.record import DealRecord, known_seats, last_hand, rounds_of
from dragulji.analysis.rivals.evidence import (
    DISCARD_CLASSES,
    Sighting,
    discard_classes,
    log_likelihood,
    lost_heavily,
)
from dragulji.analysis.rivals.kinds import KINDS
from dragulji.analysis.rivals.posterior import RivalBelief
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.actions import DROP_ROUND
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.observation.features import nearest_openings


def sightings_in(turns: Sequence[Turn], players: int, open_card: int) -> list[Sighting]:
    """Return what the turns show everyone of each seat."""
    stayers, classes = (
        players - sum(turn.action == "pass" for turn in turns),
        discard_classes(open_card),
    )
    found = []
    for seat in range(1, players + 1):
        own = [turn for turn in turns if turn.seat == seat]
        thrown = [classes[t.discard] for t in own if t.discard is not None and not t.out]
        sighting = Sighting(
            players,
            stayers,
            passed=own[0].leaves if own else None,
            dropped=own[DROP_ROUND - 1].leaves if len(own) >= DROP_ROUND else None,
            turns=sum(not turn.leaves for turn in own),
            takes=sum(turn.action == "pile" for turn in own),
            went_out=any(turn.out for turn in own),
            thrown=tuple(map(thrown.count, range(len(DISCARD_CLASSES)))),
        )
        found.append(sighting)
    return found


def sightings_of(record: DealRecord, *, with_hands: bool) -> list[Sighting]:
    """Return what a deal showed of each seat, with how it ended for those who lost."""
    found = sightings_in(record.turns, len(record.dealt), record.open_card)
    if not (record.turns and record.turns[-1].out):
        return found
    ends = ["pass" if each.passed else "drop" if each.dropped else "" for each in found]
    winner, rounds = record.turns[-1].seat - 1, max(round_ for round_, _turn in rounds_of(record))
    chips, known = [n for n in record.chips or () if n is not None], known_seats(record)
    for seat in (seat for seat, end in enumerate(ends) if not end and seat != winner):
        found[seat] = found[seat]._replace(rounds=rounds)
        if with_hands and seat + 1 in known:
            held = bag_of(last_hand(record, seat + 1)).once
            gap = nearest_openings(deal_rules(record.open_card, record.rules), held)[0]
            found[seat] = found[seat]._replace(unopened=bool(gap))
        elif len(chips) == len(found):
            heavily = lost_heavily(chips, winner, seat, ends, record.rules)
            found[seat] = found[seat]._replace(lost_heavily=heavily)
    return found


@dataclass(frozen=True)
class Company:
    """Who sits at the table through some deals: the rivals named, or else what has been seen."""

    named: Opponents | None = None
    _seen: dict[Hashable, Floats] = field(default_factory=dict)  # each player's log-likelihood
    _deals: int = 0

    def after(self, *records: DealRecord) -> "Company":
        """Return what is known once these deals have been watched too."""
        seen = dict(self._seen)
        for record in () if self.named else records:
            sightings = sightings_of(record, with_hands=False)
            for player, sighting in zip(players_in(record), sightings, strict=True):
                seen[player] = seen.get(player, 0) + log_likelihood(sighting)
        return replace(self, _seen=seen, _deals=self._deals + len(records))

    def setting(self, record: DealRecord, seat: int) -> Setting:
        """Return the table as the player in that seat knows it before the deal."""
        size, named = len(record.dealt), self.named
        others = [(seat + step) % size for step in range(size - 1)]
        if named and named.club and record.names:
            named = named.named([record.names[at] for at in others])
        if named:
            return Setting(table_size(size, named), record.rules, named)
        players = players_in(record)
        earlier = np.array([self._seen.get(players[at], np.zeros(len(KINDS))) for at in others])
        return Setting(size, record.rules, belief=RivalBelief(earlier, self._deals))


def players_in(record: DealRecord) -> list[Hashable]:
    """Players go by name, or else by their place after the record's writer, or else by seat."""
    if record.names:
        plain = [*map(fold, record.names)]
        return [*(plain if len(set(plain)) == len(plain) else record.names)]
    size, known = len(record.dealt), [at for at, hand in enumerate(record.dealt) if hand]
    first = known[0] if len(known) == 1 else 0
    return [(size, (seat - first) % size) for seat in range(size)]
