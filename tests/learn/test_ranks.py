"""Two ranks on loopback."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import torch
from support.training import (
    ITERATION,
    decisions_in,
    start_training,
    state_of,
    tiny_arguments,
    train_tiny,
    wait_until,
)

PROBE = Path(__file__).parents[1] / "support" / "rank_probe.py"


def test_under_torchrun_weights_stay_equal_and_only_the_leader_writes(tmp_path):
    run = tmp_path / "run"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    address = ["--master-addr=127.0.0.1", f"--master-port={port}"]
    arguments = tiny_arguments(run, "--steps", 10 * ITERATION)
    loopback = {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    command = [*torchrun, *address, PROBE, tmp_path, *arguments]
    subprocess.run(command, env=os.environ | loopback, check=True, timeout=280)

    assert (tmp_path / "0.weights").read_bytes() == (tmp_path / "1.weights").read_bytes()
    assert str(run) in (tmp_path / "0.written").read_text()
    assert str(run) not in (tmp_path / "1.written").read_text()
    assert len(list(run.glob("tensorboard/*"))) == 1
    state = state_of(run)
    assert state.details["iterations"] == 5
    assert not torch.equal(*state.tensors["ranks.games"])


def test_ctrl_c_saves_both_ranks_and_the_run_goes_on_with_one(tmp_path):
    run = tmp_path / "run"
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
