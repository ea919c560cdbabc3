"""Users' decision functions: fixing what they mean, and making them safe to run.

numba reads outer variables when it compiles: late, and again on each worker of a cluster. And it
checks an index only in a function that asks for it. So a policy holds its own copy of the function
and of all that it reaches, with every index checked.
"""

import builtins
import dis
import sys
import sysconfig
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np
from numba.extending import is_jitted

from dragulji.sim.base.errors import InputError
from dragulji.sim.machine.numba_internals.users_functions import (
    checked_jitclass,
    checked_ufunc,
    compiled_later,
    declared_signatures,
    jitable_options,
    jitclass_functions,
    ufunc_kernel,
)

# No module can be imported under this name, so its functions travel to a cluster by value.
USER_MODULE = "dragulji_user_policy"
_LIBRARIES = {"dragulji", "numba", "numpy", *sys.stdlib_module_names}
# An error raised in a parallel loop is lost.
_CHECKED = {"boundscheck": True, "parallel": False}


def frozen_function(function: FunctionType) -> Any:
    """The function ready to compile."""
    return _Freezer().function(function, [], {}, {})


def is_library(module: object) -> bool:
    """Whether the module of this name is one that Python, numba or Dragulji answers for."""
    return str(module).partition(".")[0] in _LIBRARIES


def is_installed(file: str) -> bool:
    """Whether the file belongs to Python or to an installed package."""
    return "-packages" in file or file.startswith((sysconfig.get_path("stdlib"), "<frozen"))


def is_users(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and not is_library(value.__module__)


def outer_values(function: FunctionType) -> dict[str, Any]:
    """The global variables that it reads, by name."""
    names = {
        step.argval
        for code in code_within(function.__code__)
        for step in dis.get_instructions(code)
        if step.opname == "LOAD_GLOBAL"
    }
    return {name: function.__globals__[name] for name in sorted(names & {*function.__globals__})}


def attributes_read(module: ModuleType, reader: CodeType) -> dict[str, Any]:
    names = {name for code in code_within(reader) for name in code.co_names}
    return {name: getattr(module, name) for name in sorted(names) if hasattr(module, name)}


def cell_values(function: FunctionType) -> Iterator[Any]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield cell.cell_contents
        except ValueError:
            raise InputError(
                f"{function.__name__} uses {name}, which has no value yet; "
                "make the Policy after giving it one"
            ) from None


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def _blank_copy(function: FunctionType) -> FunctionType:
    """Copy the code, without the values that it reads."""
    cells = tuple(CellType() for _ in function.__code__.co_freevars)
    # With no module name, numba looks for no module, and can link a recursive call.
    copy = FunctionType(function.__code__, {"__builtins__": builtins}, closure=cells)
    copy.__qualname__, copy.__module__ = function.__qualname__, None  # type: ignore[assignment]
    copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return copy


class _Freezer:
    """Copies each thing once, so that functions that call each other still do."""

    def __init__(self) -> None:
        self._copies: dict[object, Any] = {}

    def function(
        self,
        function: FunctionType,
        signatures: list[Any],
        local_types: Any,
        options: dict[str, Any],
        known_as: object = None,
    ) -> Any:
        copy = _blank_copy(function)
        compiled = compiled_later(copy, signatures, local_types, options | _CHECKED)
        self._copies[id(known_as)] = compiled
        self._fill(copy, function)
        return compiled

    def _fill(self, copy: FunctionType, function: FunctionType) -> None:
        code = function.__code__
        copy.__defaults__ = self._value(function.__defaults__, code)
        for name, value in outer_values(function).items():
            copy.__globals__[name] = self._value(value, code)
        for cell, value in zip(copy.__closure__ or (), cell_values(function), strict=True):
            cell.cell_contents = self._value(value, code)

    def _ufunc(self, ufunc: Any, function: FunctionType) -> Any:
        copy = _blank_copy(function)
        self._fill(copy, function)
        return self._copies.setdefault(id(ufunc), checked_ufunc(ufunc, copy))

    def _jitclass(self, class_type: Any) -> Any:
        if id(class_type) not in self._copies:
            copies = {each: _blank_copy(each) for each in jitclass_functions(class_type)}
            self._copies[id(class_type)] = checked_jitclass(class_type, copies, self._jitclass)
            for function, copy in copies.items():
                self._fill(copy, function)
        return self._copies[id(class_type)]

    def _value(self, value: Any, reader: CodeType) -> Any:
        if value is not None and id(value) in self._copies:
            return self._copies[id(value)]
        if isinstance(value, np.ndarray):
            return self._copies.setdefault(id(value), value.copy(order="K"))
        if isinstance(value, tuple):
            items = [self._value(item, reader) for item in value]
            return type(value)._make(items) if hasattr(value, "_make") else tuple(items)
        if isinstance(value, ModuleType) and not is_library(value.__name__):
            return self._module(value, reader)
        if is_jitted(value) and is_users(value.py_func) and value.targetoptions.get("nopython"):
            signatures = declared_signatures(value)
            return self.function(
                value.py_func, signatures, value.locals, value.targetoptions, value
            )
        if is_users(value) and (options := jitable_options(value)) is not None:
            return self.function(value, [], {}, options, value)
        if is_users(function := ufunc_kernel(value)):
            return self._ufunc(value, function)
        if isinstance(value, type) and hasattr(value, "class_type"):
            return self._jitclass(value.class_type)
        return value

    def _module(self, module: ModuleType, reader: CodeType) -> Any:
        """A stand-in that holds what this function takes from the module."""
        key = (id(module), id(reader))
        if key not in self._copies:
            copy = self._copies[key] = ModuleType(f"{USER_MODULE}.{module.__name__}")
            for name, value in attributes_read(module, reader).items():
                setattr(copy, name, self._value(value, reader))
        return self._copies[key]


def names_within(function: FunctionType) -> set[str]:
    """Return the names that it uses, with those of the users' functions that it reaches."""
    names: set[str] = set()
    reached = [function]
    for each in reached:
        names.update(name for code in code_within(each.__code__) for name in code.co_names)
        values = [*outer_values(each).values(), *cell_values(each)]
        for module in [value for value in values if isinstance(value, ModuleType)]:
            values += attributes_read(module, each.__code__).values()
        for value in (each.py_func if is_jitted(each) else each for each in values):
            names.update([value.__name__] if isinstance(value, FunctionType) else [])
            reached += [value] * (is_users(value) and value not in reached)
    return names
