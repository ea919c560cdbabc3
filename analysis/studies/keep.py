"""`dragulji.keep_values` finds what keeping a hand gains over passing or dropping it, by class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, claims_of, heat_map
from dragulji.analysis.experiments.keep_or_fold import (
    CARD_FIELDS,
    FEE_FIELDS,
    ROUNDS,
    KeepSamples,
    keep_or_fold_job,
    take_samples,
)
from dragulji.analysis.experiments.paired import CHIP_PARTS, in_chips, with_pilot
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.hands.classes import (
    CLASSES,
    HAND_CLASS,
    OPENING_REACH,
    By,
    built_in_codes,
    class_label,
    is_condition,
    own_classes,
    read_classes,
    shown_label,
    shown_name,
)
from dragulji.analysis.hands.features import fact_columns
from dragulji.analysis.model.setting import read_settings
from dragulji.analysis.notation.card_columns import card_column, hands_text, text_column
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.accumulator import Accumulator, ByClass, ClassKey
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import THIN_DEALS, UNKNOWN, Estimate, around
from dragulji.analysis.studies.study import Basis, Study, sizes_text, void_note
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
from dragulji.sim.play.job import Fields

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


MAX_SAMPLES = 5_000_000  # about a gigabyte
_MOST_CELLS_PLOTTED = 400
_MOST_ROWS_SHOWN = 60


_HEADINGS = {"pass": N_("Keep minus pass"), "drop": N_("Keep minus drop")}
_UNITS = {
    "pass": N_("Chips that keeping gains over passing."),
    "drop": N_("Chips that keeping gains over dropping."),
}


@dataclass(frozen=True, repr=False, eq=False)
class KeepValues(Study):
    """What `dragulji.keep_values` found."""

    _decision: str
    _by: tuple[str, ...]  # "players" first
    cells: ByClass
    sizes: Sequence[int]
    basis: Basis
    _fee: int
    _samples: KeepSamples | None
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
            [*self._labels(key), sums.count, sums.total("void"), sums.count < THIN_DEALS]
            + [value for figure in _figures(sums, self._fee).values() for value in figure]
            for key, sums in sorted(self.cells.items())
        ]
        return pd.DataFrame(rows, columns=[*self._by, *names]).set_index(list(self._by))

    @property
    def samples(self) -> "pd.DataFrame":
        """A row for each hand: its cards, features and classes, `keep`, `fold` and `gain`."""
        if self._samples is None:
            raise InputError(f"samples are kept for at most {MAX_SAMPLES:,} deals in all")
        hands, facts = _hands_of(self._samples), self._samples.facts
        for name in self._by:
            if name in self._own:
                codes, classes = self._own[name]
                hands[name] = classes.take(codes)
            elif name not in hands:
                hands[name] = [self._label(name, c) for c in built_in_codes(name, facts).tolist()]
        keep, gain, void = self._samples.keep, self._samples.gain, self._samples.fees[:, 1] > 0
        return hands.assign(keep=keep, fold=keep - gain, gain=gain, void=void)

    def plot(
        self, ax: "Axes | None" = None, *, players: int | None = None, column: str = "gain"
    ) -> "Axes":
        """Draw `gain` or `turning_fee` as a heat map, for every table size or for `players`."""
        one_of("column", column, ("gain", "turning_fee"))
        if players is not None and check_players(players) not in self.sizes:
            raise InputError(f"players must be one of those played: {list(self.sizes)}")
        return (self if players is None else self.at(players)).heat_map_of(ax, column)

    def at(self, players: int) -> "KeepValues":
        cells = ByClass({key: sums for key, sums in self.cells.items() if key[0] == players})
        return replace(self, cells=cells, sizes=[players])

    def regrouped(self, *by: str) -> "KeepValues":
        """The same deals in fewer classes."""
        places = [self._by.index(name) for name in ("players", *by)]
        items = ((tuple(key[at] for at in places), sums) for key, sums in self.cells.items())
        return replace(self, _by=("players", *by), cells=ByClass.gathered(items))

    def by_reach(self) -> "KeepValues":
        """With `opening` in the fewer classes of OPENING_REACH."""
        at, last = self._by.index("opening"), len(CLASSES[OPENING_REACH]) - 1
        cells = self.cells.items()
        items = (((*k[:at], min(k[at], last), *k[at + 1 :]), sums) for k, sums in cells)
        by = (*self._by[:at], OPENING_REACH, *self._by[at + 1 :])
        return replace(self, _by=by, cells=ByClass.gathered(items))

    def _labels(self, key: ClassKey) -> list[Any]:
        return [self._label(name, code) for name, code in zip(self._by, key, strict=True)]

    def _label(self, name: str, code: int) -> Any:
        if name in self._own:
            return self._own[name][1][code]
        return bool(code) if is_condition(name) else class_label(name, code)

    def heat_map_of(self, ax: "Axes | None", column: str, title: str | None = None) -> "Axes":
        if not self.cells:
            raise InputError(f"nobody came to the choice to {self._decision}: nothing to plot")
        if len(self.cells) > _MOST_CELLS_PLOTTED:
            raise InputError(f"{len(self.cells):,} classes are too many to plot; use a shorter by")
        across = 0 if len(self.sizes) > 1 or len(self._by) == 2 else len(self._by) - 1
        down = [at for at in range(1, len(self._by)) if at != across]
        cells, columns = {}, {}
        for key, sums in sorted(self.cells.items(), key=lambda item: item[0][1:]):
            words = [*map(shown_label, self._labels(key))]
            row = " · ".join(words[at] for at in down)
            cells[row, words[across]] = Cell(_figures(sums, self._fee)[column], sums.count)
            columns[key[across]] = words[across]
        names = [*map(shown_name, self._by)]
        labels = Labels(
            title or (self.finding() if column == "gain" else _fee_title(self._decision)),
            names[across],
            " · ".join(names[at] for at in down),
            self.basis.caption(),
        )
        rows = list(dict.fromkeys(row for row, _column in cells))
        ticks = [columns[code] for code in sorted(columns)]
        if column == "gain":
            return heat_map(ax, cells, rows, ticks, labels, _(_UNITS[self._decision]))
        unit = _("The fee, in chips, at which the advice turns.")
        return heat_map(ax, cells, rows, ticks, labels, unit, self._fee)

    def figures(self, column: str = "gain") -> dict[ClassKey, Cell]:
        cells = sorted(self.cells.items())
        return {key: Cell(_figures(sums, self._fee)[column], sums.count) for key, sums in cells}

    def finding(self) -> str:
        claims, players = claims_of(self.figures()), sizes_text(self.sizes)
        folds = claims.clear(-1)
        if not folds:
            return _keeping_title(self._decision, claims, players)
        for level in {"opening", OPENING_REACH} & set(self._by):
            if best := min(key[self._by.index(level)] for key in folds):
                return _weak_hands_title(self._decision, best, players)
        worst = folds[0] if len(folds) == 1 else claims.most(-1)
        if worst is None:
            return _folding_title(self._decision, None, players)
        labels = zip(self._by, self._labels(worst), strict=True)
        named = [f"{shown_name(name)}: {shown_label(label)}" for name, label in labels]
        case = " · ".join(named[len(self.sizes) == 1 :] or named)
        return _folding_title(self._decision, case, players)

    def blocks(self) -> list[Block]:
        rows = []
        for key, sums in sorted(self.cells.items())[:_MOST_ROWS_SHOWN]:
            gain, _keep, fee = _figures(sums, self._fee).values()
            thin = sums.count < THIN_DEALS
            deals = _("{deals:,} (thin)", deals=sums.count) if thin else figure_text(sums.count)
            labels = map(shown_label, self._labels(key))
            rows.append((*labels, show_chips(gain), show_chips(fee, False), deals))
        names = [*map(shown_name, self._by)]
        headers = (*names, _(_HEADINGS[self._decision]), _("Turning fee"), _("Deals"))
        blocks: list[Block] = [self.finding(), TextTable(headers, rows, range(len(names)))]
        if more := len(self.cells) - len(rows):
            blocks.append(
                ngettext("{n:,} more row is in .table.", "{n:,} more rows are in .table.", more)
            )
        notes = (
            _("Chips, with 95% intervals; each deal is played both ways."),
            self.basis.note(),
            void_note(sum(sums.total("void") for sums in self.cells.values())),
        )
        return [*blocks, " ".join(notes)]


def keep_values(
    players: Sizes | None = None,
    *,
    decision: str = "pass",
    by: By = HAND_CLASS,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    deals: int | str = 50_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> KeepValues:
    """Price keeping against passing (round one) or dropping (round three), for classes of hands.

    In each of `deals` deals a table, one seat's choice is played both ways. `by` takes `opening`,
    any feature, a condition, or a function from a DataFrame of hands (`open`, `cards` and the
    features) to a Series of classes; or a list of these. The others play as `opponents` do, or
    else as `policy` does.
    """
    settings = read_settings(players, opponents, rules, DEFAULT_PLAYERS)
    sizes, deals = [each.players for each in settings], parse_count("deals", deals)
    seed, decision = check_seed(seed), one_of("decision", decision, ROUNDS)
    levels, player, house = read_classes(by), Policy(policy), settings[0].rules
    functions = {name: each for name, each in levels.items() if each is not None}
    has_samples = deals * len(sizes) <= MAX_SAMPLES
    if functions and not has_samples:
        raise InputError(f"a function in by takes at most {MAX_SAMPLES:,} deals in all")
    fields = (*FEE_FIELDS, *CARD_FIELDS[decision] * has_samples)
    jobs = [keep_or_fold_job(each.seat(player), decision, seed, fields) for each in settings]
    found, keys = _Found(ByClass(), []), tuple(name for name in levels if name not in functions)
    with open_workers(threads, scheduler) as workers:
        for job in jobs:
            label = f"Keep or {decision}, {job.seats} players"
            played, coefficient = with_pilot(workers, job, deals, label)
            reduce = partial(_reduced, keys, coefficient, has_samples)
            found += workers.total(played, range(deals), reduce, label)
    samples, cells, own = KeepSamples.joined(found.parts) if has_samples else None, found.cells, {}
    if samples and functions:
        hands = _hands_of(samples)
        own = {name: own_classes(name, each, hands) for name, each in functions.items()}
        cells = samples.by_class(
            [
                own[name][0] if name in own else built_in_codes(name, samples.facts)
                for name in levels
            ]
        )
    fee = house.chips.pass_fee if decision == "pass" else house.chips.drop_fee
    basis = Basis(player.name, settings[0], deals, seed)
    return KeepValues(decision, tuple(levels), cells, sizes, basis, fee, samples, own)


@dataclass(frozen=True)
class _Found:
    cells: ByClass
    parts: list[KeepSamples]

    def __add__(self, other: "_Found") -> "_Found":
        return _Found(self.cells + other.cells, self.parts + other.parts)


def _reduced(
    by: tuple[str, ...], coefficient: float, keeps_all: bool, fields: Fields, chunk: range
) -> _Found:
    samples = take_samples(fields, chunk, coefficient)
    cells = samples.by_class([built_in_codes(name, samples.facts) for name in by])
    return _Found(cells, [samples] * keeps_all)


def _hands_of(samples: KeepSamples) -> "pd.DataFrame":
    """Return what was known at each choice."""
    import pandas as pd

    cards = {
        "open": card_column(samples.extras[:, 0].astype(np.int8)),
        "cards": text_column([hands_text(samples.cards)]),
    }
    return pd.DataFrame({"deal": samples.deals, **cards, **fact_columns(samples.facts)})


def _figures(sums: Accumulator, fee: int) -> dict[str, Estimate]:
    """The turning fee is where the line through the mean gain crosses zero."""
    ratio = sums.ratio({"gain": 1 / CHIP_PARTS}, "slope")
    means = {name: in_chips(sums, name) for name in ("gain", "keep")}
    return means | {"turning_fee": around(fee - ratio.value, ratio.margin)}


_LEVEL = {
    "pass": N_("At {players} players, there is no clear difference between keeping and passing."),
    "drop": N_("At {players} players, there is no clear difference between keeping and dropping."),
}
_NO_FOLD = {
    "pass": N_("At {players} players, keep: no hand here clearly gains by passing."),
    "drop": N_("At {players} players, keep: no hand here clearly gains by dropping."),
}
# By the best class of opening that has a clear fold, from the second on.
_WEAK_HANDS = {
    "pass": (
        N_("At {players} players, think of passing only if you have no opening."),
        N_("At {players} players, think of passing only with 6 outs or fewer."),
        N_("At {players} players, think of passing only with 3 outs or fewer."),
        N_("At {players} players, think of passing only when two cards short of an opening."),
    ),
    "drop": (
        N_("At {players} players, think of dropping only if you have no opening."),
        N_("At {players} players, think of dropping only with 6 outs or fewer."),
        N_("At {players} players, think of dropping only with 3 outs or fewer."),
        N_("At {players} players, think of dropping only when two cards short of an opening."),
    ),
}
_SOME = {
    "pass": N_("At {players} players, pass where keeping shows a clear loss."),
    "drop": N_("At {players} players, drop where keeping shows a clear loss."),
}
_ONE = {
    "pass": N_("At {players} players, pass in this case: “{case}”."),
    "drop": N_("At {players} players, drop in this case: “{case}”."),
}
_FEES = {
    "pass": N_("Pass if your table's fee is below the figure, and keep if it is above."),
    "drop": N_("Drop if your table's fee is below the figure, and keep if it is above."),
}


def _keeping_title(decision: str, gains: Claims[Any], players: str) -> str:
    """Where no class clearly gains by folding."""
    if gains.every(1):
        return _("At {players} players, keep with every hand here.", players=players)
    return _((_NO_FOLD if gains.clear(1) else _LEVEL)[decision], players=players)


def _weak_hands_title(decision: str, best_class: int, players: str) -> str:
    return _(_WEAK_HANDS[decision][best_class - 1], players=players)


def _folding_title(decision: str, case: str | None, players: str) -> str:
    """`case` is named only if it stands out from the rest."""
    return _((_ONE if case else _SOME)[decision], players=players, case=case)


def _fee_title(decision: str) -> str:
    return _(_FEES[decision])
