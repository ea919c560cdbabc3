"""A decision with its price, and one seat's deal with its result split up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from dragulji.analysis.evaluation.evaluate import KINDS, Evaluation
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.stats.intervals import Estimate, around


def total_of(decisions: Iterable["Decision"]) -> Estimate:
    """Sum the decisions' losses.

    Rollouts have independent noise. The network's error is shared by its prices, so it adds up.
    """
    listed = list(decisions)
    shared = math.fsum(each.loss.margin for each in listed if not each.rollouts)
    noise = (each.loss.margin for each in listed if each.rollouts)
    return around(math.fsum(each.loss.value for each in listed), math.hypot(shared, *noise))


@dataclass(frozen=True, eq=False)
class Decision:
    deal: int
    turn: int  # how many whole turns came before
    made: Move
    evaluation: Evaluation

    @property
    def position(self) -> Position:
        return self.evaluation.position

    @property
    def name(self) -> str | None:
        return self.position.names[self.position.seat - 1] if self.position.names else None

    @property
    def best(self) -> Move:
        return self.evaluation.best

    @property
    def loss(self) -> Estimate:
        return self.evaluation.losses[self.made]

    @property
    def is_mistake(self) -> bool:
        return self.evaluation.is_mistake(self.made)

    @cached_property
    def kind(self) -> str:
        return self.evaluation.kind(self.made)

    @property
    def rollouts(self) -> int:
        """The rollouts of each move behind the price; none if it is the network's."""
        race = self.evaluation.rematch or self.evaluation.race
        return race.count if race else 0

    def reasons(self) -> list[str]:
        return self.evaluation.reasons(self.made)


@dataclass(frozen=True, eq=False)
class SeatDeal:
    deal: int
    seat: int
    name: str | None
    chips: int | None  # None if the record does not say
    luck: float
    all_known: bool  # else the luck is only that of the seat's own cards
    decisions: tuple[Decision, ...]

    @property
    def player(self) -> str | int:
        """A name follows a player from seat to seat."""
        return self.seat if self.name is None else self.name

    @property
    def loss(self) -> Estimate:
        return total_of(self.decisions)


@dataclass(frozen=True)
class Split:
    """Of some deals. Where every one has a result, chips = luck − loss + rest."""

    deals: tuple[SeatDeal, ...]

    @property
    def finished(self) -> "Split":
        return Split(tuple(deal for deal in self.deals if deal.chips is not None))

    @property
    def chips(self) -> int | None:
        """Of the deals that have a result."""
        return sum(deal.chips or 0 for deal in self.deals) if self.finished.deals else None

    @property
    def luck(self) -> float:
        return math.fsum(deal.luck for deal in self.deals)

    @property
    def loss(self) -> Estimate:
        return total_of(self.decisions)

    @property
    def fortune(self) -> float:
        """All that the player's own moves do not explain. Pages and sentences call it luck."""
        return self.luck + (self.rest or 0.0)

    @property
    def rest(self) -> float | None:
        """Of the deals that have a result."""
        done = self.finished
        return None if done.chips is None else done.chips - done.luck + done.loss.value

    @property
    def decisions(self) -> list[Decision]:
        return [decision for deal in self.deals for decision in deal.decisions]

    @property
    def mistakes(self) -> int:
        return sum(decision.is_mistake for decision in self.decisions)


def by_player(deals: Iterable[SeatDeal]) -> dict[str | int, Split]:
    found: dict[str | int, list[SeatDeal]] = {}
    for deal in deals:
        found.setdefault(deal.player, []).append(deal)
    return {player: Split(tuple(own)) for player, own in found.items()}


def by_kind(decisions: Iterable[Decision]) -> dict[str, list[Decision]]:
    listed = list(decisions)
    found = {kind: [each for each in listed if each.kind == kind] for kind in KINDS}
    return {kind: own for kind, own in found.items() if own}


def worst_first(decisions: Iterable[Decision]) -> list[Decision]:
    """Mistakes come before losses that may be noise. Equals keep their order."""
    return sorted(decisions, key=lambda each: (not each.is_mistake, -each.loss.value))
