"""Turns of real deals in which a rule of thumb changes the move, and `expert` agrees with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dragulji.analysis.policies.policy import BEST_POLICY, Policy, without_folding
from dragulji.analysis.records.choices import Choices
from dragulji.analysis.studies.card_play.worths import LESSONS, THUMB, without_rule
from dragulji.sim.base.actions import OVER, PILE
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.stepper import Stepper
from dragulji.sim.hand.bag import bag_of, minus, plus
from dragulji.sim.hand.bits import cards_in, completions, opening_cards, openings_lacking
from dragulji.sim.hand.deal_rules import deal_rules, wilds_in

_MOST_WILDS = 2
_Move = tuple[int, int]  # an action, and its card or NO_CARD


@dataclass(frozen=True)
class Example:
    """From a deal in which every seat plays `thumb`."""

    deal: int
    seat: int  # from 1
    round: int
    open_card: int
    hand: tuple[int, ...]
    pile_top: int  # NO_CARD once the player has drawn
    next_picked: tuple[int, ...]  # the next player's pick-ups that are still held
    outs: tuple[int, ...]  # the cards that would finish an opening after the move
    move: _Move
    otherwise: _Move  # without the rule


def find_examples(players: int, deals: int, seed: int, rules: Rules) -> dict[str, Example]:
    """The first for each lesson, where these deals have one."""
    expert = without_folding(Policy(BEST_POLICY))
    wanted, found = {lesson: without_rule(lesson) for lesson in LESSONS}, {}
    for deal in range(deals):
        choices = Choices(players, rules, deal)
        for table, seen, move in _moves(Stepper(players, seed, deal, rules), choices):
            for lesson, policy in list(wanted.items()):
                if (otherwise := choices.move(policy, seen[0], None)) == move:
                    continue
                example = _example(table, deal, move, otherwise)
                if _is_plain(lesson, example, rules) and choices.move(expert, *seen) == move:
                    found[lesson] = example
                    del wanted[lesson]
        if not wanted:
            break
    return found


def _moves(table: Stepper, choices: Choices) -> Iterator[tuple[Stepper, tuple[Any, Any], _Move]]:
    """Before each move: the view, with that before the draw if the pile was taken; and the move."""
    thumb, before_pile = Policy(THUMB), None
    while table.game.phase != OVER:
        view = table.view()
        move = choices.move(thumb, view, None)
        yield table, (view, before_pile), move
        before_pile = view if move[0] == PILE else None
        table.apply(*move)


def _example(table: Stepper, deal: int, move: _Move, otherwise: _Move) -> Example:
    seat, view = int(table.game.turn), table.view()[0]
    hand = bag_of(table.hand(seat))
    if move[0] == PILE:
        hand = plus(hand, int(view["pile_top"]))
    elif move[1] != NO_CARD:
        hand = minus(hand, move[1])
    nearly = openings_lacking(hand.once, 1) & int(view["rules"]["opening_starts"])
    return Example(
        deal=deal,
        seat=seat + 1,
        round=int(view["round"]),
        open_card=int(view["rules"]["open_card"]),
        hand=tuple(table.hand(seat)),
        pile_top=int(view["pile_top"]) if view["drawn"] == NO_CARD else NO_CARD,
        next_picked=tuple(cards_in(view["history"]["seats"][view["next_seat"]]["shown"]["once"])),
        outs=tuple(cards_in(opening_cards(nearly) & ~hand.once)),
        move=move,
        otherwise=otherwise,
    )


def _is_plain(lesson: str, example: Example, rules: Rules) -> bool:
    """Whether the hand is a usual one, and a reader can see the point without a distance."""
    hand, terms = bag_of(example.hand), deal_rules(example.open_card, rules)
    if wilds_in(terms, hand) > _MOST_WILDS:
        return False
    if lesson != "leave_melds":
        return True
    held = hand.once & ~terms.gems
    return completions(held) & ~held & 1 << example.pile_top != 0
