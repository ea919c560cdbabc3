"""A decision with its price, and one seat's deal with its result split up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from dragulji.analysis.advice.position import Position
from dragulji.analysis.deals.moments import Moment, cut_at
from dragulji.analysis.deals.record import DealRecord, name_of
from dragulji.analysis.stats.intervals import Estimate, around
from dragulji.sim.base.rules import Rules

KINDS = ("pass", "drop", "draw", "discard", "out")
LEAST_MISTAKE = 0.5  # chips


def is_mistake(loss: Estimate) -> bool:
    return loss.value >= LEAST_MISTAKE and loss.low > 0


def kind_of(moves: Iterable[str]) -> str:
    """What a choice between these moves is about."""
    words = [move.split()[0] for move in moves]
    return next((kind for kind in ("pass", "drop", "out", "discard") if kind in words), "draw")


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
    record: DealRecord  # as the player saw it
    rules: Rules
    moment: Moment
    made: str
    best: str
    loss: Estimate
    kind: str  # one of KINDS
    rollouts: int = 0  # of each move, behind the price; none if it is the network's

    @property
    def name(self) -> str | None:
        return name_of(self.record, self.moment.seat)

    @property
    def is_mistake(self) -> bool:
        return is_mistake(self.loss)

    @cached_property
    def position(self) -> Position:
        return Position.from_record(cut_at(self.record, self.moment), self.rules)


@dataclass(frozen=True, eq=False)
class SeatDeal:
    deal: int
    seat: int
    name: str | None
    chips: int | None  # None if the record does not say
    luck: float
    card_luck: float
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
    def card_luck(self) -> float:
        return math.fsum(deal.card_luck for deal in self.deals)

    @property
    def loss(self) -> Estimate:
        return total_of(self.decisions)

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
