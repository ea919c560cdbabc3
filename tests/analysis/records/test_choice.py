"""Asking a policy for its move at a stepped table."""

import copy
import pickle

import pytest
from processes import output_of

import dragulji as dg
from dragulji import kit


def simulated(lineup, seed, deal, rules):
    return (
        dg.simulate(len(lineup), deal + 1, lineup, seed=seed, rules=rules)
        .replay(deal, policy=lineup)
        .record()
        .to_dict()
    )


def coin(view):
    return kit.INHERIT if kit.random(view) < 0.7 else kit.random(view) < 0.5


@pytest.mark.parametrize(
    ("lineup", "house"),
    [
        (["expert"] * 4, {}),
        (["expert", "greedy", "casual", "expert", "greedy"], {"chips": {"pass_fee": 2}}),
        (["strong", "chaser:delay=50"], {"gems_pay": "held"}),
        (["random", "greedy", "casual", "racer", "card", "expert-card", *["opener"] * 3], {}),
        (["own", "strong", "own"], {"max_rounds": 8}),
    ],
)
def test_a_table_stepped_by_choices_plays_the_simulators_deal(lineup, house):
    own, rules = dg.Policy("expert", take_pile=coin), dg.Rules(**house)
    lineup = [own if each == "own" else each for each in lineup]
    for deal in range(12):
        table = dg.Table(len(lineup), 5, deal, rules)
        while not table.over:
            policy, *rivals = lineup[table.seat - 1 :] + lineup[: table.seat - 1]
            action = table.choice(policy, rivals)
            if deal % 2:  # neither another policy's plan nor a forgotten one changes the move
                table.choice("opener")
                assert (
                    table.choice(policy, rivals)
                    == copy.copy(table).choice(policy, rivals)
                    == action
                )
            table.apply(action)
        assert table.record().to_dict() == simulated(lineup, 5, deal, rules)


def test_a_choice_is_legal_after_moves_that_the_policy_would_not_have_made():
    for deal in range(6):
        table = dg.Table(3, 1, deal, dg.Rules(max_rounds=12))
        while not table.over:
            legal, before = table.legal_actions, table.record().to_dict()
            assert {table.choice(p) for p in ("expert", "strong", "greedy")} <= set(legal)
            assert table.record().to_dict() == before
            table.apply("pile" if "pile" in legal and table.round % 2 else legal[-1])
    assert pickle.loads(pickle.dumps(table)).chips == table.chips


def test_a_choice_that_cannot_be_made_is_refused():
    table = dg.Table(2, deal=7)
    for wrong in ("strnog", None, 3, ["expert"]):
        with pytest.raises(dg.InputError):
            table.choice(wrong)
    table.apply("stock")
    with pytest.raises(dg.InputError, match=r"mine, deal 7, seat 1, round 1: .* not a card"):
        table.choice(dg.Policy(name="mine", discard=lambda view: 99))
    table = dg.Table(2)
    table.apply("pass")
    with pytest.raises(dg.InputError, match="over"):
        table.choice("expert")


def test_stepping_alone_loads_no_bots():
    script = "import sys, dragulji as dg\ndg.Table().apply('stock')\n"
    assert (
        output_of("-c", script + "print('dragulji.sim.evaluation.adviser' in sys.modules)")
        == "False"
    )
