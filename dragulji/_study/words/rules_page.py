"""The rules as a newcomer needs them, with the chip values that are in force."""

from collections.abc import Iterator

import dragulji as dg
from dragulji._study.as_json import blocks_json
from dragulji._study.desk import Desk, Json
from dragulji._study.request import ApiRequest
from dragulji._study.view import open_card_view
from dragulji._study.words.page import say_chip_value
from dragulji.analysis.display.blocks import Block, CardGroup, Cards, Heading, Items, TextTable
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.studies.house_rules import changed_switches, shown_rule
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import CARD_BY_NAME

OPEN = "7D"
WINNING_HAND = "2S 3S 4S 5S", "8C 9C 10C", "9S 9D 9H", "3H JK 5H", "QC QD 7C"
MELDS = {
    "opening": ("3H 4H 5H 6H", "JS QS KS AS"),
    "sequence": ("8C 9C 10C", "4D JK 6D"),
    "group": ("9S 9D 9H", "QC QD 7C"),
    "super_sequence": ("6D 7D 8D",),
    "super_group": ("5C 5C 5C",),
    "marriage": ("QH KH AH",),
    "gem_super_group": ("7S 7S 7S",),
}
NOT_MELDS = "9H 10H JH", "AS 2S 3S", "8S 8S 8D", "KC JK 7S"


def rules(desk: Desk, request: ApiRequest) -> Json:
    house = request.rules(desk.rules)
    sections = [_aim(), _wilds(), _turn(), _melds(), _bonuses(), _leaving(), _paying(house)]
    if changes := changed_switches(house):
        sections.insert(0, iter([Heading(_("House rules")), Items([*map(shown_rule, changes)])]))
    return {"sections": [*map(blocks_json, sections)], "gems": open_card_view(OPEN)["gems"]}


def _pictured(*groups: tuple[str, str]) -> Cards:
    drawn = [
        CardGroup(label, [CARD_BY_NAME[name] for name in cards.split()]) for label, cards in groups
    ]
    return Cards(drawn, CARD_BY_NAME[OPEN])


def _examples(*kinds: str) -> Cards:
    return _pictured(*((meld_name(kind), cards) for kind in kinds for cards in MELDS[kind]))


def _aim() -> Iterator[Block]:
    yield Heading(_("The aim"))
    yield _(
        "Everyone gets 16 cards, from three packs with six jokers. Be the first to arrange all of "
        "yours into five melds: an opening of four cards, a pure companion, and any three more."
    )
    labels = [
        meld_name("opening"),
        _("pure companion"),
        *map(meld_name, ("group", "sequence", "group")),
    ]
    yield _pictured(*zip(labels, WINNING_HAND, strict=True))
    yield _("Chips change hands after each deal. Whoever has most at the end wins the evening.")


def _wilds() -> Iterator[Block]:
    yield Heading(_("The open card, gems and jokers"))
    yield _(
        "One card lies face up all through the deal. The cards of its rank in the other colour "
        "are the gems, which give the game its name. Gems and jokers are wild: each can stand for "
        "any card. Gems also earn chips."
    )
    yield _pictured((_("open card"), OPEN), (_("its gems"), "7C 7S"), (_("a joker"), "JK"))
    yield _("In every picture on this page, the open card is {card}.", card=OPEN)


def _turn() -> Iterator[Block]:
    yield Heading(_("A turn"))
    steps = [
        _("Draw the top card of the stock, unseen, or take the top card of the pile."),
        _("Throw one card onto the pile. It may not be a card like the one just taken from it."),
        _("If the 16 cards left make a winning hand, go out. That ends the deal."),
    ]
    yield Items(steps, numbered=True)
    yield _("Nobody lays melds before the end. If the stock runs out, the pile is reshuffled.")


def _melds() -> Iterator[Block]:
    yield Heading(_("Melds"))
    yield _(
        "The opening is a run of four in one suit, with no wild. It matters more than anything."
    )
    yield _examples("opening")
    yield _(
        "A sequence is a run of three in one suit, and a group is three of a rank in different "
        "suits. Each may have one wild."
    )
    yield _examples("sequence", "group")
    yield _(
        "The pure companion is a sequence with no wild, or three identical cards. "
        "A run never joins the numbers, 2 to 10, to the honours: J, Q, K and A."
    )
    reasons = (
        _("numbers with an honour"),
        _("the ace is not low"),
        _("one suit twice"),
        _("two wilds"),
    )
    yield _("These are not melds:")
    yield _pictured(*zip(reasons, NOT_MELDS, strict=True))


def _bonuses() -> Iterator[Block]:
    yield Heading(_("Melds that earn chips"))
    yield _examples("super_sequence", "super_group", "marriage", "gem_super_group")
    yield Items(
        [
            _(
                "A super sequence has a twin of the open card in its middle, and no wild. It alone "
                "may join numbers to honours, but is then no pure companion."
            ),
            _("A super group is three identical cards. Three identical gems pay most of all."),
            _(
                "A marriage is the king and queen of the other suit of the open card's colour, "
                "with their jack, their ace or a wild."
            ),
        ]
    )


def _leaving() -> Iterator[Block]:
    yield Heading(_("Passing and dropping"))
    yield _(
        "With a poor hand, you can leave the deal for a small fee: pass on your first turn, or "
        "drop on your third, instead of drawing. You keep up to two gems face up, and they still "
        "earn. If only one player is left, that player wins."
    )
    yield _("As a first guide: keep a hand that has an opening, or several ways to finish one.")


def _paying(house: dg.Rules) -> Iterator[Block]:
    yield Heading(_("Paying"))
    yield _(
        "When someone goes out, the others who are still in lay what melds they can. Without an "
        "opening, you may lay only super sequences and super groups. A gem earns only if it is "
        "laid in a meld, or shown on leaving."
    )
    whom = (
        (("gem", "gem_pair", "gem_super_group"), _("from every other player")),
        (("super_sequence", "marriage", "super_group"), _("from each rival still in")),
        (("pass_fee", "drop_fee"), _("to the winner")),
        (("no_opening",), _("to each rival still in")),
    )
    rows = [
        (say_chip_value(key), getattr(house.chips, key), said)
        for keys, said in whom
        for key in keys
    ]
    yield TextTable((_("For"), _("Chips"), _("Paid")), rows, left=(0, 2))
    yield _(
        "With an opening, you pay each rival still in for the cards that you could not lay: "
        "1 for an honour, ½ for a number and nothing for a wild, with the sum rounded down."
    )
