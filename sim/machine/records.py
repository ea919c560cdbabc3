"""Mutable state for kernels: numpy records, declared as annotated classes so mypy checks their use.

A record is passed by pointer and needs no reference counting. From Python, a field named like an
attribute of numpy scalars (size, round...) cannot be reached with a dot.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numba import from_dtype

from dragulji.sim.machine.numba_internals import instructions

Int32 = Annotated[int, np.int32]
Array = Any  # declare as Annotated[Array, element type, *shape]


class Record:
    """Base of the declarations. Instances come from `new`, never from calling the class."""

    @classmethod
    def numba_type(cls: Any) -> Any:
        return from_dtype(dtype_of(cls))


Kind = TypeVar("Kind", bound=Record)


@cache
def dtype_of(declared: Any) -> np.dtype[Any]:
    if get_origin(declared) is Annotated:
        _, element, *shape = get_args(declared)
        return np.dtype((dtype_of(element), tuple(shape)))
    if issubclass(declared, Record):
        hints = get_type_hints(declared, include_extras=True)
        return np.dtype([(name, dtype_of(hint)) for name, hint in hints.items()], align=True)
    return np.dtype({int: np.int64, float: np.float64}.get(declared, declared))


@cache
def _dotted_dtype(declared: Any) -> np.dtype[Any]:
    """Its elements have their fields as attributes. numpy is slow to convert a large one."""
    return np.dtype((np.record, dtype_of(declared)))


def new_array(declared: Any, size: int) -> Any:
    return np.zeros(size, _dotted_dtype(declared)).view(np.recarray)


def new(declared: type[Kind]) -> Kind:
    return cast(Kind, np.zeros(1, _dotted_dtype(cast(Any, declared)))[0])


# Plain assignment of a record compiles to one move per byte.
copy_record: Callable[[Any, Any], None] = instructions.copy_record
# Set every whole number in a record to 0, or to -1.
fill_record: Callable[[Any, int], None] = instructions.fill_record
# The nth field of a record that holds nothing but Int32.
field_at: Callable[[Any, int], int] = instructions.field_at
# Copy or zero only the first `size` bytes, of a record that ends in a long and mostly unused array.
copy_head: Callable[[Any, Any, int], None] = instructions.copy_head
clear_head: Callable[[Any, int], None] = instructions.clear_head
