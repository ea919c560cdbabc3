"""Kernels, which are cached on disk, and helpers, which exist only inside them."""

import gc
import inspect
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from numba import types
from numba.core import caching, errors, event, registry, serialize

from dragulji.sim.base.progress import notice
from dragulji.sim.machine.kernel_files import KernelFiles
from dragulji.sim.machine.numba_internals.pipelines import HelperCompiler, KernelCompiler
from dragulji.sim.machine.stamps import digest_of, sources_of

PythonFunction = Callable[..., Any]

# Kernels allocate nothing, so reference counting is off.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILER = " ".join(map(version, ("numba", "llvmlite", "numpy")))
POINTER = "pointer to "  # begins the symbol that holds a shared kernel's address
_SUBJECTS = {
    "hand": "the meld search",
    "bots": "the players",
    "belief": "the sampler of hidden hands",
    "evaluation": "the judge of moves",
}

warnings.filterwarnings("ignore", "First-class function", errors.NumbaExperimentalFeatureWarning)


def cached_kernel(function: PythonFunction, passable: bool = False, kind: Any = None) -> Any:
    # Left unsaid, `forceinline` would be taken from whichever caller came first.
    options = {**_OPTIONS, "nogil": True, "no_cfunc_wrapper": not passable, "forceinline": False}
    compiled = (kind or Kernel)(function, targetoptions=options, pipeline_class=KernelCompiler)
    with suppress(RuntimeError, OSError):  # no folder is writable, or there is no source file
        compiled._cache = _Cache(function)
    return compiled


def link_into_callers(function: PythonFunction, forceinline: bool) -> None:
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": forceinline}
    compiled = Kernel(function, targetoptions=options, pipeline_class=HelperCompiler)
    # numba types a global by `_numba_type_`, which holds the dispatcher only weakly.
    vars(function).update(_compiled=compiled, _numba_type_=types.Dispatcher(compiled))


class Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise each constant argument compiles a copy of its own.
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


@cache
def _digest_at_import(module: Path) -> str:
    return digest_of(sources_of(module))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own stamp covers one file, and would miss an edit to a callee or a constant."""

    def __init__(self, function: PythonFunction) -> None:
        super().__init__(function)
        self._module = Path(inspect.getfile(function))
        self._digest = _digest_at_import(self._module)
        name = f"{self._module.stem}.{function.__name__}.{sys.implementation.cache_tag}"
        self._files = KernelFiles(Path(self.cache_path), name, f"{self._digest} {_COMPILER}")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would refresh the context here, importing all that it can compile and scipy too.
        code = self._files.read(repr(self._index_key(signature, context.codegen())))
        if code is None:
            return None
        callees, compiled = pickle.loads(code)
        for module, name in callees:
            getattr(import_module(module), name).link()
        return self._impl.rebuild(context, compiled)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            # After an edit, this process may hold some of the old code and some of the new.
            unedited = digest_of(sources_of(self._module)) == self._digest
            if unedited and self._impl.check_cachable(result):
                self._impl.locator.ensure_cache_path()
                key = repr(self._index_key(signature, result.codegen))
                stored = _shared_callees(result.library), self._impl.reduce(result)
                self._files.write(key, serialize.dumps(stored))


def _shared_callees(library: Any) -> list[list[str]]:
    names = (each.name for each in library._final_module.global_variables)
    return [name.removeprefix(POINTER).split(":") for name in names if name.startswith(POINTER)]


class _Compiling(event.Listener):  # type: ignore[misc]
    """Says what is being compiled, and pauses the garbage collector, which would take a tenth."""

    def __init__(self) -> None:
        self._depth, self._collected, self._told = 0, False, set[str]()

    def on_start(self, started: Any) -> None:
        compiled = started.data["dispatcher"]
        # Helpers alone are also compiled into users' policies, on every run.
        is_kernel = isinstance(compiled, Kernel) and "nogil" in compiled.targetoptions
        if is_kernel and not self._depth:
            package = compiled.__module__.rpartition(".")[0].rpartition(".")[2]
            subject = _SUBJECTS.get(package, "the simulator")
            if subject not in self._told:
                self._told.add(subject)
                notice(f"Compiling {subject}; this is needed only once...")
            self._collected = gc.isenabled()
            gc.disable()
        self._depth += bool(is_kernel or self._depth)

    def on_end(self, ended: Any) -> None:
        if self._depth == 1 and self._collected:
            gc.enable()
        self._depth = max(0, self._depth - 1)


event.register("numba:compile", _Compiling())
