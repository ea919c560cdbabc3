"""Reading the table from a deal record, which tells the whole public past."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from dragulji.analysis.deals.moments import Moment, next_moment
from dragulji.analysis.deals.record import DealRecord, known_seats, last_hand, seen_from
from dragulji.analysis.reading.reading import Reading
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import ACTIONS, PILE, STOCK
from dragulji.sim.base.cards import (
    COPIES,
    HAND_SIZE,
    LANE,
    NO_CARD,
    PACK_SIZE,
    SUITED_CARDS,
    copies_in_play,
    gems_of,
)
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import kept_gems
from dragulji.sim.play.job import Job
from dragulji.sim.reading.past import Past, PastTurn
from dragulji.sim.reading.retrace import game_after


@dataclass(frozen=True, eq=False)
class RecordedReading(Reading):
    told: Past
    untold: tuple[int, ...]  # the turns of those who left, if the record omits what they showed
    spare_gems: tuple[int, ...]  # that have never been seen
    missed: tuple[int, ...] = ()  # the turns whose discard was not seen; `told` has stand-ins
    spare_cards: tuple[int, ...] = ()  # the other cards never seen, which those may have been

    def past(self, job: Job, generator: np.random.Generator) -> Past:
        turns = list(self.told.turns)
        shown = gems_to_show(self.spare_gems, len(self.untold), self.told.open_card, generator)
        for index, gems in zip(self.untold, shown, strict=True):
            turns[index] = PastTurn(turns[index].action, NO_CARD, NO_CARD, *gems)
        if self.missed:
            _fill_in(turns, self.missed, generator.permutation(self.spare_cards).tolist())
        return self.told._replace(turns=turns)


def _fill_in(turns: list[PastTurn], missed: Iterable[int], cards: list[int]) -> None:
    """Put the cards in place of the discards that were missed, and of any pick-up of those."""
    for index, card in zip(missed, cycle(cards), strict=False):
        turns[index] = turns[index]._replace(discard=card)
        following = (at for at in range(index + 1, len(turns)) if turns[at].action >= STOCK)
        if (at := next(following, None)) is not None and turns[at].action == PILE:
            turns[at] = turns[at]._replace(drawn=card)


def gems_to_show(
    spare: Iterable[int], leavers: int, open_card: int, generator: np.random.Generator
) -> list[list[int]]:
    """What so many players keep face up, if each unseen gem is as likely in any hidden place."""
    spare = list(spare)
    holders = generator.choice(PACK_SIZE - 1 - HAND_SIZE, len(spare), replace=False) // HAND_SIZE
    hands = (
        [gem for gem, holder in zip(spare, holders, strict=True) if holder == leaver]
        for leaver in range(leavers)
    )
    return [list(kept_gems(hand, open_card)) if hand else [] for hand in hands]


def moment_to_read(record: DealRecord) -> Moment:
    moment = next_moment(record)
    if moment is None:
        raise InputError(_("the deal is over, so there is no move to advise; try review"))
    if record._dealt[moment.seat - 1] is None:
        raise InputError(
            _(
                "seat {seat} is to move, but the record does not give that seat's cards",
                seat=moment.seat,
            )
        )
    if moment.seat not in known_seats(record):
        raise InputError(
            _(
                "seat {seat} is to move, but the record does not name each card that it drew",
                seat=moment.seat,
            )
        )
    return moment


def reading_of(record: DealRecord, rules: Rules) -> RecordedReading:
    """For the seat whose move it is, from only what that seat saw. The record is a checked one."""
    seat = moment_to_read(record).seat
    seen, turns, sighted = seen_from(record, seat), [], Counter(record._dealt[seat - 1])
    for move in seen._moves:
        drawn, discard = (NO_CARD if card is None else card for card in (move.drawn, move.discard))
        turns.append(PastTurn(ACTIONS.index(move.action), drawn, discard, *move.shown or ()))
        sighted.update([drawn] if move.seat == seat else [discard, *(move.shown or ())])
    hand, open_card = last_hand(seen, seat), record._open_card
    missed = tuple(at for at, move in enumerate(seen._moves) if move.unseen_discard)
    plain = (card for card in SUITED_CARDS if card not in gems_of(open_card))
    spare = [c for c in plain for _copy in range(copies_in_play(c, open_card) - sighted[c])]
    # A stand-in should tell the network nothing, so it is the card of least use to this hand.
    spare.sort(
        key=lambda card: sum(abs(card - own) <= 3 or (card - own) % LANE == 0 for own in hand)
    )
    _fill_in(turns, missed, spare or [open_card])
    return RecordedReading(
        Past(open_card, hand, turns),
        tuple(at for at, move in enumerate(seen._moves) if move.leaves and move.shown is None),
        tuple(gem for gem in gems_of(record._open_card) for _copy in range(COPIES - sighted[gem])),
        missed,
        tuple(spare or [open_card]),
    )


def public_game(record: DealRecord, rules: Rules) -> Any:
    """A `Game` record whose `seen` is the view of the seat to move. It cannot be played on."""
    return game_after(reading_of(record, rules).told, len(record._dealt), rules)
