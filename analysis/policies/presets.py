"""The named policies, and the tuned and solved data that ships with them."""

import json
import tomllib
from functools import cache

import numpy as np

from dragulji.analysis.policies.fold_rules import ADAPTIVE, MODEL_DIGITS, MODEL_SHAPE, KeepModel
from dragulji.analysis.policies.networks import EXPERT, shipped_player
from dragulji.analysis.policies.point_count import PointCount
from dragulji.analysis.policies.spec import (
    INATTENTIVE,
    STARTING,
    UNTUNED,
    PolicySpec,
    changed,
    from_table,
    shipped_text,
)
from dragulji.sim.base.errors import unknown_name
from dragulji.sim.base.rules import Rules

ABOUT = {
    "expert": "card play learnt by a network, passing and dropping for the table where it sits",
    "expert-card": "expert's card play, passing and dropping by the printed card",
    "strong": "tuned card play, with the solved pass and drop decisions",
    "card": "strong's card play, passing and dropping by a card fitted to strong",
    "opener": "the opening before all else; ignores bonus melds",
    "racer": "goes out as fast as it can; ignores bonus melds",
    "chaser": "chases bonus melds hard; melds=marriage+super_sequence picks which",
    "casual": "plausible play with slips, and seldom folds; a model, not fitted to people",
    "thumb": "the report's rules of thumb for card play, and nothing cleverer",
    "greedy": "the fixed yardstick: always the least distance",
    "random": "any legal draw and discard; goes out when it can",
}
_FAMILY: dict[str, dict[str, object]] = {
    "opener": {"opening": 8, "melds": "none"},
    "racer": {"opening": 0.3, "speed": 3, "speed_opened": 3, "shed": 0, "melds": "none"},
    "chaser": {"melds": "all"},
}
_HOPELESS = {
    "pass": "opening_gap>=2 and distance>=6",
    "drop": "opening_gap>=2 and distance>=5",
}


@cache
def preset(name: str) -> PolicySpec:
    word = name.strip().lower()
    if word not in ABOUT:
        raise unknown_name("policy", name, ABOUT)
    if word in _FAMILY:
        return changed(PolicySpec("valued", UNTUNED), _FAMILY[word])
    if word in ("thumb", "greedy", "random"):
        return PolicySpec(word, STARTING.get(word, {}))
    play = _shipped("strong")
    if word == "casual":
        return PolicySpec(
            word, folding=_HOPELESS, discard_settings={**play.settings, **INATTENTIVE}
        )
    if word.startswith("expert"):
        play = PolicySpec(
            "learnt",
            STARTING["learnt"],
            network=shipped_player(EXPERT),
            discard_settings=play.settings,
        )
    rule = "card" if word.endswith("card") else ADAPTIVE if word == "expert" else "solved"
    return changed(play, {"pass": rule, "drop": rule})


def shipped_rule(spec: PolicySpec, word: str, decision: str, players: int) -> str | KeepModel:
    """Return what the word means at this table size: expert's for learnt play, else strong's.

    Among its own kind under the standard rules, `adaptive` is `solved`.
    """
    prefix = "expert-" if spec.network else ""
    if word == "card":
        return shipped_count(decision, players, prefix).condition()
    rule = _shipped(f"{prefix}solved-{players}").folding[decision]
    return rule if isinstance(rule, str) else rule[players]


def worst_hands(decision: str, share: float, passed: float) -> str | KeepModel:
    """Return the rule that folds this share of the hands, after the share `passed` has passed."""
    if share in (0, 1):
        return "always" if share else "never"
    ranks = json.loads(shipped_text("hand-ranks.json"))
    by_passed = [
        np.interp(share, np.linspace(0, 1, len(row)), row) for row in ranks[decision]["quantiles"]
    ]
    weights = np.broadcast_to(ranks[decision]["weights"], MODEL_SHAPE).copy()
    weights[..., 0] -= np.interp(passed, ranks["passed"][: len(by_passed)], by_passed)
    return KeepModel(weights.round(MODEL_DIGITS) + 0.0, Rules())


def shipped_count(decision: str, players: int, prefix: str = "expert-") -> PointCount:
    fields = json.loads(shipped_text(f"{prefix}card-{players}.json"))["counts"][decision]
    return PointCount(**fields | {"needs": tuple(map(tuple, fields["needs"]))})


@cache
def _shipped(name: str) -> PolicySpec:
    return from_table(tomllib.loads(shipped_text(f"{name}.toml")), preset)
