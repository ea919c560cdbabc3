"""`dg.Table`, against the audit, the simulator and a slow list of the legal actions."""

import copy
import pickle
import random
from collections import Counter

import pytest
import referee
from audit import audit, kept_gems

import dragulji as dg

CARDS = sorted(set(referee.DECK))
EVERY_ACTION = ["pass", "drop", "stock", "pile"]
EVERY_ACTION += [f"{verb} {card}" for verb in ("discard", "out") for card in CARDS]


def actions_of(deal):
    for move in deal["moves"]:
        yield move["action"]
        if "discard" in move:
            yield f"{'out' if move.get('out') else 'discard'} {move['discard']}"


def slow_legal_actions(table):
    record = table.record().to_dict()
    moves, seat = record["moves"], table.seat
    own = [move for move in moves if move["seat"] == seat]
    if not (own and "drawn" in own[-1] and "discard" not in own[-1]):
        pile = sum(("discard" in move) - (move["action"] == "pile") for move in moves)
        return {"stock", *["pile"] * (pile > 0), *{0: ["pass"], 2: ["drop"]}.get(len(own), [])}
    hand = Counter(record["dealt"][seat - 1]) + Counter(move["drawn"] for move in own)
    hand -= Counter(move["discard"] for move in own[:-1])
    barred = own[-1]["drawn"] if own[-1]["action"] == "pile" else None
    legal = {f"discard {card}" for card in hand if card != barred}
    if any(map(referee.goes_out, referee.layouts(list(hand.elements()), table.open))):
        for card in hand:
            layouts = referee.layouts(list((hand - Counter([card])).elements()), table.open)
            legal |= {f"out {card}"} if any(map(referee.goes_out, layouts)) else set()
    return legal


def step_at_random(table, chooser):
    actions = table.legal_actions
    outs = [action for action in actions if action.startswith("out")]
    table.apply(chooser.choice(outs or actions))


@pytest.mark.parametrize("players", range(2, 10))
def test_deals_stepped_at_random_pass_the_audit(players):
    chooser = random.Random(players)
    for deal in range(6):
        table = dg.Table(players, seed=3, deal=deal)
        while not table.over:
            step_at_random(table, chooser)
        record = table.record().to_dict()
        audit(record)
        assert table.chips == record["chips"] and table.seat is None and not table.legal_actions


@pytest.mark.parametrize(
    ("players", "policy", "house"),
    [
        (2, "strong", {}),
        (5, "strong", {"gems_pay": "held"}),
        (9, "greedy", {}),
        (9, "greedy", {"empty_stock": "void"}),
        (3, "greedy", {"max_rounds": 3}),
    ],
)
def test_the_simulators_moves_give_the_simulators_deal(players, policy, house):
    run = dg.simulate(players, 12, policy, seed=4, rules=dg.Rules(**house))
    for deal in range(12):
        played, table = run.replay(deal).to_dict(), dg.Table(players, 4, deal, run.rules)
        for action in actions_of(played):
            table.apply(action)
        if played["void"] and "empty_stock" in house:
            table.apply("stock")  # there is none, which is how the deal ended
        assert table.over and table.record().to_dict() == played


@pytest.mark.parametrize("players", [2, 4, 9])
def test_every_illegal_action_is_refused_and_changes_nothing(players):
    run, kinds = dg.simulate(players, 2, "greedy:pass=distance>=6"), set()
    for deal in range(2):
        table = dg.Table(players, deal=deal)
        for action in [*actions_of(run.replay(deal).to_dict()), None]:
            legal, before = table.legal_actions, pickle.dumps(table)
            assert sorted(legal) == sorted(slow_legal_actions(table) if action else [])
            for other in set(EVERY_ACTION) - set(legal):
                with pytest.raises(dg.InputError):
                    table.apply(other)
            assert pickle.dumps(table) == before
            kinds |= {each.split()[0] for each in legal}
            if action:
                table.apply(action)
    assert kinds == {"pass", "drop", "stock", "pile", "discard", "out"}


def test_a_refusal_says_why():
    def why(action):
        with pytest.raises(dg.InputError) as refusal:
            table.apply(action)
        return str(refusal.value)

    table = dg.Table(2)
    assert "pile is empty" in why("pile") and "third turn" in why("drop")
    assert "must draw" in why("discard 7H") and "did you mean 'stock'" in why("stok")
    assert "discard 7H" in why("discard") and "text" in why(3) and "'stock'" in why("stock 7H")
    table.apply(" Stock ")
    thrown, absent = table.cards[0], next(card for card in CARDS if card not in table.cards)
    assert "must discard" in why("pass") and "does not hold" in why(f"discard {absent}")
    assert "no winning hand" in why(f"out {thrown}")
    table.apply(f"discard {thrown.lower()}")
    assert (table.seat, table.round, table.pile_top, table.chips) == (2, 1, thrown, [0, 0])
    table.apply("pile")
    assert "just taken" in why(f"discard {thrown}")


@pytest.mark.parametrize("arguments", [{"players": 10}, {"deal": -1}, {"seed": "x"}, {"rules": 3}])
def test_a_table_that_cannot_be_is_refused(arguments):
    with pytest.raises(dg.InputError):
        dg.Table(**arguments)


def test_a_seats_record_holds_only_what_it_saw():
    chooser, shown = random.Random(1), []
    for deal in range(8):
        table = dg.Table(6, deal=deal, rules=dg.Rules(max_rounds=5))
        while not table.over:
            step_at_random(table, chooser)
        whole, seen = table.record().to_dict(), table.record(seat=2).to_dict()
        assert seen["dealt"] == [None, whole["dealt"][1], None, None, None, None]
        for move, saw in zip(whole["moves"], seen["moves"], strict=True):
            if move["seat"] == 2 or move["action"] == "pile":
                assert saw == move
            elif move["action"] == "stock":
                assert saw == move | {"drawn": None}
            elif move["action"] == "pass":
                gems = kept_gems(whole["dealt"][move["seat"] - 1], whole["open"])
                assert Counter(saw.pop("shown")) == Counter(gems) and saw == move
                shown += gems
    assert shown
    with pytest.raises(dg.InputError, match="seat must be from 1 to 6"):
        table.record(7)


def test_a_record_may_stop_after_a_draw_and_a_copy_plays_on_alone():
    table = dg.Table()
    twin, early = copy.deepcopy(table), table.record()
    table.apply("stock")
    assert table.record(2).to_dict()["moves"] == [{"seat": 1, "action": "stock", "drawn": None}]
    assert early.to_dict()["moves"] == [] and "chips" not in early.to_dict()
    assert twin.legal_actions == ["pass", "stock"]
    twin.apply("stock")
    assert twin.cards == table.cards and len(table.cards) == 17


def test_a_shallow_copy_plays_on_alone():
    table = dg.Table(3)
    twin = copy.copy(table)
    twin.apply("pass")
    assert (table.seat, twin.seat) == (1, 2)
