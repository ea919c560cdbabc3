"""Reading the table from an outline: counts and loose cards, with no order of play.

Each sample gets a past of its own that fits the outline. Whatever that leaves open is made up from
the rivals' habits, so that on average the samples condition on what was told and on nothing else.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.reading.habits import Habits, habits_of
from dragulji.analysis.reading.reading import Reading
from dragulji.analysis.reading.recorded import gems_to_show
from dragulji.sim.base.actions import DROP, DROP_ROUND, PASS, PASS_ROUND, PILE, STOCK
from dragulji.sim.base.cards import (
    ALL_CARDS,
    COPIES,
    HAND_SIZE,
    LANE,
    NO_CARD,
    PACK_SIZE,
    copies_in_play,
    gems_of,
)
from dragulji.sim.play.job import Job
from dragulji.sim.reading.past import Past, PastTurn

_STAYS = STOCK
_MOST_MADE_UP_PICKUPS = 6  # a rival's; more would pin down a hand that nobody described
Fates = tuple[int, ...]  # PASS, DROP or _STAYS, by seat


@dataclass
class _Turn:
    seat: int
    action: int
    drawn: int = NO_CARD
    discard: int = NO_CARD


@dataclass(frozen=True, eq=False)
class Outline(Reading):
    """Seats count from 0."""

    open_card: int
    hand: tuple[int, ...]  # a seventeenth card is the one just drawn
    from_pile: bool
    players: int
    hero: int
    round: int
    passed: int
    dropped: int | None
    pile_top: int
    buried: tuple[int, ...]
    taken: Mapping[int, tuple[int, ...]] | None  # None if pick-ups were not watched
    shown: Mapping[int, tuple[int, ...]]

    @cached_property
    def fates(self) -> list[Fates]:
        """Every way in which the right number can have left."""
        return [
            fates
            for fates in product(*map(self._fates_open_to, range(self.players)))
            if fates.count(PASS) == self.passed
            and self.dropped in (None, fates.count(DROP))
            and fates.count(_STAYS) > 1
            and self._room(fates) >= len(self.buried)
        ]

    @property
    def most_buried(self) -> int:
        return max(map(self._room, self.fates))

    def _room(self, fates: Fates) -> int:
        """How many cards can lie under the top of the pile, whatever gems are made up."""
        stayers = fates.count(_STAYS)
        untold = self.players - stayers - len(self.shown)
        gems = min(2 * COPIES, sum(map(len, self.shown.values())) + 2 * untold)
        in_hands = HAND_SIZE * (stayers - 1) + len(self.hand)
        has_top = self.pile_top != NO_CARD or len(self.hand) == HAND_SIZE
        return PACK_SIZE - 1 - in_hands - gems - has_top

    def past(self, job: Job, generator: np.random.Generator) -> Past:
        habits = habits_of(job, self.hero, self.open_card, self.round)
        fates = self._pick_fates(habits, generator)
        spare = self._unplaced()
        untold = [s for s, fate in enumerate(fates) if fate != _STAYS and s not in self.shown]
        gems = (gem for gem in gems_of(self.open_card) for _ in range(spare[gem]))
        made_up = gems_to_show(gems, len(untold), self.open_card, generator)
        np.subtract.at(spare, [gem for each in made_up for gem in each], 1)
        shown = {**self.shown, **dict(zip(untold, made_up, strict=True))}

        turns = list(self._turns(fates))
        self._place_pickups(turns, fates, spare, habits, generator)
        *reshuffled, pile = self._piles(turns, {seat: len(each) for seat, each in shown.items()})
        # Sorted first, so that the order of typing changes nothing.
        told = generator.permutation(sorted(self.buried)).astype(int).tolist()
        top = [self.pile_top] * (self.pile_top != NO_CARD)
        if pile and not top and len(self.hand) == HAND_SIZE:  # no seen card is there to be taken
            top = _pick_cards(habits.thrown, spare, 1, generator)
        room = max(0, len(pile) - len(top))
        buried, told = told[room:], told[:room]
        lying = _pick_cards(habits.thrown, spare, room - len(told), generator) + told
        for turn, card in zip(pile, [*generator.permutation(lying).tolist(), *top], strict=False):
            turn.discard = int(card)
        for earlier in reshuffled:
            cards = _pick_cards(habits.thrown, spare.copy(), len(earlier), generator)
            for turn, card in zip(earlier, cards, strict=True):
                turn.discard = card
        past = [
            PastTurn(
                turn.action,
                turn.drawn,
                turn.discard,
                *(shown[turn.seat] if turn.action < STOCK else ()),
            )
            for turn in turns
        ]
        return Past(self.open_card, self.hand, past, (*buried, *top[len(pile) :]), keeps_taken=True)

    def _has_had(self, seat: int, round_: int) -> bool:
        return (round_, seat) < (self.round, self.hero)

    def _fates_open_to(self, seat: int) -> list[int]:
        if seat == self.hero or (self.taken or {}).get(seat):
            return [_STAYS]
        chances = ((PASS, PASS_ROUND), (DROP, DROP_ROUND))
        leaving = [fate for fate, round_ in chances if self._has_had(seat, round_)]
        return leaving + [_STAYS] * (seat not in self.shown)

    def _pick_fates(self, habits: Habits, generator: np.random.Generator) -> Fates:
        weights = np.ones(len(self.fates))
        if self.dropped is None:
            fates, playing = np.array(self.fates), self.players - self.passed
            for seat in range(self.players):
                if seat != self.hero and self._has_had(seat, DROP_ROUND):
                    chance = habits.dropping[playing]
                    drops, stays = fates[:, seat] == DROP, fates[:, seat] == _STAYS
                    weights *= np.where(drops, chance, np.where(stays, 1 - chance, 1))
                    playing = playing - drops
        return self.fates[generator.choice(len(weights), p=weights / weights.sum())]

    def _unplaced(self) -> NDArray[np.int64]:
        """Copies by card."""
        placed = Counter([*self.hand, *self.buried, self.pile_top])
        for cards in (*self.shown.values(), *(self.taken or {}).values()):
            placed.update(cards)
        spare = np.zeros(4 * LANE, np.int64)
        for card in ALL_CARDS:
            spare[card] = copies_in_play(card, self.open_card) - placed[card]
        return spare

    def _turns(self, fates: Fates) -> Iterator[_Turn]:
        last_round = {PASS: PASS_ROUND, DROP: DROP_ROUND, _STAYS: self.round + 1}
        for round_, seat in product(range(1, self.round + 1), range(self.players)):
            if self._has_had(seat, round_) and round_ <= last_round[fates[seat]]:
                yield _Turn(seat, fates[seat] if round_ == last_round[fates[seat]] else STOCK)
        if len(self.hand) > HAND_SIZE:
            yield _Turn(self.hero, PILE if self.from_pile else STOCK, self.hand[-1])

    def _place_pickups(
        self,
        turns: list[_Turn],
        fates: Fates,
        spare: NDArray[np.int64],
        habits: Habits,
        generator: np.random.Generator,
    ) -> None:
        draws = [turn for turn in turns if turn.action >= STOCK]
        for seat in range(self.players):
            if seat == self.hero or fates[seat] != _STAYS:
                continue
            own = [turn for turn in draws[1:] if turn.seat == seat]
            if self.taken is None:
                count = min(_MOST_MADE_UP_PICKUPS, generator.binomial(len(own), habits.taking))
                cards = _pick_cards(habits.taken, spare, count, generator)
            else:
                cards = sorted(self.taken.get(seat, ()))
            choices = [own[at] for at in generator.permutation(len(own))] + draws[:1]
            for turn, card in zip(choices, cards, strict=False):
                turn.action, turn.drawn = PILE, card

    def _piles(self, turns: list[_Turn], gems: Mapping[int, int]) -> list[list[_Turn]]:
        """The turns whose discards lie in each reshuffled pile, and in the present one.

        A discard that was taken is filled in on the way.
        """
        piles: list[list[_Turn]] = [[]]
        height = PACK_SIZE - 1 - HAND_SIZE * self.players
        for turn in turns:
            if turn.action < STOCK:
                height += HAND_SIZE - gems[turn.seat]
                continue
            if turn.action == PILE and piles[-1]:
                piles[-1].pop().discard = turn.drawn
            if turn.action == STOCK:
                if not height:
                    piles.append([piles[-1].pop()])
                    height = len(piles[-2])
                height -= 1
            if turn is not turns[-1] or len(self.hand) == HAND_SIZE:
                piles[-1].append(turn)
        return piles


def _pick_cards(
    weights: NDArray[np.float64],
    spare: NDArray[np.int64],
    count: int,
    generator: np.random.Generator,
) -> list[int]:
    """It takes them out of `spare`."""
    copies = np.repeat(np.arange(len(spare)), spare)
    # The least of exponential waits is a weighted choice without replacement.
    cards = copies[np.argsort(generator.exponential(1 / weights[copies]))[:count]]
    np.subtract.at(spare, cards, 1)
    return [int(card) for card in generator.permutation(cards)]
