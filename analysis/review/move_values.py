"""`dragulji.move_values`: the network's price of each move open where a record stops."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dragulji.analysis.advice.position import Position
from dragulji.analysis.deals.record import DealRecord
from dragulji.analysis.deals.sources import RecordSource, read_records
from dragulji.analysis.display.blocks import Block, Items, Lead, TextTable
from dragulji.analysis.display.shown import Shown
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.reading.recorded import public_game
from dragulji.analysis.review import words
from dragulji.analysis.review.decisions import is_mistake, kind_of
from dragulji.analysis.review.judge import Judge
from dragulji.analysis.review.prices import Prices, network_prices
from dragulji.analysis.text.messages import _, check_language, current_language, speaking
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class MoveValues(Shown):
    """What `dragulji.move_values` found. Moves are named as `Table.apply` takes them."""

    _record: DealRecord
    _rules: Rules
    _prices: Prices
    _lang: str

    @property
    def best(self) -> str:
        return self._prices.best

    @property
    def losses(self) -> dict[str, float]:
        """The chips that each legal move loses against the best, least first."""
        return {move: loss.value for move, loss in self._prices.losses.items()}

    @property
    def mistakes(self) -> list[str]:
        """The moves that a quick review would call mistakes."""
        return [move for move, loss in self._prices.losses.items() if is_mistake(loss)]

    @property
    def options(self) -> "pd.DataFrame":
        """By action: the loss with its interval, and whether it is a mistake."""
        import pandas as pd

        rows = {
            move: loss.columns("loss") | {"mistake": is_mistake(loss)}
            for move, loss in self._prices.losses.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("action")

    def reasons(self, action: str | None = None) -> list[str]:
        """Why the best move beats this one, by default the least mistake. There may be none."""
        moves = list(self._prices.losses)
        with speaking(self._lang):
            if action is None:
                action = next(iter(self.mistakes), moves[-1])
            elif not isinstance(action, str) or action not in moves:
                raise InputError(
                    _(
                        "the moves here are {moves}, not {move!r}",
                        moves=", ".join(moves),
                        move=action,
                    )
                )
            return words.reasons_against(self._position, self.best, action, self._rules)

    def to_dict(self) -> dict[str, Any]:
        """Without the reasons, which take longer."""
        return {
            "seat": self._position.seat,
            "round": self._position.round,
            "kind": kind_of(self._prices.losses),
            "best": self.best,
            "options": [
                {"action": move, **loss.entries("loss"), "mistake": is_mistake(loss)}
                for move, loss in self._prices.losses.items()
            ],
        }

    @cached_property
    def _position(self) -> Position:
        return Position.from_record(self._record, self._rules)

    def _blocks(self) -> list[Block]:
        with speaking(self._lang):
            rows = [(words.say_move(m), words.say_loss(e)) for m, e in self._prices.losses.items()]
            return [
                "\n".join(self._position.describe()),
                Lead(_("Best: {move}.", move=words.say_move(self.best))),
                Items(self.reasons()),
                TextTable((_("Option"), _("Chips lost")), rows),
                _("The prices are a network's, and the intervals are its usual error."),
            ]


def move_values(
    record: RecordSource, *, lang: str | None = None, rules: RulesLike = None
) -> MoveValues:
    """Price every move of the seat whose move it is, from what it knew, as a quick review would.

    It takes milliseconds. Of an evening, it is the last deal.
    """
    lang = current_language() if lang is None else check_language(lang)
    with speaking(lang):
        last = read_records(record, rules)[-1]
        house = last._rules
        prices = network_prices(Judge(len(last._dealt), house), public_game(last, house))
    return MoveValues(last, house, prices, lang)
