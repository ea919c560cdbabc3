"""Tables over a run's rows, built a batch at a time. No batch may split a deal.

Seats of one deal are not independent, so the deal is the unit of every interval.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from dragulji.analysis.runs.parts import LABELS, NULLABLE, Table
from dragulji.analysis.stats.intervals import RatioSums, around, grouped_rate, rate
from dragulji.sim.hand.melds import MELD_KINDS

MELD_COLUMNS = tuple(name for kind in MELD_KINDS for name in (f"{kind}_round", f"laid_{kind}"))
LENGTH_COLUMNS = ("seat", "rounds", "void")
_MELD_STAGES = ("dealt", "held", "laid")
_BATCHES_BETWEEN_MERGES = 16


def as_frame(table: Table, names: Sequence[str]) -> pd.DataFrame:
    """Every batch gets the same types, whichever values it happens to hold."""
    labels = {"policy": tuple(dict.fromkeys(names)), **LABELS}
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        nullable = {pa.int32(): pd.Int32Dtype()} if name in NULLABLE else {}
        values = column.to_pandas(types_mapper=nullable.get)
        columns[name] = values.cat.set_categories(labels[name]) if name in labels else values
    return pd.DataFrame(columns)


def grouped_means(batches: Iterable[pd.DataFrame], by: list[str], column: str) -> pd.DataFrame:
    """The column's mean in each group, with the cluster-robust interval of a ratio of sums.

    Rows where it is null are left out. The mean of a yes or no has the interval of a rate.
    """

    def merged(tables: list[pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(tables).groupby(by, dropna=False, observed=True, as_index=False).sum()

    pending: list[pd.DataFrame] = []
    for rows in batches:
        batch, is_rate = rows.dropna(subset=column), rows[column].dtype == bool
        in_deal = batch.groupby([*by, "deal"], dropna=False, observed=True, sort=False)
        keys = batch[by].iloc[np.flatnonzero(in_deal.cumcount() == 0)]
        group = in_deal.ngroup().to_numpy()  # numbered in order of first appearance, as `keys` is
        hands, total = np.bincount(group), np.bincount(group, batch[column].to_numpy(float))
        sums = keys.assign(
            deals=1, hands=hands, total=total, hh=hands**2, ht=hands * total, tt=total**2
        )
        pending.append(merged([sums]))
        if len(pending) > _BATCHES_BETWEEN_MERGES:
            pending = [merged(pending)]
    sums = merged(pending).set_index(by)
    parts = sums[["deals", "total", "hands", "tt", "ht", "hh"]].to_numpy(float).tolist()
    ratios = (RatioSums(*row) for row in parts)
    figures = [each.as_rate() if is_rate else around(each.value, each.margin) for each in ratios]
    means = np.reshape(figures, (-1, 3))
    names = column, f"{column}_low", f"{column}_high"
    return sums[["hands", "deals"]].assign(**dict(zip(names, means.T, strict=True)))


def meld_frequencies(batches: Iterable[pd.DataFrame], players: int) -> pd.DataFrame:
    deals = 0
    sums = np.zeros((len(MELD_KINDS), len(_MELD_STAGES), 2), np.int64)
    for batch in batches:
        deals += len(batch) // players
        for kind, of_kind in zip(MELD_KINDS, sums, strict=True):
            arrived = batch[f"{kind}_round"].to_numpy(float, na_value=np.nan)
            stages = arrived == 0, arrived >= 0, batch[f"laid_{kind}"].to_numpy() > 0
            in_deal = np.reshape(stages, (len(stages), -1, players)).sum(axis=2)
            of_kind += np.stack([in_deal.sum(axis=1), (in_deal**2).sum(axis=1)], axis=1)
    rows = []
    for stages_of_kind in sums.tolist():
        row: dict[str, float] = {"hands": deals * players}
        for stage, (hits, squares) in zip(_MELD_STAGES, stages_of_kind, strict=True):
            row |= grouped_rate(deals, players, hits, squares).columns(stage)
        rows.append(row)
    return pd.DataFrame(rows, pd.Index(MELD_KINDS, name="meld"))


def deal_lengths(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    counts: pd.DataFrame | None = None
    for batch in batches:
        voids = batch[batch["seat"] == 1].groupby("rounds")["void"]
        found = voids.agg(deals="size", void_deals="sum")
        counts = pd.concat([counts, found]).groupby("rounds").sum()
    assert counts is not None  # a run has a deal
    deals = int(counts["deals"].sum())
    shares = [rate(hits, deals).columns("share") for hits in counts["deals"]]
    return counts.join(pd.DataFrame(shares, counts.index))
