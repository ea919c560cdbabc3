"""`dragulji.club` learns a table from its score sheets and records."""

from collections import Counter
from typing import Any

import numpy as np

from dragulji.analysis.club.members import fit_members, sightings_by_member, usual_size
from dragulji.analysis.club.playing import chips_at_club, right_folding
from dragulji.analysis.club.ranking import adjusted_chips, rank
from dragulji.analysis.club.result import Club
from dragulji.analysis.club.sources import ClubDeal, read_club_deals
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.club_file import ClubFile
from dragulji.analysis.policies.opponents import member_policy
from dragulji.analysis.records.record import known_seats
from dragulji.analysis.text.counts import check_seed
from dragulji.analysis.text.messages import _, check_language, current_language, speaking
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import progress_bar


def club(
    sources: Any,
    *,
    me: str | None = None,
    lang: str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Club:
    """Rank a club's players, tell their habits, and fit a policy to each.

    `sources` are score sheets, deal records, and folders of them, in any mix. `me` is your name;
    by default it is that of the one player whose cards the records tell, if there is one. The
    result can be given as `opponents`, and `save` writes it as a club file.
    """
    lang = current_language() if lang is None else check_language(lang)
    with speaking(lang), open_workers(threads, scheduler) as workers:
        if not isinstance(me, str | None):
            raise InputError(_("me is a player's name"))
        seed = check_seed(seed)
        deals, house = read_club_deals(sources, None if rules is None else resolve_rules(rules))
        seen, players = sightings_by_member(deals), usual_size(deals)
        file = _seated_after(
            ClubFile(tuple(fit_members(seen, players)), house), me or _writer(deals)
        )
        names, policies = [each.name for each in file.members], [*map(member_policy, file.members)]
        sat = np.array([len(seen[name]) for name in names], float)
        regulars, right = (-sat).argsort(kind="stable").tolist(), {}
        for at, name in enumerate(names):
            others = [policies[other] for other in regulars if other != at][: players - 1]
            right[name] = right_folding(workers, others, house, seed)
        results = []
        with progress_bar(_("Setting luck apart"), len(deals)) as advance:
            for deal in deals:
                results += [(deal.names, adjusted_chips(deal, seed))] if deal.chips else []
                advance(1)
        fitted = chips_at_club(workers, policies, sat, players, house, seed)
    return Club(file, tuple(deals), rank(names, results, fitted, players), right, seed, lang)


def _writer(deals: list[ClubDeal]) -> str | None:
    told = ((deal, known_seats(deal.record)) for deal in deals if deal.record)
    writers = Counter(deal.names[seats[0] - 1] for deal, seats in told if len(seats) == 1)
    return next(iter(writers)) if len(writers) == 1 else None


def _seated_after(file: ClubFile, me: str | None) -> ClubFile:
    """Return the club with you first, so that the others are in seat order after you."""
    if me is None:
        return file
    at = file.members.index(file.member(me))
    return ClubFile(file.members[at:] + file.members[:at], file.rules, file.members[at].name)
