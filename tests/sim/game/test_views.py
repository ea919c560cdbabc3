"""A view holds all the public history, and nothing hidden."""

import copy
import random

import numpy as np
import pytest
import slow_deals

import dragulji as dg
from dragulji.sim.base.actions import ACTIONS, STATUSES
from dragulji.sim.base.cards import CARD_BY_NAME, NO_CARD, card_name
from dragulji.sim.game.showing import show_table
from dragulji.sim.game.state import Game
from dragulji.sim.hand.bag import bag_of, cards_of, load, merged, store
from dragulji.sim.hand.bits import cards_in
from dragulji.sim.machine.jit import kernel


@kernel
def show(game: Game) -> None:
    show_table(game)


def tables_in_play(players, deals, steps):
    chooser = random.Random(players)
    for deal in range(deals):
        table = dg.Table(players, seed=2, deal=deal)
        for _ in range(steps):
            actions = table.legal_actions
            leaves = [each for each in actions if each in ("pass", "drop")]
            stays = [each for each in actions if each not in leaves]
            table.apply(chooser.choice(leaves if leaves and chooser.random() < 0.15 else stays))
            if table.over:
                break
            yield table


def move_hidden_cards(game, shuffler):
    """Shuffle together the stock and all that the player to move has not seen of other hands."""
    seats, past = game.seats.view(np.recarray), game.seen.history.seats.view(np.recarray)
    others = [at for at in range(game.players) if at != game.turn]
    hidden = {at: cards_of(load(seats[at].hidden)) for at in others}
    slots = np.flatnonzero(game.stock.cards[: game.stock.block_start[game.stock.blocks]] >= 0)
    cards = [*game.stock.cards[slots].tolist(), *(c for hand in hidden.values() for c in hand)]
    shuffler.shuffle(cards)
    for at, hand in hidden.items():
        fresh = bag_of(cards.pop() for _ in hand)
        store(seats[at].hidden, fresh)
        store(seats[at].dealt, fresh)
        store(seats[at].hand, merged(fresh, load(past[at].shown)))
        seats[at].distance = shuffler.randrange(9)
    game.stock.cards[slots] = cards


@pytest.mark.parametrize("players", [2, 5, 9])
def test_moving_hidden_cards_never_changes_a_view(players):
    shuffler = random.Random(0)
    for table in tables_in_play(players, 2, 130):
        game, other = table.stepper.game, copy.deepcopy(table.stepper).game
        move_hidden_cards(other, shuffler)
        show(other)
        assert other.seats.tobytes() != game.seats.tobytes()
        assert other.seen.tobytes() == game.seen.tobytes()


def slow_history(deal):
    table, turns = slow_deals.set_up(deal), []
    for seat, move in slow_deals.walk(deal, table):
        offered = table.pile[-1] if table.pile else None
        reshuffles = table.reshuffles + (move["action"] == "stock" and not table.stock)
        turns.append((table.round, reshuffles, seat, move["action"], offered, move.get("discard")))
    return turns, table


@pytest.mark.parametrize("players", [3, 9])
def test_the_history_agrees_with_a_slow_reading_of_the_record(players):
    def name(card):
        return None if card == NO_CARD else card_name(card)

    reshuffles, actions = 0, set()
    for table in tables_in_play(players, 8, 200):
        history = table.stepper.game.seen.history
        if history.length % 10 or len(table.cards) > 16:
            continue
        turns, slow = slow_history(table.record().to_dict())
        assert turns == [
            (round_, shuffles, seat, ACTIONS[action], name(offered), name(discard))
            for round_, shuffles, seat, action, offered, discard in history.turns[
                : history.length
            ].tolist()
        ]
        for seat, past in enumerate(history.seats.view(np.recarray)[:players]):
            own = [turn[3:] for turn in turns if turn[2] == seat]
            took = [offered for action, offered, _ in own if action == "pile"]
            declined = {offered for action, offered, _ in own if action == "stock"} - {None}
            left = {"pass": "passed", "drop": "dropped"}.get(own[-1][0], "playing")
            assert ({*map(name, cards_in(past.took))}, past.pickups) == (set(took), len(took))
            assert {*map(name, cards_in(past.declined))} == declined
            assert {*map(name, cards_in(past.threw))} == {turn[2] for turn in own} - {None}
            assert load(past.shown) == bag_of(map(CARD_BY_NAME.get, slow.taken[seat].elements()))
            assert STATUSES[past.status] == left
        reshuffles += history.reshuffles
        actions |= {turn[3] for turn in turns}
    assert actions == {"pass", "drop", "stock", "pile"} and (reshuffles or players == 3)
