"""Numba as a front end alone: it types and lowers each kernel, and goes no further.

Left to itself, it links every function with all that it calls, optimises that and compiles it for
this processor. For code that is then optimised as a whole, that is most of the time wasted.
"""

import gc
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary, RuntimeLinker
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher, cpu_target

from .fingerprint import note_lowering
from .targets import host

_RARELY = 200_000


class _Keeping(JITCodeLibrary):
    """For Numba's own helpers, whose IR would otherwise be left fit only for this processor."""

    def finalize(self) -> None:
        self.own_ir = self._final_module.clone()
        super().finalize()


cpu_target.target_context.codegen()._library_class = _Keeping


class Unlinked(JITCodeLibrary):
    """One function's IR, and a list of the libraries that it calls."""

    @property
    def own_ir(self) -> Any:
        return self._final_module

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a user's own Numba function, which optimises a copy of all this with itself."""
        module = linked(self)
        host().adopt(module)
        called = {each.name for each in self.own_ir.functions if not each.is_declaration}
        for function in module.functions:
            if not function.is_declaration and function.name not in called:
                function.linkage = "internal"  # So that LLVM may drop the checks of its status.
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and value.linkage == llvm.Linkage.external:
                value.linkage = "linkonce_odr"
        return module


class _LowerOnly(Compiler):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        flags = self.state.flags
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        self.state.library = Unlinked(self.state.targetctx.codegen(), "kernel")


class Lowered(CPUDispatcher):
    """A function that other Numba code can call."""

    def __init__(self, function: Any, local_types: Any, options: Any) -> None:
        super().__init__(function, local_types, options, _LowerOnly)

    def get_call_template(self, kinds: Any, named: Any) -> Any:
        # Numba would lower a function again for each constant that is passed to it.
        return super().get_call_template(tuple(map(numba.types.unliteral, kinds)), named)

    def add_overload(self, result: Any) -> None:
        # With no machine code, any object serves as the name by which callers find the IR.
        result = self.overloads[result.signature.args] = result._replace(entry_point=object())
        self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        note_lowering(self)

    def lowered(self, kinds: tuple[Any, ...]) -> Any:
        """Numba's `CompileResult` for arguments of these types."""
        # Our intrinsics cannot run as Python, so NUMBA_DISABLE_JIT is only for the user's own code.
        disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        # Lowering makes many lasting objects, which the collector would walk again and again.
        thresholds = gc.get_threshold()
        gc.set_threshold(_RARELY)
        try:
            self.compile(kinds)
        finally:
            gc.set_threshold(*thresholds)
            numba.config.DISABLE_JIT = disabled
        return self.overloads[kinds]


def with_python_wrapper(result: Any) -> Any:
    """A module whose function `entry` takes and returns Python's objects."""
    library = Unlinked(result.library.codegen, "entry")
    library.add_linking_library(result.library)
    result.target_context.create_cpython_wrapper(
        library, result.fndesc, result.environment, result.call_helper, release_gil=True
    )
    module = linked(library)
    module.get_function(result.fndesc.llvm_cpython_wrapper_name).name = "entry"
    return module


def linked(*libraries: Any) -> Any:
    """One LLVM module with these libraries and all that they call, each once."""
    module, waiting, seen = llvm.parse_assembly(""), list(libraries), set()
    while waiting:
        library = waiting.pop()
        if not hasattr(library, "own_ir"):  # Numba had it already, linked with all that it calls.
            module.link_in(library._get_module_for_linking(), preserve=True)
        elif library not in seen:
            seen.add(library)
            module.link_in(library.own_ir, preserve=True)
            waiting += library._linking_libraries
    # Kernels that call each other in a ring do so through pointers, which Numba would set later.
    variables = {each.name for each in module.global_variables}
    for name in [each.name for each in module.functions]:
        if (pointer := RuntimeLinker.PREFIX + name) in variables:
            text = f'declare void @"{name}"() @"{pointer}" = constant ptr @"{name}"'
            module.link_in(llvm.parse_assembly(text))
    return module
