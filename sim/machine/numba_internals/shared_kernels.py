"""Kernels that are compiled once, and that other kernels call through a pointer."""

import ctypes
import inspect
from functools import cached_property
from typing import Any, get_type_hints

from llvmlite import ir
from llvmlite.binding import add_symbol
from numba import types
from numba.core import cgutils, registry
from numba.extending import intrinsic

from dragulji.sim.machine.numba_internals.kernels import (
    POINTER,
    Kernel,
    PythonFunction,
    cached_kernel,
)


def shared_kernel(function: PythonFunction, is_on_demand: bool) -> Any:
    shared = cached_kernel(function, kind=_SharedKernel)
    shared.is_on_demand, shared.pointer = is_on_demand, ctypes.c_void_p()
    shared.symbol = f"{POINTER}{function.__module__}:{function.__name__}"
    add_symbol(shared.symbol, ctypes.addressof(shared.pointer))
    return shared


class _SharedKernel(Kernel):
    """numba would copy a callee into each caller, and optimise it there all over again."""

    def link(self) -> None:
        """Do what a caller needs before it runs."""
        if not self.is_on_demand:
            self.ready()

    def ready(self) -> None:
        """Compile or load the code, and point the callers at it."""
        if not self.pointer:
            self.compile(self._signature)
            result = self.overloads[self._signature.args]
            name = result.fndesc.llvm_func_name
            self.pointer.value = result.library.get_pointer_to_function(name)

    @cached_property
    def _signature(self) -> Any:
        """It comes from the annotations, so a caller can be compiled without its callee."""
        *arguments, result = map(_annotated_type, get_type_hints(self.py_func).values())
        return result(*arguments)

    @cached_property
    def _numba_type_(self) -> Any:
        def typed(_: Any, *args: Any, **keywords: Any) -> Any:
            self.link()
            return self._signature, self._lower_call

        parameters = [*inspect.signature(self.py_func).parameters.values()]
        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        vars(typed)["__signature__"] = inspect.Signature([context, *parameters])
        self._call = intrinsic(typed)  # numba holds it only weakly
        typing = registry.cpu_target.typing_context
        typing.refresh()
        return typing.resolve_value_type(self._call)

    def _lower_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = context.call_conv.get_function_type(signature.return_type, signature.args)
        pointer = builder.module.globals.get(self.symbol) or ir.GlobalVariable(
            builder.module, kind.as_pointer(), self.symbol
        )
        callee = builder.load(pointer)
        if self.is_on_demand:
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, callee)):
                context.call_conv.return_user_exc(builder, RuntimeError, ("kernel not ready",))
        status, result = context.call_conv.call_function(
            builder, callee, signature.return_type, signature.args, args
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result


def _annotated_type(hint: Any) -> Any:
    if hasattr(hint, "_fields"):
        members = [*map(_annotated_type, get_type_hints(hint).values())]
        return types.BaseTuple.from_types(members, hint)
    plain = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}
    return plain[hint] if hint in plain else hint.numba_type()
