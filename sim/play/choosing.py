"""Getting a move from a policy: a user's function is asked first, and then the built-in bot."""

from collections.abc import Callable

from dragulji.sim.base.actions import (
    DISCARD,
    NOBODY,
    PASS_ROUND,
    PILE,
    STOCK,
    IllegalMoveError,
)
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.bots import decisions
from dragulji.sim.bots.decisions import PolicyRecord
from dragulji.sim.bots.scratch import Scratch
from dragulji.sim.machine.jit import helper, inline, on_demand
from dragulji.sim.machine.records import Record, copy_record
from dragulji.sim.machine.streams import derive
from dragulji.sim.observation.move import UNKNOWN_DISTANCE, EncodedMove, card_move, plain_move
from dragulji.sim.observation.user_view import ASKS_RANKING, DECISIONS, UserView
from dragulji.sim.observation.view import View, copy_view, discardable

SHOULD_PASS, SHOULD_DROP, TAKE_PILE, WHICH_DISCARD, SHOULD_GO_OUT = range(len(DECISIONS))
INHERIT = -2  # a user's answer that leaves the decision to the base policy; not NO_CARD

# Users' decisions, all behind one function. The view says which is meant.
Hook = Callable[[UserView], int]


class Consultation(Record):
    """Where policies are consulted. It holds nothing of the game but copies of a view."""

    # For the error message when a user's policy fails.
    asking: int  # the policy whose answer the game has yet to accept, or NOBODY
    decision: int
    answer: int
    scratch: Scratch
    user_view: UserView


@on_demand
def ask_base(policy: PolicyRecord, decision: int, shown: UserView, scratch: Scratch) -> None:
    """Note the base policy's answer, and leave its plans as they were."""
    view, base, planned = shown.observed, shown.base, scratch.planned
    plans = planned.ready, planned.card, planned.distance, scratch.pile_distance, view.barred
    base.ranked = 0
    if decision <= SHOULD_DROP:
        base.choice = decisions.folds(policy, view, scratch)
    elif decision == TAKE_PILE:
        base.choice = decisions.takes_pile(policy, view, scratch)
    elif decision == SHOULD_GO_OUT:
        base.choice = decisions.goes_out(policy, view, scratch)
    while decision == WHICH_DISCARD and discardable(view):
        card = base.ranking[base.ranked] = decisions.discards(policy, view, scratch).card
        base.choice, base.ranked, planned.ready = base.ranking[0], base.ranked + 1, False
        view.barred |= 1 << card if shown.call.asks == ASKS_RANKING else -1
    planned.ready, planned.card, planned.distance, scratch.pile_distance, view.barred = plans


@helper
def _call_user(
    policy: PolicyRecord, decision: int, view: View, desk: Consultation, hook: Hook
) -> int:
    shown = desk.user_view
    copy_view(shown.observed, view)  # a copy, so that writing to it changes nothing
    shown.seat, shown.players, shown.playing = view.seat + 1, view.players, view.playing
    shown.round, shown.open_card, shown.pile_top = view.round, view.rules.open_card, view.pile_top
    shown.drawn, shown.stock_size, shown.distance = view.drawn, view.stock_height, view.distance
    shown.next_seat = view.next_seat + 1
    copy_record(shown.call, policy.calls[decision])
    if shown.call.asks:
        ask_base(policy, decision, shown, desk.scratch)
    # Each decision of a turn gets its own stream, apart from the built-in policies'.
    shown.observed.random_key = derive(view.random_key, -2 - decision)
    desk.asking, desk.decision = policy.number, decision
    answer = desk.answer = hook(shown)
    if answer == INHERIT or decision != WHICH_DISCARD:  # the game is the judge of a discard
        if answer not in (INHERIT, 0, 1):
            raise IllegalMoveError
        desk.asking = NOBODY
    return answer


@inline
def _ask_user(
    policy: PolicyRecord, decision: int, view: View, desk: Consultation, hook: Hook
) -> int:
    if policy.overridden >> decision & 1:
        return _call_user(policy, decision, view, desk, hook)
    return INHERIT


@helper
def chooses_to_fold(policy: PolicyRecord, view: View, desk: Consultation, hook: Hook) -> bool:
    decision = SHOULD_PASS if view.round == PASS_ROUND else SHOULD_DROP
    answer = _ask_user(policy, decision, view, desk, hook)
    return decisions.folds(policy, view, desk.scratch) if answer == INHERIT else answer == 1


@inline
def chosen_draw(policy: PolicyRecord, view: View, desk: Consultation, hook: Hook) -> EncodedMove:
    if view.pile_top == NO_CARD:
        return plain_move(STOCK)
    desk.scratch.pile_distance = UNKNOWN_DISTANCE
    answer = _ask_user(policy, TAKE_PILE, view, desk, hook)
    takes = decisions.takes_pile(policy, view, desk.scratch) if answer == INHERIT else answer == 1
    return EncodedMove(PILE, NO_CARD, desk.scratch.pile_distance) if takes else plain_move(STOCK)


@inline
def chosen_discard(policy: PolicyRecord, view: View, desk: Consultation, hook: Hook) -> EncodedMove:
    if view.distance == 0:
        answer = _ask_user(policy, SHOULD_GO_OUT, view, desk, hook)
        if decisions.goes_out(policy, view, desk.scratch) if answer == INHERIT else answer == 1:
            return decisions.winning_discard(view, desk.scratch)
    card = _ask_user(policy, WHICH_DISCARD, view, desk, hook)
    if card == INHERIT:
        return decisions.discards(policy, view, desk.scratch)
    return card_move(DISCARD, card)
