"""What a position shows of unknown rivals narrows the belief about their kinds."""

from dataclasses import replace

from dragulji.analysis.belief.described import watched_the_pile
from dragulji.analysis.model.described import STAYS, has_had, possible_fates
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.records.sightings import sightings_in
from dragulji.analysis.rivals.evidence import Sighting
from dragulji.sim.base.actions import DROP, DROP_ROUND, PASS, PASS_ROUND


def setting_at(position: Position) -> Setting:
    """Return the position's setting, with any belief narrowed by this deal so far."""
    setting, size = position.setting, position.players
    if setting.belief is None:
        return setting
    others = [(position.seat + step) % size for step in range(size - 1)]
    if position.history is None:
        accounts = [
            [_told(position, at + 1, fates[at]) for at in others]
            for fates in possible_fates(position)
        ]
    else:
        seen = sightings_in(position.history, size, position.open_card)
        accounts = [[seen[at] for at in others]]
    return replace(setting, belief=setting.belief.given(accounts, position.round < DROP_ROUND))


def _told(position: Position, seat: int, fate: int) -> Sighting:
    turns = {PASS: 0, DROP: DROP_ROUND - 1, STAYS: position.round - (seat > position.seat)}[fate]
    is_watched = fate == STAYS and watched_the_pile(position)
    return Sighting(
        position.players,
        position.players - position.passed,
        passed=fate == PASS if has_had(position, seat, PASS_ROUND) else None,
        dropped=fate == DROP if fate != PASS and has_had(position, seat, DROP_ROUND) else None,
        turns=turns,
        takes=len(position.taken.get(seat, ())) if is_watched else None,
    )
