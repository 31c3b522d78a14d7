"""Training runs small enough for tests."""

import subprocess
import sys
import time

import torch

from gin_agents.cli import main
from gin_agents.learn.learner import Learner
from gin_agents.learn.runs.saving import read_state

TINY = """
games = 16
horizon = 8
minibatches = 2
belief_width = 4
card_width = 4
table_width = 8
critic_width = 4
"""
ITERATION = 16 * 8


def tiny_arguments(folder, *flags, extra="", evaluations=0):
    config = folder.with_suffix(".toml")
    config.write_text(f"{TINY}evaluations = {evaluations}\n{extra}")
    return ["train", "--config", str(config), "--out", str(folder), *map(str, flags)]


def train_tiny(folder, *flags, **settings):
    return main(tiny_arguments(folder, "--ranks", 1, *flags, **settings))


def start_training(arguments):
    command = [sys.executable, "-m", "gin_agents", *arguments]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


def state_of(folder):
    return read_state(folder / "state.safetensors")


def decisions_in(folder):
    return state_of(folder).details["spent"]["decisions"]


def wait_until(condition, process):
    deadline = time.monotonic() + 240
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def before_iteration(monkeypatch, number, mishap):
    iterate = Learner.iterate

    def watched(learner, progress):
        if learner.iterations == number:
            mishap(learner)
        return iterate(learner, progress)

    monkeypatch.setattr(Learner, "iterate", watched)


def same_tensors(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[k], second[k]) for k in first)


def one_line_error(capsys):
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("gin-rummy: error: ")
    return last
