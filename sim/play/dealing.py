"""Dealing the cards: at random, or to fit what one player knows.

A given position is sampled in two steps. Here, hands are dealt so that each player whose first
choice is known would have made it. Then the turns up to the position are played out under a
`Script`, and `join_history` keeps the sample only if the right players dropped and nobody went out.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.base.cards import (
    HAND_SIZE,
    JOKERS,
    MAX_PLAYERS,
    NO_CARD,
    PACK_SIZE,
)
from dragulji.sim.game.recording import note_arrivals, note_features
from dragulji.sim.game.state import DROPPED, NEVER, NOBODY, PASS_ROUND, Game, Workspace
from dragulji.sim.game.stock import insert_block, put_back
from dragulji.sim.game.table import add_to, pile_top, put_on_pile, remove_from, show_table, spread
from dragulji.sim.hand.bag import Bag, StoredBag, kinds, load, plus, store
from dragulji.sim.hand.bits import count, first_card, partners
from dragulji.sim.hand.layout import MELD_KINDS, gems_kept_on_folding
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, Record, copy_record, fill_record
from dragulji.sim.machine.streams import PATTERN, SHUFFLE, below, derive, turn_key
from dragulji.sim.play.policy import Hook, folds

ANY_COUNT = -1
_TRIES_PER_HAND = 300
# Dealing seat by seat favours the earlier seats a little. Redealing each against the others
# (Gibbs sampling) takes that out.
_SWEEPS = 2


class Position(Record):
    """Where the branches part, and what is known there."""

    open_card: int  # NO_CARD deals one
    hero: int  # whose turn it is; NOBODY takes each seat in turn
    at_round: int  # 0 parts them before the first move
    conditioned: int  # whether the two counts below are given
    passed: int  # ANY_COUNT picks a count at random for each deal
    dropped: int  # ANY_COUNT accepts any
    hand_known: int
    drawn: int  # the hero's seventeenth card, or NO_CARD
    pile_top: int  # NO_CARD leaves it to the history
    buried: StoredBag  # cards seen going onto the pile
    known: Annotated[Array, StoredBag, MAX_PLAYERS]  # the hero's hand; others' pile draws or gems
    showing: int  # mask of the seats whose known cards are the gems kept on folding
    pool_size: int
    pool: Annotated[Array, np.int8, PACK_SIZE]  # the cards not known; jokers last


@inline
def _swap(pack: Array, first: int, second: int) -> None:
    pack[first], pack[second] = pack[second], pack[first]


@inline
def _deal_hand(
    pack: Array, hand: Bag, start: int, end: int, spare: int, size: int, key: int
) -> Bag:
    """Refill `pack[start:end]` at random from itself and `pack[spare:size]`; add it to the hand."""
    for index in range(start, end):
        pick = index + below(derive(key, index), end - index + size - spare)
        _swap(pack, index, pick if pick < end else pick - end + spare)
        hand = plus(hand, pack[index])
    return hand


@inline
def _give_hand(game: Game, number: int, hand: Bag, work: Workspace) -> None:
    seat = game.seats[number]
    store(seat.hand, hand)
    store(seat.hidden, hand)
    store(seat.dealt, hand)
    seat.distance = distance(work.sight.terms, hand)


@helper
def _choose_passers(game: Game, position: Position, hero: int) -> None:
    """Spread the passes evenly at random, first over the seats that show gems."""
    script, key = game.script, turn_key(game.key, PATTERN, 0, 0)
    script.decided = (1 << hero) - 1 if position.at_round == PASS_ROUND else game.still_in
    eligible = script.decided & ~(1 << hero)
    for number in range(game.players):
        if kinds(load(position.known[number])) and not position.showing >> number & 1:
            eligible &= ~(1 << number)
    passes = position.passed
    if passes == ANY_COUNT:
        passes = below(derive(key, -2), min(count(eligible), game.players - 2) + 1)
    for index in range(passes):
        seats = eligible & position.showing or eligible
        for _ in range(below(derive(key, index), count(seats))):
            seats &= seats - 1
        script.passing |= 1 << first_card(seats)
        eligible &= ~script.passing


@helper
def _fits(
    game: Game,
    position: Position,
    number: int,
    hand: Bag,
    strategies: Array,
    work: Workspace,
    hook: Hook,
) -> bool:
    """Whether a player dealt this hand would have done what this one is known to have done."""
    terms, known = work.sight.terms, load(position.known[number])
    if position.showing >> number & 1:
        if gems_kept_on_folding(terms, hand) != known:
            return False
    elif known.once & ~(partners(hand.once) | hand.twice | terms.gems):
        return False  # nobody takes a card that goes with nothing
    _give_hand(game, number, hand, work)
    everyone = game.still_in
    game.turn, game.still_in = number, everyone & ~(game.script.passing & (1 << number) - 1)
    show_table(game, work.sight)
    passes = folds(strategies[game.seats[number].strategy], work, hook)
    game.turn, game.still_in = 0, everyone
    return passes == (game.script.passing >> number & 1 != 0)


@inline
def _cards_to_deal(position: Position, number: int) -> int:
    known = load(position.known[number])
    return HAND_SIZE - count(known.once) - count(known.twice) - count(known.thrice) - known.jokers


@helper
def _deal_to_fit(
    game: Game,
    position: Position,
    seats: int,
    size: int,
    strategies: Array,
    work: Workspace,
    hook: Hook,
) -> int:
    """Deal those seats from the front of the pack. Return the cards used, or -1 on giving up."""
    pack, used = work.pack, 0
    for sweep in range(_SWEEPS if count(seats) > 1 else 1):
        start = 0
        for number in range(game.players):
            if not seats >> number & 1:
                continue
            end = start + _cards_to_deal(position, number)
            used = max(used, end)
            known, before = load(position.known[number]), load(game.seats[number].hand)
            for index in range(size):
                work.spare_pack[index] = pack[index]
            for attempt in range(_TRIES_PER_HAND):
                key = turn_key(game.key, SHUFFLE, number, 1 + attempt + sweep * _TRIES_PER_HAND)
                hand = _deal_hand(pack, known, start, end, used, size, key)
                if _fits(game, position, number, hand, strategies, work, hook):
                    break
            else:
                if sweep == 0:
                    return -1
                for index in range(size):
                    pack[index] = work.spare_pack[index]
                _give_hand(game, number, before, work)
            start = end
    return used


@helper
def deal_cards(
    game: Game,
    position: Position,
    hero: int,
    terms_table: Array,
    strategies: Array,
    work: Workspace,
    hook: Hook,
) -> bool:
    """Deal into a cleared game that has its key and seats. False if no fitting hands were found."""
    pack, key, open_card = work.pack, turn_key(game.key, SHUFFLE, 0, 0), position.open_card
    size = PACK_SIZE - 1 if open_card == NO_CARD else position.pool_size
    for index in range(PACK_SIZE):
        pack[index] = position.pool[index]
    if open_card == NO_CARD:
        _swap(pack, below(derive(key, -2), PACK_SIZE - JOKERS), size)
        open_card = pack[size]
    terms = work.sight.terms
    copy_record(terms, terms_table[open_card])
    game.still_in, game.round = (1 << game.players) - 1, PASS_ROUND
    game.drawn, game.winner = NO_CARD, NOBODY
    add_to(game.exposed, open_card)

    game.script.idle = position.hand_known << hero
    used = fitted = 0
    if position.conditioned:
        _choose_passers(game, position, hero)
        fitted = game.script.decided & ~game.script.idle
        used = _deal_to_fit(game, position, fitted, size, strategies, work, hook)
        if used < 0:
            return False
    for number in range(game.players):
        seat, known = game.seats[number], load(position.known[number])
        if not fitted >> number & 1:
            end = used + _cards_to_deal(position, number)
            _give_hand(game, number, _deal_hand(pack, known, used, end, end, size, key), work)
            used = end
        seat.pinned = kinds(known)
        if work.describes:
            fill_record(seat.row.third, NEVER)
            for kind in range(len(MELD_KINDS)):
                seat.row.arrived[kind] = NEVER
            note_features(terms, game, seat, seat.row.dealt)
            note_arrivals(terms, seat, 0)
    insert_block(game.stock, pack, used, size - used)
    game.script.owed = spread(load(position.buried), work.spare_pack, 0)
    return True


@helper
def join_history(game: Game, position: Position, hero: int, work: Workspace) -> bool:
    """Put what the hero knows onto the table, if the history just played agrees with it."""
    if game.over or game.turn != hero or game.round != position.at_round:
        return False
    dropped, pack = 0, work.spare_pack
    for number in range(game.players):
        seat, known = game.seats[number], load(position.known[number])
        dropped += seat.row.status == DROPPED
        seat.pinned = 0
        if position.showing >> number & 1:
            if load(seat.hand) != known:
                return False
        elif number != hero and kinds(known):
            if not game.still_in >> number & 1:
                return False
            for index in range(spread(known, pack, 0)):
                if kinds(load(seat.hidden)) >> pack[index] & 1:
                    remove_from(seat.hidden, pack[index])
                    add_to(seat.taken, pack[index])
                    add_to(game.exposed, pack[index])
    if position.conditioned and position.dropped != ANY_COUNT and dropped != position.dropped:
        return False
    fill_record(game.script, 0)

    top = position.pile_top
    if game.pile_height:
        invented = pile_top(game)
        game.pile_height -= 1
        remove_from(game.exposed, invented)
        if top == NO_CARD:
            top = invented
        else:
            put_back(game.stock, invented)
    size = spread(load(position.buried), pack, 0)
    pack[size] = top
    game.pile_floor = size if top == NO_CARD else 0
    for index in range(size + (top != NO_CARD)):
        put_on_pile(game, pack[index])
        add_to(game.exposed, pack[index])
    if position.drawn != NO_CARD:
        game.drawn = position.drawn
        _give_hand(game, hero, plus(load(game.seats[hero].hand), game.drawn), work)
    return True
