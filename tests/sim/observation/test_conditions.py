"""Conditions for passing and dropping: what the kernel does with them, and what is refused."""

import random

import pytest

import dragulji as dg
from dragulji.sim.base.actions import DROPPED, PASSED
from dragulji.sim.observation.conditions import FACT_NAMES
from dragulji.sim.play.job import FACT_FIELDS, Branch, Job, Start, play_deals

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")


def random_condition(chance, depth):
    def fact():
        return chance.choice(FACT_NAMES)

    if depth:
        parts = [
            random_condition(chance, chance.randrange(depth)) for _ in range(chance.randint(2, 3))
        ]
        text = parts[0] + "".join(chance.choice((" and ", " or ")) + part for part in parts[1:])
        return chance.choice((text, f"({text})", f"not ({text})"))
    sign, number = chance.choice(COMPARISONS), chance.choice((0, 1, 1.5, 2, 3, 4))
    forms = (
        f"{fact()}{sign}{number}",
        f"{number} {sign} {fact()}",
        f"{fact()} {sign} {fact()}",
        f"1 <= {fact()} {sign} {number}",
        fact(),
        f"not {fact()}",
    )
    return chance.choice(forms)


def facts_and_choices(decision, condition):
    """What a player with this rule saw at that decision, and whether they folded."""
    policies = dg.Policy("greedy:pass=distance>=5"), dg.Policy("greedy", **{decision: condition})
    players = tuple(policy.seated(4, dg.Rules()) for policy in policies)
    start, branch = Start(round=1 if decision == "pass" else 3), Branch((0,) * 4, hero_plays=1)
    job = Job(dg.Rules(), players, (branch,), 1, ("reached", "status", *FACT_FIELDS), start)
    fields = play_deals(job, 0, 120)
    asked = fields["reached"] == 1
    facts = zip(*(fields[f"at_{name}"][asked].tolist() for name in FACT_NAMES), strict=True)
    folded = fields["status"][asked] == (PASSED if decision == "pass" else DROPPED)
    return [dict(zip(FACT_NAMES, each, strict=True)) for each in facts], folded.tolist()


@pytest.mark.parametrize("decision", ["pass", "drop"])
def test_the_kernel_agrees_with_python_on_random_conditions(decision):
    chance, telling = random.Random(decision), 0
    for _ in range(60):
        condition = random_condition(chance, chance.randrange(4))
        facts, folded = facts_and_choices(decision, condition)
        assert folded == [bool(eval(condition, each)) for each in facts], condition
        telling += len(set(folded)) == 2
    assert telling >= 30


def test_ordinary_spellings_mean_the_same():
    plain = facts_and_choices("pass", "distance>=4 and wilds==1")[1]
    assert any(plain)
    for typed in ("Distance ≥ 4 AND wilds = 1", " distance => 4 && wilds == 1 "):
        assert facts_and_choices("pass", typed)[1] == plain


@pytest.mark.parametrize(
    "condition",
    [
        "open('mark', 'w')",
        "distance > len(open('mark', 'w').name)",
        "[open('mark', 'w') for _ in 'x']",
        "distance.real > 1",
        "distance >",
        "distance / 2 > 2",
        "",
    ],
)
def test_anything_else_is_refused_and_never_executed(tmp_path, monkeypatch, condition):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(dg.InputError, match="cannot read the condition"):
        dg.Policy("greedy", pass_=condition)
    assert not list(tmp_path.iterdir())


def test_sums_of_multiples_are_worked_out():
    rows = dg.simulate(
        2, 400, "greedy:pass=2*wilds - (gems - 1)*0.5 >= -opening_gap + distance"
    ).rows()
    first = rows[rows.seat == 1]
    due = 2 * first.wilds - (first.gems - 1) * 0.5 >= first.distance - first.opening_gap
    assert 50 < due.sum() < 350
    assert (due == (first.status == "passed")).all()
    with pytest.raises(dg.InputError, match="not by a feature"):
        dg.Policy("greedy:pass=wilds*gems>1")


def test_numpy_numbers_count_as_whole_numbers():
    import numpy as np

    assert (
        dg.simulate(np.int64(3), np.int32(5), "greedy", seed=np.int64(2**62 + 1)).seed == 2**62 + 1
    )


def test_a_misspelt_feature_gets_the_near_one():
    with pytest.raises(dg.InputError, match="did you mean 'distance'"):
        dg.Policy("greedy:pass=distnce>=5")


def test_changing_a_condition_compiles_nothing():
    from numba.core import event

    dg.simulate(4, 1, "greedy", rows=False)
    with event.install_recorder("numba:compile") as compiled:
        dg.simulate(4, 1, "greedy:pass=gems>1 or seat==2,drop=melds<1", rows=False)
    assert not compiled.buffer
