"""Helpers for writing your own policy. docs/own-policy.md shows how to use them.

They work inside a decision function, compiled or not, on the `view` that it is given. A card is a
small whole number. Where a helper takes `without`, it answers for the hand after that discard.
"""

from collections import namedtuple
from typing import Any

from numba import types
from numba.extending import overload, register_jitable

from dragulji.analysis.notation.parser import parse_card
from dragulji.analysis.policies.own.kit_calls import checked_in_python
from dragulji.analysis.policies.own.kit_history import declined, discarded, pickups, shown, status
from dragulji.analysis.policies.own.parameters import Parameter
from dragulji.sim.base import cards as _cards
from dragulji.sim.base.actions import DROPPED, PASSED, PLAYING
from dragulji.sim.base.cards import COPIES, JOKER, JOKERS, LANE, NO_CARD
from dragulji.sim.base.errors import InputError
from dragulji.sim.hand.bag import Bag, copies, kinds, load, minus, plus, store
from dragulji.sim.hand.bits import JOKER_BIT, SUITED, first_card
from dragulji.sim.hand.search import within
from dragulji.sim.machine.jit import helper
from dragulji.sim.machine.numba_internals.users_functions import TypingError, tuple_setitem
from dragulji.sim.machine.records import field_at
from dragulji.sim.machine.streams import derive
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.observation.features import describe_view
from dragulji.sim.observation.user_view import ASKS_RANKING, UserView
from dragulji.sim.play.choosing import INHERIT

__all__ = [
    "CLUBS",
    "DIAMONDS",
    "DROPPED",
    "HEARTS",
    "INHERIT",
    "JOKER",
    "NO_CARD",
    "PASSED",
    "PLAYING",
    "SPADES",
    "Parameter",
    "base_choice",
    "can_discard",
    "card",
    "cards",
    "declined",
    "discarded",
    "discards",
    "distance_with",
    "distance_without",
    "features",
    "held",
    "is_gem",
    "is_wild",
    "live_outs",
    "name",
    "outs",
    "pickups",
    "random",
    "rank",
    "ranking",
    "shown",
    "status",
    "suit",
    "unseen",
]

CLUBS, SPADES, DIAMONDS, HEARTS = (_cards.SUIT_NAMES.index(letter) for letter in "CSDH")

Features = namedtuple("Features", FACT_NAMES)  # type: ignore[misc]
_NO_FEATURES = (0,) * len(FACT_NAMES)
_NAMES = tuple(_cards.card_name(n) if n in _cards.ALL_CARDS else "none" for n in range(4 * LANE))


def __dir__() -> list[str]:
    return __all__


def card(text: str) -> int:
    """The card of this name, such as "7D". In a decision, the name must be written out."""
    if not isinstance(text, str):
        raise InputError(f'kit.card takes a name, such as "7D", not {text!r}')
    return parse_card(text)


@overload(card, prefer_literal=True)  # type: ignore[untyped-decorator]
def _compiled_card(text: Any) -> Any:
    if not isinstance(text, types.StringLiteral):
        raise TypingError('card() takes a name that is written out, such as "7D"')
    number = parse_card(text.literal_value)

    def constant(text: Any) -> int:
        return number

    return constant


@helper
def _bit(card: int) -> int:
    """The card as a mask, which is empty for NO_CARD."""
    card = int(card)  # called from Python, it may be a narrow numpy integer
    if card == NO_CARD:
        return 0
    if not (0 <= card < 4 * LANE and (SUITED | JOKER_BIT) >> card & 1):
        raise ValueError("a helper of dragulji.kit was given a number that is not a card")
    return 1 << card


@checked_in_python
@helper
def rank(card: int) -> int:
    """2 to 10, then 11 to 14 for J, Q, K and A. A joker has 0."""
    return card % LANE + 2 if _bit(card) & SUITED else 0


@checked_in_python
@helper
def suit(card: int) -> int:
    """CLUBS, SPADES, DIAMONDS or HEARTS. A joker has -1."""
    return card // LANE if _bit(card) & SUITED else -1


@checked_in_python
@helper
def is_gem(view: UserView, card: int) -> bool:
    return _bit(card) & view.observed.rules.gems != 0


@checked_in_python
@helper
def is_wild(view: UserView, card: int) -> bool:
    """Whether it is a gem or a joker."""
    return card == JOKER or is_gem(view, card)


@checked_in_python
@helper
def held(view: UserView, card: int) -> int:
    """The copies in your hand."""
    return copies(load(view.observed.hand), _bit(card))


@checked_in_python
@helper
def unseen(view: UserView, card: int) -> int:
    """The copies that, for all you know, are in the stock or hidden in other hands."""
    return copies(load(view.observed.unseen), _bit(card))


@checked_in_python
@helper
def can_discard(view: UserView, card: int) -> bool:
    """Whether you hold it, and did not just take it or its twin from the pile."""
    return _bit(card) & kinds(load(view.observed.hand)) & ~view.observed.barred != 0


@helper
def _hand_without(view: UserView, card: int) -> tuple[Bag, int]:
    """The hand less the card, and its distance."""
    hand, distance = load(view.observed.hand), view.observed.distance
    if card == NO_CARD:
        return hand, distance
    if not held(view, card):
        raise ValueError("a helper of dragulji.kit was asked to leave out a card that is not held")
    hand = minus(hand, card)
    return hand, distance + (not within(view.observed.rules, hand, distance))


@helper
def _is_out(view: UserView, hand: Bag, distance: int, card: int) -> bool:
    rules = view.observed.rules
    in_pack = JOKERS if card == JOKER else COPIES - (card == rules.open_card)
    if card == NO_CARD or copies(hand, _bit(card)) == in_pack:
        return False
    return within(rules, plus(hand, card), distance - 1)


@checked_in_python
@helper
def distance_without(view: UserView, card: int) -> int:
    """Your distance after discarding the card."""
    return _hand_without(view, card)[1]


@checked_in_python
@helper
def distance_with(view: UserView, card: int, without: int = NO_CARD) -> int:
    """Your distance after adding the card."""
    hand, distance = _hand_without(view, without)
    return distance - _is_out(view, hand, distance, card)


@helper
def _outs_mask(view: UserView, without: int) -> int:
    hand, distance = _hand_without(view, without)
    found, untried = 0, SUITED | JOKER_BIT
    while untried:
        found |= _is_out(view, hand, distance, first_card(untried)) << first_card(untried)
        untried &= untried - 1
    return found


@checked_in_python
@helper
def live_outs(view: UserView, without: int = NO_CARD) -> int:
    """How many unseen cards would lower your distance."""
    return copies(load(view.observed.unseen), _outs_mask(view, without))


@checked_in_python
@helper
def _features(view: UserView, without: int) -> tuple[int, ...]:
    """A plain tuple: numba may crash if Ctrl-C comes while it hands Python a named one."""
    seen = view.observed
    hand, distance = load(seen.hand), seen.distance
    rest, seen.distance = _hand_without(view, without)
    store(seen.hand, rest)
    describe_view(seen, view.facts)
    store(seen.hand, hand)
    seen.distance = distance
    values = _NO_FEATURES
    for index in range(len(values)):
        values = tuple_setitem(values, index, field_at(view.facts, index))
    return values


def features(view: UserView, without: int = NO_CARD) -> Any:
    """Every feature that a pass or drop condition knows, as a named tuple."""
    return Features(*_features(view, without))


register_jitable(features)


@checked_in_python
@helper
def random(view: UserView) -> float:
    """A new number from 0 up to 1 at each call, fixed by the run's seed and the deal."""
    view.observed.random_key = derive(view.observed.random_key, 0)
    return (view.observed.random_key >> 11 & (1 << 53) - 1) / (1 << 53)


# The rest make lists or text, which a `helper` has no memory for.
@checked_in_python
def name(card: int) -> str:
    """The card as text, such as "7D", for `print` and error messages."""
    return _NAMES[card] if _bit(card) else "none"


@checked_in_python
def cards(view: UserView) -> list[int]:
    """Your 16 cards, or 17 once you have drawn, with each copy listed."""
    return [
        each for each in _listed(kinds(load(view.observed.hand))) for _ in range(held(view, each))
    ]


@checked_in_python
def discards(view: UserView) -> list[int]:
    """The different cards that you may discard."""
    return _listed(kinds(load(view.observed.hand)) & ~view.observed.barred)


@checked_in_python
@helper
def base_choice(view: UserView) -> int:
    """What the base policy would answer here: a card to discard, or 1 for yes and 0 for no."""
    if not view.call.asks:
        raise ValueError("name base_choice in the decision function, or in a function it calls")
    return view.base.choice


@checked_in_python
def ranking(view: UserView) -> list[int]:
    """The cards that you may discard, in the order that the base policy would throw them."""
    if view.call.asks != ASKS_RANKING:
        raise ValueError("name ranking in the decision function, or in a function it calls")
    return [view.base.ranking[place] for place in range(view.base.ranked)]


@checked_in_python
def outs(view: UserView, without: int = NO_CARD) -> list[int]:
    """The cards that would lower your distance, whether or not a copy is still unseen."""
    return _listed(_outs_mask(view, without))


def _listed(mask: int) -> list[int]:
    return [each for each in range(4 * LANE) if mask >> each & 1]


register_jitable(_listed)
