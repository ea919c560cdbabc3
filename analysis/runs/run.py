"""`dragulji.Run`: the deals that were played, and what they show."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.opponents import Policies, read_policies
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.runs.derived import ENDINGS, FEATURES, with_derived
from dragulji.analysis.runs.folder import Contents, RunFolder
from dragulji.analysis.runs.manifest import Manifest, read_manifest
from dragulji.analysis.runs.parts import COLUMNS, LABELS
from dragulji.analysis.runs.played_again import PlayedDeals, chunks_asked
from dragulji.analysis.runs.replay import Replay, check_deal, replay_deals
from dragulji.analysis.stats.intervals import Estimate, mean_from_sums, rate, reach_of
from dragulji.analysis.text.counts import is_several
from dragulji.analysis.text.wording import counted
from dragulji.sim.base.errors import InputError, one_of
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.observation.conditions import FACT_NAMES

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from dragulji.analysis.hands.classes import By

MAX_CELLS = 250_000_000  # of `Run.rows`: about a gigabyte

_ALL_COLUMNS = (*COLUMNS, *FEATURES, *ENDINGS)
_OUTCOMES = tuple(name for name in _ALL_COLUMNS if name not in ("deal", "seat", "policy", *LABELS))

Columns = str | Iterable[str]
Deals = range | int | str | None


class Run(Result):
    """What `dragulji.simulate` and `dragulji.load_run` give. Its rows stay on disk."""

    def __init__(
        self,
        manifest: Manifest,
        contents: Contents,
        folder: RunFolder | None,
        lineup: Sequence[Policy] = (),
    ) -> None:
        self.manifest, self._folder, self.lineup = manifest, folder, lineup
        self._totals, self._parts = contents.totals, contents.parts

    @property
    def players(self) -> int:
        return self.manifest.players

    @property
    def deals(self) -> int:
        return self._totals.deals

    @property
    def seed(self) -> int:
        return self.manifest.seed

    @property
    def rules(self) -> Rules:
        return self.manifest.rules_played

    @property
    def checksum(self) -> str:
        """Of every move and outcome."""
        return self._totals.checksum

    def summary(self) -> "pd.DataFrame":
        """By seat: `policy`, `deals`, and `chips` and the rates with their intervals."""
        import pandas as pd

        rows = []
        for seat, policy, figures in self._seats():
            row: dict[str, object] = {"seat": seat, "policy": policy, "deals": self.deals}
            for name, figure in figures.items():
                row |= figure.columns(name)
            rows.append(row)
        return pd.DataFrame(rows).set_index("seat")

    def expected_chips(self, by: "By" = "seat", *, of: str = "chips") -> "pd.DataFrame":
        """Mean chips for each combination of the columns `by`, with counts and intervals.

        `by` also takes any feature of the hand as dealt, `opening`, a condition or a function, as
        in `keep_values`. `of` can pick another outcome, such as `won` or `chips_gems`. The table
        shows who held what, not what a choice causes.
        """
        from dragulji.analysis.runs.tables import grouped_means

        levels = _checked_levels(by)
        if "deal" in levels:
            raise InputError("the chips of every deal sum to zero; group by other columns")
        if isinstance(of, str) and of == "status":
            raise InputError(f"status has no mean; choose from {', '.join(ENDINGS)}")
        one_of("outcome", of, _OUTCOMES)
        return grouped_means(self._classed(levels, of), list(levels), of)

    def _classed(self, levels: dict[str, Any], of: str) -> Iterator["pd.DataFrame"]:
        """Yield the rows with a column for each level. A function sees all the hands at once."""
        import pandas as pd

        from dragulji.analysis.hands.classes import class_column, facts_named, is_condition

        made = [
            name
            for name, function in levels.items()
            if function or name == "opening" or is_condition(name)
        ]
        wanted = [*(name for name in levels if name not in made), "deal", of]
        wanted += (
            FACT_NAMES
            if any(levels.values())
            else [fact for name in made for fact in facts_named(name)]
        )
        batches = self._read(list(dict.fromkeys(wanted)))
        if any(levels.values()):
            cards = self.hands()[["open", "cards"]]
            batches = iter([pd.concat(batches, ignore_index=True).join(cards)])
        for rows in batches:
            yield rows.assign(**{name: class_column(name, levels[name], rows) for name in made})

    def plot_expected_chips(
        self, by: "By" = "seat", *, of: str = "chips", ax: "Axes | None" = None
    ) -> "Axes":
        """Plot `expected_chips` by one column, or by two with a series for each of the second."""
        from dragulji.analysis.runs.plot import plot_chips

        levels = _checked_levels(by)
        keys = [function or name for name, function in levels.items()]
        if len(keys) > 2:
            raise InputError(f"a plot takes one or two columns, not {len(keys)}")
        return plot_chips(self.expected_chips(keys, of=of), self._size(), ax)

    def meld_frequencies(self) -> "pd.DataFrame":
        """By meld: the share of all hands that were `dealt` it, ever `held` it, and `laid` it."""
        from dragulji.analysis.runs import tables as run_tables

        return run_tables.meld_frequencies(self._read(run_tables.MELD_COLUMNS), self.players)

    def deal_lengths(self) -> "pd.DataFrame":
        """By the round in which they ended: `deals`, how many were void, and their `share`."""
        from dragulji.analysis.runs import tables as run_tables

        return run_tables.deal_lengths(self._read(run_tables.LENGTH_COLUMNS))

    def batches(self, columns: Columns | None = None) -> Iterator["pd.DataFrame"]:
        """The rows in order, some thousands at a time. A deal's seats are never split."""
        from dragulji.analysis.runs.tables import as_frame

        wanted = COLUMNS if columns is None else _checked_columns(columns)
        folder, manifest = self._folder, self.manifest
        if folder is None:
            raise InputError("this run kept only its totals; simulate it without rows=False")

        def stored(names: Sequence[str]) -> Iterator["pd.DataFrame"]:
            for part in self._parts:
                yield as_frame(folder.rows(manifest, part, names), manifest.names)

        if set(wanted) <= set(COLUMNS):
            return stored(wanted)
        return with_derived(self._played(), self._players, stored, wanted)

    def rows(self, columns: Columns | None = None) -> "pd.DataFrame":
        """One row for each seat of each deal, all in memory."""
        import pandas as pd

        wanted = COLUMNS if columns is None else _checked_columns(columns)
        if (cells := self.deals * self.players * len(wanted)) > MAX_CELLS:
            raise InputError(
                f"that is {cells:,} values, over the limit of {MAX_CELLS:,}; "
                "ask for fewer columns, or use batches()"
            )
        return pd.concat(self._read(wanted), ignore_index=True)

    def hands(
        self, deals: Deals = None, *, batches: bool = False, threads: int | None = None
    ) -> Any:
        """A DataFrame of each seat's `cards` as dealt, with `deal`, `seat` and `open`.

        `deals` is a range of deals, or a count of the first ones. With `batches`, the result is an
        iterator of DataFrames.
        """
        from dragulji.analysis.runs.played_again import as_tables, hands_piece

        chunks = chunks_asked(deals, self.deals)
        pieces = self._played().dealt_again(chunks, hands_piece, threads)
        return as_tables(pieces, chunks, self.players, batches)

    def turns(
        self,
        deals: Deals = None,
        *,
        batches: bool = False,
        policy: Policies | None = None,
        threads: int | None = None,
    ) -> Any:
        """A DataFrame of every turn: the state before it, the move, and how the deal ended.

        `deals` and `batches` are as in `hands`, and `policy` as in `replay`.
        """
        from dragulji.analysis.runs.played_again import TURN_FIELDS, as_tables, turns_piece

        played = self._played()
        chunks = chunks_asked(deals, self.deals)
        pieces = played.played_again(
            self._players(policy), TURN_FIELDS, chunks, turns_piece, threads
        )
        return as_tables(pieces, chunks, played.turns_a_deal, batches)

    def replay(
        self, deal: int, *, seat: int | None = None, policy: Policies | None = None
    ) -> Replay:
        """The deal, move by move. A loaded run needs any `policy` that has your own code in it."""
        deal = check_deal(deal, self.deals)
        return next(replay_deals(self.manifest, self._folder, self._players(policy), [deal], seat))

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji simulate --json` prints."""
        totals, seats = self._totals, []
        for seat, policy, figures in self._seats():
            entry: dict[str, object] = {"seat": seat, "policy": policy}
            for name, figure in figures.items():
                entry |= figure.entries(name)
            seats.append(entry)
        return {
            "players": self.players,
            "deals": self.deals,
            "seed": self.seed,
            "turns": totals.turns,
            **self._turns().entries("turns_per_deal"),
            "void_deals": totals.void_deals,
            "checksum": self.checksum,
            "seats": seats,
        }

    def __repr__(self) -> str:
        return f"<Run: {self._size()}, checksum {self.checksum}>"

    def blocks(self) -> list[Block]:
        headers = ("Seat", "Policy", "Chips a deal", "Wins", "Passes", "Drops")
        return [
            f"{self._size()}, {'default' if self.rules == Rules() else 'house'} rules",
            TextTable(headers, self._summary_rows(), left=(1,)),
            "\n".join(self._footnotes()),
        ]

    def _players(self, policy: Policies | None = None) -> Sequence[Policy]:
        if policy is not None or not self.lineup:
            self.lineup = self.manifest.lineup(() if policy is None else read_policies(policy))
        return self.lineup

    def _played(self) -> PlayedDeals:
        return PlayedDeals(self.manifest, self._folder, self._parts, self._totals)

    def _read(self, columns: Iterable[str]) -> Iterator["pd.DataFrame"]:
        batches = self.batches(columns)
        with progress_bar("Reading the run", len(self._parts)) as advance:
            for batch in batches:
                yield batch
                advance(1)

    def _seats(self) -> Iterator[tuple[int, str, dict[str, Estimate]]]:
        totals = self._totals
        for at, name in enumerate(self.manifest.names):
            figures = {
                "chips": mean_from_sums(self.deals, totals.chips[at], totals.chips_squared[at]),
                "win_rate": rate(totals.wins[at], self.deals),
                "pass_rate": rate(totals.passes[at], self.deals),
                "drop_rate": rate(totals.drops[at], self.deals),
            }
            yield at + 1, name, figures

    def _turns(self) -> Estimate:
        return mean_from_sums(self.deals, self._totals.turns, self._totals.turns_squared)

    def _size(self) -> str:
        return f"{counted(self.deals, 'deal')}, {self.players} players, seed {self.seed}"

    def _summary_rows(self) -> list[Sequence[str | int]]:
        rows: list[Sequence[str | int]] = []
        for seat, policy, figures in self._seats():
            chips, *rates = figures.values()
            shown = map(_as_percent, rates)
            rows.append((seat, cell_text(policy), _with_margin(chips, "+.2f"), *shown))
        return rows

    def _footnotes(self) -> list[str]:
        return [
            f"Turns a deal: {_with_margin(self._turns(), '.2f')}",
            f"Void deals: {self._totals.void_deals:,}",
            f"Checksum: {self.checksum}",
            "Each ± is a 95% interval.",
        ]


def load_run(path: FilePath) -> Run:
    """Open a stored run. Every part is checked: an unfinished or damaged run is refused."""
    folder = RunFolder(path)
    manifest = read_manifest(folder.shown)
    contents = folder.examine(manifest)
    if problems := contents.problems(manifest.deals):
        raise InputError(
            f"the run {folder.shown} has {contents.totals.deals:,} sound deals of "
            f"{manifest.deals:,}: {'; '.join(problems)}; {folder.how_to_finish()}"
        )
    if contents.totals.deals != manifest.deals:
        raise InputError(
            f"the run {folder.shown} has parts beyond its {manifest.deals:,} deals; "
            f"to take them in, resume it with --deals {contents.parts[-1].deals.stop}"
        )
    return Run(manifest, contents, folder)


def _checked_columns(columns: Columns) -> list[str]:
    names = [*columns] if is_several(columns) else [columns]
    if not names:
        raise InputError("name at least one column")
    return list(dict.fromkeys(one_of("column", name, _ALL_COLUMNS) for name in names))


def _as_percent(share: Estimate) -> str:
    return f"{100 * share.value:.1f}% ± {100 * reach_of(share):.1f}"


def _with_margin(figure: Estimate, style: str) -> str:
    known = figure.margin >= 0  # one deal has no interval
    return f"{figure.value:{style}}" + f" ± {figure.margin:.2f}" * known


def _checked_levels(by: "By") -> dict[str, Any]:
    """Return the levels to group by, each with its function if it has one."""
    from dragulji.analysis.hands.classes import is_condition, read_classes

    given: list[Any] = list(islice(by, 100)) if is_several(by) else [by]
    made = [
        each
        for each in given
        if callable(each) or (isinstance(each, str) and (each == "opening" or is_condition(each)))
    ]
    plain = [each for each in given if not any(each is other for other in made)]
    names = _checked_columns(plain) if plain or not made else []
    levels = read_classes(given, names)
    return levels if "players" in names else {k: v for k, v in levels.items() if k != "players"}
