"""Hands and layouts as a line of text and as JSON."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from dragulji.analysis.text.messages import N_, _
from dragulji.sim.base.cards import ACE, JOKER, LANE, card_name, gems_of

if TYPE_CHECKING:
    from dragulji.sim.hand.hands import Layout, Meld

# Clubs, diamonds, spades, hearts: the colours alternate, as players hold them.
_PLACE_OF_SUIT = (0, 2, 1, 3)
_MELD_NAMES = {
    "opening": N_("opening"),
    "sequence": N_("sequence"),
    "group": N_("group"),
    "super_sequence": N_("super sequence"),
    "super_group": N_("super group"),
    "marriage": N_("marriage"),
    "gem_super_group": N_("gem super group"),
}


def sort_cards(cards: Iterable[int], open_card: int) -> list[int]:
    """By suit and rank, then the gems, then the jokers."""
    gems = gems_of(open_card)
    return sorted(
        cards, key=lambda card: (card == JOKER, card in gems, _PLACE_OF_SUIT[card // LANE], card)
    )


def names_of(cards: Iterable[int]) -> list[str]:
    return [card_name(card) for card in cards]


def mark_card(card: int, open_card: int, missing: bool = False) -> str:
    """A gem is (7S) and a missing card [7S]. Both read back as the card."""
    if missing:
        return f"[{card_name(card)}]"
    return f"({card_name(card)})" if card in gems_of(open_card) else card_name(card)


def mark_cards(cards: Iterable[int], open_card: int) -> str:
    return " ".join(mark_card(card, open_card) for card in cards)


def meld_name(kind: str) -> str:
    """For a player, in the language in force."""
    return _(_MELD_NAMES[kind])


def has_opening(layout: "Layout") -> bool:
    return any(meld.kind == "opening" for meld in layout.melds)


def in_table_order(meld: "Meld") -> tuple[int, ...]:
    """A meld's cards as they lie: a wild in the hole that it fills, and an ace beside its two."""
    first, second, third, *_ = meld.cards
    if meld.kind == "sequence" and second - first == 2:
        return first, third, second
    if meld.kind == "super_sequence" and first % LANE == 0:
        if third - first == ACE:
            return (third, first, second) if second - first == 1 else (second, third, first)
        if second - first == ACE:
            return second, first, third
    return meld.cards


def with_gaps(layout: "Layout", missing: Sequence[int]) -> list[list[tuple[int, bool]]]:
    """Each meld's cards, and whether each is missing. Copies held go to the earlier melds."""
    held = Counter(card for meld in layout.melds for card in meld.cards) - Counter(missing)
    melds = []
    for meld in layout.melds:
        cards = []
        for card in in_table_order(meld):
            cards.append((card, held[card] <= 0))
            held[card] -= 1
        melds.append(cards)
    return melds


def meld_texts(layout: "Layout", open_card: int, missing: Sequence[int] = ()) -> list[str]:
    return [
        " ".join(mark_card(card, open_card, gap) for card, gap in cards)
        for cards in with_gaps(layout, missing)
    ]


def layout_dict(layout: "Layout") -> dict[str, Any]:
    return {
        "melds": [
            {"kind": meld.kind, "cards": names_of(in_table_order(meld)), "bonus": meld.bonus}
            for meld in layout.melds
        ],
        "unmelded": names_of(layout.unmelded),
        "gems": layout.gems,
        "bonus": layout.bonus,
        "penalty": layout.penalty,
    }


def with_suit_signs(text: str) -> str:
    """Write each card code in the text with its suit's sign, which reads in any language."""
    signs = dict(zip("CSDH", "♣♠♦♥", strict=True))
    return re.sub(r"(?<![\w#%/+])(10|[2-9JQKA])([CSDH])\b", lambda c: c[1] + signs[c[2]], text)
