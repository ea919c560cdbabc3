"""A question about odds, as the user puts it: checked, and said back."""

from dataclasses import dataclass

from dragulji.analysis.hands.exact_odds import Curves, holding_odds, holding_odds_for_any_open
from dragulji.analysis.hands.hand import check_hand, check_known_cards
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.cards import HAND_SIZE, PACK_SIZE, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules


@dataclass(frozen=True)
class OddsQuestion:
    """No `hand` means a fresh deal; no `open_card`, an average over them."""

    open_card: int | None
    hand: tuple[int, ...]
    seen: tuple[int, ...]
    draws: int
    rules: Rules

    @property
    def most_draws(self) -> int:
        return PACK_SIZE - 1 - (len(self.hand) or HAND_SIZE) - len(self.seen)

    def curves(self, draws: int) -> Curves:
        """Each event's chance after 0 to `draws` draws."""
        dealt = 0 if self.hand else HAND_SIZE
        if self.open_card is None:
            curves = holding_odds_for_any_open(dealt + draws, self.rules)
        else:
            curves = holding_odds(self.open_card, self.hand, self.seen, dealt + draws, self.rules)
        return {event: curve[dealt:] for event, curve in curves.items()}

    def describe(self) -> list[str]:
        """What was understood, a line each."""
        return [
            _("Open card: any (the average over all of them)")
            if self.open_card is None
            else _("Open card: {card}", card=card_name(self.open_card)),
            _("Hand: {cards}", cards=show_cards(self.hand))
            if self.hand
            else _("Hand: a fresh deal of 16"),
            *([_("Seen: {cards}", cards=show_cards(self.seen))] if self.seen else []),
            ngettext(
                "Draws: {draws} of {n} unseen card",
                "Draws: {draws} of {n} unseen cards",
                self.most_draws,
                draws=self.draws,
            ),
        ]


def check_question(question: OddsQuestion) -> None:
    if question.open_card is None:
        if question.hand or question.seen:
            raise InputError(_("a hand or seen cards need the open card too: give --open (open=)"))
        return
    if question.hand:
        check_hand(question.hand, question.open_card)
    check_known_cards(question.hand + question.seen, question.open_card)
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
