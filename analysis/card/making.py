"""Where a card's point counts come from: shipped, fitted to a solution, or solved for the table."""

from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from dragulji.analysis.card.fitting import fit_count
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.policies.fold_rules import KeepModel
from dragulji.analysis.policies.lineup import Opponents
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, without_folding
from dragulji.analysis.policies.presets import shipped_count
from dragulji.analysis.solving.best_reply import Models
from dragulji.analysis.solving.equilibrium import Solver, models_of
from dragulji.analysis.solving.keep_samples import ROUNDS
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice
from dragulji.sim.base.rules import Rules

# A card has few numbers to fit, so it needs far fewer deals than a solution that is played itself.
_DEALS_TO_SOLVE_ON, _DEALS_TO_FIT_ON = (4000, 200_000), (2000, 40_000)


@dataclass(frozen=True)
class Making:
    solver: Solver
    models: Models  # of the full solution
    counts: dict[str, PointCount]
    solved_deals: int = 0  # 0 unless it was solved for this card


def make_counts(
    workers: Workers,
    solution: Policy | None,
    opponents: Opponents | None,
    players: int,
    rules: Rules,
    seed: int,
    deals: int,
) -> Making:
    """The first `deals` deals are left unused, for measuring the card."""
    others = opponents.seated(players, rules) if opponents else None
    card_play = without_folding(solution or Policy(BEST_POLICY))._seated(players, rules)
    solver = Solver(workers, rules, players, card_play, others, seed)
    fitting, solving = range(deals, deals + _within(deals, *_DEALS_TO_FIT_ON)), range(0)
    models = (
        _models_in(solution, opponents, solver) if solution else models_of(BEST_POLICY, players)
    )
    if not solution:
        if rules == Rules() and _is_usual(opponents):
            return Making(solver, models, {each: shipped_count(each, players) for each in ROUNDS})
        solving = range(fitting.stop, fitting.stop + _within(deals, *_DEALS_TO_SOLVE_ON))
        with threadpool_limits(1):
            models = solver.settled(models, solving, near_start=False)
    counts = {}
    for decision in ROUNDS:
        samples = solver.samples(models, decision, fitting)
        counts[decision] = fit_count(samples, samples.values(models[decision]), decision, players)
    return Making(solver, models, counts, len(solving))


def _within(deals: int, fewest: int, most: int) -> int:
    return max(fewest, min(deals, most))


def _is_usual(opponents: Opponents | None) -> bool:
    """Whether they are the table that the shipped cards were made for."""
    usual = Policy(BEST_POLICY)._spec
    return not opponents or all(each._spec is usual for each in opponents.policies)


def _models_in(solution: Policy, opponents: Opponents | None, solver: Solver) -> Models:
    solved = solution._seated(solver.players, solver.rules)
    if isinstance(solved.passing, str) or isinstance(solved.dropping, str):
        raise InputError(
            _("{policy} is not a solution; make one with dragulji solve", policy=solution.name)
        )
    model = solution._fold_rule("pass", solver.players)
    if isinstance(model, KeepModel) and model.opponents and not opponents:
        notice(
            _(
                "Note: {policy} was solved against {opponents}. Name them as the opponents, or the "
                "card is fitted and measured at a table of its own kind.",
                policy=solution.name,
                opponents=model.opponents,
            )
        )
    return {"pass": solved.passing, "drop": solved.dropping}
