"""From lowered IR to bitcode that suits any 64-bit processor, and from that to machine code."""

from collections.abc import Container
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core.registry import cpu_target

LANES = "vector_lanes"
"""A constant that bitcode leaves open: how many float32s the processor's vectors hold."""
ADDRESSES = "numba.dynamic.globals"
"""How Numba names the variables that hold an address in this process, such as a large array's."""
_ENVIRONMENTS = "_ZN08NumbaEnv"


class Target(NamedTuple):
    """A system and a processor, in LLVM's names."""

    triple: str
    cpu: str = ""
    features: str = ""

    def machine(self) -> Any:
        """LLVM's code generator, with the settings that Numba uses for its own code."""
        jit = not self.triple.startswith("wasm")
        # LLVM loads only ELF objects on Windows. llvmlite's "jitdefault" code model is "large" with
        # this suffix, but it goes by the system that is running, and not by the target.
        triple = f"{self.triple}-elf" if "windows" in self.triple else self.triple
        return llvm.Target.from_triple(triple).create_target_machine(
            self.cpu,
            self.features,
            opt=3,
            reloc="static" if self.triple.startswith(("x86", "wasm")) else "default",
            codemodel="large" if jit else "default",
            jit=jit,
        )

    def adopt(self, module: Any) -> None:
        """Tie a portable LLVM module to this target."""
        lanes = 16 if "+avx512f" in self.features else 8 if "+avx2" in self.features else 4
        module.triple, module.data_layout = self.triple, str(self.machine().target_data)
        module.link_in(llvm.parse_assembly(f"@{LANES} = linkonce_odr constant i64 {lanes}"))

    def object_code(self, module: Any) -> bytes:
        self.adopt(module)
        machine = self.machine()
        _optimise(module, machine, for_processor=True)
        return machine.emit_object(module)


def host() -> Target:
    """This processor, or what NUMBA_CPU_NAME and NUMBA_CPU_FEATURES say it is."""
    return Target(*cpu_target.target_context.codegen().magic_tuple())


def simplify(module: Any, exported: Container[str]) -> None:
    """Make all but the exported names private, and optimise as far as suits every processor."""
    for value in (*module.functions, *module.global_variables):
        if value.name.startswith((ADDRESSES, _ENVIRONMENTS)):
            # With this linkage LLVM drops it if it is unused, but never takes it for a constant.
            value.linkage = "linkonce_any"
        elif not value.is_declaration and value.name not in exported:
            value.linkage = "internal"
    _optimise(module, Target(host().triple).machine(), for_processor=False)


def _optimise(module: Any, machine: Any, for_processor: bool) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3 if for_processor else 1)
    tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = for_processor
    tuning.slp_vectorization = machine.triple.startswith("wasm")
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()  # It drops changes of reference counts that cancel.
    passes.run(module, builder)
