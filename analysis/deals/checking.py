"""Checking a record against the rules, as far as it tells, and working out its result."""

from contextlib import suppress
from dataclasses import replace

from dragulji.analysis.deals.chips import checked_chips
from dragulji.analysis.deals.course import MOST_SHOWN, Course
from dragulji.analysis.deals.limits import check_names, check_table_size
from dragulji.analysis.deals.record import DealRecord, known_seats
from dragulji.analysis.notation.parser import check_copies
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import COPIES, HAND_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import with_rule

# A part of a record: ("moves", index), ("dealt", seat), ("chips", 0) or ("void", 0).
Part = tuple[str, int]


class RecordError(InputError):
    """The reason alone. Whoever read the record knows where that part of it was written."""

    def __init__(self, reason: object, part: Part) -> None:
        super().__init__(str(reason))
        self.part = part


def checked(record: DealRecord) -> DealRecord:
    """Return the record with what follows from it: cards from the pile, `void` and the chips."""
    course = course_of(record)
    moves, void = tuple(course.moves), course.void or record._void
    if [each.discard for each in moves] != [each.discard for each in record._moves[: len(moves)]]:
        # A discard that was missed has been named by its taker, and may tell more.
        return checked(replace(record, _moves=moves, _void=void))
    record = replace(record, _moves=moves, _void=void)
    try:
        return replace(record, _chips=checked_chips(record, course))
    except InputError as error:
        refusal = RecordError(error, ("chips", 0))
    if record._version == 1:
        withheld = replace(record, _rules=with_rule(record._rules, "withhold_opening", True))
        with suppress(InputError):
            return replace(withheld, _chips=checked_chips(withheld, course))
    raise refusal


def course_of(record: DealRecord) -> Course:
    """Return where the cards lie at the record's end, and when the pile was reshuffled."""
    _check_seats(record)
    try:
        return _follow(record, 0)
    except RecordError as error:
        refusal = error
    # Gems that were kept but not written down make the stock run out sooner than it seems to.
    known = known_seats(record)
    silent = sum(m.leaves and m.shown is None and m.seat not in known for m in record._moves)
    for untold_gems in range(1, min(MOST_SHOWN * silent, 2 * COPIES) + 1):
        try:
            return _follow(record, untold_gems)
        except RecordError:
            continue
    raise refusal


def _check_seats(record: DealRecord) -> None:
    check_table_size(len(record._dealt))
    check_names(record._names or ())
    dealt: list[int] = []
    for seat, hand in enumerate(record._dealt, 1):
        if hand is None:
            continue
        if len(hand) != HAND_SIZE:
            reason = ngettext(
                "seat {seat} is dealt {n} card, not 16",
                "seat {seat} is dealt {n} cards, not 16",
                len(hand),
                seat=seat,
            )
            raise RecordError(reason, ("dealt", seat))
        dealt += hand
        try:
            check_copies(dealt, record._open_card)
        except InputError as error:
            reason = _("in the hands dealt: {problem}", problem=error)
            raise RecordError(reason, ("dealt", seat)) from None


def _follow(record: DealRecord, untold_gems: int) -> Course:
    course = Course(record, untold_gems)
    for index, move in enumerate(record._moves):
        try:
            course.make(move)
        except InputError as error:
            raise RecordError(error, ("moves", index - course.is_mid_turn)) from None
    if record._void and course.winner is not None:
        reason = _("the deal is not void: {player} has won", player=course.player(course.winner))
        raise RecordError(reason, ("void", 0))
    if record._void and not course.void and (course.is_mid_turn or not course.cannot_draw):
        reason = _("the deal is not void: under these rules it goes on. Were there house rules?")
        raise RecordError(reason, ("void", 0))
    return course
