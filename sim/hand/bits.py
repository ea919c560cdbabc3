"""Sets of cards as bit masks, and the shapes that melds make in them.

Bit n stands for card n (see `cards`). Masks stay below bit 61, so they are never negative.
A run is named by its *start*: the bit of its lowest card.
"""

from numba.extending import overload

from dragulji.sim.base.cards import JOKER, LANE
from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.numba_internals.instructions import count_bits, trailing_zeros

EVERY_SUIT = 0x0001_0001_0001_0001  # times a mask of ranks gives those ranks in all suits
SUITED = EVERY_SUIT * 0b1111_111111111
HONOURS = EVERY_SUIT * 0b1111_000000000
JOKER_BIT = 1 << JOKER
# No run joins numbers to honours.
RUN_STARTS = EVERY_SUIT * 0b0011_001111111
OPENING_STARTS = EVERY_SUIT * 0b0001_000111111
NEIGHBOUR_STARTS = RUN_STARTS | RUN_STARTS << 1
_THREE_LANES = (1 << 3 * LANE) - 1
RUN, OPENING = 0b111, 0b1111  # times a start gives the cards


def count(mask: int) -> int:
    return int(mask).bit_count()


def first_card(mask: int) -> int:
    """The lowest card of a mask that is not empty."""
    return int(mask & -mask).bit_length() - 1


overload(count)(lambda mask: lambda mask: count_bits(mask))
overload(first_card)(lambda mask: lambda mask: trailing_zeros(mask))


def cards_in(mask: int) -> list[int]:
    return [card for card in range(4 * LANE) if int(mask) >> card & 1]


@inline
def lowest(mask: int) -> int:
    return mask & -mask


@inline
def take_card(mask: int) -> tuple[int, int]:
    """The lowest card of a mask that is not empty, and the rest. It is plainly a valid index."""
    return first_card(mask) & 63, mask & mask - 1


@inline
def next_suit(mask: int) -> int:
    """Bit n says whether the same rank is held one suit further on, round the four."""
    return mask >> LANE & _THREE_LANES | (mask & 0xFFFF) << 3 * LANE  # compiles to one rotation


@inline
def run_starts(held: int) -> int:
    return held & held >> 1 & held >> 2 & RUN_STARTS


@inline
def group_starts(held: int) -> int:
    """A group is named by the first of its three suits, counting round the four."""
    second = next_suit(held)
    return held & second & next_suit(second)


@inline
def group_at(start: int) -> int:
    third = next_suit(next_suit(start))
    return start | third | next_suit(third)


@inline
def runs_lacking(held: int, gap: int) -> int:
    """Starts of the runs of three that lack exactly `gap` cards, legal or not."""
    a, b, c = held, held >> 1, held >> 2
    odd, most = a ^ b ^ c, a & b | (a ^ b) & c
    return (most if gap < 2 else ~most) & (~odd if gap & 1 else odd)


@inline
def openings_lacking(held: int, gap: int) -> int:
    """Starts of the runs of four that lack exactly `gap` cards, legal or not."""
    return openings_within(held, gap) & ~openings_within(held, gap - 1)


@inline
def only_if(condition: bool, mask: int) -> int:
    """The mask or nothing, without a branch: a wrong guess at one costs some fifty operations."""
    return mask & -int(condition)


@inline
def runs_within(held: int, gap: int) -> int:
    """Starts of the runs of three that lack at most `gap` cards, legal or not."""
    a, b, c = held, held >> 1, held >> 2
    if gap <= 1:
        return a & b | (a | b) & c if gap == 1 else only_if(gap == 0, a & b & c)
    return a | b | c if gap == 2 else SUITED


@inline
def openings_within(held: int, gap: int) -> int:
    """Starts of the runs of four that lack at most `gap` cards, legal or not."""
    both, either = held & held >> 1, held | held >> 1
    if gap <= 0:
        return only_if(gap == 0, both & both >> 2)
    if gap == 1:
        return both & either >> 2 | either & both >> 2
    if gap == 2:
        return both | both >> 2 | either & either >> 2
    return either | either >> 2 if gap == 3 else SUITED


@inline
def alike(start: int, starts: int, marked: int, length: int) -> int:
    """This start, and those next above it whose runs take in the same marked cards."""
    links = starts & starts >> 1 & ~(marked | marked >> length)
    return (links + start) ^ links


@inline
def run_cards(starts: int) -> int:
    return starts | starts << 1 | starts << 2


@inline
def opening_cards(starts: int) -> int:
    firsts = starts | starts << 1
    return firsts | firsts << 2


@inline
def runs_through(cards: int) -> int:
    """Starts of the runs of three that hold any of the cards."""
    return cards | cards >> 1 | cards >> 2


@inline
def openings_through(cards: int) -> int:
    seconds = cards | cards >> 1
    return seconds | seconds >> 2


@inline
def adjacent(held: int) -> int:
    """Cards next to a held card in a legal run."""
    return held >> 1 & NEIGHBOUR_STARTS | (held & NEIGHBOUR_STARTS) << 1


@inline
def one_apart(held: int) -> int:
    return held >> 2 & RUN_STARTS | (held & RUN_STARTS) << 2


@inline
def same_rank(held: int) -> int:
    """Cards whose rank is held in another suit."""
    second = next_suit(held)
    third = next_suit(second)
    return second | third | next_suit(third)


@inline
def partners(held: int) -> int:
    """Cards that make a meld with one held card and a wild."""
    return adjacent(held) | one_apart(held) | same_rank(held)


@inline
def run_completions(held: int) -> int:
    a, b, c = held & RUN_STARTS, held >> 1 & RUN_STARTS, held >> 2 & RUN_STARTS
    return b & c | (a & c) << 1 | (a & b) << 2


@inline
def group_completions(held: int) -> int:
    second = next_suit(held)
    third = next_suit(second)
    return second & third | (second | third) & next_suit(third)


@inline
def completions(held: int) -> int:
    return run_completions(held) | group_completions(held)
