"""A position may be described by flags. One that the rules make impossible is refused."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.notation.parser import (
    check_hand,
    check_known_cards,
    parse_open_card,
    read_cards,
    show_cards,
)
from dragulji.analysis.text.counts import check_number
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.actions import DROP, DROP_ROUND, PASS, PASS_ROUND, STOCK
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD, card_name, gems_of
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import MAX_ROUNDS, Rules

CardText = str | Iterable[str]
STAYS = STOCK
Fates = tuple[int, ...]  # PASS, DROP or STAYS, for each seat in order


def described_position(
    setting: Setting,
    cards: CardText,
    open: str,
    seat: int = 1,
    round: int = PASS_ROUND,
    passed: int = 0,
    dropped: int | None = None,
    seen: CardText | None = None,
    pile: str | None = None,
    taken: Mapping[int, CardText] | None = None,
    shown: Mapping[int, CardText] | None = None,
    from_pile: bool = False,
) -> Position:
    """Read and check a position that is described as `dragulji.advise` takes it."""
    players, open_card = setting.players, parse_open_card(open)
    top = read_cards("pile", pile, open_card)
    if len(top) > 1:
        raise InputError(_("pile is its top card alone; give the cards under it as seen"))
    position = Position(
        setting,
        hand=read_cards("hand", cards, open_card),
        open_card=open_card,
        seat=check_number("seat", seat, 1, players),
        round=check_number("round", round, 1, MAX_ROUNDS),
        passed=check_number("passed", passed, 0, players - 1),
        dropped=None if dropped is None else check_number("dropped", dropped, 0, players - 1),
        seen=read_cards("seen", seen, open_card),
        pile=top[0] if top else NO_CARD,
        taken=_read_by_seat("taken", taken, players, open_card),
        shown=_read_by_seat("shown", shown, players, open_card),
        from_pile=bool(from_pile),
    )
    _check_position(position, setting.rules)
    return position


def flags_given(record: object, **flags: Any) -> dict[str, Any]:
    """Return the flags that were given. None may be, if a record tells the position."""
    given = {name: value for name, value in flags.items() if value is not None}
    if record is not None and given:
        raise InputError(
            _("a record tells the whole position, so leave out: {extra}", extra=", ".join(given))
        )
    return given


def possible_fates(position: Position) -> list[Fates]:
    """Return every way in which the right number of rivals can have left."""

    def open_to(seat: int) -> list[int]:
        if seat == position.seat or position.taken.get(seat):
            return [STAYS]
        chances = (PASS, PASS_ROUND), (DROP, DROP_ROUND)
        leaving = [fate for fate, round_ in chances if has_had(position, seat, round_)]
        return leaving + [STAYS] * (seat not in position.shown)

    return [
        fates
        for fates in product(*map(open_to, range(1, position.players + 1)))
        if fates.count(PASS) == position.passed
        and position.dropped in (None, fates.count(DROP))
        and fates.count(STAYS) > 1
    ]


def has_had(position: Position, seat: int, round_: int) -> bool:
    """Tell whether that seat's turn in that round lies before the position."""
    return (round_, seat) < (position.round, position.seat)


def _read_by_seat(
    what: str, given: Mapping[int, CardText] | None, players: int, open_card: int
) -> dict[int, tuple[int, ...]]:
    if not isinstance(given, Mapping | None):
        raise InputError(_("{argument} maps seats to cards, as in {{2: '7H'}}", argument=what))
    return {
        check_number(_("the seat in {argument}", argument=what), seat, 1, players): read_cards(
            what, cards, open_card
        )
        for seat, cards in (given or {}).items()
    }


def _check_position(position: Position, rules: Rules) -> None:
    check_hand(position.hand, position.open_card)
    check_known_cards((*position.hand, *position.known), position.open_card)
    if position.round > rules.max_rounds:
        raise InputError(
            ngettext(
                "a deal is void after {n:,} round",
                "a deal is void after {n:,} rounds",
                rules.max_rounds,
            )
        )
    _check_counts(position)
    _check_seats(position)
    if not possible_fates(position):
        raise InputError(
            _("the seats that show gems or took cards do not fit the counts of passes and drops")
        )
    if position.from_pile and not position.has_drawn:
        raise InputError(_("only a seventeenth card can have come from the pile; type it last"))
    if (position.pile != NO_CARD or position.from_pile) and position.is_first_move:
        raise InputError(_("nobody has discarded yet, so the pile is empty"))


def _check_counts(position: Position) -> None:
    if position.round == PASS_ROUND and position.passed >= position.seat:
        raise _too_many("passed", position.passed, position.seat)
    if position.round < DROP_ROUND and position.dropped:
        raise InputError(
            _("dropped is {count}, but nobody drops before round 3", count=position.dropped)
        )
    if position.dropped and position.dropped > position.most_dropped:
        raise _too_many("dropped", position.dropped, position.seat)
    left = position.passed + (position.dropped or 0)
    if left >= position.players - 1:
        raise InputError(
            ngettext(
                "with {left} of {n} player gone, the deal is already over",
                "with {left} of {n} players gone, the deal is already over",
                position.players,
                left=left,
            )
        )
    if len(position.shown) > left + (position.most_dropped if position.dropped is None else 0):
        raise InputError(_("more seats show gems than have passed or dropped"))
    others = position.seat - 1 if position.round == PASS_ROUND else position.players - 1
    if len(position.taken) + left > others:
        raise InputError(
            _("a seat that took from the pile and is still in cannot be one that left")
        )


def _too_many(argument: str, count: int, seat: int) -> InputError:
    return InputError(
        ngettext(
            "{argument} is {count}, but only {n} player can have acted before seat {seat}",
            "{argument} is {count}, but only {n} players can have acted before seat {seat}",
            seat - 1,
            argument=argument,
            count=count,
            seat=seat,
        )
    )


def _check_seats(position: Position) -> None:
    for seat in (*position.taken, *position.shown):
        if seat == position.seat:
            raise InputError(
                _("seat {seat} is your own; taken and shown are for the others", seat=seat)
            )
        if position.round == PASS_ROUND and seat > position.seat:
            raise InputError(_("seat {seat} has not had a turn yet", seat=seat))
    for seat, cards in position.taken.items():
        if seat in position.shown:
            raise InputError(_("seat {seat} cannot both hold taken cards and have left", seat=seat))
        most = min(HAND_SIZE, position.round - (seat > position.seat))
        if not 1 <= len(cards) <= most:
            raise InputError(
                ngettext(
                    "seat {seat} can have taken {n} card, not {count}",
                    "seat {seat} can have taken 1 to {n} cards, not {count}",
                    most,
                    seat=seat,
                    count=len(cards),
                )
            )
    gems = gems_of(position.open_card)
    for seat, cards in position.shown.items():
        if len(cards) > 2 or not set(cards) <= set(gems):
            raise InputError(
                _(
                    "seat {seat} can show at most two gems ({gems}), not {cards}",
                    seat=seat,
                    gems=listed(map(card_name, gems)),
                    cards=show_cards(cards),
                )
            )
