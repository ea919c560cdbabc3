"""The tables that the report reads out of a run of plain deals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dragulji.analysis.hands.classes import CLASSES, HAND_CLASS, class_codes
from dragulji.analysis.runs.run import Run
from dragulji.analysis.runs.tables import grouped_means
from dragulji.analysis.stats.intervals import Estimate, grouped_rate, mean_from_sums, rate
from dragulji.sim.base.cards import RANK_NAMES, RANKS
from dragulji.sim.play.job import CHIP_FIELDS

GAPS = ("held", "1 short", "2+ short")
_LABELS = {**CLASSES, "open_rank": RANK_NAMES, "gap": GAPS}
_HAND_COLUMNS = ("deal", "open_card", "opening_gap", "opening_outs", "gems", *CHIP_FIELDS)
_ROWS_AT_ONCE = 400_000
_MOST_ROWS_KEPT = 2_500_000


@dataclass(frozen=True)
class Play:
    deals: int
    void_deals: int
    checksum: str
    seats: pd.DataFrame
    first_over_dealer: Estimate
    by_class: pd.DataFrame
    by_opening: pd.DataFrame  # with a column for each source of chips
    by_open_card: pd.DataFrame
    melds: pd.DataFrame
    lengths: pd.DataFrame
    rounds: Estimate
    reshuffled: Estimate
    won_alone: Estimate
    leaving: dict[str, Estimate]  # the shares of hands that "passed", "dropped" and "folded"


def read_play(run: Run) -> Play:
    kept = list(_hands(run)) if run.deals * run.players <= _MOST_ROWS_KEPT else None

    def means(by: Iterable[str], column: str = "chips") -> pd.DataFrame:
        keys = list(by)
        table = grouped_means(kept or _hands(run), keys, column).reset_index()
        return table.assign(**{k: [_LABELS[k][c] for c in table[k]] for k in keys}).set_index(keys)

    by_source = [means(["opening"], column) for column in CHIP_FIELDS]
    lengths, ends = run.deal_lengths(), _ending_sums(run)
    rounds, counts = lengths.index.to_numpy(), lengths["deals"].to_numpy()
    return Play(
        deals=run.deals,
        void_deals=int(lengths["void_deals"].sum()),
        checksum=run.checksum,
        seats=run.summary(),
        first_over_dealer=mean_from_sums(run.deals, ends[0], ends[1]),
        by_class=means(HAND_CLASS),
        by_opening=by_source[0].join([each.filter(like="chips") for each in by_source[1:]]),
        by_open_card=means(["gap", "open_rank"]),
        melds=run.meld_frequencies(),
        lengths=lengths,
        rounds=mean_from_sums(run.deals, int(counts @ rounds), int(counts @ rounds**2)),
        reshuffled=rate(ends[2], run.deals),
        won_alone=rate(ends[3], run.deals),
        leaving=_leaving(run),
    )


def _hands(run: Run) -> Iterator[pd.DataFrame]:
    """The rows with their classes, in batches large enough to be worth grouping."""
    pending: list[pd.DataFrame] = []
    for batch in run.batches(_HAND_COLUMNS):
        if sum(map(len, pending)) >= _ROWS_AT_ONCE:
            yield _classed(pd.concat(pending, ignore_index=True))
            pending = []
        pending.append(batch)
    yield _classed(pd.concat(pending, ignore_index=True))


def _classed(rows: pd.DataFrame) -> pd.DataFrame:
    codes = {name: class_codes(name, lambda fact: rows[fact].to_numpy()) for name in HAND_CLASS}
    codes["open_rank"] = rows["open_card"].cat.codes.to_numpy() % RANKS
    codes["gap"] = np.minimum(rows["opening_gap"].to_numpy(), len(GAPS) - 1)
    return rows[["deal", *CHIP_FIELDS]].assign(**{k: c.astype(np.int8) for k, c in codes.items()})


def _leaving(run: Run) -> dict[str, Estimate]:
    ways = {"passed": ["passed"], "dropped": ["dropped"], "folded": ["passed", "dropped"]}
    sums = {way: np.zeros(2, np.int64) for way in ways}
    for batch in run.batches("status"):
        for way, statuses in ways.items():
            in_deal = batch["status"].isin(statuses).to_numpy().reshape(-1, run.players).sum(axis=1)
            sums[way] += in_deal.sum(), in_deal @ in_deal
    return {way: grouped_rate(run.deals, run.players, *sums[way].tolist()) for way in ways}


def _ending_sums(run: Run) -> list[int]:
    """Seat 1's lead over the dealer, its square, deals with a reshuffle, and deals won alone."""
    sums = np.zeros(4, np.int64)
    for batch in run.batches(("chips", "reshuffles", "won", "status")):
        chips = batch["chips"].to_numpy(np.int64).reshape(-1, run.players)
        lead = chips[:, 0] - chips[:, -1]
        reshuffled = batch["reshuffles"].to_numpy()[:: run.players] > 0
        alone = batch["won"] & (batch["status"] != "out")
        sums += [lead.sum(), lead @ lead, reshuffled.sum(), alone.sum()]
    return [int(each) for each in sums]
