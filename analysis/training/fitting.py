"""Fitting the two networks, in floats with JAX, and rounding them to the kernel's integers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from dragulji.sim.network.hand_features import HAND_INPUTS
from dragulji.sim.network.layers import (
    FIRST_UNITS,
    LARGEST_UNIT,
    SECOND_UNITS,
    UNIT_FRACTION_BITS,
    WEIGHT_FRACTION_BITS,
    Layer,
    Layers,
)
from dragulji.sim.play.evaluator import KIND_COUNT

Arrays = NDArray[np.float32]
Inputs = NDArray[np.int8]
Parameters = list[tuple[Any, Any]]  # weights [unit, input] and biases, for standardised inputs

_BATCH, _BATCHES_A_CALL = 1024, 32
_LEARNING_RATE, _RATE_GOING_ON, _WEIGHT_DECAY = 3e-3, 1.5e-3, 0.03
_ROWS_TO_STANDARDISE_BY = 200_000
# A position's target blends the evaluator's next opinion with what followed it (TD-lambda).
_TRUST_IN_WHAT_FOLLOWED = 0.8
# A draw from the stock shares less luck with the other options than they do with each other.
_TRUST_IN_A_BLIND_DRAW = 0.2
_BLIND = HAND_INPUTS  # the first of a move's traits
_BIAS_FRACTION_BITS = (
    WEIGHT_FRACTION_BITS[0],
    *(places + UNIT_FRACTION_BITS for places in WEIGHT_FRACTION_BITS[1:]),
)


def fit_choices(
    inputs: Inputs, results: Arrays, start: Layers | None, passes: int, seed: int
) -> Layers:
    """Only the differences between a choice's options are fitted."""
    sample = np.s_[:: 1 + len(inputs) // _ROWS_TO_STANDARDISE_BY]
    fit = _Fit(inputs[sample][~np.isnan(results[sample])], 1, start, seed)
    trust = np.where(inputs[..., _BLIND], np.float32(_TRUST_IN_A_BLIND_DRAW), ~np.isnan(results))
    targets = np.stack([np.nan_to_num(results), trust], axis=1)
    fit.run(_choice_loss, inputs, lambda _: targets, passes)
    return fit.rounded()


def fit_positions(
    inputs: Inputs, results: Arrays, start: Layers | None, passes: int, seed: int
) -> Layers:
    inputs = inputs[:, 0]
    fit = _Fit(inputs[:: 1 + len(inputs) // _ROWS_TO_STANDARDISE_BY], 1 + KIND_COUNT, start, seed)
    surprises, rivals, chips = results[:, :KIND_COUNT], results[:, -2], results[:, -1]
    ends = np.flatnonzero(~np.isnan(chips))
    turns_left = ends[np.searchsorted(ends, np.arange(len(chips)))] - np.arange(len(chips))
    by_turns_left = np.split(np.argsort(turns_left), np.bincount(turns_left).cumsum()[:-1])

    def targets(pass_: int) -> Arrays:
        trust = _TRUST_IN_WHAT_FOLLOWED if pass_ or start else 1.0
        outputs = fit.outputs(inputs)
        values = outputs[:, 0] * rivals
        luck = np.einsum("pk,pk->p", outputs[:, 1:], surprises) * rivals
        due = chips.copy()
        for rows in by_turns_left[1:]:
            due[rows] = (1 - trust) * values[rows + 1] + trust * (due[rows + 1] - luck[rows + 1])
        return np.column_stack([surprises, due / rivals])

    fit.run(_position_loss, inputs, targets, passes)
    return fit.rounded()


def _forward(parameters: Parameters, values: Any) -> Any:
    for weights, biases in parameters[:-1]:
        values = jnp.clip(values @ weights.T + biases, 0, LARGEST_UNIT >> UNIT_FRACTION_BITS)
    return values @ parameters[-1][0].T + parameters[-1][1]


def _choice_loss(outputs: Any, targets: Any) -> Any:
    misses, trust = outputs[..., 0] - targets[:, 0], targets[:, 1]
    mean = jnp.sum(misses * trust, axis=1, keepdims=True) / trust.sum(axis=1, keepdims=True)
    return jnp.mean(jnp.sum(trust * (misses - mean) ** 2, axis=1))


def _position_loss(outputs: Any, targets: Any) -> Any:
    luck = jnp.sum(outputs[:, 1:] * targets[:, :-1], axis=1)
    return jnp.mean((outputs[:, 0] + luck - targets[:, -1]) ** 2)


class _Fit:
    def __init__(self, sample: Inputs, outputs: int, start: Layers | None, seed: int) -> None:
        self._mean = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
        spread = sample.std(axis=0, dtype=np.float64).astype(np.float32)
        self._spread, self._random = np.maximum(spread, 0.5), np.random.default_rng(seed)
        self._rate = _RATE_GOING_ON if start else _LEARNING_RATE
        sizes = sample.shape[1], FIRST_UNITS, SECOND_UNITS, outputs
        self._parameters: Parameters = []
        for number, shape in enumerate(zip(sizes[1:], sizes, strict=False)):
            weights = self._random.normal(0, shape[1] ** -0.5, shape)
            biases = np.zeros(shape[0])
            if start:
                weights = start[number].weights / 2 ** WEIGHT_FRACTION_BITS[number]
                biases = start[number].biases / 2 ** _BIAS_FRACTION_BITS[number]
            if start and number == 0:
                weights, biases = weights * self._spread, biases + weights @ self._mean
            elif number == 0:
                weights *= spread > 0  # an input that never varied here must do nothing elsewhere
            self._parameters.append((jnp.float32(weights), jnp.float32(biases)))

    def outputs(self, inputs: Inputs) -> Arrays:
        forward, step = jax.jit(self._forward), _BATCH * 8
        parts = (
            forward(self._parameters, inputs[at : at + step]) for at in range(0, len(inputs), step)
        )
        return np.concatenate([np.asarray(part) for part in parts])

    def run(
        self,
        loss: Callable[[Any, Any], Any],
        inputs: Inputs,
        targets: Callable[[int], Arrays],
        passes: int,
    ) -> None:
        calls = max(1, len(inputs) // (_BATCH * _BATCHES_A_CALL))
        steps = passes * calls * _BATCHES_A_CALL
        rate = optax.warmup_cosine_decay_schedule(0, self._rate, 1 + steps // 30, steps)
        optimiser = optax.adamw(rate, weight_decay=_WEIGHT_DECAY)

        def step(state: Any, batch: Any) -> Any:
            parameters, points = state
            slopes = jax.grad(lambda p: loss(self._forward(p, batch[0]), batch[1]))(parameters)
            changes, points = optimiser.update(slopes, points, parameters)
            return (optax.apply_updates(parameters, changes), points), None

        many_steps = jax.jit(partial(jax.lax.scan, step))
        state = self._parameters, optimiser.init(self._parameters)
        for pass_ in range(passes):
            due = targets(pass_)
            order = np.resize(
                self._random.permutation(len(inputs)), (calls, _BATCHES_A_CALL, _BATCH)
            )
            for rows in order:
                state = jax.block_until_ready(many_steps(state, (inputs[rows], due[rows]))[0])
            self._parameters = state[0]

    def rounded(self) -> Layers:
        layers = []
        for number, pair in enumerate(self._parameters):
            weights, biases = (np.asarray(each, np.float64) for each in pair)
            scale = 2 ** WEIGHT_FRACTION_BITS[number]
            whole = np.rint(scale * weights / (1 if number else self._spread)).clip(-32767, 32767)
            biases = biases * 2 ** _BIAS_FRACTION_BITS[number] - (
                0 if number else whole @ self._mean
            )
            layers.append(Layer(whole.astype(np.int16), np.rint(biases).astype(np.int32)))
        return tuple(layers)

    def _forward(self, parameters: Parameters, inputs: Any) -> Any:
        return _forward(parameters, (inputs - self._mean) / self._spread)
