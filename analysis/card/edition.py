"""All that is known of the cards for one table: the full card, the simple one, and their worth."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from dragulji.analysis.card.glance import Glance, GlanceLine
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.stats.intervals import Estimate

KINDS = ("full", "simple")
# The tables that cards ship for, and the preset in every other seat.
TABLES = {"tight": "expert", "loose": "casual"}


@dataclass(frozen=True)
class Wordings:
    """The two cards, by decision."""

    counts: dict[str, PointCount]
    glances: dict[str, Glance]

    def of_kind(self, kind: str) -> Mapping[str, PointCount | Glance]:
        return self.glances if kind == "simple" else self.counts

    def conditions(self, kind: str) -> dict[str, str]:
        return {decision: rule.condition() for decision, rule in self.of_kind(kind).items()}


@dataclass(frozen=True)
class CardWorth:
    """In chips a deal."""

    gain: Estimate  # over never folding
    cost: Estimate  # against the solution
    share: Estimate | None  # of the solution's gain, unless that is lost in the noise
    full_card_cost: Estimate | None = None  # of the simple card
    # At the other of the two shipped tables: over never folding, and against that table's card.
    other_table_gain: Estimate | None = None
    other_table_cost: Estimate | None = None


@dataclass(frozen=True)
class Edition:
    wordings: Wordings
    worth: dict[str, CardWorth]  # by kind
    deals: int  # that it was measured on
    seed: int
    table: str | None = None  # of a shipped one
    solved_deals: int = 0  # 0 unless it was solved on request

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Edition":
        counts = {
            decision: PointCount(**fields | {"needs": tuple(map(tuple, fields["needs"]))})
            for decision, fields in stored["wordings"]["counts"].items()
        }
        glances = {
            decision: Glance(tuple(GlanceLine(**line) for line in fields["lines"]))
            for decision, fields in stored["wordings"]["glances"].items()
        }
        worth = {
            kind: CardWorth(**{name: each and Estimate(*each) for name, each in figures.items()})
            for kind, figures in stored["worth"].items()
        }
        rest = {key: value for key, value in stored.items() if key not in ("wordings", "worth")}
        return cls(Wordings(counts, glances), worth, **rest)


def other_table(table: str) -> str:
    return next(name for name in TABLES if name != table)
