"""A network of two hidden layers, run in integers so that every CPU gives the same answer."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.machine.jit import helper, inline
from dragulji.sim.machine.records import Array, Record
from dragulji.sim.machine.vectors import add_products, dot, narrow_fields, rectify

MOST_INPUTS, FIRST_UNITS, SECOND_UNITS, MOST_OUTPUTS = 192, 64, 32, 16
# Binary places of each layer's weights, of the hidden units, and of the outputs.
WEIGHT_FRACTION_BITS = (12, 10, 10)
UNIT_FRACTION_BITS, OUTPUT_FRACTION_BITS = 7, 10
_FIRST_SHIFT, _SECOND_SHIFT = WEIGHT_FRACTION_BITS[0] - UNIT_FRACTION_BITS, WEIGHT_FRACTION_BITS[1]
_LAST_SHIFT = WEIGHT_FRACTION_BITS[2] + UNIT_FRACTION_BITS - OUTPUT_FRACTION_BITS
LARGEST_INPUT, LARGEST_UNIT = 127, 32 << UNIT_FRACTION_BITS


class Layer(NamedTuple):
    weights: NDArray[np.int16]  # [unit, input]
    biases: NDArray[np.int32]


Layers = tuple[Layer, ...]


class Network(Record):
    """A hidden layer's weights are by [pair of inputs, unit, which of the pair]."""

    first: Annotated[Array, np.int16, MOST_INPUTS // 2, FIRST_UNITS, 2]
    second: Annotated[Array, np.int16, FIRST_UNITS // 2, SECOND_UNITS, 2]
    last: Annotated[Array, np.int16, MOST_OUTPUTS, SECOND_UNITS]
    first_biases: Annotated[Array, np.int32, FIRST_UNITS]
    second_biases: Annotated[Array, np.int32, SECOND_UNITS]
    last_biases: Annotated[Array, np.int32, MOST_OUTPUTS]


class Units(Record):
    inputs: Annotated[Array, np.int16, MOST_INPUTS]
    changes: Annotated[Array, np.int16, MOST_INPUTS]
    first_sums: Annotated[Array, np.int32, FIRST_UNITS]
    first: Annotated[Array, np.int16, FIRST_UNITS]
    second_sums: Annotated[Array, np.int32, SECOND_UNITS]
    second: Annotated[Array, np.int16, SECOND_UNITS]


def fill_network(network: Network, layers: Layers) -> None:
    for name, (weights, biases) in zip(("first", "second", "last"), layers, strict=True):
        stored = getattr(network, name)
        if name == "last":
            stored[: len(weights)] = weights
        else:
            for which in range(2):
                columns = weights[:, which::2].T
                stored[: len(columns), : len(weights), which] = columns
        getattr(network, f"{name}_biases")[: len(biases)] = biases


@inline
def as_input(value: int) -> int:
    return max(-LARGEST_INPUT, min(LARGEST_INPUT, value))


@inline
def feed(units: Units, at: int, values: Record, count: int) -> None:
    """Put a record of `count` Int32 into the inputs, from index `at`."""
    narrow_fields(units.inputs, at, values, count, LARGEST_INPUT)


@helper
def _run_layers(network: Network, units: Units, first_sums: Array, changes: Array) -> None:
    add_products(units.first_sums, first_sums, network.first, changes)
    rectify(units.first, units.first_sums, _FIRST_SHIFT, LARGEST_UNIT)
    add_products(units.second_sums, network.second_biases, network.second, units.first)
    rectify(units.second, units.second_sums, _SECOND_SHIFT, LARGEST_UNIT)


@inline
def run_hidden(network: Network, units: Units, inputs: int) -> None:
    for index in range(inputs):
        units.changes[index] = units.inputs[index]
    _run_layers(network, units, network.first_biases, units.changes)


@inline
def run_hidden_after(network: Network, units: Units, inputs: int, earlier: Units) -> None:
    """The same, but quicker if most inputs are as in `earlier`, which this network has run."""
    for index in range(inputs):
        units.changes[index] = units.inputs[index] - earlier.inputs[index]
    _run_layers(network, units, earlier.first_sums, units.changes)


@inline
def output(network: Network, units: Units, number: int) -> int:
    """After `run_hidden`."""
    return dot(network.last, number, units.second) + int(network.last_biases[number]) >> _LAST_SHIFT
