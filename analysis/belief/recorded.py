"""The belief from a deal record rests on the whole public history."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from dragulji.analysis.belief.belief import Belief
from dragulji.analysis.model.position import Position, is_wild, pack_of
from dragulji.sim.base.actions import ACTIONS, PILE, STOCK
from dragulji.sim.base.cards import (
    HAND_SIZE,
    LANE,
    NO_CARD,
    PACK_SIZE,
    gems_of,
)
from dragulji.sim.belief.history import ObservedHistory, ObservedTurn
from dragulji.sim.belief.retrace import game_after
from dragulji.sim.hand.hands import kept_gems
from dragulji.sim.play.job import Job


@dataclass(frozen=True, eq=False)
class RecordedBelief(Belief):
    told: ObservedHistory
    untold: tuple[int, ...]  # the turns of those who left, if the record omits what they showed
    spare_gems: tuple[int, ...]  # that have never been seen
    missed: tuple[int, ...] = ()  # the turns whose discard was not seen; `told` has stand-ins
    spare_cards: tuple[int, ...] = ()  # the other cards never seen, which those may have been

    def history(self, job: Job, sample: int, generator: np.random.Generator) -> ObservedHistory:
        turns = list(self.told.turns)
        shown = gems_to_show(self.spare_gems, len(self.untold), self.told.open_card, generator)
        for index, gems in zip(self.untold, shown, strict=True):
            turns[index] = ObservedTurn(turns[index].action, NO_CARD, NO_CARD, *gems)
        if self.missed:
            _fill_in(turns, self.missed, generator.permutation(self.spare_cards).tolist())
        return self.told._replace(turns=turns)


def _fill_in(turns: list[ObservedTurn], missed: Iterable[int], cards: list[int]) -> None:
    """Put the cards in place of the discards that were missed, and of any pick-up of those."""
    for index, card in zip(missed, cycle(cards), strict=False):
        turns[index] = turns[index]._replace(discard=card)
        following = (at for at in range(index + 1, len(turns)) if turns[at].action >= STOCK)
        if (at := next(following, None)) is not None and turns[at].action == PILE:
            turns[at] = turns[at]._replace(drawn=card)


def gems_to_show(
    spare: Iterable[int], leavers: int, open_card: int, generator: np.random.Generator
) -> list[list[int]]:
    """What so many players keep face up, if each unseen gem is as likely in any hidden place."""
    if not leavers:
        return []
    spare = list(spare)
    holders = (generator.permutation(PACK_SIZE - 1 - HAND_SIZE)[: len(spare)] // HAND_SIZE).tolist()
    hands = (
        [gem for gem, holder in zip(spare, holders, strict=True) if holder == leaver]
        for leaver in range(leavers)
    )
    return [kept_gems(hand, open_card) if len(hand) > 1 else hand for hand in hands]


def recorded_belief(position: Position) -> RecordedBelief:
    """Return the belief of the player to move, in a position that has its history."""
    history, hand, open_card = position.history or (), position.hand, position.open_card
    turns, sighted = [], Counter(hand)
    for turn in history:
        drawn, discard = (NO_CARD if card is None else card for card in (turn.drawn, turn.discard))
        turns.append(ObservedTurn(ACTIONS.index(turn.action), drawn, discard, *turn.shown or ()))
        sighted.update([discard, *(turn.shown or ())])
    untold = tuple(at for at, turn in enumerate(history) if turn.leaves and turn.shown is None)
    missed = tuple(at for at, turn in enumerate(history) if turn.unseen_discard)
    never_seen = list((pack_of(open_card) - sighted).elements()) if untold or missed else []
    spare = [card for card in never_seen if not is_wild(card, open_card)] or [open_card]
    if missed:
        # A stand-in should tell the network nothing, so it is the card of least use to this hand.
        spare.sort(key=lambda c: sum(abs(c - own) <= 3 or (c - own) % LANE == 0 for own in hand))
        _fill_in(turns, missed, spare)
    gems = tuple(card for card in never_seen if card in gems_of(open_card))
    return RecordedBelief(
        ObservedHistory(open_card, hand, turns), untold, gems, missed, tuple(spare)
    )


def public_game(position: Position) -> Any:
    """Return a `Game` record whose `seen` is the player's view. It cannot be played on."""
    return game_after(recorded_belief(position).told, position.players, position.rules)
