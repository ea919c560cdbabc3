"""What a network sees besides a hand: the table, and the move. All of it is public or one's own."""

from dragulji.sim.base.actions import DROP_ROUND, PLAYING, STOCK
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.hand.bag import Bag, copies, load, suited_copies
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    adjacent,
    count,
    group_completions,
    lowest,
    one_apart,
    only_if,
    opening_cards,
    openings_through,
    partners,
    run_completions,
    runs_through,
    same_rank,
)
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Int32, Record, dtype_of
from dragulji.sim.network.shapes import Shape
from dragulji.sim.observation.history import SeatHistory
from dragulji.sim.observation.view import View

_LATE_ROUND = 20  # later rounds are alike, and too rare to learn
_LARGEST_SHARE = 24
# The odds that a rival holds a card, where each live copy counts as 2.
_ODDS_IF_SHOWN, _ODDS_IF_THROWN = 14, 1
_OPENING_DANGER_SHIFT, _RUN_DANGER_SHIFT = 5, 2  # keep the sums within an input's range


class TableInputs(Record):
    """The table. Trained weights fix the order and meaning of these."""

    round: Int32
    earliness: Int32  # 24 over the round
    before_drop: Int32  # the choice to drop is yet to come
    rivals: Int32  # still in
    rival_share: Int32  # 24 over that
    gem_payers: Int32  # opponents for each rival, in quarters: those who left still pay for gems
    behind: Int32  # rivals who act later in this round, in eighths of all
    pickups: Int32  # by all the rivals
    most_pickups: Int32  # by one of them
    next_pickups: Int32
    quiet_rivals: Int32  # those who have taken nothing
    stock_height: Int32
    seen_wilds: Int32  # in the pile, or shown
    reshuffled: Int32
    no_opening_chips: Int32
    gems_pay_held: Int32


class MoveTraits(Record):
    """A move, and how the hand that it leaves bears on what others did."""

    blind: Int32  # a draw from the stock: the hand is the present one
    from_pile: Int32
    goes_out: Int32
    shortfall: Int32  # how far strong rates the discard below its best, in sixteenths of a chip
    # The card thrown; for a blind draw, none.
    honour: Int32
    wild: Int32
    bonus_card: Int32  # of the super sequence or the marriage
    open_twin: Int32
    live_twins: Int32
    live_partners: Int32
    openings_through: Int32  # that it could be part of
    # That card, and the next player's history.
    # A guess at the chance that they hold the rest of such a meld, summed over the melds.
    opening_danger: Int32
    run_danger: Int32
    sequence_danger: Int32
    group_danger: Int32  # of a super group
    marriage_card: Int32
    just_refused: Int32  # they threw or declined the same card on their last turn
    finishes_run: Int32  # with two cards that they took
    finishes_group: Int32
    beside_taken: Int32
    near_taken: Int32  # two ranks off
    in_taken_opening: Int32  # in one opening with a card that they took
    rank_taken: Int32
    twin_taken: Int32
    twin_refused: Int32  # they threw or declined the same card
    beside_thrown: Int32  # cards that they threw: next to it in suit
    near_thrown: Int32
    rank_thrown: Int32
    beside_declined: Int32
    # The hand's outs, and the history.
    outs_unwanted: Int32  # live outs that the player before threw or declined, so may throw again
    opening_outs_unwanted: Int32
    outs_wanted: Int32  # live outs near cards that rivals took, so likely held
    opening_outs_wanted: Int32
    opening_outs_buried: Int32  # dead, but a reshuffle would bring them back


TABLE_COUNT, MOVE_COUNT = (dtype_of(each).itemsize // 4 for each in (TableInputs, MoveTraits))


@helper
def describe_table(view: View, seat: int, out: TableInputs) -> None:
    """For any seat that is still in."""
    history, rivals = view.history, view.playing - 1
    out.round, out.earliness = min(view.round, _LATE_ROUND), _LARGEST_SHARE // view.round
    out.before_drop = view.round < DROP_ROUND
    out.rivals, out.rival_share = rivals, _LARGEST_SHARE // rivals
    out.gem_payers = 4 * (view.players - 1) // rivals
    out.pickups = out.most_pickups = out.quiet_rivals = behind = 0
    for step in range(view.players - 1, 0, -1):  # ending with the next player
        other = seat + step - view.players * (seat + step >= view.players)
        past = history.seats[other]
        if past.status == PLAYING:
            out.pickups += past.pickups
            out.most_pickups, out.next_pickups = max(out.most_pickups, past.pickups), past.pickups
            out.quiet_rivals += past.pickups == 0
            behind += other > seat
    out.behind, out.stock_height = 8 * behind // rivals, view.stock_height
    wilds = view.rules.gems | JOKER_BIT
    out.seen_wilds = 12 - copies(load(view.unseen), wilds) - copies(load(view.hand), wilds)
    out.reshuffled = history.reshuffles > 0
    out.no_opening_chips, out.gems_pay_held = view.rules.no_opening_chips, view.rules.gems_pay_held


@inline
def rivals_tastes(view: View) -> tuple[int, int]:
    """Masks: what the player before has no use for, and what some rival seems to collect."""
    unwanted = wanted = 0
    for step in range(1, view.players):  # ending with the player before
        past = view.history.seats[
            view.seat + step - view.players * (view.seat + step >= view.players)
        ]
        if past.status == PLAYING:
            unwanted = past.threw | past.declined
            wanted |= adjacent(past.shown.once) | one_apart(past.shown.once)
    return unwanted, wanted


@inline
def _odds_of_holding(card: int, live: Bag, past: SeatHistory) -> int:
    left = (live.once & card != 0) + (live.twice & card != 0) + (live.thrice & card != 0)
    unshown = left * (_ODDS_IF_THROWN if card & past.threw else 2)
    return _ODDS_IF_SHOWN if card & past.shown.once else unshown


@inline
def _dangers(
    thrown: int, openings: int, runs: int, live: Bag, past: SeatHistory
) -> tuple[int, int]:
    """The odds of holding the rest of one of these openings, and of one of these runs."""
    one_below = _odds_of_holding(thrown >> 1, live, past)
    two_below = _odds_of_holding(thrown >> 2, live, past) * one_below
    three_below = _odds_of_holding(thrown >> 3, live, past) * two_below
    one_above = _odds_of_holding(thrown << 1, live, past)
    two_above = _odds_of_holding(thrown << 2, live, past) * one_above
    three_above = _odds_of_holding(thrown << 3, live, past) * two_above
    opening = (
        only_if(openings & thrown >> 3 != 0, three_below)
        + only_if(openings & thrown >> 2 != 0, two_below * one_above)
        + only_if(openings & thrown >> 1 != 0, one_below * two_above)
        + only_if(openings & thrown != 0, three_above)
    )
    run = (
        only_if(runs & thrown >> 2 != 0, two_below)
        + only_if(runs & thrown >> 1 != 0, one_below * one_above)
        + only_if(runs & thrown != 0, two_above)
    )
    return opening >> _OPENING_DANGER_SHIFT, run >> _RUN_DANGER_SHIFT


@inline
def _last_refused(view: View) -> int:
    """The mask of what the next player declined and threw on their last turn."""
    history = view.history
    for index in range(history.length - 1, max(-1, history.length - 1 - view.players), -1):
        turn = history.turns[index]
        if turn.seat == view.next_seat and turn.discard != NO_CARD:
            declined = turn.action == STOCK and turn.offered != NO_CARD
            return int(1 << turn.discard | (1 << turn.offered if declined else 0))
    return 0


@helper
def describe_move(
    view: View, shape: Shape, card: int, tastes: tuple[int, int], out: MoveTraits
) -> None:
    """All but the first four traits. `card` is the discard, or NO_CARD."""
    rules, live, past = view.rules, load(view.unseen), view.history.seats[view.next_seat]
    thrown = 0 if card == NO_CARD else 1 << card
    out.wild = thrown & (rules.gems | JOKER_BIT) != 0
    thrown &= ~(rules.gems | JOKER_BIT)
    beside, near, ranked, taken = (
        adjacent(thrown),
        one_apart(thrown),
        same_rank(thrown),
        past.shown.once,
    )
    openings = openings_through(thrown) & rules.opening_starts
    out.honour, out.open_twin = thrown & HONOURS != 0, thrown & rules.twin != 0
    out.bonus_card = thrown & (rules.super_sequence | rules.marriage) != 0
    out.live_twins = suited_copies(live, thrown)
    out.live_partners, out.openings_through = suited_copies(live, partners(thrown)), count(openings)
    runs = runs_through(thrown) & rules.run_starts
    out.opening_danger, out.run_danger = _dangers(thrown, openings, runs, live, past)
    out.sequence_danger = 0
    if thrown & rules.super_sequence:
        others = rules.super_sequence ^ thrown
        odds = _odds_of_holding(lowest(others), live, past)
        odds *= _odds_of_holding(others & others - 1, live, past)
        out.sequence_danger = odds >> _RUN_DANGER_SHIFT
    out.group_danger = out.live_twins + suited_copies(load(past.shown), thrown) == 2
    out.marriage_card = thrown & rules.marriage != 0
    out.finishes_run = thrown & run_completions(taken) != 0
    out.finishes_group = thrown & group_completions(taken) != 0
    out.beside_taken, out.near_taken = count(beside & taken), count(near & taken)
    out.in_taken_opening = count(opening_cards(openings) & taken & ~thrown)
    out.rank_taken, out.twin_taken = count(ranked & taken), thrown & taken != 0
    out.twin_refused = thrown & (past.threw | past.declined) != 0
    out.just_refused = out.twin_refused != 0 and thrown & _last_refused(view) != 0
    out.beside_thrown, out.near_thrown = count(beside & past.threw), count(near & past.threw)
    out.rank_thrown, out.beside_declined = count(ranked & past.threw), count(beside & past.declined)
    unwanted, wanted = tastes
    out.outs_unwanted = suited_copies(live, shape.outs & unwanted)
    out.opening_outs_unwanted = suited_copies(live, shape.opening_outs & unwanted)
    out.outs_wanted = suited_copies(live, shape.outs & wanted)
    out.opening_outs_wanted = suited_copies(live, shape.opening_outs & wanted)
    out.opening_outs_buried = 3 * count(shape.opening_outs) - suited_copies(
        live, shape.opening_outs
    )
