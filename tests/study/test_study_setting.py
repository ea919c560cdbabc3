"""Rules and rivals go wherever the game or the position goes."""

import json

import pytest
from places import SAMPLES
from study_server import HAND, deal_of, serving

import dragulji as dg
from dragulji._study.playing import games
from dragulji._study.rivals import Rivals

HOUSES = [
    {"gems_pay": "held"},
    {"gems_at_face_value": True},
    {"marriage_in_opening": True},
    {"wild_in_super_sequence": True},
    {"withhold_opening": True},
    {"empty_stock": "void"},
    {"max_rounds": 4},
    {"chips": {"pass_fee": 12, "marriage": 9}},
]
RIVALS = ["casual", "greedy"]


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path) as client:
        yield client


@pytest.mark.parametrize("house", HOUSES, ids=[next(iter(each)) for each in HOUSES])
def test_a_saved_game_is_reviewed_on_the_command_line_at_the_same_prices(
    client, cli, tmp_path, house
):
    state, losses = client.post("games", opponents=RIVALS, rules=house), []
    while not state["result"]:
        options = client.post(f"{deal_of(state)}/hint", number=state["number"])["options"]
        made = [each for each in options if each["action"] not in ("pass", "drop")][:2][-1]
        losses += [made["behind"]] * (len(options) > 1)
        state = client.move(state, made["action"])
    file = tmp_path / "game.txt"
    file.write_text(client.get("games/1/record")["text"], encoding="utf-8")
    assert dg.read_records(file)[0].rules == dg.Rules(**house)
    said = cli("review", file, "--quick", "--json", *(f"--opponents={each}" for each in RIVALS))
    found = [each["loss"] for each in json.loads(said.out)["decisions"]]
    assert sorted(found) == pytest.approx(sorted(losses))
    assert "casual" in json.dumps(client.stream("review", game=1)[-1]["blocks"])


def test_the_rivals_and_nobody_having_dropped_reach_the_advice(client):
    def assumed(**more):
        parts = client.stream("advice", cards=HAND, open="7D", round=4, pile="2H", **more)
        return " ".join([each for each in parts if "advice" in each][-1]["advice"]["assumptions"])

    assert "dropped is sampled" in assumed(opponents="greedy")
    assert "dropped is sampled" not in assumed(opponents="greedy", dropped=0)
    assert assumed(dropped=0) == assumed(dropped=0, opponents="unknown") != ""


def test_the_rules_page_takes_the_games_values(client):
    rows = json.dumps(client.post("rules", rules={"chips": {"pass_fee": 12}}))
    assert '["Passing", "12"' in rows


def test_dealing_twice_with_one_key_starts_one_game(client):
    first, second = (client.post("games", opponents=RIVALS, key="a") for _ in range(2))
    assert first == second and len(client.get("games")["games"]) == 1


def test_every_game_can_be_reached(client, monkeypatch):
    monkeypatch.setattr(games, "_GAMES_LISTED", 2)
    for _ in range(3):
        client.post("games", opponents=RIVALS)
    pages = client.get("games"), client.get("games/before/2")
    assert [([game["id"] for game in each["games"]], each["more"]) for each in pages] == [
        ([3, 2], True),
        ([1], False),
    ]


def test_the_tutor_stops_every_joker(client):
    warned = 0
    for _ in range(12):
        state = client.post("games", opponents=["greedy"])
        state = client.move(state, "stock")
        if "discard JK" in state["legal"]:
            assert "JK" in client.move(state, "discard JK", tutor=True)["warning"]["verdict"]
            warned += 1
    assert warned


def test_an_earlier_turn_is_mended_and_the_later_ones_stay(client):
    state = client.post("records/begin", cards=HAND, open="7D", seat=4)
    for step, cards in [("stock", "?"), ("stock", "2H"), ("pile", "3H")]:
        state = client.post("records/follow", record=state["record"], step=step, cards=cards)

    def turns(**change):
        found = client.post("records/follow", record=state["record"], **change)["view"]["turns"]
        return [(each["took"], each["threw"]) for each in found]

    assert turns() == [(None, None), (None, "2H"), ("2H", "3H")]
    assert turns(turn=1, action="stock", discard="9H") == [(None, None), (None, "9H"), ("9H", "3H")]
    assert turns(turn=0, action="stock", discard="KH")[0] == (None, "KH")
    assert turns(turn=1, action="stock", discard="?")[1] == (None, None)
    assert turns(turn=1, back=True) == [(None, None)]
    assert (
        client.refusal(
            "records/follow", record=state["record"], turn=1, action="stock", discard="3H"
        )[0]
        == 400
    )


def test_ones_own_club_can_be_played_and_the_game_outlasts_its_file(tmp_path):
    file = SAMPLES / "club-v1.toml"
    with serving(tmp_path, rivals=Rivals.of_club(file)) as client:
        state = client.post("games", opponents=client.get("setup")["members"])
        assert {each["name"] for each in state["view"]["seats"]} == {"Guest", "Bora", "Đorđe"}
        assert "Đorđe" in json.dumps(
            client.stream("advice", cards=HAND, open="7D", players=3, opponents="club"),
            ensure_ascii=False,
        )
    texts = list(Rivals.of_club(file).policies.values())[:2]
    by_text, by_file = (
        dg.simulate(2, 50, each) for each in (texts, [f"{file}:Bora", f"{file}:Đorđe"])
    )
    assert by_text.checksum == by_file.checksum
    with serving(tmp_path) as client:
        assert client.play_out(state)["result"]
        assert client.get("games/1/record")["opponents"] == ["casual", "greedy"]


def test_mending_never_loses_the_players_hand(client):
    state = client.post("records/begin", cards=HAND, open="7D", seat=2)
    for step, cards in [("stock", "?"), ("stock", "2H"), ("discard", "AS")]:
        state = client.post("records/follow", record=state["record"], step=step, cards=cards)
    refused = client.refusal("records/follow", record=state["record"], turn=1, action="pile")
    assert "unnamed" in refused[1]
