"""Hand features say how some cards stand in a position. Only unseen copies count as outs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations

from dragulji.analysis.model.position import Position, is_wild
from dragulji.sim.base.cards import JOKER, LANE, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand import bits, hands
from dragulji.sim.hand.bag import Bag, bag_of
from dragulji.sim.hand.deal_rules import DealRules, deal_rules
from dragulji.sim.observation import features


@dataclass(frozen=True)
class HandFeatures:
    cards: tuple[int, ...]
    position: Position

    @property
    def rules(self) -> Rules:
        return self.position.rules

    @cached_property
    def distance(self) -> int:
        return hands.distance(self.cards, self.position.open_card, self.rules)

    @cached_property
    def outs(self) -> int:
        """To going out."""
        return sum(self.position.unseen[c] for c in hands.outs(self.cards, self._open, self.rules))

    @property
    def has_few_outs(self) -> bool:
        """Far from going out nearly any card helps, and a count of outs says little."""
        return 2 * self.outs < self.unseen_cards

    @cached_property
    def opening_gap(self) -> int:
        return int(features.nearest_openings(self._terms, self._bag.once)[0])

    @cached_property
    def opening_outs(self) -> int:
        return self._copies(features.opening_outs(self._terms, self._bag.once))

    @property
    def second_chances(self) -> int:
        """Draws that bring one more opening as near as the nearest."""
        held, terms = self._bag.once, self._terms
        starts = bits.openings_lacking(held, self.opening_gap + 1) & terms.opening_starts
        return self._copies(
            bits.opening_cards(starts) & ~held & ~features.opening_outs(terms, held)
        )

    @property
    def meld_outs(self) -> int:
        """Draws that make a meld with no wild, of a card that is not held yet."""
        held = self._bag.once & self._terms.naturals
        completing = bits.run_completions(held) | bits.group_completions(held)
        return self._copies(completing & ~held & self._terms.naturals)

    @cached_property
    def bonus(self) -> int:
        """From each rival still in, once the melds are laid."""
        marriage = features.holds_marriage(self._terms, self._bag) * self.rules.chips.marriage
        return int(features.safe_bonus(self._terms, self._bag) + marriage)

    @property
    def bonus_outs(self) -> int:
        """Draws that make a super sequence or a super group."""
        chips, terms, bag = self.rules.chips, self._terms, self._bag
        sequences = features.super_sequence_outs(terms, bag) if chips.super_sequence else 0
        groups = features.super_group_outs(bag) & ~terms.gems if chips.super_group else 0
        return self._copies(sequences | groups)

    @property
    def wilds(self) -> int:
        return sum(is_wild(card, self._open) for card in self.cards)

    @property
    def unseen_cards(self) -> int:
        return self.position.unseen.total()

    @property
    def unseen_wilds(self) -> int:
        return sum(self.position.unseen[card] for card in (JOKER, *gems_of(self._open)))

    @cached_property
    def melds(self) -> list[tuple[int, ...]]:
        """Every run and group of three with no wild, though they may overlap."""
        held = int(self._bag.once & self._terms.naturals)
        runs = [(low, low + 1, low + 2) for low in bits.cards_in(bits.run_starts(held))]
        ranks = ([c for c in bits.cards_in(held) if c % LANE == rank] for rank in range(LANE))
        return [*runs, *chain.from_iterable(combinations(same, 3) for same in ranks)]

    @cached_property
    def layout(self) -> hands.Layout:
        """What would be laid now: the win, if these 16 cards can go out."""
        seats, playing = self.position.players, self.position.playing
        laid = hands.best_layout(
            self.cards, self._open, self.rules, seats, playing, self.distance == 0
        )
        assert laid is not None
        return laid

    def _copies(self, mask: int) -> int:
        return sum(self.position.unseen[card] for card in bits.cards_in(mask))

    @cached_property
    def _bag(self) -> Bag:
        return bag_of(self.cards)

    @property
    def _open(self) -> int:
        return self.position.open_card

    @property
    def _terms(self) -> DealRules:
        return deal_rules(self._open, self.rules)
