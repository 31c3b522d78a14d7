"""What imports what, where the contracts in pyproject.toml cannot tell."""

import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from gin_agents.cli import NOT_FOR_PLAY

RECORD = Path(__file__).parent / "data" / "gin-record-3.json"
PLAYING = f"""
import gin_agents.play.web.server.launch
from gin_agents.cli import main

assert main(["play", "--terminal", "--seed", "0", "--save", "match.json"]) == 0
assert main(["analyze", "--hand", "As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc"]) == 0
assert main(["review", {str(RECORD)!r}, "--round", "1"]) == 0
assert main(["replay", {str(RECORD)!r}]) == 0
assert main(["site", "site"]) == 0
assert main(["evaluate", "simple", "random", "--records", "records"]) == 2
"""


def run_without(packages, code, folder):
    blocked = f"import sys; sys.modules.update(dict.fromkeys({packages!r}))\n"
    command = [sys.executable, "-c", blocked + code]
    done = subprocess.run(command, cwd=folder, input="hint\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_playing_needs_only_what_make_play_installs(tmp_path):
    done = run_without(NOT_FOR_PLAY, PLAYING, tmp_path)
    assert "this needs scipy" in done.stderr
    assert not (tmp_path / "records").exists(), "it should be said before any match is played"


def test_the_library_is_built_with_only_the_build_requirements(tmp_path):
    run_without((*NOT_FOR_PLAY, "fastapi", "rich"), "import gin_agents.prebuild", tmp_path)


@pytest.mark.parametrize("package", ["gin_env", "gin_agents"])
def test_no_modules_import_each_other_in_a_circle(package):
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 20
