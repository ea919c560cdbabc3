"""`thumb`: the report's rules of thumb for card play, as they are worded and nothing cleverer."""

from dragulji.sim.bots.settings import ThumbSettings
from dragulji.sim.bots.simple_play import EDGES
from dragulji.sim.bots.valued_play import MAX_PILE_STREAK
from dragulji.sim.hand.bag import Bag, load, minus, plus
from dragulji.sim.hand.bits import (
    HONOURS,
    JOKER_BIT,
    OPENING,
    adjacent,
    completions,
    count,
    first_card,
    lowest,
    one_apart,
    opening_cards,
    openings_lacking,
    openings_through,
    same_rank,
)
from dragulji.sim.hand.deal_rules import DealRules
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper, inline, on_demand
from dragulji.sim.observation.view import View, discardable

_MORE_THAN_ANY = 5  # a card is in four openings at most


@inline
def _sparing(cards: int, kept: int) -> int:
    """The discards that are left once these are kept. A rule that would keep them all is void."""
    return cards & ~kept or cards


@inline
def _openings(rules: DealRules, held: int, gap: int) -> int:
    return openings_lacking(held, gap) & rules.opening_starts


@helper
def _outs(rules: DealRules, held: int) -> int:
    return opening_cards(_openings(rules, held, 1)) & ~held


@inline
def _last_lacking(meld: int, held: int) -> int:
    return meld & ~held if count(meld & ~held) == 1 else 0


@on_demand
def thumb_takes_pile(view: View, habits: ThumbSettings) -> bool:
    rules, hand, top = view.rules, load(view.hand), 1 << view.pile_top
    taken = plus(hand, view.pile_top)
    helps = within(rules, taken, view.distance - 1)
    if helps and view.distance == 1:
        return True
    if view.history.seats[view.seat].pile_streak >= MAX_PILE_STREAK:
        return False
    bonus = hand.twice & ~hand.thrice | _last_lacking(rules.super_sequence, hand.once)
    bonus |= _last_lacking(rules.marriage, hand.once)
    if top & (rules.gems | JOKER_BIT) or (habits.keep_bonuses and top & bonus):
        return True
    if _openings(rules, hand.once, 0):
        return helps
    if _openings(rules, taken.once, 0):
        return True
    if count(_outs(rules, taken.once)) > count(_outs(rules, hand.once)):
        return helps or habits.take_outs != 0
    return helps and not habits.leave_melds


@inline
def _for_opening(rules: DealRules, hand: Bag) -> int:
    """The cards without which the opening would be lost; or if there is none, one of its outs."""
    starts, outs, needed = _openings(rules, hand.once, 0), _outs(rules, hand.once), 0
    single = hand.once & ~hand.twice
    if starts:
        while starts:
            single &= lowest(starts) * OPENING
            starts &= starts - 1
        return single
    while single:
        if outs & ~_outs(rules, hand.once ^ lowest(single)):
            needed |= lowest(single)
        single &= single - 1
    return needed


@inline
def _for_bonuses(rules: DealRules, hand: Bag, opened: bool) -> int:
    may_lack, kept = 0 if opened else 1, 0
    for meld in (rules.super_sequence, rules.marriage):
        if count(meld & ~hand.once) <= may_lack:
            kept |= meld
    return kept & ~hand.twice | hand.thrice


@inline
def _loneliest(rules: DealRules, hand: Bag, cards: int) -> int:
    """Those in fewest openings of which two cards are held. A second copy is in none."""
    begun, fewest, found = _openings(rules, hand.once, 2), _MORE_THAN_ANY, 0
    while cards:
        card = lowest(cards)
        openings = 0 if card & hand.twice else count(begun & openings_through(card))
        if openings <= fewest:
            fewest, found = openings, (found | card if openings == fewest else card)
        cards ^= card
    return found


@inline
def _raising_distance(view: View, hand: Bag, cards: int) -> int:
    found, cards = 0, cards & ~view.needless
    while cards:
        if not within(view.rules, minus(hand, first_card(cards)), view.distance):
            found |= lowest(cards)
        cards &= cards - 1
    return found


@on_demand
def thumb_discard(view: View, habits: ThumbSettings) -> int:
    rules, hand = view.rules, load(view.hand)
    held, spare = hand.once & ~rules.gems, hand.twice & ~hand.thrice
    melded = (completions(held) | hand.thrice) & ~spare
    opened = _openings(rules, hand.once, 0) != 0
    bonuses = _for_bonuses(rules, hand, opened) if habits.keep_bonuses else 0
    tame = _sparing(discardable(view), rules.gems | JOKER_BIT)
    cards = _sparing(_sparing(tame, _for_opening(rules, hand)), bonuses)
    if opened:
        if 0 < habits.give_up_round <= view.round and view.distance >= habits.give_up_distance:
            cards = _sparing(cards, ~HONOURS | melded)
        cards = _sparing(cards, _raising_distance(view, hand, cards))
    elif not habits.break_melds and not cards & ~melded:
        cards = tame & ~melded & ~bonuses or cards
    cards = _sparing(cards, melded)
    if habits.watch_pickups:
        picked = view.history.seats[view.next_seat].shown.once & ~rules.gems
        cards = _sparing(cards, adjacent(picked) | one_apart(picked))
    if habits.throw_loners and not opened:
        cards = _loneliest(rules, hand, cards)
    else:
        cards = _sparing(_sparing(cards, adjacent(held) & ~spare), one_apart(held) & ~spare)
    return first_card(_sparing(_sparing(cards, same_rank(held) | spare), ~EDGES))
