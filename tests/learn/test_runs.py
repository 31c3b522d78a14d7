"""A run is never lost: stopping, resuming, crashes, full disks and bad requests."""

import errno
import os
import shutil
import signal
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from support.training import (
    ITERATION,
    decisions_in,
    start_training,
    state_of,
    tiny_arguments,
    train_tiny,
    wait_until,
)
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import gin_agents
from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.model.checkpoint import open_checkpoint
from gin_env import Game

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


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


def test_a_run_leaves_a_playable_policy_its_config_and_its_curves(run):
    arguments = tiny_arguments(run, "--ranks", 1, "--steps", 12 * ITERATION)
    config = run.with_suffix(".toml")
    config.write_text(config.read_text().replace("ions = 0", "ions = 2\nevaluation_matches = 2"))
    assert main(arguments) == 0

    game = Game(seed=0)
    assert gin_agents.load(str(run / "policy.safetensors")).choose(game.view(0)) in ("take", "pass")
    assert Config().updated_from_file(run / "config.toml").steps == 12 * ITERATION
    assert len(list(run.glob("snapshots/*.safetensors"))) == 2
    tags = set(EventAccumulator(str(run / "tensorboard")).Reload().Tags()["scalars"])
    assert tags >= {"losses/policy", "policy/entropy", "policy/kl", "endings/void", "time/games"}
    assert tags >= {"against_simple/win_rate", "beliefs/log_loss"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopped_halfway_and_resumed_equals_unbroken(tmp_path, monkeypatch, stop):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    flags = ("--steps", 56 * ITERATION, "--rules", "standard,oklahoma")
    assert train_tiny(whole, *flags) == 0
    with monkeypatch.context() as patch:
        before_iteration(patch, 27, lambda _: signal.raise_signal(stop))
        assert train_tiny(broken, *flags) == 128 + stop
    assert decisions_in(broken) == 28 * ITERATION
    assert not same_tensors(state_of(whole).tensors, state_of(broken).tensors)

    assert main(["train", "--resume", "--out", str(broken)]) == 0
    assert same_tensors(state_of(whole).tensors, state_of(broken).tensors)


def test_the_seed_decides_the_run(tmp_path):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        train_tiny(tmp_path / name, "--steps", 2 * ITERATION, "--seed", seed)
    a, b, c = (open_checkpoint(tmp_path / name).tensors for name in "abc")
    assert same_tensors(a, b)
    assert not same_tensors(a, c)


def test_a_killed_run_resumes_from_its_last_save(run):
    arguments = tiny_arguments(run, "--ranks", 1, "--minutes", 10, extra="checkpoint_minutes = 0")
    with start_training(arguments) as process:
        try:
            wait_until(lambda: (run / "policy.safetensors").exists() and decisions_in(run), process)
        finally:
            process.kill()
    reached = decisions_in(run)
    open_checkpoint(run)
    assert main(["train", "--resume", "--out", str(run), "--steps", str(reached + 1)]) == 0
    assert decisions_in(run) == reached + ITERATION


def test_a_full_disk_leaves_the_last_checkpoint_whole(run, monkeypatch, capsys):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before_iteration(monkeypatch, 3, lambda _: monkeypatch.setattr(os, "fsync", no_space))
    assert train_tiny(run, "--minutes", 10, extra="checkpoint_minutes = 0") == 2
    assert "No space left" in one_line_error(capsys)
    assert decisions_in(run) == 3 * ITERATION
    assert not list(run.glob(".*.tmp"))


def test_a_non_finite_loss_stops_the_run_and_keeps_good_weights(run, monkeypatch, capsys):
    before_iteration(monkeypatch, 3, lambda each: each.critic.head.bias.data.fill_(torch.inf))
    assert train_tiny(run, "--minutes", 10, extra="checkpoint_minutes = 0") == 2
    assert "finite" in one_line_error(capsys)
    kept = open_checkpoint(run)
    assert kept.details["training"]["spent"]["decisions"] == 3 * ITERATION
    assert all(tensor.isfinite().all() for tensor in kept.tensors.values())


def test_a_run_is_replaced_only_when_asked(run, capsys):
    train_tiny(run, "--steps", 2 * ITERATION)
    (run / "notes.txt").write_text("mine")
    assert train_tiny(run, "--steps", 1) == 2
    assert "already holds a run" in one_line_error(capsys)
    assert train_tiny(run, "--steps", 1, "--overwrite", "--opponent", "nobody") == 2
    assert decisions_in(run) == 2 * ITERATION
    assert train_tiny(run, "--steps", 1, "--overwrite") == 0
    assert decisions_in(run) == ITERATION
    assert (run / "notes.txt").read_text() == "mine"


def test_two_trainers_cannot_share_a_folder(run, capsys):
    train_tiny(run, "--steps", 1)
    with FileLock(run / ".lock"):
        assert train_tiny(run, "--resume") == 2
    assert "another process" in one_line_error(capsys)


def test_resuming_refuses_changed_settings_and_damage(run, capsys):
    assert train_tiny(run, "--resume") == 2
    assert "nothing to resume" in one_line_error(capsys)
    train_tiny(run, "--steps", 1)
    assert train_tiny(run, "--resume", "--seed", 9) == 2
    assert "seed = 9" in one_line_error(capsys)
    state = run / "state.safetensors"
    content = bytearray(state.read_bytes())
    content[-5000] ^= 1
    state.write_bytes(content)
    assert train_tiny(run, "--resume") == 2
    assert "damaged" in one_line_error(capsys)


def test_init_takes_the_weights_and_widths_of_any_checkpoint(run):
    assert train_tiny(run, "--steps", 1, "--init", "champion", extra="learning_rate = 0") == 0
    assert same_tensors(open_checkpoint(run).tensors, open_checkpoint("champion").tensors)


def test_an_unusable_device_is_named(run, capsys):
    assert train_tiny(run, "--device", "abacus") == 2
    assert "abacus" in one_line_error(capsys)
    assert not run.exists()


def test_the_first_run_format_still_resumes(run):
    shutil.copytree(DATA / "gin-run-1", run)
    saved = Config().updated_from_file(run / "config.toml").steps
    assert decisions_in(run) == saved
    assert main(["train", "--resume", "--out", str(run), "--steps", str(saved + 1)]) == 0
    assert decisions_in(run) == saved + ITERATION
