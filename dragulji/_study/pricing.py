"""The quick prices of the moves at one moment, for the tutor, hints, drills and first answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import dragulji as dg
from dragulji._study.desk import Json
from dragulji.analysis.deals.record import DealRecord
from dragulji.analysis.review.decisions import kind_of
from dragulji.analysis.review.words import say_loss, say_move
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, current_language

KINDS = ("pass", "drop", "draw", "discard")
LEAVING, DRAWS, KEEP = ("pass", "drop"), ("stock", "pile"), "keep"


@dataclass(frozen=True)
class Price:
    loss: Estimate
    is_mistake: bool


class Priced:
    """`keep` stands for the better of the draws."""

    def __init__(self, record: DealRecord, rules: dg.Rules) -> None:
        self._values = dg.move_values(record, rules=rules, lang=current_language())
        self._prices = {
            each["action"]: Price(Estimate(each["loss"], *each["loss_ci95"]), each["mistake"])
            for each in self._values.to_dict()["options"]
        }
        self.moves = list(self._prices)  # best first
        self.best = self._values.best

    def __getitem__(self, move: str) -> Price:
        return self._prices[self._as_at_table(move)]

    def kind(self, made: str | None = None) -> str:
        """What the choice was about: a wrong draw on the first turn is not about passing."""
        kind = kind_of(self.moves if made in (None, self.best) else (made or "", self.best))
        return kind if kind in KINDS else "discard"

    def answers(self, kind: str) -> list[str]:
        """The moves that a drill of this kind offers, best first."""
        if kind in LEAVING:
            return [kind, KEEP] if self.best == kind else [KEEP, kind]
        return [move for move in self.moves if move not in LEAVING]

    def reasons(self, against: str | None = None) -> list[str]:
        return self._values.reasons(against and self._as_at_table(against))

    def options(self, moves: Sequence[str]) -> list[Json]:
        """As the page draws them, like those of rollouts."""
        return [
            {
                "action": move,
                "label": order_of(move),
                "behind": self[move].loss.value,
                "text": _("best") if place == 0 else "−" + say_loss(self[move].loss),
                "good": not self[move].is_mistake,
            }
            for place, move in enumerate(moves)
        ]

    def _as_at_table(self, move: str) -> str:
        return next(each for each in self.moves if each in DRAWS) if move == KEEP else move


def order_of(move: str) -> str:
    """The move in words, to stand by itself."""
    said = say_move(move)
    return said[:1].upper() + said[1:]


def best_of(priced: Priced) -> Json:
    return {
        "best": priced.best,
        "verdict": _("Best: {move}.", move=say_move(priced.best)),
        "reasons": priced.reasons(),
        "options": priced.options(priced.moves),
        "note": network_note(),
    }


def network_note() -> str:
    return _("Chips lost against the best move, as a network estimates them, with its usual error.")
