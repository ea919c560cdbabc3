import json
import os
import platform
import subprocess

import pytest
from places import ROOT, SAMPLES
from processes import started

import dragulji as dg
from dragulji import kit

RECKLESS = "opener:opening=0.05,speed=3,foresight=0"


def test_tuning_mends_a_poor_policy_and_writes_it(cli, tmp_path):
    out = tmp_path / "tuned.toml"
    flags = "--players 3 --opponents greedy --deals 70k --generations 10 --json"
    answer = cli("tune", RECKLESS, *flags.split(), "--out", out).json
    assert answer["gain_ci95"][0] > 0
    assert answer["settings"]["opening"] > 0.05
    assert dg.Policy(out).settings == answer["settings"]


def test_the_same_seed_tunes_alike_on_any_threads():
    one, two = (dg.tune(RECKLESS, players=2, deals=1500, generations=2, threads=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    assert not one.settings.before.equals(one.settings.after)


@pytest.mark.parametrize(
    ("policy", "name", "cause"),
    [("greedy", "a.toml", "no settings to tune"), ("opener", "a.txt", "must end in .toml")],
)
def test_refusals_write_nothing(cli, tmp_path, policy, name, cause):
    outcome = cli("tune", policy, "--out", tmp_path / name)
    assert outcome.status == 2
    assert cause in outcome.err
    assert not list(tmp_path.iterdir())


MINE = f"{SAMPLES / 'policy_with_parameters.py'}:mine"


def test_a_policys_own_parameters_are_tuned_and_saved_with_its_code(cli, tmp_path):
    out, flags = tmp_path / "tuned.toml", "--players 2 --opponents greedy --deals 20k"
    answer = cli("tune", f"{MINE}:far=2", *flags.split(), "--generations=5", "--json", "--out", out)
    assert answer.json["tuned"] == ["far", "late"] and answer.json["gain_ci95"][0] > 0
    assert dg.Policy(out, code="run").settings == answer.json["settings"]


def test_one_parameter_of_plain_python_finds_its_best_value():
    def should_pass(view, aim=kit.Parameter(-1.0, -2, 6)):
        return abs(aim - 3) > 4 * kit.random(view)  # and passing loses

    mine = dg.Policy("greedy", should_pass=should_pass, compiled=False)
    tuned = dg.tune(mine, players=2, opponents="random", deals=4000, generations=7)
    assert tuned.settings.after.to_dict() == {"aim": pytest.approx(3, abs=0.4)}


def test_it_says_what_it_tunes():
    def tuned(function, **how):
        mine = dg.Policy("opener", should_pass=function, compiled=False)
        result = dg.tune(mine, players=2, deals=28, generations=1, **how)
        changed = {key for key, was in mine.settings.items() if result.policy.settings[key] != was}
        assert changed <= set(result.settings.index)
        return " ".join(str(result).split())

    def own(view, far=9, wary=0.5):
        return False

    assert "Tuned: far, wary. Left alone: 22 built-in settings." in tuned(own)
    assert "Tuned: far, feed. Left alone: wary, 21 built" in tuned(own, settings=["feed", "far"])
    assert tuned(own, settings="all").endswith("Tuned: far, wary, 22 built-in settings.")
    assert "declare no parameters, so nothing in them is tuned" in tuned(lambda view: False)
    for wrong, cause in (("fra", "mean 'far'"), ("pass", "with sweep"), ([], "names to tune")):
        with pytest.raises(dg.InputError, match=cause):
            tuned(own, settings=wrong)


def test_a_sweep_varies_a_parameter():
    how = {"opponents": "greedy", "players": 2, "deals": 200}
    own = dg.sweep({"far": [3, 5], "late": [0]}, policy=MINE, **how)
    built_in = dg.sweep("pass", ["distance>=3", "distance>=5"], policy="greedy", **how)
    assert own.table.edge.tolist() == built_in.table.edge.tolist()


SEARCH = """
import json
import numpy as np
import dragulji as dg
from dragulji.analysis.matches.tuning import _optimiser

search, noise = _optimiser(0, 22), np.random.default_rng(0)
for generation in range(6):
    steps = search.ask()
    search.tell(steps, noise.random(len(steps)).tolist())
tuned = dg.tune("opener", players=2, deals=336, generations=4, seed=1).policy
print(json.dumps([tuned.settings, search.mean.tolist()]))
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names x86 kernels")
def test_the_same_seed_tunes_alike_under_another_blas_kernel():
    """Sampled along eigenvectors, these settings differ, and the search drifts by about 1e-10."""
    found = []
    for kernel in ({}, {"OPENBLAS_CORETYPE": "Nehalem"}):
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | kernel
        with started("-c", SEARCH, env=environment, stdout=subprocess.PIPE) as process:
            found.append(json.loads(process.communicate()[0]))
    (settings, mean), (other_settings, other_mean) = found
    assert settings == other_settings
    assert mean == pytest.approx(other_mean, rel=0, abs=1e-13)
