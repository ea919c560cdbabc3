"""A hand's cards in the groups that a player would hold them in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dragulji.analysis.display.layout_views import in_table_order, sort_cards
from dragulji.sim.base.cards import JOKER, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import bits, hands
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.observation.features import nearest_openings

_NEAR_OUT = 2


@dataclass(frozen=True)
class HeldGroup:
    kind: str | None  # None for the loose cards
    cards: list[int]
    lacks: int = 0


def groups_of(cards: Sequence[int], open_card: int, rules: Rules) -> list[HeldGroup]:
    """By the melds of a nearest winning hand, but with a nearest opening kept together."""
    opening = _nearest_opening(cards, open_card, rules)
    gaps = [card for card in opening.cards if card not in cards]
    layout, missing = hands.nearest_win([*cards, *gaps], open_card, rules)
    loose, groups, wilds = Counter(cards), [], (JOKER, *gems_of(open_card))

    def lacking(meld: hands.Meld) -> int:
        return (Counter(meld.cards) - loose).total()

    melds = sorted(layout.melds, key=lambda meld: (meld.kind != "opening", lacking(meld)))
    # Far from going out, a win may as well plan its opening from nothing. No player would.
    if lacking(melds[0]) > len(gaps) and len(gaps + missing) > _NEAR_OUT:
        melds = [opening, *melds[1:], melds[0]]
    for meld in melds:
        held, lacks = Counter(meld.cards) & loose, lacking(meld)
        if not lacks or sum(card not in wilds for card in held.elements()) > 1:
            loose -= held
            in_order = sorted(held.elements(), key=in_table_order(meld).index)
            groups.append(HeldGroup(meld.kind, in_order, lacks))
    return groups + [HeldGroup(None, sort_cards(loose.elements(), open_card))] * bool(loose)


def _nearest_opening(cards: Sequence[int], open_card: int, rules: Rules) -> hands.Meld:
    """Of those that lack fewest cards, the one that leaves the hand nearest to going out."""
    _gap, starts = nearest_openings(deal_rules(open_card, rules), bag_of(cards).once)

    def distance_with(run: tuple[int, ...]) -> int:
        return hands.distance([*cards, *set(run).difference(cards)], open_card, rules)

    runs = (tuple(bits.cards_in(bits.OPENING << start)) for start in bits.cards_in(starts))
    return hands.Meld("opening", min(runs, key=distance_with), 0, False)
