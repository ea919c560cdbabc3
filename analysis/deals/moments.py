"""The moments of a record at which a player must choose, and the record as it stood at each.

    for moment in moments_of(record):
        before = cut_at(record, moment)       # `next_moment(before)` is this moment, with no `made`
        known = seen_from(before, moment.seat)

A turn has two moments, before the draw and after it; a pass or a drop has the first alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from dragulji.analysis.deals.record import DealRecord, rounds_of
from dragulji.sim.base.cards import card_name


@dataclass(frozen=True)
class Moment:
    turn: int  # how many whole moves came before
    seat: int
    round: int
    has_drawn: bool
    made: str | None = None  # as `Table.apply` takes it; None if the record does not say


def moments_of(record: DealRecord) -> Iterator[Moment]:
    """Every choice that the record tells, of every seat, in order."""
    for turn, (round_, move) in enumerate(rounds_of(record)):
        yield Moment(turn, move.seat, round_, False, move.action)
        if move.discard is not None:
            made = f"{'out' if move.out else 'discard'} {card_name(move.discard)}"
            yield Moment(turn, move.seat, round_, True, made)


def next_moment(record: DealRecord) -> Moment | None:
    """Whose move it is where a checked record stops. None if the deal is over."""
    moves = record._moves
    left = {move.seat for move in moves if move.leaves}
    still_in = [seat for seat in range(1, len(record._dealt) + 1) if seat not in left]
    if not moves:
        return Moment(0, 1, 1, False)
    round_, last = max(rounds_of(record), key=lambda each: (each[0], each[1].seat))
    if record._void or last.out or len(still_in) == 1:
        return None
    if last.is_unfinished:
        return Moment(len(moves) - 1, last.seat, round_, True)
    seat = next((seat for seat in still_in if seat > last.seat), still_in[0])
    return Moment(len(moves), seat, round_ + (seat <= last.seat), False)


def cut_at(record: DealRecord, moment: Moment) -> DealRecord:
    """The record up to that moment, with nothing of what followed, the result included."""
    moves = record._moves[: moment.turn]
    if moment.has_drawn:
        moves += (
            replace(record._moves[moment.turn], discard=None, out=False, unseen_discard=False),
        )
    return replace(record, _moves=moves, _chips=None, _void=False)
