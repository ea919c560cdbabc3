"""The result of `dragulji.keep_values`: its table, its heat map and its findings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, heat_map, sample_note
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.policies.lineup import Opponents
from dragulji.analysis.stats.figures import THIN_DEALS, sign_of
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate
from dragulji.analysis.studies.classes import class_label, shown_label, shown_name
from dragulji.analysis.studies.keep_classes import built_in_codes, is_condition
from dragulji.analysis.studies.keep_deals import MAX_SAMPLES, KeepDeals
from dragulji.analysis.studies.keep_sums import Classes, Key, gathered
from dragulji.analysis.studies.notes import played_note, void_note
from dragulji.analysis.studies.sizes import sizes_text
from dragulji.analysis.text.counts import check_players
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.errors import InputError, one_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_CELLS_PLOTTED = 400
_MOST_ROWS_SHOWN = 60


class _Wording(NamedTuple):
    """The sentences that differ between passing and dropping."""

    heading: str
    unit: str
    too_few: str
    level: str
    fee_unknown: str
    not_for_free: str
    highest_fee: str


_WORDING = {
    "pass": _Wording(
        N_("Keep minus pass"),
        N_("Keep minus pass, in chips."),
        N_("At {players} players, no class has enough deals to weigh keeping against passing."),
        N_("At {players} players, there is no clear difference between keeping and passing."),
        N_("There are too few deals to tell the pass fee at which the advice turns."),
        N_("No class clearly gains by passing, even for free."),
        N_("Above a pass fee of {fee}, every class does better to keep."),
    ),
    "drop": _Wording(
        N_("Keep minus drop"),
        N_("Keep minus drop, in chips."),
        N_("At {players} players, no class has enough deals to weigh keeping against dropping."),
        N_("At {players} players, there is no clear difference between keeping and dropping."),
        N_("There are too few deals to tell the drop fee at which the advice turns."),
        N_("No class clearly gains by dropping, even for free."),
        N_("Above a drop fee of {fee}, every class does better to keep."),
    ),
}


@dataclass(frozen=True, repr=False, eq=False)
class KeepValues(Shown):
    """What `dragulji.keep_values` found."""

    _decision: str
    _by: tuple[str, ...]  # "players" first
    _cells: Classes
    _sizes: Sequence[int]
    _policy: str
    _opponents: Opponents | None
    _deals: int
    _seed: int
    _fee: int
    _samples: KeepDeals | None
    _own: Mapping[
        str, tuple[Any, "pd.Index[Any]"]
    ]  # by function: each hand's code, and the classes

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

    @property
    def samples(self) -> "pd.DataFrame":
        """A row for each hand: its cards, features and classes, `keep`, `fold` and `gain`."""
        if self._samples is None:
            raise InputError(f"samples are kept for at most {MAX_SAMPLES:,} deals in all")
        hands, facts = self._samples.hands(), self._samples.facts
        for name in self._by:
            if name in self._own:
                codes, classes = self._own[name]
                hands[name] = classes.take(codes)
            elif name not in hands:
                hands[name] = [self._label(name, c) for c in built_in_codes(name, facts).tolist()]
        return hands.assign(**self._samples.outcomes())

    def plot(
        self, ax: "Axes | None" = None, *, players: int | None = None, column: str = "gain"
    ) -> "Axes":
        """Draw `gain` or `turning_fee` as a heat map, for every table size or for `players`."""
        one_of("column", column, ("gain", "turning_fee"))
        if players is not None and check_players(players) not in self._sizes:
            raise InputError(f"players must be one of those played: {list(self._sizes)}")
        return (self if players is None else self._at(players))._heat_map(ax, column)

    def _at(self, players: int) -> "KeepValues":
        cells = Classes({key: sums for key, sums in self._cells.items() if key[0] == players})
        return replace(self, _cells=cells, _sizes=[players])

    def _regrouped(self, *by: str) -> "KeepValues":
        """The same deals in fewer classes."""
        places = [self._by.index(name) for name in ("players", *by)]
        items = ((tuple(key[at] for at in places), sums) for key, sums in self._cells.items())
        return replace(self, _by=("players", *by), _cells=gathered(items))

    def _labels(self, key: Key) -> list[Any]:
        return [self._label(name, code) for name, code in zip(self._by, key, strict=True)]

    def _label(self, name: str, code: int) -> Any:
        if name in self._own:
            return self._own[name][1][code]
        return bool(code) if is_condition(name) else class_label(name, code)

    def _heat_map(self, ax: "Axes | None", column: str) -> "Axes":
        if not self._cells:
            raise InputError(f"nobody came to the choice to {self._decision}: nothing to plot")
        if len(self._cells) > _MOST_CELLS_PLOTTED:
            raise InputError(f"{len(self._cells):,} classes are too many to plot; use a shorter by")
        across = 0 if len(self._sizes) > 1 or len(self._by) == 2 else len(self._by) - 1
        down = [at for at in range(1, len(self._by)) if at != across]
        cells, columns = {}, {}
        for key, sums in sorted(self._cells.items(), key=lambda item: item[0][1:]):
            words = [*map(shown_label, self._labels(key))]
            row = " · ".join(words[at] for at in down)
            cells[row, words[across]] = Cell(sums.figures(self._fee)[column], sums.deals)
            columns[key[across]] = words[across]
        names = [*map(shown_name, self._by)]
        labels = Labels(
            self._finding() if column == "gain" else self._fee_finding(),
            names[across],
            " · ".join(names[at] for at in down),
            sample_note(self._deals),
        )
        rows = list(dict.fromkeys(row for row, _column in cells))
        ticks = [columns[code] for code in sorted(columns)]
        if column == "gain":
            return heat_map(ax, cells, rows, ticks, labels, _(_WORDING[self._decision].unit))
        unit = _("Fee in chips; keep above it.")
        return heat_map(ax, cells, rows, ticks, labels, unit, self._fee)

    def _sound(self, column: str) -> dict[Key, Estimate]:
        sound = ((key, sums) for key, sums in self._cells.items() if sums.deals >= THIN_DEALS)
        return {key: sums.figures(self._fee)[column] for key, sums in sound}

    def _finding(self) -> str:
        gains, wording = self._sound("gain"), _WORDING[self._decision]
        folds, keeps = ([k for k in gains if sign_of(gains[k]) == sign] for sign in (-1, 1))
        if not folds and not keeps:
            return _(wording.level if gains else wording.too_few, players=sizes_text(self._sizes))
        if not folds:
            return self._keeping_tally(len(keeps))
        surest = zip(self._by, self._labels(min(folds, key=lambda k: gains[k].high)), strict=True)
        named = [f"{shown_name(name)}: {shown_label(label)}" for name, label in surest]
        case = " · ".join(named[len(self._sizes) == 1 :] or named)
        which = _("The surest is “{case}”.", case=case)
        if len(folds) == 1:
            which = _("That one is “{case}”.", case=case)
        return f"{self._folding_tally(len(folds))} {which}"

    def _keeping_tally(self, better: int) -> str:
        cases, fields = len(self._cells), {"players": sizes_text(self._sizes), "better": better}
        if self._decision == "pass":
            return ngettext(
                "At {players} players, keeping is clearly better in {better} of {n} case, "
                "passing in none.",
                "At {players} players, keeping is clearly better in {better} of {n} cases, "
                "passing in none.",
                cases,
                **fields,
            )
        return ngettext(
            "At {players} players, keeping is clearly better in {better} of {n} case, "
            "dropping in none.",
            "At {players} players, keeping is clearly better in {better} of {n} cases, "
            "dropping in none.",
            cases,
            **fields,
        )

    def _folding_tally(self, better: int) -> str:
        cases, fields = len(self._cells), {"players": sizes_text(self._sizes), "better": better}
        if self._decision == "pass":
            return ngettext(
                "At {players} players, passing is clearly better in {better} of {n} case.",
                "At {players} players, passing is clearly better in {better} of {n} cases.",
                cases,
                **fields,
            )
        return ngettext(
            "At {players} players, dropping is clearly better in {better} of {n} case.",
            "At {players} players, dropping is clearly better in {better} of {n} cases.",
            cases,
            **fields,
        )

    def _fee_finding(self) -> str:
        wording = _WORDING[self._decision]
        fees = [fee for fee in self._sound("turning_fee").values() if math.isfinite(fee.value)]
        if not fees:
            return _(wording.fee_unknown)
        if max(fees).value <= 0:
            return _(wording.not_for_free)
        return _(wording.highest_fee, fee=show_chips(max(fees), signed=False))

    def _blocks(self) -> list[Block]:
        rows = []
        for key, sums in sorted(self._cells.items())[:_MOST_ROWS_SHOWN]:
            gain, _keep, fee = sums.figures(self._fee).values()
            thin = sums.deals < THIN_DEALS
            deals = _("{deals:,} (thin)", deals=sums.deals) if thin else figure_text(sums.deals)
            labels = map(shown_label, self._labels(key))
            rows.append((*labels, show_chips(gain), show_chips(fee, False), deals))
        names = [*map(shown_name, self._by)]
        headers = (*names, _(_WORDING[self._decision].heading), _("Turning fee"), _("Deals"))
        blocks: list[Block] = [self._finding(), TextTable(headers, rows, range(len(names)))]
        if more := len(self._cells) - len(rows):
            blocks.append(
                ngettext("{n:,} more row is in .table.", "{n:,} more rows are in .table.", more)
            )
        notes = (
            _("Chips, with 95% intervals; each deal is played both ways."),
            played_note(self._deals, self._policy, self._seed, self._opponents),
            void_note(sum(sums.void for sums in self._cells.values())),
        )
        return [*blocks, " ".join(notes)]
