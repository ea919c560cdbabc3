"""Telling one version of a user's code from another, under any version of Python."""

import hashlib
import inspect
import platform
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from dragulji.analysis.policies.function_source import source_of
from dragulji.analysis.policies.user_code import (
    attributes_read,
    cell_values,
    code_within,
    is_library,
    is_users,
    outer_values,
)


@dataclass(frozen=True)
class Fingerprint:
    """Of a policy's functions, and of every function and value that they reach."""

    digest: str = ""
    of: str = "source"  # or "bytecode", if some function has no source, as at Python's prompt
    first_release: str = ""  # the digest that Dragulji 0.1 stored, which was always of bytecode

    def with_function(self, decision: str, function: Any) -> "Fingerprint":
        walk = _Walk()
        text = " ".join(walk.value(function, None))
        released = " ".join(_as_first_released(function, set()))
        return Fingerprint(
            _chained(self.digest, decision + text),
            self.of if walk.all_source else "bytecode",
            _chained(self.first_release, decision + released),
        )

    def with_text(self, text: str) -> "Fingerprint":
        digest, released = _chained(self.digest, text), _chained(self.first_release, text)
        return replace(self, digest=digest, first_release=released)

    def to_table(self) -> dict[str, str]:
        return {"digest": self.digest, "of": self.of}

    def matches(self, stored: Mapping[str, Any], python: str | None) -> bool | None:
        """Whether it is the one stored under that Python; None if there is no telling."""
        if stored["digest"] == (self.digest if "of" in stored else self.first_release):
            return True
        if "of" in stored and stored["of"] != self.of:
            return None
        comparable = stored.get("of") == "source" or python == platform.python_version()
        return False if comparable else None


def _chained(digest: str, text: str) -> str:
    return hashlib.sha256((digest + text).encode(errors="backslashreplace")).hexdigest()[:16]


class _Walk:
    def __init__(self) -> None:
        self.all_source = True
        self._seen: dict[object, int] = {}

    def value(self, value: Any, reader: CodeType | None) -> Iterator[str]:
        if is_jitted(value):
            value = value.py_func
        if isinstance(value, np.ndarray):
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


def _as_first_released(value: Any, seen: set[int]) -> Iterator[str]:
    """Stored runs hold digests of this text, so it must never change."""
    value = value.py_func if is_jitted(value) else value
    if isinstance(value, np.ndarray):
        yield hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, int | float | str | np.generic):
        yield repr(value)
    elif isinstance(value, tuple | frozenset):
        for item in value if isinstance(value, tuple) else sorted(value, key=repr):
            yield from _as_first_released(item, seen)
    elif isinstance(value, CodeType):
        yield f"{value.co_code!r}{value.co_names}"
        yield from _as_first_released(value.co_consts, seen)
    elif inspect.isfunction(value) and id(value) not in seen:
        seen.add(id(value))
        if not str(value.__module__).startswith(("dragulji.", "numba.", "numpy.")):
            names = [name for code in code_within(value.__code__) for name in code.co_names]
            outer = [*map(value.__globals__.get, names), *cell_values(value)]
            yield from _as_first_released((value.__code__, value.__defaults__, *outer), seen)
