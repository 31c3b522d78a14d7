"""Numba as a front end alone: it types and lowers each kernel, and goes no further.

Left to itself, it links every function with all that it calls, optimises that and compiles it for
this processor. For code that is then optimised as a whole, that is most of the time wasted.
"""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary, RuntimeLinker
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import lookup_environment
from numba.core.registry import CPUDispatcher, cpu_target

from .fingerprint import note_lowering
from .targets import ADDRESSES, LANES, host, simplify

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_our_subroutines: dict[Any, Any] = {}


class Code(NamedTuple):
    """An entry, in the form that is stored."""

    content: bytes
    """Bitcode, or an object file."""
    constants: dict[str, list[Any]]
    """Python objects that the code needs, by the variable that Numba reaches them through."""
    imports: list[str]
    """The symbols that the process must supply."""
    keepable: bool
    """False if the code is right only in this process."""


class _KeepingIR(JITCodeLibrary):
    """A library for Numba's own helpers, which keeps their IR from before it was optimised."""

    def finalize(self) -> None:
        self.own_ir = self._final_module.clone()
        super().finalize()


@contextmanager
def our_settings() -> Iterator[None]:
    """Set Numba up for our kernels, and put it back afterwards.

    The lock is held meanwhile, so that no other thread compiles a user's code with these settings.
    """
    context = cpu_target.target_context
    with global_compiler_lock, ExitStack() as undo:
        for owner, name, value in (
            (context.codegen(), "_library_class", _KeepingIR),
            # Numba would reuse for the user's code a subroutine that counts no references.
            (context, "cached_internal_func", _our_subroutines),
            # Our intrinsics cannot run as Python, so NUMBA_DISABLE_JIT is for the user's code only.
            (numba.config, "DISABLE_JIT", False),
        ):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        # Lowering makes many lasting objects, which the collector would walk again and again.
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        yield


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
        """Numba asks for this when a user's own function calls a kernel."""
        module = linked(self)
        host().adopt(module)
        called = {each.name for each in self.own_ir.functions if not each.is_declaration}
        for function in module.functions:
            if not function.is_declaration and function.name not in called:
                function.linkage = "internal"  # LLVM may then drop the checks for its errors.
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
    """A function that has IR but no machine code, so that only other Numba code can call it."""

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

    def compile(self, signature: Any) -> Any:
        with our_settings():
            return super().compile(signature)

    def lowered(self, kinds: tuple[Any, ...]) -> Any:
        """Numba's `CompileResult` for arguments of these types."""
        self.compile(kinds)
        return self.overloads[kinds]


def portable_code(kernel: Lowered, kinds: tuple[Any, ...]) -> Code:
    """Bitcode whose function `entry` runs the kernel on Python objects of these types."""
    result = kernel.lowered(kinds)
    library = Unlinked(result.library.codegen, "entry")
    library.add_linking_library(result.library)
    with our_settings():
        result.target_context.create_cpython_wrapper(
            library, result.fndesc, result.environment, result.call_helper, release_gil=True
        )
    module = linked(library)
    module.get_function(result.fndesc.llvm_cpython_wrapper_name).name = "entry"
    simplify(module, ["entry"])
    constants, keepable = {}, True
    for variable in module.global_variables:
        if environment := lookup_environment(variable.name):
            variable.linkage, constants[variable.name] = "external", environment.consts
        keepable &= not variable.name.startswith(ADDRESSES)
    values = (*module.functions, *module.global_variables)
    imports = [each.name for each in values if each.is_declaration and each.name != LANES]
    return Code(module.as_bitcode(), constants, imports, keepable)


def linked(*libraries: Any) -> Any:
    """One LLVM module with these libraries and all that they call, each once."""
    module, waiting, seen = llvm.parse_assembly(""), list(libraries), set()
    while waiting:
        library = waiting.pop()
        if not hasattr(library, "own_ir"):
            # Numba compiled this helper for the user's code, already linked with all that it calls.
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
