"""The table model gives `expert`'s keep models for any table, from its rules and its rivals.

It is a small network whose outputs are the 34 weights of one situation, as a correction to the
equilibrium's. So kernels, policy files and manifests go on holding plain weights.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from dragulji.analysis.experiments.best_reply import Models
from dragulji.analysis.experiments.solver import models_of
from dragulji.analysis.policies.fold_rules import FOLDS, MODEL_DIGITS, situations
from dragulji.analysis.policies.policy import EQUILIBRIUM
from dragulji.analysis.rivals.profiles import shipped_data
from dragulji.analysis.stats.regression import Floats
from dragulji.sim.base.rules import Rules

# The chip values that it was trained on. Beyond them, and for shorter deals, a table is solved.
TRAINED_CHIPS = {
    "pass_fee": (0, 14),
    "drop_fee": (0, 26),
    "no_opening": (4, 36),
    "super_sequence": (0, 12),
    "super_group": (0, 6),
    "marriage": (0, 13),
    "gem": (0, 5),
    "gem_pair": (0, 12),
    "gem_super_group": (0, 25),
}
FEWEST_ROUNDS = 5
# A profile's usual values, and roughly how far they vary.
_CENTRE, _SPREAD = np.array([[0.15, 0.15, 0.5, 0.24, -0.8], [0.15, 0.2, 0.07, 0.05, 1.5]])


def is_trained_for(rules: Rules) -> bool:
    chips = ((getattr(rules.chips, key), *ends) for key, ends in TRAINED_CHIPS.items())
    return rules.max_rounds >= FEWEST_ROUNDS and all(low <= n <= high for n, low, high in chips)


def inputs_of(players: int, rules: Rules, profiles: Floats) -> Floats:
    """Return the inputs by [table, situation, input], for a table of each mean profile."""
    usual = Rules().chips
    house = [
        3 * (getattr(rules.chips, key) - getattr(usual, key)) / (high - low)
        for key, (low, high) in TRAINED_CHIPS.items()
    ]
    house += [rules.gems_pay == "held", rules.gems_at_face_value, rules.marriage_in_opening]
    house += [rules.wild_in_super_sequence, (rules.empty_stock == "void") * max(0, players - 5) / 2]
    house += [min(2.0, 50 / rules.max_rounds**2), (players - 5) / 3]
    ahead, behind = np.array(situations(players)).T
    left = players - 1 - ahead - behind
    places = np.column_stack(
        [ahead / 3, behind / 3, left / 3, np.log1p(behind), ahead + behind == 1]
    )
    parts = np.array(house, float), np.arcsinh((profiles - _CENTRE) / _SPREAD)[:, None], places
    shape = len(profiles), len(places)
    return np.concatenate([np.broadcast_to(p, (*shape, p.shape[-1])) for p in parts], axis=-1)


def corrections(layers: Any, inputs: Any, rivals: Any, xp: Any = np) -> Any:
    """Run the network. It gives a part for the player alone, and one for each rival still in."""
    units = inputs
    for weights, biases in layers[:-1]:
        units = xp.concatenate([xp.tanh(units @ weights + biases), inputs], axis=-1)
    own, each = xp.split(units @ layers[-1][0] + layers[-1][1], 2, axis=-1)
    return own + rivals[..., None] * each


@cache
def equilibrium(players: int) -> Models:
    return models_of(EQUILIBRIUM, players)


def keep_models(
    players: int, rules: Rules, profiles: Floats, decisions: Sequence[str] = FOLDS
) -> Models:
    """Return each decision's weights by [table, ahead, behind, term], for those mean profiles."""
    inputs, (ahead, behind) = inputs_of(players, rules, profiles), np.array(situations(players)).T
    models = {}
    for decision in decisions:
        weights = np.repeat(equilibrium(players)[decision][None], len(profiles), axis=0)
        weights[:, ahead, behind] += corrections(_layers(decision), inputs, ahead + behind)
        models[decision] = weights.round(MODEL_DIGITS) + 0.0
    return models


@cache
def _layers(decision: str) -> list[tuple[Floats, Floats]]:
    return [(np.array(w), np.array(b)) for w, b in shipped_data(f"table-model-{decision}")]
