"""Questions about one hand, in plain Python over the kernels. Cards are ints (see `cards`)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dragulji.sim.base.cards import ALL_CARDS, HAND_SIZE, JOKER, copies_in_play, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import layout, search
from dragulji.sim.hand.bag import bag_of, cards_of
from dragulji.sim.hand.bits import cards_in
from dragulji.sim.hand.deal_rules import deal_rules, held_gem_chips
from dragulji.sim.hand.melds import MELD_KINDS, is_pure, meld_bonus, meld_kind
from dragulji.sim.machine.records import new

_ANY_RULES = Rules()  # for questions that no house rule changes


@dataclass(frozen=True)
class Meld:
    kind: str
    cards: tuple[int, ...]
    bonus: int
    pure: bool  # can be the pure companion


@dataclass(frozen=True)
class Layout:
    melds: tuple[Meld, ...]
    unmelded: tuple[int, ...]
    gems: int  # from each opponent
    bonus: int  # from each opponent still in
    penalty: int  # to each opponent still in


def distance(cards: Sequence[int], open_card: int, rules: Rules) -> int:
    return search.distance(deal_rules(open_card, rules), bag_of(cards))


def outs(cards: Sequence[int], open_card: int, rules: Rules) -> list[int]:
    """The cards that lower the distance, of those that the pack still has."""
    now = distance(cards, open_card, rules)
    return [
        card
        for card in ALL_CARDS
        if cards.count(card) < copies_in_play(card, open_card)
        and distance([*cards, card], open_card, rules) < now
    ]


def best_layout(
    cards: Sequence[int],
    open_card: int,
    rules: Rules,
    players: int,
    playing: int,
    going_out: bool = False,
) -> Layout | None:
    """The layout that brings most chips; None if it is to go out and cannot."""
    terms, laying = deal_rules(open_card, rules), new(layout.Laying)
    if not layout.lay_down(terms, bag_of(cards), players, playing, going_out, laying):
        return None
    first_gem, second_gem = gems_of(open_card)
    wilds = [first_gem] * laying.first_gems_as_wilds + [second_gem] * laying.second_gems_as_wilds
    melds = []
    for mask in map(int, laying.melds[: laying.meld_count]):
        members = [card for card in cards_in(mask) if card != JOKER]
        if len(members) == 1:
            members *= 3
        elif len(members) == 2:
            members.append(wilds.pop() if wilds else JOKER)
        kind = MELD_KINDS[meld_kind(terms, mask)]
        pure = kind != "opening" and is_pure(mask)
        melds.append(Meld(kind, tuple(members), int(meld_bonus(terms, mask)), pure))
    unmelded = Counter(cards) - Counter(card for meld in melds for card in meld.cards)
    chips = int(laying.gems), int(laying.bonus), int(laying.penalty)
    return Layout(tuple(melds), tuple(sorted(unmelded.elements())), *chips)


def nearest_win(cards: Sequence[int], open_card: int, rules: Rules) -> tuple[Layout, list[int]]:
    """One of the nearest winning hands, and the cards missing from it."""
    missing: list[int] = []
    while helpful := outs([*cards, *missing], open_card, rules):
        # A natural card shows the gap better than a wild does.
        missing.append(min(helpful, key=lambda card: card in (JOKER, *gems_of(open_card))))
    winning = [*cards, *missing]
    for card in cards:
        rest = list(winning)
        rest.remove(card)
        if len(rest) >= HAND_SIZE and distance(rest, open_card, rules) == 0:
            winning = rest
    laid = best_layout(winning, open_card, rules, players=2, playing=2, going_out=True)
    assert laid is not None
    return laid, missing


def kept_gems(cards: Sequence[int], open_card: int) -> list[int]:
    """The gems that stay face up before a player who passes or drops."""
    return cards_of(layout.gems_kept_on_folding(deal_rules(open_card, _ANY_RULES), bag_of(cards)))


def kept_gem_chips(cards: Sequence[int], open_card: int, rules: Rules) -> int:
    return int(held_gem_chips(deal_rules(open_card, rules), bag_of(kept_gems(cards, open_card))))
