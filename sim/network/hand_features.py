"""The traits of 16 cards, as networks see them. Trained weights fix their order and meaning."""

from dragulji.sim.hand.bag import Bag, copies, load, suited_copies
from dragulji.sim.hand.bits import (
    EVERY_SUIT,
    HONOURS,
    JOKER_BIT,
    SUITED,
    count,
    lowest,
    openings_lacking,
    openings_through,
    partners,
)
from dragulji.sim.hand.deal_rules import DealRules, held_gem_chips, wilds_in
from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Int32, Record, dtype_of
from dragulji.sim.network.shapes import Shape

_WHOLE = 32  # what a share is out of
_ENDS = EVERY_SUIT * 0b100000001  # the 2 and the 10
_HALF_OPENING_OUTS, _HALF_OUTS = 6, 16  # the outs that make a share of one half


class HandInputs(Record):
    """A card is *live* if unseen; copies count. A *loose* card is in no complete meld."""

    # The race.
    distance: Int32
    winning: Int32  # distance 0
    one_away: Int32
    two_away: Int32
    three_away: Int32
    natural_outs: Int32  # live cards that lower the distance, up to distance 3
    wild_outs: Int32
    outs_one_away: Int32  # both kinds, at distance 1
    outs_two_away: Int32
    outs_share: Int32  # the same, levelling off, at any of those distances
    outs_of_honours: Int32  # natural outs of the kinds that rivals throw most
    outs_at_ends: Int32  # twos and tens
    pure_ready: Int32  # the nearest wins have their pure companion
    pure_outs: Int32  # live cards that bring it nearer
    # The opening.
    opened: Int32
    spare_openings: Int32  # further ways to take it
    opening_outs: Int32  # live cards that finish it
    opening_kinds: Int32  # different cards among them
    opening_honours: Int32  # honours among them
    opening_ends: Int32  # twos and tens
    opening_dear: Int32  # bonus cards, which rivals keep
    opening_share: Int32  # the outs, levelling off; whole once it is held
    opening_steps: Int32  # other live cards that would leave an opening one short
    opening_pairs: Int32  # openings two short, each by the live copies of its scarcer card
    opening_ways: Int32  # the same, by the product of the two cards' live copies
    opening_singles: Int32  # openings three short
    # Wilds and bonuses, in chips from one player.
    wilds: Int32
    gem_chips: Int32  # if all were shown
    gem_pair_outs: Int32  # live twins of a gem held
    live_gems: Int32
    safe_bonus: Int32  # super sequences and super groups beside the opening
    marriage: Int32
    sequence_outs: Int32  # chips times the live cards that finish a super sequence
    sequence_pairs: Int32  # if it lacks two: the product of their live copies
    group_outs: Int32  # chips times the live cards that finish a super group
    marriage_outs: Int32  # chips times the live cards that finish a marriage
    laid_gems: Int32  # with an opening: what laying down now would bring for gems
    laid_bonus: Int32  # and for bonuses, less the penalty
    # The rest of the hand, beside the nearest opening, sorted greedily.
    melds: Int32  # complete, without wilds
    pure_melds: Int32
    pairs: Int32  # separate ones among the loose cards
    idle_wilds: Int32  # wilds with no pair to meld
    pair_outs: Int32  # live cards that finish a pair
    run_outs: Int32  # those that make a run
    spare_outs: Int32  # live cards that finish a meld only by breaking another
    honour_outs: Int32  # those of `pair_outs` that are honours
    singles: Int32  # loose cards with no partner
    single_partners: Int32  # live cards that would pair one
    loose_honours: Int32
    deadwood: Int32  # in half chips, once the wilds have melded pairs


HAND_INPUTS = dtype_of(HandInputs).itemsize // 4


@inline
def _share(outs: int, half: int) -> int:
    return _WHOLE * outs // (outs + half)


@inline
def _ways_to_finish(starts: int, held: int, live: Bag) -> int:
    """Over these openings that lack two cards, the product of the live copies of the two."""
    one, two, three = (
        starts & openings_lacking(held | live.once, 0),
        starts & openings_lacking(held | live.twice, 0),
        starts & openings_lacking(held | live.thrice, 0),
    )  # by the copies of the scarcer card, at least; and then by those of the other
    other_two, other_three = (
        openings_through(live.twice & ~held),
        openings_through(live.thrice & ~held),
    )
    ways = count(one) + count(one & other_two) + count(one & other_three)
    return ways + 2 * count(two) + count(two & other_three) + 3 * count(three)


@inline
def bonus_outs(shape: Shape) -> int:
    """The mask of the cards that finish a bonus meld."""
    sequence = shape.sequence_lacks if count(shape.sequence_lacks) == 1 else 0
    return sequence | shape.group_outs | _marriage_outs(shape)


@inline
def _marriage_outs(shape: Shape) -> int:
    return 0 if count(shape.marriage_lacks) == 2 else shape.marriage_lacks


@helper
def describe_hand_inputs(rules: DealRules, shape: Shape, live: Bag, out: HandInputs) -> None:
    hand, distance, wilds = load(shape.hand), shape.distance, rules.gems | JOKER_BIT
    outs = copies(live, shape.outs)
    out.distance, out.winning, out.one_away = distance, distance == 0, distance == 1
    out.two_away, out.three_away = distance == 2, distance == 3
    out.wild_outs = copies(live, shape.outs & wilds)
    out.natural_outs, out.outs_share = outs - out.wild_outs, _share(outs, _HALF_OUTS)
    out.outs_one_away, out.outs_two_away = outs * (distance == 1), outs * (distance == 2)
    out.outs_of_honours = suited_copies(live, shape.outs & HONOURS & ~wilds)
    out.outs_at_ends = suited_copies(live, shape.outs & _ENDS & ~wilds)
    out.pure_ready, out.pure_outs = shape.pure_ready, suited_copies(live, shape.pure_outs)

    opened, finishing = shape.openings > 0, suited_copies(live, shape.opening_outs)
    starts = 0 if opened else rules.opening_starts
    two_short = openings_lacking(hand.once, 2) & starts
    out.opened, out.spare_openings = opened, max(0, shape.openings - 1)
    out.opening_outs, out.opening_kinds = finishing, count(shape.opening_outs & live.once)
    out.opening_honours = suited_copies(live, shape.opening_outs & HONOURS)
    out.opening_ends = suited_copies(live, shape.opening_outs & _ENDS)
    dear = rules.super_sequence | rules.marriage
    out.opening_dear = suited_copies(live, shape.opening_outs & dear)
    out.opening_share = _WHOLE if opened else _share(finishing, _HALF_OPENING_OUTS)
    out.opening_steps = suited_copies(live, shape.opening_steps)
    out.opening_pairs = (
        count(two_short & openings_lacking(hand.once | live.once, 0))
        + 2 * count(two_short & openings_lacking(hand.once | live.twice, 0))
        + 3 * count(two_short & openings_lacking(hand.once | live.thrice, 0))
    )
    needless = openings_through(shape.opening_outs)  # one of the two cards would do alone
    out.opening_ways = _ways_to_finish(two_short & ~needless, hand.once, live)
    out.opening_singles = count(openings_lacking(hand.once, 3) & starts)

    lacks, first_lacking = shape.sequence_lacks, suited_copies(live, lowest(shape.sequence_lacks))
    out.wilds, out.gem_chips = wilds_in(rules, hand), held_gem_chips(rules, hand)
    out.gem_pair_outs = suited_copies(live, hand.once & rules.gems)
    out.live_gems, out.safe_bonus = suited_copies(live, rules.gems), shape.safe_bonus
    out.marriage = shape.marriages * rules.marriage_chips
    out.sequence_outs = (count(lacks) == 1) * first_lacking * rules.super_sequence_chips
    out.sequence_pairs = (
        (count(lacks) == 2) * first_lacking * suited_copies(live, lacks & lacks - 1)
    )
    out.group_outs = suited_copies(live, shape.group_outs) * rules.super_group_chips
    out.marriage_outs = copies(live, _marriage_outs(shape)) * rules.marriage_chips
    out.laid_gems, out.laid_bonus = shape.laid_gems, shape.laid_bonus

    naturals = SUITED & ~rules.gems
    out.melds, out.pure_melds, out.pairs = shape.melds, shape.runs, shape.pairs
    out.idle_wilds = max(0, out.wilds - shape.pairs)
    out.pair_outs = suited_copies(live, shape.pair_outs & naturals)
    out.run_outs = suited_copies(live, shape.run_outs)
    out.spare_outs = suited_copies(live, shape.spare_outs & naturals)
    out.honour_outs = suited_copies(live, shape.pair_outs & naturals & HONOURS)
    out.singles = count(shape.singles)
    out.single_partners = suited_copies(live, partners(shape.singles) & naturals)
    out.loose_honours, out.deadwood = count(shape.loose & HONOURS), shape.deadwood
