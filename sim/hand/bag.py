"""A collection of cards, as three masks: those held at least once, twice and three times."""

from collections.abc import Iterable
from typing import NamedTuple

from dragulji.sim.base.cards import JOKER, JOKERS
from dragulji.sim.hand.bits import JOKER_BIT, SUITED, cards_in, count, first_card
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, Record


class Bag(NamedTuple):
    once: int
    twice: int
    thrice: int
    jokers: int


class StoredBag(Record):
    once: int
    twice: int
    thrice: int
    jokers: int


@inline
def empty_bag() -> Bag:
    return Bag(0, 0, 0, 0)


@inline
def load(stored: StoredBag) -> Bag:
    return Bag(stored.once, stored.twice, stored.thrice, stored.jokers)


@inline
def store(stored: StoredBag, bag: Bag) -> None:
    stored.once, stored.twice, stored.thrice, stored.jokers = bag


@inline
def plus_each(bag: Bag, cards: int) -> Bag:
    """One more of each suited card in the mask."""
    once, twice, thrice, jokers = bag
    return Bag(once | cards, twice | once & cards, thrice | twice & cards, jokers)


@inline
def minus_each(bag: Bag, cards: int) -> Bag:
    """One fewer of each suited card in the mask, where there is one."""
    once, twice, thrice, jokers = bag
    return Bag(once & ~cards | twice, twice & ~cards | thrice, thrice & ~cards, jokers)


@inline
def minus_all(bag: Bag, cards: int) -> Bag:
    return Bag(bag.once & ~cards, bag.twice & ~cards, bag.thrice & ~cards, bag.jokers)


@inline
def with_jokers(bag: Bag, jokers: int) -> Bag:
    return Bag(bag.once, bag.twice, bag.thrice, jokers)


@inline
def plus(bag: Bag, card: int) -> Bag:
    return with_jokers(plus_each(bag, 1 << card & SUITED), bag.jokers + (card == JOKER))


@inline
def minus(bag: Bag, card: int) -> Bag:
    return with_jokers(minus_each(bag, 1 << card), bag.jokers - (card == JOKER))


@inline
def merged(a: Bag, b: Bag) -> Bag:
    twice = a.twice | b.twice | a.once & b.once
    thrice = a.thrice | b.thrice | a.twice & b.once | a.once & b.twice
    return Bag(a.once | b.once, twice, thrice, a.jokers + b.jokers)


@inline
def rest_of_pack(bag: Bag) -> Bag:
    return Bag(SUITED & ~bag.thrice, SUITED & ~bag.twice, SUITED & ~bag.once, JOKERS - bag.jokers)


@inline
def kinds(bag: Bag) -> int:
    """The mask of the cards present, joker included."""
    return bag.once | (JOKER_BIT if bag.jokers else 0)


@inline
def suited_copies(bag: Bag, cards: int) -> int:
    return count((bag.once ^ bag.twice ^ bag.thrice) & cards) + 2 * count(bag.twice & cards)


@inline
def copies(bag: Bag, cards: int) -> int:
    """How many of the bag's cards are in the mask."""
    return suited_copies(bag, cards) + (bag.jokers if cards & JOKER_BIT else 0)


@inline
def size_of(bag: Bag) -> int:
    return suited_copies(bag, SUITED) + bag.jokers


@inline
def without(bag: Bag, part: Bag) -> Bag:
    rest = minus_each(minus_each(minus_each(bag, part.once), part.twice), part.thrice)
    return with_jokers(rest, bag.jokers - part.jokers)


@inline
def add_to(stored: StoredBag, card: int) -> None:
    store(stored, plus(load(stored), card))


@inline
def remove_from(stored: StoredBag, card: int) -> None:
    store(stored, minus(load(stored), card))


@helper
def spread(bag: Bag, out: Array, at: int) -> int:
    """Write the bag's cards to `out` from index `at`, and return the index after them."""
    while kinds(bag):
        out[at] = card = first_card(kinds(bag))
        bag = minus(bag, card)
        at += 1
    return at


def bag_of(cards: Iterable[int]) -> Bag:
    bag = empty_bag()
    for card in cards:
        bag = plus(bag, int(card))
    return bag


def cards_of(bag: Bag) -> list[int]:
    suited = cards_in(bag.once) + cards_in(bag.twice) + cards_in(bag.thrice)
    return sorted(suited) + [JOKER] * int(bag.jokers)
