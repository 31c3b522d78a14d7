"""A run is never lost: stopping, resuming, crashes, full disks and bad requests."""

import errno
import os
import signal
import time
from argparse import ArgumentTypeError

import pytest
import torch
from filelock import FileLock
from support.training import (
    ITERATION,
    before_iteration,
    decisions_in,
    one_line_error,
    same_tensors,
    state_of,
    train_tiny,
)
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import gin_agents
from gin_agents.cli import main
from gin_agents.cli._training import positive
from gin_agents.learn.config import Config
from gin_agents.model.checkpoint import open_checkpoint
from gin_env import Game, Rules


def test_a_run_leaves_a_playable_policy_its_config_and_its_curves(run):
    extra = "evaluation_matches = 2\nrules = [{ max_turns = 20 }]"
    assert train_tiny(run, "--steps", 12 * ITERATION, extra=extra, evaluations=2) == 0

    game = Game(seed=0)
    assert gin_agents.load(str(run / "policy.safetensors")).choose(game.view(0)) in ("take", "pass")
    assert Config().updated_from_file(run / "config.toml").steps == 12 * ITERATION
    assert len(list(run.glob("snapshots/*.safetensors"))) == 2
    tags = set(EventAccumulator(str(run / "tensorboard")).Reload().Tags()["scalars"])
    assert tags >= {"losses/policy", "policy/entropy", "policy/kl", "endings/void", "time/games"}
    assert tags >= {"against_simple/win_rate", "beliefs/log_loss"}


def test_stopped_halfway_and_resumed_equals_unbroken(tmp_path, monkeypatch):
    stop = signal.SIGTERM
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


def test_an_unusable_device_is_named(run, capsys):
    assert train_tiny(run, "--device", "abacus") == 2
    assert "abacus" in one_line_error(capsys)
    assert not run.exists()


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU"])
def test_a_signal_saves_first(run, monkeypatch, name):
    stop = signal.Signals[name]
    previous = signal.signal(stop, signal.SIG_DFL)  # The tests themselves may be under nohup.
    before_iteration(monkeypatch, 2, lambda _: [signal.raise_signal(stop) for _ in range(2)])
    assert train_tiny(run, "--minutes", 10) == 128 + stop
    assert decisions_in(run) == 3 * ITERATION
    assert signal.signal(stop, previous) == signal.SIG_DFL


def test_nohup_is_respected(run, monkeypatch):
    previous = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    before_iteration(monkeypatch, 1, lambda _: signal.raise_signal(signal.SIGHUP))
    status = train_tiny(run, "--steps", 4 * ITERATION)
    signal.signal(signal.SIGHUP, previous)
    assert (status, decisions_in(run)) == (0, 4 * ITERATION)


def test_a_second_ctrl_c_ends_an_update_that_is_stuck(run, monkeypatch):
    def stuck(_):
        signal.raise_signal(signal.SIGINT)
        time.sleep(1.05)
        signal.raise_signal(signal.SIGINT)

    before_iteration(monkeypatch, 3, stuck)
    assert train_tiny(run, "--minutes", 10) == 130
    assert decisions_in(run) == ITERATION


def test_ctrl_c_does_not_wait_for_an_evaluation(run, monkeypatch):
    def endless(agent, opponent, matches, *_):
        if matches > 2:
            signal.raise_signal(signal.SIGINT)
            pytest.fail("the matches went on")

    monkeypatch.setattr("gin_agents.learn.runs.trainer.play_matches", endless)
    assert train_tiny(run, "--steps", 4 * ITERATION, evaluations=2) == 130
    assert decisions_in(run) == 2 * ITERATION
    assert len(list(run.glob("snapshots/*"))) == 1


def test_the_hint_keeps_the_device(run, monkeypatch, capsys):
    before_iteration(monkeypatch, 1, lambda _: signal.raise_signal(signal.SIGTERM))
    train_tiny(run, "--minutes", 10, "--device", "cpu:0")
    assert capsys.readouterr().err.endswith(f"--resume --out {run} --device cpu:0 --ranks 1\n")


def test_a_log_that_cannot_be_written_does_not_end_the_run(run, capsys):
    run.mkdir()
    (run / "tensorboard").write_text("mine")
    assert train_tiny(run, "--steps", 3 * ITERATION) == 0
    assert capsys.readouterr().err.count("the curves end here") == 1


def test_core_seconds_leave_out_time_off_the_processor(run, monkeypatch):
    before_iteration(monkeypatch, 1, lambda _: time.sleep(0.5))
    train_tiny(run, "--steps", 2 * ITERATION)
    spent = state_of(run).details["spent"]
    assert 0 < spent["core_seconds"] < spent["seconds"] - 0.4


def test_running_out_of_memory_names_the_settings(run, monkeypatch, capsys):
    before_iteration(monkeypatch, 1, lambda _: torch.empty(2**50))
    assert train_tiny(run, "--minutes", 10) == 2
    assert "not enough memory for games = 16" in one_line_error(capsys)


@pytest.mark.parametrize(
    "flags",
    [
        ("--init", "~nobody2/a"),
        ("--init", "a" * 300),
        ("--opponent", "~nobody2/a"),
        ("--opponent", "a" * 300 + "/b"),
        ("--opponent", "exec:'"),
        ("--out", "a" * 300),
        ("--out", "a" * 300, "--resume"),
        ("--house", "box=3"),
        ("--house", "box_bonus=-1"),
        ("--ranks", 10**6),
    ],
)
def test_a_mistake_gets_one_line(run, capsys, monkeypatch, flags):
    monkeypatch.chdir(run.parent)
    assert train_tiny(run, "--steps", 1, *flags) == 2
    one_line_error(capsys)
    assert not run.exists()


@pytest.mark.parametrize("text", ["3000000", "3,000,000", "30,00,000", "3_000_000", " 3e6 "])
def test_steps_as_people_type_them(text):
    assert positive(int)(text) == 3_000_000


@pytest.mark.parametrize("text", ["1,5", "1,50", ",100", "1000,000", "20.000", "1.5", "0", "nan"])
def test_steps_that_could_be_misread_are_refused(text):
    with pytest.raises(ArgumentTypeError, match="whole number"):
        positive(int)(text)


def test_house_rules_change_every_preset_and_outlast_a_resume(run, capsys):
    flags = ("--resume", "--rules", "standard,oklahoma", "--house", "spades_double=true")
    assert train_tiny(run, *flags, "--steps", 1) == 0
    assert train_tiny(run, *flags, "--steps", 2 * ITERATION) == 0
    rules = Config().updated_from_file(run / "config.toml").rules
    assert rules == (Rules(spades_double=True), Rules(spades_double=True, upcard_sets_limit=True))
    assert train_tiny(run, "--resume", "--house", "box_bonus=25") == 2
    assert "cannot resume with rules" in one_line_error(capsys)


def test_a_file_that_windows_holds_for_a_moment_does_not_end_the_run(run, monkeypatch):
    replace = os.replace

    def held_once(*_, **__):
        monkeypatch.setattr(os, "replace", replace)
        raise PermissionError(errno.EACCES, "Access is denied")

    before_iteration(monkeypatch, 1, lambda _: monkeypatch.setattr(os, "replace", held_once))
    assert train_tiny(run, "--steps", 3 * ITERATION, extra="checkpoint_minutes = 0") == 0
    assert (os.replace, decisions_in(run)) == (replace, 3 * ITERATION)
