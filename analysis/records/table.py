"""`dragulji.Table` is one deal, stepped from Python."""

from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.model.move import Move, Turn
from dragulji.analysis.records.decisions import last_position
from dragulji.analysis.records.record import DealRecord, seen_from
from dragulji.analysis.text.counts import MAX_DEALS, check_players, check_seed
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import (
    DISCARD,
    DISCARDING,
    DROP,
    GO_OUT,
    NOBODY,
    OVER,
    PASS,
    PILE,
    IllegalMoveError,
)
from dragulji.sim.base.cards import card_name
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.game.stepper import Stepper

if TYPE_CHECKING:
    from dragulji.analysis.policies.opponents import Policies
    from dragulji.analysis.policies.policy import PolicyLike
    from dragulji.analysis.records.choices import Choices


class Table:
    """The deal that `simulate` gives for this seed and number, with every move left to you."""

    def __init__(
        self, players: int = 4, seed: int = 0, deal: int = 0, rules: RulesLike = None
    ) -> None:
        players, number = check_players(players), whole_number("deal", deal, 0, MAX_DEALS)
        self._rules = resolve_rules(rules)
        self.stepper = Stepper(players, check_seed(seed), number, self._rules)
        self._choices: Choices | None = None
        self._before_pile: Any = None  # the view before this turn's draw, if that took the pile
        dealt = tuple(tuple(self.stepper.hand(seat)) for seat in range(players))
        open_card = int(self.stepper.game.seen.rules.open_card)
        self._record = DealRecord(open_card, dealt, (), number, rules=self._rules)

    @property
    def over(self) -> bool:
        return bool(self.stepper.game.phase == OVER)

    @property
    def seat(self) -> int | None:
        """Whose move it is, from 1. None once the deal is over."""
        return None if self.over else int(self.stepper.game.turn) + 1

    @property
    def round(self) -> int:
        return int(self.stepper.game["round"])

    @property
    def open(self) -> str:
        return card_name(self._record.open_card)

    @property
    def cards(self) -> list[str]:
        """Those of the player whose move it is."""
        return [] if self.over else [*map(card_name, self.stepper.hand(self.stepper.game.turn))]

    @property
    def pile_top(self) -> str | None:
        game = self.stepper.game
        return card_name(int(game.pile[game.pile_height - 1])) if game.pile_height else None

    @property
    def legal_actions(self) -> list[str]:
        """Such as "pass", "drop", "stock", "pile", "discard 7H" and "out 7H"."""
        return [str(Move.decoded(*move)) for move in self.stepper.legal_moves()]

    @property
    def chips(self) -> list[int]:
        """Net, by seat. All zero until the deal is over."""
        return self.stepper.chips()

    def choice(self, policy: "PolicyLike", opponents: "Policies | None" = None) -> str:
        """Return the action that the policy would take now, from what this seat sees.

        It is not made. `opponents` sit in the seats after this one; by default they play alike.
        """
        from dragulji.analysis.records.choices import Choices  # stepping alone needs no bots

        if self.over:
            raise InputError(_("the deal is over"))
        if self._choices is None:
            game = self.stepper.game
            self._choices = Choices(int(game.players), self._rules, self._record.number or 0)
        return str(
            Move.decoded(
                *self._choices.move(policy, self.stepper.view(), self._before_pile, opponents)
            )
        )

    def apply(self, action: str) -> None:
        """Make a move. An illegal one raises InputError, and changes nothing."""
        move = Move.parse(action)
        kind, card = move.code, move.card
        game, moves = self.stepper.game, self._record.turns
        seat, before = int(game.turn) + 1, self.stepper.view() if kind == PILE else None
        try:
            self.stepper.apply(kind, card)
        except IllegalMoveError:
            reason = (
                _("the deal is over")
                if self.over
                else last_position(self._record).why_illegal(move)
            )
            raise InputError(reason) from None
        self._before_pile = before
        if kind >= DISCARD:
            moves = (*moves[:-1], replace(moves[-1], discard=card, out=kind == GO_OUT))
        elif kind in (PASS, DROP):
            moves += (Turn(seat, move.action),)
        elif game.phase == DISCARDING:  # else the stock had run out, and the deal is void
            moves += (Turn(seat, move.action, int(game.drawn)),)
        self._record = replace(self._record, turns=moves)
        if self.over:
            void = bool(game.winner == NOBODY)
            self._record = replace(self._record, chips=tuple(self.chips), void=void)

    def record(self, seat: int | None = None) -> DealRecord:
        """The deal so far: everything, or only what that seat saw."""
        if seat is None:
            return self._record
        return seen_from(self._record, whole_number("seat", seat, 1, len(self._record.dealt)))

    def __copy__(self) -> "Table":
        """A shallow copy would share the game, but not its record."""
        return deepcopy(self)

    def __repr__(self) -> str:
        state = f"over, chips {self.chips}" if self.over else f"seat {self.seat} to move"
        return f"<Table: deal {self._record.number}, {self.open} open, round {self.round}, {state}>"
