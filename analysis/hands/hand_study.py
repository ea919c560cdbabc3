"""Everything that can be said exactly about one hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from dragulji.analysis.display.layout_views import sort_cards
from dragulji.sim.base.cards import HAND_SIZE, JOKER, copies_in_play, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import hands
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.hands import Layout
from dragulji.sim.hand.terms import held_gem_chips, terms_of
from dragulji.sim.seen.features import holds_marriage, safe_bonus


@dataclass(frozen=True)
class Prospect:
    """How 16 cards stand: a whole hand, or what a discard leaves of 17."""

    discard: int | None
    kept: list[int]
    distance: int
    outs: dict[int, int]
    losing: Layout
    winning: Layout | None

    @property
    def layout(self) -> Layout:
        """What would be laid now: the win, if these cards can go out."""
        return self.winning or self.losing

    @property
    def copies_of_outs(self) -> int:
        return sum(self.outs.values())

    @property
    def chips_per_opponent(self) -> int:
        return self.layout.gems + self.layout.bonus - self.layout.penalty


@dataclass(frozen=True)
class HandStudy:
    best: Prospect
    discards: list[Prospect]  # best first; empty for 16 cards
    nearest: Layout
    missing: list[int]


def study_hand(cards: Sequence[int], open_card: int, rules: Rules, players: int) -> HandStudy:
    """Study 16 or 17 cards, at a table where all `players` are still in."""
    wilds = (JOKER, *gems_of(open_card))

    def rank(prospect: Prospect) -> tuple[int, int, int, int, bool]:
        return (
            prospect.distance,
            -prospect.copies_of_outs,
            -prospect.chips_per_opponent,
            -_worth(prospect.kept, open_card, rules),
            prospect.discard in wilds,
        )

    if len(cards) == HAND_SIZE:
        discards = []
        best = _prospect(cards, None, open_card, rules, players)
    else:
        options = (_prospect(cards, c, open_card, rules, players) for c in dict.fromkeys(cards))
        discards = sorted(options, key=rank)
        best = discards[0]
    if best.winning:
        return HandStudy(best, discards, best.winning, [])
    nearest, missing = hands.nearest_win(best.kept, open_card, rules)
    return HandStudy(best, discards, nearest, sort_cards(missing, open_card))


def _worth(cards: Sequence[int], open_card: int, rules: Rules) -> int:
    """What the gems and bonus melds in these cards would pay, were they all laid."""
    terms, bag = terms_of(open_card, rules), bag_of(cards)
    marriage = rules.chips.marriage if holds_marriage(terms, bag) else 0
    return int(held_gem_chips(terms, bag) + safe_bonus(terms, bag) + marriage)


def _prospect(
    cards: Sequence[int], discard: int | None, open_card: int, rules: Rules, players: int
) -> Prospect:
    kept = list(cards)
    if discard is not None:
        kept.remove(discard)
    distance = hands.distance(kept, open_card, rules)
    # The discard is counted as gone: it will not be drawn from the stock.
    copies_left = {
        card: copies_in_play(card, open_card) - cards.count(card)
        for card in sort_cards(hands.outs(kept, open_card, rules), open_card)
    }
    losing = hands.best_layout(kept, open_card, rules, players, players)
    assert losing is not None
    winning = None
    if distance == 0:
        winning = hands.best_layout(kept, open_card, rules, players, players, going_out=True)
    outs = {card: copies for card, copies in copies_left.items() if copies}
    return Prospect(discard, kept, distance, outs, losing, winning)
