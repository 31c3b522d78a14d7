"""The server as a real process: its start and its end."""

import signal
import socket
import sys
from pathlib import Path

import httpx
import pytest
from support import stacked
from support.webserver import Server

from gin_agents.cli import main


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_built_in_rivals_need_no_torch_and_a_stalled_request_does_not_delay_the_end(capfd):
    with Server("--rival", "grandmaster") as server:
        opening = stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, moves=["pass"])
        body = {"record": stacked.record_of(opening, rival="champion")}
        url = f"{server.url}api/rival-move"
        httpx.post(url, json=body, timeout=300, trust_env=False).raise_for_status()
        assert "torch" not in Path(f"/proc/{server.process.pid}/maps").read_text()
        with socket.create_connection(("127.0.0.1", server.port)) as stalled:
            head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 9"
            stalled.sendall(
                f"POST /api/rival-move HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n".encode()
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
