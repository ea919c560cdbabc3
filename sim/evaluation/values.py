"""What every seat can expect after each way that a chance event might have gone.

From each outcome the learnt player makes the moves that need no new card, and the evaluator says
what is left. Luck is the worth of the true outcome less the mean worth, so it has mean zero however
good these worths are.
"""

from typing import Annotated

import numpy as np

from dragulji.sim.base.actions import (
    DRAWING,
    DROP,
    DROP_ROUND,
    OVER,
    PASS,
    PASS_ROUND,
    PASSED,
    STOCK,
)
from dragulji.sim.base.cards import HAND_SIZE, LANE, MAX_PLAYERS, NO_CARD, PACK_SIZE
from dragulji.sim.bots.decisions import PolicyRecord, folds
from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.bots.valuation import has_opening
from dragulji.sim.evaluation.ratings import learnt_move
from dragulji.sim.game.dealing import begin_deal, deal_hand, gather_pack, give_hand
from dragulji.sim.game.piles import refill_stock
from dragulji.sim.game.settlement import settle
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game, copy_game
from dragulji.sim.game.step import apply, draw_this
from dragulji.sim.hand.bag import (
    Bag,
    StoredBag,
    empty_bag,
    load,
    merged,
    plus,
    size_of,
    spread,
    store,
    without,
)
from dragulji.sim.hand.deal_rules import held_gem_chips
from dragulji.sim.hand.search import distance
from dragulji.sim.machine.jit import helper, inline, kernel, shared
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.machine.streams import derive
from dragulji.sim.network.layers import OUTPUT_FRACTION_BITS
from dragulji.sim.observation.move import EncodedMove, plain_move
from dragulji.sim.play.evaluator import Evaluator, evaluate

_GEMS_LAID_UNOPENED = 0.5  # the chance that a hand with no opening will show its gems
# A hidden hand is imagined as the best of some random ones, and of more as the deal goes on.
_TRIES_A_ROUND, _MOST_TRIES, _STEPS_FOR_NO_OPENING = 3, 24, 2


class Bench(Record):
    """Room to work in, for one set of rules."""

    scratch: Scratch
    evaluator: Evaluator
    pack: Annotated[Array, np.int8, PACK_SIZE]
    hands: Annotated[Array, StoredBag, MAX_PLAYERS]
    chips: Annotated[Array, np.float64, MAX_PLAYERS]
    before: Game
    after: Game


@helper
def _leaving(game: Game, policy: PolicyRecord, scratch: Scratch) -> EncodedMove:
    """Pass or drop if the player to move may and would; or else the stock."""
    show_table(game)
    if game.round in (PASS_ROUND, DROP_ROUND) and folds(policy, game.seen, scratch):
        return plain_move(PASS if game.round == PASS_ROUND else DROP)
    return plain_move(STOCK)


@helper
def _make(game: Game, move: EncodedMove) -> None:
    apply(game, move)


@inline
def _play_to_next_draw(game: Game, policy: PolicyRecord, rivals_move: bool, bench: Bench) -> None:
    while game.phase != OVER and (rivals_move or game.phase != DRAWING):
        show_table(game)
        move = plain_move(STOCK)
        if game.phase == DRAWING:
            move = _leaving(game, policy, bench.scratch)
        if move.action == STOCK:
            move = learnt_move(policy, game.seen, bench.scratch)
        if move.action == STOCK:
            return
        _make(game, move)


@inline
def _foresee_leaving(game: Game, policy: PolicyRecord, bench: Bench) -> None:
    """Whoever will leave at their next turn does so now: the evaluator cannot tell who will."""
    turn, round_ = game.turn, game.round
    for step in range(1, game.players):
        number = (turn + step) % game.players
        if game.phase != OVER and game.still_in >> number & 1:
            game.turn, game.round = number, round_ + (number < turn)
            move = _leaving(game, policy, bench.scratch)
            if move.action != STOCK:
                _make(game, move)
    game.turn, game.round = turn, round_


@inline
def _chips_after_leaving(game: Game, seat: int) -> float:
    rules, passed = game.seen.rules, game.seen.history.seats[seat].status == PASSED
    chips = -1.0 * (rules.pass_fee_chips if passed else rules.drop_fee_chips)
    for number in range(game.players):
        hand = load(game.seats[number].hand)
        if number == seat:
            chips += (game.players - 1) * held_gem_chips(rules, hand)
        elif game.still_in >> number & 1 and not has_opening(rules, hand.once):
            chips -= _GEMS_LAID_UNOPENED * held_gem_chips(rules, hand)
        else:
            chips -= held_gem_chips(rules, hand)
    return chips


@shared
def _expect(game: Game, policy: PolicyRecord, rivals_move: bool, bench: Bench) -> None:
    """Fill `bench.chips`, and spoil the game."""
    _play_to_next_draw(game, policy, rivals_move, bench)
    _foresee_leaving(game, policy, bench)
    if game.phase == OVER:
        settle(game, bench.scratch.laying)
        for seat in range(game.players):
            bench.chips[seat] = game.seats[seat].result.chips
        return
    show_table(game)
    total = 0.0
    for seat in range(game.players):
        if game.still_in >> seat & 1:
            worth = evaluate(game, seat, bench.scratch.shapes, bench.evaluator)
            bench.chips[seat] = worth / (1 << OUTPUT_FRACTION_BITS)
        else:
            bench.chips[seat] = _chips_after_leaving(game, seat)
        total += bench.chips[seat]
    for seat in range(game.players):  # every deal sums to zero
        bench.chips[seat] -= (game.still_in >> seat & 1) * total / game.seen.playing


@inline
def _bag_of(cards: Array, seat: int) -> Bag:
    hand = empty_bag()
    for index in range(HAND_SIZE if cards[seat, 0] != NO_CARD else 0):
        hand = plus(hand, cards[seat, index])
    return hand


@inline
def _imagined_hand(game: Game, shown: Bag, key: int, pack: Array) -> Bag:
    rules, size, hidden = game.seen.rules, spread(load(game.seen.unseen), pack, 0), HAND_SIZE
    hidden -= size_of(shown)
    best, least = shown, HAND_SIZE
    for attempt in range(min(_MOST_TRIES, 1 + _TRIES_A_ROUND * (game.round - 1))):
        hand = deal_hand(pack, shown, 0, hidden, hidden, size, derive(key, attempt))
        steps = distance(rules, hand) + _STEPS_FOR_NO_OPENING * (not has_opening(rules, hand.once))
        if steps < least:
            best, least = hand, steps
    return best


@inline
def _give_hands(game: Game, cards: Array, key: int, pack: Array) -> bool:
    """To the rivals of the player to move. False if any had to be imagined."""
    all_known = True
    for seat in range(game.players):
        if seat == game.turn:
            continue
        hand = shown = load(game.seen.history.seats[seat].shown)
        if game.still_in >> seat & 1:
            known = cards[seat, 0] != NO_CARD
            all_known &= known
            hand = (
                _bag_of(cards, seat)
                if known
                else _imagined_hand(game, shown, derive(key, seat), pack)
            )
            game.seats[seat].distance = distance(game.seen.rules, hand)
        store(game.seats[seat].hand, hand)
        store(game.seats[seat].hidden, without(hand, shown))
    return all_known


@kernel
def add_draw_values(
    policy: PolicyRecord,
    game: Game,
    cards: Array,
    candidates: int,
    key: int,
    bench: Bench,
    out: Array,
) -> None:
    """Add to `out[card, seat]`, for each card in the mask that the player to move might draw.

    `game` is as that player sees it. `cards[seat]` is a rival's hand, or NO_CARD to imagine one.
    """
    before, after = bench.before, bench.after
    copy_game(before, game)
    all_known = _give_hands(before, cards, key, bench.pack)
    refill_stock(before)
    before.stock.height -= 1
    for card in range(4 * LANE):
        if candidates >> card & 1:
            copy_game(after, before)
            draw_this(after, card)
            # An imagined hand may hold the very card drawn, so it must not pick that up.
            _expect(after, policy, all_known, bench)
            for seat in range(game.players):
                out[card, seat] += bench.chips[seat]


@kernel
def add_deal_luck(
    policy: PolicyRecord,
    rules_by_open_card: Array,
    open_card: int,
    cards: Array,
    key: int,
    bench: Bench,
    out: Array,
) -> None:
    """Add to `out[seat]` its worth, less its mean worth as the hands are passed round the table.

    Each of those deals was as likely as the true one. Hands of NO_CARD are dealt at random.
    """
    players, game, placed = len(cards), bench.after, plus(empty_bag(), open_card)
    for seat in range(players):
        placed = merged(placed, _bag_of(cards, seat))
    size, used = gather_pack(placed, bench.pack), 0
    for seat in range(players):
        end = used + HAND_SIZE * (cards[seat, 0] == NO_CARD)
        hand = deal_hand(bench.pack, _bag_of(cards, seat), used, end, end, size, key)
        store(bench.hands[seat], hand)
        used = end
    for shift in range(players):
        begin_deal(game, key, players, rules_by_open_card, open_card, bench.pack)
        game.stock.height = size - used
        for seat in range(players):
            give_hand(game, seat, load(bench.hands[(seat + shift) % players]))
        _expect(game, policy, True, bench)
        for seat in range(players):
            out[seat] += ((shift == 0) - 1 / players) * bench.chips[seat]
