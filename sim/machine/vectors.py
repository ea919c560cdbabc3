"""A network's arithmetic, on arrays that are fields of records and so have fixed sizes.

Each function is what it says here. On a CPU the same is done by vector instructions.
"""

import numpy as np

from dragulji.sim.machine import numba_internals
from dragulji.sim.machine.jit import done_by
from dragulji.sim.machine.records import Array, Record, field_at


@done_by(numba_internals.add_products)
def add_products(sums: Array, starts: Array, weights: Array, values: Array) -> None:
    """`weights[pair, unit]` is for two neighbouring values. Pairs of zeros cost nothing."""
    for unit in range(len(sums)):
        total = np.int64(starts[unit])
        for index in range(len(values)):
            total += np.int64(weights[index >> 1, unit, index & 1]) * values[index]
        sums[unit] = total


@done_by(numba_internals.rectify)
def rectify(units: Array, sums: Array, shift: int, largest: int) -> None:
    for unit in range(len(sums)):
        units[unit] = max(0, min(largest, sums[unit] >> shift))


@done_by(numba_internals.narrow_fields)
def narrow_fields(target: Array, at: int, record: Record, count: int, largest: int) -> None:
    """The record must be of just `count` Int32."""
    for index in range(count):
        target[at + index] = max(-largest, min(largest, field_at(record, index)))
