"""The chance of each card at a draw from the stock, from what a record tells."""

from collections import Counter
from typing import Any

import numpy as np

from dragulji.analysis.deals.checking import course_of
from dragulji.analysis.deals.record import DealRecord, RecordedMove
from dragulji.analysis.review.judge import Floats, Hands
from dragulji.sim.base.cards import (
    ALL_CARDS,
    HAND_SIZE,
    JOKER,
    LANE,
    NO_CARD,
    PACK_SIZE,
    copies_in_play,
    gems_of,
)
from dragulji.sim.hand.bag import cards_of, load
from dragulji.sim.hand.hands import kept_gems


class StockWatch:
    """Follows a record that tells every card, or else what one seat saw."""

    def __init__(self, record: DealRecord) -> None:
        self._open, self._reshuffles = record._open_card, course_of(record).reshuffles
        self._held = [list(hand or ()) for hand in record._dealt]
        self._pile: list[int] = []
        self._turn = 0
        self._cards_had = [HAND_SIZE] * len(self._held)  # dealt or drawn blind, by seat
        self._gemless = 0  # cards that were had by those who have shown their gems
        rest = Counter({card: copies_in_play(card, self._open) for card in ALL_CARDS})
        rest.subtract(card for hand in self._held for card in hand)
        # The stock's blocks, as the game numbers them. None where their cards are not known.
        self._blocks: list[Counter[int] | None] = [rest if all(self._held) else None]

    @property
    def hands(self) -> Hands:
        unknown = [NO_CARD] * HAND_SIZE
        return np.array([hand or unknown for hand in self._held], np.int64)

    def odds(self, game: Any) -> Floats:
        """By card, for the coming turn. `game` is as its player sees it."""
        top, unseen = self._top_block(game), _counts(cards_of(load(game.seen.unseen)))
        if self._turn in self._reshuffles:
            counts = _counts(self._pile[:-1])
        elif (block := self._blocks[top]) is not None:
            counts = np.minimum(_counts(list(block.elements())), unseen)
        else:
            return self._odds_among_unseen(unseen, int(game.turn), given_up=top > 0)
        # People may put a hand back elsewhere in the stock than the rules say.
        counts = counts if counts.any() else unseen
        return counts / float(counts.sum())

    def follow(self, move: RecordedMove, game: Any) -> None:
        """`game` is that before the move, and is needed only for a draw of a known card."""
        hand = self._held[move.seat - 1]
        if self._turn in self._reshuffles:
            self._blocks, self._pile = [Counter(self._pile[:-1])], self._pile[-1:]
        if move.leaves:
            given_up = Counter(hand) - Counter(kept_gems(hand, self._open) if hand else ())
            self._blocks.append(given_up or None)
            self._gemless += self._cards_had[move.seat - 1] * (move.shown is not None)
            hand.clear()
        elif move.action == "pile":
            self._pile.pop()
        else:
            self._cards_had[move.seat - 1] += 1
            if move.drawn is not None:
                self._take(move.drawn, self._top_block(game))
        if hand and move.drawn is not None and move.discard is not None:
            hand.append(move.drawn)
            hand.remove(move.discard)
        if move.discard is not None or move.unseen_discard:
            self._pile.append(NO_CARD if move.discard is None else move.discard)
        self._turn += 1

    def _top_block(self, game: Any) -> int:
        height = int(game.stock.height)
        top = int(game.stock.places[height - 1]) if height else 0
        return 0 if self._turn in self._reshuffles else min(top, len(self._blocks) - 1)

    def _take(self, card: int, top: int) -> None:
        for block in (self._blocks[top], *self._blocks):
            if block and block[card] > 0:
                block[card] -= 1
                return

    def _odds_among_unseen(self, unseen: Floats, seat: int, given_up: bool) -> Floats:
        """Rivals keep the wilds that come their way and throw other cards.

        So an unseen wild is as likely in any place that this seat has not looked at, and the
        other unseen cards are likelier than a wild is to be still in the stock.
        """
        gems, places = list(gems_of(self._open)), PACK_SIZE - 1 - self._cards_had[seat]
        wild, plain = np.zeros(len(unseen)), unseen.copy()
        wild[JOKER] = unseen[JOKER] / max(places, unseen.sum())
        wild[gems] = 0 if given_up else unseen[gems] / max(places - self._gemless, unseen.sum())
        plain[[JOKER, *gems]] = 0
        odds: Floats = wild + plain * (1 - wild.sum()) / max(1, plain.sum())
        return odds


def _counts(cards: list[int]) -> Floats:
    seen = np.array([card for card in cards if card != NO_CARD], np.int64)
    return np.bincount(seen, minlength=4 * LANE).astype(float)
