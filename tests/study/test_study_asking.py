"""Advice in parts, its stopping, and a deal entered turn by turn."""

import json
import threading
from contextlib import ExitStack

import pytest
from processes import wait_until
from study_server import HAND, serving

import dragulji as dg
from dragulji._study import desk
from dragulji._study.asking import advice
from dragulji.analysis.evaluation import race

QUESTION = {"cards": HAND, "open": "7D", "players": 2, "opponents": "greedy"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("study")) as client:
        yield client


@pytest.fixture
def endless(monkeypatch):
    """A question that would take hours."""
    monkeypatch.setattr(advice, "_SHARP", 0.005)
    return QUESTION | {"deep": True}


def rolling():
    return sum(thread.name == "rolling" for thread in threading.enumerate())


def test_the_last_answer_is_the_librarys(client, monkeypatch):
    monkeypatch.setattr(race, "_WORK_AN_UPDATE", 20_000)
    parts = client.stream("advice", **QUESTION)
    found = dg.advise(HAND, open="7D", players=2, opponents="greedy").to_dict()
    answers = [part["advice"] for part in parts if "advice" in part]
    assert len(answers) > 1 and answers[0]["note"] != answers[-1]["note"]
    assert [answers[-1][key] for key in ("best", "verdict", "reasons")] == [
        found[key] for key in ("best", "verdict", "reasons")
    ]
    facts, chance = (
        parts[0]["facts"],
        dg.odds(HAND, open="7D", draws=6).to_dict()["exact"]["opening"],
    )
    assert facts["outs"] == dg.Hand(HAND, "7D").outs
    assert facts["odds"][0]["rows"][0][2] == f"{chance:.2%}"


def test_a_record_is_first_answered_by_the_network(client):
    record = f"players 2\nopen 7D\n1 hand {HAND}\n1 7H"
    with client.opened("POST", "/api/advice", {"record": record}) as response:
        assert json.loads(response.readline())["advice"]["best"] == dg.move_values(record).best
    wait_until(lambda: not rolling())


def test_a_rollout_blocks_nothing_and_stops_when_the_page_goes(client, endless):
    with client.opened("POST", "/api/advice", endless) as response:
        assert "facts" in json.loads(response.readline())
        assert client.post("games", opponents=["racer"])["legal"] and rolling() == 1
    wait_until(lambda: not rolling(), seconds=30)


def test_one_rollout_too_many_stops_the_oldest(client, endless):
    with ExitStack() as stack:
        responses = [
            stack.enter_context(client.opened("POST", "/api/advice", endless))
            for _ in range(desk.MOST_ROLLING + 1)
        ]
        assert "stopped" in json.loads(responses[0].read().splitlines()[-1])
        assert "facts" in json.loads(responses[-1].readline())
    wait_until(lambda: not rolling(), seconds=30)


def test_a_rollout_stops_at_its_time_limit(client, endless, monkeypatch):
    monkeypatch.setattr(desk, "MOST_SECONDS", 0.2)
    assert "stopped" in client.stream("advice", **endless)[-1]


def steps_of(move, own):
    out = " out" * move.get("out", False)
    if move["action"] in ("pass", "drop"):
        return [(move["action"], " ".join(move.get("shown", ())))]
    if not own:
        return [(move["action"] + out, "" if out else move["discard"])]
    drawn = move["drawn"] if move["action"] == "stock" else ""
    return [(move["action"], drawn), (out.strip() or "discard", move["discard"])]


@pytest.mark.parametrize("deal", [1, 2])
def test_a_deal_can_be_entered_turn_by_turn_and_undone(client, deal):
    table = dg.Table(4, seed=3, deal=deal)
    while not table.over:
        table.apply(table.choice("racer" if table.seat == 2 else "strong"))
    seen = table.record(2).to_dict()
    state = client.post(
        "records/begin", cards=" ".join(seen["dealt"][1]), open=seen["open"], seat=2
    )
    for move in seen["moves"]:
        for step, cards in steps_of(move, move["seat"] == 2):
            assert step in [each["step"] for each in state["steps"]]
            assert state["own_turn"] == (move["seat"] == 2)
            before, state = (
                state,
                client.post("records/follow", record=state["record"], step=step, cards=cards),
            )
            if len(state["view"]["turns"]) < 7 or not state["steps"]:
                assert client.post("records/follow", record=state["record"], step="undo") == before
    if seen["moves"][-1].get("out") and seen["moves"][-1]["seat"] != 2:
        del seen["moves"][-1]["discard"]  # it lay face down
    assert dg.read_records(state["record"])[0].to_dict()["moves"] == seen["moves"]
    assert state["steps"] == [] and state["can_review"]


def test_only_the_steps_that_the_rules_allow_are_offered(client):
    start = f"players 2\nopen 7D\n2 hand {HAND}\n"
    offered = [
        {each["step"] for each in client.post("records/follow", record=start + turns)["steps"]}
        for turns in ("", "1 2C", "1 2C\n2 3C 3C\n1 4C")
    ]
    assert offered == [{"stock", "stock out", "pass"}, {"stock", "pile", "pass"}, {"stock", "pile"}]
    assert (
        "does not hold"
        in client.refusal(
            "records/follow", record=start + "1 2C\n2 3C", step="discard", cards="KD"
        )[1]
    )


def test_a_file_opens_in_any_usual_encoding(client):
    text = f"igrači Đorđe, Žika\notvorena 7D\nĐorđe ruka {HAND}\n"
    headers = {"Content-Type": "application/octet-stream"}
    answer = client.ask("POST", "/api/records/open", text.encode("utf-16"), headers)
    assert [seat["name"] for seat in json.loads(answer.text)["view"]["seats"]] == ["Đorđe", "Žika"]
