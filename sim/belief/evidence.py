"""How badly a guess explains what a rival did.

Costs are in bits: each one halves the weight of a guess. A move that the rival's policy would not
have made with the guessed cards is a slip. It costs much but never all, so no past is impossible.
"""

from dragulji.sim.base.actions import (
    DROP_ROUND,
    GO_OUT,
    NOBODY,
    PASS_ROUND,
    PILE,
    STOCK,
)
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.belief.determinization import (
    ANY_STRENGTH,
    DEALT,
    Determinization,
    Fit,
    HiddenHand,
    SeenTurn,
)
from dragulji.sim.bots.decisions import RANDOM, PolicyRecord
from dragulji.sim.bots.valuation import has_opening
from dragulji.sim.hand.bag import (
    Bag,
    copies,
    load,
    merged,
    minus,
    plus,
    rest_of_pack,
    size_of,
    store,
    without,
)
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.hand.layout import gems_kept_on_folding
from dragulji.sim.hand.search import distance, within
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import copy_record
from dragulji.sim.observation.features import safe_bonus
from dragulji.sim.observation.move import EncodedMove
from dragulji.sim.observation.view import View
from dragulji.sim.play.choosing import (
    Consultation,
    Hook,
    chooses_to_fold,
    chosen_discard,
    chosen_draw,
)

_FOLD_SLIP, _TAKE_SLIP, _DECLINE_SLIP, DISCARD_SLIP, MISSED_WIN = 9, 11, 9, 10, 12
OUT_OF_PLACE = 20  # a card where the rules say that it cannot be
_RULED_OUT = 1000


@inline
def _show_hand(view: View, turn: SeenTurn, hand: Bag, key: int) -> None:
    hidden = without(hand, load(view.history.seats[view.seat].shown))
    store(view.hand, hand)
    store(view.unseen, rest_of_pack(merged(load(turn.exposed), hidden)))
    view.random_key = key


@helper
def first_move_cost(
    turn: SeenTurn,
    hand: Bag,
    before: int,
    key: int,
    policy: PolicyRecord,
    desk: Consultation,
    hook: Hook,
) -> int:
    """Of staying or leaving, and of the draw, with a hand at distance `before`."""
    view, cost = turn.drawing, 0
    _show_hand(view, turn, hand, key)
    view.distance, desk.scratch.planned.ready = before, False
    if view.round in (PASS_ROUND, DROP_ROUND):
        cost += _FOLD_SLIP * (chooses_to_fold(policy, view, desk, hook) != (turn.action < STOCK))
    if turn.action < STOCK or _plays_blindly(policy):
        return cost
    if chosen_draw(policy, view, desk, hook).action != turn.action:
        cost += _TAKE_SLIP if turn.action == PILE else _DECLINE_SLIP
        desk.scratch.planned.ready = False
    return cost


@inline
def _plays_blindly(policy: PolicyRecord) -> bool:
    return policy.style == RANDOM and not policy.overridden


@helper
def last_move(
    turn: SeenTurn,
    hand: Bag,
    before: int,
    drawn: int,
    key: int,
    policy: PolicyRecord,
    desk: Consultation,
    hook: Hook,
) -> EncodedMove:
    """What the policy does on drawing that card to the hand."""
    view, hand = turn.discarding, plus(hand, drawn)
    _show_hand(view, turn, hand, key)
    helps = within(view.rules, hand, before - 1)
    view.distance, view.drawn, view.needless = before - helps, drawn, (not helps) << drawn
    move = chosen_discard(policy, view, desk, hook)
    desk.asking = NOBODY
    return move


@inline
def _turn_cost(
    turn: SeenTurn, fit: Fit, most: int, policy: PolicyRecord, desk: Consultation, hook: Hook
) -> int:
    """It may stop adding up once it is over `most`."""
    hand = load(fit.hand)
    before = distance(turn.drawing.rules, hand)
    cost = first_move_cost(turn, hand, before, fit.key, policy, desk, hook)
    if turn.action < STOCK or cost > most or _plays_blindly(policy):
        return cost
    move = last_move(turn, hand, before, fit.drawn, fit.key, policy, desk, hook)
    if move.action == GO_OUT:
        return cost + MISSED_WIN
    return cost + DISCARD_SLIP * (move.card != turn.thrown)


@inline
def _is_fourth_copy(hand: Bag, card: int) -> bool:
    """The cells can hold so many once a card has been thrown, reshuffled and drawn again."""
    return hand.thrice >> card & 1 != 0


@inline
def _strength(rules: DealRules, hand: Bag) -> int:
    """One number for the opening, the distance, the wilds and the bonus that is safe."""
    assets = copies(hand, rules.gems) + 8 * hand.jokers + 64 * safe_bonus(rules, hand)
    return has_opening(rules, hand.once) + 2 * distance(rules, hand) + 64 * assets


@helper
def _follow_hand(determinization: Determinization, rival: HiddenHand) -> int:
    """Fill the trials' cards. Return the cost of the cards themselves, whatever the policy."""
    first = rival.turns[0].drawing
    hand, cost, index = load(first.history.seats[first.seat].shown), 0, 0
    while index < rival.cell_count and determinization.cells[rival.cells[index]].arrives == DEALT:
        card = determinization.cells[rival.cells[index]].card
        cost += OUT_OF_PLACE * _is_fourth_copy(hand, card)
        hand, index = plus(hand, card), index + 1
    for number in range(rival.turn_count):
        turn, trial = rival.turns[number], rival.trials[number]
        store(trial.hand, hand)
        trial.drawn = turn.taken
        if turn.action == STOCK:
            trial.drawn, index = determinization.cells[rival.cells[index]].card, index + 1
        cost += OUT_OF_PLACE * _is_fourth_copy(hand, trial.drawn)
        hand = minus(plus(hand, trial.drawn), turn.thrown)
    if determinization.heeded >> first.seat & 1:
        rival.trial_strength = _strength(first.rules, hand)
        cost += _RULED_OUT * (rival.strength not in (ANY_STRENGTH, rival.trial_strength))
    return cost


@inline
def _given_up_cost(rival: HiddenHand) -> int:
    rules, hand, shown = rival.turns[0].drawing.rules, load(rival.given_up), load(rival.shown)
    store(rival.trials[0].hand, hand)
    rival.trials[0].drawn = NO_CARD
    kept = gems_kept_on_folding(rules, hand)
    if kept == shown or (size_of(shown) == 2 and shown.twice):
        return 0
    return OUT_OF_PLACE * (copies(hand, rules.gems) - size_of(shown))


@inline
def _is_same(trial: Fit, fit: Fit) -> bool:
    return load(trial.hand) == load(fit.hand) and (trial.drawn, trial.key) == (fit.drawn, fit.key)


@helper
def try_cards(determinization: Determinization, rival: HiddenHand, rekeyed: int) -> int:
    """Begin to weigh the guess as it now stands: the part of its cost that needs no policy.

    The policy's random choices in turn `rekeyed` are drawn again, since they are hidden too.
    """
    for number in range(rival.turn_count):
        rival.trials[number].key = rival.fits[number].key
    cost = (
        _follow_hand(determinization, rival)
        if rival.turns[0].action >= STOCK
        else _given_up_cost(rival)
    )
    trial = rival.trials[rekeyed % rival.turn_count]
    if not _is_same(trial, rival.fits[rekeyed % rival.turn_count]):
        trial.key = rekeyed
    rival.trial_cost = cost
    for number in range(rival.turn_count):
        trial, fit = rival.trials[number], rival.fits[number]
        trial.cost = fit.cost if _is_same(trial, fit) else -1
        cost += max(0, trial.cost)
    return cost


@helper
def try_play(
    determinization: Determinization,
    rival: HiddenHand,
    most: int,
    policy: PolicyRecord,
    desk: Consultation,
    hook: Hook,
) -> int:
    """The rest of the cost: that of the turns which changed. It may stop once over `most`."""
    cost, heeded = 0, determinization.heeded >> rival.turns[0].drawing.seat & 1
    for step in range(2 * rival.turn_count):
        # The turns that went badly before come first, since they are likeliest to end it early.
        number = step % rival.turn_count
        trial = rival.trials[number]
        if trial.cost < 0 and (rival.fits[number].cost or step >= rival.turn_count):
            trial.cost = OUT_OF_PLACE * heeded  # no policy is shown impossible cards
            if heeded and rival.trial_cost < OUT_OF_PLACE:
                turn = rival.turns[number]
                trial.cost = _turn_cost(turn, trial, most - cost, policy, desk, hook)
            cost += trial.cost
            if cost > most:
                break
    return cost


@helper
def accept(rival: HiddenHand) -> None:
    rival.cost = rival.trial_cost
    for number in range(rival.turn_count):
        copy_record(rival.fits[number], rival.trials[number])
        rival.cost += rival.fits[number].cost
