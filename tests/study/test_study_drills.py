"""Drills: which are set, how they are marked, and when a mistake comes back."""

import json
import time
from random import Random
from types import SimpleNamespace

import pytest
from places import SAMPLES
from study_server import serving

import dragulji as dg
from dragulji._study.practice import drills, ledger
from dragulji._study.practice.finding import OBVIOUS, drill_prices, find_exercise
from dragulji._study.pricing import answers_to, at_table
from dragulji._study.store import Store


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path) as client:
        client.store = Store(tmp_path)
        yield client


def prices_of(client, drill):
    with client.store.reading() as history:
        row = history.execute("SELECT * FROM drills WHERE id = ?", [drill["id"]]).fetchone()
    return drill_prices(ledger.Exercise.stored(row), 1)


def answer(client, drill, right):
    prices = prices_of(client, drill)
    answers = answers_to(drill["kind"], prices)
    action = str(next(m for m in answers if prices.is_mistake(at_table(prices, m)) != right))
    marked = client.post(f"drills/{drill['id']}", action=action, tries=drill["tries"])
    assert marked["right"] == right
    return action, marked


@pytest.mark.parametrize("kind", OBVIOUS)
def test_a_drill_is_priced_by_rollouts_as_advice_would(client, kind):
    drill = client.post("drills", kind=kind)
    assert drill == client.post("drills", kind=kind) and drill["legal"] == sorted(drill["legal"])
    assert "loss" not in json.dumps(drill)
    action, marked = answer(client, drill, right=False)
    advice = dg.advise(record=marked["record"], opponents=marked["opponents"])
    assert action not in advice.equal
    card = dg.card(opponents="expert")
    said = card.ask(record=marked["record"]).reason if kind in ("pass", "drop") else "thumb"
    assert said in marked["card"]["says"]
    found = next(each for each in client.get("progress")["drill"] if each["kind"] == kind)
    assert f"{found['loss']:.1f} ±" in marked["verdict"]
    assert client.refusal(f"drills/{drill['id']}", action=action, tries=0)[0] == 409


def test_an_answer_within_the_noise_is_right_whatever_the_network_says(client):
    [record] = dg.read_records(SAMPLES / "record-equal-discard.txt")
    stored = (
        json.dumps(record.to_dict()),
        json.dumps(record.rules.to_dict()),
        "discard 3H",
        '["expert"]',
    )
    with client.store.writing() as history:
        ledger.Exercise("discard", 4, *stored).keep(history)
    assert client.post("drills/1", action="discard JH", tries=0)["right"]


def test_a_draw_has_a_right_answer_where_passing_would_be_better(client):
    text = "players 9\nopen 7D\n2 hand 2C 2C 6C 10C KC 3S 8S 8S QS 2D 9D 9D AD 4H 10H JH\n1 KS"
    [record] = dg.read_records(text)
    assert dg.move_values(record, opponents="expert").best == "pass"
    stored = json.dumps(record.to_dict()), json.dumps(record.rules.to_dict()), "stock", '["expert"]'
    with client.store.writing() as history:
        ledger.Exercise("draw", 9, *stored).keep(history)
    assert client.post("drills/1", action="stock", tries=0)["right"]


def test_a_mixed_set_keeps_all_its_kinds_among_repeats(client):
    client.post("drills", kind="draw")
    kinds = []
    for _ in range(6):
        drill = client.post("drills")
        kinds += [drill["kind"]] * (not drill["tries"])
        answer(client, drill, right=False)
    assert kinds == ["pass", "drop", "draw", "discard", "pass"]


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


@pytest.mark.parametrize("kind", ["pass", "drop"])
def test_the_coin_alone_decides_whether_leaving_is_right(kind):
    for seed in range(4):
        found = find_exercise(kind, 4, dg.Rules(), Random(seed), 1)
        assert drill_prices(found, 1).best.leaves == (Random(seed).random() < 0.5)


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
    for clock.days, wanted in [(0.7, [6]), (0.8, [1, 7]), (7.7, [8]), (7.9, [1]), (99, [9])]:
        assert set_next(len(wanted)) == wanted
    assert client.get("progress")["waiting"].startswith("No mistake")
