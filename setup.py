"""Builds the library of compiled entries with the package. All else is in pyproject.toml."""

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent


def build_library() -> None:
    """It is built among the sources, where an editable install reads it too."""
    sys.path.insert(0, str(ROOT))
    spec = spec_from_file_location("gin_agents", ROOT / "agents" / "__init__.py")
    sys.modules["gin_agents"] = package = module_from_spec(spec)
    spec.loader.exec_module(package)
    import_module("gin_agents.prebuild").build()


class BuildWithLibrary(build_py):
    def run(self) -> None:
        if os.environ.get("GIN_RUMMY_PREBUILD") != "0":
            build_library()
        super().run()


setup(cmdclass={"build_py": BuildWithLibrary})
