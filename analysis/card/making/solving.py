"""Making the cards for a table that none ship for: solve it, fit them, and measure them."""

from threadpoolctl import threadpool_limits

from dragulji.analysis.card.edition import Edition, Wordings
from dragulji.analysis.card.making.both_turns import take_both_turns
from dragulji.analysis.card.making.count_fitting import HALF, WHOLE, fit_count
from dragulji.analysis.card.making.glance_fitting import fit_glances
from dragulji.analysis.card.making.measuring import try_cards, worth_of
from dragulji.analysis.compute.workers import Workers
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.solver import Solver, models_of
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.policies.fold_rules import KeepModel
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice

# A card has few numbers to fit, so it needs far fewer deals than a solution that is played itself.
_DEALS_TO_SOLVE_ON, _DEALS_TO_FIT_ON = (4000, 200_000), (2000, 40_000)


def make_edition(
    workers: Workers,
    solution: Policy | None,
    setting: Setting,
    seed: int,
    deals: int,
) -> Edition:
    """It is measured on the first `deals` deals, and solved and fitted on later ones."""
    solver = setting.solver(workers, solution or Policy(BEST_POLICY), seed)
    fitting, solving = range(deals, deals + _within(deals, *_DEALS_TO_FIT_ON)), range(0)
    with threadpool_limits(1):
        if solution:
            models = _models_in(solution, setting)
        else:
            solving = range(fitting.stop, fitting.stop + _within(deals, *_DEALS_TO_SOLVE_ON))
            notice(
                ngettext(
                    "No card ships for this table. It is being solved on {n:,} deal; then the "
                    "card is fitted, and measured on other deals.",
                    "No card ships for this table. It is being solved on {n:,} deals; then the "
                    "card is fitted, and measured on other deals.",
                    len(solving),
                )
            )
            models = solver.settled(
                models_of(setting.adapted(Policy(BEST_POLICY)), setting.players, setting.rules),
                solving,
            )
        wordings = fit_wordings(solver, models, fitting)
        worth = worth_of(try_cards(solver, models, wordings, range(deals)))
    return Edition(wordings, worth, deals, seed, solved_deals=len(solving))


def fit_wordings(solver: Solver, models: Models, deals: range) -> Wordings:
    turns = take_both_turns(solver, models, deals, played=False)
    first, kept = turns.first, ~turns.folds(models)[0][turns.earlier]
    third = turns.third.where(kept)
    # Given opponents may pass too seldom for half rivals to be worth counting.
    undecided = (HALF,) if solver.is_equilibrium else (HALF, WHOLE)
    counts = {
        "pass": fit_count(first, first.values(models["pass"]), solver.lineup.players, undecided),
        "drop": fit_count(third, third.values(models["drop"]), solver.lineup.players, (WHOLE,)),
    }
    return Wordings(counts, fit_glances(turns, models, solver.lineup.players))


def _within(deals: int, fewest: int, most: int) -> int:
    return max(fewest, min(deals, most))


def _models_in(solution: Policy, setting: Setting) -> Models:
    solved = setting.seat(solution).hero
    if isinstance(solved.passing, str) or isinstance(solved.dropping, str):
        raise InputError(
            _("{policy} is not a solution; make one with dragulji solve", policy=solution.name)
        )
    model = solution.fold_rule("pass", setting.players)
    if isinstance(model, KeepModel) and model.opponents and not setting.rivals:
        notice(
            _(
                "Note: {policy} was solved against {opponents}. Name them as the opponents, or the "
                "card is fitted and measured at a table of its own kind.",
                policy=solution.name,
                opponents=model.opponents,
            )
        )
    return {"pass": solved.passing, "drop": solved.dropping}
