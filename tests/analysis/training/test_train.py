"""`dragulji train`: its lessons, its fitting, and its checkpoints."""

import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.policies.networks import shipped_evaluator
from dragulji.analysis.training import fitting
from dragulji.analysis.training import train as training
from dragulji.sim.bots.options import OPTION_INPUTS
from dragulji.sim.play.job import Branch, Job, play_deals
from dragulji.sim.play.training_samples import TrainingJob

SMALL = {"players": 2, "deals": 900, "generations": 2, "opponents": "greedy"}


def lessons(horizon, deals=150):
    table = (dg.Policy("strong:pass=never,drop=never").seated(3, dg.Rules()),)
    job = dg.Rules(), table, (Branch((0, 0, 0)),), 2
    taught = play_deals(
        TrainingJob(*job, (), evaluator=shipped_evaluator(), horizon=horizon), 0, deals
    )
    return taught, play_deals(Job(*job, ("chips", "turns")), 0, deals)


def test_positions_are_the_turns_of_the_plain_deals():
    taught, plain = lessons(0)
    ends = np.flatnonzero(~np.isnan(taught["results"][:, -1]))
    assert (np.diff(ends, prepend=-1) == plain["turns"].sum(axis=(1, 2))).all()
    assert (taught["results"][ends, -1] == plain["chips"][range(150), 0, np.arange(150) % 3]).all()


def test_short_playouts_agree_with_whole_ones_and_vary_less():
    (short, _), (whole, _) = lessons(2, 400), lessons(100, 400)
    assert (short["inputs"] == whole["inputs"]).all()
    near, far = (each["results"][:, 1] - each["results"][:, 0] for each in (short, whole))
    assert abs((near - far).mean()) < 4 * (near - far).std() / len(near) ** 0.5
    assert near.var() < 0.7 * far.var()


def test_fitting_finds_differences_under_a_shared_offset():
    random = np.random.default_rng(0)
    inputs = np.zeros((40_000, 3, OPTION_INPUTS), np.int8)
    inputs[..., :6] = random.integers(0, 9, (40_000, 3, 6))
    worth = 0.2 * inputs[..., 0] - 0.1 * inputs[..., 3]
    results = (worth + random.normal(0, 25, (40_000, 1))).astype(np.float32)
    results[::2, 2] = np.nan
    values = inputs[:2000].astype(np.int64)
    layers = fitting.fit_choices(inputs, results, None, 10, 0)
    for (weights, biases), shift in zip(layers, (5, 10, 7), strict=True):
        outputs = values @ weights.T + biases >> shift
        values = outputs.clip(0, 4096)
    misses = outputs[..., 0] / 1024 - worth[:2000]
    assert (misses[:, 0] - misses[:, 1]).std() < 0.1


def test_a_stopped_training_goes_on_to_the_same_policy(cli, tmp_path, monkeypatch):
    whole, improve = dg.train(**SMALL, threads=1), training.improve

    def stop_at_the_second(workers, plan, networks, generation):
        if generation:
            raise KeyboardInterrupt
        return improve(workers, plan, networks, generation)

    out = tmp_path / "mine.toml"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "improve", stop_at_the_second)
        dg.train(**SMALL, out=out)
    with pytest.raises(dg.InputError, match="other arguments"):
        dg.train(**SMALL, out=out, seed=1)
    outcome = cli("train", *(f"--{k}={v}" for k, v in SMALL.items()), "--out", out, "--json")
    assert "after generation 1" in outcome.err and outcome.json["gains"] == whole.to_dict()["gains"]
    assert out.read_text() == whole.policy.to_toml() != dg.Policy("expert").to_toml()
    assert [path.name for path in tmp_path.iterdir()] == ["mine.toml"]
    assert dg.compare(out, "greedy", players=2, deals=600).edge > 1


def test_a_cluster_trains_the_same_policy_from_strong_under_house_rules():
    plan = SMALL | {"generations": 1, "deals": 300, "rules": dg.Rules(gems_pay="held")}
    local, cluster = (dg.train("strong", **plan, scheduler=each) for each in (None, "local"))
    assert local.policy.to_toml() == cluster.policy.to_toml()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"policy": "greedy"}, "starts from expert"),
        ({"deals": 100}, "more deals"),
        ({"deals": "1b"}, "the limit"),
        ({"players": [2, 10]}, "players"),
        ({"out": "mine.txt"}, r"\.toml"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, message):
    with pytest.raises(dg.InputError, match=message):
        dg.train(**arguments)
