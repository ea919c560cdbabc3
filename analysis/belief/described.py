"""The belief from a described position rests on counts and loose cards, with no order of play.

Each sample gets a history of its own that fits. Whatever the description leaves open is made up
from the rivals' tendencies, so that the samples condition on what was told and on nothing else.
"""

from collections import Counter
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice, product

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.belief.belief import Belief
from dragulji.analysis.belief.recorded import gems_to_show
from dragulji.analysis.belief.tendencies import Tendencies, tendencies_of
from dragulji.analysis.model.described import STAYS, Fates, has_had, possible_fates
from dragulji.analysis.model.move import CardTuple
from dragulji.analysis.model.position import Position
from dragulji.sim.base.actions import DROP, DROP_ROUND, PASS, PASS_ROUND, PILE, STOCK
from dragulji.sim.base.cards import (
    COPIES,
    HAND_SIZE,
    LANE,
    NO_CARD,
    PACK_SIZE,
    gems_of,
)
from dragulji.sim.belief.history import ObservedHistory, ObservedTurn
from dragulji.sim.play.job import Job

_MOST_MADE_UP_PICKUPS = 6  # a rival's; more would pin down a hand that nobody described


@dataclass(slots=True)
class _Turn:
    seat: int
    action: int
    drawn: int = NO_CARD
    discard: int = NO_CARD


@dataclass(frozen=True, eq=False)
class DescribedBelief(Belief):
    position: Position
    buried: CardTuple  # the seen cards that are kept out of play
    # Among unlike rivals: the chances of passing and of dropping, for each policy of the job.
    fold_rates: NDArray[np.float64] | None = None

    @cached_property
    def fates(self) -> list[Fates]:
        """The ways of leaving that leave room for the buried cards."""
        at = self.position
        return [each for each in possible_fates(at) if room_under_top(at, each) >= len(self.buried)]

    @cached_property
    def fates_by_seat(self) -> NDArray[np.int64]:
        return np.array(self.fates).T

    def history(self, job: Job, sample: int, generator: np.random.Generator) -> ObservedHistory:
        at = self.position
        tendencies = tendencies_of(job, at.seat - 1, at.open_card, at.round)
        fates = self._pick_fates(job, sample, tendencies, generator)
        spare = self._unplaced.copy()
        untold = [s for s, fate in enumerate(fates, 1) if fate != STAYS and s not in at.shown]
        gems = (gem for gem in gems_of(at.open_card) for _ in range(spare[gem]))
        made_up = gems_to_show(gems, len(untold), at.open_card, generator)
        for gem in chain(*made_up):
            spare[gem] -= 1
        shown = {**at.shown, **dict(zip(untold, made_up, strict=True))}

        turns = self._turns(fates)
        self._place_pickups(turns, fates, spare, tendencies, generator)
        (*reshuffled, pile), height = self._piles(turns, shown)
        # Sorted first, so that the order of typing changes nothing.
        told = sorted(self.buried)
        generator.shuffle(told)
        top = [at.pile] * (at.pile != NO_CARD)
        if pile and not top and len(at.hand) == HAND_SIZE:  # no seen card is there to be taken
            top = _pick_cards(tendencies.thrown, spare, 1, generator)
        room = max(0, len(pile) - len(top))
        buried, told = told[room:], told[:room]
        lying = _pick_cards(tendencies.thrown, spare, room - len(told), generator) + told
        generator.shuffle(lying)
        for turn, card in zip(pile, lying + top, strict=False):
            turn.discard = card
        for earlier in reshuffled:
            in_stock = min(height, len(earlier)) if earlier is reshuffled[-1] else 0
            _fill_old_pile(earlier, in_stock, spare, buried + lying + top, tendencies, generator)
        past = [
            ObservedTurn(turn.action, turn.drawn, turn.discard)
            if turn.action >= STOCK
            else ObservedTurn(turn.action, NO_CARD, NO_CARD, *shown[turn.seat])
            for turn in turns
        ]
        return ObservedHistory(
            at.open_card, at.hand, past, (*buried, *top[len(pile) :]), is_made_up=True
        )

    def _pick_fates(
        self, job: Job, sample: int, tendencies: Tendencies, generator: np.random.Generator
    ) -> Fates:
        if len(self.fates) == 1:
            return self.fates[0]
        lineup = job.branches[0].lineup
        if job.tables is not None:
            lineup = tuple(job.tables[sample % len(job.tables)].tolist())
        weights = _running_weights(self, tendencies, lineup)
        return self.fates[int(weights.searchsorted(weights[-1] * generator.random(), "right"))]

    @cached_property
    def _unplaced(self) -> NDArray[np.int64]:
        """The copies of each card that the samples may place anywhere."""
        free = self.position.unseen + (Counter(self.position.seen) - Counter(self.buried))
        return np.bincount(list(free.elements()), minlength=4 * LANE)

    def _turns(self, fates: Fates) -> list[_Turn]:
        at = self.position
        last_round = {PASS: PASS_ROUND, DROP: DROP_ROUND, STAYS: at.round + 1}
        earlier = islice(
            product(range(1, at.round + 1), enumerate(fates, 1)),
            (at.round - 1) * at.players + at.seat - 1,
        )
        turns = [
            _Turn(seat, fate if round_ == last_round[fate] else STOCK)
            for round_, (seat, fate) in earlier
            if round_ <= last_round[fate]
        ]
        if at.has_drawn:
            turns.append(_Turn(at.seat, PILE if at.from_pile else STOCK, at.hand[-1]))
        return turns

    def _place_pickups(
        self,
        turns: list[_Turn],
        fates: Fates,
        spare: NDArray[np.int64],
        tendencies: Tendencies,
        generator: np.random.Generator,
    ) -> None:
        at = self.position
        draws = [turn for turn in turns if turn.action >= STOCK]
        for seat in range(1, at.players + 1):
            if seat == at.seat or fates[seat - 1] != STAYS:
                continue
            own = [turn for turn in draws[1:] if turn.seat == seat]
            if not watched_the_pile(at):
                count = min(_MOST_MADE_UP_PICKUPS, generator.binomial(len(own), tendencies.taking))
                cards = _pick_cards(tendencies.taken, spare, count, generator)
            else:
                cards = sorted(at.taken.get(seat, ()))
            generator.shuffle(own)
            for turn, card in zip(own + draws[:1], cards, strict=False):
                turn.action, turn.drawn = PILE, card

    def _piles(
        self, turns: list[_Turn], shown: Mapping[int, Sized]
    ) -> tuple[list[list[_Turn]], int]:
        """Return the turns whose discards lie in each pile, and the height of the stock.

        The last pile is the present one, and the others have been reshuffled. A discard that was
        taken is filled in on the way.
        """
        at = self.position
        piles: list[list[_Turn]] = [[]]
        height = PACK_SIZE - 1 - HAND_SIZE * at.players
        for turn in turns:
            if turn.action < STOCK:
                height += HAND_SIZE - len(shown[turn.seat])
                continue
            if turn.action == PILE and piles[-1]:
                piles[-1].pop().discard = turn.drawn
            if turn.action == STOCK:
                if not height:
                    piles.append([piles[-1].pop()])
                    height = len(piles[-2])
                height -= 1
            if turn is not turns[-1] or len(at.hand) == HAND_SIZE:
                piles[-1].append(turn)
        return piles, height


def _fill_old_pile(
    turns: list[_Turn],
    in_stock: int,
    spare: NDArray[np.int64],
    present_pile: list[int],
    tendencies: Tendencies,
    generator: np.random.Generator,
) -> None:
    """Make up the discards of a reshuffled pile, of which so many are still in the stock.

    The others have been drawn since, so they may lie on the present pile.
    """
    left = spare.copy()
    cards = _pick_cards(tendencies.thrown, left, in_stock, generator)
    np.add.at(left, present_pile, 1)
    cards += _pick_cards(tendencies.thrown, left, len(turns) - len(cards), generator)
    generator.shuffle(cards)
    for turn, card in zip(turns, cards, strict=True):
        turn.discard = card


@lru_cache(maxsize=4)
def _running_weights(
    belief: DescribedBelief, tendencies: Tendencies, lineup: tuple[int, ...]
) -> NDArray[np.float64]:
    """Return the cumulative weights of the ways of leaving. The line-up begins at the hero."""
    at, rates = belief.position, belief.fold_rates
    if rates is not None:
        rates = rates[list(lineup)]
    weights, playing = np.ones(len(belief.fates)), at.players - at.passed
    for seat in (seat for seat in range(1, at.players + 1) if seat != at.seat):
        fate, rival = belief.fates_by_seat[seat - 1], seat - at.seat
        if rates is not None and has_had(at, seat, PASS_ROUND):
            weights *= np.where(fate == PASS, rates[rival, 0], 1 - rates[rival, 0])
        if has_had(at, seat, DROP_ROUND) and (rates is not None or at.dropped is None):
            chance = tendencies.dropping[playing] if rates is None else rates[rival, 1]
            weights *= np.where(fate == DROP, chance, np.where(fate == STAYS, 1 - chance, 1))
            playing = playing - (fate == DROP)
    return weights.cumsum()


def _pick_cards(
    weights: NDArray[np.float64],
    spare: NDArray[np.int64],
    count: int,
    generator: np.random.Generator,
) -> list[int]:
    """It takes them out of `spare`."""
    if not count:
        return []
    copies = np.arange(len(spare)).repeat(spare)
    # The least of exponential waits is a weighted choice without replacement.
    waits = generator.standard_exponential(len(copies)) / weights[copies]
    chosen = copies[waits.argsort()[:count]]
    spare -= np.bincount(chosen, minlength=len(spare))
    cards: list[int] = chosen.tolist()
    generator.shuffle(cards)
    return cards


def room_under_top(position: Position, fates: Fates) -> int:
    """Return how many cards can lie under the top of the pile, whatever gems are made up."""
    stayers = fates.count(STAYS)
    untold = position.players - stayers - len(position.shown)
    gems = min(2 * COPIES, sum(map(len, position.shown.values())) + 2 * untold)
    in_hands = HAND_SIZE * (stayers - 1) + len(position.hand)
    has_top = position.pile != NO_CARD or len(position.hand) == HAND_SIZE
    return PACK_SIZE - 1 - in_hands - gems - has_top


def watched_the_pile(position: Position) -> bool:
    """Tell whether the description lists every pick-up. Otherwise they are made up."""
    return bool(position.taken or position.seen)
