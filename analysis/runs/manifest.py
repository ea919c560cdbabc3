"""A run's manifest: all that is needed to play its deals again."""

import hashlib
import json
import platform
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dragulji._version import VERSION
from dragulji.analysis.files.text_files import read_text
from dragulji.analysis.policies.fold_rules import ADAPTIVE
from dragulji.analysis.policies.policy import Policy, policy_from_resolved
from dragulji.analysis.policies.spec import to_table
from dragulji.analysis.rivals.seating import adapted_table
from dragulji.analysis.text.counts import MAX_DEALS, check_players, check_seed
from dragulji.sim.base.errors import InputError, whole_number
from dragulji.sim.base.progress import notice_once
from dragulji.sim.base.rules import Rules, stored_rules
from dragulji.sim.play.job import ENGINE_VERSION, Branch, Job

FORMAT, FORMAT_VERSION = "dragulji-run", 2
MANIFEST_NAME = "manifest.json"

Json = dict[str, Any]


@dataclass(frozen=True)
class Manifest:
    """Rules and policies stay as they were written, so that the run's id never changes."""

    deals: int
    seed: int
    rules: Json
    policies: list[Json]  # resolved, one for each seat
    engine_version: int
    packages: dict[str, str]

    @property
    def players(self) -> int:
        return len(self.policies)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(str(policy["name"]) for policy in self.policies)

    @property
    def rules_played(self) -> Rules:
        return stored_rules(self.rules)

    @cached_property
    def id(self) -> str:
        """The same for any two runs whose deal N is the same deal."""
        play = [self.seed, self.rules, [*map(_play_of, self.policies)], self.engine_version]
        return hashlib.sha256(json.dumps(play, sort_keys=True).encode()).hexdigest()[:16]

    def with_deals(self, deals: int) -> "Manifest":
        return replace(self, deals=deals)

    def to_bytes(self) -> bytes:
        head = {"format": FORMAT, "version": FORMAT_VERSION, "id": self.id, "players": self.players}
        body = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return (json.dumps(head | body, indent=2) + "\n").encode()

    def plays_as(self, seat: int, policy: Policy) -> bool:
        """Tell whether the policy is the one in that seat, counted from 0, whatever its name.

        It is if it plays alike, or was made in the same way from a preset that has since changed.
        Where fingerprints cannot tell, the stored rows are left to judge the code.
        """
        stored, given = self.policies[seat], _resolved(policy, self.players)
        # Adaptive folding stands for whatever keep model it was given at this table.
        adapts = (decision for decision, rule in policy.spec.folding.items() if rule == ADAPTIVE)
        given |= {d: stored[d] for d in adapts if isinstance(stored[d][str(self.players)], dict)}
        same_recipe = policy.recipe and policy.recipe == stored.get("recipe", stored["name"])
        if not (same_recipe or _moves_of(stored) == _moves_of(given)):
            return False
        if stored.get("parameters") != given.get("parameters"):
            return False
        if "code" not in stored or "code" not in given:
            return ("code" in stored) == ("code" in given)
        if stored["code"]["decisions"] != given["code"]["decisions"]:
            return False
        python = self.packages.get("python")
        same = policy.spec.fingerprint.matches(stored["code"], python)
        if same is None:
            notice_once(
                f"Note: the run's fingerprint of {self.names[seat]}, made under Python {python}, "
                "cannot be checked here. If a stored deal does not come out the same, "
                "the policy's code has changed."
            )
        return same is not False

    def lineup(self, given: Sequence[Policy] = ()) -> list[Policy]:
        """Return each seat's policy as it was stored. Users' own code must come from `given`."""
        seats = range(self.players)
        for policy in given:
            if not any(self.plays_as(seat, policy) for seat in seats):
                raise InputError(
                    f"the policy {policy.name} did not play in this run: "
                    "its code or settings differ from those of every seat"
                )
        plays, lineup, used = list(map(_play_of, self.policies)), list[Policy](), []
        for seat, name in enumerate(self.names):
            first = plays.index(plays[seat])
            if first < seat:
                lineup.append(lineup[first])
                continue
            # Policies that only their code tells apart go by name, or else in the order given.
            free = [each for each in given if each not in used and self.plays_as(seat, each)]
            free.sort(key=lambda each: (each.name != name, each.name in self.names))
            used += free[:1]
            lineup.append(policy_from_resolved(self.policies[seat], *free[:1]))
        return lineup

    def job(self, lineup: Sequence[Policy], fields: tuple[str, ...]) -> Job:
        """Return the run's job, for a line-up that `lineup` gave."""
        rules, distinct = self.rules_played, list(dict.fromkeys(lineup))
        players = tuple(policy.seated(self.players, rules) for policy in distinct)
        return Job(rules, players, (Branch(tuple(map(distinct.index, lineup))),), self.seed, fields)


def new_manifest(deals: int, seed: int, rules: Rules, lineup: Sequence[Policy]) -> Manifest:
    packages = {"dragulji": VERSION, "python": platform.python_version()}
    packages |= {name: version(name) for name in ("numba", "numpy", "pyarrow")}
    fitted = adapted_table(lineup, rules)
    policies = [_resolved(fitted[each], len(lineup)) | {"recipe": each.recipe} for each in lineup]
    return Manifest(deals, seed, rules.to_dict(), policies, ENGINE_VERSION, packages)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_NAME
    if not path.is_file():
        lack = f"it has no {MANIFEST_NAME}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run: {lack}")
    text = read_text(path, "manifest")
    try:
        table = json.loads(text)
        if table["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        if table["version"] <= FORMAT_VERSION:
            return _checked(table)
    except KeyError as error:
        raise InputError(f"the manifest {path} is damaged: it lacks {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"the manifest {path} is damaged: {error}") from None
    raise InputError(
        f"the run {folder} is version {table['version']}, and this Dragulji reads version "
        f"{FORMAT_VERSION}; upgrade Dragulji"
    )


def _checked(table: Json) -> Manifest:
    manifest = Manifest(
        whole_number("deals", table["deals"], 1, MAX_DEALS),
        check_seed(table["seed"]),
        table["rules"],
        table["policies"],
        table["engine_version"],
        table["packages"],
    )
    if manifest.id != table["id"] or check_players(table["players"]) != len(manifest.names):
        raise ValueError("its players, seed, rules or policies were changed after it was written")
    return manifest


def _resolved(policy: Policy, players: int) -> Json:
    as_stored: Json = json.loads(json.dumps(policy.resolved(players)))
    return as_stored


def _play_of(policy: Json) -> Json:
    return {key: value for key, value in policy.items() if key not in ("name", "recipe")}


def _moves_of(table: Json) -> Json:
    """Return what decides a stored policy's moves, but for its code, in today's format."""
    spec = policy_from_resolved({key: table[key] for key in table.keys() - {"code"}}).spec
    models = {d: rule for d, rule in spec.folding.items() if not isinstance(rule, str)}
    # No move reads what a keep model was fitted under.
    return to_table(spec) | {
        decision: [
            each if isinstance(each, str) else each.weights.tolist() for each in rule.values()
        ]
        for decision, rule in models.items()
    }
