"""A run knows its users' code again, whichever Python or Dragulji stored it."""

import json
import platform
import shutil

import pytest
from places import SAMPLES
from processes import output_of

import dragulji as dg
from dragulji.analysis.policies.own.fingerprints import Fingerprint
from dragulji.analysis.runs import manifest as run_manifest
from dragulji.analysis.runs.manifest import new_manifest

OWN = SAMPLES / "own_policy.py"
VARIED = '''
import enum
import numpy as np
from numba import njit
from dragulji import kit

WEIGHTS, LIMIT = np.arange(6).reshape(2, 3), np.float32(2.5)
Mood = enum.IntEnum("Mood", {"CALM": 1})

@njit
def worth(cards: list, scale=2):
    """A docstring."""
    return sum([kit.rank(card) * scale for card in cards if card not in (1, 2)])  # a comment

def scaled(by):
    return njit(lambda x: x * by), njit(lambda x: x + by)

times, plus = scaled(3)

def should_pass(view):
    print(f"seat {view.seat}, đ")
    return times(worth(kit.cards(view))) > WEIGHTS[1, 0] + LIMIT + Mood.CALM
'''


def fingerprint(text, file):
    if not str(file).startswith("<"):
        file.write_text(text, encoding="utf-8")
    names = {"__name__": "mine"}
    exec(compile(text, str(file), "exec"), names)
    return Fingerprint().with_function("should_pass", names["should_pass"])


def test_it_is_the_same_under_every_python(tmp_path):
    assert fingerprint(VARIED, tmp_path / "own.py").to_table() == {
        "digest": "59d272b615f7d6d0",
        "of": "source",
    }
    assert dg.Policy(f"{OWN}:mine").resolved(4)["code"]["digest"] == "795524aa11d5f7f6"


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("# a comment", "# another", True),
        ("A docstring", "Other words", True),
        ("import enum", "\n\nimport enum\nseat = 5", True),
        ("x + by", "x - by", True),  # never called
        ("x * by", "x / by", False),
        ("scaled(3)", "scaled(4)", False),
        ("times, plus", "plus, times", False),
        ("scale=2", "scale=3", False),
        ("(1, 2)", "(1, 3)", False),
        ("reshape(2, 3)", "reshape(3, 2)", False),
        ("2.5", "2.75", False),
        ('"CALM": 1', '"CALM": 2', False),
    ],
)
@pytest.mark.parametrize("has_source", [True, False])
def test_it_changes_with_the_play(tmp_path, old, new, same, has_source):
    file = tmp_path / "own.py" if has_source else "<stdin>"
    before, after = (fingerprint(text, file) for text in (VARIED, VARIED.replace(old, new)))
    assert before.of == after.of == ("source" if has_source else "bytecode")
    if has_source or "docstring" not in old:
        assert (before.digest == after.digest) == same


def test_a_notebook_cell_gives_the_fingerprint_of_a_file(tmp_path):
    script = """
import sys
from IPython.core.interactiveshell import InteractiveShell
from dragulji.analysis.policies.own.fingerprints import Fingerprint
shell = InteractiveShell()
shell.run_cell("from __future__ import annotations")
shell.run_cell(sys.stdin.buffer.read().decode()).raise_error()
print(Fingerprint().with_function("should_pass", shell.user_ns["should_pass"]).digest)
"""
    in_cell = output_of("-c", script, input=VARIED.encode(), env={"IPYTHONDIR": str(tmp_path)})
    assert in_cell == fingerprint(VARIED, tmp_path / "own.py").digest


def test_a_file_edited_since_it_was_run_is_not_believed(tmp_path):
    file, names = tmp_path / "own.py", {"__name__": "mine"}
    file.write_text(VARIED.replace("(1, 2)", "(1, 3)"), encoding="utf-8")
    exec(compile(VARIED, str(file), "exec"), names)
    assert Fingerprint().with_function("should_pass", names["should_pass"]).of == "bytecode"


@pytest.fixture
def old_run(tmp_path):
    return shutil.copytree(SAMPLES / "run-v1-own-policy", tmp_path / "run")


def seats_of(run, own):
    stored = json.loads((run / "manifest.json").read_text())["policies"]
    return [own if "code" in policy else policy["name"] for policy in stored]


def edited(tmp_path, old, new):
    (tmp_path / "own.py").write_text(OWN.read_text().replace(old, new))
    return dg.Policy(f"{tmp_path / 'own.py'}:mine")


def test_a_run_of_the_first_release_resumes(old_run):
    lineup = seats_of(old_run, dg.Policy(f"{OWN}:mine"))
    resumed = dg.simulate(deals=40, policy=lineup, out=old_run, resume=True)
    unbroken = dg.simulate(None, 40, lineup, seed=resumed.seed, rules=resumed.rules, rows=False)
    assert resumed.checksum == dg.load_run(old_run).checksum == unbroken.checksum


def test_without_a_fingerprint_to_check_the_stored_rows_judge(old_run, monkeypatch):
    notes = []  # shown once in a process, so perhaps already
    monkeypatch.setattr(run_manifest, "notice_once", notes.append)
    harmless = edited(old_run, "-1000", "-2000")
    then = json.loads((SAMPLES / "run-v1-own-policy.moves.json").read_text())
    assert dg.load_run(old_run).replay(3, policy=harmless).to_dict()["chips"] == then[3]["chips"]
    assert "made under Python 3.11.7, cannot be checked" in notes[0]
    lineup = seats_of(old_run, edited(old_run, "< 0.6", "< 0.1"))
    with pytest.raises(dg.InputError, match=r"cannot resume: .* deal"):
        dg.simulate(deals=40, policy=lineup, out=old_run, resume=True)


def test_policies_that_no_fingerprint_tells_apart_go_by_name_then_by_order(monkeypatch):
    def typed(name, limit):
        function = eval(f"lambda view: view.distance > {limit}")
        return dg.Policy("greedy", name=name, should_pass=function)

    a, b = typed("a", 1), typed("b", 2)
    manifest = new_manifest(10, 0, dg.Rules(), [a, b, a])
    monkeypatch.setattr(platform, "python_version", lambda: "3.99.0")
    a, b, x, y = typed("a", 3), typed("b", 4), typed("x", 5), typed("y", 6)

    def seated(*given):
        return [each.spec.functions for each in manifest.lineup(given)]

    for given, seats in (((b, a), (a, b, a)), ((b, x), (x, b, x)), ((y, x), (y, x, y))):
        assert seated(*given) == [each.spec.functions for each in seats]
    with pytest.raises(dg.InputError, match="the policy b has its user's own code"):
        manifest.lineup([a])
