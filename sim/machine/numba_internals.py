"""The uses of numba's undocumented parts. A new series means rereading only this file,
and `vector_instructions`.
"""

import ctypes
import gc
import inspect
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from typing import Any, get_type_hints

from llvmlite import ir
from llvmlite.binding import Linkage, add_symbol
from numba import cloudpickle, types
from numba.core import caching, cgutils, codegen, compiler, errors, event, registry, serialize
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.experimental import jitclass
from numba.extending import intrinsic
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc

from dragulji.sim.base.progress import notice
from dragulji.sim.machine.kernel_files import KernelFiles
from dragulji.sim.machine.stamps import digest_of, sources_of

# numba pickles compiled functions with its own copy of cloudpickle, so that is the one to set up.
__all__ = ["TypingError", "cloudpickle", "tuple_setitem"]

TypingError = errors.TypingError
PythonFunction = Callable[..., Any]

# Kernels allocate nothing, so reference counting is off.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILER = " ".join(map(version, ("numba", "llvmlite", "numpy")))
_POINTER = "pointer to "  # begins the symbol that holds a shared kernel's address
_SUBJECTS = {
    "hand": "the meld search",
    "bots": "the players",
    "belief": "the sampler of hidden hands",
    "evaluation": "the judge of moves",
}

warnings.filterwarnings("ignore", "First-class function", errors.NumbaExperimentalFeatureWarning)


# Kernels, and their cache


def cached_kernel(function: PythonFunction, passable: bool = False, kind: Any = None) -> Any:
    # Left unsaid, `forceinline` would be taken from whichever caller came first.
    options = {**_OPTIONS, "nogil": True, "no_cfunc_wrapper": not passable, "forceinline": False}
    compiled = (kind or _Kernel)(function, targetoptions=options, pipeline_class=_KernelCompiler)
    with suppress(RuntimeError, OSError):  # no folder is writable, or there is no source file
        compiled._cache = _Cache(function)
    return compiled


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise each constant argument compiles a copy of its own.
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        # Once LLVM knows all their callers, it calls helpers more cheaply and drops unused ones.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                # Under its own name the loader would give it to users' code, which calls otherwise.
                function.name, function.linkage = f"{function.name}.own", Linkage.internal
        super()._optimize_final_module()


class _KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()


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


class _Compiling(event.Listener):  # type: ignore[misc]
    """Says what is being compiled, and pauses the garbage collector, which would take a tenth."""

    def __init__(self) -> None:
        self._depth, self._collected, self._told = 0, False, set[str]()

    def on_start(self, started: Any) -> None:
        compiled = started.data["dispatcher"]
        # Helpers alone are also compiled into users' policies, on every run.
        is_kernel = isinstance(compiled, _Kernel) and "nogil" in compiled.targetoptions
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


# Kernels that are compiled once, and that other kernels call through a pointer


def shared_kernel(function: PythonFunction, is_on_demand: bool) -> Any:
    shared = cached_kernel(function, kind=_SharedKernel)
    shared.is_on_demand, shared.pointer = is_on_demand, ctypes.c_void_p()
    shared.symbol = f"{_POINTER}{function.__module__}:{function.__name__}"
    add_symbol(shared.symbol, ctypes.addressof(shared.pointer))
    return shared


class _SharedKernel(_Kernel):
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


def _shared_callees(library: Any) -> list[list[str]]:
    names = (each.name for each in library._final_module.global_variables)
    return [name.removeprefix(_POINTER).split(":") for name in names if name.startswith(_POINTER)]


# Helpers, which exist only inside kernels


def link_into_callers(function: PythonFunction, forceinline: bool) -> None:
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": forceinline}
    compiled = _Kernel(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler)
    # numba types a global by `_numba_type_`, which holds the dispatcher only weakly.
    vars(function).update(_compiled=compiled, _numba_type_=types.Dispatcher(compiled))


class _LinkOnlyLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that only ever runs as part of a kernel, so is optimised and emitted only there.

    numba would do both for every function, together with all its callees: many times the wait.
    """

    def _optimize_functions(self, module: Any) -> None:
        """numba would set up its passes for each declaration too."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all its callees. Only kernels ask, so a callee is not copied at every level."""
        whole, libraries = self._final_module.clone(), list(dict.fromkeys(self._linking_libraries))
        for library in libraries:
            if isinstance(library, _LinkOnlyLibrary):
                whole.link_in(library._final_module, preserve=True)
                more = dict.fromkeys(library._linking_libraries)
                libraries += [each for each in more if each not in libraries]
        for library in libraries:
            if not isinstance(library, _LinkOnlyLibrary):
                whole.link_in(library._get_module_for_linking(), preserve=True)
        for function in whole.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr
        return whole

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)


class _LinkOnlyCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "helper")


# Users' functions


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


# Machine instructions


def _count_bits(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


def _trailing_zeros(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, b, __, args: b.cttz(args[0], cgutils.false_bit)


def _copy_record(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, cgutils.intp_t(1), target.size, align=4)

    return (types.void(target, source), generate) if target == source else None


def _fill_record(_: Any, target: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], cgutils.intp_t(target.size), args[1])

    return types.void(target, types.int8), generate


def _copy_head(_: Any, target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, 1, align=4)

    return (types.void(target, source, types.int64), generate) if target == source else None


def _clear_head(_: Any, target: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, *args, 0)

    return types.void(target, types.int64), generate


def _field_at(_: Any, record: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        fields = builder.bitcast(args[0], cgutils.int32_t.as_pointer())
        return builder.sext(builder.load(builder.gep(fields, [args[1]])), cgutils.intp_t)

    return types.int64(record, types.int64), generate


count_bits, trailing_zeros = intrinsic(_count_bits), intrinsic(_trailing_zeros)
copy_record, fill_record, field_at = map(intrinsic, (_copy_record, _fill_record, _field_at))
copy_head, clear_head = intrinsic(_copy_head), intrinsic(_clear_head)
