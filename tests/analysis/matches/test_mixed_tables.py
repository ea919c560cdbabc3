"""Whatever takes a line-up seats it in order after the player, as `simulate` would."""

import numpy as np
import pytest

import dragulji as dg
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.matches import rotations, tuning
from dragulji.analysis.policies.opponents import read_opponents
from dragulji.analysis.training import generations
from dragulji.analysis.training.generations import TrainingPlan
from dragulji.sim.play.job import play_deals

PASSER = "greedy:pass=always"
MIXED = [PASSER, "greedy", "racer"]


def played_plainly(hero, opponents, deals, seed=0):
    """The hero's chips, as [deal, the hero's seat]."""
    table = [hero, *opponents]
    runs = (
        dg.simulate(len(table), deals, np.roll(table, seat).tolist(), seed=seed).rows()
        for seat in range(len(table))
    )
    return np.column_stack([r.loc[r["seat"] == at + 1, "chips"] for at, r in enumerate(runs)])


def by_turns(chips):
    deals = np.arange(len(chips))
    return chips[deals, deals % chips.shape[1]]


def test_compare_moves_the_whole_table_round():
    result = dg.compare("opener", MIXED, deals=200, seed=2)  # too few for luck to be taken out
    assert result.edge == pytest.approx(played_plainly("opener", MIXED, 50, seed=2).mean())
    assert result.edge != dg.compare("opener", MIXED[::-1], deals=200, seed=2).edge
    assert f" {PASSER}, greedy, racer" in str(result)


def test_the_order_holds_when_each_game_gets_its_own_deal(monkeypatch):
    monkeypatch.setattr(rotations, "PILOT_GROUPS", 10)
    monkeypatch.setattr(rotations, "_sharing_pays", lambda pilot: False)
    chips = played_plainly("opener", MIXED, 120)
    expected = (chips[:10].sum() + by_turns(chips)[40:].sum()) / 120
    assert dg.compare("opener", MIXED, deals=120).edge == pytest.approx(expected)


def test_taking_out_luck_at_a_mixed_table_adds_no_bias():
    table = ["greedy:pass=opening_gap>=2", "greedy", "greedy:drop=distance>=4"]
    plain = played_plainly("greedy", table, 3000, seed=1).mean(axis=1)
    steady = dg.compare("greedy", table, deals=16_000, seed=2)
    assert abs(steady.edge - plain.mean()) < 4 * plain.std() / len(plain) ** 0.5


def test_a_list_of_one_kind_is_that_policy(cli):
    alone = dg.compare("racer", "greedy", players=3, deals=600).to_dict()
    assert dg.compare("racer", opponents=["greedy"] * 2, deals=600).to_dict() == alone
    for words in ("greedy greedy", "--opponents greedy --opponents greedy"):
        assert cli("compare", "racer", *words.split(), "--deals", 600, "--json").json == alone


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare greedy", "name the rest of the table once"),
        ("compare greedy racer --opponents racer", "name the rest of the table once"),
        ("compare greedy racer racer --players 4", "2 opponents make a table of 3, not of 4"),
        ("card --opponents racer --opponents racer --players 2", "table of 3, not of 2"),
        ("solve --out x.toml --opponents racer --opponents racer --players 2", "not of 2"),
        ("tune strong --out x.toml --opponents racer --opponents racer --players 2", "not of 2"),
        ("train --out x.toml --opponents racer --opponents racer --players 3,4", "not of 4"),
    ],
)
def test_a_line_up_that_does_not_fit_is_refused(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*arguments.split())
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err
    assert not list(tmp_path.iterdir())


def test_tuning_scores_its_candidates_at_the_mixed_table():
    heroes = ["opener", "chaser"]
    chips = tuning._Trials(4, dg.Rules(), 0).play(
        Threads(1), [*map(dg.Policy, heroes)], read_opponents(MIXED), range(40)
    )
    assert chips.tolist() == [by_turns(played_plainly(hero, MIXED, 40)).sum() for hero in heroes]
    tuned = dg.tune("opener", opponents=["greedy", "racer"], deals=56, generations=1)
    assert tuned.to_dict()["opponents"] == "greedy, racer"


def test_a_solution_replies_to_the_mixed_table_and_says_so(tmp_path, capsys):
    out = tmp_path / "reply.toml"
    table = [PASSER, "greedy:pass=always,drop=always"]
    solution = dg.solve(policy="greedy", opponents=table, deals=3000, steps=2, out=out)
    assert solution.to_dict()["opponents"] == table
    assert solution.rates["pass_rate"].max() == 0  # whoever stays in wins
    assert dg.Policy(out).settings["pass"] == f"fitted for 3 players against {', '.join(table)}"
    dg.card(3, solution=out, deals=2)
    assert "was solved against greedy:pass=always, " in capsys.readouterr().err


def test_fold_rates_are_the_players_own_in_each_seat():
    player, table = "greedy:pass=ahead==1", [PASSER, "greedy", "greedy"]
    rates = dg.fold_rates(policy=player, opponents=table, deals=41).table.loc[4]
    assert rates["deals"].tolist() == [11, 10, 10, 10]
    assert rates["pass_rate"].tolist() == [0, 1, 0, 0]
    turned = dg.fold_rates(policy=player, opponents=table[::-1], deals=40)
    assert turned.table["pass_rate"].tolist() == [0, 0, 1, 0]
    assert "The player passes 25%" in str(turned) and f"2 × greedy, {PASSER}" in str(turned)


def test_a_gem_is_priced_against_the_opponents():
    def kept(opponents):
        worth = dg.gem_worth(policy="greedy", opponents=opponents, deals=200)
        return worth.table.loc[(3, "keep"), "with_joker"]

    assert (
        kept(["greedy", "greedy"])
        == (dg.gem_worth(3, policy="greedy", deals=200).table.loc[(3, "keep"), "with_joker"])
    )
    assert len({kept(["greedy"] * 2), kept(["greedy", "random"]), kept(["random", "greedy"])}) == 3


def test_chasing_is_priced_among_the_opponents():
    prices = dg.chase_prices(opponents=["greedy", "racer"], deals=30)
    assert set(prices.table["players"]) == {3} and "against greedy, racer" in str(prices)


def test_house_rules_are_weighed_against_the_opponents():
    effects = dg.house_rule_effects(opponents=[PASSER, PASSER], deals=2000)
    assert effects.table["pass_rate"].max() < 0.05  # at its own table, it passes about 18%
    assert f"solved against 2 × {PASSER}" in " ".join(str(effects).split())


def test_a_learner_sits_among_the_mixed_table():
    plan = TrainingPlan(dg.Policy("strong"), read_opponents(MIXED), [4], dg.Rules(), 1000, 1, 0)
    lineup = generations._lineup(plan, None, 4, folding=True)
    chips = play_deals(lineup.job(0, ("chips",)), 0, 16)["chips"][:, 0]
    assert (by_turns(chips) == by_turns(played_plainly("strong", MIXED, 16))).all()
