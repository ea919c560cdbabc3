"""The result of `dragulji.keep_values`: its table, its heat map and its findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, claims_of, heat_map, sample_note
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.policies.lineup import Opponents
from dragulji.analysis.stats.figures import THIN_DEALS
from dragulji.analysis.stats.intervals import UNKNOWN
from dragulji.analysis.studies.classes import (
    CLASSES,
    OPENING_REACH,
    class_label,
    shown_label,
    shown_name,
)
from dragulji.analysis.studies.keep_classes import built_in_codes, is_condition
from dragulji.analysis.studies.keep_deals import MAX_SAMPLES, KeepDeals
from dragulji.analysis.studies.keep_sums import Classes, Key, gathered
from dragulji.analysis.studies.keep_titles import (
    fee_title,
    folding_title,
    keeping_title,
    weak_hands_title,
)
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


_HEADINGS = {"pass": N_("Keep minus pass"), "drop": N_("Keep minus drop")}
_UNITS = {
    "pass": N_("Chips that keeping gains over passing."),
    "drop": N_("Chips that keeping gains over dropping."),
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

    def _by_reach(self) -> "KeepValues":
        """With `opening` in the fewer classes of OPENING_REACH."""
        at, last = self._by.index("opening"), len(CLASSES[OPENING_REACH]) - 1
        cells = self._cells.items()
        items = (((*k[:at], min(k[at], last), *k[at + 1 :]), sums) for k, sums in cells)
        by = (*self._by[:at], OPENING_REACH, *self._by[at + 1 :])
        return replace(self, _by=by, _cells=gathered(items))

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
            self._finding() if column == "gain" else fee_title(self._decision),
            names[across],
            " · ".join(names[at] for at in down),
            sample_note(self._deals),
        )
        rows = list(dict.fromkeys(row for row, _column in cells))
        ticks = [columns[code] for code in sorted(columns)]
        if column == "gain":
            return heat_map(ax, cells, rows, ticks, labels, _(_UNITS[self._decision]))
        unit = _("The fee, in chips, at which the advice turns.")
        return heat_map(ax, cells, rows, ticks, labels, unit, self._fee)

    def _figures(self, column: str = "gain") -> dict[Key, Cell]:
        cells = sorted(self._cells.items())
        return {key: Cell(sums.figures(self._fee)[column], sums.deals) for key, sums in cells}

    def _finding(self) -> str:
        claims, players = claims_of(self._figures()), sizes_text(self._sizes)
        folds = claims.clear(-1)
        if not folds:
            return keeping_title(self._decision, claims, players)
        for level in {"opening", OPENING_REACH} & set(self._by):
            if best := min(key[self._by.index(level)] for key in folds):
                return weak_hands_title(self._decision, best, players)
        worst = folds[0] if len(folds) == 1 else claims.most(-1)
        if worst is None:
            return folding_title(self._decision, None, players)
        labels = zip(self._by, self._labels(worst), strict=True)
        named = [f"{shown_name(name)}: {shown_label(label)}" for name, label in labels]
        case = " · ".join(named[len(self._sizes) == 1 :] or named)
        return folding_title(self._decision, case, players)

    def _blocks(self) -> list[Block]:
        rows = []
        for key, sums in sorted(self._cells.items())[:_MOST_ROWS_SHOWN]:
            gain, _keep, fee = sums.figures(self._fee).values()
            thin = sums.deals < THIN_DEALS
            deals = _("{deals:,} (thin)", deals=sums.deals) if thin else figure_text(sums.deals)
            labels = map(shown_label, self._labels(key))
            rows.append((*labels, show_chips(gain), show_chips(fee, False), deals))
        names = [*map(shown_name, self._by)]
        headers = (*names, _(_HEADINGS[self._decision]), _("Turning fee"), _("Deals"))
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
