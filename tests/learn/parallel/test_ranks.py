"""Two ranks on loopback."""

import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support.training import (
    ITERATION,
    before_iteration,
    decisions_in,
    one_line_error,
    same_tensors,
    start_training,
    state_of,
    tiny_arguments,
    train_tiny,
    wait_until,
)

from gin_agents import processes
from gin_agents.cli import main
from gin_agents.learn.parallel import launch, ranks
from gin_env import GinError

PROBE = Path(__file__).parents[2] / "support" / "rank_probe.py"


def test_torchrun_restarts_a_run_whose_weights_stay_equal_and_whose_leader_writes(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    torchrun.append("--max-restarts=1")
    address = ["--master-addr=127.0.0.1", f"--master-port={port}"]
    arguments = tiny_arguments(run, "--steps", 10 * ITERATION)
    loopback = {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    command = [*torchrun, *address, PROBE, tmp_path, *arguments]
    subprocess.run(command, env=os.environ | loopback, check=True, timeout=280)

    assert (tmp_path / "0.weights").read_bytes() == (tmp_path / "1.weights").read_bytes()
    assert str(run) in (tmp_path / "0.written").read_text()
    assert str(run) not in (tmp_path / "1.written").read_text()
    assert len(list(run.glob("tensorboard/*"))) == 2, "one log for each attempt"
    state = state_of(run)
    assert state.details["iterations"] == 5
    assert not torch.equal(*state.tensors["ranks.games"])


def test_ctrl_c_saves_both_ranks_and_the_run_goes_on_with_one(run, monkeypatch):
    scratch = run.with_name("a space, % and 实验")
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with start_training(tiny_arguments(run, "--ranks", 2, "--minutes", 10)) as process:
        try:
            wait_until(lambda: any(run.glob("tensorboard/*")), process)
            os.killpg(process.pid, signal.SIGINT)
            # The pipe closes only when the second rank has gone too.
            _, said = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "--resume" in said
    assert "Traceback" not in said
    reached = decisions_in(run)
    assert reached >= 2 * ITERATION
    assert train_tiny(run, "--resume", "--steps", reached + 1) == 0
    assert decisions_in(run) == reached + ITERATION


@pytest.fixture
def train_two(run, monkeypatch):
    """Forked, so that the second rank imports nothing and has the test's patches."""
    if sys.platform != "linux":
        pytest.skip("only Linux forks safely")
    monkeypatch.setattr(processes.children, "START_METHOD", "fork")
    yield lambda *flags, **more: main(tiny_arguments(run, "--ranks", 2, *flags, **more))
    assert not multiprocessing.active_children()


def in_rank_1(monkeypatch, mishap):
    before_iteration(monkeypatch, 2, lambda learner: learner.ranks.leads or mishap())


def freeze(*_):
    signal.raise_signal(signal.SIGSTOP)


def test_a_rank_that_dies_while_starting_is_reported(train_two, monkeypatch, capsys):
    monkeypatch.setattr(launch, "_child", lambda *_: signal.raise_signal(signal.SIGKILL))
    assert train_two() == 2
    assert "rank 1 died of signal 9" in one_line_error(capsys)


def test_ctrl_c_ends_the_wait_for_a_rank_that_never_starts(train_two, monkeypatch):
    monkeypatch.setattr(launch, "_child", lambda *_: freeze(os.kill(os.getppid(), signal.SIGINT)))
    assert train_two() == 130


def test_a_ranks_error_is_told_by_the_leader(train_two, monkeypatch, capsys):
    def fail():
        raise GinError("no such file here")

    in_rank_1(monkeypatch, fail)
    assert train_two() == 2
    assert one_line_error(capsys).endswith("rank 1: no such file here")


def test_a_stalled_rank_is_reported(train_two, run, monkeypatch, capsys):
    monkeypatch.setattr(ranks, "_PATIENT_SECONDS", 0.2)
    in_rank_1(monkeypatch, freeze)
    with monkeypatch.context() as patch:
        before_iteration(patch, 2, lambda learner: setattr(learner.ranks, "timeout", 0.5))
        assert train_two() == 2
    said = capsys.readouterr().err
    assert "Rank 0 has waited" in said
    assert "silent for 0.5 s" in said

    before_iteration(monkeypatch, 2, lambda _: signal.raise_signal(signal.SIGINT))
    assert train_two("--resume") == 130
    assert decisions_in(run) > 0


def test_a_signal_to_one_rank_saves_both(train_two, run, monkeypatch):
    in_rank_1(monkeypatch, lambda: signal.raise_signal(signal.SIGUSR1))
    assert train_two() == 128 + signal.SIGUSR1
    assert decisions_in(run) == 6 * ITERATION


def test_ranks_get_the_opponent_from_the_leader_and_share_evaluations(
    train_two, run, monkeypatch, capsys
):
    base, child = run.with_name("base"), launch._child
    train_tiny(base, "--steps", 1)
    monkeypatch.setattr(launch, "_child", lambda *given: [shutil.rmtree(base), child(*given)])
    flags = ("--steps", 1, "--opponent", base)
    assert train_two(*flags, evaluations=1, extra="evaluation_matches = 6") == 0
    assert "against opponent; 6 matches each" in capsys.readouterr().err


def test_two_ranks_resume_a_users_network_exactly_against_another(train_two, run, monkeypatch):
    network = f"{Path(__file__).parents[3] / 'examples' / 'own_network.py'}:HistoryNetwork"
    own = {"extra": f"network = '{network}'\nobservation = 'history'\nnetwork_args.width = 4"}
    base = run.with_name("base")
    train_tiny(base, "--steps", 1, **own)
    flags = ("--steps", 8 * ITERATION, "--opponent", f"{base}@{network}")
    assert train_two(*flags, **own) == 0
    unbroken = state_of(run).tensors
    with monkeypatch.context() as patch:
        in_rank_1(patch, lambda: signal.raise_signal(signal.SIGTERM))
        assert train_two(*flags, "--overwrite", **own) == 143
    shutil.rmtree(base)
    assert main(["train", "--resume", "--out", str(run)]) == 0
    assert same_tensors(state_of(run).tensors, unbroken)
