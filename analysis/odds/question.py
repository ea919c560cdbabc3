"""A question about odds, as the user puts it: checked, and said back."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import comb
from typing import TYPE_CHECKING

from dragulji.analysis.hands.exact_odds import Curves, holding_odds, holding_odds_for_any_open
from dragulji.analysis.notation.parser import (
    check_copies,
    check_hand,
    check_known_cards,
    show_cards,
)
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import HAND_SIZE, JOKER, NO_CARD, PACK_SIZE, card_name, copies_in_play
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

if TYPE_CHECKING:
    from dragulji.analysis.model.position import Position

_RAREST_DEAL = 0.01
MAX_CONDITIONS = 6  # as many as a plot can tell apart


@dataclass(frozen=True)
class OddsQuestion:
    """No `hand` means a fresh deal with the `holding` in it; no `open_card`, an average."""

    open_card: int | None
    hand: tuple[int, ...]
    seen: tuple[int, ...]
    draws: int
    rules: Rules
    holding: tuple[int, ...] = ()
    wanted: tuple[int, ...] = ()
    conditions: tuple[str, ...] = ()
    without: tuple[int, ...] = ()  # cards that are not dealt to the player
    position: "Position | None" = None  # if the odds are from one in mid-deal

    @property
    def known(self) -> tuple[int, ...]:
        """The player's cards, as far as they are given."""
        return self.hand or self.holding

    @property
    def asked(self) -> tuple[str, ...]:
        """The user's own events."""
        return ("wanted",) * bool(self.wanted) + self.conditions

    @property
    def most_draws(self) -> int:
        return PACK_SIZE - 1 - (len(self.hand) or HAND_SIZE) - len(self.seen)

    def curves(self, draws: int) -> Curves:
        """Each event's chance after 0 to `draws` draws."""
        dealt, known = max(0, HAND_SIZE - len(self.known)), self.known
        if self.open_card is None:
            curves = holding_odds_for_any_open(
                dealt + draws, self.rules, known, self.wanted, self.without
            )
        else:
            curves = holding_odds(
                self.open_card,
                known,
                self.seen,
                dealt + draws,
                self.rules,
                self.wanted,
                self.without,
            )
        return {event: curve[dealt:] for event, curve in curves.items()}

    def describe(self) -> list[str]:
        """What was understood, a line each."""
        return [
            _("Open card: any (the average over all of them)")
            if self.open_card is None
            else _("Open card: {card}", card=card_name(self.open_card)),
            self._hand_line(),
            *([_("Seen: {cards}", cards=show_cards(self.seen))] if self.seen else []),
            *(
                [_("Dealt without: {cards}", cards=show_cards(self.without))]
                if self.without
                else []
            ),
            *([_("Wanted: {cards}", cards=show_cards(self.wanted))] if self.wanted else []),
            ngettext(
                "Draws: {draws} of {n} unseen card",
                "Draws: {draws} of {n} unseen cards",
                self.most_draws,
                draws=self.draws,
            ),
        ]

    def _hand_line(self) -> str:
        if not self.known:
            return _("Hand: a fresh deal of 16")
        if len(self.known) >= HAND_SIZE:
            return _("Hand: {cards}", cards=show_cards(self.known))
        return ngettext(
            "Hand: {cards} and {n} random card",
            "Hand: {cards} and {n} random cards",
            HAND_SIZE - len(self.known),
            cards=show_cards(self.known),
        )


def read_conditions(event: str | Iterable[str] | None) -> tuple[str, ...]:
    if event is None:
        return ()
    from dragulji.sim.observation.conditions import (
        parse_condition,
    )  # exact odds must not wait for numba

    given = list(islice(event, MAX_CONDITIONS + 1)) if is_several(event) else [event]
    if len(given) > MAX_CONDITIONS:
        raise InputError(_("ask about {most} events at most", most=MAX_CONDITIONS))
    conditions = []
    for text in given:
        if not isinstance(text, str):
            raise InputError(_("an event is a condition, such as 'opening_gap==0 and wilds>=2'"))
        parse_condition(text)
        conditions.append(text.strip())
    return tuple(dict.fromkeys(conditions))


def check_question(question: OddsQuestion) -> None:
    _check_counts(question)
    _check_without(question)
    if question.position and question.conditions:
        raise InputError(
            _("an event is followed from the deal; from a position, ask for --wanted cards")
        )
    open_card = NO_CARD if question.open_card is None else question.open_card
    for argument, cards in (("holding", question.holding), ("wanted", question.wanted)):
        try:
            check_copies(cards, open_card)
        except InputError as error:
            raise InputError(f"{argument}: {error}") from None
    if question.open_card is None:
        if question.hand or question.seen:
            raise InputError(_("a hand or seen cards need the open card too: give --open (open=)"))
        return
    if question.hand:
        check_hand(question.hand, question.open_card)
    check_known_cards(question.known + question.seen, question.open_card)
    if question.most_draws < 0:
        raise InputError(
            ngettext(
                "{n} seen card leaves too few to deal a hand",
                "{n} seen cards leave too few to deal a hand",
                len(question.seen),
            )
        )
    if question.draws > question.most_draws:
        raise InputError(
            _(
                "draws must be at most {most}, the cards unseen, not {draws}",
                most=question.most_draws,
                draws=question.draws,
            )
        )


def _check_counts(question: OddsQuestion) -> None:
    if question.hand and question.holding:
        raise InputError(_("give a whole --hand or the --holding that you know of, not both"))
    if 0 < len(question.hand) < HAND_SIZE:
        raise InputError(
            _(
                "a hand has 16 or 17 cards, not {count}: {cards}; "
                "for part of a hand, give --holding (holding=)",
                count=len(question.hand),
                cards=show_cards(question.hand),
            )
        )
    if len(question.holding) > HAND_SIZE:
        raise InputError(
            _("a holding has 16 cards at most, not {count}", count=len(question.holding))
        )


def _check_without(question: OddsQuestion) -> None:
    without = set(question.without)
    if without and (question.hand or without & set(question.holding)):
        raise InputError(
            _("--without is for cards that are not dealt: give no --hand, and none that you hold")
        )
    if without - {JOKER} and question.open_card is None:
        raise InputError(_("to leave out other cards than jokers, give --open"))
    barred = sum(
        copies_in_play(card, question.open_card or 0) - question.seen.count(card)
        for card in without
    )
    dealt, unseen = (
        HAND_SIZE - len(question.holding),
        PACK_SIZE - 1 - len(question.holding + question.seen),
    )
    if without and comb(max(0, unseen - barred), dealt) < _RAREST_DEAL * comb(
        max(dealt, unseen), dealt
    ):
        raise InputError(_("fewer than one hand in 100 is dealt without all of those cards"))
