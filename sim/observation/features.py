"""Numbers that describe a hand and a player's situation."""

from dragulji.sim.base.actions import DROPPED
from dragulji.sim.base.cards import JOKER, NO_CARD
from dragulji.sim.hand.bag import Bag, load, minus_each, plus, suited_copies
from dragulji.sim.hand.bits import (
    HONOURS,
    OPENING,
    adjacent,
    count,
    group_completions,
    group_starts,
    lowest,
    one_apart,
    opening_cards,
    openings_lacking,
    openings_within,
    run_completions,
    run_starts,
    same_rank,
)
from dragulji.sim.hand.deal_rules import DealRules, held_gem_chips, wilds_in
from dragulji.sim.hand.free_melds import most_complete_melds
from dragulji.sim.hand.layout import gems_kept_on_folding
from dragulji.sim.hand.melds import (
    AN_OPENING,
    GEM_SUPER_GROUP,
    GROUP,
    MARRIAGE,
    SEQUENCE,
    SUPER_GROUP,
    SUPER_SEQUENCE,
)
from dragulji.sim.hand.search import prospects_of, within
from dragulji.sim.hand.ways import Ways
from dragulji.sim.machine.jit import helper, inline, on_demand, shared
from dragulji.sim.machine.records import Int32, Record
from dragulji.sim.observation.view import View


class HandFeatures(Record):
    """docs/policies.md defines each of them."""

    distance: Int32
    opening_gap: Int32
    opening_outs: Int32
    opening_pairs: Int32
    wilds: Int32
    gems: Int32
    gem_pair: Int32
    ready_bonus: Int32
    marriage_cards: Int32
    pure_ready: Int32


class Facts(HandFeatures):
    """All that a pass or drop rule may ask about."""

    finishing_outs: Int32
    kept_gem_chips: Int32
    safe_bonus: Int32
    super_sequence_outs: Int32
    super_group_outs: Int32
    super_sequence_cards: Int32
    identical_pairs: Int32
    melds: Int32
    honours: Int32
    pile_opens: Int32
    pile_helps: Int32
    pile_wild: Int32
    seat: Int32
    players: Int32
    playing: Int32
    ahead: Int32
    behind: Int32
    dropped: Int32


class Extras(Record):
    """Features too slow or too fine for play, which a richer model can test a solution with."""

    outs: Int32
    pure_outs: Int32
    opening_singles: Int32
    run_outs: Int32
    group_outs: Int32
    unseen_gems: Int32


@inline
def nearest_openings(rules: DealRules, held: int) -> tuple[int, int]:
    """The opening gap, and the starts of the openings that are that near."""
    gap = 0
    while not openings_within(held, gap) & rules.opening_starts:
        gap += 1
    return gap, openings_within(held, gap) & rules.opening_starts


@inline
def opening_outs(rules: DealRules, held: int) -> int:
    """The mask of the cards that lower the opening gap."""
    gap, starts = nearest_openings(rules, held)
    return opening_cards(starts) & ~held if gap else 0


@inline
def super_sequence_held(rules: DealRules, hand: Bag) -> int:
    """The natural cards of a super sequence that can be laid, or 0."""
    held = hand.once & rules.super_sequence
    if held == rules.super_sequence:
        return held
    wild = rules.wild_in_super_sequence and wilds_in(rules, hand)
    return held if wild and held & rules.twin and count(held) == 2 else 0


@inline
def super_sequence_outs(rules: DealRules, hand: Bag) -> int:
    lacking = rules.super_sequence & ~hand.once
    return lacking if count(lacking) == 1 else 0


@inline
def super_group_outs(hand: Bag) -> int:
    return hand.twice & ~hand.thrice


@inline
def holds_marriage(rules: DealRules, hand: Bag) -> bool:
    if hand.once & rules.marriage != rules.marriage:
        return False
    return hand.once & adjacent(rules.marriage) & ~rules.marriage != 0 or wilds_in(rules, hand) > 0


@inline
def safe_bonus(rules: DealRules, hand: Bag) -> int:
    """Chips from each rival for the bonus melds that need no opening."""
    chips = best = 0
    while True:
        best = max(best, chips + count(hand.thrice & ~rules.gems) * rules.super_group_chips)
        meld = super_sequence_held(rules, hand)
        if not meld:
            return best
        chips += rules.super_sequence_chips
        hand = minus_each(hand, meld)


@inline
def melds_held(rules: DealRules, hand: Bag) -> int:
    """One bit for each kind of meld whose cards are in the hand, each kind taken by itself."""
    held = hand.once & rules.naturals
    runs, groups = run_starts(held), group_starts(held)
    if hand.jokers or hand.once & rules.gems:
        wild_held = hand.once & ~rules.gems
        runs |= wild_held & (adjacent(wild_held) | one_apart(wild_held))
        groups |= wild_held & same_rank(wild_held)
    return (
        (openings_lacking(held, 0) & rules.opening_starts != 0) << AN_OPENING
        | (runs != 0) << SEQUENCE
        | (groups != 0) << GROUP
        | (super_sequence_held(rules, hand) != 0) << SUPER_SEQUENCE
        | (hand.thrice & ~rules.gems != 0) << SUPER_GROUP
        | holds_marriage(rules, hand) << MARRIAGE
        | (hand.thrice & rules.gems != 0) << GEM_SUPER_GROUP
    )


@inline
def _holds_pure_companion(rules: DealRules, hand: Bag, gap: int, openings: int) -> bool:
    """Beside the opening, or beside one that lacks a card."""
    openings = openings if gap <= 1 else 0
    while True:
        rest = minus_each(hand, lowest(openings) * OPENING)
        if run_starts(rest.once) & rules.run_starts or rest.thrice:
            return True
        openings &= openings - 1
        if not openings:
            return False


@helper
def describe_hand(
    rules: DealRules, hand: Bag, unseen: Bag, distance: int, out: HandFeatures
) -> None:
    gap, openings = nearest_openings(rules, hand.once)
    out.distance = distance
    out.opening_gap = gap
    out.opening_outs = suited_copies(unseen, opening_outs(rules, hand.once))
    out.opening_pairs = count(openings_lacking(hand.once, 2) & rules.opening_starts)
    out.wilds = wilds_in(rules, hand)
    out.gems = suited_copies(hand, rules.gems)
    out.gem_pair = hand.twice & rules.gems != 0
    out.ready_bonus = safe_bonus(rules, hand) + holds_marriage(rules, hand) * rules.marriage_chips
    out.marriage_cards = count(hand.once & rules.marriage)
    out.pure_ready = _holds_pure_companion(rules, hand, gap, openings)


@shared
def describe_view(view: View, out: Facts) -> None:
    rules, hand, unseen = view.rules, load(view.hand), load(view.unseen)
    describe_hand(rules, hand, unseen, view.distance, out)
    out.finishing_outs = out.opening_outs if out.opening_gap == 1 else 0
    out.kept_gem_chips = held_gem_chips(rules, gems_kept_on_folding(rules, hand))
    out.safe_bonus = safe_bonus(rules, hand)
    out.super_sequence_outs = suited_copies(unseen, super_sequence_outs(rules, hand))
    out.super_group_outs = suited_copies(unseen, super_group_outs(hand))
    out.super_sequence_cards = count(hand.once & rules.super_sequence)
    out.identical_pairs = count(hand.twice & ~rules.gems)
    out.melds = min(4, most_complete_melds(minus_each(hand, rules.gems)))
    out.honours = suited_copies(hand, HONOURS & ~rules.gems)
    out.pile_opens = out.pile_helps = out.pile_wild = 0
    if view.pile_top != NO_CARD and view.drawn == NO_CARD:
        out.pile_opens = opening_outs(rules, hand.once) >> view.pile_top & 1
        out.pile_helps = within(rules, plus(hand, view.pile_top), view.distance - 1)
        out.pile_wild = view.pile_top == JOKER or rules.gems >> view.pile_top & 1 != 0
    out.seat, out.players, out.playing = view.seat + 1, view.players, view.playing
    out.ahead, out.behind = view.playing - 1 - view.behind, view.behind
    out.dropped = 0
    for seat in range(view.players):
        out.dropped += view.history.seats[seat].status == DROPPED


@on_demand
def describe_extras(view: View, ways: Ways, out: Extras) -> None:
    rules, hand, unseen = view.rules, load(view.hand), load(view.unseen)
    prospects, held = prospects_of(rules, hand, view.distance, False, ways), hand.once & ~rules.gems
    out.outs = suited_copies(unseen, prospects.any)
    out.pure_outs = suited_copies(unseen, prospects.pure)
    out.opening_singles = count(openings_lacking(held, 3) & rules.opening_starts)
    out.run_outs = suited_copies(unseen, run_completions(held))
    out.group_outs = suited_copies(unseen, group_completions(held))
    out.unseen_gems = suited_copies(unseen, rules.gems)
