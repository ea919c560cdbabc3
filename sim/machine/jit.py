"""How game code is compiled: the decorators, and a disk cache that notices every edit."""

import hashlib
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

from numba.core import caching, codegen, compiler, errors, event, registry, types

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting is off.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

warnings.filterwarnings("ignore", "First-class function", errors.NumbaExperimentalFeatureWarning)


def _digest_sources() -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


SOURCE_DIGEST = _digest_sources()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own stamp covers one file, and would miss an edit to a callee or a constant."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = SOURCE_DIGEST

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs a recompile, not the run
            super().save_overload(signature, data)


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise each constant argument compiles a copy of its own.
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _LinkOnlyLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that only ever runs as part of a kernel, so is optimised and emitted only there.

    numba would do both for every function, together with all its callees: many times the wait.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)


class _LinkOnlyCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "helper")


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, or that is worth caching by itself."""
    return _cached(function, _OPTIONS)


def callback(function: Function) -> Function:
    """A kernel that can be passed to another as an argument."""
    return _cached(function, {**_OPTIONS, "no_cfunc_wrapper": False})


def _cached(function: Function, options: dict[str, Any]) -> Function:
    compiled = _Kernel(function, targetoptions={**options, "nopython": True, "nogil": True})
    with suppress(RuntimeError):  # no cache folder is writable: compile in each process
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it. From Python it runs as Python."""
    return _linked(function, forceinline=False)


def inline(function: Function) -> Function:
    """A helper that is always inlined."""
    return _linked(function, forceinline=True)


def _linked(function: Function, forceinline: bool) -> Function:
    options = {**_OPTIONS, "nopython": True, "no_cpython_wrapper": True, "forceinline": forceinline}
    compiled = _Kernel(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler)
    # numba types a global by `_numba_type_`, which holds the dispatcher only weakly.
    vars(function).update(_compiled=compiled, _numba_type_=types.Dispatcher(compiled))
    return function


class _CompileNotice(event.Listener):  # type: ignore[misc]
    told = False

    def on_start(self, started: Any) -> None:
        compiled = started.data["dispatcher"]
        # Helpers alone are also compiled into users' policies, on every run.
        is_kernel = isinstance(compiled, _Kernel) and "nogil" in compiled.targetoptions
        if is_kernel and not self.told:
            self.told = True
            print("Compiling the simulator; this is needed only once...", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
