"""The history file: an old one opens, and a bad one is refused and left alone."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from places import SAMPLES
from study_server import serving

import dragulji as dg
from dragulji._study.store import Store, default_folder

SAMPLE = SAMPLES / "study-v1.sqlite"
HAND = "2C 3C 4C 5C AC 4D 7D 8D 9D JD QD QD 4S 6S AS 9H JH"


@pytest.fixture
def path(tmp_path):
    return shutil.copy(SAMPLE, tmp_path / "study.sqlite")


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as history:
        history.execute(statement)


@pytest.mark.parametrize("version", [1, 2])
def test_the_stored_sample_opens_and_plays_on(path, version):
    shutil.copy(SAMPLES / f"study-v{version}.sqlite", path)
    with serving(path.parent) as client:
        first, state = client.get("games/1/deals/1"), client.get("games/1")
        chips = {each["name"]: each["chips"] for each in first["result"]["players"]}
        assert chips == {"Žika": 27, "Ana": 3, "Bora": -30}
        assert (state["deal"], state["view"]["hand"]["cards"]) == (2, HAND.split())
        assert client.play_out(state)["result"]["transfers"]
        assert [kind["count"] for kind in client.get("progress")["drill"]] == [1, 1, 1, 1]
        assert client.get("progress")["waiting"].startswith("2 mistakes")
        client.post(f"drills/{client.post('drills', kind='pass')['id']}", action="keep", tries=0)
        assert client.post("drills")["id"] == 2


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 3"), "version 3"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a history"),
        (lambda path: path.write_text("my notes " * 100), "not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "malformed|damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(40960, b"x")),
            "malformed|damaged",
        ),
    ],
    ids=["newer", "foreign", "text", "cut short", "overwritten"],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(path, harm, said):
    harm(path)
    before = path.read_bytes()
    with pytest.raises(dg.InputError, match=said) as refusal:
        Store(path.parent)
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_move_that_cannot_be_stored_is_not_made(path):
    refuse = "CREATE TRIGGER full BEFORE INSERT ON decisions BEGIN SELECT RAISE(ABORT, 'full'); END"
    run_sql(path, refuse)
    with serving(path.parent) as client:
        state = client.get("games/1")
        fields = {"number": state["number"], "action": state["legal"][0]}
        assert client.refusal("games/1/deals/2/moves", **fields)[0] == 503
        assert client.get("games/1") == state


def test_the_folder_can_be_set_and_must_be_a_folder(path, monkeypatch):
    monkeypatch.setenv("DRAGULJI_DATA", str(path))
    assert default_folder() == path
    with pytest.raises(dg.InputError, match="cannot be used"):
        Store(default_folder())


def test_a_finished_move_is_synced_with_its_folder(path):
    with Store(path.parent).writing() as history:
        assert history.execute("PRAGMA synchronous").fetchone()[0] == 3  # EXTRA


def test_a_game_stored_without_the_key_goes_on_with_the_opening_kept_back(path):
    with serving(path.parent) as client:
        (record, *_) = dg.read_records(client.get("games/1/record")["text"])
    assert record.to_dict()["rules"]["withhold_opening"]
