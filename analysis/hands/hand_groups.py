"""A hand's cards in the groups that a player would hold them in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dragulji.analysis.display.layout_views import in_table_order, sort_cards
from dragulji.sim.base.cards import JOKER, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import bits, hands
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.terms import terms_of
from dragulji.sim.seen.features import nearest_openings


@dataclass(frozen=True)
class HeldGroup:
    kind: str | None  # None for the loose cards
    cards: list[int]
    lacks: int = 0


def groups_of(cards: Sequence[int], open_card: int, rules: Rules) -> list[HeldGroup]:
    """By the melds of the nearest winning hand that is built on a nearest opening."""
    gaps = _opening_gaps(cards, open_card, rules)
    layout, missing = hands.nearest_win([*cards, *gaps], open_card, rules)
    loose, groups, wilds = Counter(cards), [], (JOKER, *gems_of(open_card))

    def claim(meld: hands.Meld) -> tuple[bool, int]:
        """On a card that two melds want."""
        return meld.kind != "opening", sum(map((gaps + missing).count, meld.cards))

    for meld in sorted(layout.melds, key=claim):
        held = Counter(meld.cards) & loose
        lacks = len(meld.cards) - held.total()
        if not lacks or sum(card not in wilds for card in held.elements()) > 1:
            loose -= held
            in_order = sorted(held.elements(), key=in_table_order(meld).index)
            groups.append(HeldGroup(meld.kind, in_order, lacks))
    groups.sort(key=lambda group: (group.kind != "opening", group.lacks))
    return groups + [HeldGroup(None, sort_cards(loose.elements(), open_card))] * bool(loose)


def _opening_gaps(cards: Sequence[int], open_card: int, rules: Rules) -> list[int]:
    """Far from going out, a nearest win may plan its opening from nothing. No player would."""
    held = int(bag_of(cards).once)
    _gap, starts = nearest_openings(terms_of(open_card, rules), held)
    ways = (bits.cards_in(bits.OPENING << start & ~held) for start in bits.cards_in(starts))
    return min(map(list, ways), key=lambda gaps: hands.distance([*cards, *gaps], open_card, rules))
