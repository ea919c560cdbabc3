"""The position cache holds a record's positions as their players saw them, each priced once."""

import hashlib

from dragulji.analysis.evaluation.evaluate import Evaluation, evaluate
from dragulji.analysis.model.position import Position
from dragulji.analysis.records.decisions import DecisionPoint, decision_points, positions_of
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.sightings import Company


class PositionCache:
    def __init__(self, record: DealRecord, company: Company, seed: int) -> None:
        self.record, self._company, self._seed = record, company, seed
        self.points = list(decision_points(record))
        self._positions: dict[DecisionPoint, Position] = {}
        self._evaluations: dict[DecisionPoint, Evaluation] = {}

    def position(self, point: DecisionPoint) -> Position:
        if point not in self._positions:
            self._positions.update(positions_of(self.record, point.seat, self._company))
        return self._positions[point]

    def evaluation(self, point: DecisionPoint) -> Evaluation:
        """Return the network's prices."""
        if point not in self._evaluations:
            self._evaluations[point] = evaluate(self.position(point))
        return self._evaluations[point]

    def seed_for(self, *purpose: object) -> int:
        """Return a seed for that purpose, which hangs on no other deal."""
        return int.from_bytes(hashlib.sha256(repr((self._seed, *purpose)).encode()).digest()[:7])
