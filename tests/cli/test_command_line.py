import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from gin_agents.cli import COMMANDS, main
from gin_env import __version__

ROOT = Path(__file__).parents[2]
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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("arguments", "unbuffered"),
    [("--help", ""), ("--help", "1"), ("evaluate simple random --matches 2 --workers 1", "")],
)
def test_output_to_a_full_disk_gets_one_line(arguments, unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "gin_agents", *arguments.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith(": No space left on device\n")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda: np.empty(2**59, np.int8), "out of memory (Unable to allocate"),
        (lambda: pytest.importorskip("torch").empty(2**58), "out of memory (can't allocate"),
        (lambda: Path("a" * 300).read_text(), "a: File name too long"),
    ],
)
def test_the_machines_refusal_gets_one_line(fault, said, monkeypatch, capsys):
    monkeypatch.setattr("gin_agents.cli.evaluate.run", lambda _: fault())
    assert main(["evaluate"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_a_missing_torch_gets_one_line(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr("gin_agents.cli.evaluate.run", lambda _: __import__("torch"))
    assert main(["evaluate"]) == 2
    assert "this needs torch" in capsys.readouterr().err


def test_a_ctrl_c_that_python_drops_still_stops_the_command(monkeypatch):
    class Finaliser:
        def __del__(self):
            raise KeyboardInterrupt

    def run(_):
        Finaliser()
        for _ in range(1000):
            time.sleep(0.01)

    monkeypatch.setattr("gin_agents.cli.evaluate.run", run)
    assert main(["evaluate"]) == 130


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["--version"])
    assert (stopped.value.code, capsys.readouterr().out) == (0, f"gin-rummy {__version__}\n")


def test_a_paths_control_codes_do_not_reach_the_terminal(capsys):
    assert main(["replay", "a\x1b[2J\x9b.json"]) == 2
    assert r"a\x1b[2J\x9b.json" in capsys.readouterr().err
