"""The setting is the table that an answer is for: its size, its rules and the rivals.

It is made once, where input is read, and goes wherever the position or the study goes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dragulji.analysis.compute.chunks import Workers
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.policies.opponents import (
    Opponents,
    Policies,
    opponents_if_any,
    sizes_to_fit,
    table_size,
)
from dragulji.analysis.policies.policy import Policy, without_folding
from dragulji.analysis.text.counts import Sizes
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.seated_policy import SeatedPolicy


@dataclass(frozen=True)
class Setting:
    players: int
    rules: Rules
    rivals: Opponents | None = None  # None: they are of the player's own kind

    def seat(self, hero: Policy, *alternatives: Policy) -> Lineup:
        """Return the line-up with this player at the table, and any others to try in that seat."""
        rivals = (self.rivals or Opponents((hero,))).at(self.players)
        seated, distinct = seat_table([hero, *rivals], self.rules), list(dict.fromkeys(rivals))
        others = (seat_table([each, *rivals], self.rules)[each] for each in alternatives)
        return Lineup(
            self.rules,
            tuple(seated[each] for each in distinct),
            tuple(map(distinct.index, rivals)),
            (seated[hero], *others),
        )

    def never_folding(self, player: Policy) -> "Setting":
        """Return the setting in which that player's rivals all stay in."""
        return replace(self, rivals=(self.rivals or Opponents((player,))).never_folding())

    def solver(self, workers: Workers, player: Policy, seed: int) -> Solver:
        """Return the solver of that player's folding: a best reply, or else the equilibrium."""
        lineup = self.seat(player if self.rivals else without_folding(player))
        card_play = without_folding(player).seated(self.players, self.rules)
        return Solver(workers, lineup.with_heroes(card_play), seed, self.rivals is None)


def seat_table(policies: Sequence[Policy], rules: Rules) -> dict[Policy, SeatedPolicy]:
    """Return how each of the policies plays at the table that they make up, one to a seat."""
    return {policy: policy.seated(len(policies), rules) for policy in dict.fromkeys(policies)}


def read_setting(players: int | None, opponents: Policies | None, rules: RulesLike) -> Setting:
    """Read a public call's arguments. A list of opponents implies the number of players."""
    rivals = opponents_if_any(opponents)
    return Setting(table_size(players, rivals), resolve_rules(rules), rivals)


def read_settings(
    players: Sizes | None, opponents: Policies | None, rules: RulesLike, default: Sizes
) -> list[Setting]:
    """Read as `read_setting` does, where several table sizes may be asked for."""
    rivals, house = opponents_if_any(opponents), resolve_rules(rules)
    return [Setting(size, house, rivals) for size in sizes_to_fit(players, rivals, default)]
