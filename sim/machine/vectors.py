"""Help in using vector instructions.

LLVM makes them from a loop whose turns are independent, if it need not branch. Masks that are
loaded in such a loop should be cut to their bits, since signed numbers shift slowly there.

A network's arithmetic is spelt out instead. Its arrays must be fields of records, of fixed sizes.
"""

import numpy as np

from dragulji.sim.machine.jit import done_by, inline
from dragulji.sim.machine.numba_internals import vector_instructions
from dragulji.sim.machine.records import Array, Record, field_at

AT_ONCE = 4  # masks or floats in a vector


@inline
def whole_vectors(count: int) -> int:
    """Round up, so that no turns of a loop are left to be taken one by one."""
    return count + AT_ONCE - 1 & -AT_ONCE


@inline
def as_float(small: int) -> float:
    """Vectors convert only 32 bits."""
    return float(np.int32(small))


@done_by(vector_instructions.add_products)
def add_products(sums: Array, starts: Array, weights: Array, values: Array) -> None:
    """`weights[pair, unit]` is for two neighbouring values. Pairs of zeros cost nothing."""
    for unit in range(len(sums)):
        total = np.int64(starts[unit])
        for index in range(len(values)):
            total += np.int64(weights[index >> 1, unit, index & 1]) * values[index]
        sums[unit] = total


@done_by(vector_instructions.dot)
def dot(weights: Array, row: int, values: Array) -> int:
    total = 0
    for index in range(len(values)):
        total += np.int64(weights[row, index]) * values[index]
    return total


@done_by(vector_instructions.rectify)
def rectify(units: Array, sums: Array, shift: int, largest: int) -> None:
    for unit in range(len(sums)):
        units[unit] = max(0, min(largest, sums[unit] >> shift))


@done_by(vector_instructions.narrow_fields)
def narrow_fields(target: Array, at: int, record: Record, count: int, largest: int) -> None:
    """The record must be of just `count` Int32."""
    for index in range(count):
        target[at + index] = max(-largest, min(largest, field_at(record, index)))
