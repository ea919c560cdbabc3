"""What one player can see. Policies get this and nothing else."""

from dragulji.sim.hand.bag import StoredBag
from dragulji.sim.hand.terms import Terms
from dragulji.sim.machine.records import Record


class View(Record):
    terms: Terms
    hand: StoredBag
    unseen: StoredBag  # not in this hand, the pile, face up, or seen going into another hand
    distance: int
    seat: int  # from 0
    players: int
    playing: int
    behind: int  # players still in who act later in this round
    round: int  # from 1
    stock_height: int
    pile_top: int  # or NO_CARD
    drawn: int  # NO_CARD before the draw
    barred: int  # mask of the cards that may not be discarded
    pile_streak: int  # this player's pile draws since the last stock draw
    next_has_taken: int  # mask of the cards that the next player took and still holds
    random_key: int  # a key for the policy's own random choices
