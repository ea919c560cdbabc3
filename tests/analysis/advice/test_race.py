"""Races of made-up options whose worth is known, on deals that go together in chains."""

from types import SimpleNamespace

import numpy as np
import pytest

from dragulji.analysis.evaluation import evaluate as evaluating
from dragulji.analysis.evaluation import race as racing
from dragulji.analysis.evaluation.evaluate import Search, evaluate
from dragulji.analysis.evaluation.plan import BONUS_MELDS, RolloutPlan
from dragulji.analysis.evaluation.rollouts import roll_out
from dragulji.analysis.model.move import Move
from dragulji.analysis.stats.intervals import around
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import CHIP_FIELDS, HELD_CARDS, JUDGED_LUCK, Branch, Job

POSITION = SimpleNamespace(
    seat=1, round=4, has_drawn=True, open_card=0, rules=Rules(), legal_moves=()
)
OUT_RATE = 0.3


class MadeUp:
    """Workers. Each chain has luck of its own, for all options and for each."""

    def __init__(self, worths, apart=1):
        self.worths, self.apart = np.array(worths), apart

    def total(self, job, deals, reduce, label, chunk):
        random = np.random.default_rng([job.seed, deals.start])
        shape, chains = (len(deals), len(self.worths)), np.arange(len(deals)) // job.deals_per_start

        def by_chain(columns):
            return random.normal(size=(chains[-1] + 1, columns))[chains]

        luck = np.rint(
            8 * random.normal(size=(len(deals), 1)) + self.apart * random.normal(size=shape)
        )
        noise = 3 * by_chain(shape[1]) + 6 * random.standard_t(5, shape)
        chips = np.rint(self.worths + luck + 6 * by_chain(1) + self.apart * noise)
        out = np.broadcast_to(random.random(chains[-1] + 1)[chains, None] < OUT_RATE, shape)
        laid = [f"laid_{meld}" for meld in ("opening", *BONUS_MELDS)]
        fields = dict.fromkeys((*CHIP_FIELDS, *laid, "void"), np.zeros(shape))
        fields |= {
            "chips": chips,
            JUDGED_LUCK: luck * 2**16,
            "status": out,
            "reached": np.ones(shape),
        }
        played = [branch.card for branch in job.branches]
        fields = {name: values[:, played, None] for name, values in fields.items()}
        return reduce(fields | {HELD_CARDS: np.full((len(deals), 1, 16), -1)}, deals)


def plan_of(count, seed, chain=8):
    options = [Move("discard", card) for card in range(count)]
    branches = tuple(Branch((0,), action="discard", card=card) for card in range(count))
    job = Job(Rules(), (), branches, seed, (), deals_per_start=chain)
    return RolloutPlan(
        POSITION,
        job,
        dict.fromkeys(options, 1000),
        1000,
        {card: card for card in range(-1, 64)},
        np.zeros((0, 0)),
    )


def share(found):
    return np.mean(list(found))


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_intervals_cover_although_the_deals_of_a_chain_go_together():
    first, second = plan_of(2, 0).options
    found = [
        roll_out(MadeUp([1, 0]), plan_of(2, n), [first, second], range(323)) for n in range(400)
    ]
    assert {sums.count for sums in found} == {323}
    assert 0.92 <= share(covers(sums.mean({first: 1}), 1) for sums in found) <= 0.98
    assert 0.92 <= share(covers(sums.edge(first, second), 1) for sums in found) <= 0.98
    assert 0.92 <= share(covers(sums.rate("out", first), OUT_RATE) for sums in found) <= 0.98


def test_a_race_keeps_the_true_best_and_its_intervals_cover():
    worths = [0, 0, -0.5, -6, -10]
    options = plan_of(5, 0).options
    races = [
        racing.race_until_clear(racing.Track(MadeUp(worths), plan_of(5, n))) for n in range(80)
    ]
    assert share(options[0] in race.contenders for race in races) >= 0.95
    assert share(len(race.contenders) == 1 for race in races) <= 0.05
    assert share(race.sums_of(options[4]).count < race.count for race in races) >= 0.95
    for option, worth in zip(options, worths, strict=True):
        assert share(covers(race.chips(option), worth) for race in races) >= 0.93


def test_a_race_to_a_precision_reaches_it_and_its_intervals_cover():
    first, second, third = options = plan_of(3, 0).options
    tracks = (racing.Track(MadeUp([1, 0, -8]), plan_of(3, n)) for n in range(300))
    races = [racing.race_to_precision(track, options, 0.6) for track in tracks]
    assert min(race.count for race in races) > plan_of(3, 0).first_look
    assert max(race.chips(first).margin for race in races) <= 0.6
    assert 0.92 <= share(covers(race.chips(first), 1) for race in races) <= 0.98
    assert 0.92 <= share(covers(race.chips(second), 0) for race in races) <= 0.98
    assert share(third in race.contenders for race in races) == 0


def test_dropping_options_leaves_the_sums_of_the_others_as_they_were():
    plan = plan_of(4, 1)
    pair = plan.options[1::2]
    whole, part = (
        roll_out(MadeUp([0, 1, 2, 3]), plan, o, range(320)) for o in (plan.options, pair)
    )
    assert whole.only(pair).edge(*pair) == part.edge(*pair)
    assert whole.only(pair).rate("out", pair[0]) == part.rate("out", pair[0])


def test_a_loss_is_not_inflated_by_picking_the_best(monkeypatch):
    monkeypatch.setattr(evaluating, "plan_rollouts", lambda *given, **_: plan_of(6, given[3]))
    played, workers = Move("discard", 5), MadeUp([0] * 5 + [-3])
    found = [
        evaluate(POSITION, Search(workers, seed, None, rollouts=320), played) for seed in range(120)
    ]
    losses = [each.losses[played] for each in found]
    assert share(loss.value for loss in losses) == pytest.approx(3, abs=0.25)
    assert share(each.race.edge(played).value for each in found) > 3.5
    assert share(covers(loss, 3) for loss in losses) >= 0.9


def test_checking_the_network_counts_no_noise_as_a_loss(monkeypatch):
    """Among equal moves, the one that did best in a sample seems to gain in that sample alone."""
    moves = plan_of(4, 0).options
    monkeypatch.setattr(evaluating, "plan_rollouts", lambda *given, budget: plan_of(4, given[3]))
    monkeypatch.setattr(evaluating, "opinion_of", lambda _: SimpleNamespace(facts=None))
    monkeypatch.setattr(evaluating, "network_losses", lambda _: dict.fromkeys(moves, around(0, 5)))
    found = [
        evaluate(POSITION, Search(MadeUp([0] * 4), seed, None, budget=1), moves[3])
        for seed in range(200)
    ]
    found = [each for each in found if each.best != moves[3]]
    assert len(found) > 100
    assert abs(share(each.losses[moves[3]].value for each in found)) < 0.25
    assert share(each.race.edge(moves[3]).value for each in found) > 1
    assert share(each.is_mistake(moves[3]) for each in found) < 0.08


def test_options_that_play_alike_tie_exactly_with_luck_taken_out():
    plan = plan_of(2, 1, chain=1)
    race = racing.race_until_clear(racing.Track(MadeUp([0, 0], apart=0), plan))
    assert (race.edge(plan.options[1]), race.contenders) == ((0, 0, 0), list(plan.options))
    assert race.count == plan.first_look
