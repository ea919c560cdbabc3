"""numba's compiler, less the work that game code does not need. It only shortens the wait."""

from functools import cache
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage, create_pass_builder, create_pipeline_tuning_options
from numba import types
from numba.core import codegen, compiler

# Each of numba's passes spells out its arguments' types, and large records made that a tenth of
# the wait. A type never changes, so remembering its text changes nothing else.
types.Record.__repr__ = cache(types.Record.__repr__)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only tidy up, since the whole kernel is optimised later, and skip declarations."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)


class _KernelLibrary(_Library):
    def _optimize_final_module(self) -> None:
        # Once LLVM knows all their callers, it calls helpers more cheaply and drops unused ones.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                # Under its own name the loader would give it to users' code, which calls otherwise.
                function.name, function.linkage = f"{function.name}.own", Linkage.internal
        # numba's first run of passes is for reference counts, and unrolling gains nothing here.
        tuning = create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = True
        tuning.loop_unrolling = tuning.loop_interleaving = False
        builder = create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()


class _LinkOnlyLibrary(_Library):
    """Code that only ever runs as part of a kernel, so is optimised and emitted only there.

    numba would do both for every function, together with all its callees: many times the wait.
    """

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


class HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "helper")
