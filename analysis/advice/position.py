"""A position as a player describes it: said back, and turned into the start of rollouts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from dragulji.analysis.deals.checking import course_of
from dragulji.analysis.deals.record import DealRecord, seen_from
from dragulji.analysis.hands.hand import read_cards
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.reading.outline import Outline
from dragulji.analysis.reading.reading import Reading
from dragulji.analysis.reading.recorded import RecordedReading, reading_of
from dragulji.analysis.text.counts import check_number
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import DROP_ROUND, DROPPED, PASS_ROUND, PASSED
from dragulji.sim.base.cards import (
    HAND_SIZE,
    JOKER,
    LANE,
    NO_CARD,
    PACK_SIZE,
    card_name,
    gems_of,
)
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.terms import terms_of
from dragulji.sim.play.job import Start
from dragulji.sim.reading.retrace import game_after
from dragulji.sim.seen.features import opening_outs

Cards = str | Iterable[str]
_MAX_ATTEMPTS = 100  # a sample is dealt again if someone goes out in the first round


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
    from_pile: bool = False  # of the seventeenth card
    reading: RecordedReading | None = None  # where a record tells the whole past

    @classmethod
    def from_record(cls, record: DealRecord, rules: Rules) -> "Position":
        """Of the seat whose move it is, as that seat saw it."""
        reading, players = reading_of(record, rules), len(record._dealt)
        game = game_after(reading.told, players, rules)
        hand, drawn = list(reading.told.hand), int(game.drawn)
        if drawn != NO_CARD:
            hand.append(hand.pop(hand.index(drawn)))
        course = course_of(seen_from(record, int(game.turn) + 1))
        pile = [NO_CARD if card is None else card for card in course.pile]
        seats = game.seen.history.seats.view(np.recarray)[:players]
        statuses = seats.status.tolist()
        others = {seat: tuple(sorted(cards)) for seat, cards in course.held.items()}
        del others[game.turn + 1]
        untold = {record._moves[turn].seat for turn in reading.untold}
        return cls(
            hand=tuple(hand),
            open_card=record._open_card,
            players=players,
            seat=int(game.turn) + 1,
            round=int(game["round"]),
            passed=statuses.count(PASSED),
            dropped=statuses.count(DROPPED) if game["round"] >= DROP_ROUND else None,
            seen=tuple(card for card in pile[:-1] if card != NO_CARD),
            pile=pile[-1] if pile else NO_CARD,
            taken={n: cards for n, cards in others.items() if cards and not statuses[n - 1]},
            shown={n: cards for n, cards in others.items() if statuses[n - 1] and n not in untold},
            from_pile=bool(game.barred),
            reading=reading,
        )

    @property
    def has_drawn(self) -> bool:
        return len(self.hand) > HAND_SIZE

    @property
    def is_first_move(self) -> bool:
        return self.round == PASS_ROUND and self.passed == self.seat - 1

    @property
    def is_dealt_directly(self) -> bool:
        """A first turn that tells nothing of the others but a count can simply be dealt."""
        told = self.pile != NO_CARD or self.taken or self.shown or self.from_pile
        seen_thrown = self.seen and self.seat > 1
        missed = self.reading and self.reading.missed
        return self.round == PASS_ROUND and not (told or seen_thrown or missed)

    @property
    def most_dropped(self) -> int:
        """How many players have had the chance to drop."""
        if self.round == DROP_ROUND:
            return self.seat - 1
        return 0 if self.round < DROP_ROUND else self.players - 1

    @property
    def buried(self) -> tuple[int, ...]:
        """The seen cards that are kept out of the deal: all, if the rules allow so many.

        Otherwise those that matter most to this hand go first.
        """
        room = self.outline().most_buried
        if self.is_dealt_directly:  # those who pass are dealt their cards too
            room = PACK_SIZE - 1 - HAND_SIZE * self.players - self.has_drawn
        outs = opening_outs(terms_of(self.open_card, Rules()), bag_of(self.hand).once)
        wilds = (JOKER, *gems_of(self.open_card))

        def importance(card: int) -> tuple[bool, bool, int]:
            near = sum(held // LANE == card // LANE and abs(held - card) <= 2 for held in self.hand)
            return bool(outs >> card & 1), card in wilds, near

        return tuple(sorted(self.seen, key=importance, reverse=True)[:room])

    def start(self) -> Start | Reading:
        if not self.is_dealt_directly:
            return self.reading or self.outline(self.buried)
        return Start(
            round=self.round,
            hero=self.seat - 1,
            open_card=self.open_card,
            conditioned=True,
            passed=self.passed,
            hand=self.hand,
            buried=self.buried,
            max_attempts=_MAX_ATTEMPTS,
        )

    def outline(self, buried: tuple[int, ...] = ()) -> Outline:
        taken = {seat - 1: cards for seat, cards in self.taken.items()}
        return Outline(
            open_card=self.open_card,
            hand=self.hand,
            from_pile=self.from_pile,
            players=self.players,
            hero=self.seat - 1,
            round=self.round,
            passed=self.passed,
            dropped=self.dropped,
            pile_top=self.pile,
            buried=buried,
            taken=taken if self._watched_the_pile else None,
            shown={seat - 1: cards for seat, cards in self.shown.items()},
        )

    @property
    def _watched_the_pile(self) -> bool:
        return bool(self.taken or self.seen)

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
        if self.reading:
            untold = _("The gems shown by those who left are sampled where the record omits them.")
            missed = _("The discards that were not seen are sampled.")
            return [untold] * bool(self.reading.untold) + [missed] * bool(self.reading.missed)
        lines = []
        if self.dropped is None and self.most_dropped:
            lines.append(_("How many have dropped is sampled; give it for a sharper answer."))
        if self.passed + (self.dropped or 0) > len(self.shown):
            lines.append(_("Which seats left, and the gems that they show, are sampled."))
        if not self.is_first_move:
            lines.append(
                _("Nobody else is taken to hold a card from the pile. A record tells more.")
                if self._watched_the_pile
                else _("Earlier pick-ups and discards are sampled. A record tells more.")
            )
            if self.pile == NO_CARD and not self.has_drawn:
                lines.append(_("The top of the pile is sampled; give it for a sharper answer."))
        elif self.seen:
            lines.append(
                _(
                    "Nobody has discarded yet, so the seen cards cannot have been thrown. "
                    "They are kept out of play until a reshuffle."
                )
            )
        if self.has_drawn and not self.from_pile:
            lines.append(
                _("The last card typed came from the stock, so any card may be discarded.")
            )
        if len(self.buried) < len(self.seen):
            lines.append(
                ngettext(
                    "Only {n} seen card can be out of play at this table. Those that matter least "
                    "to the hand count as unseen: {cards}.",
                    "Only {n} seen cards can be out of play at this table. Those that matter least "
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
        check_number(_("the seat in {argument}", argument=what), seat, 1, players): read_cards(
            what, cards, open_card
        )
        for seat, cards in (given or {}).items()
    }
