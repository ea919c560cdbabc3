"""When each seat first held some cards, or met a condition, found from a job's log of turns.

A hand counts as it is at the start, which is round 0, and after each of its discards.
"""

import numpy as np
from numpy.typing import NDArray

from dragulji.analysis.hands.features import condition_records
from dragulji.analysis.odds.question import OddsQuestion
from dragulji.sim.base.actions import DISCARD, GO_OUT, NEVER, PILE, STOCK
from dragulji.sim.base.cards import HAND_SIZE, NO_CARD, PACK_SIZE
from dragulji.sim.game.dealing import begin_deal, give_hand
from dragulji.sim.game.piles import put_on_pile, refill_stock
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game
from dragulji.sim.game.step import apply, draw_this
from dragulji.sim.hand.bag import Bag, add_to, bag_of, empty_bag, minus, plus
from dragulji.sim.hand.bits import run_starts
from dragulji.sim.hand.deal_rules import DealRules, rules_by_open_card
from dragulji.sim.machine.jit import helper, inline, kernel
from dragulji.sim.machine.records import Array, Record, new
from dragulji.sim.observation.conditions import holds
from dragulji.sim.observation.features import Facts, describe_view
from dragulji.sim.observation.move import card_move, plain_move
from dragulji.sim.play.job import DEALT_CARDS, TURN_LOG, Fields
from dragulji.sim.play.turn_log import TURN_COLUMNS

TRACED_FIELDS = ("open_card", DEALT_CARDS, TURN_LOG)
_INDEX, _SEAT, _ROUND, _ACTION, _DRAWN, _DISCARD, _OUT = map(
    TURN_COLUMNS.index, ("index", "seat", "round", "action", "drawn", "discard", "out")
)
_CARDS = len(TURN_COLUMNS)


class Follower(Record):
    """The room needed to follow a deal."""

    offered: Facts  # as the turn began
    facts: Facts
    game: Game


def first_rounds(
    question: OddsQuestion, seats: int, fields: Fields
) -> dict[str, NDArray[np.int32]]:
    """[deal, seat] or NEVER, in the first `seats` seats, for `pure_companion` and what is asked."""
    dealt, log = fields[DEALT_CARDS].astype(np.int64), fields[TURN_LOG].astype(np.int64)
    deals = rules_by_open_card(question.rules), fields["open_card"][:, 0, 0].astype(np.int64)
    drawn = question.hand[HAND_SIZE] if len(question.hand) > HAND_SIZE else NO_CARD
    rounds = np.full((2 + len(question.conditions), len(dealt), seats), NEVER, np.int32)
    _find_holdings(*deals, dealt, log, drawn, bag_of(question.wanted), rounds[:2])
    if question.conditions:
        seen, conditions = np.array(question.seen, np.int64), condition_records(question.conditions)
        _follow(*deals, dealt, log, drawn, seen, conditions, new(Follower), rounds[2:])
    return dict(zip(("pure_companion", "wanted", *question.conditions), rounds, strict=True))


@inline
def _hand_in(row: Array, first: int) -> Bag:
    hand = empty_bag()
    for place in range(first, first + HAND_SIZE):
        hand = plus(hand, row[place])
    return hand


@inline
def _note_holdings(terms: DealRules, hand: Bag, wanted: Bag, round_: int, rounds: Array) -> None:
    if rounds[0] == NEVER and (run_starts(hand.once) & terms.run_starts or hand.thrice):
        rounds[0] = round_
    lacking = wanted.once & ~hand.once | wanted.twice & ~hand.twice | wanted.thrice & ~hand.thrice
    if rounds[1] == NEVER and not lacking and hand.jokers >= wanted.jokers:
        rounds[1] = round_


@kernel
def _find_holdings(
    terms: Array, opens: Array, dealt: Array, log: Array, drawn: int, wanted: Bag, rounds: Array
) -> None:
    for deal in range(len(dealt)):
        for seat in range(rounds.shape[2]):
            hand = _hand_in(dealt[deal, seat], 0)
            hand = hand if drawn == NO_CARD else plus(hand, drawn)
            _note_holdings(terms[opens[deal]], hand, wanted, 0, rounds[:, deal, seat])
    for row in range(len(log)):
        turn = log[row]
        deal, seat = turn[_INDEX], turn[_SEAT]
        if seat < rounds.shape[2] and turn[_DISCARD] != NO_CARD:
            hand = minus(plus(_hand_in(turn, _CARDS), turn[_DRAWN]), turn[_DISCARD])
            _note_holdings(terms[opens[deal]], hand, wanted, turn[_ROUND], rounds[:, deal, seat])


@helper
def _note_conditions(
    follower: Follower, seat: int, round_: int, conditions: Array, rounds: Array
) -> None:
    """After a discard, the `pile_` features are those of the card that this turn was offered."""
    game, facts, offered = follower.game, follower.facts, follower.offered
    turn, game.turn = game.turn, seat
    show_table(game)
    game.turn, game.seen.pile_top = turn, NO_CARD
    describe_view(game.seen, facts)
    if round_:
        facts.pile_opens, facts.pile_helps = offered.pile_opens, offered.pile_helps
        facts.pile_wild = offered.pile_wild
    for number in range(len(conditions)):
        if rounds[number, seat] == NEVER and holds(conditions[number], facts):
            rounds[number, seat] = round_


@inline
def _lay_out(game: Game, terms: Array, open_card: int, hands: Array, seen: Array) -> None:
    """The log says what is drawn, so of the stock only its height matters."""
    begin_deal(game, 0, len(hands), terms, open_card, game.pile)
    for seat in range(len(hands)):
        give_hand(game, seat, _hand_in(hands[seat], 0))
    for index in range(len(seen)):
        put_on_pile(game, seen[index])
        add_to(game.exposed, seen[index])
    game.pile_floor = len(seen)
    game.stock.height = PACK_SIZE - 1 - HAND_SIZE * len(hands) - len(seen)


@kernel
def _follow(
    terms: Array,
    opens: Array,
    dealt: Array,
    log: Array,
    drawn: int,
    seen: Array,
    conditions: Array,
    follower: Follower,
    rounds: Array,
) -> None:
    """Make the logged moves again, so that every feature is what the player could see."""
    game, seats, row = follower.game, rounds.shape[2], 0
    for deal in range(len(dealt)):
        _lay_out(game, terms, opens[deal], dealt[deal], seen)
        for seat in range(seats if drawn == NO_CARD else 0):
            _note_conditions(follower, seat, 0, conditions, rounds[:, deal])
        while row < len(log) and log[row, _INDEX] == deal:
            turn, seat, round_ = log[row], game.turn, game.round
            row += 1
            if seat < seats:
                show_table(game)
                describe_view(game.seen, follower.offered)
            if turn[_ACTION] == STOCK:
                refill_stock(game)
                game.stock.height -= 1
                draw_this(game, turn[_DRAWN])
            else:
                apply(game, plain_move(turn[_ACTION]))
            if drawn != NO_CARD and (seat, round_) == (0, 1):
                _note_conditions(follower, seat, 0, conditions, rounds[:, deal])
            if STOCK <= turn[_ACTION] <= PILE:
                apply(game, card_move(GO_OUT if turn[_OUT] else DISCARD, turn[_DISCARD]))
                if seat < seats:
                    _note_conditions(follower, seat, round_, conditions, rounds[:, deal])
