"""Fitting the network to the returns of its own play, a generation at a time."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from numba import typeof, types
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import dragulji as dg
from benchmarks.learnt import play
from benchmarks.learnt.features import FEATURES
from dragulji.sim.game.state import Workspace
from dragulji.sim.hand.terms import terms_by_open_card
from dragulji.sim.machine.records import new, new_array
from dragulji.sim.play.dealing import Position
from dragulji.sim.play.hooks import HOOK_SIGNATURE, hook_for
from dragulji.sim.play.job import Start, _fill_position
from dragulji.sim.play.policy import PolicyRecord
from dragulji.sim.play.seated_policy import fill_policy

STRONG = "strong:pass=never,drop=never"
CHIPS_A_UNIT = 20.0
_BATCHES, _ROWS_A_BATCH = 10, 100_000  # in a generation
_APPRENTICESHIP = 6  # generations that watch strong play
_AVERAGING = 0.9


def strategies() -> Any:
    found = new_array(PolicyRecord, 1)
    fill_policy(found[0], 0, dg.Policy(STRONG)._seated(play.PLAYERS, dg.Rules()))
    return found


def experience(network: Any, loyalty: float, seed: int, size: int) -> Any:
    position = new(Position)
    _fill_position(position, Start())
    rows = np.zeros((size, FEATURES), np.float32), np.zeros(size, int), np.zeros(size, np.float32)
    table = position, terms_by_open_card(dg.Rules()), strategies(), new(Workspace)
    rest = network, loyalty, seed, rows
    if not play.self_play.signatures:
        hook_type = types.FunctionType(HOOK_SIGNATURE)
        play.self_play.compile((*map(typeof, table), hook_type, *map(typeof, rest)))
        play.self_play.disable_compile()
    filled = play.self_play(*table, hook_for(()), *rest)
    return tuple(column[:filled] for column in rows)


def layers(model: MLPRegressor) -> Any:
    stacked = [np.vstack(pair) for pair in zip(model.coefs_, model.intercepts_, strict=True)]
    stacked[-1] = stacked[-1] * CHIPS_A_UNIT
    return tuple(layer.astype(np.float32) for layer in stacked)


def train(generations: int, seed: int) -> Any:
    model = MLPRegressor(hidden_layer_sizes=(96, 32), batch_size=1024, alpha=0, random_state=seed)
    model.partial_fit(np.zeros((1024, FEATURES), np.float32), np.zeros(1024, np.float32))
    network = layers(model)
    experience(network, play.ALWAYS_STRONG, seed, 1000)  # compiles before the threads start
    with ThreadPoolExecutor() as pool, threadpool_limits(1):
        for generation in range(generations):
            watching = generation < _APPRENTICESHIP
            trace = 1.0 if generation < 2 else 0.6 if watching else 0.2
            loyalty = play.ALWAYS_STRONG if watching else 0.0
            first = (seed << 32) + (generation + 1) * _BATCHES  # far from the seeds that measure
            played = partial(experience, network, loyalty, size=_ROWS_A_BATCH)
            # scikit-learn has no public way to lower Adam's rate between calls.
            model._optimizer.learning_rate_init = 2e-3 * 0.05 ** (generation / generations)
            for features, after, chips in pool.map(played, range(first, first + _BATCHES)):
                values = model.predict(features) * CHIPS_A_UNIT
                targets, known = play.returns(after, chips, values, trace), after != play.NOT_PLAYED
                model.partial_fit(features[known], targets[known] / CHIPS_A_UNIT)
                # Discards differ by less than one step's noise, so an average of steps plays.
                pairs = zip(network, layers(model), strict=True)
                network = tuple(_AVERAGING * old + (1 - _AVERAGING) * new for old, new in pairs)
            print(f"Generation {generation + 1} of {generations}", flush=True)
    return network


def policy(network: Any, loyalty: float) -> dg.Policy:
    weights = np.asarray(strategies()["weights"]).copy()

    def discard(view: Any) -> int:
        return int(np.argmax(play.rated_discards(view._view, weights[0], network, loyalty)))

    return dg.Policy(STRONG, name="learnt", discard=discard)
