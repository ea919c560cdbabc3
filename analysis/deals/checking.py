"""Checking a record against the rules, as far as it tells, and working out its result."""

from dataclasses import replace

from dragulji.analysis.deals.course import MOST_SHOWN, Course
from dragulji.analysis.deals.limits import check_names, check_table_size
from dragulji.analysis.deals.record import DealRecord, known_seats
from dragulji.analysis.notation.parser import check_copies
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import signed
from dragulji.sim.base.cards import COPIES, HAND_SIZE
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import best_layout, kept_gem_chips

# A part of a record: ("moves", index), ("dealt", seat), ("chips", 0) or ("void", 0).
Part = tuple[str, int]


class RecordError(InputError):
    """The reason alone. Whoever read the record knows where that part of it was written."""

    def __init__(self, reason: object, part: Part) -> None:
        super().__init__(str(reason))
        self.part = part


def checked(record: DealRecord, rules: Rules) -> DealRecord:
    """The record with what follows from it filled in: cards from the pile, `void` and the chips."""
    course = course_of(record, rules)
    void = course.void or record._void
    return replace(
        record, _moves=tuple(course.moves), _void=void, _chips=_chips(record, course, rules, void)
    )


def course_of(record: DealRecord, rules: Rules) -> Course:
    """Where the cards lie at the record's end, and when the pile was reshuffled."""
    _check_seats(record)
    try:
        return _follow(record, rules, 0)
    except RecordError as error:
        refusal = error
    # Gems that were kept but not written down make the stock run out sooner than it seems to.
    known = known_seats(record)
    silent = sum(m.leaves and m.shown is None and m.seat not in known for m in record._moves)
    for untold_gems in range(1, min(MOST_SHOWN * silent, 2 * COPIES) + 1):
        try:
            return _follow(record, rules, untold_gems)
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


def _follow(record: DealRecord, rules: Rules, untold_gems: int) -> Course:
    course = Course(record, rules, untold_gems)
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


def _chips(
    record: DealRecord, course: Course, rules: Rules, void: bool
) -> tuple[int | None, ...] | None:
    given = record._chips
    due = (0,) * len(record._dealt) if void else _chips_due(course, rules)
    if due is None:
        if given and None not in given and (total := sum(chips or 0 for chips in given)):
            reason = _("the chips must add up to 0, not {total}", total=signed(total))
            raise RecordError(reason, ("chips", 0))
        return given if given and set(given) != {None} else None
    for seat, chips in enumerate(given or (), 1):
        if chips is not None and chips != due[seat - 1]:
            reason = _(
                "by these rules the chips of {player} are {due}, not {given}",
                player=course.player(seat),
                due=signed(due[seat - 1]),
                given=signed(chips),
            )
            raise RecordError(reason, ("chips", 0))
    return due


def _chips_due(course: Course, rules: Rules) -> tuple[int, ...] | None:
    """None unless the deal has been won, and every card that is laid down is known."""
    if course.winner is None or any(course.unnamed.values()):
        return None
    players, playing = len(course.held), len(course.still_in)
    gems: dict[int, int] = {}  # from each other player
    melds: dict[int, int] = {}  # from each other player still in
    for seat, cards in course.held.items():
        if seat in course.left:
            gems[seat] = kept_gem_chips(cards, course.open_card, rules)
            continue
        goes_out = seat == course.winner and course.moves[-1].out
        layout = best_layout(cards, course.open_card, rules, players, playing, goes_out)
        assert layout is not None
        gems[seat], melds[seat] = layout.gems, layout.bonus - layout.penalty
    net = {seat: due * players - sum(gems.values()) for seat, due in gems.items()}
    for seat, due in melds.items():
        net[seat] += due * playing - sum(melds.values())
    for seat, action in course.left.items():
        fee = rules.chips.pass_fee if action == "pass" else rules.chips.drop_fee
        net[seat] -= fee
        net[course.winner] += fee
    return tuple(net.values())
