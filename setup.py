"""Builds the library of compiled entries with the package. All else is in pyproject.toml."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent


def build_library() -> None:
    """Build it among the sources, where an editable install reads it too."""
    with tempfile.TemporaryDirectory() as scratch:
        # The processes that build it must be able to import `agents` by its installed name.
        shutil.copytree(ROOT / "agents", Path(scratch, "gin_agents"))
        shutil.copytree(ROOT / "checkpoints", Path(scratch, "gin_agents", "checkpoints"))
        paths = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        command = [sys.executable, "-m", "gin_agents.prebuild"]
        subprocess.run(command, cwd=scratch, env=variables, check=True)


class BuildWithLibrary(build_py):
    def run(self) -> None:
        if os.environ.get("GIN_RUMMY_PREBUILD") != "0":
            build_library()
        super().run()


setup(cmdclass={"build_py": BuildWithLibrary})
