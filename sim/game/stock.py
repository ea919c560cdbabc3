"""The stock, shuffled lazily.

It is a stack of places, each belonging to a *block* of cards that were shuffled together: the rest
of the deal, a folded hand, or a reshuffled pile. A draw takes the top place and a uniformly random
card of its block. That is the same as shuffling beforehand, but each draw can use the drawing
player's own random stream, so one player's choice does not shift every later card of the deal.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import HAND_SIZE, MAX_PLAYERS, NO_CARD, PACK_SIZE
from dragulji.sim.hand.bag import Bag, StoredBag, add_to, empty_bag, load, plus, remove_from, store
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.machine.streams import below, derive


class Stock(Record):
    height: int
    blocks: int
    left: Annotated[Array, StoredBag, MAX_PLAYERS + 2]  # each block's undrawn cards
    block_start: Annotated[Array, np.int16, MAX_PLAYERS + 3]  # and the end of the last
    places: Annotated[Array, np.int8, PACK_SIZE]  # block numbers, bottom first
    cards: Annotated[Array, np.int8, PACK_SIZE + MAX_PLAYERS * HAND_SIZE]  # NO_CARD once drawn


@inline
def clear_stock(stock: Stock) -> None:
    stock.height = stock.blocks = 0
    stock.block_start[0] = 0


@helper
def insert_block(stock: Stock, cards: Array, first: int, size: int) -> None:
    """Put `size` of the cards, from index `first`, halfway down."""
    start, middle = stock.block_start[stock.blocks], stock.height // 2
    for place in range(stock.height - 1, middle - 1, -1):
        stock.places[place + size] = stock.places[place]
    block = stock.blocks
    for place in range(middle, middle + size):
        stock.places[np.uint64(place)] = block
    bag = empty_bag()
    for index in range(size):
        card = stock.cards[np.uint64(start + index)] = cards[np.uint64(first + index)]
        bag = plus(bag, card)
    store(stock.left[stock.blocks], bag)
    stock.height += size
    stock.blocks += 1
    stock.block_start[stock.blocks] = start + size


@inline
def next_slot(stock: Stock, key: int) -> int:
    """Where in `cards` the draw with this key will fall."""
    block = stock.places[stock.height - 1]
    start = stock.block_start[block]
    size = stock.block_start[block + 1] - start
    tries = 0
    while True:
        slot: int = start + below(derive(key, tries), size)
        if stock.cards[slot] != NO_CARD:
            return slot
        tries += 1


@inline
def draw(stock: Stock, key: int) -> int:
    slot = next_slot(stock, key)
    card = np.int64(stock.cards[slot])
    stock.cards[slot] = NO_CARD
    stock.height -= 1
    remove_from(stock.left[stock.places[stock.height]], int(card))
    return int(card)


@helper
def put_back(stock: Stock, card: int) -> None:
    """Let the card take the place of one that was drawn."""
    for block in range(stock.blocks):
        for slot in range(stock.block_start[block], stock.block_start[block + 1]):
            if stock.cards[slot] == NO_CARD:
                stock.cards[slot], stock.places[stock.height] = card, block
                stock.height += 1
                add_to(stock.left[block], card)
                return


@inline
def next_draw_candidates(stock: Stock) -> Bag:
    """The equally likely cards of the next draw."""
    return load(stock.left[stock.places[stock.height - 1]])
