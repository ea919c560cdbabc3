"""The chance of each card at a draw from the stock, from what a record tells."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.model.move import Turn
from dragulji.analysis.model.position import pack_of
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.replayer import Replayer, replay
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.cards import (
    HAND_SIZE,
    JOKER,
    LANE,
    NO_CARD,
    PACK_SIZE,
    gems_of,
)
from dragulji.sim.hand.bag import cards_of, load
from dragulji.sim.hand.hands import kept_gems

Hands = NDArray[np.int64]  # [seat, 16], and NO_CARD throughout where a hand is hidden


class StockWatch:
    """Follows a record that tells every card, or else what one seat saw."""

    def __init__(self, record: DealRecord) -> None:
        whole = replay(record)
        self._open, self._reshuffles = record.open_card, whole.reshuffles
        self._table, self._dealt = Replayer(record, whole.untold_gems), record.dealt
        self._cards_had = [HAND_SIZE] * len(record.dealt)  # dealt or drawn blind, by seat
        self._gemless = 0  # cards that were had by those who have shown their gems
        rest = pack_of(self._open) - Counter(card for hand in record.dealt for card in hand or ())
        # The stock's blocks, as the game numbers them. None where their cards are not known.
        self._blocks: list[Counter[int] | None] = [rest if all(record.dealt) else None]

    @property
    def hands(self) -> Hands:
        hidden = [NO_CARD] * HAND_SIZE
        return np.array([self._known_hand(seat) or hidden for seat in self._table.held], np.int64)

    def odds(self, game: Any) -> Floats:
        """By card, for the coming turn. `game` is as its player sees it."""
        top, unseen = self._top_block(game), _counts(cards_of(load(game.seen.unseen)))
        if self._reshuffles_now:
            counts = _counts(self._table.pile[:-1])
        elif (block := self._blocks[top]) is not None:
            counts = np.minimum(_counts(list(block.elements())), unseen)
        else:
            return self._odds_among_unseen(unseen, int(game.turn), given_up=top > 0)
        # People may put a hand back elsewhere in the stock than the rules say.
        counts = counts if counts.any() else unseen
        return counts / float(counts.sum())

    def follow(self, move: Turn, game: Any) -> None:
        """`game` is that before the move, and is needed only for a draw of a known card."""
        if self._reshuffles_now:
            self._blocks = [Counter(card for card in self._table.pile[:-1] if card is not None)]
        if move.leaves:
            hand = self._known_hand(move.seat)
            given_up = Counter(hand) - Counter(kept_gems(hand, self._open) if hand else ())
            self._blocks.append(given_up or None)
            self._gemless += self._cards_had[move.seat - 1] * (move.shown is not None)
        elif move.action == "stock":
            self._cards_had[move.seat - 1] += 1
            if move.drawn is not None:
                self._take(move.drawn, self._top_block(game))
        self._table.make(move)

    @property
    def _reshuffles_now(self) -> bool:
        return len(self._table.turns) in self._reshuffles

    def _known_hand(self, seat: int) -> list[int]:
        is_known = self._dealt[seat - 1] and seat not in self._table.left
        return self._table.held[seat] if is_known else []

    def _top_block(self, game: Any) -> int:
        height = int(game.stock.height)
        top = int(game.stock.places[height - 1]) if height else 0
        return 0 if self._reshuffles_now else min(top, len(self._blocks) - 1)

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


def _counts(cards: Iterable[int | None]) -> Floats:
    seen = np.array([card for card in cards if card is not None], np.int64)
    return np.bincount(seen, minlength=4 * LANE).astype(float)
