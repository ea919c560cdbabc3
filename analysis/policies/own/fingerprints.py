"""Telling one version of a user's code from another, under any version of Python."""

import hashlib
import inspect
import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from dragulji.analysis.policies.own.function_source import source_of
from dragulji.analysis.policies.own.parameters import Parameter
from dragulji.analysis.policies.own.python_view import PythonView
from dragulji.analysis.policies.own.user_code import (
    attributes_read,
    cell_values,
    code_within,
    is_installed,
    is_library,
    is_users,
    outer_values,
)
from dragulji.sim.machine.numba_internals.users_functions import jitable_options

_MOST_PARTS = 2_000_000  # of objects; what lies beyond is left to the stored rows


@dataclass(frozen=True)
class Fingerprint:
    """Of a policy's functions, and of every function and value that they reach."""

    digest: str = ""
    of: str = "source"  # or "bytecode", if some function has no source, as at Python's prompt
    objects: str = ""  # of the lists, models and so on that plain Python reaches, if any

    def with_function(self, decision: str, function: Any) -> "Fingerprint":
        walk = _Walk(function)
        text = " ".join(walk.value(function, None))
        objects = self.objects
        if walk.met_objects:
            objects = _chained(objects, decision + _ObjectWalk(function).digest())
        return Fingerprint(
            _chained(self.digest, decision + text),
            self.of if walk.all_source else "bytecode",
            objects,
        )

    def with_text(self, text: str) -> "Fingerprint":
        return replace(self, digest=_chained(self.digest, text))

    def to_table(self) -> dict[str, str]:
        table = {"digest": self.digest, "of": self.of}
        return table | ({"objects": self.objects} if self.objects else {})

    def matches(self, stored: Mapping[str, Any], python: str | None) -> bool | None:
        """Whether it is the one stored under that Python; None if there is no telling."""
        if stored["digest"] == self.digest:
            return bool(stored.get("objects", self.objects) == self.objects)
        if stored.get("of") != self.of:
            return None
        comparable = stored.get("of") == "source" or python == platform.python_version()
        return False if comparable else None


def _chained(digest: str, text: str) -> str:
    return hashlib.sha256((digest + text).encode(errors="backslashreplace")).hexdigest()[:16]


class _Walk:
    def __init__(self, decision: object) -> None:
        self._decision = decision
        self.all_source, self.met_objects = True, False
        self._seen: dict[object, int] = {}

    def value(self, value: Any, reader: CodeType | None) -> Iterator[str]:
        if is_jitted(value):
            value = value.py_func
        elif value is not self._decision and _is_packaged_python(value):
            yield value.__name__
            return
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield f"{value.dtype.str}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        elif isinstance(value, np.generic):
            yield f"{value.dtype.str}{value.tobytes().hex()}"
        elif isinstance(value, Enum):
            yield from self.value((value.name, value.value), reader)
        elif isinstance(value, int | float | complex | str | bytes | None):
            yield ascii(value)
        elif isinstance(value, tuple | frozenset):
            yield f"{len(value)}{getattr(value, '_fields', '')}"
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                yield from self.value(item, reader)
        elif isinstance(value, ModuleType) and reader and not is_library(value.__name__):
            yield from self._once((id(value), id(reader)), self._module(value, reader))
        elif is_users(value):
            yield from self._once(id(value), self._function(value))
        elif isinstance(value, type) and not is_library(value.__module__):
            yield from self._once(id(value), self._class(value))
        elif is_users(inner := getattr(value, "__wrapped__", None)):  # @vectorize and the like
            yield from self.value(inner, reader)
        elif inspect.isfunction(value) or inspect.isbuiltin(value) or isinstance(value, np.ufunc):
            yield value.__name__
        elif not isinstance(value, ModuleType | type | CodeType | Parameter | PythonView):
            yield from self._object(value)

    def _object(self, value: object) -> Iterator[str]:
        self.met_objects = True
        yield from ()

    def _once(self, key: object, parts: Iterator[str]) -> Iterator[str]:
        if key in self._seen:
            yield f"#{self._seen[key]}"
        else:
            self._seen[key] = len(self._seen)
            yield from parts

    def _function(self, function: FunctionType) -> Iterator[str]:
        code = function.__code__
        if source := source_of(code):
            yield source
        else:
            self.all_source = False
            for each in code_within(code):
                yield f"{each.co_code!r}{each.co_names}"
                yield from self.value(each.co_consts, None)
        outer = (*outer_values(function).items(), *cell_values(function))
        yield from self.value((function.__defaults__, outer), code)

    def _module(self, module: ModuleType, reader: CodeType) -> Iterator[str]:
        yield from self.value(tuple(attributes_read(module, reader).items()), reader)

    def _class(self, kind: type) -> Iterator[str]:
        if issubclass(kind, Enum):
            yield from self.value(tuple(kind), None)
        elif issubclass(kind, tuple):
            yield str(getattr(kind, "_fields", ""))
        elif hasattr(kind, "class_type"):  # a jitclass
            yield from self.value(tuple(sorted(kind.class_type.jit_methods.items())), None)
        else:
            self.met_objects = True


class _ObjectWalk(_Walk):
    """Goes into objects as well, by what pickle would store of them, though not by its bytes."""

    def __init__(self, decision: object) -> None:
        super().__init__(decision)
        self._alive: list[object] = []  # so that no `id` is used twice

    def digest(self) -> str:
        digest = hashlib.sha256()
        with suppress(RecursionError):
            for part in islice(self.value(self._decision, None), _MOST_PARTS):
                digest.update(part.encode(errors="backslashreplace") + b" ")
        return digest.hexdigest()

    def value(self, value: Any, reader: CodeType | None) -> Iterator[str]:
        if isinstance(value, np.ndarray) and value.dtype.names:  # its padding is arbitrary
            value = tuple(value[name] for name in value.dtype.names)
        elif isinstance(value, MethodType):
            value = value.__func__, value.__self__
        return super().value(value, reader)

    def _object(self, value: object) -> Iterator[str]:
        self._alive.append(value)
        return self._once(id(value), self._contents(value))

    def _contents(self, value: Any) -> Iterator[str]:
        yield type(value).__qualname__
        if type(value) is set:  # which is pickled in an order that differs between processes
            yield from self.value(frozenset(value), None)
            return
        yield from self.value(value.fget if isinstance(value, property) else type(value), None)
        try:
            reduced = value.__reduce_ex__(2)
        except Exception:  # such as a lock or an open file
            return
        for part in reduced[1:] if isinstance(reduced, tuple) else ():
            yield from self.value(tuple(part) if isinstance(part, Iterator) else part, None)

    def _class(self, kind: type) -> Iterator[str]:
        yield kind.__qualname__
        for each in kind.__mro__:
            file = getattr(sys.modules.get(each.__module__), "__file__", None) or ""
            if not (is_library(each.__module__) or is_installed(file)):
                members = [
                    (name, getattr(member, "__func__", member))
                    for name, member in sorted(vars(each).items())
                    if name in ("__call__", "__getitem__") or not name.startswith(("__", "_abc"))
                ]
                yield from self.value(tuple(members), None)


def _is_packaged_python(value: object) -> bool:
    """Whether it is a function of an installed package, and never compiled: no code of a user's."""
    return (
        is_users(value)
        and is_installed(value.__code__.co_filename)
        and jitable_options(value) is None
    )
