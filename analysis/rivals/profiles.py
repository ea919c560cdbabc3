"""A profile describes a rival by a few rates, which are all that the table model is told of it.

The presets' profiles ship. Any other policy is measured by a short pilot with a fixed seed.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.policies.policy import Policy, policy_from_spec, without_folding
from dragulji.analysis.policies.spec import PolicySpec, to_table
from dragulji.sim.base.actions import DROP_ROUND, DROPPED, PASSED, PLAYING
from dragulji.sim.base.rules import Rules, with_rule
from dragulji.sim.play.job import Branch, Job, play_deals
from dragulji.sim.play.seated_policy import SeatedPolicy

PILOT_HANDS = 3000
_YARDSTICK, _SEED = "strong", 0
_measured: dict[tuple[str, int], tuple[float, ...]] = {}


class Profile(NamedTuple):
    # Among its own kind, as shares of its first turns and of its third.
    passes: float
    drops: float
    # Of its card play: two of it against two of `strong`, with nobody folding.
    unopened: float
    wins: float
    chips: float


def profile_of(policy: Policy, players: int) -> Profile:
    """Return the profile under the standard rules, where `adaptive` folding is `solved`."""
    return _profile_of(policy.spec, players)


def table_profile(profiles: Sequence[Profile], weights: Any = None) -> Any:
    """Return the mean of the profiles, with card play weighed by how often each stays in.

    With `weights[..., profile]`, there is a mean for each row of them.
    """
    rates = np.array(profiles)
    weights = np.ones(len(rates)) if weights is None else weights
    staying = weights * (0.02 + (1 - rates[:, 0]) * (1 - rates[:, 1] / 2))
    means = (
        each @ part / each.sum(axis=-1, keepdims=True)
        for each, part in ((weights, rates[:, :2]), (staying, rates[:, 2:]))
    )
    return np.concatenate(list(means), axis=-1)


def fold_rates_of(
    policy: SeatedPolicy, players: int, rules: Rules, hands: int
) -> tuple[float, ...]:
    """Measure how often a table of the policy passes and drops."""
    short = with_rule(rules, "max_rounds", DROP_ROUND)
    job = Lineup.alike(policy, players, short).job(_SEED, ("status", "turns", "round3_distance"))
    fields = play_deals(job, 0, hands // players)
    passed, dropped = (fields["status"] == status for status in (PASSED, DROPPED))
    chances = (passed | (fields["turns"] > 0)).sum(), (fields["round3_distance"] >= 0).sum()
    return float(passed.sum() / chances[0]), float(dropped.sum() / max(1, chances[1]))


def card_play_of(policy: Policy, hands: int) -> tuple[float, ...]:
    """Measure the part of a profile that is about card play."""
    pair = tuple(without_folding(each).seated(4, Rules()) for each in (policy, Policy(_YARDSTICK)))
    # Each deal is played from both sides, so that the luck of the hands cancels.
    branches = Branch((0, 1, 1, 0)), Branch((1, 0, 0, 1))
    job = Job(Rules(), pair, branches, _SEED, ("status", "laid_opening", "won", "chips"))
    own = {
        name: each[:, [0, 1, 1, 0], range(4)]
        for name, each in play_deals(job, 0, hands // 4).items()
    }
    unopened = (own["status"] == PLAYING) & (own["laid_opening"] == 0)
    return float(unopened.mean()), float(own["won"].mean()), float(own["chips"].mean())


@lru_cache(maxsize=256)
def digest_of(spec: PolicySpec) -> str:
    """Return a name for all that decides how the policy plays, whatever it is called."""
    table = to_table(spec) | {"code": [spec.fingerprint.to_table(), sorted(spec.functions)]}
    text = json.dumps(table, sort_keys=True).replace('"adaptive"', '"solved"')
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def shipped_data(name: str) -> Any:
    return json.loads((files(__package__) / "data" / f"{name}.json").read_bytes())


@lru_cache(maxsize=256)
def _profile_of(spec: PolicySpec, players: int) -> Profile:
    policy = policy_from_spec(spec, "a rival in its pilot")

    def known(of: Policy, size: int) -> tuple[float, ...]:
        """Size 0 stands for card play."""
        key = digest_of(of.spec), size
        if shipped := shipped_data("profiles").get(key[0], {}).get(str(size)):
            return tuple(shipped)
        if key not in _measured:
            _measured[key] = (
                fold_rates_of(of.seated(size, Rules()), size, Rules(), PILOT_HANDS)
                if size
                else card_play_of(of, PILOT_HANDS)
            )
        return _measured[key]

    staying = without_folding(policy)
    never_folds = digest_of(staying.spec) == digest_of(spec)
    return Profile(*((0.0, 0.0) if never_folds else known(policy, players)), *known(staying, 0))
