"""`dragulji.chase_prices`: what chasing each bonus meld gains or loses against ignoring it."""

import math
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.compute.paired import hero_rows
from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, Shown, TextTable
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.policy import DEFAULT_POLICY, Policy, PolicyLike, without_folding
from dragulji.analysis.policies.spec import HARD_CHASE
from dragulji.analysis.stats.differences import paired_rate_gain
from dragulji.analysis.stats.intervals import Estimate, mean_from_sums, rate
from dragulji.analysis.studies.sizes import USUAL_SIZES, Sizes, table_sizes
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import Branch, Fields, Job, Start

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
NAMES = {meld: meld.replace("_", " ").removesuffix("s") + "s" for meld in TARGETS}
EFFORTS = ("usual", "hard")
ANY = "any"
_FIELDS = (
    "reached",
    "chips",
    "void",
    *(field for target in TARGETS.values() for field in (target.fact, target.laid)),
)
_SUMS = ("deals", "void", "gain", "gain_squared", "ignoring", "chasing", "only_chasing")
_MOST_CLASSES = max(len(target.classes) for target in TARGETS.values())
_FEWEST_DEALS = 30  # for an interval: most deals play out alike, so a handful shows no spread
_CHUNK = 250


class ChasePrices(Shown):
    """What `dragulji.chase_prices` found."""

    def __init__(self, policy: Policy, deals: int, seed: int, sums: dict[int, Any]) -> None:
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
                row |= {"weight": weight, "deals": sums["deals"], "void_deals": sums["void"]}
                for name, estimate in _figures(sums).items():
                    row |= estimate.columns(name)
                rows.append(row)
        return pd.DataFrame(rows)

    def plot(
        self, ax: "Axes | None" = None, *, players: int | None = None, column: str = "gain"
    ) -> "Axes":
        """Plot `gain` or `laid_gain` by table size; with `players`, by how much was dealt."""
        from matplotlib.ticker import PercentFormatter

        if column not in ("gain", "laid_gain"):
            raise unknown_name("column", column, ("gain", "laid_gain"))
        if players is not None and players not in self._sums:
            raise InputError(f"players must be one of those played: {list(self._sums)}")
        ax = plot_style.get_axes(ax, size=(9, 4.8))
        cells, places, centres = self._cells_along_axis(players)
        points = {
            (cell, effort): _figures(self._cell(*cell, effort))[column]
            for effort, cell in product(EFFORTS, cells)
        }
        hard, usual = f"Hard (weight {HARD_CHASE:g})", f"As {self._policy.name} does"
        for effort, label, shift, style in zip(
            EFFORTS, (usual, hard), (-0.14, 0.14), ("o", "s"), strict=True
        ):
            found = np.array([points[cell, effort] for cell in cells])
            values = np.where(np.isnan(found[:, 1]), np.nan, found[:, 0])
            errors = abs(found[:, 1:].T - values)
            colour = plot_style.VERMILION if effort == "hard" else plot_style.BLUE
            ax.errorbar(places + shift, values, errors, fmt=style, color=colour, label=label)
        ax.axhline(0, color=plot_style.MUTED, linewidth=0.8)
        ax.set_xticks(places, [held if players else str(size) for _, size, held in cells])
        for meld, centre in centres.items():
            above: dict[str, Any] = {
                "transform": ax.get_xaxis_transform(),
                "ha": "center",
                "va": "top",
            }
            ax.text(centre, 0.99, NAMES[meld].capitalize(), color=plot_style.INK, **above)
        for edge in places[:-1][np.diff(places) > 1]:
            ax.axvline(edge + 1, color=plot_style.GRID)
        ax.margins(y=0.15)
        if column == "laid_gain":
            ax.yaxis.set_major_formatter(PercentFormatter(1))
        dealt = f"Cards of the meld dealt (for super groups, pairs), at {players} players"
        plot_style.label_axes(
            ax,
            plot_style.wrapped(_finding(points, column, by_held=bool(players)), 80),
            f"{dealt if players else 'Players'}\n{self._deals:,} deals a table, 95% intervals",
            "Chips a deal, over ignoring it" if column == "gain" else "Extra deals that lay it",
        )
        legend = ax.legend(frameon=False, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.2))
        for text in legend.get_texts():
            text.set_parse_math(False)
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

    def _cell(self, meld: str, players: int, held: str, effort: str) -> dict[str, int]:
        classes = self._sums[players][list(TARGETS).index(meld), EFFORTS.index(effort)]
        sums = classes.sum(axis=0) if held == ANY else classes[TARGETS[meld].classes.index(held)]
        return dict(zip(_SUMS, map(int, sums), strict=True))

    def _blocks(self) -> list[Block]:
        rows = []
        for meld, players in product(TARGETS, self._sums):
            usual, hard = (_figures(self._cell(meld, players, ANY, effort)) for effort in EFFORTS)
            laid = (usual["laid_ignoring"], usual["laid_chasing"], hard["laid_chasing"])
            shares = (f"{share.value:.1%} ± {100 * share.margin:.1f}" for share in laid)
            rows.append(
                (
                    NAMES[meld].capitalize(),
                    str(players),
                    str(usual["gain"]),
                    str(hard["gain"]),
                    *shares,
                )
            )
        headers = (
            "Chasing",
            "Players",
            "Usual",
            "Hard",
            "Laid ignoring",
            "Laid usual",
            "Laid hard",
        )
        return [
            TextTable(headers, rows),
            f"Chips a deal over ignoring it, for one player at a table of {self._policy.name} with "
            f"nobody passing.\n{self._deals:,} deals a table from seed {self._seed}; ± is a 95% "
            "interval. For gems, what is laid is the gem super group.",
        ]


def chase_prices(
    players: Sizes = USUAL_SIZES,
    *,
    deals: int | str = 20_000,
    policy: PolicyLike = DEFAULT_POLICY,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> ChasePrices:
    """Price chasing each bonus meld, as `policy` usually does and hard, against ignoring it.

    At each table size, `deals` deals are played every way by one player, with nobody passing.
    """
    sizes = table_sizes(players)
    deals, seed = parse_count("deals", deals, low=_FEWEST_DEALS), check_seed(seed)
    usual, house = Policy(policy), resolve_rules(rules)
    if not TARGETS.keys() <= usual.settings.keys():
        raise InputError(f"{usual.name} has no settings for chasing; use a policy such as strong")
    with open_workers(threads, scheduler) as workers:
        sums = {
            size: workers.total(
                chase_job(usual, size, house, seed),
                range(deals),
                sums_of,
                f"{size} players",
                _CHUNK,
            )
            for size in sizes
        }
    return ChasePrices(usual, deals, seed, sums)


def chase_job(policy: Policy, players: int, rules: Rules, seed: int) -> Job:
    """Branch 0 is the usual play. Then, for each meld, ignoring it and chasing it hard."""
    usual = without_folding(policy)
    changes: list[dict[str, Any]] = [{meld: w} for meld in TARGETS for w in (0, HARD_CHASE)]
    policies = [usual, *(Policy(usual, **change) for change in changes)]
    branches = tuple(Branch((0,) * players, hero_plays=n) for n in range(len(policies)))
    seated = tuple(each._seated(players, rules) for each in policies)
    return Job(rules, seated, branches, seed, _FIELDS, Start(round=1))


def sums_of(fields: Fields, chunk: range) -> NDArray[np.int64]:
    """[meld, effort, class, sum]. A deal that ends before the hero's first turn has no hero."""
    own = hero_rows(fields)[1]
    sums = np.zeros((len(TARGETS), len(EFFORTS), _MOST_CLASSES, len(_SUMS)), np.int64)
    for number, target in enumerate(TARGETS.values()):
        classes = np.minimum(own[target.fact][:, 0], len(target.classes) - 1)
        laid, ignoring = own[target.laid] > 0, 1 + 2 * number
        for effort, chasing in enumerate((0, ignoring + 1)):
            gain = own["chips"][:, chasing] - own["chips"][:, ignoring]
            void = own["void"][:, chasing] | own["void"][:, ignoring]
            before, after = laid[:, ignoring], laid[:, chasing]
            columns = np.ones_like(gain), void, gain, gain**2, before, after, after & ~before
            np.add.at(sums[number, effort], classes, np.column_stack(columns))
    return sums


def _figures(sums: dict[str, int]) -> dict[str, Estimate]:
    deals = sums["deals"]
    lost = sums["only_chasing"] + sums["ignoring"] - sums["chasing"]
    gain = mean_from_sums(deals, sums["gain"], sums["gain_squared"])
    return {
        "gain": gain if deals >= _FEWEST_DEALS else Estimate(gain.value, math.nan, math.nan),
        "laid_ignoring": rate(sums["ignoring"], deals),
        "laid_chasing": rate(sums["chasing"], deals),
        "laid_gain": paired_rate_gain(sums["only_chasing"], lost, deals),
    }


def _finding(
    points: dict[tuple[tuple[str, int, str], str], Estimate], column: str, by_held: bool
) -> str:
    """Names the surest gain: the largest is often a thin class's noise."""
    clear = {key: each for key, each in points.items() if each.low > 0}
    if not clear:
        return "No chase shows a clear gain"
    ((meld, players, held), effort), best = max(clear.items(), key=lambda item: item[1].low)
    chase = f"chasing {NAMES[meld]}{' hard' * (effort == 'hard')}"
    where = f"with {held} dealt" if by_held else f"at {players} players"
    if column == "gain":
        return f"The surest gain is from {chase} {where}: {best} chips a deal"
    return f"The surest rise is from {chase} {where}: {100 * best.value:.1f} more deals in 100"
