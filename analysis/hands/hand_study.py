"""Everything that can be said exactly about one hand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dragulji.analysis.display.layout_views import sort_cards
from dragulji.sim.base.cards import ALL_CARDS, HAND_SIZE, JOKER, NO_CARD, copies_in_play, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import hands
from dragulji.sim.hand.bag import bag_of, store
from dragulji.sim.hand.deal_rules import deal_rules, held_gem_chips
from dragulji.sim.hand.hands import Layout
from dragulji.sim.machine.records import dtype_of, new
from dragulji.sim.observation.features import Facts, describe_view, holds_marriage, safe_bonus
from dragulji.sim.observation.view import View

_ABOUT_THE_TABLE = ("pile_", "seat", "players", "playing", "ahead", "behind", "dropped")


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
    live: dict[int, int]  # the copies of each card that are neither held nor seen


def study_hand(
    cards: Sequence[int], open_card: int, rules: Rules, players: int, seen: Sequence[int] = ()
) -> HandStudy:
    """Study 16 or 17 cards, at a table where all `players` are still in."""
    wilds = (JOKER, *gems_of(open_card))
    # A discard is counted as gone too: it will not be drawn from the stock.
    pack = Counter({card: copies_in_play(card, open_card) for card in ALL_CARDS})
    live = dict(pack - Counter([*cards, *seen]))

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
        best = _prospect(cards, None, live, open_card, rules, players)
    else:
        options = (
            _prospect(cards, c, live, open_card, rules, players) for c in dict.fromkeys(cards)
        )
        discards = sorted(options, key=rank)
        best = discards[0]
    if best.winning:
        return HandStudy(best, discards, best.winning, [], live)
    gaps = _live_gaps(best.kept, live, open_card, rules) if seen else []
    nearest, missing = hands.nearest_win(best.kept + gaps, open_card, rules)
    return HandStudy(best, discards, nearest, sort_cards(gaps + missing, open_card), live)


def features_of(study: HandStudy, open_card: int, rules: Rules) -> dict[str, int]:
    """Those that depend on the cards alone. The simulator's code runs as Python, uncompiled."""
    view, facts = new(View), new(Facts)
    view.rules, view.pile_top = deal_rules(open_card, rules), NO_CARD
    view.distance = study.best.distance
    store(view.hand, bag_of(study.best.kept))
    store(view.unseen, bag_of(Counter(study.live).elements()))
    describe_view(view, facts)
    names = dtype_of(Facts).names or ()
    return {
        name: int(getattr(facts, name)) for name in names if not name.startswith(_ABOUT_THE_TABLE)
    }


def _live_gaps(kept: list[int], live: Mapping[int, int], open_card: int, rules: Rules) -> list[int]:
    """Cards towards a nearest winning hand, for as long as there are some that can still come."""
    gaps: list[int] = []
    wilds = (JOKER, *gems_of(open_card))
    while True:
        outs = hands.outs(kept + gaps, open_card, rules)
        if not (outs := [card for card in outs if live.get(card, 0) > gaps.count(card)]):
            return gaps
        gaps.append(min(outs, key=lambda card: card in wilds))


def _worth(cards: Sequence[int], open_card: int, rules: Rules) -> int:
    """What the gems and bonus melds in these cards would pay, were they all laid."""
    terms, bag = deal_rules(open_card, rules), bag_of(cards)
    marriage = rules.chips.marriage if holds_marriage(terms, bag) else 0
    return int(held_gem_chips(terms, bag) + safe_bonus(terms, bag) + marriage)


def _prospect(
    cards: Sequence[int],
    discard: int | None,
    live: Mapping[int, int],
    open_card: int,
    rules: Rules,
    players: int,
) -> Prospect:
    kept = list(cards)
    if discard is not None:
        kept.remove(discard)
    distance = hands.distance(kept, open_card, rules)
    helpful = sort_cards(hands.outs(kept, open_card, rules), open_card)
    outs = {card: live[card] for card in helpful if card in live}
    losing = hands.best_layout(kept, open_card, rules, players, players)
    assert losing is not None
    winning = None
    if distance == 0:
        winning = hands.best_layout(kept, open_card, rules, players, players, going_out=True)
    return Prospect(discard, kept, distance, outs, losing, winning)
