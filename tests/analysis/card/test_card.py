import re
from itertools import product

import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.card.card import card_page
from dragulji.analysis.card.chart import chart_of
from dragulji.analysis.card.legend import count_legend
from dragulji.analysis.card.making.count_fitting import (
    HALF,
    WHOLE,
    counted_items,
    fit_count,
    is_opened,
)
from dragulji.analysis.card.words import say_count
from dragulji.analysis.experiments.keep_or_fold import fitting_job, take_samples
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.paired import hero_values
from dragulji.analysis.policies.point_count import ANY_HAND, PointCount
from dragulji.sim.play.job import Branch, Job, play_deals

COUNT = PointCount(3, 0, 1, -2, 2, undecided=1, needs=((3, ANY_HAND), (5, 1), (10, 9)))


def keeps(count, samples):
    halves = 2 * samples.fact("ahead") + count.undecided * samples.fact("behind")
    needs = [count.need(each) for each in halves]
    return is_opened(samples) | (count.points(counted_items(samples)) >= needs)


@pytest.fixture(scope="module")
def table():
    player = dg.Policy("greedy", pass_=COUNT.condition()).seated(6, dg.Rules())
    job = fitting_job(Lineup.alike(player, 6, dg.Rules()), "pass", 1)
    return player, take_samples(play_deals(job, 0, 3000), range(3000))


def test_the_policy_does_what_the_card_says(table):
    player, samples = table
    played = play_deals(Job(dg.Rules(), (player,), (Branch((0,) * 6),), 1, ("status",)), 0, 3000)
    kept = hero_values(played["status"], range(3000))[samples.deals, 0] != 2
    assert 0.3 < kept.mean() < 0.9
    assert (kept == keeps(COUNT, samples)).all()


def test_fitting_recovers_a_planted_card(table):
    _, samples = table
    fitted = fit_count(samples, np.where(keeps(COUNT, samples), 5.0, -5.0), 6, (WHOLE, HALF))
    assert (keeps(fitted, samples) == keeps(COUNT, samples)).mean() > 0.998


def test_the_lines_and_the_chart_agree():
    lines = say_count(COUNT, "pass", dg.Rules(chips={"marriage": 5}))
    assert lines[2] == (
        "Add 1 for each joker. Add 8 for each super sequence, 4 for each super group and 10 for a "
        "marriage. Subtract 2 for each gem."
    )
    assert lines[4] == (
        "Against ½–1½, always keep. Against 2–2½, keep with 1 or more. "
        "Against 3–5, keep with 9 or more."
    )
    chart = chart_of(COUNT, "pass")
    assert chart.columns == ["½–1½", "2–2½", "3–5"]
    assert {row: "".join(cell.text[0] for cell in cells) for row, cells in chart.rows.items()} == {
        "Opening": "KKK",
        "Score 9 or more": "KKK",
        "Score 1 to 8": "KKP",
        "Score 0 or less": "KPP",
    }


def test_the_command_prints_writes_and_measures(cli, tmp_path):
    page, policy = tmp_path / "card.html", tmp_path / "card.toml"
    flags = ("card", "--players", 6, "--opponents", "expert", "--deals", 1500, "--lang", "sr")
    answer = cli(*flags, "--out", page, "--policy-out", policy, "--json").json
    assert answer["gain_ci95"][0] > 0
    assert answer["cost"] < answer["gain"] / 2
    assert answer["deals"] == 1500
    assert answer["lines"]["pass"][-1] == "Inače pas."
    assert answer["lines"]["pass"][0] in page.read_text(encoding="utf-8")
    assert dg.compare(policy, "expert-card", players=6, deals=600).edge == pytest.approx(
        0, abs=1e-9
    )
    assert "već postoji" in cli(*flags, "--out", page).err
    flags = flags[:-2]
    assert "already exists" in cli(*flags, "--pocket", page).err
    assert "must end in .html" in cli(*flags, "--pocket", tmp_path / "pocket.pdf").err
    both = tmp_path / "both.html"
    assert "two names" in cli(*flags, "--out", both, "--pocket", both).err and not both.exists()


def test_a_card_is_fitted_to_a_solution_only():
    assert len(dg.card(3, solution="strong", deals=2000).lines["pass"]) >= 2
    with pytest.raises(dg.InputError, match="not a solution"):
        dg.card(3, solution="greedy")
    with pytest.raises(dg.InputError, match="language"):
        dg.card(3, lang="de")


def test_the_serbian_card_has_no_english_left():
    def sentences(lang):
        cards = [
            dg.card(players, opponents=table, simple=simple, lang=lang)
            for players, table, simple in product((2, 6), ("expert", "casual"), (False, True))
        ]
        return set(re.findall(r"[A-Za-z]{3,}(?: [a-z]+)*", "\n".join(map(str, cards))))

    assert sentences("en") & sentences("sr") <= {"Dragulji"}


def test_house_rules_get_a_card_solved_for_them(cli, tmp_path):
    (tmp_path / "dear.toml").write_text("[chips]\npass_fee = 100\ndrop_fee = 100\n")
    outcome = cli("card", "--players", 2, "--rules", tmp_path / "dear.toml", "--deals", 2, "--json")
    assert outcome.json["lines"] == {"pass": ["Always keep."], "drop": ["Always keep."]}
    assert "is being solved on 4,000 deals" in outcome.err and outcome.json["table"] is None
    assert outcome.json["solved_deals"] and "solved for the default rules" not in outcome.err


def test_a_loose_table_gets_a_card_that_beats_the_shipped_one_there():
    table = ["greedy", "greedy", "greedy:drop=distance>=5"]
    made = dg.card(opponents=table, deals=2)
    assert "after you: 2 × greedy, greedy:drop=distance>=5." in str(made)
    own, shipped = (dg.compare(each, table, deals=4000) for each in (made.policy, "expert-card"))
    assert own.edge_ci95[0] > shipped.edge_ci95[1]


def test_the_small_print_follows_the_house_rules():
    def small_print(**rules):
        return " ".join(count_legend([COUNT], dg.Rules(**rules)))

    assert "passes through a gem" in small_print() and "counts against keeping" in small_print()
    assert "half opening" not in small_print()
    assert "passes through a gem" not in small_print(gems_at_face_value=True)
    assert "counts against keeping" not in small_print(gems_pay="held")
    assert "one neighbour is enough" in small_print(wild_in_super_sequence=True)


def test_the_card_draws_its_worked_example():
    card = dg.card(4, opponents="expert")
    assert "Keep: your score is 24, and you need 16." in str(card)
    assert 'title="7♣ (gem)"' in card_page(card, "en")
    with pytest.raises(dg.InputError, match="no chart"):
        dg.card(4, simple=True).plot()
