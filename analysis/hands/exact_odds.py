"""The chance of holding a meld after blind draws, by counting.

Each count is a generating function: a list whose item k is the number of ways to draw k of some
unseen cards so that a condition holds. Conditions on separate cards combine by multiplying their
polynomials. Counts are Python integers, so nothing is rounded before the last division.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import zip_longest
from math import comb

from dragulji.sim.base.cards import (
    ALL_CARDS,
    COPIES,
    HAND_SIZE,
    JACK,
    JOKER,
    PACK_SIZE,
    RANKS,
    SUITED_CARDS,
    copies_in_play,
    flanks_of,
    gems_of,
    make_card,
    marriage_of,
)
from dragulji.sim.base.rules import Rules

Ways = list[int]
Curves = dict[str, list[Fraction]]

_DIGIT_BITS = PACK_SIZE  # no count of ways is larger
_OPENING_LENGTH, _SEQUENCE_LENGTH = 4, 3


class _Pack:
    """What one player knows: the open card, the cards held, and those still unseen."""

    def __init__(
        self,
        open_card: int,
        held: Sequence[int],
        seen: Sequence[int],
        draws: int,
        marked: Sequence[int] = (),
    ):
        self.open_card = open_card
        self.draws, self.marked = draws, marked
        self.held = Counter(held)
        gone = self.held + Counter(seen)
        self.unseen = {card: copies_in_play(card, open_card) - gone[card] for card in ALL_CARDS}

    def holding(self, cards: Iterable[int], least: int = 0, most: int = PACK_SIZE) -> Ways:
        """Ways to draw among `cards` and end up with from `least` to `most` of them in all."""
        pool = list(cards)
        held = sum(self.held[card] for card in pool)
        unseen = sum(self.unseen[card] for card in pool)
        marked = sum(self.unseen[card] for card in pool if card in self.marked)
        return [
            _choices(unseen, marked, k) * (least <= held + k <= most) for k in range(unseen + 1)
        ]

    def others_than(self, cards: Iterable[int]) -> Ways:
        return self.holding(set(ALL_CARDS).difference(cards))

    def times(self, *factors: Ways) -> Ways:
        product = [1]
        for factor in factors:
            size = min(len(product) + len(factor) - 1, self.draws + 1)
            grown = [0] * size
            for i, left in enumerate(product):
                for j, right in enumerate(factor[: size - i]):
                    grown[i + j] += left * right
            product = grown
        return product

    def each_of(self, cards: Sequence[int]) -> Ways:
        """Ways to hold every card named, as often as it is named."""
        enough = (self.holding([card], copies) for card, copies in Counter(cards).items())
        return self.times(*enough, self.others_than(cards))

    def several_of_one(self, cards: Sequence[int], copies: int) -> Ways:
        """Ways to hold at least `copies` of some card named."""
        short = (self.holding([card], most=copies - 1) for card in cards)
        return self.all_but(self.times(*short, self.others_than(cards)))

    def all_but(self, ways: Ways) -> Ways:
        return _plus(self.holding(ALL_CARDS), [-count for count in ways])


def _choices(cards: int, marked: int, drawn: int) -> int:
    """Count the ways to draw. Those with j marked cards among them are digit j of the count."""
    ways = (
        comb(marked, j) * comb(cards - marked, drawn - j) for j in range(min(marked, drawn) + 1)
    )
    return sum(each << j * _DIGIT_BITS for j, each in enumerate(ways))


def _digit(count: int, place: int) -> int:
    return count >> place * _DIGIT_BITS & (1 << _DIGIT_BITS) - 1


def _plus(*terms: Ways) -> Ways:
    return [sum(counts) for counts in zip_longest(*terms, fillvalue=0)]


def _opening(pack: _Pack, rules: Rules) -> Ways:
    return _run_or_copies(pack, rules, _OPENING_LENGTH, COPIES)


def _pure_companion(pack: _Pack, rules: Rules) -> Ways:
    """A super sequence that is not mixed is a run like any other."""
    return _run_or_copies(pack, rules, _SEQUENCE_LENGTH, COPIES - 1)


def _run_or_copies(pack: _Pack, rules: Rules, length: int, most: int) -> Ways:
    """Ways to hold a natural run of that length, or more than `most` of one suited card."""
    wild = () if rules.gems_at_face_value else gems_of(pack.open_card)
    stretches = (
        _no_long_run(pack, [make_card(rank, suit) for rank in ranks], wild, length, most)
        for suit in range(4)
        for ranks in (range(JACK), range(JACK, RANKS))
    )
    return pack.all_but(pack.times(*stretches, pack.holding([JOKER])))


def _no_long_run(
    pack: _Pack, cards: Sequence[int], wild: Sequence[int], length: int, most: int
) -> Ways:
    """Ways to draw among consecutive `cards`: no `length` in a row, and `most` of each at most."""
    by_run: list[Ways] = [[1]]  # indexed by the length of the run that ends at the last card
    for card in cards:
        any_run = _plus(*by_run)
        if card in wild:
            by_run = [pack.times(any_run, pack.holding([card], most=most))]
        else:
            longer = [pack.times(ways, pack.holding([card], 1, most)) for ways in by_run]
            by_run = [pack.times(any_run, pack.holding([card], most=0)), *longer][:length]
    return _plus(*by_run)


def _super_sequence(pack: _Pack, rules: Rules) -> Ways:
    twin, (below, above) = pack.open_card, flanks_of(pack.open_card)
    ways = pack.each_of([below, twin, above])
    if rules.wild_in_super_sequence:
        wilds = [JOKER, *gems_of(twin)]
        for held, lacking in ((below, above), (above, below)):
            one_ended = pack.times(
                pack.holding([twin], 1),
                pack.holding([held], 1),
                pack.holding([lacking], most=0),
                pack.holding(wilds, 1),
                pack.others_than([below, twin, above, *wilds]),
            )
            ways = _plus(ways, one_ended)
    return ways


def _super_group(pack: _Pack, rules: Rules) -> Ways:
    gems = gems_of(pack.open_card)
    return pack.several_of_one([card for card in SUITED_CARDS if card not in gems], COPIES)


_COUNTERS: dict[str, Callable[[_Pack, Rules], Ways]] = {
    "opening": _opening,
    "super_sequence": _super_sequence,
    "super_group": _super_group,
    "marriage_pair": lambda pack, _: pack.each_of(marriage_of(pack.open_card)),
    "gem": lambda pack, _: pack.several_of_one(gems_of(pack.open_card), 1),
    "gem_pair": lambda pack, _: pack.several_of_one(gems_of(pack.open_card), 2),
    "gem_super_group": lambda pack, _: pack.several_of_one(gems_of(pack.open_card), COPIES),
    "pure_companion": _pure_companion,
}


def holding_odds(
    open_card: int,
    held: Sequence[int],
    seen: Sequence[int],
    draws: int,
    rules: Rules,
    wanted: Sequence[int] = (),
    without: Sequence[int] = (),
) -> Curves:
    """Return each event's chance of being held after 0, 1, ... `draws` random unseen cards.

    None of the cards in `without` is among those that make the hand up to 16.
    """
    pack = _Pack(open_card, held, seen, draws, without)
    every, marked = pack.holding(ALL_CARDS), sum(pack.unseen[card] for card in set(without))
    counts = {"wanted": pack.each_of(wanted)} if wanted else {}
    counts |= {event: count(pack, rules) for event, count in _COUNTERS.items()}
    dealt = max(0, HAND_SIZE - len(held))

    def chance(ways: Ways, size: int) -> Fraction:
        """Sum over how many marked cards came after the deal."""
        left, later = len(every) - 1 - min(size, dealt), max(0, size - dealt)
        shares = (
            Fraction(_digit(_choices(left, marked, later), j), comb(left, later))
            for j in range(marked + 1)
        )
        return sum(
            (
                share * _digit(ways[size], j) / _digit(every[size], j)
                for j, share in enumerate(shares)
                if share
            ),
            Fraction(),
        )

    return {event: [chance(ways, k) for k in range(draws + 1)] for event, ways in counts.items()}


def holding_odds_for_any_open(
    draws: int,
    rules: Rules,
    held: Sequence[int] = (),
    wanted: Sequence[int] = (),
    without: Sequence[int] = (),
) -> Curves:
    """Return `holding_odds`, averaged over the cards that are left to be the open card."""
    # Until a card is named, the open card's suit changes nothing.
    cards = SUITED_CARDS if held or wanted else SUITED_CARDS[:RANKS]
    left = Counter(cards * COPIES) - Counter(held)
    by_open = {card: holding_odds(card, held, [], draws, rules, wanted, without) for card in left}
    return {
        event: [
            sum((left[card] * by_open[card][event][k] for card in left), Fraction()) / left.total()
            for k in range(draws + 1)
        ]
        for event in next(iter(by_open.values()))
    }
