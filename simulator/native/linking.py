"""Compiles a helper only as far as LLVM's input, for its outermost caller to take in and optimise.

Numba would link and optimise each helper and make machine code of it, and do so again in each
caller, all the way up. Only the outermost code is ever run, and the rest doubles the wait.
"""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes


class _UnfinishedLibrary(JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda name, environment: None)
    is_inlined = False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if self.is_inlined and not function.is_declaration and function.name.startswith("_ZN"):
                function.add_function_attribute("alwaysinline")

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. Callers come first, as the linker drops what is not called."""
        libraries = reversed([*_callees_first(self, set())])
        whole, *called = map(JITCodeLibrary._get_module_for_linking, libraries)
        whole = whole.clone()
        for module in called:
            whole.link_in(module, preserve=True)
        return whole


def _callees_first(library: Any, seen: set[Any]) -> Iterator[Any]:
    if library not in seen:
        seen.add(library)
        if isinstance(library, _UnfinishedLibrary):
            for callee in library._linking_libraries:
                yield from _callees_first(callee, seen)
        yield library


class HelperCompiler(Compiler):  # type: ignore[misc]
    is_inlined = False

    def define_pipelines(self) -> Any:
        """Helpers have no arrays and no inner functions, and looking for them takes a second."""
        (pipeline,) = super().define_pipelines()
        needless = NopythonRewrites, InlineClosureLikes
        pipeline.passes = [each for each in pipeline.passes if each[0] not in needless]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        library = _UnfinishedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library, library.is_inlined = library, self.is_inlined
        return super().compile_extra(function)


class InlinedHelperCompiler(HelperCompiler):
    """Numba's flag `forceinline` would have it compile callees again for each kind of caller."""

    is_inlined = True


class _WholeLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """LLVM simplifies the calls of a function only if it knows all its callers."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class OutermostCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _WholeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
