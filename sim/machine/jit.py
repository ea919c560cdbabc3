"""The decorators that compile game code. Each could be plain `njit`, at a cost in time alone."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from dragulji.sim.machine.numba_internals.kernels import cached_kernel, link_into_callers
from dragulji.sim.machine.numba_internals.shared_kernels import shared_kernel
from dragulji.sim.machine.stamps import all_sources, digest_of

Function = TypeVar("Function", bound=Callable[..., Any])

SOURCE_DIGEST = digest_of(all_sources())


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, or that is worth caching by itself."""
    return cast(Function, cached_kernel(function))


def shared(function: Function) -> Function:
    """A kernel that is compiled once for all its callers. Its annotations give its types."""
    return cast(Function, shared_kernel(function, is_on_demand=False))


def on_demand(function: Function) -> Function:
    """A shared kernel that few jobs need. Those that do must first make it `ready`."""
    return cast(Function, shared_kernel(function, is_on_demand=True))


def ready(*kernels: Any) -> None:
    """Compile or load these kernels, which are `on_demand`."""
    for each in kernels:
        each.ready()


def callback(function: Function) -> Function:
    """A kernel that can be passed to another as an argument."""
    return cast(Function, cached_kernel(function, passable=True))


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it. From Python it runs as Python."""
    link_into_callers(function, forceinline=False)
    return function


def inline(function: Function) -> Function:
    """A helper that is always inlined."""
    link_into_callers(function, forceinline=True)
    return function


def done_by(instructions: Any) -> Callable[[Function], Function]:
    """A helper that these instructions stand in for. It cannot be called from Python."""

    def replace(function: Function) -> Function:
        return cast(Function, instructions)

    return replace
