"""The same bitcode becomes machine code for other systems, and plays alike on other processors."""

import os
import re
import subprocess
import sys
from types import SimpleNamespace

import llvmlite.binding as llvm
import pytest

import gin_agents
import gin_env
from gin_env.core.jit import library
from gin_env.core.jit.targets import Target, host

AVX2 = Target(host().triple, "x86-64-v3", "+avx2,+fma")
AVX_512 = Target(host().triple, "x86-64-v4", "+avx2,+fma,+avx512f")
MACH_O, ELF = b"\xcf\xfa\xed\xfe", b"\x7fELF"
PLAY = """
import gin_agents, gin_env
game, player = gin_env.Game(seed=0), gin_agents.load("champion-1")
while not game.is_over:
    game.play(player.choose(game.view(game.to_move)))
print(gin_env.Record.from_game(game).dumps())
"""


@pytest.fixture(scope="module")
def bitcode():
    """Of all that has been built, and of the engine and the search even if nothing has."""
    game = gin_env.Game(seed=0)
    gin_env.encode(game.view(0))
    game.play(gin_agents.load("grandmaster").choose(game.view(0)))
    names = library.used | {path.stem for path in library.BUILT.glob("*.bitcode")}
    codes = {name: library._read(f"{name}.bitcode") for name in sorted(names)}
    return {name: code.content for name, code in codes.items() if code}


def test_no_bitcode_needs_one_kind_of_processor(bitcode):
    for name, content in bitcode.items():
        text = str(llvm.parse_bitcode(content))
        assert not re.search(r"@llvm\.(x86|aarch64)\.|target-(cpu|features)", text), name


@pytest.mark.parametrize(
    ("target", "magic", "sign"),
    [
        (Target("arm64-apple-darwin", "apple-m1"), MACH_O, r"fmla\.4s"),
        (AVX2._replace(triple="x86_64-pc-windows-msvc"), ELF, "vfmadd.*ymm"),
        (AVX_512._replace(triple="x86_64-unknown-linux-gnu"), ELF, "vfmadd.*zmm"),
    ],
    ids=["arm64 macOS", "Windows", "AVX-512"],
)
def test_the_library_compiles_for(target, magic, sign, bitcode):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    for kernel in ("_step_if_legal", "write_views", "_choose_all"):
        content = next(code for name, code in bitcode.items() if name.startswith(f"{kernel}-"))
        assert target.object_code(llvm.parse_bitcode(content)).startswith(magic)
    # The last of them is the search, whose dense layers should use the widest vectors.
    target.adopt(module := llvm.parse_bitcode(content))
    assert re.search(sign, target.machine().emit_assembly(module))


@pytest.mark.parametrize("running_on", ["posix", "nt"])
def test_the_format_of_objects_follows_the_target_alone(running_on, monkeypatch):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    monkeypatch.setattr(llvm.targets, "os", SimpleNamespace(name=running_on))
    # LLVM loads only ELF objects on Windows.
    for triple, magic in (("arm64-apple-darwin", MACH_O), ("x86_64-pc-windows-msvc", ELF)):
        assert Target(triple).object_code(llvm.parse_assembly("")).startswith(magic)


@pytest.mark.parametrize("target", [AVX2, AVX_512], ids=["AVX2", "AVX-512"])
def test_another_processors_code_plays_the_same_match(target):
    if not set(target.features.split(",")) <= set(host().features.split(",")):
        pytest.skip("this processor cannot run that code")
    other = os.environ | {"NUMBA_CPU_NAME": target.cpu, "NUMBA_CPU_FEATURES": target.features}
    command = [sys.executable, "-c", PLAY]
    assert subprocess.check_output(command, env=other) == subprocess.check_output(command)
