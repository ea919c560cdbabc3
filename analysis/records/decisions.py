"""A record's decision points are where a player must choose, each with its position.

A turn has two of them, before the draw and after it; a pass or a drop has the first alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.records.record import DealRecord, known_seats, rounds_of, seen_from
from dragulji.analysis.records.replayer import Replayer, replay
from dragulji.analysis.records.sightings import Company
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError


@dataclass(frozen=True)
class DecisionPoint:
    turn: int  # how many whole moves came before
    seat: int
    round: int
    has_drawn: bool
    made: Move | None = None  # None if the record does not say


def decision_points(record: DealRecord) -> Iterator[DecisionPoint]:
    """Every choice that the record tells, of every seat, in order."""
    for turn, (round_, move) in enumerate(rounds_of(record)):
        yield DecisionPoint(turn, move.seat, round_, False, Move(move.action))
        if move.discard is not None:
            made = Move("out" if move.out else "discard", move.discard)
            yield DecisionPoint(turn, move.seat, round_, True, made)


def next_decision(record: DealRecord) -> DecisionPoint | None:
    """Whose move it is where a checked record stops. None if the deal is over."""
    moves = record.turns
    left = {move.seat for move in moves if move.leaves}
    still_in = [seat for seat in range(1, len(record.dealt) + 1) if seat not in left]
    if not moves:
        return DecisionPoint(0, 1, 1, False)
    round_, last = max(rounds_of(record), key=lambda each: (each[0], each[1].seat))
    if record.void or last.out or len(still_in) == 1:
        return None
    if last.is_unfinished:
        return DecisionPoint(len(moves) - 1, last.seat, round_, True)
    seat = next((seat for seat in still_in if seat > last.seat), still_in[0])
    return DecisionPoint(len(moves), seat, round_ + (seat <= last.seat), False)


def cut_at(record: DealRecord, point: DecisionPoint) -> DealRecord:
    """The record up to that moment, with nothing of what followed, the result included."""
    moves = record.turns[: point.turn]
    if point.has_drawn:
        moves += (replace(record.turns[point.turn], discard=None, out=False, unseen_discard=False),)
    return replace(record, turns=moves, chips=None, void=False)


def _decision_to_weigh(record: DealRecord) -> DecisionPoint:
    point = next_decision(record)
    if point is None:
        raise InputError(_("the deal is over, so there is no move to advise; try review"))
    if record.dealt[point.seat - 1] is None:
        raise InputError(
            _(
                "seat {seat} is to move, but the record does not give that seat's cards",
                seat=point.seat,
            )
        )
    if point.seat not in known_seats(record):
        raise InputError(
            _(
                "seat {seat} is to move, but the record does not name each card that it drew",
                seat=point.seat,
            )
        )
    return point


def last_position(record: DealRecord, company: Company | None = None) -> Position:
    """Return the position of the seat whose move it is where the record stops."""
    seat = _decision_to_weigh(record).seat
    return replay(seen_from(record, seat)).position((company or Company()).setting(record, seat))


def positions_of(
    record: DealRecord, seat: int, company: Company
) -> Iterator[tuple[DecisionPoint, Position]]:
    """Yield each decision that the seat made, with all that it knew then and nothing else."""
    seen, setting = seen_from(record, seat), company.setting(record, seat)
    replayer = Replayer(seen, replay(seen).untold_gems)
    points = {(point.turn, point.has_drawn): point for point in decision_points(seen)}
    for number, turn in enumerate(seen.turns):
        for has_drawn, make in ((False, replayer.begin), (True, replayer.finish)):
            if turn.seat == seat and (number, has_drawn) in points:
                yield points[number, has_drawn], replayer.position(setting)
            make(turn)
