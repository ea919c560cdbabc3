"""The text form of a record, and the commands that write it."""

import json
import random

import pytest
from places import ROOT, SAMPLES
from recorded_deals import LEAVING, as_seen_by, played

import dragulji as dg
from dragulji.analysis.records.decisions import cut_at, decision_points

EVENING = ROOT / "docs" / "examples" / "evening.txt"
HAND = "3H 4H 5H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"
START = f"players Ana, Bora, Đorđe\nopen 7D\nAna hand {HAND}\n"


def read(source, rules=None):
    return [record.to_dict() for record in dg.read_records(source, rules)]


def assert_survives(deal, rules=None):
    (record,) = dg.read_records(deal, rules)
    for lang in ("en", "sr"):
        assert read(record.to_text(lang), rules) == [record.to_dict()]


@pytest.mark.parametrize("players", [2, 4, 9])
def test_simulated_deals_survive_the_text_form_whole_seen_and_cut(players):
    chooser = random.Random(players)
    for deal in played(players, LEAVING):
        seat = chooser.randint(1, players)
        for told in (deal, as_seen_by(deal, seat), as_seen_by(deal, seat, with_gems=False)):
            assert_survives(told)
            (record,) = dg.read_records(told)
            for moment in chooser.choices(list(decision_points(record)), k=2):
                assert_survives(cut_at(record, moment))


def test_void_deals_and_rare_moves_survive():
    for deal in played(9, empty_stock="void"):
        assert_survives(as_seen_by(deal, 1), dg.Rules(empty_stock="void"))
    hand = HAND.replace("7S", "2C").split()
    for move in [
        {"action": "pass", "shown": []},
        {"action": "stock", "drawn": None, "discard": "9C"},
        {"action": "stock", "drawn": "9D"},
        {"action": "stock", "drawn": None},
    ]:
        for dealt in ([hand, None, None], [None, hand, None]):
            moves = [{"seat": 1, **move}]
            assert_survives({"open": "7D", "dealt": dealt, "moves": moves, "chips": [None, 0, 3]})


@pytest.mark.parametrize(
    "names",
    [
        ["Ana", "Ana Marija", "Ђорђе"],
        ["Miša", "Misa", "me"],
        ["2", "3", "1"],
        ["Deal", "Hand", "Pass"],
        ["Seat", "Out", "I"],
        ['a "b", c', "#1 // x", "Tom and Jerry"],
        ["1:", "<b>", "O'Neil"],
    ],
)
def test_any_names_survive(names):
    assert_survives(as_seen_by(played(3)[0], 2) | {"players": names})


def test_the_stored_samples_still_read_the_same():
    evening = json.loads((SAMPLES / "record-v1.json").read_text("utf-8"))
    evening = [deal | {"version": 2, "rules": {}} for deal in evening]
    assert read(SAMPLES / "record-v1.json") == read(SAMPLES / "record-v1.txt") == evening
    assert read(EVENING) == evening
    (serbian,) = read(SAMPLES / "record-v1-sr.txt")
    assert sorted(serbian["dealt"][0]) == sorted(HAND.split())
    assert all(serbian[key] == evening[0][key] for key in ("deal", "open", "moves", "chips"))
    later = json.loads((SAMPLES / "record-v2.json").read_text("utf-8"))
    assert read(SAMPLES / "record-v2.json") == read(SAMPLES / "record-v2.txt") == later
    assert later[0]["rules"] == {"gems_pay": "held", "chips": {"pass_fee": 6}}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_a_file_may_be_saved_as_windows_does(tmp_path, encoding):
    (tmp_path / "a.txt").write_text(EVENING.read_text("utf-8"), encoding, newline="\r\n")
    assert read(tmp_path / "a.txt") == read(EVENING)


def moves_of(lines):
    moves = read(START + lines.replace(" | ", "\n"))[0]["moves"]
    return " ".join(str(value) for value in moves[-1].values())


@pytest.mark.parametrize(
    ("spellings", "move"),
    [
        (
            "A 6H JC; 1 6h jc; 1. 6♥ > J♣; me: +6H -JC; seat 1: drew 6H, discarded JC.; "
            "Ana draws the six of hearts from the stock and throws the jack of clubs; "
            "ANA: 6 herc, žandar tref; ја вучем 6 херц па бацам жандара треф; - Ana 6H->JC // hm; "
            "Ana throws JC, draws 6H",
            "1 stock 6H JC",
        ),
        ("A 6H; Ana stock 6H; Ana draws 6H; Ana 6H >", "1 stock 6H"),
        ("A ? JC; Ana throws JC", "1 stock None JC"),
        ("A 2C 2C; A 2x 2C", "1 stock 2C 2C"),
        ("A pass; Ana pas; Ana odustaje; Ana folds", "1 pass"),
        ("A 6H JC | B 2C; A 6H JC | 2 2 tref; A 6H JC | b ? 2C; A 6H JC | 2>2C", "2 stock None 2C"),
        (
            "A 6H JC | B pile 2C; A 6H JC | B pile JC 2C; A 6H JC | Bora takes, throws 2C; "
            "A 6H JC | Bora draws JC from the pile > 2C; A 6H JC | Bora hrpa 2t",
            "2 pile JC 2C",
        ),
        ("A 6H JC | B pile; A 6H JC | B pile JC; A 6H JC | B takes JC", "2 pile JC"),
        ("A 6H JC | B out; A 6H JC | Bora goes out!", "2 stock None True"),
        ("A 6H JC | B 2C out; A 6H JC | B out 2C", "2 stock None 2C True"),
        ("A 6H JC | B pass; A 6H JC | B pass, shows nothing", "2 pass []"),
        (
            "A 6H JC | B 2C | djordje pas 7t 7t; A 6H JC | B 2C | Ђ pass 7C x2",
            "3 pass ['7C', '7C']",
        ),
        ("A 6H JC | B pass | D 2C | A 2D 2D | D 3C | krug 3 | A odustajem", "1 drop"),
    ],
)
def test_a_turn_may_be_written_in_many_ways(spellings, move):
    assert {spelling: moves_of(spelling) for spelling in spellings.split("; ")} == dict.fromkeys(
        spellings.split("; "), move
    )


def test_names_change_seats_through_an_evening():
    deals = read(
        f"{START}open 8D\nhand {HAND}\nB 2C\nchips −4\ndealer Bora\nopen 9D\n3 chips 7\n"
        f"players Mia Ana i Bora\ndeal 9: open 2D\nhand {HAND}\nchips 1, -3, +2\nopen 3D"
    )
    assert ["".join(name[0] for name in deal["players"]) for deal in deals] == [
        *("ABĐ", "BĐA", "ĐAB", "MAB", "ABM")
    ]
    assert [[bool(hand) for hand in deal["dealt"]].index(True) for deal in deals[:4:3]] == [0, 1]
    assert deals[1]["dealt"][2] == HAND.split() and deals[3]["deal"] == 9
    chips = [None, [None, None, -4], [None, None, 7], [1, -3, 2], None]
    assert [deal.get("chips") for deal in deals] == chips


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{START}B 2C", r"line 4, 'B 2C': Ana \(seat 1\) is to move, not Bora"),
        (f"{START}A 6H\nB 2C", "line 4, .*has not discarded"),
        (f"{START}A 6H JC\n\n# a note\nB takes 2C", "line 7, .*top of the pile is JC, not 2C"),
        (f"{START}A 6H JX", "line 4, .*JX"),
        (f"{START}A 6H JC 9C", "one card drawn and one discarded"),
        (f"{START}Ana", "write a turn like this"),
        (f"{START}A pass, throws 9C", "neither draws nor discards"),
        (f"{START}Zoran 2C", "one of Ana, Bora, Đorđe"),
        (f"{START}4 2C", "seats are 1 to 3"),
        (f"{START}A 6H JC\nround 2\nB 2C", "line 6, .*round 2, but .* number 1"),
        (f"{START}A 6H JC\nAna hand {HAND}", "written once"),
        (f"{START}Bora hand {HAND[3:]}", "line 4, .*15 cards"),
        (f"{START}chips 1 2 3", "line 4, .*add up to 0"),
        (f"{START}chips 1 -1", "every seat in order"),
        (f"{START}chips 1.5", "line 4"),
        (f"{START}chips 1\nchips Ana 2", "given twice"),
        (f"{START}open 8D\nchips 1 2 -3", "seats have moved"),
        (f"{START}void", "line 4, .*not void"),
        (f"{START}#\n{'A' * 1001}", "line 5, .*1,000 characters"),
        ("new words\nversion 3\n", "line 2, .*version 3.*upgrade"),
        ("Friday night\nplayers 4", "comment must start with #"),
        ("players 4\n1 2C", "first give the open card"),
        ("players 4\n# nothing yet", "line 1, .*one for open"),
        ("players 10\nopen 7D", "2 to 9 players"),
        ("players Ana, Anja\nopen 7D\nAn 2C", "could be Ana or Anja"),
        (f"players 2\nopen 7D\nhand {HAND}", "start the line with the name"),
        ("# nothing\n# at all", "no deals"),
    ],
)
def test_a_wrong_text_is_refused_with_its_line_and_reason(text, reason):
    with pytest.raises(dg.InputError, match=reason):
        read(text)


def test_text_past_a_limit_is_refused():
    for line, times, limit in [
        ("\n", 300_001, "lines"),
        ("A 2C 2C\n", 9001, "turns"),
        ("#" * 99, 60_000, "MB"),
    ]:
        with pytest.raises(dg.InputError, match=f"{limit} at most"):
            read(START + line * times)


def test_damaged_text_is_read_or_refused_but_never_crashes():
    chooser, text, refused = random.Random(0), EVENING.read_text("utf-8"), 0
    pieces = [*text.split(), *'\n\n\n?>":,-', "void", "dealer", "round", "me", ""]
    for _ in range(300):
        at = chooser.randrange(len(text))
        try:
            read(text[:at] + chooser.choice(pieces) + text[at + chooser.randrange(9) :])
        except dg.InputError as error:
            refused += str(error).startswith("line ")
    assert 150 < refused < 300


def test_a_record_shows_itself_with_names_as_text():
    (record,) = dg.read_records(START.replace("Bora", "<b>Bora"))
    page = record._repr_html_()
    assert 'title="7S (gem)"' in page and "&lt;b&gt;Bora" in page and "<b>Bora" not in page
    assert read(str(record)) == [record.to_dict()]


def test_the_command_converts_both_ways_and_replaces_nothing(cli, tmp_path):
    as_json, as_text = tmp_path / "a.json", tmp_path / "a.txt"
    assert "Ceca goes out" in cli("record", EVENING, "--out", as_json).out
    assert cli("record", as_json, "--out", as_text, "--lang", "sr").status == 0
    assert "Ceca: uzima 10D, baca 2C" in as_text.read_text("utf-8")
    assert cli("record", as_text, "--json").json == json.loads(as_json.read_text("utf-8"))
    assert read(cli("record", as_json, "--text").out) == read(EVENING)
    assert "already exists" in cli("record", EVENING, "--out", as_text).err


def test_replay_writes_records_and_follows_a_seat(cli, tmp_path):
    replay = ("replay", SAMPLES / "run-v1", "--deal", "0-2")
    deals = cli(*replay, "--json").json
    assert read(cli(*replay, "--text").out) == deals
    for name in ("seen.txt", "seen.json"):
        assert cli(*replay, "--seat", 2, "--out", tmp_path / name).out == ""
        assert read(tmp_path / name) == [as_seen_by(deal, 2) for deal in deals]
    assert "seat must be from 1" in cli(*replay, "--seat", 10).err
    deal, hands = deals[0], []
    seat = deal["moves"][-1]["seat"]
    hand = list(deal["dealt"][seat - 1])
    for move in deal["moves"]:
        if move["seat"] == seat and "drawn" in move:
            hand.append(move["drawn"])
            hand.remove(move["discard"])
            hands.append((dg.Hand(hand, deal["open"]).distance, sorted(hand)))
    text = str(dg.load_run(SAMPLES / "run-v1").replay(0, seat=seat))
    lines = [line.partition("distance ")[2].split() for line in text.splitlines()]
    shown = [(int(w[0]), sorted(card.strip("()") for card in w[1:])) for w in lines if w]
    assert hands and shown == hands
