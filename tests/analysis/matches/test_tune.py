import pytest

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
