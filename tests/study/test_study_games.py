"""Games over the wire, held against `Table` itself."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from study_server import deal_of, serving

import dragulji as dg

CARD = re.compile(r"\b(?:(?:10|[2-9JQKA])[CSDH]|JK)\b")
HOUSE = {"gems_pay": "held", "marriage_in_opening": True, "chips": {"pass_fee": 7, "gem": 3}}


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path) as client:
        yield client


def stored(folder, query):
    with closing(sqlite3.connect(folder / "study.sqlite")) as history:
        return history.execute(query).fetchall()


def table_on_disk(folder, players, deal=1, rules=None):
    query = f"SELECT seed, actions FROM games JOIN deals ON id = game WHERE deal = {deal}"
    [(seed, actions)] = stored(folder, query)
    return dg.Table(players, seed, deal, rules), json.loads(actions), seed


@pytest.mark.parametrize(
    ("opponents", "rules"),
    [(["expert"], {}), (["strong", "racer", "casual"], HOUSE), (["strong", "greedy"] * 4, {})],
    ids=["two", "house rules", "nine"],
)
def test_an_evening_is_the_one_that_a_table_gives(client, tmp_path, opponents, rules):
    players, totals, seats = len(opponents) + 1, {}, []
    state = client.post("games", opponents=opponents, deals=3, rules=rules, name="Mila")
    for deal in (1, 2, 3):
        state = client.play_out(state, leaves=deal > 1)
        seat, names = state["view"]["seat"], [each["name"] for each in state["view"]["seats"]]
        table, actions, _seed = table_on_disk(tmp_path, players, deal, dg.Rules(**rules))
        for action in actions:
            if table.seat != seat:
                lineup, at = ["strong", *opponents], (table.seat - seat) % players
                assert action == table.choice(lineup[at], lineup[at + 1 :] + lineup[:at])
            table.apply(action)
        chips = dict(zip(names, table.chips, strict=True))
        settled = state["result"]["players"]
        assert {each["name"]: each["chips"] for each in settled} == chips
        assert [sum(item["chips"] for item in each["items"]) for each in settled] == [
            each["chips"] for each in settled
        ]
        totals = {name: totals.get(name, 0) + chips[name] for name in names}
        assert {each["name"]: each["total"] for each in state["result"]["standings"]} == totals
        seats.append(names)
        if deal < 3:
            state, again = (client.post(f"{deal_of(state)}/next") for _tab in range(2))
            assert state == again
    assert seats[1] == seats[0][1:] + seats[0][:1] and settled[0]["name"] == "Mila"
    assert state["result"]["transfers"] and client.refusal(f"{deal_of(state)}/next")[0] == 400
    assert client.get("games")["games"][0]["chips"] == totals["Mila"]

    saved = dg.read_records(client.get("games/1/record")["text"])
    assert all(each.to_dict()["rules"] == rules for each in saved)
    assert [each.to_dict()["players"] for each in saved] == seats
    assert saved[-1].to_dict()["moves"] == table.record(seat).to_dict()["moves"]
    assert "Mila" in json.dumps(client.stream("review", game=1)[-1]["blocks"])


def test_a_void_deal_moves_no_chips(client):
    state = client.play_out(client.post("games", opponents=["random"], rules={"max_rounds": 2}))
    assert "void" in state["result"]["headline"]
    assert [each["total"] for each in state["result"]["standings"]] == [0, 0]


def test_no_response_tells_a_hidden_card_or_the_seed(client, tmp_path, monkeypatch):
    whole_record = dg.Table.record

    def record(table, seat=None):
        """Whatever were derived from hidden cards would have to come through here."""
        assert table.over or seat == table.seat
        return whole_record(table, seat)

    monkeypatch.setattr(dg.Table, "record", record)
    monkeypatch.setattr(dg.Table, "cards", property(lambda table: pytest.fail("a hand was read")))
    state, could_leak = client.post("games", opponents=["strong", "racer", "racer"]), 0
    while not state["result"]:
        hint = client.post(f"{deal_of(state)}/hint", number=state["number"])
        for path in ("games", "games/1", "games/1/record", "progress", "setup"):
            client.get(path)
        assert "once it is over" in client.refusal("review", game=1)[1]
        table, actions, seed = table_on_disk(tmp_path, 4)
        for action in actions:
            table.apply(action)
        view = state["view"]
        seen = set(CARD.findall(json.dumps(table.record(view["seat"]).to_dict())))
        seen |= {*view["gems"], *view["marriage"]}
        could_leak += len(set(CARD.findall(repr(whole_record(table)))) - seen)
        for text in client.heard:
            assert str(seed) not in text
            assert '"words"' in text or set(CARD.findall(text)) <= seen
        client.heard.clear()
        stays = [
            each["action"] for each in hint["options"] if each["action"] not in ("pass", "drop")
        ]
        state = client.move(state, stays[0])
    assert could_leak > 50
    parts = client.stream("review", game=1)
    assert parts[-1]["blocks"] and not any(str(seed) in text for text in client.heard)


def test_of_two_tabs_only_one_moves(client, tmp_path):
    state = client.post("games", opponents=["racer"])
    path, fields = f"/api/{deal_of(state)}/moves", {"number": state["number"], "action": "stock"}
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _tab: client.ask("POST", path, fields), range(4)))
    assert sorted(each.status for each in answers) == [200, 409, 409, 409]
    assert len(table_on_disk(tmp_path, 2)[1]) == state["number"] + 1


def test_an_illegal_move_changes_nothing(client):
    state = client.post("games", opponents=["racer"])
    for action in ("drop", "discard JK", "", 7):
        assert (
            client.refusal(f"{deal_of(state)}/moves", number=state["number"], action=action)[0]
            == 400
        )
    assert client.get("games/1") == state


def test_the_tutor_stops_a_costly_move_and_the_first_try_counts(client, tmp_path):
    state = client.move(client.post("games", opponents=["racer"] * 5), "stock")
    values = dg.move_values(client.get("games/1/record")["text"])
    worst, loss = list(values.losses.items())[-1]
    assert loss > 1 and worst in values.mistakes
    warning = client.move(state, worst, tutor=True)["warning"]
    assert warning["best"] == values.best and warning["reasons"] == values.reasons(worst)
    assert client.get("games/1") == state
    assert client.move(state, values.best, tutor=True)["number"] > state["number"]
    discards = client.get("progress")["table"][-1]
    assert (discards["count"], discards["loss"], discards["mistakes"]) == (1, loss, "1 of 1")
    assert stored(tmp_path, "SELECT tries FROM drills WHERE kind = 'discard'") == [(1,)]


def test_a_hinted_move_is_left_out_of_progress(client):
    client.play_out(client.post("games", opponents=["racer"]))
    assert [kind["count"] for kind in client.get("progress")["table"]] == [0, 0, 0, 0]


@pytest.mark.parametrize("name", ["<b>x</b>", "ana", "Ђорђе, # 2", "me"])
def test_an_awkward_name_is_kept_through_a_record_and_a_review(client, name):
    state = client.post("games", opponents=["racer"] * 4, name=name)
    state = client.move(state, "pass")
    assert state["result"]["players"][0]["name"] == name
    assert name in dg.read_records(client.get("games/1/record")["text"])[0].to_dict()["players"]
    assert f"{name}: " in json.dumps(
        client.stream("review", game=1)[-1]["blocks"], ensure_ascii=False
    )


def test_a_deleted_game_is_gone_and_its_number_is_not_used_again(client):
    client.post("games", opponents=["racer"])
    assert json.loads(client.ask("DELETE", "/api/games/1").text) == {"games": [], "more": False}
    assert client.ask("GET", "/api/games/1").status == 404
    assert client.post("games", opponents=["racer"])["id"] == 2


def test_with_no_seed_each_history_gets_other_cards(tmp_path):
    hands = []
    for folder in "ab":
        with serving(tmp_path / folder, seed=None) as client:
            hands.append(client.post("games", opponents=["greedy"])["view"]["hand"]["cards"])
    assert hands[0] != hands[1]
