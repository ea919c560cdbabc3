"""`dragulji.chase_prices` prices keeping a draw to a bonus meld, where the choice arises."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, Items, Lead, TextTable
from dragulji.analysis.display.figures import show_chips, show_share
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.display.plots import Cell, Labels, claims_of, point_series
from dragulji.analysis.experiments.paired import CHIP_PARTS, in_chips
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.hands.classes import By, class_column, read_classes, shown_label, shown_name
from dragulji.analysis.model.setting import read_settings
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.accumulator import Accumulator, RateArray
from dragulji.analysis.stats.intervals import THIN_DEALS, UNKNOWN, Estimate, estimate_in
from dragulji.analysis.studies.chase_choices import COSTS, MELDS
from dragulji.analysis.studies.chase_samples import chase_samples
from dragulji.analysis.studies.study import Basis, Study
from dragulji.analysis.text.counts import (
    DEFAULT_PLAYERS,
    Sizes,
    check_players,
    check_seed,
    parse_count,
)
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.errors import InputError, one_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEWEST_DEALS, MAX_DEALS = 30, 2_000_000
_USUAL_HANDS = 200_000
_OWN_CLASSES = ("opened", "round", "outs_left", "cost", "steps_lost", "outs_lost", "idle")
_RATES = ("laid_chasing", "laid_ignoring")
_MOST_ROWS_SHOWN, _MOST_PLOTTED = 60, 16
_MOST_CHOICES = 10**4  # in one deal
# In chips. A rule is followed turn after turn, and its later uses gain less than the mean choice,
# so a slight gain does not pay for a cost. `benchmarks.advice_followed` measures that.
_WORTH_A_COST = 0.5
# By the dearest of the COSTS that is worth paying, and the cheapest that is not shown to be.
_WORTH = (
    N_("keep the draw when that costs nothing"),
    N_("keep the draw, even if that breaks a pair"),
    N_("keep the draw, even if that costs outs to an opening"),
    N_("keep the draw, even if that costs a step"),
)
_NOT_WORTH = (
    N_("do not break a pair for it"),
    N_("do not give outs to an opening for it"),
    N_("do not give a step for it"),
)


@dataclass(frozen=True, repr=False, eq=False)
class ChasePrices(Study):
    """What `dragulji.chase_prices` found."""

    basis: Basis
    _samples: pd.DataFrame
    _by: tuple[str, ...]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each `meld`, table size and class: the `gain` of keeping, and `laid_gain`."""
        return self._table.copy()

    @property
    def samples(self) -> pd.DataFrame:
        """A row for each choice: the cards, both discards, the features and the `gain`."""
        return self._samples.copy()

    def regrouped(self, *by: str) -> "ChasePrices":
        return replace(self, _by=by)

    def cells(self, players: int, *by: str) -> dict[tuple[Any, ...], Cell]:
        """Return the gain by meld and by these columns of the samples, at one table size."""
        rows = self.regrouped(*by).table.query(f"players == {players}").to_dict("records")
        return {
            (r["meld"], *map(r.get, by)): Cell(estimate_in(r, "gain"), r["choices"]) for r in rows
        }

    def rules_of_thumb(self, players: int) -> list[str]:
        """Say for each meld how much to give for its draw, where the card is otherwise idle."""
        cells, said = self.cells(players, "idle", "cost"), []
        for meld in MELDS:
            own = {cost: cells.get((meld, True, cost), Cell(UNKNOWN, 0)) for cost in COSTS}
            if claims_of(own).sign(COSTS[0]) <= 0:
                continue
            tried = [at for at, cost in enumerate(COSTS) if at and own[cost].deals >= THIN_DEALS]
            dear = next((at for at in tried if own[COSTS[at]].figure.low < _WORTH_A_COST), None)
            most = max((at for at in tried if dear is None or at < dear), default=0)
            parts = [_(_WORTH[most]), *([_(_NOT_WORTH[dear - 1])] if dear else [])]
            name = meld_name(meld).capitalize()
            said.append(_("{meld}: {advice}.", meld=name, advice="; ".join(parts)))
        return said

    def plot(
        self, ax: "Axes | None" = None, *, players: int | None = None, column: str = "gain"
    ) -> "Axes":
        """Plot `gain` or `laid_gain` by meld and class, at every table size or at `players`."""
        one_of("column", column, ("gain", "laid_gain"))
        table, sizes = self._table, sorted({*self._samples["players"]})
        if players is not None and check_players(players) not in sizes:
            raise InputError(f"players must be one of those played: {sizes}")
        levels = ["players"] * (players is None and (len(sizes) > 1 or not self._by)) + list(
            self._by
        )
        rows = table[(table["players"] == (players or table["players"])) & ~table["thin"]]
        series: dict[str, dict[str, Estimate]] = {}
        for row in rows.to_dict("records"):
            tick = " · ".join(shown_label(row[level]) for level in levels)
            series.setdefault(meld_name(row["meld"]).capitalize(), {})[tick] = estimate_in(
                row, column
            )
        places: Any = (
            rows[levels].drop_duplicates().sort_values(levels).to_numpy(object) if levels else [[]]
        )
        ticks = [" · ".join(map(shown_label, each)) for each in places]
        if rows.empty or len(ticks) > _MOST_PLOTTED:
            raise InputError(
                f"a plot takes 1 to {_MOST_PLOTTED} classes of {THIN_DEALS} choices or more"
            )
        y = _("Chips that keeping gains") if column == "gain" else _("Extra deals that lay it")
        size = (
            ""
            if "players" in levels
            else ngettext("{n} player", "{n} players", players or sizes[0]) + ". "
        )
        x = " · ".join(map(shown_name, levels))
        labels = Labels(self.finding(players), x, y, size + self.basis.caption())
        return point_series(ax, series, ticks, labels, percent=column != "gain")

    def finding(self, players: int | None = None) -> str:
        cells = self.cells(players or self._samples["players"].iloc[0])
        claims = claims_of(cells)
        if (best := claims.most()) and claims.sign(best) > 0:
            return _(
                "{meld}: its draw is the one most worth keeping.",
                meld=meld_name(best[0]).capitalize(),
            )
        return (
            _("Keeping a draw to a bonus meld pays.")
            if claims.clear(1)
            else _("No chase shows a clear gain.")
        )

    def text_table(self, players: int | None = None) -> TextTable:
        table = self._table[self._table["players"] == (players or self._table["players"])]
        levels = ["players"] * (players is None) + list(self._by)
        rows = [
            (
                *(
                    meld_name(row["meld"]).capitalize(),
                    *(shown_label(row[each]) for each in levels),
                ),
                *(
                    show_chips(estimate_in(row, "gain"), digits=2),
                    *(show_share(estimate_in(row, r)) for r in _RATES),
                ),
                _("{deals:,} (thin)", deals=row["choices"])
                if row["thin"]
                else figure_text(row["choices"]),
            )
            for row in table.head(_MOST_ROWS_SHOWN).to_dict("records")
        ]
        headers = (
            _("Draw to"),
            *map(shown_name, levels),
            _("Keeping gains"),
            _("Laid if kept"),
            _("Laid if not"),
            _("Choices"),
        )
        note = _("Chips for one such choice, played both ways on the same cards; 95% intervals.")
        if more := len(table) - len(rows):
            note += " " + ngettext(
                "{n:,} more row is in .table.", "{n:,} more rows are in .table.", more
            )
        return TextTable(headers, rows, range(1 + len(levels)), f"{note} {self.basis.note()}")

    def blocks(self) -> list[Block]:
        first = self._samples["players"].iloc[0]
        return [Lead(self.finding()), Items(self.rules_of_thumb(first)), self.text_table()]

    @cached_property
    def _table(self) -> pd.DataFrame:
        levels = ["meld", "players", *self._by]
        groups = self._samples.groupby(levels, observed=True, dropna=False)
        rows = (dict(zip(levels, key, strict=True)) | _figures(own) for key, own in groups)
        # Classes keep their own order, which is not that of the alphabet.
        return pd.DataFrame(rows).astype({each: self._samples[each].dtype for each in self._by})


def _figures(choices: pd.DataFrame) -> dict[str, Any]:
    """The choices of one deal go together, so the deal is the unit of sampling."""
    columns = {"gain": np.rint(choices["gain"].to_numpy() * CHIP_PARTS)} | {
        r: choices[r].to_numpy() for r in _RATES
    }
    numbers = choices["deal"].to_numpy() * _MOST_CHOICES
    sums = Accumulator.of(columns, numbers, cluster_size=_MOST_CHOICES)
    rates = RateArray.of(choices[list(_RATES)].to_numpy(), np.array(True), numbers)
    figures = {"gain": in_chips(sums, "gain"), "laid_gain": sums.difference(*_RATES)}
    figures |= {name: rates.rate(at) for at, name in enumerate(_RATES)}
    counts = {"choices": len(choices), "deals": sums.clusters, "thin": sums.clusters < THIN_DEALS}
    return counts | {
        key: n for name, each in figures.items() for key, n in each.columns(name).items()
    }


def chase_prices(
    players: Sizes | None = None,
    *,
    by: By = "opened",
    deals: int | str | None = None,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> ChasePrices:
    """Price keeping a draw to each bonus meld against giving it up, where the choice arises.

    `by` takes what `keep_values` does, and `opened`, `round`, `outs_left`, `idle`, `cost`,
    `steps_lost` and `outs_lost`. The choices are sought in `deals` deals a table: by default as
    many as give 200,000 hands. The others play as `opponents` do, or else as `policy` does.
    """
    settings, player = read_settings(players, opponents, rules, DEFAULT_PLAYERS), Policy(policy)
    levels, seed, is_alike = (
        read_classes(by, _OWN_CLASSES),
        check_seed(seed),
        not settings[0].rivals,
    )
    usual = _USUAL_HANDS // (min(each.players for each in settings) if is_alike else 1)
    deals = parse_count("deals", usual if deals is None else deals, FEWEST_DEALS, MAX_DEALS)
    with open_workers(threads, scheduler) as workers:
        parts = [
            chase_samples(workers, each.seat(player), is_alike, seed, deals) for each in settings
        ]
    samples = pd.concat(parts, ignore_index=True)
    if samples.empty:
        raise InputError(
            f"{player.name} never came to a choice about a bonus meld; give more deals"
        )
    known = samples.drop(columns=["gain", "void", *_RATES])
    samples = samples.assign(
        **{name: class_column(name, each, known) for name, each in levels.items()}
    )
    return ChasePrices(Basis(player.name, settings[0], deals, seed), samples, tuple(levels)[1:])
