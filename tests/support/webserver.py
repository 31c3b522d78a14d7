"""Servers on loopback: `gin-rummy play` as a player would start it, and a static host."""

import re
import signal
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar

COMMAND = (sys.executable, "-m", "gin_agents", "play", "--no-browser")


class Server:
    def __init__(self, *options):
        self.options = options
        self.port = 0
        self.start()

    def start(self):
        """After the first time, on the same port."""
        command = [*COMMAND, "--port", str(self.port), *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        ready = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        assert ready, "the server did not start"
        self.url, self.port = ready[0], int(ready[1])

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class StaticHost:
    """A plain file server with no special headers, which has the folder under a sub-path."""

    PATH = "/games/gin%20rummy/"

    def __init__(self, folder, validators=True, **media_types):
        """Without `validators`, it sends a file again even if it changed within the second."""
        self.folder, self.port, self.requests = folder, 0, []
        host = self

        class Handler(SimpleHTTPRequestHandler):
            extensions_map: ClassVar = {f".{suffix}": kind for suffix, kind in media_types.items()}

            def translate_path(self, path):
                self.directory = str(host.folder)
                inside = path.startswith(host.PATH)
                return super().translate_path(path.removeprefix(host.PATH) if inside else "/none")

            def send_head(self):
                if not validators:
                    del self.headers["If-Modified-Since"]
                return super().send_head()

            def log_request(self, code="-", size="-"):
                host.requests.append((self.path, int(code)))

            def log_message(self, *_):
                pass

        self._handler = Handler
        self.start()

    def start(self):
        """After the first time, on the same port."""
        self._server = _Listener(("127.0.0.1", self.port), self._handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}{self.PATH}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A browser may leave before a file is sent."""
