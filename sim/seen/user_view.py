"""The view as a user's own policy gets it."""

from dragulji.sim.machine.records import Record
from dragulji.sim.seen.features import Facts
from dragulji.sim.seen.view import View


class UserView(Record):
    """What a user's own policy is given. Its public fields are listed in docs/own-policy.md."""

    seat: int
    players: int
    playing: int
    round: int
    open_card: int
    pile_top: int
    drawn: int
    stock_size: int
    distance: int
    _view: View
    _facts: Facts
