"""Every public call that takes `opponents` or `rules` answers differently when they change."""

import inspect

import pandas as pd
import pytest
from places import ROOT

import dragulji as dg

HAND = "2C 6C 6C 10C 4S 5S 9S 10S QS KS 3D 4D 10D 8H JK JK"
PASSES = f"players 4\nopen QS\n1 hand {HAND}\n1 passes\n"
SHEET = ROOT / "docs" / "examples" / "short.csv"
HOUSE = dg.Rules(chips={"pass_fee": 1, "no_opening": 24, "gem": 4}, gems_at_face_value=True)
FEW = {"players": 4, "deals": 300}


def stepped(opponents=None, rules=None):
    tables = (dg.Table(6, 0, deal, rules) for deal in range(60))
    return [table.choice("expert", opponents) for table in tables]


def reported(out, **table):
    dg.report(4, deals=300, chapters=["evening"], out=out, **table)
    return [path.read_bytes() for path in sorted(out.glob("7-*.csv"))]


ANSWERS = {
    "Hand": lambda **t: dg.Hand(HAND, "QH", **t).to_dict()["layout"],
    "Table": stepped,
    "advise": lambda **t: dg.advise(HAND, open="QS", rollouts=100, **t).edge,
    "card": lambda **t: dg.card(3, deals=300, **t).gain,
    "chase_prices": lambda **t: dg.chase_prices(**FEW, **t).table.gain,
    "club": lambda **t: dg.club(SHEET, **t).players.chips,
    "compare": lambda **t: dg.compare("expert", **FEW, **{"opponents": "strong"} | t).edge,
    "evenings": lambda **t: dg.evenings(**FEW, **t).table.chips,
    "fold_rates": lambda **t: dg.fold_rates(**FEW, **t).table.pass_rate,
    "gem_worth": lambda **t: dg.gem_worth(**FEW, **t).table.worth,
    "hand_values": lambda **t: (
        dg.hand_values(pd.DataFrame({"open": ["QS"], "cards": [HAND]}), **t).keep_gain
    ),
    "house_rule_effects": lambda **t: dg.house_rule_effects(3, deals=1, **t).table.pass_rate,
    "keep_values": lambda **t: dg.keep_values(**FEW, **t).table.gain,
    "move_values": lambda **t: dg.move_values(PASSES.removesuffix("1 passes\n"), **t).losses,
    "odds": lambda **t: dg.odds(HAND, open="QS", policy="expert", deals=300, **t).in_play.held,
    "read_records": lambda **t: dg.read_records(PASSES, **t)[0].rules,
    "review": lambda **t: dg.review(PASSES, quick=True, **t).decisions.loss,
    "settle": lambda **t: dg.settle(SHEET, **t).to_dict()["totals"],
    "simulate": lambda **t: dg.simulate(**FEW, **t).checksum,
    "solve": lambda **t: dg.solve(3, deals=2000, steps=1, **t).policy.to_toml().split("rules")[0],
    "sweep": lambda **t: (
        dg.sweep("speed", [0, 9], policy="strong", **FEW, **t).table.to_numpy().tolist()
    ),
    "tournament": lambda **t: (
        dg.tournament(["greedy", "racer"], **FEW, **t).table.to_numpy().tolist()
    ),
    "tune": lambda **t: dg.tune("opener", generations=1, **FEW, **t).gain_ci95,
}
# The first two only pass them on to calls above, and the tests of training have their own.
ELSEWHERE = {"explorer", "turns", "train", "report"}
CHANGES = {"opponents": ("greedy", "strong"), "rules": (None, HOUSE)}
TAKEN = [
    (name, argument)
    for name in sorted(set(dg.__all__) - ELSEWHERE - {"InputError", "Run"})
    for argument in CHANGES
    if argument in inspect.signature(getattr(dg, name)).parameters
]


@pytest.mark.parametrize(("name", "argument"), [*TAKEN, ("Table", "opponents")])
def test_the_answer_changes_with_the_table(name, argument):
    first, second = (repr(ANSWERS[name](**{argument: each})) for each in CHANGES[argument])
    assert first != second


@pytest.mark.parametrize("argument", CHANGES)
def test_a_report_changes_with_the_table(argument, tmp_path):
    first, second = (reported(tmp_path, **{argument: each}) for each in CHANGES[argument])
    assert first and first != second


def test_a_weak_hand_is_kept_among_friends_who_never_fold():
    asked = {"open": "QS", "seat": 6, "players": 6, "rollouts": 1500}
    assert dg.advise(HAND, opponents="casual", **asked).best == "keep"
    assert dg.advise(HAND, opponents="expert", **asked).best == "pass"
