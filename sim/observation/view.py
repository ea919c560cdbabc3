"""What one player can see. Policies get this and nothing else."""

from dragulji.sim.hand.bag import StoredBag, kinds, load
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.records import Record, copy_head, dtype_of
from dragulji.sim.observation.history import History, unused_bytes


class View(Record):
    rules: DealRules
    hand: StoredBag
    unseen: StoredBag  # not in this hand, the pile, face up, or seen going into another hand
    distance: int
    seat: int  # from 0
    next_seat: int
    players: int
    playing: int
    behind: int  # players still in who act later in this round
    round: int  # from 1
    stock_height: int
    pile_top: int  # or NO_CARD
    drawn: int  # NO_CARD before the draw
    needless: int  # mask of the drawn card, if it did not lower the distance
    barred: int  # mask of the cards that may not be discarded
    random_key: int  # for the policy's own random choices
    history: History  # last, so that copies can stop where it ends


_VIEW_BYTES = dtype_of(View).itemsize


@inline
def discardable(view: View) -> int:
    return kinds(load(view.hand)) & ~view.barred


@inline
def copy_view(target: View, source: View) -> None:
    copy_head(target, source, _VIEW_BYTES - unused_bytes(source.history.length))
