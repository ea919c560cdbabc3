"""`dragulji.solve`: pass and drop strategies that are best replies to each other."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.keep_or_fold import ROUNDS
from dragulji.analysis.experiments.solver import Solver, first_guess, models_of
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.model.setting import Setting, read_setting
from dragulji.analysis.policies.fold_rules import KeepModel
from dragulji.analysis.policies.opponents import Opponents, Policies
from dragulji.analysis.policies.policy import (
    BEST_POLICY,
    Policy,
    PolicyLike,
    without_folding,
)
from dragulji.analysis.solving.fold_counts import fold_counts, rates_by_seat
from dragulji.analysis.stats.intervals import Estimate, rate
from dragulji.analysis.text.counts import check_seed, parse_count
from dragulji.sim.base.progress import notice, progress_bar
from dragulji.sim.base.rules import Chips

if TYPE_CHECKING:
    import pandas as pd

# Learnt play starts from the table model, and other play from a rough guess.
_EFFORT_FOR_LEARNT_PLAY, _EFFORT_FOR_OTHERS = (300_000, 5), (1_000_000, 12)  # deals and steps
MAX_DEALS = 50_000_000  # the test of the solution holds its samples in memory
_SHARE_FOR_TESTING = 0.3
_SHARE_FOR_RATES = 0.05
_PROBE_DEALS = 4000


@dataclass(frozen=True, repr=False)
class Solution(Result):
    """What `dragulji.solve` found."""

    policy: Policy
    _opponents: Opponents | None
    _exploitability: Estimate
    _scored_deals: int
    _counts: list[list[int]]  # by seat: deals, passes, drops, void deals
    _steps: list[dict[str, float]]
    _seed: int

    @property
    def exploitability(self) -> float:
        """A lower bound on the chips a deal that one player gains by folding differently."""
        return self._exploitability.value

    @property
    def exploitability_ci95(self) -> list[float]:
        return self._exploitability.ci95

    @property
    def rates(self) -> "pd.DataFrame":
        """By seat: the shares of deals that the solution passes and drops."""
        return rates_by_seat(self._counts)

    @property
    def convergence(self) -> "pd.DataFrame":
        """By step: the share of a probe's decisions that it changed, and that it then folds."""
        import pandas as pd

        return pd.DataFrame(self._steps).set_index("step")

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji solve --json` prints."""
        rates: dict[str, Any] = {}
        for column, name in ((1, "pass_rate"), (2, "drop_rate")):
            estimates = [rate(counts[column], counts[0]) for counts in self._counts]
            rates[name] = [estimate.value for estimate in estimates]
            rates[f"{name}_ci95"] = [estimate.ci95 for estimate in estimates]
        return {
            "players": len(self._counts),
            "opponents": self._opponents and self._opponents.names(len(self._counts)),
            **rates,
            "deals_by_seat": [counts[0] for counts in self._counts],
            "exploitability": self.exploitability,
            "exploitability_ci95": self.exploitability_ci95,
            "scored_deals": self._scored_deals,
            "steps": self._steps,
            "seed": self._seed,
        }

    def blocks(self) -> list[Block]:
        def share(hits: int, deals: int) -> str:
            return f"{rate(hits, deals).value:.1%} ± {rate(hits, deals).margin:.1%}"

        rows = [
            (str(seat), share(passes, deals), share(drops, deals), f"{deals:,}")
            for seat, (deals, passes, drops, _void) in enumerate(self._counts, 1)
        ]
        return [TextTable(("Seat", "Passes", "Drops", "Deals"), rows), self._finding()]

    def _finding(self) -> str:
        found = self._exploitability
        table = f"a table of {self._opponents.name}" if self._opponents else "its own kind"
        return (
            f"Against {table}, a fresh reply from a richer model gains {found.value:.3f} ± "
            f"{found.margin:.3f} chips a deal over this solution ({self._scored_deals:,} new "
            f"deals, 95% interval, seed {self._seed}). That is a lower bound on its "
            "exploitability, for passing and dropping with card play held fixed."
        )


def solve(
    players: int | None = None,
    *,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    deals: int | str | None = None,
    steps: int | str | None = None,
    out: FilePath | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Solution:
    """Solve when to pass and drop, for `policy`'s card play at a table of its own kind.

    With `opponents`, one policy or a list in seat order after the player, find the best reply to
    that fixed table instead. `deals` are those fitted on; about a third as many again go to testing
    the result. By default there are 300,000 in 5 `steps` for learnt play such as `expert`'s, and
    otherwise a million in 12.
    """
    setting, player, seed = (
        read_setting(players, opponents, rules),
        Policy(policy),
        check_seed(seed),
    )
    card_play, rivals = without_folding(player), setting.rivals
    usual = _EFFORT_FOR_LEARNT_PLAY if player.spec.network else _EFFORT_FOR_OTHERS
    steps = parse_count("steps", usual[1] if steps is None else steps, high=100)
    deals = usual[0] if deals is None else deals
    deals = parse_count("deals", deals, low=max(1000, 80 * steps), high=MAX_DEALS)
    if out is not None:
        card_play.file_text(out)

    # Slow to import, yet needed before the limit below, which reaches only loaded libraries.
    from dragulji.analysis.solving.exploitability import exploitability

    # The fits are small, and spare threads would only spin while the deals are played.
    with open_workers(threads, scheduler) as workers, threadpool_limits(1):
        solver = setting.solver(workers, player, seed)
        models, history = _iterate(solver, setting, range(deals), steps)
        testing = range(deals, deals + int(deals * _SHARE_FOR_TESTING))
        exploited = exploitability(solver, models, testing)
        counts = fold_counts(solver, models, testing[: max(100, int(deals * _SHARE_FOR_RATES))])
    solved = with_models(card_play, models, solver, rivals)
    if out is not None:
        solved.save(out)
    return Solution(
        solved, rivals, exploited, len(testing) - len(testing) // 2, counts, history, seed
    )


def with_models(
    card_play: Policy, models: Models, solver: Solver, rivals: Opponents | None
) -> Policy:
    against = rivals.counted(solver.lineup.players) if rivals else ""
    folding: dict[str, Any] = {
        decision: {solver.lineup.players: KeepModel(weights, solver.lineup.rules, against)}
        for decision, weights in models.items()
    }
    return Policy(card_play, name=f"solved for {solver.lineup.players}", **folding)


def _iterate(
    solver: Solver, setting: Setting, deals: range, steps: int
) -> tuple[Models, list[dict[str, float]]]:
    # Learnt play is dear to sample, so among its own kind it stays near the shipped solution.
    lineup, history = solver.lineup, []
    before = first_guess()
    if lineup.hero.network:
        before = models_of(setting.adapted(Policy(BEST_POLICY)), lineup.players, lineup.rules)
    stays_near = bool(lineup.hero.network) and solver.is_equilibrium
    stays_near &= lineup.rules.chips == Chips()
    with progress_bar("Solving", steps) as advance:
        for step, models in enumerate(solver.replies(before, deals, steps, stays_near), 1):
            row: dict[str, float] = {"step": step}
            for decision in ROUNDS:
                probe = solver.samples(
                    before, decision, deals[: min(_PROBE_DEALS, len(deals) // 20)]
                )
                was, now = (probe.values(each[decision]) < 0 for each in (before, models))
                row[f"{decision}_changed"] = float((was != now).sum() / max(1, len(now)))
                row[f"{decision}_rate"] = float(now.sum() / max(1, len(now)))
            notice(
                f"Step {step} of {steps}: changed {row['pass_changed']:.1%} of pass decisions and "
                f"{row['drop_changed']:.1%} of drop decisions"
            )
            history.append(row)
            before = models
            advance(1)
    return before, history
