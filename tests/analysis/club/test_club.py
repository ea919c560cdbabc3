"""A club is learnt from its sheets and records, and then stands in for its players."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from places import ROOT, SAMPLES

import dragulji as dg
from benchmarks.club import evening_of

MEMBERS = ["strong", "greedy", "thumb:pass=opening_gap>=2", "random"]
HAND = "2C 6C 6C 10C 4S 5S 9S 10S QS KS 3D 4D 10D 8H JK JK"
EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture(scope="module")
def evening():
    return evening_of(MEMBERS, 60, 1)


@pytest.fixture(scope="module")
def club(evening):
    return dg.club(evening["records"])


def test_the_players_are_ranked_with_the_rates_that_the_sheet_shows(club, evening):
    players, sheet = club.players.set_index("name"), evening["sheets"].groupby("player")
    assert players.index[-1] == "Dule" and players.strength.sum() == pytest.approx(0, abs=1e-6)
    assert players.chips.to_dict() == pytest.approx(sheet.chips.mean().to_dict())
    passes = sheet.status.agg(lambda each: (each == "passed").mean())
    assert players.pass_rate.to_dict() == pytest.approx(passes.to_dict())
    assert ((players.strength_high - players.strength) < (players.chips_high - players.chips)).all()
    assert any(habit.startswith("Ceca passes") for habit in club.habits)
    assert "<table" in club._repr_html_() and len(club.plot().get_yticklabels()) == 4
    pyplot.close("all")


def test_a_few_deals_tell_no_habit_and_part_nobody():
    club = dg.club(EXAMPLES / "evening.csv")
    assert club.habits == [] and len(club.to_dict()["too_close"]) == 3


def test_a_deal_on_a_sheet_and_in_a_record_counts_once_under_any_spelling(evening):
    sheet = evening["sheets"].query("deal <= 12").replace({"player": {"Ana": "ANA"}})
    players = dg.club([sheet, *evening["records"][:6]], me="ana").players
    assert len(players) == 4 and players.deals.max() <= 13


def test_players_come_and_go():
    sheet = pd.DataFrame({"deal": [1, 2], "Ana": [5, 7], "Bora": [-5, -3], "Ceca": [None, -4]})
    assert dg.club(sheet).players.set_index("name").deals.to_dict() == {
        "Ana": 2,
        "Bora": 2,
        "Ceca": 1,
    }


def test_records_under_other_rules_are_refused_by_file_and_key(tmp_path):
    text = (EXAMPLES / "lost-deal.txt").read_text("utf-8")
    for name, rules in (("a", "standard"), ("b", "max_rounds=50")):
        (tmp_path / f"{name}.txt").write_text(
            text.replace("\nopen", f"\nrules {rules}\nopen"), "utf-8"
        )
    with pytest.raises(dg.InputError, match=r"b\.txt.*max_rounds"):
        dg.club(tmp_path)


def test_a_saved_club_is_the_same_table_and_each_member_is_a_policy(club, tmp_path, cli):
    path = tmp_path / "club.toml"
    club.save(path)
    first, second = (
        dg.advise(HAND, open="QS", opponents=each, rollouts=200) for each in (club, path)
    )
    assert first.to_dict() == second.to_dict()
    assert first.to_dict()["opponents"] == ["Bora", "Ceca", "Dule"]
    passed = dg.simulate(4, 1500, f"{path}:Ceca").summary().pass_rate.mean()
    assert passed == pytest.approx(club.players.set_index("name").pass_rate["Ceca"], abs=0.06)
    assert (
        cli("evenings", "--opponents", path, "--deals", 240, "--json").json["rows"][1]["policy"]
        == "Bora"
    )


def test_the_released_club_file_opens_and_brings_its_rules():
    said = dg.advise(HAND, open="QS", opponents=SAMPLES / "club-v1.toml", rollouts=100).to_dict()
    assert (said["opponents"], said["rules"]) == (["Bora", "Đorđe"], {"chips": {"pass_fee": 6}})


def test_the_turns_of_a_record_are_those_of_its_run():
    run = dg.simulate(3, 4, "strong")
    own, told = run.turns(), dg.turns([run.replay(deal).record() for deal in range(4)])
    for column in ("deal", "seat", "round", "action", "discard"):
        assert told[column].astype(str).tolist() == own[column].astype(str).tolist()


def test_an_evening_is_the_sum_of_its_deals_with_the_deal_going_round():
    evenings = dg.evenings("strong", opponents="random", players=3, length=6, deals=1200)
    table = evenings.table
    assert table.top.sum() == pytest.approx(1) and table.chips.sum() == pytest.approx(0, abs=1e-9)
    assert table.ahead[1] > 0.8 and table.bring[1] < table.bring[2]
    assert table.ahead[1] == np.mean(evenings.totals[:, -1, 0] > 0)


def test_the_leader_folds_and_the_one_behind_gambles():
    def advised(standings):
        return dg.advise(HAND, open="QS", opponents="casual", standings=standings, deals_left=0)

    assert (advised([60, -20, -20, -20]).best, advised([-30, 10, 10, 10]).best) == ("pass", "keep")
    assert advised([900, -300, -300, -300]).options.top.min() == 1
