"""Drills: which are set, how they are marked, and when a mistake comes back."""

import json
import time
from random import Random
from types import SimpleNamespace

import pytest
from study_server import serving

import dragulji as dg
from dragulji._study.practice import drills, ledger
from dragulji._study.practice.finding import OBVIOUS, find_exercise
from dragulji._study.store import Store


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path) as client:
        client.store = Store(tmp_path)
        yield client


def values_of(client, drill):
    with client.store.reading() as history:
        row = history.execute("SELECT record FROM drills WHERE id = ?", [drill["id"]]).fetchone()
    return dg.move_values(json.loads(row["record"]))


def answer(client, drill, right):
    values = values_of(client, drill)
    leaves = values.best in ("pass", "drop")
    if drill["kind"] in ("pass", "drop"):
        action = drill["kind"] if leaves == right else "keep"
    else:
        action = values.best if right else next(m for m in values.mistakes if m in drill["legal"])
    marked = client.post(f"drills/{drill['id']}", action=action, tries=drill["tries"])
    assert marked["right"] == right
    return action, marked


@pytest.mark.parametrize("kind", OBVIOUS)
def test_a_drill_is_a_close_choice_priced_as_a_review_would(client, kind):
    drill = client.post("drills", kind=kind)
    assert drill == client.post("drills", kind=kind) and drill["legal"] == sorted(drill["legal"])
    assert "loss" not in json.dumps(drill)
    values = values_of(client, drill)
    action, marked = answer(client, drill, right=False)
    loss = values.losses.get(action) or min(values.losses.get(m, 99) for m in ("stock", "pile"))
    assert 0.5 <= loss <= OBVIOUS[kind] and f"{loss:.1f} ±" in marked["verdict"]
    assert dg.move_values(marked["record"]).losses == values.losses
    said = dg.card().ask(record=marked["record"]).reason if kind in ("pass", "drop") else "thumb"
    assert said in marked["card"]["says"]
    [point] = next(each for each in client.get("progress")["drill"] if each["kind"] == kind)[
        "points"
    ]
    assert point["loss"] == loss
    assert client.refusal(f"drills/{drill['id']}", action=action, tries=0)[0] == 409


def test_both_answers_come_up_and_progress_follows_them(client):
    bests = []
    for number in range(10):
        drill = client.post("drills", kind="pass")
        while drill["tries"]:
            answer(client, drill, right=True)
            drill = client.post("drills", kind="pass")
        bests.append(answer(client, drill, right=number >= 5)[1]["best"])
    assert set(bests) == {"pass", "keep"}
    found = client.get("progress")["drill"][0]
    assert [point["mistakes"] for point in found["points"]] == [
        "2 of 2",
        "3 of 3",
        "0 of 2",
        "0 of 3",
    ]
    lost = sum(point["loss"] * point["count"] for point in found["points"])
    assert found["loss"] == pytest.approx(lost / 10) and lost > 0


def test_the_coin_alone_decides_whether_passing_is_right():
    for seed in range(20):
        found = find_exercise("pass", 4, dg.Rules(), Random(seed))
        passes = dg.move_values(json.loads(found.record)).best == "pass"
        assert passes == (Random(seed).random() < 0.5)


def test_a_mistake_comes_back_until_it_is_right_three_times(client, monkeypatch):
    clock = SimpleNamespace(days=0, time=lambda: time.time() + clock.days * 24 * 3600)
    for module in (drills, ledger):
        monkeypatch.setattr(module, "time", clock)

    def set_next(count, right=True):
        ids = []
        for _ in range(count):
            drill = client.post("drills", kind="pass")
            answer(client, drill, right)
            ids.append(drill["id"])
        return ids

    assert set_next(1, right=False) == [1]
    assert set_next(5) == [2, 3, 4, 1, 5]
    for clock.days, wanted in [(1, [1, 6]), (7, [7]), (9, [1, 8]), (99, [9])]:
        assert set_next(len(wanted)) == wanted
    assert client.get("progress")["waiting"].startswith("No mistake")
