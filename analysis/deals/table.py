"""`dragulji.Table`: one deal, stepped from Python."""

from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dragulji.analysis.deals.record import DealRecord, RecordedMove, seen_from
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.notation.parser import parse_card
from dragulji.analysis.text.counts import MAX_DEALS, check_players, check_seed
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import (
    ACTIONS,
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
from dragulji.sim.base.cards import NO_CARD, card_name
from dragulji.sim.base.errors import InputError, unknown_name, whole_number
from dragulji.sim.game.stepper import Stepper

if TYPE_CHECKING:
    from dragulji.analysis.deals.choices import Choices
    from dragulji.analysis.policies.policy import PolicyLike


class Table:
    """The deal that `simulate` gives for this seed and number, with every move left to you."""

    def __init__(
        self, players: int = 4, seed: int = 0, deal: int = 0, rules: RulesLike = None
    ) -> None:
        players, number = check_players(players), whole_number("deal", deal, 0, MAX_DEALS)
        self._rules = resolve_rules(rules)
        self._deal = Stepper(players, check_seed(seed), number, self._rules)
        self._choices: Choices | None = None
        self._before_pile: Any = None  # the view before this turn's draw, if that took the pile
        dealt = tuple(tuple(self._deal.hand(seat)) for seat in range(players))
        open_card = int(self._deal.game.seen.terms.open_card)
        self._record = DealRecord(open_card, dealt, (), number, _rules=self._rules)

    @property
    def over(self) -> bool:
        return bool(self._deal.game.phase == OVER)

    @property
    def seat(self) -> int | None:
        """Whose move it is, from 1. None once the deal is over."""
        return None if self.over else int(self._deal.game.turn) + 1

    @property
    def round(self) -> int:
        return int(self._deal.game["round"])

    @property
    def open(self) -> str:
        return card_name(self._record._open_card)

    @property
    def cards(self) -> list[str]:
        """Those of the player whose move it is."""
        return [] if self.over else [*map(card_name, self._deal.hand(self._deal.game.turn))]

    @property
    def pile_top(self) -> str | None:
        game = self._deal.game
        return card_name(int(game.pile[game.pile_height - 1])) if game.pile_height else None

    @property
    def legal_actions(self) -> list[str]:
        """Such as "pass", "drop", "stock", "pile", "discard 7H" and "out 7H"."""
        return [_written(action, card) for action, card in self._deal.legal_moves()]

    @property
    def chips(self) -> list[int]:
        """Net, by seat. All zero until the deal is over."""
        return self._deal.chips()

    def choice(self, policy: "PolicyLike") -> str:
        """The action that the policy would take now, from what this seat sees. It is not made."""
        from dragulji.analysis.deals.choices import Choices  # stepping alone needs no bots

        if self.over:
            raise InputError(_("the deal is over"))
        if self._choices is None:
            game = self._deal.game
            self._choices = Choices(int(game.players), self._rules, self._record._number or 0)
        return _written(*self._choices.move(policy, self._deal.view(), self._before_pile))

    def apply(self, action: str) -> None:
        """Make a move. An illegal one raises InputError, and changes nothing."""
        kind, card = _read_action(action)
        game, moves = self._deal.game, self._record._moves
        seat, before = int(game.turn) + 1, self._deal.view() if kind == PILE else None
        try:
            self._deal.apply(kind, card)
        except IllegalMoveError:
            raise InputError(self._why_not(kind, card)) from None
        self._before_pile = before
        if kind >= DISCARD:
            moves = (*moves[:-1], replace(moves[-1], discard=card, out=kind == GO_OUT))
        elif kind in (PASS, DROP):
            moves += (RecordedMove(seat, ACTIONS[kind]),)
        elif game.phase == DISCARDING:  # else the stock had run out, and the deal is void
            moves += (RecordedMove(seat, ACTIONS[kind], int(game.drawn)),)
        self._record = replace(self._record, _moves=moves)
        if self.over:
            void = bool(game.winner == NOBODY)
            self._record = replace(self._record, _chips=tuple(self.chips), _void=void)

    def record(self, seat: int | None = None) -> DealRecord:
        """The deal so far: everything, or only what that seat saw."""
        if seat is None:
            return self._record
        return seen_from(self._record, whole_number("seat", seat, 1, len(self._record._dealt)))

    def __copy__(self) -> "Table":
        """A shallow copy would share the game, but not its record."""
        return deepcopy(self)

    def __repr__(self) -> str:
        state = f"over, chips {self.chips}" if self.over else f"seat {self.seat} to move"
        return (
            f"<Table: deal {self._record._number}, {self.open} open, round {self.round}, {state}>"
        )

    def _why_not(self, kind: int, card: int) -> str:
        """Only the wording: the game has already refused the move."""
        seat, has_drawn = self.seat, self._deal.game.phase == DISCARDING
        if self.over:
            return _("the deal is over")
        if has_drawn and kind < DISCARD:
            return _("seat {seat} has drawn, and must discard", seat=seat)
        if not has_drawn and kind >= DISCARD:
            return _("seat {seat} must draw before discarding", seat=seat)
        if kind == PASS:
            return _("a player may pass only on the first turn")
        if kind == DROP:
            return _("a player may drop only on the third turn")
        if kind == PILE:
            return _("the pile is empty")
        name = card_name(card)
        if name not in self.cards:
            return _("seat {seat} does not hold {card}", seat=seat, card=name)
        if kind == GO_OUT:
            return _("without {card}, seat {seat} has no winning hand", seat=seat, card=name)
        return _("{card} was just taken from the pile, so it can go only to go out", card=name)


def _written(action: int, card: int) -> str:
    return ACTIONS[action] + ("" if card == NO_CARD else f" {card_name(card)}")


def _read_action(action: object) -> tuple[int, int]:
    if not isinstance(action, str) or not action.strip():
        raise InputError(f"an action is text such as 'stock' or 'discard 7H', not {action!r}")
    word, *rest = action.split(maxsplit=1)
    if word.lower() not in ACTIONS[PASS:]:
        raise unknown_name("action", word[:30], ACTIONS[PASS:])
    kind = ACTIONS.index(word.lower())
    if (kind >= DISCARD) != bool(rest):
        form = f"{ACTIONS[kind]} 7H" if kind >= DISCARD else ACTIONS[kind]
        raise InputError(f"write the action like {form!r}, not {action[:40]!r}")
    return kind, parse_card(rest[0]) if rest else NO_CARD
