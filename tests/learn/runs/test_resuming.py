"""What a run remembers: its length, its opponent, where it started, and its games."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import torch
from support.training import (
    ITERATION,
    before_iteration,
    decisions_in,
    one_line_error,
    same_tensors,
    state_of,
    train_tiny,
)

from gin_agents import load
from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.learn.parallel.launch import _default_count
from gin_agents.learn.parallel.ranks import Ranks
from gin_agents.learn.runs.plan import Plan
from gin_agents.learn.runs.saving import restore_state, total_spent
from gin_agents.model.checkpoint import open_checkpoint
from gin_agents.model.policy.agent import load_policy
from gin_env import Rules

DATA = Path(__file__).parents[2] / "data"
AGENT = "def play(view):\n    return view.legal_moves()[0]\n"


def resume(run, *flags):
    return main(["train", "--resume", "--out", str(run), *map(str, flags)])


def stop_after_two(run, monkeypatch, *flags):
    with monkeypatch.context() as patch:
        before_iteration(patch, 1, lambda _: signal.raise_signal(signal.SIGTERM))
        assert train_tiny(run, *flags) == 143


def test_one_command_starts_resumes_and_then_has_nothing_to_do(run, monkeypatch):
    flags = ("--resume", "--steps", 4 * ITERATION)
    stop_after_two(run, monkeypatch, *flags)
    assert train_tiny(run, *flags) == 0
    finished = (run / "state.safetensors").read_bytes()
    assert train_tiny(run, *flags) == 0
    assert (run / "state.safetensors").read_bytes() == finished
    assert state_of(run).details["iterations"] == 4


@pytest.mark.parametrize("flags", [(), ("--overwrite",)])
def test_a_restart_by_torchrun_resumes_only_its_own_run(run, monkeypatch, flags):
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "first")
    stop_after_two(run, monkeypatch, "--steps", 4 * ITERATION, *flags)
    monkeypatch.setenv("TORCHELASTIC_RESTART_COUNT", "1")
    repeated = []
    before_iteration(monkeypatch, 1, repeated.append)
    assert train_tiny(run, "--steps", 4 * ITERATION, *flags) == 0
    assert (repeated, decisions_in(run)) == ([], 4 * ITERATION)
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "second")
    assert train_tiny(run, "--steps", 4 * ITERATION) == 2


@pytest.mark.parametrize("length", [("--steps", 100), ("--steps", 256), ("--minutes", 1e-9)])
def test_a_length_already_passed_is_refused(run, monkeypatch, capsys, length):
    stop_after_two(run, monkeypatch, "--steps", 20_000)
    assert resume(run, *length) == 2
    assert "already passed" in one_line_error(capsys)
    assert state_of(run).details["config"]["steps"] == 20_000
    assert Config().updated_from_file(run / "config.toml").steps == 20_000


def test_a_device_that_gloo_cannot_serve_resumes_with_one_rank(run):
    train_tiny(run, "--steps", 1)
    plan = Plan(run, Config(), state=state_of(run))
    plan.state.details["ranks"] = 2
    assert [_default_count(plan, torch.device(name)) for name in ("cpu", "mps")] == [2, 1]


def test_init_takes_any_checkpoint_and_the_same_command_resumes(run, capsys):
    flags = ("--resume", "--init", "Champion")
    assert train_tiny(run, *flags, "--steps", 1, extra="learning_rate = 0") == 0
    assert same_tensors(*(load_policy(each).player.state_dict() for each in (run, "champion")))
    assert train_tiny(run, *flags, "--steps", 200, extra="learning_rate = 0") == 0
    assert resume(run, "--init", "champion") == 0
    assert resume(run, "--init", "easy") == 2
    assert "init = 'easy'" in one_line_error(capsys)


def test_total_compute_is_carried_through_init(tmp_path):
    first, second, third = (tmp_path / name for name in "abc")
    train_tiny(first, "--steps", ITERATION)
    train_tiny(second, "--steps", 2 * ITERATION, "--init", first)
    shutil.rmtree(first)
    assert resume(second, "--steps", 3 * ITERATION) == 0
    train_tiny(third, "--steps", ITERATION, "--init", second)
    assert total_spent(open_checkpoint(third)).decisions == 5 * ITERATION


def test_the_opponent_outlasts_its_path_and_its_file(tmp_path, monkeypatch, capsys):
    whole, broken, base = (tmp_path / name for name in ("whole", "broken", "base"))
    flags = ("--steps", 6 * ITERATION, "--opponent", "base")
    monkeypatch.chdir(tmp_path)
    train_tiny(base, "--steps", 1)
    train_tiny(tmp_path / "other", "--steps", 1, "--seed", 1)
    train_tiny(whole, *flags)
    stop_after_two(broken, monkeypatch, *flags)
    assert resume(whole, "--opponent", "base/") == 0
    assert resume(broken, "--opponent", "other") == 2
    assert "cannot resume with opponent" in one_line_error(capsys)

    train_tiny(base, "--steps", 1, "--seed", 2, "--overwrite")
    monkeypatch.chdir(base)
    assert train_tiny(broken, *flags, "--resume") == 0
    assert "has changed" in capsys.readouterr().err
    assert same_tensors(state_of(whole).tensors, state_of(broken).tensors)
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(base)
    assert resume(broken, "--steps", 7 * ITERATION) == 0


def test_a_python_opponent_is_found_from_any_folder_if_text_names_it(run, monkeypatch, capsys):
    script = run.parent / "resumed_opponent.py"
    script.write_text(AGENT)
    monkeypatch.chdir(run.parent)
    assert train_tiny(run, "--steps", 1, "--opponent", "py:resumed_opponent.py:play") == 0
    monkeypatch.chdir(run)
    script.write_text(f"{AGENT}# Edited.\n")
    assert resume(run) == 0
    assert "has changed" in capsys.readouterr().err
    (run / "config.toml").unlink()
    assert resume(run) == 2
    assert "name it to resume" in one_line_error(capsys)


@pytest.mark.parametrize("sample", ["gin-run-1", "gin-run-2", "gin-run-3", "gin-run-4"])
def test_every_run_format_still_resumes(run, sample):
    shutil.copytree(DATA / sample, run)
    config = Config().updated_from_file(run / "config.toml")
    learner = Learner(config, Ranks(), *map(load, config.agents))
    assert restore_state(learner, state_of(run)).decisions == config.steps
    games = learner.state_dict()["games"]
    assert {Rules.from_record(each) for each in games["table"]["rules"]} == set(config.rules)
    assert (np.sort(games["deck"]) == np.arange(52)).all()
    assert games["table"]["moves"].any()

    assert resume(run, "--steps", config.steps + 1) == 0
    assert decisions_in(run) == config.steps + ITERATION
    assert Config().updated_from_file(run / "config.toml").steps == config.steps + 1


def test_a_released_runs_momentum_stays_with_its_weights():
    folder = DATA / "gin-run-2"
    state, config = state_of(folder), Config().updated_from_file(folder / "config.toml")
    learner = Learner(config, Ranks(), *map(load, config.agents))
    restore_state(learner, state)
    for name in ("momentum", "square"):
        before, after = state.tensors[f"optimiser.{name}"], learner.ppo.optimiser.state[name]
        assert len(after) > len(before)
        assert torch.equal(after[after != 0], before[before != 0])
    learner.ppo.optimiser.weights.copy_(learner.ppo.optimiser.state["momentum"])
    assert not learner.policy.network.policy["memory"].weight.any()
    assert learner.policy.network.policy["table_second"].weight.any()
