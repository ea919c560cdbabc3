"""Why one move is better than another, in card terms, from the position alone.

Each reason is a fact that speaks for the better move. Rollouts decide which move that is.
"""

from collections.abc import Iterator
from itertools import chain, islice

from dragulji.analysis.advice.discard_reasons import for_discard
from dragulji.analysis.advice.options import Option
from dragulji.analysis.advice.position import Position
from dragulji.analysis.advice.standing import Standing, is_wild
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.cards import card_name
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.hands import kept_gem_chips, kept_gems

MOST_REASONS = 3
# The middling hand, by which "near" and "far" are told. It gains a card by its third turn.
_USUAL_DISTANCE = {True: 4, False: 3}  # by whether it is the first turn
_OUTS_OF_ONE_CARD = 3
_WORRYING_PICKUPS = 2


def reasons(position: Position, better: Option, worse: Option, rules: Rules) -> list[str]:
    """Up to three sentences, weightiest first, in the language in force. There may be none."""
    hand, found = Standing(position.hand, position, rules), iter(list[str]())
    if better == worse:
        return []
    if better.throws:
        found = for_discard(hand, better.card, worse.card)
    elif better.leaves:
        found = _for_leaving(hand)
    elif worse.leaves:
        taking = _for_pile(hand, against_stock=False) if better.action == "pile" else found
        found = chain(islice(taking, 1), _for_staying(hand))
    elif better.action == "pile":
        found = _for_pile(hand, against_stock=True)
    elif worse.action == "pile":
        found = _for_stock(hand)
    return list(islice(found, MOST_REASONS))


def _with_pile(hand: Standing) -> Standing:
    return Standing((*hand.cards, hand.position.pile), hand.position, hand.rules)


def _for_pile(hand: Standing, against_stock: bool) -> Iterator[str]:
    taken, top = _with_pile(hand), hand.position.pile
    card = card_name(top)
    if taken.distance == 0 < hand.distance:
        yield _("Taking {card} lets you go out.", card=card)
        return
    if taken.opening_gap == 0 < hand.opening_gap:
        yield _("{card} completes your opening.", card=card)
    elif taken.opening_gap < hand.opening_gap:
        yield ngettext(
            "{card} leaves you {n} card short of an opening, against {other} without it.",
            "{card} leaves you {n} cards short of an opening, against {other} without it.",
            taken.opening_gap,
            card=card,
            other=hand.opening_gap,
        )
    elif taken.opening_outs > hand.opening_outs:
        yield ngettext(
            "{card} gives you {n} out to an opening, against {other} without it.",
            "{card} gives you {n} outs to an opening, against {other} without it.",
            taken.opening_outs,
            card=card,
            other=hand.opening_outs,
        )
    if taken.bonus > hand.bonus:
        yield ngettext(
            "{card} adds {n} chip of bonus from each rival.",
            "{card} adds {n} chips of bonus from each rival.",
            taken.bonus - hand.bonus,
            card=card,
        )
    if is_wild(top, hand.position.open_card):
        yield _("{card} is wild.", card=card)
    if taken.distance < hand.distance and against_stock and hand.has_few_outs:
        yield ngettext(
            "{card} brings you nearer to going out, as only {n} unseen card in {all} would.",
            "{card} brings you nearer to going out, as only {n} unseen cards in {all} would.",
            hand.outs,
            card=card,
            all=hand.unseen_cards,
        )
    elif taken.distance < hand.distance:
        yield _("{card} brings you a card nearer to going out.", card=card)
    elif made := [meld for meld in taken.melds if meld not in hand.melds]:
        yield _("{card} makes the meld {meld}.", card=card, meld=show_cards(made[0]))


def _for_stock(hand: Standing) -> Iterator[str]:
    taken, top = _with_pile(hand), hand.position.pile
    facts = {"card": card_name(top), "all": hand.unseen_cards}
    if taken.opening_gap == hand.opening_gap and hand.opening_outs:
        yield ngettext(
            "{card} brings you no nearer to an opening, and {n} unseen card in {all} would.",
            "{card} brings you no nearer to an opening, and {n} unseen cards in {all} would.",
            hand.opening_outs,
            **facts,
        )
    if taken.distance == hand.distance and hand.outs:
        yield ngettext(
            "{card} brings you no nearer to going out, and {n} unseen card in {all} would.",
            "{card} brings you no nearer to going out, and {n} unseen cards in {all} would.",
            hand.outs,
            **facts,
        )
    elif hand.unseen_wilds and not is_wild(top, hand.position.open_card):
        yield ngettext(
            "{n} unseen card in {all} is wild, and {card} is not.",
            "{n} unseen cards in {all} are wild, and {card} is not.",
            hand.unseen_wilds,
            **facts,
        )


def _for_staying(hand: Standing) -> Iterator[str]:
    first_turn, chips = hand.position.round == PASS_ROUND, hand.rules.chips
    if hand.opening_gap == 0:
        yield _("You already hold an opening.")
    elif hand.opening_gap == 1 and hand.opening_outs > _OUTS_OF_ONE_CARD:
        yield ngettext(
            "You are one card short of an opening, with {n} out.",
            "You are one card short of an opening, with {n} outs.",
            hand.opening_outs,
        )
    if hand.bonus:
        yield ngettext(
            "Leaving gives up bonus melds worth {n} chip from each rival.",
            "Leaving gives up bonus melds worth {n} chips from each rival.",
            hand.bonus,
        )
    if hand.distance == 0:
        yield _("You hold a winning hand.")
    elif hand.distance < _USUAL_DISTANCE[first_turn]:
        yield ngettext(
            "You are only {n} card from going out.",
            "You are only {n} cards from going out.",
            hand.distance,
        )
    if hand.wilds > 1:
        yield ngettext("You hold {n} wild.", "You hold {n} wilds.", hand.wilds)
    if fee := chips.pass_fee if first_turn else chips.drop_fee:
        yield ngettext(
            "Leaving costs {n} chip for certain.", "Leaving costs {n} chips for certain.", fee
        )


def _for_leaving(hand: Standing) -> Iterator[str]:
    position, rules = hand.position, hand.rules
    if hand.opening_gap > 1:
        yield ngettext(
            "You are {n} card short of an opening, and having none costs {chips} to each rival.",
            "You are {n} cards short of an opening, and having none costs {chips} to each rival.",
            hand.opening_gap,
            chips=rules.chips.no_opening,
        )
    elif hand.opening_gap == 1 and hand.opening_outs <= _OUTS_OF_ONE_CARD:
        yield ngettext(
            "You have {n} out to an opening, and having none costs {chips} to each rival.",
            "You have {n} outs to an opening, and having none costs {chips} to each rival.",
            hand.opening_outs,
            chips=rules.chips.no_opening,
        )
    saved = kept_gem_chips(hand.cards, position.open_card, rules)
    if saved and hand.opening_gap and rules.gems_pay == "melded" and hand.layout.gems < saved:
        yield ngettext(
            "Leaving shows {gems}, for {n} chip from each player, which staying puts at risk.",
            "Leaving shows {gems}, for {n} chips from each player, which staying puts at risk.",
            saved,
            gems=show_cards(kept_gems(hand.cards, position.open_card)),
        )
    if hand.distance > _USUAL_DISTANCE[position.round == PASS_ROUND]:
        yield ngettext(
            "You are still {n} card from going out.",
            "You are still {n} cards from going out.",
            hand.distance,
        )
    for seat, cards in position.taken.items():
        if len(cards) >= _WORRYING_PICKUPS:
            yield _("Seat {seat} has already taken {cards}.", seat=seat, cards=show_cards(cards))
    if not hand.wilds:
        yield _("You hold no wild.")
