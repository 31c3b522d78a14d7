import subprocess
import sys
from pathlib import Path

import pytest

from gin_agents.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
HELP = [["-m", "gin_agents"], *(["-m", "gin_agents", name] for name in COMMANDS)]


@pytest.mark.parametrize("command", [*HELP, ["train.py"], ["evaluate.py"]], ids=" ".join)
def test_help_imports_nothing_slow(command):
    arguments = [sys.executable, "-X", "importtime", *command, "--help"]
    done = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.startswith("usage: gin-rummy")
    assert "argparse" in imported
    assert not imported & {"numpy", "numba", "torch", "fastapi"}


@pytest.mark.parametrize(
    "flags", ["--steps 0", "--steps 1.5", "--minutes nan", "--minutes 1 --steps 5", "--stepz 5"]
)
def test_a_bad_flag_gets_one_line_that_names_it(capsys, flags):
    with pytest.raises(SystemExit) as stopped:
        main(["train", *flags.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert stopped.value.code == 2
    assert flags.split()[-2] in line
