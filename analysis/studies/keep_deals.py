"""The deals behind `keep_values`: one hand each, kept and folded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dragulji.analysis.compute.paired import STEADY_PARTS, hero_rows, steady_chips
from dragulji.analysis.hands.features import FactRows, fact_columns
from dragulji.analysis.notation.card_columns import card_column, hands_text, text_column
from dragulji.analysis.studies.keep_sums import Classes, ClassSums
from dragulji.sim.base.actions import DROP, DROPPED, PASSED
from dragulji.sim.base.cards import HAND_SIZE
from dragulji.sim.play.job import DEALT_CARDS, FACT_FIELDS, TURN_LOG, Fields
from dragulji.sim.play.turn_log import TURN_COLUMNS

MAX_SAMPLES = 5_000_000  # about a gigabyte
ROW_FIELDS = ("reached", "chips", "status", "won", "void", "open_card", *FACT_FIELDS)
CARD_FIELDS = {"pass": DEALT_CARDS, "drop": TURN_LOG}
_STATUSES = {"pass": PASSED, "drop": DROPPED}


@dataclass(frozen=True)
class KeepDeals:
    """A row for each deal in which the hero came to the choice. Chips are in STEADY_PARTS."""

    deals: NDArray[np.int64]
    open_cards: NDArray[np.int8]
    cards: NDArray[np.int8]  # no rows, unless the job had its CARD_FIELDS
    facts: FactRows
    keep: NDArray[np.int64]
    gain: NDArray[np.int64]
    slope: NDArray[np.int64]  # what the gain rises by for each chip of fee
    void: NDArray[np.int64]

    def hands(self) -> pd.DataFrame:
        """What was known at the choice."""
        cards = {
            "open": card_column(self.open_cards),
            "cards": text_column([hands_text(self.cards)]),
        }
        return pd.DataFrame({"deal": self.deals, **cards, **fact_columns(self.facts)})

    def outcomes(self) -> dict[str, NDArray[Any]]:
        keep, gain = self.keep / STEADY_PARTS, self.gain / STEADY_PARTS
        return {"keep": keep, "fold": keep - gain, "gain": gain, "void": self.void > 0}

    def sums_by_class(self, codes: Sequence[NDArray[Any]]) -> Classes:
        keep, gain, slope = self.keep, self.gain, self.slope
        terms = [np.ones_like(gain), self.void, keep, keep**2, gain, gain**2]
        terms += [slope, slope**2, gain * slope]
        keys, places = np.unique(np.column_stack(codes), axis=0, return_inverse=True)
        sums: Any = np.zeros((len(keys), len(terms)), np.int64)
        np.add.at(sums, places.ravel(), np.column_stack(terms))
        rows = zip(keys.tolist(), sums.tolist(), strict=True)
        return Classes({tuple(key): ClassSums(*row) for key, row in rows})


def deals_in(decision: str, price: float, fields: Fields, chunk: range) -> KeepDeals:
    deals, own = hero_rows(fields)
    keep, fold = steady_chips(own, price).T
    # Folding costs the fee, unless the deal is void; winning earns it from all who folded.
    fees_won = own["won"][:, 0] * (fields["status"][deals, 0] == _STATUSES[decision]).sum(axis=1)
    return KeepDeals(
        deals=chunk.start + deals.astype(np.int64),
        open_cards=own["open_card"][:, 0].astype(np.int8),
        cards=_cards_at_choice(fields, deals, own["at_seat"][:, 0] - 1).astype(np.int8),
        facts=np.column_stack([own[name][:, 0] for name in FACT_FIELDS]).astype(np.int32),
        keep=keep,
        gain=keep - fold,
        slope=1 - own["void"][:, 1] + fees_won,
        void=own["void"].max(axis=1),
    )


def joined_deals(parts: Sequence[KeepDeals]) -> KeepDeals:
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return KeepDeals(*map(np.concatenate, columns))


def _cards_at_choice(fields: Fields, deals: NDArray[np.intp], heroes: NDArray[Any]) -> Any:
    if DEALT_CARDS in fields:
        return fields[DEALT_CARDS][deals, heroes]
    if TURN_LOG not in fields:
        return np.zeros((0, HAND_SIZE))
    log = fields[TURN_LOG]
    turn = dict(zip(TURN_COLUMNS, log.T, strict=False))
    # The first drop in a deal's second branch is the hero's.
    drops = np.flatnonzero((turn["branch"] == 1) & (turn["action"] == DROP))
    return log[drops[np.searchsorted(turn["index"][drops], deals)], -HAND_SIZE:]
