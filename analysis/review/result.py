"""What a review found: as sentences, tables, JSON and a page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, Foldable, Heading, Items, Lead
from dragulji.analysis.display.result import Result
from dragulji.analysis.evaluation.words import say_loss
from dragulji.analysis.files.rules_file import rules_table
from dragulji.analysis.files.safe_files import check_new, write_new
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.model.setting import rules_note
from dragulji.analysis.policies.policy import UNKNOWN_RIVALS
from dragulji.analysis.review import page, views, words
from dragulji.analysis.review.decisions import (
    Decision,
    SeatDeal,
    Split,
    by_kind,
    by_player,
    total_of,
    worst_first,
)
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, ngettext, speaking
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

# Drawing a position and giving its reasons takes longer than pricing it.
_MISTAKES_IN_TEXT, _MISTAKES_EXPLAINED, _MOVES_ON_A_PAGE = 5, 50, 1000
_MISTAKES_UNFOLDED, _ROWS_IN_TEXT = 8, 100


@dataclass(frozen=True, repr=False, eq=False)
class Review(Result):
    """What `dragulji.review` found. Figures are chips, and a `loss` is positive."""

    _deals: tuple[SeatDeal, ...]
    _quick: bool
    _opponents: str | None  # None if they are unknown
    _rules: tuple[Rules, ...]
    _seed: int
    _lang: str

    @property
    def decisions(self) -> "pd.DataFrame":
        """Every decision, worst first: the move `made`, the `best` one, and the `loss`."""
        return _frame(map(_decision_row, self._ranked), _DECISION_COLUMNS)

    @property
    def deals(self) -> "pd.DataFrame":
        """A row for each seat reviewed in each deal: chips = luck − loss + rest."""
        return _frame(map(_deal_row, self._deals))

    @property
    def totals(self) -> "pd.DataFrame":
        """The same for each player: by name, or else by seat."""
        return _frame(self._total_rows())

    @property
    def kinds(self) -> "pd.DataFrame":
        """Each player's decisions, mistakes and loss, by kind of decision."""
        return _frame(self._kind_rows(), _KIND_COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji review --json` prints."""
        with speaking(self._lang):
            explained = {d: d.reasons() for d in self._mistakes[:_MISTAKES_EXPLAINED]}
            verdicts = [words.say_split(*each) for each in self._splits.items()]
        decisions = (_decision_row(d) | {"reasons": explained.get(d)} for d in self._ranked)
        totals = zip(self._total_rows(), verdicts, strict=True)
        return {
            "decisions": _entries(decisions),
            "deals": _entries(map(_deal_row, self._deals)),
            "totals": _entries(row | {"verdict": verdict} for row, verdict in totals),
            "kinds": _entries(self._kind_rows()),
            "quick": self._quick,
            "opponents": self._opponents or UNKNOWN_RIVALS,
            "rules": [*map(rules_table, self._rules)],
            "seed": self._seed,
        }

    def to_html(self) -> str:
        """The whole page, which asks for nothing outside itself."""
        with speaking(self._lang):
            blocks = [*self._findings(_MISTAKES_EXPLAINED, len(self._deals)), *self._every_move()]
            return page.page_of(self._title(), [*blocks, *self._method()])

    def save(self, path: FilePath) -> None:
        """Write the page to a new HTML file."""
        with speaking(self._lang):
            check_page_path(path)
            write_new(path, self.to_html().encode())

    def blocks(self) -> list[Block]:
        """With every sentence made, since they are rendered outside the language."""
        with speaking(self._lang):
            blocks = [*self._findings(_MISTAKES_IN_TEXT, _ROWS_IN_TEXT), *self._method()]
            own = views.DecisionView | views.SplitView
            return [p for b in blocks for p in (b.parts() if isinstance(b, own) else [b])]

    @cached_property
    def _ranked(self) -> list[Decision]:
        return worst_first(Split(self._deals).decisions)

    @cached_property
    def _mistakes(self) -> list[Decision]:
        return [decision for decision in self._ranked if decision.is_mistake]

    @cached_property
    def _splits(self) -> dict[str | int, Split]:
        return by_player(self._deals)

    @property
    def _deal_count(self) -> int:
        return len({deal.deal for deal in self._deals})

    def _total_rows(self) -> Iterator[Row]:
        for player, split in self._splits.items():
            yield _player_row(player) | {"deals": len(split.deals)} | _split_row(split)

    def _kind_rows(self) -> Iterator[Row]:
        for player, split in self._splits.items():
            for kind, own in by_kind(split.decisions).items():
                yield _player_row(player) | {
                    "kind": kind,
                    "decisions": len(own),
                    "mistakes": sum(each.is_mistake for each in own),
                    "loss": total_of(own),
                }

    def _title(self) -> str:
        return ngettext("Review of {n:,} deal", "Review of {n:,} deals", self._deal_count)

    def _lead(self) -> str:
        count = ngettext(
            "{n:,} decision was priced.", "{n:,} decisions were priced.", len(self._ranked)
        )
        if not self._mistakes:
            return " ".join([count, _("No mistake was found.")])
        found = ngettext(
            "{n:,} was a mistake. The worst cost {loss} chips.",
            "{n:,} were mistakes. The worst cost {loss} chips.",
            len(self._mistakes),
            loss=say_loss(self._mistakes[0].loss),
        )
        return " ".join([count, found])

    def _findings(self, most_mistakes: int, most_rows: int) -> Iterator[Block]:
        shown = [
            views.DecisionView(d, self._deal_count > 1) for d in self._mistakes[:most_mistakes]
        ]
        yield Lead(self._lead())
        yield from (Heading(_("Unlucky or bad?")), views.SplitView(self._splits))
        if shown:
            yield from (Heading(_("The worst mistake")), shown[0])
        if shown[1:]:
            yield Heading(_("The next worst mistakes"))
            yield from shown[1:_MISTAKES_UNFOLDED]
        if folded := shown[_MISTAKES_UNFOLDED:]:
            yield Foldable(ngettext("{n} more mistake", "{n} more mistakes", len(folded)), folded)
        if more := len(self._mistakes) - len(shown):
            yield ngettext(
                "{n:,} smaller mistake is not drawn here.",
                "{n:,} smaller mistakes are not drawn here.",
                more,
            )
        if self._ranked:
            yield from (Heading(_("By kind of decision")), views.kinds_table(self._splits))
        if self._deal_count > 1 and len(self._deals) <= most_rows:
            yield from (Heading(_("Deal by deal")), views.deals_table(self._deals))

    def _every_move(self) -> Iterator[Block]:
        if 0 < len(self._ranked) <= _MOVES_ON_A_PAGE:
            yield from (Heading(_("Every move")), *page.every_move(self._deals))

    def _method(self) -> list[Block]:
        return [Heading(_("How to read it")), Items(list(self._notes()))]

    def _notes(self) -> Iterator[str]:
        yield _("Each move is priced from what the player knew, with 95% intervals.")
        if rolled := [each.rollouts for each in self._ranked if each.rollouts]:
            yield ngettext(
                "{n:,} doubtful decision was played out against {opponents}, up to {most:,} "
                "times a move, with seed {seed}. A network priced the others.",
                "{n:,} doubtful decisions were played out against {opponents}, up to {most:,} "
                "times a move, with seed {seed}. A network priced the others.",
                len(rolled),
                opponents=self._opponents or _("unknown rivals"),
                most=max(rolled),
                seed=self._seed,
            )
        else:
            yield _("The prices are a network's, and the intervals are its usual error.")
        yield (
            _("Rivals: {opponents}.", opponents=self._opponents)
            if self._opponents
            else _("The rivals are unknown, and are judged by their play up to each move.")
        )
        yield from filter(None, map(rules_note, self._rules))
        yield _("The sums count every price, though a small or unsure one is not called a mistake.")
        yield _("Luck is all that the player's own moves do not explain: cards, and others' play.")
        if any(deal.chips is None for deal in self._deals):
            yield _("In a deal with no result, luck is that of the cards that the record tells.")


def check_page_path(path: FilePath) -> None:
    """Refuse, before the work is done, a file that `Review.save` would refuse."""
    if isinstance(path, str | PathLike) and not fspath(path).lower().endswith((".html", ".htm")):
        raise InputError(_("the review is a page, so {path} must end in .html", path=path))
    check_new(path)


# Of the tables that can be empty.
_LOSS_COLUMNS = ("loss", "loss_low", "loss_high")
_DECISION_COLUMNS = (
    *("deal", "seat", "name", "round", "turn", "kind", "made", "best"),
    *(*_LOSS_COLUMNS, "mistake", "rollouts"),
)
_KIND_COLUMNS = ("name", "seat", "kind", "decisions", "mistakes", *_LOSS_COLUMNS)


def _decision_row(decision: Decision) -> Row:
    position = decision.position
    return {
        **{"deal": decision.deal, "seat": position.seat, "name": decision.name},
        **{"round": position.round, "turn": decision.turn, "kind": decision.kind},
        **{"made": str(decision.made), "best": str(decision.best), "loss": decision.loss},
        **{"mistake": decision.is_mistake, "rollouts": decision.rollouts},
    }


def _deal_row(deal: SeatDeal) -> Row:
    return {"deal": deal.deal, "seat": deal.seat, "name": deal.name} | _split_row(Split((deal,)))


def _player_row(player: str | int) -> Row:
    named = isinstance(player, str)
    return {"name": player if named else None, "seat": None if named else player}


def _split_row(split: Split) -> Row:
    parts = {"chips": split.chips, "luck": split.luck, "loss": split.loss, "rest": split.rest}
    return parts | {"mistakes": split.mistakes, "card_luck": split.luck}


def _spread(row: Row, as_json: bool) -> Row:
    spread: Row = {}
    for name, value in row.items():
        if isinstance(value, Estimate):
            spread |= value.entries(name) if as_json else value.columns(name)
        else:
            spread[name] = value
    return spread


def _entries(rows: Iterable[Row]) -> list[Row]:
    return [_spread(row, as_json=True) for row in rows]


def _frame(rows: Iterable[Row], columns: tuple[str, ...] | None = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame([_spread(row, as_json=False) for row in rows], columns=columns)
