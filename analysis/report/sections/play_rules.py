"""The rules of thumb in words, and their example hands. `thumb` plays exactly what they say."""

from itertools import groupby
from typing import NamedTuple

from dragulji.analysis.display.blocks import Block, CardGroup, Cards, Lead
from dragulji.analysis.display.layout_views import sort_cards
from dragulji.analysis.report.content import Inset
from dragulji.analysis.studies.card_play.examples import Example
from dragulji.analysis.text.messages import _, pgettext
from dragulji.sim.base.actions import PILE
from dragulji.sim.base.cards import JOKER, LANE, NO_CARD, flanks_of, gems_of, marriage_of
from dragulji.sim.bots.settings import HABITS


class Wording(NamedTuple):
    title: str
    rule: str
    otherwise: str  # how the player that it is measured against plays


def wordings() -> dict[str, Wording]:
    """By lesson, in the language in force."""
    return {
        "throw_loners": Wording(
            _("Throw loners first"),
            _(
                "Until you have an opening, throw the card that has least to do with one. For "
                "each card outside your melds, count the openings in which it would be one of "
                "two cards that you hold: 5♥ with 6♥ is in three, with 7♥ in two, with 8♥ in one. "
                "A card with no such partner is in none, and so is a second copy. Throw the card "
                "with the lowest count."
            ),
            _(
                "Without this rule, the player only looks for a card of the same suit one or two "
                "ranks away."
            ),
        ),
        "take_outs": Wording(
            _("Take a card for its outs alone"),
            _(
                "Until you have an opening, take the top of the pile whenever it leaves you more "
                "different cards that would finish one. Do so even if you already hold three "
                "cards of another opening, and even if it does not cut your distance."
            ),
            _(
                "Without this rule, the player still takes such a card if it cuts the distance, "
                "so this is the price of the rest."
            ),
        ),
        "leave_melds": Wording(
            _("Leave a card that only makes a meld"),
            _(
                "Until you have an opening, do not take the pile for an ordinary meld. Ordinary "
                "melds count for nothing without an opening, and each card from the pile costs "
                "you a draw that might have brought it."
            ),
            _("Without this rule, the player takes any card that cuts the distance."),
        ),
        "break_melds": Wording(
            _("Break a meld before you lose an out"),
            _(
                "Until you have an opening, keep every card that your outs depend on. If all your "
                "other cards are in melds or kept for a bonus, throw from an ordinary meld. Do "
                "not break one for a mere two cards of an opening."
            ),
            _("Without this rule, the player keeps the meld and gives up the out."),
        ),
        "keep_bonuses": Wording(
            _("Hold on to bonus cards"),
            _(
                "Keep a super group, a super sequence, and the king and queen of the marriage. "
                "Until you have an opening, also keep that king or queen alone, and any two cards "
                "of the super sequence. Take from the pile the card that completes a super group, "
                "the super sequence or that couple."
            ),
            _("Without this rule, the player treats them like any other cards."),
        ),
        "give_up_round": Wording(
            _("Late in the deal, shed honours"),
            _(
                "From round {round} on, if you have an opening but your distance is still "
                "{distance} or more, give up the race. Throw the honours that are in no meld, "
                "even from a promising pair: left in your hand, each costs twice what a number "
                "does.",
                round=HABITS["give_up_round"].start,
                distance=HABITS["give_up_distance"].start,
            ),
            _("Without this rule, the player races to the end."),
        ),
        "watch_pickups": Wording(
            _("Do not feed the next player"),
            _(
                "Remember what the player after you takes from the pile. While you have another "
                "card to spare, do not throw one of the same suit that is one or two ranks from "
                "it and could join it in a run."
            ),
            _("Without this rule, the player pays no attention to pick-ups."),
        ),
    }


def drawing_order() -> list[str]:
    return [
        _("Take a card that lets you go out, a wild, or the last card of a bonus."),
        _("With no opening, take a card that finishes one or adds outs, and nothing else."),
        _("With an opening, take a card that cuts your distance."),
        _("After five turns in a row from the pile, draw from the stock unless you can go out."),
    ]


def discarding_order() -> list[str]:
    return [
        _("Keep your wilds."),
        _("Keep your opening, or the cards that your outs depend on."),
        _("Keep your bonus cards."),
        _(
            "With an opening: if it is time to give up the race, throw an honour that is in no "
            "meld. Keep the cards without which your distance would grow."
        ),
        _("Keep the cards that are in melds. A second copy is not."),
        _("Keep the cards that would feed the next player."),
        _(
            "With no opening, throw the loneliest card. With one, keep cards that have a "
            "neighbour in their suit, and then those that have a card two ranks away."
        ),
        _("Keep cards that share their rank with another. Then throw an honour, a 2 or a 10."),
    ]


def example_block(lesson: str, example: Example) -> Block:
    is_draw, open_card = example.pile_top != NO_CARD, example.open_card
    table = [CardGroup(_("Open card"), [open_card])]
    if lesson == "watch_pickups":
        table.append(CardGroup(_("The next player took"), example.next_picked))
    if lesson == "keep_bonuses":
        table += _bonus_melds(example)
    if is_draw:
        takes = example.move[0] == PILE
        table.append(CardGroup(_("Take this") if takes else _("Leave this"), [example.pile_top]))
        start = _("Round {round}, your turn to draw. You hold:", round=example.round)
    else:
        table.append(CardGroup(_("Throw this"), [example.move[1]]))
        table.append(CardGroup(_("Not this"), [example.otherwise[1]]))
        start = _("Round {round}, your turn to discard. You hold:", round=example.round)
    if lesson in ("take_outs", "break_melds"):
        table.append(CardGroup(_("Your outs then"), example.outs))
    source = _(
        "Deal {deal}, seat {seat}. The rule changes the move here, and expert agrees with it.",
        deal=str(example.deal),
        seat=example.seat,
    )
    hand = Cards(_by_suit(example), open_card)
    return Inset([start, hand, Lead(_("What to do:")), Cards(table, open_card, source)])


def _bonus_melds(example: Example) -> list[CardGroup]:
    """Those that the card at stake is in, apart from a super group, which is plain to see."""
    card = example.otherwise[1] if example.pile_top == NO_CARD else example.pile_top
    low, high = flanks_of(example.open_card)
    melds = {
        _("Super sequence"): (low, example.open_card, high),
        _("Marriage"): marriage_of(example.open_card),
    }
    return [
        CardGroup(name, meld, [at for at, each in enumerate(meld) if each not in example.hand])
        for name, meld in melds.items()
        if card in meld
    ]


def _by_suit(example: Example) -> list[CardGroup]:
    names = (
        pgettext("suit", "Clubs"),
        pgettext("suit", "Spades"),
        pgettext("suit", "Diamonds"),
        pgettext("suit", "Hearts"),
    )
    wilds = JOKER, *gems_of(example.open_card)
    groups = groupby(
        sort_cards(example.hand, example.open_card),
        lambda card: _("Wilds") if card in wilds else names[card // LANE],
    )
    return [CardGroup(name, list(cards)) for name, cards in groups]
