import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.card_rules import (
    ALL_LINES,
    Glance,
    Line,
    choose_lines,
    folding_condition,
    glance_at,
    lines_of,
)
from dragulji.analysis.card_words import WORDS, say_line
from dragulji.analysis.keep_samples import decision_job, take_samples
from dragulji.analysis.paired import hero_values
from dragulji.analysis.presets import shipped_rule
from dragulji.sim.job import Branch, Job, play_deals


def test_the_policy_does_what_the_lines_say():
    generator = np.random.default_rng(2)
    for _ in range(10):
        lines = [ALL_LINES[at] for at in generator.integers(len(ALL_LINES), size=5)]
        assert lines_of(folding_condition(lines)) == lines
        player = dg.Policy("greedy", pass_=folding_condition(lines))._player(6, dg.Rules())
        job = decision_job(dg.Rules(), player, player, 6, "pass", 1)
        samples = take_samples(play_deals(job, 0, 600), range(600))
        played = play_deals(Job(dg.Rules(), (player,), (Branch((0,) * 6),), 1, ("status",)), 0, 600)
        kept = hero_values(played["status"], range(600))[samples.deals, 0] != 2
        assert (kept == np.any([line.covers(glance_at(samples)) for line in lines], axis=0)).all()


def test_choosing_lines_recovers_a_planted_card():
    planted = [Line(0, 0, False, False, 9), Line(3, 1, False, False, 9), Line(5, 0, False, True, 4)]
    draw = np.random.default_rng(3).integers
    hands = Glance(
        *(draw(low, high, 20_000) for low, high in ((0, 6), (0, 3), (0, 2), (0, 2), (2, 10)))
    )
    keeps = np.any([line.covers(hands) for line in planted], axis=0)
    assert choose_lines(hands, np.where(keeps, 3.0, -3.0)) == planted


@pytest.mark.parametrize("players", range(2, 10))
def test_shipped_cards_have_at_most_six_lines(players):
    for decision in ("pass", "drop"):
        assert 1 <= len(lines_of(shipped_rule("card", decision, players))) <= 5


def test_lines_read_as_sentences():
    line = Line(2, 1, False, True, 4)
    assert WORDS["en"].keys() == WORDS["sr"].keys()
    assert say_line(line, "en") == (
        "Keep with 5+ outs to an opening, a wild and a ready bonus, if at most 4 are still in."
    )


def test_the_command_prints_writes_and_measures(cli, tmp_path):
    page, policy = tmp_path / "card.html", tmp_path / "card.toml"
    flags = ("card", "--players", 6, "--deals", 4000, "--lang", "sr")
    answer = cli(*flags, "--out", page, "--policy-out", policy, "--json").json
    assert answer["gain_ci95"][0] > 0
    assert answer["cost"] < answer["gain"] / 2
    assert answer["lines"]["pass"][-1] == "Inače pas."
    assert answer["lines"]["pass"][0] in page.read_text(encoding="utf-8")
    assert dg.compare(policy, "card", players=6, deals=600).edge == pytest.approx(0, abs=1e-9)
    assert "already exists" in cli(*flags, "--out", page).err


def test_a_card_is_fitted_to_a_solution_only():
    assert len(dg.card(3, solution="strong", deals=2000).lines["pass"]) >= 2
    with pytest.raises(dg.InputError, match="not a solution"):
        dg.card(3, solution="greedy")
    with pytest.raises(dg.InputError, match="language"):
        dg.card(3, lang="de")
