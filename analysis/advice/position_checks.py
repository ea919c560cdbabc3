"""Refusing a position that the rules make impossible."""

from dragulji.analysis.advice.position import Position
from dragulji.analysis.hands.hand import check_hand, check_known_cards
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD, card_name, gems_of
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules


def check_position(position: Position, rules: Rules) -> None:
    check_hand(position.hand, position.open_card)
    known = [*position.hand, *position.seen, *([position.pile] if position.pile != NO_CARD else [])]
    known += [
        card for cards in (*position.taken.values(), *position.shown.values()) for card in cards
    ]
    check_known_cards(known, position.open_card)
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
    if not position.outline().fates:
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
