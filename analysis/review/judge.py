"""`expert` as the judge of a deal: its networks, and the room that their kernels need."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.policies.networks import shipped_evaluator
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.sim.base.actions import ACTIONS, DROP_ROUND, PASS_ROUND
from dragulji.sim.base.cards import LANE, NO_CARD, card_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.hand.terms import terms_by_open_card
from dragulji.sim.judging.ratings import Ratings, rate_moves
from dragulji.sim.judging.worths import Bench, add_deal_luck, add_draw_worths
from dragulji.sim.learnt.network import fill_network
from dragulji.sim.machine.records import new
from dragulji.sim.play.seated_policy import fill_policy

Floats = NDArray[np.float64]
Hands = NDArray[np.int64]  # [seat, 16], and NO_CARD throughout where a hand is hidden

_LEAVING = {PASS_ROUND: "pass", DROP_ROUND: "drop"}


class Rated(NamedTuple):
    """The fields of `RatedMove`."""

    action: int
    card: int
    distance: int
    idle: int
    chips: float


class Opinion(NamedTuple):
    moves: dict[str, Rated]  # by the names that `Table` takes; all but leaving
    chosen: str  # if the player stays in
    keep_gain: float
    leave: str | None  # pass or drop, if the player may
    rivals: int
    open_card: int
    familiar: bool  # whether the keep model was solved for these rules and opponents


class Judge:
    """For one table size and set of rules, and one thread."""

    def __init__(self, players: int, rules: Rules, opponents: str = BEST_POLICY) -> None:
        self.players, self.rules = players, rules
        self._familiar, own, usual = (
            (rules, opponents) == (Rules(), BEST_POLICY),
            rules.chips,
            Rules().chips,
        )
        # The keep model knows only the usual fees.
        self._dearer = {
            "pass": own.pass_fee - usual.pass_fee,
            "drop": own.drop_fee - usual.drop_fee,
        }
        self.expert = Policy(BEST_POLICY)._seated(players, rules)
        self._policy, self._bench, self._ratings = new(PolicyRecord), new(Bench), new(Ratings)
        self._scratch = self._bench.scratch
        fill_policy(self._policy, 0, self.expert)
        fill_network(self._bench.evaluator.network, shipped_evaluator())

    def opinion(self, game: Any) -> Opinion:
        """Only `game.seen` is read."""
        view = game["seen"]
        rate_moves(self._policy, view, self._scratch, self._ratings)
        found, seen = _plain(self._ratings), _plain(view)
        moves = [Rated(*row) for row in found["moves"][: found["count"]].tolist()]
        leave = _LEAVING.get(int(seen["round"])) if seen["drawn"] == NO_CARD else None
        return Opinion(
            {_named(move.action, move.card): move for move in moves},
            _named(int(found["chosen_action"]), int(found["chosen_card"])),
            float(found["keep_gain"]) + (self._dearer[leave] if leave else 0),
            leave,
            int(seen["playing"]) - 1,
            int(seen["terms"]["open_card"]),
            self._familiar,
        )

    def draw_worths(self, game: Any, hands: Hands, cards: list[int], keys: list[int]) -> Floats:
        """[card, seat]: what each can expect if the card is drawn. A key imagines hidden hands."""
        worths, mask = np.zeros((4 * LANE, self.players)), sum(1 << card for card in set(cards))
        for key in keys:
            add_draw_worths(self._policy, game, hands, mask, key, self._bench, worths)
        return worths / len(keys)

    def deal_luck(self, open_card: int, hands: Hands, keys: list[int]) -> Floats:
        """By seat. A key deals the hidden hands."""
        luck, terms = np.zeros(self.players), terms_by_open_card(self.rules)
        for key in keys:
            add_deal_luck(self._policy, terms, open_card, hands, key, self._bench, luck)
        return luck / len(keys)


def _plain(record: Any) -> Any:
    """The same fields, which numpy finds far sooner in an array than in a record."""
    return np.asarray(record)


def _named(action: int, card: int) -> str:
    return ACTIONS[action] if card == NO_CARD else f"{ACTIONS[action]} {card_name(card)}"
