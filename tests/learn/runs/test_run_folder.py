"""A run harms no file before its replacement exists, and none that is not its own."""

import shutil
import signal

import pytest
from support.training import (
    ITERATION,
    TINY,
    before_iteration,
    decisions_in,
    one_line_error,
    same_tensors,
    train_tiny,
)

from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.model.checkpoint import open_checkpoint

WITH_SNAPSHOTS = {"evaluations": 2, "extra": "evaluation_matches = 2"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_overwriting_leaves_the_old_run_whole_until_the_new_one_has_saved(run, monkeypatch):
    train_tiny(run, "--steps", 4 * ITERATION, **WITH_SNAPSHOTS)
    before = contents(run)
    before_iteration(monkeypatch, 0, lambda _: signal.raise_signal(signal.SIGINT))
    assert train_tiny(run, "--steps", 1, "--overwrite", "--init", run) == 130
    assert contents(run) == before


def test_overwriting_replaces_only_the_runs_own_files(run):
    train_tiny(run, "--steps", 4 * ITERATION, **WITH_SNAPSHOTS)
    old = {*run.glob("snapshots/*"), *run.glob("tensorboard/*")}
    names = ("snapshots/best.safetensors", "tensorboard/events.out.tfevents.1.mine", "notes.txt")
    mine = [run / name for name in (*names, ".mine.safetensors.1.tmp")]
    leftover = run / ".state.safetensors.0123abcd.tmp"
    for path in [*mine, leftover]:
        path.write_text("mine")
    assert train_tiny(run, "--steps", 1, "--overwrite") == 0
    assert len(old) == 3
    assert not any(path.exists() for path in [*old, leftover])
    assert all(path.read_text() == "mine" for path in mine)


def test_a_linked_log_folder_is_written_to_and_never_emptied(run, tmp_path):
    logs = tmp_path / "logs"
    train_tiny(run, "--steps", 1)
    shutil.move(run / "tensorboard", logs)
    (run / "tensorboard").symlink_to(logs)
    assert train_tiny(run, "--steps", 1, "--overwrite") == 0
    assert len(list(logs.iterdir())) == 2


def test_a_users_config_in_the_folder_is_neither_a_run_nor_replaced(run):
    run.mkdir()
    text = f"# My experiment\n{TINY}evaluations = 0\nsteps = 1"
    (run / "config.toml").write_text(text)
    command = ["train", "--config", str(run / "config.toml"), "--out", str(run), "--ranks", "1"]
    assert main(command) == 0
    assert main([*command, "--overwrite"]) == 0
    assert main(["train", "--resume", "--out", str(run), "--steps", "200"]) == 0
    assert (run / "config.toml").read_text() == text
    assert Config().updated_from_file(run / "config.run.toml").steps == 200


def test_the_runs_config_follows_it_until_it_is_edited(run):
    listing = run / "config.toml"
    train_tiny(run, "--steps", 1)
    train_tiny(run, "--resume", "--steps", 200)
    edited = listing.read_text().replace("steps = 200", "steps = 300 # Longer.")
    assert "Longer" in edited
    listing.write_text(edited)
    assert main(["train", "--resume", "--out", str(run), "--config", str(listing)]) == 0
    assert (decisions_in(run), listing.read_text()) == (3 * ITERATION, edited)


def test_a_lone_policy_is_kept_and_not_called_resumable(run, capsys):
    train_tiny(run, "--steps", 1)
    (run / "state.safetensors").unlink()
    assert train_tiny(run, "--resume", "--steps", 1) == 2
    assert "use --overwrite or another --out" in one_line_error(capsys)


def test_runs_started_in_one_second_get_a_folder_each(run, monkeypatch):
    monkeypatch.chdir(run.parent)
    monkeypatch.setattr("time.strftime", lambda _: "noon")
    run.write_text(f"{TINY}evaluations = 0")
    for _ in range(2):
        assert main(["train", "--config", str(run), "--steps", "1", "--ranks", "1"]) == 0
    assert sorted(path.name for path in run.parent.glob("runs/*")) == ["noon", "noon-2"]


def test_resuming_completes_a_last_save_that_was_cut_short(run, monkeypatch):
    def crash(*_):
        raise SystemExit

    flags = ("--resume", "--steps", 4 * ITERATION)
    with monkeypatch.context() as patch:
        before_iteration(patch, 3, lambda _: patch.setattr(Learner, "save_policy", crash))
        with pytest.raises(SystemExit):
            train_tiny(run, *flags, **WITH_SNAPSHOTS)
    stale = open_checkpoint(run).tensors
    assert train_tiny(run, *flags, **WITH_SNAPSHOTS) == 0
    last = open_checkpoint(run / "snapshots" / f"{4 * ITERATION:012}.safetensors").tensors
    assert same_tensors(open_checkpoint(run).tensors, last)
    assert not same_tensors(stale, last)
