"""`gin-rummy play` as a real process on loopback, as a player would start it."""

import re
import signal
import subprocess
import sys

COMMAND = (sys.executable, "-m", "gin_agents", "play", "--no-browser")


class Server:
    def __init__(self, *options):
        self._options = options
        self.port = 0
        self.start()

    def start(self):
        """After the first time, on the same port."""
        command = [*COMMAND, "--port", str(self.port), *self._options]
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
