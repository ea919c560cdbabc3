"""A position as a player describes it: said back, and turned into the start of rollouts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dragulji.analysis.hands.hand import read_cards
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, JOKER, LANE, NO_CARD, PACK_SIZE, card_name, gems_of
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.terms import terms_of
from dragulji.sim.play.job import Start
from dragulji.sim.seen.features import opening_outs

Cards = str | Iterable[str]
MAX_ATTEMPTS = 3000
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
    from_pile: bool = False  # the seventeenth card came from the pile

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
        counts = {key: getattr(self, key) for key in ("seat", "players", "round", "passed")}
        table = (
            _("Seat {seat} of {players}, round {round}, {passed} passed.", **counts)
            if self.dropped is None
            else _(
                "Seat {seat} of {players}, round {round}, {passed} passed, {dropped} dropped.",
                dropped=self.dropped,
                **counts,
            )
        )
        lines = [
            _("Hand: {cards}", cards=show_cards(self.hand)),
            " ".join([_("Open card: {card}.", card=card_name(self.open_card)), table]),
        ]
        if self.pile != NO_CARD:
            lines.append(_("Top of the pile: {card}", card=card_name(self.pile)))
        if self.seen:
            lines.append(_("Seen: {cards}", cards=show_cards(self.seen)))
        lines += [
            _("Seat {seat} took {cards}", seat=seat, cards=show_cards(cards))
            for seat, cards in self.taken.items()
        ]
        lines += [
            _("Seat {seat} shows {cards}", seat=seat, cards=show_cards(cards))
            if cards
            else _("Seat {seat} shows no gem", seat=seat)
            for seat, cards in self.shown.items()
        ]
        return lines

    def assumptions(self) -> list[str]:
        """What stands in for the history that was not given."""
        lines = []
        if self.dropped is None and self.most_dropped:
            lines.append(_("How many have dropped is sampled; give it for a sharper answer."))
        if self.passed + (self.dropped or 0) > len(self.shown):
            lines.append(_("Which seats left, and the gems that they show, are sampled."))
        if not self.is_first_move:
            lines.append(_("Earlier turns are played out on hands that fit who stayed in."))
            if self.pile == NO_CARD and not self.has_drawn:
                lines.append(_("The top of the pile is sampled; give it for a sharper answer."))
        elif self.seen:
            lines.append(
                _(
                    "Nobody has discarded yet, so the seen cards cannot have been thrown. "
                    "They are kept out of play until a reshuffle."
                )
            )
        if self.has_drawn:
            lines.append(
                _("The last card typed came from the stock, so any card may be discarded.")
            )
        if len(self.buried) < len(self.seen):
            lines.append(
                ngettext(
                    "Only {n} seen card can be held out at this table. Those that matter least "
                    "to the hand count as unseen: {cards}.",
                    "Only {n} seen cards can be held out at this table. Those that matter least "
                    "to the hand count as unseen: {cards}.",
                    len(self.buried),
                    cards=show_cards((Counter(self.seen) - Counter(self.buried)).elements()),
                )
            )
        return lines


def read_by_seat(
    what: str, given: Mapping[int, Cards] | None, players: int, open_card: int
) -> dict[int, tuple[int, ...]]:
    if not isinstance(given, Mapping | None):
        raise InputError(_("{argument} maps seats to cards, as in {{2: '7H'}}", argument=what))
    return {
        whole_number(_("the seat in {argument}", argument=what), seat, 1, players): read_cards(
            what, cards, open_card
        )
        for seat, cards in (given or {}).items()
    }
