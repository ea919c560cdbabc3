"""A position as a player describes it: checked, and turned into the start of rollouts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dragulji.analysis.hands.hand import check_hand
from dragulji.analysis.notation.parser import check_copies, parse_cards, show_cards
from dragulji.analysis.text.wording import counted, listed
from dragulji.sim.base.cards import HAND_SIZE, JOKER, LANE, NO_CARD, PACK_SIZE, card_name, gems_of
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.state import DROP_ROUND, PASS_ROUND
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.terms import terms_of
from dragulji.sim.play.job import Start
from dragulji.sim.seen.features import opening_outs

Cards = str | Iterable[str]
MAX_ATTEMPTS = 3000
_MOST_TAKEN = 10
_LEAST_STOCK = 6


@dataclass(frozen=True)
class Position:
    """Seats count from 1 here."""

    hand: tuple[int, ...]
    open_card: int
    players: int
    seat: int
    round: int
    passed: int
    dropped: int | None  # None if not given
    seen: tuple[int, ...]
    pile: int
    taken: Mapping[int, tuple[int, ...]]
    shown: Mapping[int, tuple[int, ...]]

    @property
    def has_drawn(self) -> bool:
        return len(self.hand) > HAND_SIZE

    @property
    def is_first_move(self) -> bool:
        return self.round == PASS_ROUND and self.passed == self.seat - 1

    @property
    def most_dropped(self) -> int:
        """How many players have had the chance to drop."""
        if self.round == DROP_ROUND:
            return self.seat - 1
        return 0 if self.round < DROP_ROUND else self.players - 1

    @property
    def buried(self) -> tuple[int, ...]:
        """The seen cards that are kept out of the deal.

        At a big table the hands take nearly the whole pack, and the earlier turns need a stock. So
        only so many fit, and those that matter most to this hand go first.
        """
        room = PACK_SIZE - 1 - HAND_SIZE * self.players - _LEAST_STOCK
        outs = opening_outs(terms_of(self.open_card, Rules()), bag_of(self.hand).once)
        wilds = (JOKER, *gems_of(self.open_card))

        def importance(card: int) -> tuple[bool, bool, int]:
            near = sum(held // LANE == card // LANE and abs(held - card) <= 2 for held in self.hand)
            return bool(outs >> card & 1), card in wilds, near

        return tuple(sorted(self.seen, key=importance, reverse=True)[:room])

    def start(self) -> Start:
        return Start(
            round=self.round,
            hero=self.seat - 1,
            open_card=self.open_card,
            conditioned=True,
            passed=self.passed,
            dropped=self.dropped,
            hand=self.hand,
            pile_top=self.pile,
            buried=self.buried,
            taken={seat - 1: cards for seat, cards in self.taken.items()},
            shown={seat - 1: cards for seat, cards in self.shown.items()},
            max_attempts=MAX_ATTEMPTS,
        )

    def describe(self) -> list[str]:
        """What was understood, a line each."""
        table = f"Seat {self.seat} of {self.players}, round {self.round}, {self.passed} passed"
        lines = [
            f"Hand: {show_cards(self.hand)}",
            f"Open card: {card_name(self.open_card)}. {table}"
            + (f", {self.dropped} dropped." if self.dropped is not None else "."),
        ]
        if self.pile != NO_CARD:
            lines.append(f"Top of the pile: {card_name(self.pile)}")
        if self.seen:
            lines.append(f"Seen: {show_cards(self.seen)}")
        lines += [f"Seat {seat} took {show_cards(cards)}" for seat, cards in self.taken.items()]
        lines += [
            f"Seat {seat} shows {show_cards(cards) or 'no gem'}"
            for seat, cards in self.shown.items()
        ]
        return lines

    def assumptions(self) -> list[str]:
        """What stands in for the history that was not given."""
        lines = []
        if self.dropped is None and self.most_dropped:
            lines.append("How many have dropped is sampled; give it for a sharper answer.")
        if self.passed + (self.dropped or 0) > len(self.shown):
            lines.append("Which seats left, and the gems that they show, are sampled.")
        if not self.is_first_move:
            lines.append("Earlier turns are played out on hands that fit who stayed in.")
            if self.pile == NO_CARD and not self.has_drawn:
                lines.append("The top of the pile is sampled; give it for a sharper answer.")
        if self.has_drawn:
            lines.append("The last card typed came from the stock, so any card may be discarded.")
        if len(self.buried) < len(self.seen):
            rest = show_cards((Counter(self.seen) - Counter(self.buried)).elements())
            lines.append(
                f"Only {len(self.buried)} seen cards can be held out at this table. Those that "
                f"matter least to the hand count as unseen: {rest}."
            )
        return lines


def read_cards(what: str, cards: Cards | None) -> tuple[int, ...]:
    try:
        return () if cards is None else tuple(parse_cards(cards))
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def read_by_seat(
    what: str, given: Mapping[int, Cards] | None, players: int
) -> dict[int, tuple[int, ...]]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{what} maps seats to cards, as in {{2: '7H'}}")
    return {
        whole_number(f"the seat in {what}", seat, 1, players): read_cards(what, cards)
        for seat, cards in (given or {}).items()
    }


def check_position(position: Position, rules: Rules) -> None:
    """Refuse what the rules make impossible."""
    check_hand(position.hand, position.open_card)
    known = [*position.hand, *position.seen, *([position.pile] if position.pile != NO_CARD else [])]
    known += [
        card for cards in (*position.taken.values(), *position.shown.values()) for card in cards
    ]
    try:
        check_copies(known, position.open_card)
    except InputError as error:
        raise InputError(f"the hand and the other known cards have {error}") from None
    if position.round > rules.max_rounds:
        raise InputError(f"a deal is void after {counted(rules.max_rounds, 'round')}")
    _check_counts(position)
    _check_seats(position)
    if position.pile != NO_CARD and position.is_first_move:
        raise InputError("nobody has discarded yet, so the pile is empty")


def _check_counts(position: Position) -> None:
    earlier = (
        f"only {counted(position.seat - 1, 'player')} can have acted before seat {position.seat}"
    )
    if position.round == PASS_ROUND and position.passed >= position.seat:
        raise InputError(f"passed is {position.passed}, but {earlier}")
    if position.round < DROP_ROUND and position.dropped:
        raise InputError(f"dropped is {position.dropped}, but nobody drops before round 3")
    if (position.dropped or 0) > position.most_dropped:
        raise InputError(f"dropped is {position.dropped}, but {earlier}")
    left = position.passed + (position.dropped or 0)
    if left >= position.players - 1:
        raise InputError(
            f"with {left} of {position.players} players gone, the deal is already over"
        )
    if len(position.shown) > left + (position.most_dropped if position.dropped is None else 0):
        raise InputError("more seats show gems than have passed or dropped")
    others = position.seat - 1 if position.round == PASS_ROUND else position.players - 1
    if len(position.taken) + left > others:
        raise InputError("a seat that took from the pile and is still in cannot be one that left")


def _check_seats(position: Position) -> None:
    for seat in (*position.taken, *position.shown):
        if seat == position.seat:
            raise InputError(f"seat {seat} is your own; taken and shown are for the others")
        if position.round == PASS_ROUND and seat > position.seat:
            raise InputError(f"seat {seat} has not had a turn yet")
    for seat, cards in position.taken.items():
        if seat in position.shown:
            raise InputError(f"seat {seat} cannot both hold taken cards and have left")
        most = min(_MOST_TAKEN, position.round - (seat > position.seat))
        if not 1 <= len(cards) <= most:
            raise InputError(f"seat {seat} can have taken 1 to {most} cards, not {len(cards)}")
    gems = gems_of(position.open_card)
    for seat, cards in position.shown.items():
        if len(cards) > 2 or not set(cards) <= set(gems):
            raise InputError(
                f"seat {seat} can show at most two gems ({listed(map(card_name, gems))}), "
                f"not {show_cards(cards)}"
            )
