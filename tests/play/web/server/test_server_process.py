"""The server as a real process: its start, its reviews and its end."""

import json
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from support import stacked
from support.webserver import Server

from gin_agents.cli import main
from gin_agents.play.web.server.v1.review_queue import CAPACITY

REVIEW = {"record": stacked.BLUNDER, "round": 0}
LONG_REVIEW = {"record": stacked.record_of(stacked.throwing_every_draw(29)), "round": 0}

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def client(server):
    with httpx.Client(base_url=f"{server.url}api", timeout=120, trust_env=False) as connected:
        yield connected


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def worker_of(server):
    pid = server.process.pid
    (child,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return int(child)


def state_of(pid):
    """R while it computes, S while it waits, and Z or None once it has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None


def lines_of(response):
    return map(json.loads, response.iter_lines())


def test_a_review_streams_its_progress_and_finds_the_blunder(client):
    queued, *progress, last = lines_of(client.post("review", json=REVIEW))
    shares = [line["progress"] for line in progress]
    assert queued == {"ahead": 0}
    assert len(shares) > 1
    assert shares == sorted(shares)
    (blunder,) = (step for step in last["review"]["steps"] if step["move"] == "discard 8c")
    assert blunder["comparison"]["verdict"] == "mistake"


@on_linux
def test_a_flood_of_reviews_is_refused_and_moves_go_on_until_its_senders_leave(server, client):
    client.post("review", json=REVIEW)
    worker = worker_of(server)
    # On Windows, a thread that waits on standard input hangs the loading of libraries.
    assert Path(f"/proc/{worker}/fd/0").readlink() == Path(os.devnull)
    # Held still, the worker stands for a review of any length on a machine of any speed.
    os.kill(worker, signal.SIGSTOP)
    try:
        with ExitStack() as waiting:
            for _ in range(CAPACITY):
                admitted = waiting.enter_context(client.stream("POST", "review", json=LONG_REVIEW))
                assert admitted.status_code == 200
            refused = client.post("review", json=REVIEW)
            assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
            assert "busy" in refused.json()["error"]
            assert client.post("move", json={"record": stacked.KNOCK, "move": "draw"}).is_success

        def queue_is_empty():
            with client.stream("POST", "review", json=REVIEW) as response:
                return next(lines_of(response)) == {"ahead": 0}

        eventually(queue_is_empty)
    finally:
        os.kill(worker, signal.SIGCONT)
    eventually(lambda: state_of(worker) == "S")


@on_linux
def test_a_dead_worker_is_replaced_and_none_outlives_a_killed_server(server, client):
    with client.stream("POST", "review", json=LONG_REVIEW) as response:
        lines = lines_of(response)
        next(line for line in lines if "progress" in line)
        os.kill(worker_of(server), signal.SIGKILL)
        assert "try again" in list(lines)[-1]["error"]
    with client.stream("POST", "review", json=LONG_REVIEW) as response:
        lines = lines_of(response)
        next(line for line in lines if "progress" in line)
        worker = worker_of(server)
        server.stop(signal.SIGKILL)
    eventually(lambda: state_of(worker) in (None, "Z"))


@on_linux
def test_built_in_rivals_need_no_torch_and_a_stalled_request_does_not_delay_the_end(capfd):
    with Server("--rival", "grandmaster") as server:
        body = {"record": stacked.KNOCK | {"players": ["you", "champion"]}}
        for path in ("hint", "beliefs", "resume"):
            httpx.post(
                f"{server.url}api/{path}", json=body, timeout=300, trust_env=False
            ).raise_for_status()
        assert "torch" not in Path(f"/proc/{server.process.pid}/maps").read_text()
        with socket.create_connection(("127.0.0.1", server.port)) as stalled:
            head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 9"
            stalled.sendall(
                f"POST /api/new HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n".encode()
            )
            assert b"100 Continue" in stalled.recv(100)
            server.stop(signal.SIGINT)
            # Had the server waited, it would have answered that the body was late.
            assert stalled.recv(100) == b""
    assert "Traceback" not in capfd.readouterr().err


def test_a_port_in_use_gets_a_clear_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["play", "--no-browser", "--port", str(port)]) == 2
    assert f"port {port} is in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--port", "70000"], "not 70000"),
        (["--port", "0", "--rival", "champoin"], "did you mean 'champion'"),
        (["--port", "0", "--seed", "-1"], "a seed must be"),
    ],
)
def test_a_bad_option_gets_one_line(capsys, options, cause):
    assert main(["play", "--no-browser", *options]) == 2
    assert cause in capsys.readouterr().err
