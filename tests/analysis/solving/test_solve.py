import numpy as np
import pytest
from places import SAMPLES
from scipy.optimize import fsolve
from threadpoolctl import threadpool_limits

import dragulji as dg
from dragulji.analysis.compute.workers import Threads
from dragulji.analysis.experiments.best_reply import damped_replies, moments
from dragulji.analysis.experiments.keep_or_fold import fitting_job, take_samples
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.paired import hero_values
from dragulji.analysis.experiments.solver import Solver, first_guess
from dragulji.analysis.policies.fold_rules import MODEL_SHAPE
from dragulji.analysis.solving.exploitability import exploitability
from dragulji.sim.play.job import Branch, Job, play_deals


@pytest.fixture(autouse=True)
def one_thread_for_fitting():
    with threadpool_limits(1):
        yield


def test_a_small_game_with_a_known_answer():
    """Two players get a number from 0 to 1. In turn, each may fold and pay the other 3 chips.

    If both stay, the first gets 30 times the difference. Each folds below a threshold.
    """
    fee, stake = 3, 30

    def indifference(thresholds):
        first, second = thresholds
        showdown = stake * (first - (1 + second) / 2)
        return second * fee + (1 - second) * showdown + fee, stake * (
            second - (1 + first) / 2
        ) + fee

    def sample(models, step):
        weights, size = models["fold"], 6000
        first, second = generator.random((2, size))
        terms = np.zeros((2, size, MODEL_SHAPE[2]))
        terms[..., 0], terms[..., 1] = 1, [4 * first, 4 * second]
        values = terms[0] @ weights[0, 1], terms[1] @ weights[1, 0]
        showdown = stake * (first - second) + generator.normal(0, 5, size)
        gains = np.where(values[1] < 0, fee, showdown) + fee, fee - showdown
        reached = np.concatenate([np.full(size, True), values[0] >= 0])
        columns = np.column_stack([np.vstack(terms), np.concatenate(gains)])[reached]
        ahead = np.repeat([0, 1], size)[reached]
        return {"fold": moments(ahead, 1 - ahead, columns, np.concatenate(values)[reached])}

    generator = np.random.default_rng(0)
    *_, solved = damped_replies(sample, {"fold": np.zeros(MODEL_SHAPE)}, 2, 30)
    found = [-solved["fold"][at][0] / solved["fold"][at][1] / 4 for at in ((0, 1), (1, 0))]
    exact = fsolve(indifference, [0.4, 0.6])
    assert 0.2 < exact[0] < exact[1] < 0.8
    assert found == pytest.approx(exact, abs=0.02)


def test_the_kernel_folds_exactly_where_the_model_is_negative():
    strong = dg.Policy("greedy", pass_="solved").seated(5, dg.Rules())
    deals = range(1500)
    samples = take_samples(
        play_deals(fitting_job(Lineup.alike(strong, 5, dg.Rules()), "pass", 1), 0, 1500), deals
    )
    played = play_deals(Job(dg.Rules(), (strong,), (Branch((0,) * 5),), 1, ("status",)), 0, 1500)
    passed = hero_values(played["status"], deals)[samples.deals, 0] == 2
    assert 100 < passed.sum() < 1400
    assert (passed == (samples.values(strong.passing) < 0)).all()


def test_the_exploitability_test_finds_the_gain_over_a_poor_strategy():
    greedy = dg.Policy("greedy").seated(4, dg.Rules())
    solver = Solver(Threads(2), Lineup.alike(greedy, 4, dg.Rules()), 1, is_equilibrium=True)
    never = dict.fromkeys(first_guess(), np.zeros(MODEL_SHAPE))
    found = exploitability(solver, never, range(24_000))
    simple = dg.compare("greedy:pass=opening_gap>=2", "greedy", players=4, deals=40_000)
    assert found.low > 0.5
    assert found.high > simple.edge_ci95[0]


def test_solve_writes_a_policy_that_beats_never_passing(cli, tmp_path):
    out = tmp_path / "four.toml"
    flags = "--players 4 --policy greedy --deals 50k --steps 5 --json"
    outcome = cli("solve", *flags.split(), "--out", out)
    answer = outcome.json
    assert "Step 5 of 5" in outcome.err
    assert len(answer["pass_rate"]) == 4
    assert all(0.05 < share < 0.8 for share in answer["pass_rate"])
    assert answer["exploitability_ci95"][0] < 0.3
    assert dg.compare("greedy", out, players=4, deals=20_000).edge_ci95[1] < 0
    assert "not for 5" in cli("simulate", "--players", 5, "--deals", 1, "--policy", out).err
    assert "already exists" in cli("solve", *flags.split(), "--out", out).err


def test_a_reply_to_a_fixed_table_is_the_same_on_any_threads():
    one, two = (
        dg.solve(3, policy="greedy", opponents="greedy", deals=8000, steps=2, threads=threads)
        for threads in (1, 2)
    )
    assert one.to_dict() == two.to_dict()
    assert dg.compare(one.policy, "greedy", players=3, deals=30_000).edge_ci95[0] > 0


def test_every_step_gets_deals():
    assert len(dg.solve(2, policy="greedy", deals=3200, steps=40).convergence) == 40
    with pytest.raises(dg.InputError, match="deals must be from 8,000"):
        dg.solve(2, deals=1000, steps=100)


def test_a_dear_pass_is_never_taken():
    rules = dg.Rules(chips={"pass_fee": 200, "drop_fee": 200})
    rates = dg.solve(3, policy="greedy", deals=20_000, steps=6, rules=rules).rates
    assert rates.pass_rate.max() < 0.01


def test_strong_says_when_it_was_solved_for_other_rules(capsys):
    dg.Policy("strong", name="careful").seated(7, dg.Rules(gems_pay="held"))
    assert "solved for the default rules" in capsys.readouterr().err


def test_a_version_one_solution_still_opens():
    policy = dg.Policy(SAMPLES / "solution-v1.toml")
    weights = policy.seated(2, dg.Rules()).passing
    assert weights[0, 1, 0] == -0.479
    assert not weights[1, 1].any()


def test_house_rule_effects_has_a_row_for_each_rule():
    effects = dg.house_rule_effects(4, deals=30_000)
    table = effects.table
    assert list(table.index[:2]) == ["no change", "gems_pay = held"]
    assert len(table) == 7
    assert table.changed["gems_pay = held"] > table.changed["no change"]
    assert len(effects.plot().patches) == 7
