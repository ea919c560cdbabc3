"""`dragulji.keep_values`: what keeping a hand gains over passing or dropping it, by class."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.compute.paired import hero_rows
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, Shown, TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, heat_map
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.stats.figures import THIN_DEALS, sign_of
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, RatioSums, around, mean_from_sums
from dragulji.analysis.studies.classes import (
    HAND_CLASS,
    class_codes,
    class_label,
    class_phrase,
    facts_behind,
)
from dragulji.analysis.studies.sizes import Sizes, sizes_text, table_sizes
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.analysis.text.wording import counted, listed
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.game.state import DROPPED, PASSED
from dragulji.sim.play.job import Branch, Fields, Job, Start
from dragulji.sim.seen.conditions import FACT_NAMES

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_STATUSES = {"pass": PASSED, "drop": DROPPED}
_GERUNDS = {"pass": "passing", "drop": "dropping"}
_MOST_CELLS_PLOTTED = 400
_MOST_ROWS_SHOWN = 60

Key = tuple[int, ...]


@dataclass(frozen=True)
class _Sums:
    """Over the deals of one class. `slope` is what a deal's gain rises by for each chip of fee."""

    deals: int
    void: int
    keep: int
    keep_squared: int
    gain: int
    gain_squared: int
    slope: int
    slope_squared: int
    gain_by_slope: int

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    def figures(self, fee: int) -> dict[str, Estimate]:
        return {
            "gain": mean_from_sums(self.deals, self.gain, self.gain_squared),
            "keep": mean_from_sums(self.deals, self.keep, self.keep_squared),
            "turning_fee": self._turning_fee(fee),
        }

    def _turning_fee(self, fee: int) -> Estimate:
        """Where the line through the mean gain crosses zero."""
        squares = self.gain_squared, self.gain_by_slope, self.slope_squared
        ratio = RatioSums(self.deals, self.gain, self.slope, *squares)
        return around(fee - ratio.value, ratio.margin)


class _Cells(dict[Key, _Sums]):
    def __add__(self, other: "_Cells") -> "_Cells":
        return _gathered([*self.items(), *other.items()])


def _gathered(items: Iterable[tuple[Key, _Sums]]) -> _Cells:
    cells = _Cells()
    for key, sums in items:
        cells[key] = cells[key] + sums if key in cells else sums
    return cells


@dataclass(frozen=True, repr=False, eq=False)
class KeepValues(Shown):
    """What `dragulji.keep_values` found."""

    _decision: str
    _by: tuple[str, ...]  # "players" first
    _cells: _Cells
    _sizes: Sequence[int]
    _policy: str
    _deals: int
    _seed: int
    _fee: int

    @property
    def table(self) -> "pd.DataFrame":
        """By table size and class: `gain` from keeping, chips if you `keep`, and `turning_fee`."""
        import pandas as pd

        names = ["deals", "void_deals", "thin"]
        names += [c for name in ("gain", "keep", "turning_fee") for c in UNKNOWN.columns(name)]
        rows = [
            [*self._labels(key), sums.deals, sums.void, sums.deals < THIN_DEALS]
            + [value for figure in sums.figures(self._fee).values() for value in figure]
            for key, sums in sorted(self._cells.items())
        ]
        return pd.DataFrame(rows, columns=[*self._by, *names]).set_index(list(self._by))

    def plot(
        self, ax: "Axes | None" = None, *, players: int | None = None, column: str = "gain"
    ) -> "Axes":
        """Draw `gain` or `turning_fee` as a heat map, for every table size or for `players`."""
        if column not in ("gain", "turning_fee"):
            raise unknown_name("column", column, ("gain", "turning_fee"))
        if players is not None and players not in self._sizes:
            raise InputError(f"players must be one of those played: {list(self._sizes)}")
        return (self if players is None else self._at(players))._heat_map(ax, column)

    def _at(self, players: int) -> "KeepValues":
        cells = _Cells({key: sums for key, sums in self._cells.items() if key[0] == players})
        return replace(self, _cells=cells, _sizes=[players])

    def _regrouped(self, *by: str) -> "KeepValues":
        """The same deals in fewer classes."""
        places = [self._by.index(name) for name in ("players", *by)]
        items = ((tuple(key[at] for at in places), sums) for key, sums in self._cells.items())
        return replace(self, _by=("players", *by), _cells=_gathered(items))

    def _labels(self, key: Key) -> list[str | int]:
        return [class_label(name, code) for name, code in zip(self._by, key, strict=True)]

    def _heat_map(self, ax: "Axes | None", column: str) -> "Axes":
        if not self._cells:
            raise InputError(f"nobody came to the choice to {self._decision}: nothing to plot")
        if len(self._cells) > _MOST_CELLS_PLOTTED:
            raise InputError(f"{len(self._cells):,} classes are too many to plot; use a shorter by")
        across = 0 if len(self._sizes) > 1 or len(self._by) == 2 else len(self._by) - 1
        down = [at for at in range(1, len(self._by)) if at != across]
        cells, columns = {}, {}
        for key, sums in sorted(self._cells.items(), key=lambda item: item[0][1:]):
            words = [str(label) for label in self._labels(key)]
            row = " · ".join(words[at] for at in down)
            cells[row, words[across]] = Cell(sums.figures(self._fee)[column], sums.deals)
            columns[key[across]] = words[across]
        names = [name.replace("_", " ").capitalize() for name in self._by]
        labels = Labels(
            self._finding() if column == "gain" else self._fee_finding(),
            names[across],
            " · ".join(names[at] for at in down),
            f"{self._deals:,} deals a table; 95% intervals.",
        )
        rows = list(dict.fromkeys(row for row, _ in cells))
        ticks = [columns[code] for code in sorted(columns)]
        if column == "gain":
            return heat_map(
                ax, cells, rows, ticks, labels, f"Keep minus {self._decision}, in chips"
            )
        return heat_map(ax, cells, rows, ticks, labels, "Fee in chips; keep above it", self._fee)

    def _sound(self, column: str) -> dict[Key, Estimate]:
        sound = ((key, sums) for key, sums in self._cells.items() if sums.deals >= THIN_DEALS)
        return {key: sums.figures(self._fee)[column] for key, sums in sound}

    def _finding(self) -> str:
        gains, folding = self._sound("gain"), _GERUNDS[self._decision]
        folds, keeps = ([k for k in gains if sign_of(gains[k]) == sign] for sign in (-1, 1))
        at, classes = f"At {sizes_text(self._sizes)}", counted(len(self._cells), "case")
        if not gains:
            return f"{at}, too few deals in any class to weigh keeping against {folding}"
        if not folds and not keeps:
            return f"{at}, no clear difference between keeping and {folding}"
        if not folds:
            return (
                f"{at}, keeping is clearly better in {len(keeps)} of {classes}, {folding} in none"
            )
        surest = zip(self._by, min(folds, key=lambda k: gains[k].high), strict=True)
        named = [class_phrase(name, code) for name, code in surest]
        where = listed(named[len(self._sizes) == 1 :] or named)
        better = f"{at}, {folding} is clearly better in {len(folds)} of {classes}"
        return f"{better}{', most surely' if len(folds) > 1 else ':'} with {where}"

    def _fee_finding(self) -> str:
        fees = [fee for fee in self._sound("turning_fee").values() if math.isfinite(fee.value)]
        if not fees:
            return f"Too few deals to tell the {self._decision} fee at which the advice turns"
        if max(fees).value <= 0:
            return f"No class clearly gains by {_GERUNDS[self._decision]}, even for free"
        highest = show_chips(max(fees), signed=False)
        return f"Above a {self._decision} fee of {highest}, every class does better to keep"

    def _blocks(self) -> list[Block]:
        rows = []
        for key, sums in sorted(self._cells.items())[:_MOST_ROWS_SHOWN]:
            gain, _, fee = sums.figures(self._fee).values()
            deals = f"{sums.deals:,}" + " (thin)" * (sums.deals < THIN_DEALS)
            rows.append(
                (*map(str, self._labels(key)), show_chips(gain), show_chips(fee, False), deals)
            )
        names = [name.replace("_", " ").capitalize() for name in self._by]
        headers = (*names, f"Keep minus {self._decision}", "Turning fee", "Deals")
        void = sum(sums.void for sums in self._cells.values())
        hidden = len(self._cells) - len(rows)
        return [
            f"{self._finding()}.",
            TextTable(headers, rows, range(len(names))),
            *([f"{hidden:,} more rows are in .table."] if hidden else []),
            f"Chips, with 95% intervals. {self._deals:,} deals a table of {self._policy} "
            f"from seed {self._seed}, each played both ways; {void:,} void.",
        ]


def keep_values(
    players: Sizes = 4,
    *,
    decision: str = "pass",
    by: str | Iterable[str] = HAND_CLASS,
    policy: PolicyLike = DEFAULT_POLICY,
    deals: int | str = 50_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> KeepValues:
    """Price keeping against passing (round one) or dropping (round three), for classes of hands.

    In each of `deals` deals a table, one seat's choice is played both ways. `by` takes `opening`
    and anything that a pass rule may ask about, such as `gems`, `wilds`, `seat` or `playing`.
    """
    sizes, deals, seed = table_sizes(players), parse_count("deals", deals), check_seed(seed)
    if not isinstance(decision, str) or decision not in ROUNDS:
        raise unknown_name("decision", decision, ROUNDS)
    keys, table, house = _checked_keys(by), Policy(policy), resolve_rules(rules)
    facts = dict.fromkeys(f"at_{fact}" for name in keys for fact in facts_behind(name))
    jobs = [
        Job(
            house,
            (table._seated(size, house),),
            tuple(Branch((0,) * size, action=action) for action in ("keep", decision)),
            seed,
            ("reached", "chips", "status", "won", "void", *facts),
            Start(round=ROUNDS[decision]),
        )
        for size in sizes
    ]
    cells, reduce = _Cells(), partial(_sums_by_class, keys, _STATUSES[decision])
    with open_workers(threads, scheduler) as workers:
        for job in jobs:
            label = f"Keep or {decision}, {job.seats} players"
            cells += workers.total(job, range(deals), reduce, label)
    fee = house.chips.pass_fee if decision == "pass" else house.chips.drop_fee
    return KeepValues(decision, keys, cells, sizes, table.name, deals, seed, fee)


def _checked_keys(by: str | Iterable[str]) -> tuple[str, ...]:
    names = [by] if isinstance(by, str) or not isinstance(by, Iterable) else list(by)
    known = ("opening", *FACT_NAMES)
    for name in names:
        if name not in known:
            raise unknown_name("class", name, known)
    return tuple(dict.fromkeys(["players", *names]))


def _sums_by_class(by: tuple[str, ...], folded: int, fields: Fields, chunk: range) -> _Cells:
    deals, own = hero_rows(fields)
    keep, gain = own["chips"][:, 0], own["chips"][:, 0] - own["chips"][:, 1]
    # Folding costs the fee, unless the deal is void; winning earns it from all who folded.
    fees_won = own["won"][:, 0] * (fields["status"][deals, 0] == folded).sum(axis=1)
    slope = 1 - own["void"][:, 1] + fees_won
    void = own["void"].max(axis=1)
    terms = [np.ones_like(gain), void, keep, keep**2, gain, gain**2, slope, slope**2, gain * slope]
    codes = [class_codes(name, lambda fact: own[f"at_{fact}"][:, 0]) for name in by]
    keys, places = np.unique(np.column_stack(codes), axis=0, return_inverse=True)
    sums: Any = np.zeros((len(keys), len(terms)), np.int64)
    np.add.at(sums, places.ravel(), np.column_stack(terms))
    return _Cells(
        {tuple(key): _Sums(*row) for key, row in zip(keys.tolist(), sums.tolist(), strict=True)}
    )
