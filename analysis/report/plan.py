"""What a report is to cover, checked before any work is done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dragulji.analysis.files.grids import cell_text
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.club_file import ClubFile
from dragulji.analysis.policies.fold_rules import SHIPPED
from dragulji.analysis.policies.opponents import (
    Opponents,
    Policies,
    for_each_seat,
    opponents_if_any,
    read_policies,
    rules_among,
    sizes_to_fit,
)
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.report.kinds import LOOSE, OWN, TIGHT
from dragulji.analysis.runs.run import Run, load_run
from dragulji.analysis.studies.study import USUAL_SIZES
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count, table_sizes
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

DEFAULT_DEALS, QUICK_DEALS = 100_000, 12_000
MOST_DEALS = 10**8
_USUAL_TABLE = 4
_FOLDERS_OF_A_FILE = re.compile(r"(?i)^.*[/\\](?=[^/\\]*\.(toml|py)\b)")


@dataclass(frozen=True)
class ReportPlan:
    sizes: Sequence[int]
    policies: Sequence[Policy]  # one for every seat; or the player's, and then the opponents
    rules: Rules
    deals: int
    seed: int
    run: Run | None
    run_name: str  # of its folder
    club: ClubFile | None = None  # if the opponents are its members

    @property
    def focus(self) -> int:
        """The table size shown first, and that of the studies too dear to repeat for each."""
        return min(self.sizes, key=lambda size: (abs(size - _USUAL_TABLE), -size))

    @property
    def policy(self) -> Policy:
        """The player's, whose choices the studies price."""
        return self.policies[0]

    @property
    def opponents(self) -> Opponents | None:
        return Opponents(tuple(self.policies[1:]), self.club) if len(self.policies) > 1 else None

    @property
    def kinds(self) -> list[str]:
        """A table of a policy that folds correctly is tight. A loose one comes before it."""
        folding = {self.policy.settings[decision] for decision in ("pass", "drop")}
        return [LOOSE, TIGHT] if folding <= set(SHIPPED) and not self.opponents else [OWN]

    def lineup(self, players: int) -> list[Policy]:
        """By seat, in the plain deals."""
        return [self.policy, *(self.opponents or Opponents((self.policy,))).at(players)]


def checked_plan(
    players: Sizes | None,
    deals: int | str | None,
    policy: Policies | None,
    run: Run | FilePath | None,
    quick: bool,
    seed: int | None,
    rules: RulesLike,
    opponents: Policies | None = None,
) -> ReportPlan:
    if quick and deals is not None:
        raise InputError("give --quick or --deals, not both")
    usual = QUICK_DEALS if quick else DEFAULT_DEALS
    deals = usual if deals is None else parse_count("deals", deals, high=MOST_DEALS)
    sizes = None if players is None else table_sizes(players)
    seed = None if seed is None else check_seed(seed)
    house, given = resolve_rules(rules), [] if policy is None else read_policies(policy)
    run_name = "RUN" if run is None or isinstance(run, Run) else Path(str(run)).absolute().name
    if rivals := opponents_if_any(opponents):
        if run is not None:
            raise InputError("the run has its own players; leave out --opponents")
        if len(given) > 1:
            raise InputError("with --opponents, give one --policy: your own")
        house = rules_among(rules, rivals)
        sizes = sizes_to_fit(sizes, rivals, USUAL_SIZES)
        given = [*(given or [Policy(BEST_POLICY)]), *rivals.policies]
    elif run is None:
        given = given or [Policy(BEST_POLICY)]
        sizes = sizes or (list(USUAL_SIZES) if len(given) == 1 else table_sizes(len(given)))
    else:
        run = run if isinstance(run, Run) else load_run(run)
        run.batches()  # refuses a run that kept no rows
        if sizes not in (None, [run.players]):
            raise InputError(f"the run has {run.players} players; leave out --players")
        if rules is not None and house != run.rules:
            raise InputError("the run was played under other rules; leave out --rules")
        sizes, house, seed = [run.players], run.rules, run.seed if seed is None else seed
        given = run.manifest.lineup(given or run.lineup)
    for size in sizes:
        for each in given if rivals else for_each_seat(given, size):
            each.resolved(size)  # refuses a size that it was not fitted for
    policies = _named_for_readers(given, sizes[0])
    club = rivals.club if rivals else None
    return ReportPlan(sizes, policies, house, deals, seed or 0, run, cell_text(run_name), club)


def _named_for_readers(policies: Sequence[Policy], players: int) -> list[Policy]:
    """Names on one line, with no folders in them, and different for different play."""
    named: dict[str, Policy] = {}
    lineup = []
    for seat, policy in enumerate(policies, 1):
        name = _FOLDERS_OF_A_FILE.sub("", cell_text(policy.name)) or _("unnamed")
        renamed = Policy(policy, name=name)
        if name in named and named[name].resolved(players) != renamed.resolved(players):
            renamed = Policy(policy, name=_("{policy} in seat {seat}", policy=name, seat=seat))
        lineup.append(named.setdefault(renamed.name, renamed))
    return lineup if len(named) > 1 else lineup[:1]
