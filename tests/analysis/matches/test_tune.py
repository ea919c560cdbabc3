import json
import os
import platform
import subprocess

import pytest
from places import ROOT
from processes import started

import dragulji as dg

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


SEARCH = """
import json
import numpy as np
import dragulji as dg
from dragulji.analysis.matches.tuning import _optimiser

search, noise = _optimiser(0), np.random.default_rng(0)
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
