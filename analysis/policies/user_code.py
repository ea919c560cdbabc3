"""Users' decision functions: running their file, and fixing what a function means."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np
from numba import njit
from numba.extending import is_jitted

from dragulji.sim.base.errors import InputError


def run_policy_file(path: str, text: str) -> dict[str, Any]:
    """The names that the file defines."""
    file = str(Path(path).expanduser())
    # Under a module name that cannot be imported, its functions travel to a cluster by value.
    names: dict[str, Any] = {"__name__": "dragulji_user_policy", "__file__": file}
    try:
        with redirect_stdout(sys.stderr):  # standard output may be promised to JSON
            exec(compile(text, file, "exec"), names)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == file]
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"the policy file {path}{''.join(lines[-1:])}: {kind}{error}") from error
    return names


def frozen_function(decision: str, given: Any) -> tuple[Any, str]:
    """The function ready to compile, and a text that changes when its behaviour does.

    numba reads outer variables when it compiles: late, and again on each worker of a cluster.
    Copying them now makes a policy mean the same whenever and wherever it plays.
    """
    function = given.py_func if is_jitted(given) else given
    if not inspect.isfunction(function):
        raise InputError(f"{decision}= takes a function of the view, not {given!r}")
    if len(inspect.signature(function).parameters) != 1:
        raise InputError(f"{decision}= takes a function of one argument, the view")
    cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, dict(function.__globals__), closure=cells)
    return njit(boundscheck=True)(copy), " ".join(_fingerprint(function, set()))


def _fingerprint(value: Any, seen: set[int]) -> Iterator[str]:
    value = value.py_func if is_jitted(value) else value
    if isinstance(value, np.ndarray):
        yield hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, int | float | str | np.generic):
        yield repr(value)
    elif isinstance(value, tuple | frozenset):
        for item in value if isinstance(value, tuple) else sorted(value, key=repr):
            yield from _fingerprint(item, seen)
    elif isinstance(value, CodeType):
        yield f"{value.co_code!r}{value.co_names}"
        yield from _fingerprint(value.co_consts, seen)
    elif inspect.isfunction(value) and id(value) not in seen:
        seen.add(id(value))
        if not str(value.__module__).startswith(("dragulji.", "numba.", "numpy.")):
            outer = [value.__globals__.get(name) for name in _names_in(value.__code__)]
            outer += [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _fingerprint((value.__code__, value.__defaults__, *outer), seen)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
