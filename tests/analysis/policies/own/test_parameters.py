"""Named parameters of users' functions, which are data."""

import shutil
import tomllib

import pytest
from numba.core import event
from places import SAMPLES

import dragulji as dg
from dragulji import kit

CODE = SAMPLES / "policy_with_parameters.py"
MINE = f"{CODE}:mine"


def checksum(*lineup):
    return dg.simulate(2, 80, list(lineup), rows=False).checksum


def test_they_are_set_like_settings_and_compile_nothing():
    assert checksum(MINE) == checksum("greedy:pass=distance>=5 and seat>=2")
    with event.install_recorder("numba:compile") as compiles:
        by_text = checksum(f"{MINE}:far=4,late=1")
        in_python = dg.Policy(MINE, far=4, late=1)
        mixed = checksum(dg.Policy(in_python, far=3), in_python)
    assert not compiles.buffer
    assert in_python.settings == {"pass": "never", "drop": "never", "far": 4, "late": 1.0}
    rule = "greedy:pass=distance>={} and seat>=1".format
    assert by_text == checksum(in_python) == checksum(rule(4))
    assert mixed == checksum(rule(3), rule(4)) != by_text


def test_functions_share_a_parameter_and_get_it_in_its_own_type():
    got = set()

    def should_pass(view, label="kept", Limit=3, *, bold=False, share=0.5):
        got.add((label, repr(Limit), repr(bold), repr(share)))
        return False

    def should_drop(view, limit=3):
        got.add(repr(limit))
        return False

    both = {"should_pass": should_pass, "should_drop": should_drop, "compiled": False}
    checksum(dg.Policy("greedy", limit="7", share=2, bold="yes", **both))
    assert got == {("kept", "7", "1", "2.0"), "7"}
    replaced = dg.Policy(dg.Policy("greedy", share=2, **both), should_pass=lambda v, share=0.1: 0)
    assert replaced.settings == {"pass": "never", "drop": "never", "limit": 3, "share": 0.1}


def test_they_are_part_of_a_stored_run(tmp_path):
    run = dg.simulate(2, 20, f"{MINE}:far=4", out=tmp_path / "run")
    assert run.replay(3, policy=dg.Policy(MINE, far=4)).to_dict()["deal"] == 3
    with pytest.raises(dg.InputError, match="did not play"):
        dg.load_run(tmp_path / "run").replay(3, policy=MINE)
    with pytest.raises(dg.InputError, match="cannot resume"):
        dg.simulate(2, 40, f"{MINE}:far=4,late=1.6", out=tmp_path / "run", resume=True)


def test_a_policy_file_names_the_code_and_moves_with_it(tmp_path):
    sample = dg.Policy(SAMPLES / "policy-v3-code.toml", code="run")
    expected = checksum("greedy:pass=distance>=4 and seat>=1,drop=distance>=5")
    assert checksum(sample) == expected
    (tmp_path / "a" / "tuned").mkdir(parents=True)
    code = shutil.copy(CODE, tmp_path / "a")
    dg.Policy(f"{code}:mine", far=4, late=0.5, drop="distance>=5").save(tmp_path / "a/tuned/p.toml")
    saved = (tmp_path / "a").rename(tmp_path / "b") / "tuned" / "p.toml"
    assert dg.Policy(f"{saved}:code=run").resolved(2) | {"name": ""} == sample.resolved(2) | {
        "name": ""
    }
    assert tomllib.loads(saved.read_text())["version"] == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('code = "gone.py:mine"', "gone.py"),
        ('code = "strong"', "file.py:name"),
        (f"code = '{MINE}'\nbase = 'strong'", "leave those out"),
        (f"code = '{MINE}'\nparameters = 3", r"\[parameters\]"),
        (f"code = '{MINE}'\n[parameters]\nfra = 3", "did you mean 'far'"),
    ],
)
def test_a_bad_policy_file_is_refused(tmp_path, text, message):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(dg.InputError, match=message):
        dg.Policy(tmp_path / "p.toml", code="run")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"far": 13}, "far must be a number from 1 to 12, not 13"),
        ({"far": 2.5}, "whole number, not 2.5; .* as 5.0"),
        ({"late": "wide"}, "late must be a number, not 'wide'"),
        ({"late": float("inf")}, "late must be a number"),
        ({"ltae": 1}, "did you mean 'late'"),
        ({"compiled": "perhaps"}, "true or false"),
        ({"discard": lambda view, far: 0}, "needs a default"),
        ({"discard": lambda view, far=6: 0}, "far has two different defaults"),
        ({"discard": lambda view, speed=1.0: 0}, "speed, which is the name of a built-in"),
        ({"discard": eval(f"lambda v, {', '.join(f'p{n}=1' for n in range(33))}: 0")}, "32"),
    ],
)
def test_a_bad_parameter_is_refused(changes, message):
    with pytest.raises(dg.InputError, match=message):
        dg.Policy(MINE, **changes)


@pytest.mark.parametrize("arguments", [("1",), (None,), (5, 0, 4), (1, 1, 1), (float("nan"),)])
def test_a_bad_declaration_is_refused(arguments):
    with pytest.raises(dg.InputError, match="Parameter"):
        kit.Parameter(*arguments)


def test_a_policy_files_code_runs_only_when_asked(cli, tmp_path):
    ran, file = tmp_path / "ran", tmp_path / "theirs.toml"
    code = f"open({str(ran)!r}, 'w').close()\ndef should_pass(view):\n    return False\n"
    (tmp_path / "theirs.py").write_text(code)
    file.write_text('version = 3\ncode = "theirs.py:should_pass"\n')
    for name in (file, f"{file}:code=run"):
        assert "theirs.py:should_pass" in cli("policies", name).out
    refusal = cli("simulate", "--deals", 1, "--policy", file)
    assert refusal.status == 2 and "theirs.py" in refusal.err and "code=run" in refusal.err
    assert not ran.exists()
    dg.Policy(file, code="run")
    assert ran.exists()
