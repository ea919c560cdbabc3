"""The part of `dragulji.kit` that reads the public history. Seats count from 1."""

from numba.extending import register_jitable

from dragulji.analysis.policies.own.kit_calls import checked_in_python
from dragulji.sim.base.actions import PILE, STOCK
from dragulji.sim.base.cards import LANE, NO_CARD
from dragulji.sim.hand.bag import copies, load
from dragulji.sim.machine.jit import helper
from dragulji.sim.observation.user_view import UserView


@helper
def _from_zero(view: UserView, seat: int) -> int:
    if not 1 <= seat <= view.observed.players:
        raise ValueError("a helper of dragulji.kit was given a seat that is not at the table")
    return seat - 1


@checked_in_python
@helper
def status(view: UserView, seat: int) -> int:
    """PLAYING, PASSED or DROPPED."""
    found: int = view.observed.history.seats[_from_zero(view, seat)].status
    return found


@checked_in_python
def pickups(view: UserView, seat: int) -> list[int]:
    """The cards that the seat took from the pile, oldest first."""
    return _offers(view, seat, PILE)


@checked_in_python
def declined(view: UserView, seat: int) -> list[int]:
    """The tops of the pile that the seat left there to draw from the stock, oldest first."""
    return _offers(view, seat, STOCK)


@checked_in_python
def discarded(view: UserView, seat: int) -> list[int]:
    """The cards that the seat threw, one for each round."""
    history, who = view.observed.history, _from_zero(view, seat)
    return [
        0 + turn.discard  # as wide as any other card
        for turn in history.turns[: history.length]
        if turn.seat == who and turn.discard != NO_CARD
    ]


@checked_in_python
def shown(view: UserView, seat: int) -> list[int]:
    """The seat's cards that everyone knows: pick-ups still held, or the gems kept on leaving."""
    known = load(view.observed.history.seats[_from_zero(view, seat)].shown)
    return [card for card in range(4 * LANE) for _ in range(copies(known, 1 << card))]


def _offers(view: UserView, seat: int, action: int) -> list[int]:
    history, who = view.observed.history, _from_zero(view, seat)
    return [
        0 + turn.offered
        for turn in history.turns[: history.length]
        if turn.seat == who and turn.action == action and turn.offered != NO_CARD
    ]


register_jitable(_offers)
