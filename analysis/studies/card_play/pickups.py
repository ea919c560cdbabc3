"""What the turns of plain deals show about the pile: who takes which card, and what that tells."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, RatioSums
from dragulji.analysis.studies.card_play.worths import THUMB
from dragulji.sim.base.actions import PILE
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bits import (
    JOKER_BIT,
    SUITED,
    adjacent,
    one_apart,
    openings_lacking,
    openings_through,
    same_rank,
)
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.play.job import TURN_LOG, Fields
from dragulji.sim.play.turn_log import TURN_COLUMNS

# A card on offer is of the first kind that fits what the player has done so far.
OFFERS = ("refused", "near", "same_rank", "other")
# Of the cards taken, and of those left: how many made three or four cards of an opening.
TELLS = ("taken", "left")
_CHUNK = 500


class Share(NamedTuple):
    share: Estimate
    cards: int


@dataclass(frozen=True)
class Pickups:
    """Of the cards offered to the rivals, wilds apart, where nobody folds."""

    deals: int
    void_deals: int
    taken: dict[str, Share]  # by OFFERS
    for_opening: dict[str, Share]  # by TELLS


def read_pickups(workers: Workers, setting: Setting, deals: int, seed: int) -> Pickups:
    hero, rules = Policy(THUMB), setting.rules
    job = setting.never_folding(hero).seat(hero).job(seed, ("open_card", "void", TURN_LOG))
    *rows, (void, *_) = workers.total(job, range(deals), partial(_sums, rules), "Pick-ups", _CHUNK)
    sums = (RatioSums(deals, *row) for row in rows)
    shares = [Share(each.as_rate() if each.bottom else UNKNOWN, int(each.bottom)) for each in sums]
    taken, tells = shares[: len(OFFERS)], shares[len(OFFERS) :]
    return Pickups(
        deals, void, dict(zip(OFFERS, taken, strict=True)), dict(zip(TELLS, tells, strict=True))
    )


def _sums(rules: Rules, fields: Fields, deals: range) -> Any:
    """For each share, `RatioSums` with the deal as the sample; and a row for the void deals."""
    log: Any = fields[TURN_LOG].astype(np.int64)
    turn = dict(zip(TURN_COLUMNS, log.T, strict=False))
    terms = rules_by_open_card(rules).view(np.ndarray)
    open_card = fields["open_card"][turn["index"], 0, 0]
    top, took = _mask(turn["pile_top"]), turn["action"] == PILE
    picked, refused = _pasts(turn, (len(deals), fields["open_card"].shape[2]))
    picked &= SUITED & ~terms["gems"][open_card]
    fits = [refused, adjacent(picked) | one_apart(picked), same_rank(picked)]
    kind = np.select([top & each != 0 for each in fits], range(len(fits)), len(fits))

    held = np.bitwise_or.reduce(_mask(log[:, len(TURN_COLUMNS) :]), axis=1) & SUITED
    nearly = openings_lacking(held | top, 0) | openings_lacking(held | top, 1)
    opens = nearly & terms["opening_starts"][open_card] & openings_through(top & ~held) != 0

    is_rival = turn["seat"] != (turn["index"] + deals.start) % fields["open_card"].shape[2]
    counted = is_rival & (top & ~(terms["gems"][open_card] | JOKER_BIT) != 0)
    cases = [*((kind == at, took) for at in range(len(OFFERS))), (took, opens), (~took, opens)]
    rows = []
    for among, hit in cases:
        hits, cards = (
            np.bincount(turn["index"][counted & each], minlength=len(deals))
            for each in (among & hit, among)
        )
        rows.append([hits.sum(), cards.sum(), hits @ hits, hits @ cards, cards @ cards])
    return np.array([*rows, [fields["void"][:, 0, 0].sum(), 0, 0, 0, 0]]).astype(object)


def _pasts(turn: dict[str, Any], shape: tuple[int, int]) -> tuple[Any, Any]:
    """Before each turn: the player's pick-ups not since thrown, and the cards left or thrown."""
    picked, refused = np.zeros((2, *shape), np.int64)
    picked_before, refused_before = np.zeros((2, len(turn["round"])), np.int64)
    for number in np.unique(turn["round"]):
        rows = np.flatnonzero(turn["round"] == number)
        who = turn["index"][rows], turn["seat"][rows]
        picked_before[rows], refused_before[rows] = picked[who], refused[who]
        top, thrown = _mask(turn["pile_top"][rows]), _mask(turn["discard"][rows])
        took = turn["action"][rows] == PILE
        picked[who] = (picked[who] | top * took) & ~thrown
        refused[who] |= top * ~took | thrown
    return picked_before, refused_before


def _mask(cards: Any) -> Any:
    return np.where(cards == NO_CARD, 0, 1 << np.maximum(cards, 0))
