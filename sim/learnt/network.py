"""A network of two hidden layers, run in integers so that every CPU gives the same answer."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.machine.jit import inline
from dragulji.sim.machine.records import Array, Record, field_at

MOST_INPUTS, FIRST_UNITS, SECOND_UNITS, MOST_OUTPUTS = 192, 64, 32, 16
# Binary places of each layer's weights, of the hidden units, and of the outputs.
WEIGHT_PLACES = (12, 10, 10)
UNIT_PLACES, OUTPUT_PLACES = 7, 10
_FIRST_SHIFT, _SECOND_SHIFT = WEIGHT_PLACES[0] - UNIT_PLACES, WEIGHT_PLACES[1]
_LAST_SHIFT = WEIGHT_PLACES[2] + UNIT_PLACES - OUTPUT_PLACES
LARGEST_INPUT, LARGEST_UNIT = 127, 32 << UNIT_PLACES


class Layer(NamedTuple):
    weights: NDArray[np.int16]  # [unit, input]
    biases: NDArray[np.int32]


Layers = tuple[Layer, ...]


class Network(Record):
    first: Annotated[Array, np.int16, FIRST_UNITS, MOST_INPUTS]
    second: Annotated[Array, np.int16, SECOND_UNITS, FIRST_UNITS]
    last: Annotated[Array, np.int16, MOST_OUTPUTS, SECOND_UNITS]
    first_biases: Annotated[Array, np.int32, FIRST_UNITS]
    second_biases: Annotated[Array, np.int32, SECOND_UNITS]
    last_biases: Annotated[Array, np.int32, MOST_OUTPUTS]


class Units(Record):
    inputs: Annotated[Array, np.int16, MOST_INPUTS]
    first: Annotated[Array, np.int16, FIRST_UNITS]
    second: Annotated[Array, np.int16, SECOND_UNITS]


def fill_network(network: Network, layers: Layers) -> None:
    for name, (weights, biases) in zip(("first", "second", "last"), layers, strict=True):
        getattr(network, name)[: len(weights), : weights.shape[1]] = weights
        getattr(network, f"{name}_biases")[: len(biases)] = biases


@inline
def as_input(value: int) -> int:
    return max(-LARGEST_INPUT, min(LARGEST_INPUT, value))


@inline
def feed(units: Units, at: int, values: Record, count: int) -> None:
    """Put a record of `count` Int32 into the inputs, from index `at`."""
    for index in range(count):
        units.inputs[at + index] = as_input(field_at(values, index))


@inline
def _weighted_sum(weights: Array, unit: int, values: Array, count: int) -> int:
    total = np.int32(0)
    for index in range(count):  # kept to 32 bits, which makes it one vector instruction
        total = np.int32(total + np.int32(weights[unit, index]) * np.int32(values[index]))
    return int(total)


@inline
def run_hidden(network: Network, units: Units, inputs: int) -> None:
    for unit in range(FIRST_UNITS):
        total = (
            _weighted_sum(network.first, unit, units.inputs, inputs) + network.first_biases[unit]
        )
        units.first[unit] = max(0, min(LARGEST_UNIT, total >> _FIRST_SHIFT))
    for unit in range(SECOND_UNITS):
        total = _weighted_sum(network.second, unit, units.first, FIRST_UNITS)
        total += network.second_biases[unit]
        units.second[unit] = max(0, min(LARGEST_UNIT, total >> _SECOND_SHIFT))


@inline
def output(network: Network, units: Units, number: int) -> int:
    """After `run_hidden`."""
    total = _weighted_sum(network.last, number, units.second, SECOND_UNITS)
    return int(total + network.last_biases[number]) >> _LAST_SHIFT
