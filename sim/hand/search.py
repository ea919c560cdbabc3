"""Exact distance: is there a winning hand of which these cards lack at most `slack`?

Branch and bound over the opening, then the pure companion, then the free melds. A meld may as well
take every card of its own that is held, since that never lessens the overlap; so a card is missing
only when no copy is left in the hand, and the pack's supply matters only for the few melds that
need a certain card beside other melds: super groups and mixed super sequences.

Each stage is compiled twice. With `ways` None it returns True at the first winning hand. Otherwise
it lists them all there, and `laid` says what the melds chosen so far lack.
"""

from dragulji.sim.hand.bag import (
    Bag,
    load,
    minus,
    minus_all,
    minus_each,
    plus_each,
    suited_copies,
    with_jokers,
)
from dragulji.sim.hand.bits import (
    JOKER_BIT,
    OPENING,
    alike,
    count,
    lowest,
    only_if,
    opening_cards,
    openings_through,
    openings_within,
    run_starts,
)
from dragulji.sim.hand.deal_rules import DealRules, wilds_in
from dragulji.sim.hand.fragments import FREE_MELDS
from dragulji.sim.hand.free_melds import Supply, most_complete_melds, try_melds
from dragulji.sim.hand.ways import (
    FOUND,
    Prospects,
    Ways,
    clear_ways,
    nothing_found,
    prospects_without,
)
from dragulji.sim.machine.jit import helper, inline, kernel, shared

_NATURALS_BESIDE_GEMS = 13  # in a winning hand with a gem super group


@inline
def _fullest(starts: int, held: int, unsafe: int) -> int:
    """Leave out each opening that could move one rank and keep all its held cards.

    A card that it gains costs another meld at most as much, unless it is `unsafe`.
    """
    moves_up = starts >> 1 & ~(held | unsafe >> 4)
    moves_down = (starts & held & ~unsafe) << 1 & ~(held >> 3)
    return starts & ~(moves_up | moves_down)


@inline
def _least_lacking(pool: Bag, slots: int, supply: Supply) -> int:
    """A lower bound on what the pure companion and the free melds lack."""
    free = slots - pool.jokers - most_complete_melds(pool)
    no_pure = (run_starts(pool.once) | pool.thrice == 0) & (supply.gems_of_a_suit < 3)
    return max(int(no_pure), free + 1)


@inline
def _try_openings(
    rules: DealRules,
    pool: Bag,
    slots: int,
    slack: int,
    supply: Supply,
    lacks: int,
    ways: Ways | None,
) -> bool:
    most = slack - _least_lacking(pool, slots, supply) if slack > 0 else slack
    starts = rules.opening_starts & ~openings_through(supply.none_left)
    starts &= openings_within(pool.once, most)
    if ways is None and most > 0:
        scarce = supply.one_left | only_if(supply.one_left != 0, pool.twice)
        starts = _fullest(starts, pool.once, pool.thrice | scarce)
    while starts:
        start = tried = lowest(starts)
        if ways is not None:
            tried = alike(start, starts, pool.once | supply.one_left, 4)
        starts ^= tried
        opening, cards = start * OPENING, opening_cards(tried)
        rest, left = minus_each(pool, opening), slack - count(opening & ~pool.once)
        if _least_lacking(rest, slots, supply) <= left:
            laid = Prospects(0, FOUND | lacks | cards & ~pool.once, cards, 0)
            if try_melds(rest, opening, rules.run_starts, slots, left, supply, laid, ways):
                return True
    return False


@inline
def _full_supply(rules: DealRules, pool: Bag, gems_of_a_suit: int) -> Supply:
    return Supply(pool.twice & ~pool.thrice & ~rules.twin, rules.twin, 0, 0, gems_of_a_suit)


@inline
def _super_sequence_form(rules: DealRules, form: int) -> int:
    """0 is none, 1 the natural one, 2 and 3 those with a wild at an end."""
    if form <= 1:
        return form * rules.super_sequence
    return rules.twin | JOKER_BIT | (rules.low_flank if form == 2 else rules.high_flank)


@inline
def _try_mixed_super_sequences(
    rules: DealRules, pool: Bag, slots: int, slack: int, gems_of_a_suit: int, ways: Ways | None
) -> bool:
    """Set aside none, one or two of them, and search the rest."""
    forms = 1 if not rules.mixed_super_sequence else 4 if rules.wild_in_super_sequence else 2
    for first_form in range(forms):
        for second_form in range(first_form + 1):
            first = _super_sequence_form(rules, first_form)
            second = _super_sequence_form(rules, second_form)
            rest, slots_left, slack_left, lacks = pool, slots, slack, 0
            for meld in (first, second):
                if meld:
                    held = meld & (rest.once | (JOKER_BIT if rest.jokers else 0))
                    if count(meld & rest.once) < 2:  # a lone card can start any other meld
                        slack_left = -1
                    lacks |= meld & ~held
                    slots_left -= 1
                    slack_left -= 3 - count(held)
                    rest = with_jokers(
                        minus_each(rest, meld), rest.jokers - count(held & JOKER_BIT)
                    )
            if slack_left < 0 or slots_left < 0:
                continue
            supply = Supply(
                _full_supply(rules, pool, 0).twins,
                rules.twin | first | second,
                (first & second | first & rules.twin) & ~JOKER_BIT,
                second & rules.twin,
                min(gems_of_a_suit, rest.jokers),
            )
            if _try_openings(rules, rest, slots_left, slack_left, supply, lacks, ways):
                return True
    return False


@helper
def _try_gem_uses(rules: DealRules, hand: Bag, slack: int, ways: Ways | None) -> bool:
    """Try each way of taking gems out of the wilds: at face value, or for a free super group."""
    first_held = suited_copies(hand, rules.first_gem)
    second_held = suited_copies(hand, rules.second_gem)
    for first in range(first_held + 1):
        for second in range(second_held + 1):
            whole_sets = first * (first - first_held) == second * (second - second_held) == 0
            if not rules.gems_at_face_value and (not whole_sets or first == 1 or second == 1):
                continue
            pool = with_jokers(minus_all(hand, rules.gems), wilds_in(rules, hand) - first - second)
            slots, slack_left = FREE_MELDS, slack
            gems_of_a_suit = 0
            for gem, used, held in (
                (rules.first_gem, first, first_held),
                (rules.second_gem, second, second_held),
            ):
                if rules.gems_at_face_value:
                    for _ in range(used):
                        pool = plus_each(pool, gem)
                elif used == 0:
                    gems_of_a_suit = max(gems_of_a_suit, held)
                else:
                    slots -= 1
                    slack_left -= 3 - held
            if slack_left >= 0 and _try_mixed_super_sequences(
                rules, pool, slots, slack_left, gems_of_a_suit, ways
            ):
                return True
    return False


@inline
def _search(rules: DealRules, hand: Bag, slack: int, ways: Ways | None) -> bool:
    gems = hand.once & rules.gems
    pool = with_jokers(minus_all(hand, gems), hand.jokers + count(gems))
    gems_of_a_suit = int(gems != 0)
    if rules.mixed_super_sequence and count(hand.once & rules.super_sequence) >= 2:
        return _try_gem_uses(rules, hand, slack, ways)
    if gems & (hand.twice | -rules.gems_at_face_value):
        # In a free meld, a gem and a spare natural card do as well as a pair of gems.
        plain = ways is None and not rules.gems_at_face_value and not hand.thrice & gems
        if not plain or suited_copies(pool, -1) <= _NATURALS_BESIDE_GEMS:
            return _try_gem_uses(rules, hand, slack, ways)
        pool, gems_of_a_suit = with_jokers(pool, pool.jokers + count(hand.twice & gems)), 2
    supply = _full_supply(rules, pool, gems_of_a_suit)
    return _try_openings(rules, pool, FREE_MELDS, slack, supply, 0, ways)


@shared
def _has_way(rules: DealRules, hand: Bag, slack: int) -> bool:
    return _search(rules, hand, slack, None)


@inline
def within(rules: DealRules, hand: Bag, slack: int) -> bool:
    """Whether the hand's distance is at most `slack`."""
    return _has_way(rules, hand, slack)


@inline
def distance_near(rules: DealRules, hand: Bag, guess: int) -> int:
    slack = guess
    while not within(rules, hand, slack):
        slack += 1
    while slack <= guess and within(rules, hand, slack - 1):
        slack -= 1
    return slack


@kernel
def distance(rules: DealRules, hand: Bag) -> int:
    return distance_near(rules, hand, 0)


@shared
def list_ways(rules: DealRules, hand: Bag, slack: int, ways: Ways) -> None:
    """The hand's distance must be at least `slack`."""
    clear_ways(ways, hand)
    _search(rules, hand, slack, ways)


@inline
def prospects_of(rules: DealRules, hand: Bag, slack: int, with_sure: bool, ways: Ways) -> Prospects:
    list_ways(rules, hand, slack, ways)
    return prospects_without(ways, 0, with_sure)


@inline
def may_go(rules: DealRules, ways: Ways) -> int:
    """A mask that takes in every discard that keeps the distance."""
    return ways.loose | rules.gems | JOKER_BIT


@inline
def after_discard(
    rules: DealRules, card: int, distance: int, with_sure: bool, ways: Ways, spare: Ways
) -> Prospects:
    """The prospects of the hand whose ways are listed, less the card and at the same distance."""
    if ways.overflowed or (rules.gems | JOKER_BIT) >> card & 1:
        return prospects_of(rules, minus(load(ways.hand), card), distance, with_sure, spare)
    if not ways.loose >> card & 1:
        return nothing_found()
    return prospects_without(ways, 1 << card, with_sure)
