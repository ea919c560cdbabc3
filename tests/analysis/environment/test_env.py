"""The PettingZoo environment."""

import random
import sys
from collections import Counter

import numpy as np
import pytest
import referee
from audit import kept_gems
from pettingzoo.test import api_test, render_test, seed_test

import dragulji as dg
from dragulji.env import ACTIONS, CARDS, env

SHORT = dg.Rules(max_rounds=12)
FOLDER = "greedy:pass=distance>=6,drop=distance>=5"


@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"players": 9, "rules": SHORT},
        {"opponents": ["expert", "casual"], "rules": SHORT},
        {"players": 2, "opponents": "greedy:pass=always", "seat": 2},
    ],
)
def test_pettingzoo_accepts_it(arguments):
    api_test(env(**arguments), num_cycles=300)
    seed_test(lambda: env(**arguments), num_cycles=20)
    render_test(lambda **mode: env(**arguments, **mode))


def positions(players, deals):
    """The environment after each step of some deals, with leaving and at nine with reshuffles."""
    game, chooser = env(players, SHORT), random.Random(0)
    for deal in range(deals):
        game.reset(seed=4, options={"deal": deal})
        while not game.table.over:
            yield game
            whim = chooser.choice(game.table.legal_actions[-2:])
            game.step(whim if chooser.random() < 0.3 else game.table.choice(FOLDER))
        yield game


def counts(cards):
    counted = Counter(cards)
    return [counted[card] for card in CARDS]


def from_record(record, seat):
    """Parts of the observation, worked out from the moves that this seat saw."""
    players, hand = len(record["dealt"]), list(record["dealt"][seat - 1])
    names = ("shown", "pickups", "declined", "discarded")
    lists = {name: [[] for _ in range(players)] for name in names}
    pile, left, drawn, stock = [], [None] * players, None, 161 - 16 * players
    for move in record["moves"]:
        at, action = (move["seat"] - seat) % players, move["action"]
        shown, card = lists["shown"][at], move.get("discard")
        if action in ("pass", "drop"):
            shown[:] = move.get("shown", []) if at else kept_gems(hand, record["open"])
            hand, left[at], stock = hand if at else list(shown), action, stock + 16 - len(shown)
            continue
        if action == "pile":
            shown.append(pile[-1])
            lists["pickups"][at].append(pile.pop())
        else:
            lists["declined"][at] += pile[-1:]
            stock, pile = (stock - 1, pile) if stock else (len(pile) - 2, pile[-1:])
        drawn = None if at or card else move["drawn"]
        hand += [] if at else [move["drawn"]]
        if card:
            pile.append(card)
            lists["discarded"][at].append(card)
            for holder in (shown, [] if at else hand):
                if card in holder:
                    holder.remove(card)
    known = Counter([record["open"], *hand, *pile, *(c for cs in lists["shown"][1:] for c in cs)])
    last = [
        [] if gone else cards[-1:] for gone, cards in zip(left, lists["discarded"], strict=True)
    ]
    lists["last_discard"] = last
    return {
        **{name: [n for cards in lists[name] for n in counts(cards)] for name in lists},
        **{"hand": counts(hand), "drawn": counts([drawn]), "open": counts([record["open"]])},
        **{"pile": counts(pile), "pile_top": counts(pile[-1:]), "stock_size": [stock]},
        "unseen": counts(Counter(referee.DECK) - known),
        "wild": counts(["JK", *referee.gems_of(record["open"])]),
        "passed": [each == "pass" for each in left],
        "dropped": [each == "drop" for each in left],
        "seat": [at + 1 == seat for at in range(players)],
    }


@pytest.mark.parametrize(("players", "deals"), [(3, 4), (9, 1)])
def test_an_observation_is_what_the_seats_record_says(players, deals):
    for step, game in enumerate(positions(players, deals)):
        table, seat = game.table, step % players + 1
        seen = game.observe(f"player_{seat - 1}")
        parts = {name: seen["observation"][at].tolist() for name, at in game.layout.items()}
        expected = from_record(table.record(seat).to_dict(), seat)
        expected["round"] = [table.round]
        expected["to_move"] = [(seat + at - 1) % players + 1 == table.seat for at in range(players)]
        if table.seat == seat:
            expected["distance"] = [dg.Hand(table.cards, table.open).distance]
        assert {name: parts[name] for name in expected} == expected
        legal = table.legal_actions if table.seat == seat else []
        assert sorted(np.compress(seen["action_mask"], ACTIONS)) == sorted(legal)


def test_moving_hidden_cards_changes_no_observation():
    elsewhere = dg.Table(4, seed=99).stepper.game
    for step, game in enumerate(positions(4, 3)):
        seat, state = step % 4, game.table.stepper.game
        before = game.observe(f"player_{seat}")
        whole = game.table.stepper._games.view(np.ndarray).view(np.uint8)
        saved = whole.copy()
        for other in {0, 1, 2, 3} - {seat}:
            state["seats"][other] = elsewhere["seats"][other]
        state["stock"]["cards"][:] = elsewhere["stock"]["cards"]
        state["key"] = state["trace"] = 1
        if state["turn"] != seat:
            state["drawn"] = state["needless"] = state["seen"]["drawn"] = 2
            for name in ("hand", "unseen", "distance"):
                state["seen"][name] = elsewhere["seen"][name]
        after = game.observe(f"player_{seat}")
        assert not np.array_equal(saved, whole)
        assert all(np.array_equal(before[key], after[key]) for key in before)
        whole[:] = saved


def rewards(game, policy):
    found = {}
    for agent in game.agent_iter():
        _, found[agent], terminated, _, _ = game.last(observe=False)
        action = "wait" if game.table.over else game.table.choice(policy)
        game.step(None if terminated else np.int64(ACTIONS.index(action)))
    return list(found.values()), [*found]


def test_rewards_are_the_chips_of_the_simulators_deals():
    game, chips = env(3), dg.simulate(3, 5, "strong", seed=8).rows()["chips"].tolist()
    for deal in range(5):
        game.reset(seed=None if deal else 8)
        paid, agents = rewards(game, "strong")
        assert [paid[agents.index(a)] for a in game.possible_agents] == chips[3 * deal :][:3]


def test_opponents_sit_in_order_after_an_agent_that_takes_each_seat():
    order = ["opener", "greedy:pass=always", "greedy:pass=distance>=4"]
    game, waits = env(opponents=order[1:]), 0
    for deal in range(12):
        game.reset()
        seat = game.infos["player_0"]["seat"]
        assert seat == deal % 3 + 1
        waits += game.observe("player_0")["action_mask"][ACTIONS.index("wait")]
        lineup = [order[(at - seat + 1) % 3] for at in range(3)]
        chips = dg.simulate(3, deal + 1, lineup).rows()["chips"].tolist()[-3:]
        assert rewards(game, "opener")[0] == [chips[seat - 1]]
    assert 0 < waits < 12


def test_a_wrong_action_changes_nothing():
    game = env(render_mode="ansi")
    game.reset(seed=2)
    shown = game.render()
    for wrong in (3, 4, 110, 111, -1, 2.0, True, None, "hop", np.zeros(2, int)):
        with pytest.raises(dg.InputError):
            game.step(wrong)
    assert game.render() == shown and shown.count("holds") == 1
    assert sorted(shown.partition("holds")[2].split("\n")[0].split()) == sorted(game.table.cards)


@pytest.mark.parametrize(
    "arguments",
    [
        {"players": 10},
        {"rules": 3},
        {"opponents": "exprt"},
        {"players": 4, "opponents": ["expert", "greedy"]},
        {"seat": 1},
        {"seat": 5, "opponents": "greedy"},
        {"render_mode": "rgb_array"},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(dg.InputError):
        env(**arguments)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(dg.InputError, match='"rl" extra'):
        dg.env.env()


def test_each_seed_puts_the_agent_in_the_next_seat():
    game, seats = env(opponents="greedy"), []
    for seed in range(8):
        game.reset(seed=seed)
        seats.append(game.infos["player_0"]["seat"])
    assert seats == [1, 2, 3, 4] * 2
