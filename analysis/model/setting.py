"""The setting is the table that an answer is for: its size, its rules and the rivals.

It is made once, where input is read, and goes wherever the position or the study goes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dragulji.analysis.compute.chunks import Workers
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.solver import Solver
from dragulji.analysis.files.rules_file import RulesLike, rules_line, rules_table
from dragulji.analysis.policies.opponents import (
    Opponents,
    Policies,
    named_opponents,
    opponents_if_any,
    rules_among,
    sizes_to_fit,
    table_size,
)
from dragulji.analysis.policies.policy import UNKNOWN_RIVALS, Policy, without_folding
from dragulji.analysis.rivals.posterior import RivalBelief
from dragulji.analysis.rivals.seating import adapted, adapted_table, lineup_among
from dragulji.analysis.text.counts import Sizes
from dragulji.analysis.text.messages import _
from dragulji.sim.base.rules import Rules, changed_rules


@dataclass(frozen=True)
class Setting:
    players: int
    rules: Rules
    rivals: Opponents | None = None  # None, with no belief: they are of the player's own kind
    belief: RivalBelief | None = None  # where the rivals are unknown

    def adapted(self, hero: Policy) -> Policy:
        """Return the policy with any adaptive folding fitted to this table."""
        return adapted(hero, self.belief or self._others(hero), self.rules)

    def seat(self, hero: Policy, *alternatives: Policy) -> Lineup:
        """Return the line-up with this player at the table, and any others to try in that seat."""
        heroes = [
            each.seated(self.players, self.rules) for each in self._heroes(hero, alternatives)
        ]
        if self.belief:
            return lineup_among(self.belief, heroes, self.rules)
        rivals = self._others(hero)
        table, distinct = adapted_table([hero, *rivals], self.rules), list(dict.fromkeys(rivals))
        seated = tuple(table[each].seated(self.players, self.rules) for each in distinct)
        return Lineup(self.rules, seated, tuple(map(distinct.index, rivals)), tuple(heroes))

    def rivals_name(self, hero: str) -> str:
        """Name the rivals of the player who is so named."""
        return _("unknown rivals") if self.belief else self.rivals.name if self.rivals else hero

    def note(self, hero: str) -> str:
        """Name the rivals and any house rules."""
        rivals = _("Rivals: {opponents}.", opponents=self.rivals_name(hero))
        return f"{rivals} {rules_note(self.rules)}".strip()

    def to_dict(self, hero: str) -> dict[str, Any]:
        """Return what a result's JSON says of its table."""
        others = self.rivals.names(self.players) if self.rivals else [hero] * (self.players - 1)
        return {
            "opponents": UNKNOWN_RIVALS if self.belief else others,
            "rules": rules_table(self.rules),
        }

    def _others(self, hero: Policy) -> list[Policy]:
        return (self.rivals or Opponents((hero,))).at(self.players)

    def _heroes(self, hero: Policy, alternatives: Sequence[Policy]) -> list[Policy]:
        rivals = self.belief or self._others(hero)
        return [adapted(each, rivals, self.rules) for each in (hero, *alternatives)]

    def never_folding(self, player: Policy) -> "Setting":
        """Return the setting in which that player's rivals all stay in."""
        return replace(self, rivals=(self.rivals or Opponents((player,))).never_folding())

    def solver(self, workers: Workers, player: Policy, seed: int) -> Solver:
        """Return the solver of that player's folding: a best reply, or else the equilibrium."""
        lineup = self.seat(player if self.rivals else without_folding(player))
        card_play = without_folding(player).seated(self.players, self.rules)
        return Solver(workers, lineup.with_heroes(card_play), seed, self.rivals is None)


def read_setting(players: int | None, opponents: Policies | None, rules: RulesLike) -> Setting:
    """Read a public call's arguments. A list of opponents implies the number of players."""
    rivals = opponents_if_any(opponents)
    return Setting(table_size(players, rivals), rules_among(rules, rivals), rivals)


def read_real_setting(players: int | None, opponents: Policies | None, rules: RulesLike) -> Setting:
    """Read as `read_setting` does, for a real table, whose rivals are unknown unless named."""
    named = named_opponents(opponents)
    size = table_size(players, named)
    return Setting(
        size, rules_among(rules, named), named, None if named else RivalBelief.prior(size)
    )


def rules_note(rules: Rules) -> str:
    """Name any house rules, in a sentence that is empty if there are none."""
    return _("House rules: {rules}.", rules=rules_line(rules)) if changed_rules(rules) else ""


def read_settings(
    players: Sizes | None, opponents: Policies | None, rules: RulesLike, default: Sizes
) -> list[Setting]:
    """Read as `read_setting` does, where several table sizes may be asked for."""
    rivals = opponents_if_any(opponents)
    house = rules_among(rules, rivals)
    return [Setting(size, house, rivals) for size in sizes_to_fit(players, rivals, default)]
