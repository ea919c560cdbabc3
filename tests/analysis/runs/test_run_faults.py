"""Whatever stops or harms a run, nothing is lost and nothing is silently averaged over."""

import copy
import errno
import gc
import json
import os
import pickle
import shutil
import signal
import subprocess

import pandas as pd
import pytest
from processes import output_of, started, wait_until

import dragulji as dg
from dragulji.analysis.runs import manifest as run_manifest
from dragulji.analysis.runs import simulation

POLICY = "greedy:pass=distance>=5"
SETTINGS = ("--players", 3, "--policy", POLICY, "--seed", 4)
OWN_POLICY = """
import dragulji as dg

def cautious(view):
    return view.distance >= {}

mine = dg.Policy("greedy", should_pass=cautious)
"""


def unbroken(deals):
    return dg.simulate(3, deals, POLICY, seed=4, rows=False).to_dict()


def parts_of(folder):
    return sorted((folder / "deals").glob("*.parquet"))


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    dg.simulate(3, 2000, POLICY, seed=4, out=tmp_path / "run")
    return tmp_path / "run"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
def test_a_stopped_run_resumes_to_the_unbroken_checksum(cli, tmp_path, stop):
    unbroken(1)  # so that the other process finds the kernel compiled
    out = tmp_path / "run"
    command = ["-m", "dragulji", "simulate", *SETTINGS, "--deals", "1B", "--threads", 1]
    with started(*command, "--out", out, stderr=subprocess.PIPE) as process:
        wait_until(lambda: parts_of(out))
        second = cli("simulate", "--out", out, "--resume")
        assert second.status == 2 and "another process is writing" in second.err
        process.send_signal(stop)
        _, said = process.communicate(timeout=60)
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "--resume" in said and "Traceback" not in said
    unfinished = cli("summary", out)
    assert unfinished.status == 2 and "-999999999" in unfinished.err
    assert cli("replay", out, "--deal", 0).status == 0

    deals = len(pd.read_parquet(out / "deals", columns=["deal"])) // 3 + 700
    assert cli("simulate", "--out", out, "--resume", "--deals", deals, "--json").json == unbroken(
        deals
    )


def test_a_full_disk_leaves_whole_parts_and_resumes(cli, tmp_path, monkeypatch):
    room, fsync = iter(range(3)), os.fsync

    def fills_up(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    command = ("simulate", *SETTINGS, "--deals", 2000, "--out", tmp_path, "--resume", "--json")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fills_up)
        outcome = cli(*command)
    assert (outcome.status, outcome.out) == (2, "")
    assert "No space left" in outcome.err and "1,000 of 2,000 deals stored" in outcome.err
    assert sorted((tmp_path / "deals").iterdir()) == parts_of(tmp_path)
    assert cli(*command).json == unbroken(2000)


def test_a_draft_left_by_a_crash_is_unseen_and_then_removed(folder):
    draft = folder / "deals" / ".0123456789abcdef.part"
    draft.write_bytes(parts_of(folder)[0].read_bytes()[:500])
    assert len(pd.read_parquet(folder / "deals")) == dg.load_run(folder).deals * 3 == 6000
    dg.simulate(out=folder, resume=True)
    assert not draft.exists()


def test_more_deals_extend_a_run_without_touching_its_parts(cli, folder):
    before = files_of(folder / "deals")
    extended = cli("simulate", "--out", folder, "--resume", "--deals", 3100, "--json").json
    assert extended == cli("summary", folder, "--json").json == unbroken(3100)
    assert before.items() < files_of(folder / "deals").items()


def flip_a_bit(part):
    data = bytearray(part.read_bytes())
    data[len(data) // 3] ^= 1
    part.write_bytes(data)


def swap_for_another_runs(part):
    other = dg.simulate(3, 1000, POLICY, seed=5)
    part.unlink()
    shutil.copy(parts_of(other._folder.path)[1], part.parent)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (flip_a_bit, "(deals 500-999) is damaged"),
        (lambda part: part.write_bytes(b""), "(deals 500-999) is damaged"),
        (lambda part: part.unlink(), "no part holds deals 500-999"),
        (swap_for_another_runs, "(deals 500-999) belongs to another run"),
        (lambda part: part.rename(str(part).replace("999-", "998-")), "other deals than its name"),
    ],
)
def test_a_bad_part_is_named_and_redone(cli, folder, harm, message):
    opened = dg.load_run(folder)
    harm(parts_of(folder)[1])
    harmed = set(files_of(folder / "deals").values())
    outcome = cli("summary", folder)
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    with pytest.raises(dg.InputError, match="deals 500-999"):
        opened.expected_chips()
    assert cli("replay", folder, "--deal", 600).status == 2

    resumed = cli("simulate", "--out", folder, "--resume", "--json")
    assert message in resumed.err
    assert resumed.json == cli("summary", folder, "--json").json == unbroken(2000)
    assert len(pd.read_parquet(folder / "deals")) == 6000
    assert harmed <= set(files_of(folder).values())


def test_a_deal_stored_twice_is_never_counted_twice(cli, folder):
    shorter = dg.simulate(3, 700, POLICY, seed=4)
    shutil.copy(parts_of(shorter._folder.path)[1], folder / "deals")
    assert "repeats deals" in cli("summary", folder).err
    assert cli("simulate", "--out", folder, "--resume", "--json").json == unbroken(2000)


@pytest.mark.parametrize(
    "name",
    ["{} (1).parquet", "Copy of {}.PARQUET", "{}.parquet.bak", "old/{}.parquet", "_x.parquet"],
)
def test_a_copied_part_is_named_and_set_aside(cli, folder, name):
    part = parts_of(folder)[1]
    stray = part.parent / name.format(part.stem)
    stray.parent.mkdir(exist_ok=True)
    shutil.copy(part, stray)
    outcome = cli("summary", folder)
    assert outcome.status == 2 and "is not one of its parts" in outcome.err
    assert name.format(part.stem).split("/")[0] in outcome.err
    assert cli("simulate", "--out", folder, "--resume", "--json").json == unbroken(2000)
    assert len(pd.read_parquet(folder / "deals")) == dg.load_run(folder).deals * 3 == 6000
    assert list(files_of(folder / "set-aside").values()) == [part.read_bytes()]


def test_what_file_managers_leave_behind_is_no_fault(folder):
    for name in (".DS_Store", f"._{parts_of(folder)[0].name}", "Thumbs.db"):
        (folder / "deals" / name).write_bytes(b"\0\5\x16\7")
    assert dg.load_run(folder).deals == 2000


@pytest.mark.parametrize("copied", [lambda run: pickle.loads(pickle.dumps(run)), copy.deepcopy])
def test_a_copy_of_a_temporary_run_outlives_it(copied):
    run = dg.simulate(3, 700, POLICY)
    rows, replay, twin = run.rows(), str(run.replay(600)), copied(run)
    first, second = run._folder.path, twin._folder.path
    del run
    gc.collect()
    assert not first.exists()
    pd.testing.assert_frame_equal(twin.rows(), rows)
    assert str(twin.replay(600)) == replay
    del twin
    gc.collect()
    assert not second.exists()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_temporary_runs_survive_process_pools_and_forks(tmp_path):
    script = f"""
import multiprocessing, os, sys
from concurrent.futures import ProcessPoolExecutor
import dragulji as dg

mine = dg.simulate(3, 700, {POLICY!r})
if os.fork() == 0:
    sys.exit()
os.wait()
with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
    theirs = pool.submit(dg.simulate, 3, 700, {POLICY!r}).result()
print(len(mine.rows()), theirs.rows().equals(mine.rows()))
"""
    unbroken(1)  # so that the other process finds the kernel compiled
    assert output_of("-c", script, env={"TMPDIR": str(tmp_path)}) == "2100 True"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 5}, "has seed 4, not 5"),
        ({"players": 4}, "has 3 players, not 4"),
        ({"policy": "greedy"}, "has the policy greedy:pass=distance>=5, not greedy"),
        ({"rules": dg.Rules(chips={"gem": 3})}, "gem is 2, not 3"),
        ({"deals": 1999}, "already has 2,000"),
        ({"resume": False}, "already holds a run"),
    ],
)
def test_a_resume_that_does_not_match_is_refused(folder, change, message):
    before = files_of(folder)
    with pytest.raises(dg.InputError, match=message):
        dg.simulate(**{"deals": 3000, "out": folder, "resume": True, **change})
    assert files_of(folder) == before


def test_another_engine_version_cannot_resume_but_can_read(folder, monkeypatch):
    monkeypatch.setattr(simulation, "ENGINE_VERSION", simulation.ENGINE_VERSION + 1)
    with pytest.raises(dg.InputError, match="engine version"):
        dg.simulate(deals=3000, out=folder, resume=True)
    assert dg.load_run(folder).replay(3).to_dict()["deal"] == 3


def test_an_engine_that_plays_differently_is_noticed(cli, tmp_path, monkeypatch):
    job = run_manifest.Manifest.job
    with monkeypatch.context() as older:
        older.setattr(
            run_manifest.Manifest,
            "job",
            lambda self, lineup, fields: job(self, [dg.Policy("racer")] * 3, fields),
        )
        dg.simulate(3, 100, POLICY, out=tmp_path)
    before = files_of(tmp_path)
    replay = ("replay", tmp_path, "--deal", "0-9", "--json")
    for command in (replay, ("simulate", "--out", tmp_path, "--resume", "--deals", 200)):
        outcome = cli(*command)
        assert (outcome.status, outcome.out) == (2, "")
        assert "no longer reproduces deal" in outcome.err
    assert files_of(tmp_path) == before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: json.dumps(table | {"seed": 9}), "changed after it was written"),
        (lambda table: json.dumps(table | {"version": 3}), "upgrade Dragulji"),
        (lambda table: json.dumps(table)[:200], "is damaged"),
        (lambda table: "[]", "is damaged"),
        (lambda table: json.dumps(table | {"deals": 1000}), "beyond its 1,000 deals"),
    ],
)
def test_a_changed_manifest_is_refused_and_costs_no_part(cli, folder, edit, message):
    manifest = folder / "manifest.json"
    manifest.write_text(edit(json.loads(manifest.read_text())))
    before = files_of(folder)
    assert message in cli("summary", folder).err
    assert cli("simulate", "--out", folder, "--resume").status == 2
    assert files_of(folder) == before


def test_a_users_code_is_never_run_from_a_stored_run(cli, tmp_path):
    code, out = tmp_path / "own.py", tmp_path / "run"
    code.write_text(OWN_POLICY.format(4))
    mine = f"{code}:mine"
    result = cli("simulate", "--deals", 50, "--policy", "greedy", mine, "--out", out, "--json").json
    assert result["seats"][1]["pass_rate"] > 0
    assert cli("replay", out, "--deal", "0-49", "--policy", mine).status == 0

    code.write_text(OWN_POLICY.format(5) + f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    assert cli("summary", out, "--json").json == result
    assert "give it with --policy" in cli("replay", out, "--deal", 0).err
    assert "give it with --policy" in cli("simulate", "--out", out, "--resume").err
    assert not (tmp_path / "ran").exists()
    assert "did not play in this run" in cli("replay", out, "--deal", 0, "--policy", mine).err
    changed = cli("simulate", "--out", out, "--resume", "--policy", "greedy", mine)
    assert "has changed since" in changed.err


def test_a_policy_that_fails_at_once_leaves_no_folder(tmp_path):
    def no_card(view):
        return 99

    with pytest.raises(dg.InputError, match="not a card"):
        dg.simulate(2, 10, dg.Policy("greedy", discard=no_card), out=tmp_path / "new" / "run")
    assert not list(tmp_path.iterdir())
