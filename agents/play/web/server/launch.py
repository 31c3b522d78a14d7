"""Start the server, and say where it is once it can answer."""

import errno
import os
import socket
import threading
import webbrowser

import uvicorn

from gin_env.errors import GinError, quote
from gin_env.game.rules import RulesLike

from .app import create_app
from .guards import is_loopback

DEFAULT_PORT = 8521
"""Fixed, because a browser keeps each port's saved games apart."""


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """No request changes anything here, so none is worth waiting for."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise GinError(f"a port is a number from 0 to 65535, not {port}")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise GinError(
                f"port {port} is in use; if the game is running already, open {_url(host, port)}, "
                "or else choose another port with --port"
            ) from None
        reason = os.strerror(code) if code and code > 0 else "unknown host"
        raise GinError(f"cannot listen on {quote(host)}, port {port}: {reason}") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(
    host: str = "127.0.0.1",
    port: int | None = None,
    rival: str | None = None,
    seed: int | None = None,
    open_browser: bool = True,
    rules: RulesLike | None = None,
    coach: str = "champion",
) -> None:
    """Serve the game until interrupted. Port 0 takes any free port."""
    with _listen(host, DEFAULT_PORT if port is None else port) as listener:
        address, bound_port = listener.getsockname()[:2]
        url = _url(host, bound_port)
        app = create_app(rival, seed, rules, host, coach)
        print(f"Gin Rummy is ready at {url} (Ctrl-C stops it)", flush=True)
        if not is_loopback(address):
            print("Anyone who can reach this machine's port can play too.", flush=True)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=10)
        _Server(config).run([listener])
