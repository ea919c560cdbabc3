"""`dragulji.move_values`: the network's price of each move open where a record stops."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display.blocks import Block, Items, Lead, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.evaluation.evaluate import Evaluation, evaluate, is_mistake
from dragulji.analysis.evaluation.table_words import table_notes, turns_on_table
from dragulji.analysis.evaluation.words import say_loss, say_move
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.move import Move
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, UNKNOWN_RIVALS
from dragulji.analysis.records.sources import RecordSource, read_position
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.text.messages import _, check_language, current_language, speaking
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class MoveValues(Result):
    """What `dragulji.move_values` found. Moves are named as `Table.apply` takes them."""

    _evaluation: Evaluation
    _lang: str

    @property
    def best(self) -> str:
        return str(self._evaluation.best)

    @property
    def losses(self) -> dict[str, float]:
        """The chips that each legal move loses against the best, least first."""
        return {move: loss.value for move, loss in self._by_name.items()}

    @property
    def mistakes(self) -> list[str]:
        """The moves that a quick review would call mistakes."""
        return [move for move, loss in self._by_name.items() if is_mistake(loss)]

    @property
    def options(self) -> "pd.DataFrame":
        """The table has each action's loss with its interval, and whether it is a mistake."""
        import pandas as pd

        rows = {
            move: loss.columns("loss") | {"mistake": is_mistake(loss)}
            for move, loss in self._by_name.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("action")

    def reasons(self, action: str | None = None) -> list[str]:
        """Say why the best move beats this one, by default the least mistake. It may be nothing."""
        with speaking(self._lang):
            if action is not None and (not isinstance(action, str) or action not in self._by_name):
                moves = ", ".join(self._by_name)
                raise InputError(
                    _("the moves here are {moves}, not {move!r}", moves=moves, move=action)
                )
            return self._evaluation.reasons(None if action is None else Move.parse(action))

    def to_dict(self) -> dict[str, Any]:
        """Return all but the reasons, which take longer."""
        return {
            "seat": self._evaluation.position.seat,
            "round": self._evaluation.position.round,
            "kind": self._evaluation.kind(),
            "best": self.best,
            **self._evaluation.position.setting.to_dict(BEST_POLICY),
            "options": [
                {"action": move, **loss.entries("loss"), "mistake": is_mistake(loss)}
                for move, loss in self._by_name.items()
            ],
        }

    @property
    def _by_name(self) -> dict[str, Estimate]:
        return {str(move): loss for move, loss in self._evaluation.losses.items()}

    def _assumed(self) -> list[str]:
        position = self._evaluation.position
        named = position.setting.rivals
        return [
            *([_("Rivals: {opponents}.", opponents=named.name)] if named else []),
            *table_notes(position),
        ]

    def blocks(self) -> list[Block]:
        with speaking(self._lang):
            found = self._evaluation
            rows = [(say_move(move), say_loss(loss)) for move, loss in found.losses.items()]
            return [
                "\n".join(found.position.describe()),
                Lead(_("Best: {move}.", move=say_move(found.best))),
                Items(self.reasons()),
                *filter(None, [turns_on_table(found)]),
                TextTable((_("Option"), _("Chips lost")), rows),
                " ".join(
                    [
                        _("The prices are a network's, and the intervals are its usual error."),
                        *self._assumed(),
                    ]
                ),
            ]


def move_values(
    record: RecordSource,
    *,
    opponents: Policies | None = UNKNOWN_RIVALS,
    lang: str | None = None,
    rules: RulesLike = None,
) -> MoveValues:
    """Price every move of the seat whose move it is, from what it knew, as a quick review would.

    It takes milliseconds. Of an evening, it is the last deal.
    """
    lang = current_language() if lang is None else check_language(lang)
    with speaking(lang):
        return MoveValues(evaluate(read_position(record, opponents, rules)), lang)
