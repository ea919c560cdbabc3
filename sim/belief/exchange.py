"""Exchanging the cards of two cells, which is the only way that a guess changes."""

from dragulji.sim.base.actions import NOBODY
from dragulji.sim.belief.determinization import CardSlot, Determinization, is_restocked
from dragulji.sim.belief.evidence import OUT_OF_PLACE
from dragulji.sim.hand.bag import add_to, remove_from
from dragulji.sim.machine.jit import helper, inline


@inline
def _put(determinization: Determinization, cell: CardSlot, card: int) -> int:
    """Return by how much that raises the count of cards that a reshuffle did not have."""
    surplus = 0
    if is_restocked(cell):
        room = determinization.room
        surplus -= room[cell.card] < 0
        room[cell.card] += 1
        room[card] -= 1
        surplus += room[card] < 0
    cell.card = card
    return surplus


@helper
def exchange(determinization: Determinization, first: CardSlot, second: CardSlot) -> int:
    """Return the rise in the cost of reshuffled cards. Doing it again takes it back."""
    one, other = first.card, second.card
    first.leaves, second.leaves = second.leaves, first.leaves
    if first.leaver != second.leaver:
        for leaver, out, into in ((first.leaver, one, other), (second.leaver, other, one)):
            if leaver != NOBODY:
                remove_from(determinization.rivals[leaver].given_up, out)
                add_to(determinization.rivals[leaver].given_up, into)
    return OUT_OF_PLACE * (_put(determinization, first, other) + _put(determinization, second, one))


@inline
def overfills(determinization: Determinization, first: CardSlot, second: CardSlot) -> bool:
    """Whether a leaver would have held four of a card."""
    for leaver, card in ((first.leaver, second.card), (second.leaver, first.card)):
        if leaver != NOBODY and determinization.rivals[leaver].given_up.thrice >> card & 1:
            return True
    return False
