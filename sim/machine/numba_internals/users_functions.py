"""What it takes to inspect, check and pickle the functions that users compile themselves."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import cloudpickle, types
from numba.core import errors, registry
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.experimental import jitclass
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc

from dragulji.sim.machine.numba_internals.kernels import PythonFunction

# numba pickles compiled functions with its own copy of cloudpickle, so that is the one to set up.
__all__ = ["TypingError", "cloudpickle", "tuple_setitem"]

TypingError = errors.TypingError


def jitable_options(function: PythonFunction) -> dict[str, Any] | None:
    """The options given to `register_jitable`, or None if the function does not have it."""
    context = registry.cpu_target.typing_context
    context.refresh()
    with suppress(ValueError, TypingError):
        for template in getattr(context.resolve_value_type(function), "templates", ()):
            if "register_jitable" in repr(getattr(template, "_overload_func", "")):
                return dict(template._jit_options)
    return None


def declared_signatures(compiled: Any) -> list[Any]:
    """Those written in its decorator, to which its arguments and result are converted."""
    return [] if compiled._can_compile else list(compiled.nopython_signatures)


def compiled_later(
    function: PythonFunction, signatures: list[Any], local_types: Any, options: dict[str, Any]
) -> Any:
    """As `njit(signatures, ...)`, but it waits for a caller, by when its globals are complete."""
    vars(function)["signatures"] = signatures
    return _CompiledLater(function, local_types, {**options, "nopython": True})


class _CompiledLater(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        if self._can_compile and self.py_func.signatures:
            for signature in self.py_func.signatures:
                self.compile(signature)
            self.disable_compile()
        return super().get_call_template(args, kws)

    def _reduce_states(self) -> Any:
        return super()._reduce_states() | {"can_compile": True, "sigs": []}


def ufunc_kernel(value: object) -> Any:
    """Return the Python function behind `@vectorize` or `@guvectorize`, or else None."""
    return value._dispatcher.py_func if isinstance(value, DUFunc | GUFunc) else None


def checked_ufunc(ufunc: Any, function: PythonFunction) -> Any:
    """Return a ufunc with the same signatures, made from `function` with its indexes checked."""
    options = {"targetoptions": {"nopython": True, "boundscheck": True}}
    if isinstance(ufunc, GUFunc):
        layout = ufunc.gufunc_builder.signature
        made = _RaisingGUFunc(function, layout, is_dynamic=ufunc.is_dynamic, **options)
    else:
        made = _RaisingDUFunc(function, **options)
    if ufunc._frozen:
        for signature in ufunc._dispatcher.overloads:
            made.add(signature)
        made.disable_compile()
    return made.build_ufunc()


class _RaisingDUFunc(DUFunc):  # type: ignore[misc]
    def _initialize(self, *args: Any, **keywords: Any) -> None:
        super()._initialize(*args, **keywords)
        _pass_on_exceptions(self._lower_me)


class _RaisingGUFunc(GUFunc):  # type: ignore[misc]
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        _pass_on_exceptions(self._lower_me)


def _pass_on_exceptions(lowerer: Any) -> None:
    """Make compiled callers of a ufunc raise its exceptions, which numba drops."""

    def generate(kernel: Any, *args: Any) -> Any:
        inner, outer = kernel.inner_sig, kernel.outer_sig
        cast = [kernel.cast(*each) for each in zip(args, outer.args, inner.args, strict=False)]
        kernel.context.add_linking_libs([kernel.cres.library])
        result = kernel.context.call_internal(kernel.builder, kernel.cres.fndesc, inner, cast)
        return kernel.cast(result, inner.return_type, outer.return_type)

    lowerer.kernel = type("RaisingKernel", (lowerer.kernel,), {"generate": generate})


def jitclass_functions(class_type: Any) -> list[Any]:
    return [each.py_func for each in _methods_of(class_type)]


def checked_jitclass(class_type: Any, copies: dict[Any, Any], checked: Callable[[Any], Any]) -> Any:
    """Return a jitclass of the `copies` of its functions, with their indexes checked.

    `checked` gives the jitclass that stands for that of a field.
    """
    members = {name: copies[each.py_func] for name, each in class_type.jit_methods.items()}
    for name, each in class_type.jit_static_methods.items():
        members[name] = staticmethod(copies[each.py_func])
    for name, ways in class_type.jit_props.items():
        members[name] = property(**{f"f{way}": copies[each.py_func] for way, each in ways.items()})
    fields = [
        (name, checked(kind.class_type).class_type.instance_type)
        if isinstance(kind, types.ClassInstanceType)
        else (name, kind)
        for name, kind in class_type.struct.items()
    ]
    made = jitclass(fields)(type(class_type.class_name, (), members))
    for method in _methods_of(made.class_type):
        method.targetoptions["boundscheck"] = True
    return made


def _methods_of(class_type: Any) -> list[Any]:
    tables = class_type.jit_methods, class_type.jit_static_methods, *class_type.jit_props.values()
    return [method for table in tables for method in table.values()]
