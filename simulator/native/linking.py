"""Compiles a helper only as far as LLVM's input, for its caller to take in and optimise.

Numba would optimise each helper and make machine code of it, and do so again in each caller, all
the way up. Only the outermost code is ever run, so that was most of the time spent compiling.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _UnfinishedLibrary(JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class HelperCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _UnfinishedLibrary(codegen, function.__qualname__)
        return super().compile_extra(function)
