"""`dragulji.chase_prices` finds what chasing each bonus meld gains over ignoring it."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.plots import (
    Cell,
    Labels,
    claims_of,
    error_bars,
    label,
    legend,
    sample_note,
    zero_line,
)
from dragulji.analysis.display.result import Result
from dragulji.analysis.experiments.paired import adjusted_chips, hero_rows, in_chips, with_pilot
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.setting import Setting, read_settings
from dragulji.analysis.policies.opponents import Opponents, Policies
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike, without_folding
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.analysis.stats.accumulator import Accumulator, ByClass
from dragulji.analysis.stats.differences import paired_rate_gain
from dragulji.analysis.stats.intervals import UNKNOWN, Estimate, rate
from dragulji.analysis.studies.study import USUAL_SIZES
from dragulji.analysis.text.counts import Sizes, check_players, check_seed, parse_count
from dragulji.analysis.text.messages import _, pgettext
from dragulji.analysis.text.wording import listed
from dragulji.sim.base.errors import InputError, one_of
from dragulji.sim.play.job import Fields, Job, Start

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Target(NamedTuple):
    fact: str  # how much of it the dealt hand holds
    classes: tuple[str, ...]
    laid: str


TARGETS = {
    "super_sequence": Target(
        "at_super_sequence_cards", ("0", "1", "2", "3"), "laid_super_sequence"
    ),
    "super_group": Target("at_identical_pairs", ("0", "1", "2", "3+"), "laid_super_group"),
    "marriage": Target("at_marriage_cards", ("0", "1", "2"), "laid_marriage"),
    "gems": Target("at_gems", ("0", "1", "2+"), "laid_gem_super_group"),
}
EFFORTS = ("usual", "hard")
ANY = "any"
FEWEST_DEALS = 30  # for an interval: most deals play out alike, so a handful shows no spread


def meld_name(meld: str) -> str:
    return {
        "super_sequence": pgettext("chase", "super sequences"),
        "super_group": pgettext("chase", "super groups"),
        "marriage": pgettext("chase", "marriages"),
        "gems": pgettext("chase", "gems"),
    }[meld]


_COLUMNS = ("void", "gain", "ignoring", "chasing", "only_chasing")
_NO_DEALS = Accumulator.of({name: np.zeros(0) for name in _COLUMNS}, [])


class ChasePrices(Result):
    """What `dragulji.chase_prices` found."""

    def __init__(
        self,
        policy: Policy,
        opponents: Opponents | None,
        deals: int,
        seed: int,
        sums: dict[int, ByClass],
    ) -> None:
        self._opponents = opponents
        self._policy, self._deals, self._seed, self._sums = policy, deals, seed, sums

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each meld, table size, amount `held` when dealt, and `effort`."""
        import pandas as pd

        rows = []
        for meld, players in product(TARGETS, self._sums):
            for held, effort in product((ANY, *TARGETS[meld].classes), EFFORTS):
                sums = self._cell(meld, players, held, effort)
                weight = HARD_CHASE if effort == "hard" else self._policy.settings[meld]
                row = {"meld": meld, "players": players, "held": held, "effort": effort}
                row |= {"weight": weight, "deals": sums.count, "void_deals": sums.total("void")}
                for name, estimate in _figures(sums).items():
                    row |= estimate.columns(name)
                rows.append(row)
        return pd.DataFrame(rows)

    def plot(
        self, ax: "Axes | None" = None, *, players: int | None = None, column: str = "gain"
    ) -> "Axes":
        """Plot `gain` or `laid_gain` by table size; with `players`, by how much was dealt."""
        one_of("column", column, ("gain", "laid_gain"))
        if players is not None and check_players(players) not in self._sums:
            raise InputError(f"players must be one of those played: {list(self._sums)}")
        ax = plot_style.get_axes(ax, size=(9, 4.8))
        cells, places, centres = self._cells_along_axis(players)
        points = {
            (cell, effort): _figures(self._cell(*cell, effort))[column]
            for effort, cell in product(EFFORTS, cells)
        }
        series = [
            [(at, _plotted(points[cell, effort])) for at, cell in zip(places, cells, strict=True)]
            for effort in EFFORTS
        ]
        drawn = error_bars(ax, series, joined=False, percent=column == "laid_gain")
        zero_line(ax)
        ax.set_xticks(places, [held if players else str(size) for _meld, size, held in cells])
        for meld, centre in centres.items():
            above: dict[str, Any] = {
                "transform": ax.get_xaxis_transform(),
                "ha": "center",
                "va": "top",
            }
            ax.text(centre, 0.99, meld_name(meld).capitalize(), color=plot_style.INK, **above)
        for edge in places[:-1][np.diff(places) > 1]:
            ax.axvline(edge + 1, color=plot_style.GRID)
        ax.margins(y=0.15)
        x, y = _("Players"), _("Chips a deal, over ignoring it")
        if players:
            x = _(
                "Cards of the meld dealt (for super groups, pairs), at {players} players",
                players=players,
            )
        if column == "laid_gain":
            y = _("Extra deals that lay it")
        usual = plot_style.wrapped(_("As {policy} does", policy=self._policy.name), 20)
        legend(ax, drawn, [usual, _("Hard (weight {weight:g})", weight=HARD_CHASE)])
        cells_seen = {at: Cell(points[at], self._cell(*at[0], at[1]).count) for at in points}
        title = finding(cells_seen, column)
        label(ax, Labels(title, x, y, sample_note(self._deals)))
        return ax

    def _cells_along_axis(
        self, players: int | None
    ) -> tuple[list[tuple[str, int, str]], NDArray[np.float64], dict[str, float]]:
        """Each meld's cells side by side, their places on the axis, and each meld's centre."""
        cells: list[tuple[str, int, str]] = []
        places: list[float] = []
        centres = {}
        for gaps, (meld, target) in enumerate(TARGETS.items()):
            by_size = [(meld, size, ANY) for size in self._sums]
            group = [(meld, players, held) for held in target.classes] if players else by_size
            centres[meld] = len(cells) + gaps + (len(group) - 1) / 2
            places += range(len(cells) + gaps, len(cells) + gaps + len(group))
            cells += group
        return cells, np.array(places, float), centres

    def _cell(self, meld: str, players: int, held: str, effort: str) -> Accumulator:
        names, row = TARGETS[meld].classes, (list(TARGETS).index(meld), EFFORTS.index(effort))
        keys = [(*row, at) for at, name in enumerate(names) if held in (ANY, name)]
        return sum(
            (self._sums[players][key] for key in keys if key in self._sums[players]), _NO_DEALS
        )

    def blocks(self) -> list[Block]:
        rows = []
        for meld, players in product(TARGETS, self._sums):
            usual, hard = (_figures(self._cell(meld, players, ANY, effort)) for effort in EFFORTS)
            laid = (usual["laid_ignoring"], usual["laid_chasing"], hard["laid_chasing"])
            shares = (f"{share.value:.1%} ± {100 * share.margin:.1f}" for share in laid)
            rows.append(
                (
                    meld_name(meld).capitalize(),
                    str(players),
                    str(usual["gain"]),
                    str(hard["gain"]),
                    *shares,
                )
            )
        chips = _("Chasing"), _("Players"), _("Usual"), _("Hard")
        headers = (*chips, _("Laid ignoring"), _("Laid usual"), _("Laid hard"))
        notes = (
            _(
                "Chips a deal over ignoring it, for one player, with nobody passing; ± is a 95% "
                "interval."
            ),
            _("For gems, what is laid is the gem super group."),
        )
        return [TextTable(headers, rows), "\n".join(notes)]


def _plotted(figure: Estimate) -> Estimate:
    """A point with no interval would look surer than the rest."""
    return UNKNOWN if math.isnan(figure.low) else figure


def _figures(sums: Accumulator) -> dict[str, Estimate]:
    deals = sums.count
    lost = sums.total("only_chasing") + sums.total("ignoring") - sums.total("chasing")
    gain = in_chips(sums, "gain")
    return {
        "gain": gain if deals >= FEWEST_DEALS else Estimate(gain.value, math.nan, math.nan),
        "laid_ignoring": rate(sums.total("ignoring"), deals),
        "laid_chasing": rate(sums.total("chasing"), deals),
        "laid_gain": paired_rate_gain(sums.total("only_chasing"), lost, deals),
    }


def finding(cells: dict[tuple[tuple[str, int, str], str], Cell], column: str) -> str:
    paying = {meld for (meld, _players, _held), _effort in claims_of(cells).clear(1)}
    melds = [meld for meld in TARGETS if meld in paying]
    if column == "gain" or not melds:
        return paying_title(melds)
    return _("Chasing lays more of these: {melds}.", melds=listed(map(meld_name, melds)))


def paying_title(melds: Sequence[str]) -> str:
    """Of a table in which these melds have a clear gain somewhere."""
    if not melds:
        return _("No chase shows a clear gain.")
    return _("Chasing can pay for these: {melds}.", melds=listed(map(meld_name, melds)))


_FIELDS = (
    "reached",
    "chips",
    "void",
    *(field for target in TARGETS.values() for field in (target.fact, target.laid)),
)
_CHUNK = 250


def chase_prices(
    players: Sizes | None = None,
    *,
    deals: int | str = 20_000,
    policy: PolicyLike = DEFAULT_POLICY,
    opponents: Policies | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> ChasePrices:
    """Price chasing each bonus meld, as `policy` usually does and hard, against ignoring it.

    At each table size, `deals` deals are played every way by one player, with nobody passing. The
    others play their cards as `opponents` do, or else as `policy` does.
    """
    settings = read_settings(players, opponents, rules, USUAL_SIZES)
    deals, seed = parse_count("deals", deals, low=FEWEST_DEALS), check_seed(seed)
    usual = Policy(policy)
    if not TARGETS.keys() <= usual.settings.keys():
        raise InputError(f"{usual.name} has no settings for chasing; use a policy such as strong")
    sums = {}
    with open_workers(threads, scheduler) as workers:
        for setting in settings:
            label = f"{setting.players} players"
            job, coefficient = with_pilot(workers, chase_job(usual, setting, seed), deals, label)
            reduce = partial(_sums, coefficient)
            sums[setting.players] = workers.total(job, range(deals), reduce, label, _CHUNK)
    return ChasePrices(usual, settings[0].rivals, deals, seed, sums)


def chase_job(policy: Policy, setting: Setting, seed: int) -> Job:
    """Branch 0 is the usual play. Then, for each meld, ignoring it and chasing it hard."""
    usual = without_folding(policy)
    changes: list[dict[str, Any]] = [{meld: w} for meld in TARGETS for w in (0, HARD_CHASE)]
    policies = [usual, *(Policy(usual, **change) for change in changes)]
    return setting.never_folding(policy).seat(*policies).job(seed, _FIELDS, start=Start(round=1))


def _sums(coefficient: float, fields: Fields, chunk: range) -> ByClass:
    """Sum by meld, effort and class. A deal that ends before the hero's first turn has no hero."""
    own = hero_rows(fields)[1]
    chips, sums = adjusted_chips(own, coefficient), ByClass()
    for number, target in enumerate(TARGETS.values()):
        classes = np.minimum(own[target.fact][:, 0], len(target.classes) - 1)
        laid, ignoring = own[target.laid] > 0, 1 + 2 * number
        for effort, chasing in enumerate((0, ignoring + 1)):
            before, after = laid[:, ignoring], laid[:, chasing]
            results = {
                "void": own["void"][:, chasing] | own["void"][:, ignoring],
                "gain": chips[:, chasing] - chips[:, ignoring],
                **{"ignoring": before, "chasing": after, "only_chasing": after & ~before},
            }
            sums += ByClass.of(results, np.broadcast_arrays(number, effort, classes))
    return sums
