"""One deal, stepped from Python. It plays no policy, so it never waits for the simulator."""

from typing import Any

import numpy as np

from dragulji.sim.base.actions import DISCARD, GO_OUT, OVER, PASS
from dragulji.sim.base.cards import HAND_SIZE, LANE, NO_CARD, PACK_SIZE
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.dealing import (
    begin_deal,
    deal_hand,
    deal_key,
    gather_pack,
    give_hand,
    shuffle_key,
)
from dragulji.sim.game.settlement import settle
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import apply, is_legal
from dragulji.sim.game.stock import insert_block
from dragulji.sim.hand.bag import cards_of, empty_bag, load
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.hand.layout import Laying
from dragulji.sim.machine.jit import kernel
from dragulji.sim.machine.records import Array, dtype_of, new, new_array
from dragulji.sim.observation.move import card_move
from dragulji.sim.observation.view import View

_MOST_MOVES = 2 * (HAND_SIZE + 1)


class Stepper:
    """The deal that a job plays for this seed and number. Seats count from 0."""

    def __init__(self, players: int, seed: int, deal: int, rules: Rules) -> None:
        self._games = new_array(Game, 1)  # an array, unlike a record, can be copied and pickled
        _deal(self.game, seed, deal, players, rules_by_open_card(rules), np.zeros(PACK_SIZE, "i1"))

    @property
    def game(self) -> Any:
        return self._games[0]

    def hand(self, seat: int) -> list[int]:
        return cards_of(load(self.game.seats.view(np.recarray)[seat].hand))

    def view(self) -> Any:
        """A copy of what the player to move sees, as an array of one `View`."""
        # As bytes, because numpy copies records a field at a time.
        return self._games.view(np.ndarray)["seen"].view(np.uint8).copy().view(dtype_of(View))

    def legal_moves(self) -> list[tuple[int, int]]:
        """Each is an action, and its card or NO_CARD."""
        moves = np.zeros((_MOST_MOVES, 2), np.int64)
        return [(action, card) for action, card in moves[: _list_moves(self.game, moves)].tolist()]

    def apply(self, action: int, card: int) -> None:
        _step(self.game, action, card, new(Laying))

    def chips(self) -> list[int]:
        chips: list[int] = self.game.seats["result"]["chips"][: self.game.players].tolist()
        return chips


@kernel
def _deal(game: Game, seed: int, deal: int, players: int, terms: Array, pack: Array) -> None:
    size = gather_pack(empty_bag(), pack) - 1
    begin_deal(game, deal_key(seed, deal, 0), players, terms, NO_CARD, pack)
    for seat in range(players):
        start, end = seat * HAND_SIZE, (seat + 1) * HAND_SIZE
        give_hand(
            game, seat, deal_hand(pack, empty_bag(), start, end, end, size, shuffle_key(game))
        )
    insert_block(game.stock, pack, players * HAND_SIZE, size - players * HAND_SIZE)
    show_table(game)


@kernel
def _list_moves(game: Game, moves: Array) -> int:
    found = 0
    for action in range(PASS, GO_OUT + 1):
        for card in range(4 * LANE) if action >= DISCARD else range(NO_CARD, NO_CARD + 1):
            if is_legal(game, action, card):
                moves[found, 0], moves[found, 1] = action, card
                found += 1
    return found


@kernel
def _step(game: Game, action: int, card: int, laying: Laying) -> None:
    apply(game, card_move(action, card))
    if game.phase == OVER:
        settle(game, laying)
    else:
        show_table(game)
